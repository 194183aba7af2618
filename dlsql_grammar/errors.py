"""The one error that a DLSQL statement can draw: what is wrong, where, and the likely fix."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

_EXCERPT_WIDTH = 80
_LONGEST_MISSPELLING = 64


@dataclass(frozen=True, slots=True)
class Position:
    """A place in a statement or script. Lines and columns count from 1; a column is a character."""

    line: int
    column: int

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}"


class DLSQLError(Exception):
    """A statement that cannot be run. `message` is a lower-case clause; `suggestion` is a whole sentence."""

    status = 400

    def __init__(self, message: str, position: Position | None = None, suggestion: str | None = None) -> None:
        super().__init__(message, position, suggestion)
        self.message = message
        self.position = position
        self.suggestion = suggestion

    def __str__(self) -> str:
        place = f"{self.position}: " if self.position else ""
        advice = f". {self.suggestion}" if self.suggestion else ""
        return f"{place}{self.message}{advice}"

    def show(self, source: str) -> str:
        """The error, followed by its line of `source` with a caret under the place."""
        if self.position is None:
            return str(self)
        lines = source.removeprefix("\ufeff").split("\n", self.position.line)
        if self.position.line > len(lines):
            return str(self)
        before, after = _excerpt(lines[self.position.line - 1], self.position.column - 1)
        return f"{self}\n  {(before + after).rstrip()}\n  {' ' * cells(before)}^"


def did_you_mean(word: str, candidates: Iterable[str]) -> str | None:
    """A sentence that offers the candidate most like `word`, if any is close."""
    match = closest(word, candidates)
    return None if match is None else f"Did you mean '{match}'?"


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a misspelling of, whatever the case."""
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    matches = get_close_matches(word[:_LONGEST_MISSPELLING].casefold(), by_folded, n=1, cutoff=0.65)
    return by_folded[matches[0]] if matches else None


def printable(text: str) -> str:
    """`text` with one harmless character for each that could upset a terminal or an encoder."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _excerpt(line: str, index: int) -> tuple[str, str]:
    """The stretch of `line` around `index`, as the parts before and from it."""
    start = max(0, min(index - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
    end = start + _EXCERPT_WIDTH
    before = ("..." if start else "") + line[start:index]
    after = line[index:end] + ("..." if end < len(line) else "")
    return printable(before), printable(after)


def cells(text: str) -> int:
    """The width of `text` in a terminal, where a Chinese character takes two cells and an accent none."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
