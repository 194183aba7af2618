"""The binary layout of Word 6 to 2003, as far as text and headings need it. Names in brackets are [MS-DOC]'s.

The stream `WordDocument` starts with a header [Fib] that points to the rest. Text lies in pieces, each of one or two
bytes a character, listed in order by the piece table [Clx]. Pages of 512 bytes [PapxFkp, ChpxFkp] give the
paragraph style and the character properties for ranges of the stream. From Word 97 on, the tables are in a second
stream; of Word 6 and 95, only the text is read.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from struct import unpack_from

from collector.readers.encoding import decode
from collector.readers.flow import Look

_WORD_97 = 0xC0
_FAST_SAVED, _ENCRYPTED, _SECOND_TABLE = 0x0004, 0x0100, 0x0200
_ONE_BYTE_TEXT = 1 << 30
_PAGE = 512
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES, _OLD_PIECES = 0xA2, 0xFA, 0x102, 0x1A2, 0x160
"""Where the header has the place and the length of each table."""
_BOLD, _ITALIC, _SIZE, _DELETED, _IN_TABLE, _ROW_END = 0x0835, 0x0836, 0x4A43, 0x0800, 0x2416, 0x2417
_OPERAND_LENGTHS = (1, 1, 2, 4, 2, 2, None, 3)
_BUILT_IN_STYLES = {34: "caption", 62: "title"} | {level: f"heading {level}" for level in range(1, 10)}


@dataclass(frozen=True, slots=True)
class Stretch:
    """Text with one look, within one paragraph."""

    text: str
    story: int = 0
    """0 the body, 1 footnotes, 2 running heads, 3 macros, 4 comments, 5 endnotes, 6 text boxes."""
    look: Look = Look()  # noqa: RUF009
    style: str = ""
    in_table: bool = False
    ends_row: bool = False


class WordFile:
    def __init__(self, stream: bytes) -> None:
        self._stream = stream
        version, _, _, _, self._flags = unpack_from("<5H", stream, 2)
        self._old = version < _WORD_97

    @property
    def encrypted(self) -> bool:
        return bool(self._flags & _ENCRYPTED)

    @property
    def table_stream(self) -> str:
        return "WordDocument" if self._old else "1Table" if self._flags & _SECOND_TABLE else "0Table"

    def stretches(self, tables: bytes) -> Iterator[Stretch]:
        return self._old_stretches() if self._old else self._new_stretches(tables)

    def _old_stretches(self) -> Iterator[Stretch]:
        if self._flags & _FAST_SAVED:
            pieces = [self._stream[at : at + count] for count, at in _pieces(self._table(self._stream, _OLD_PIECES))]
        else:
            pieces = [self._stream[slice(*unpack_from("<2I", self._stream, 0x18))]]
        data = b"".join(pieces)
        for story, length in enumerate(unpack_from("<7I", self._stream, 0x34)):
            yield Stretch(decode(data[:length]).replace("\n", "\r"), story)  # the file does not name its code page
            data = data[length:]

    def _new_stretches(self, tables: bytes) -> Iterator[Stretch]:
        lengths = unpack_from("<7I", self._stream, 0x4C)
        story_ends = [sum(lengths[: story + 1]) for story in range(len(lengths))]
        styles = _style_names(self._table(tables, _STYLES))
        paragraphs = _Ranges(self._stream, self._table(tables, _PARAGRAPH_PAGES), of_paragraphs=True)
        characters = _Ranges(self._stream, self._table(tables, _CHARACTER_PAGES), of_paragraphs=False)
        done = 0
        for count, at in _pieces(self._table(tables, _PIECES)):
            width, at = (1, (at - _ONE_BYTE_TEXT) // 2) if at & _ONE_BYTE_TEXT else (2, at)
            piece_end = min(at + count * width, len(self._stream))
            while at < piece_end and (story := bisect_right(story_ends, done)) < len(story_ends):
                (paragraph_end, paragraph), (run_end, run) = paragraphs.at(at), characters.at(at)
                end = max(at + width, min(piece_end, paragraph_end, run_end, at + (story_ends[story] - done) * width))
                text = self._stream[at:end].decode("cp1252" if width == 1 else "utf-16-le", "ignore")
                settings, marks = _properties(paragraph[2:]), _properties(run)
                if not marks.get(_DELETED):
                    style = styles.get(int.from_bytes(paragraph[:2], "little"), "")
                    yield Stretch(text, story, _look(marks), style, _IN_TABLE in settings, _ROW_END in settings)
                done, at = done + (end - at) // width, end

    def _table(self, tables: bytes, entry: int) -> bytes:
        start, length = unpack_from("<2I", self._stream, entry)
        return tables[start : start + length]


def _pieces(table: bytes) -> Iterator[tuple[int, int]]:
    """The number of characters in each piece, and its place."""
    at = 0
    while table[at] == 1:  # properties, which come first
        at += 3 + unpack_from("<H", table, at + 1)[0]
    count = (unpack_from("<I", table, at + 1)[0] - 4) // 12
    starts = unpack_from(f"<{count + 1}I", table, at + 5)
    for n in range(count):
        yield starts[n + 1] - starts[n], unpack_from("<I", table, at + 5 + 4 * (count + 1) + 8 * n + 2)[0]


def _style_names(table: bytes) -> dict[int, str]:
    """The built-in styles [STSH] by their number in this file. They are known by an id, whatever their local name."""
    header_length, count = unpack_from("<2H", table)
    names, at = {}, 2 + header_length
    for number in range(count):
        (length,) = unpack_from("<H", table, at)
        if length:
            names[number] = _BUILT_IN_STYLES.get(unpack_from("<H", table, at + 2)[0] & 0xFFF, "")
        at += 2 + length
    return names


class _Ranges:
    """The properties that apply at each place in the stream."""

    def __init__(self, stream: bytes, index: bytes, *, of_paragraphs: bool) -> None:
        page_count = max(0, (len(index) - 4) // 8)
        ranges = []
        for number in set(unpack_from(f"<{page_count}I", index, len(index) - 4 * page_count)):
            page = stream[number * _PAGE : (number + 1) * _PAGE]
            count = page[-1]
            for n, end in enumerate(unpack_from(f"<{count}I", page, 4)):
                at = 2 * page[4 * (count + 1) + n * (13 if of_paragraphs else 1)]
                ranges.append((end, _entry(page, at, of_paragraphs) if at else b""))
        self._ranges = [*sorted(ranges), (len(stream) + 1, b"")]

    def at(self, place: int) -> tuple[int, bytes]:
        """Where the range ends, and its properties."""
        return self._ranges[bisect_right(self._ranges, place, key=lambda found: found[0])]


def _entry(page: bytes, at: int, of_paragraph: bool) -> bytes:
    """A paragraph's entry counts its length in pairs of bytes, and starts with its style."""
    if not of_paragraph:
        return page[at + 1 : at + 1 + page[at]]
    return page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]


def _properties(data: bytes) -> dict[int, int]:
    """Each property's code [Sprm] tells the length of its value."""
    found, at = {}, 0
    while at + 2 < len(data):
        code = int.from_bytes(data[at : at + 2], "little")
        length = _OPERAND_LENGTHS[code >> 13] or 1 + data[at + 2]
        found[code] = int.from_bytes(data[at + 2 : at + 2 + min(length, 4)], "little")
        at += 2 + length
    return found


def _look(marks: dict[int, int]) -> Look:
    return Look(marks.get(_SIZE, 0) / 2, bool(marks.get(_BOLD, 0) & 1), bool(marks.get(_ITALIC, 0) & 1))
