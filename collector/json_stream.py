"""The JSON values in a stream of text, each with its line: JSON Lines, an array, or objects one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain

import msgspec

from collector.extraction import Notice

MAX_RECORD_CHARACTERS = 64 * 2**20

Found = tuple[int, object] | Notice
"""A line's number and the value that starts there, or why it was refused."""

_TOO_LONG = f"the record is over {MAX_RECORD_CHARACTERS >> 20} million characters, the limit for one"
_SPANS_LINES = re.compile(r'\s*(?:\[|\{\s*\n\s*"|\{[^\n]*[,{\[][ \t]*\n\s*["\]}]|\{[^\n]*[{\[][ \t]*\n)')
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff\x1a]*")
_BLANK = " \t\ufeff\x1a\x1e"
_FAST = msgspec.json.Decoder()
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None if name == "NaN" else float(name))
"""Takes what programs write though JSON forbids it: raw tabs, lone surrogates, and NaN for a missing value."""


def json_values(chunks: Iterator[str]) -> Iterator[Found]:
    first = next(chunks, "")
    chunks = chain([first], chunks)
    return _Spanning(chunks).values() if _SPANS_LINES.match(first) else _line_values(chunks)


def _line_values(chunks: Iterator[str]) -> Iterator[Found]:
    for number, line in enumerate(_lines(chunks), 1):
        if line is None:
            yield Notice(_TOO_LONG, number, refused=True)
            continue
        try:
            yield number, _FAST.decode(line)
        except (ValueError, RecursionError):
            if line := line.strip(_BLANK):
                yield _leniently(number, line)


def _lines(chunks: Iterator[str]) -> Iterator[str | None]:
    """None stands for a line over the limit."""
    pieces: list[str] = []
    length = 0
    for chunk in chain(chunks, ["\n"]):
        ending, *lines = chunk.split("\n")
        length += len(ending)
        if length <= MAX_RECORD_CHARACTERS:
            pieces.append(ending)
        if lines:
            yield "".join(pieces) if length <= MAX_RECORD_CHARACTERS else None
            yield from lines[:-1]
            pieces, length = [lines[-1]], len(lines[-1])


def _leniently(number: int, line: str) -> Found:
    try:
        return number, _LENIENT.decode(line.removesuffix(","))
    except (ValueError, RecursionError) as error:
        return _refusal(error, number)


def _refusal(error: Exception, line: int) -> Notice:
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno}"
    else:
        cause = "it is nested too deep" if isinstance(error, RecursionError) else "a number is too long"
    return Notice(f"not valid JSON: {cause}", line, refused=True)


class _Spanning:
    """Reads values that may span lines, holding little more than one in memory."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._place = 0
        self._line = 1
        self._indent = ""

    def values(self) -> Iterator[Found]:
        while self._find_value():
            try:
                value, end = _LENIENT.raw_decode(self._text, self._place)
            except (ValueError, RecursionError) as error:
                if _may_be_cut_short(error) and len(self._text) - self._place > MAX_RECORD_CHARACTERS:
                    yield Notice(_TOO_LONG, self._line, refused=True)
                elif _may_be_cut_short(error) and self._read_on():
                    continue
                else:
                    yield _refusal(error, self._line + self._text.count("\n", self._place, getattr(error, "pos", 0)))
                if not self._find_next_record():
                    return
            else:
                yield self._line, value
                self._move_to(end)

    def _find_value(self) -> bool:
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self._place)
            assert gap is not None
            if "\n" in gap[0]:
                self._indent = gap[0].rpartition("\n")[2]
            self._move_to(gap.end())
            if self._place < len(self._text):
                return True
            if not self._read_on():
                return False

    def _find_next_record(self) -> bool:
        """After a fault: on to the next line that opens an object as far in as the faulty one."""
        opening = f"\n{self._indent}{{"
        while (found := self._text.find(opening, self._place)) < 0:
            self._move_to(max(self._place, len(self._text) - len(opening)))
            if not self._read_on():
                return False
        self._move_to(found)
        return True

    def _move_to(self, place: int) -> None:
        self._line += self._text.count("\n", self._place, place)
        self._place = place

    def _read_on(self) -> bool:
        chunk = next(self._chunks, None)
        if chunk is not None:
            self._text, self._place = self._text[self._place :] + chunk, 0
        return chunk is not None


def _may_be_cut_short(error: Exception) -> bool:
    """Whether the fault may only be that the text read so far ends inside the value."""
    longest_token = len("\\ud83d\\ude00")
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or len(error.doc) - error.pos <= longest_token
    )
