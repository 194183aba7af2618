"""Splitting a reference list into its entries: by their numbers, else by their indents, else by its paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from collector.extractor.hyphens import Unwrapper
from collector.extractor.passages import Passage, ends_sentence
from collector.pages import Role

MARKER = re.compile(
    r"\[(\d{1,4})\]\.?\s*|\((\d{1,3})\)\s+|(\d{1,3})(?:[.)]\s*(?=\D|\d\w* )|\s+(?=[^\W\d])|(?=[A-Z][a-z.]))"
)
_YEAR_OR_ADDRESS = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?:|n\.d\.|in press|forthcoming", re.IGNORECASE)
KEY = re.compile(r"\[[^\W\d][^\]]{0,40}\]\s+")


@dataclass(frozen=True, slots=True)
class _Row:
    text: str
    passage: Passage
    is_first: bool
    left: float = 0.0
    baseline: float = 0.0


def split_references(passages: Sequence[Passage], unwrap: Unwrapper) -> tuple[list[str], list[Passage]]:
    """The entries, and the passages that stand among them but are set in another size: notes, licences."""
    if any(passage.role is Role.REFERENCE for passage in passages):
        return [p.text for p in passages if p.role is Role.REFERENCE], [
            p for p in passages if p.role is not Role.REFERENCE
        ]
    if not passages:
        return [], []
    size = median(p.font.size for p in passages[:40] for _ in range(len(p.lines) or 1))
    strays = [p for p in passages if p.lines and abs(p.font.size - size) > 0.08 * size and len(p.lines) > 1]
    rows = _rows([passage for passage in passages if passage not in strays])
    starts = _by_number(rows) or _by_key(rows) or _by_indent(rows) or _by_paragraph(rows)
    bounds = pairwise(sorted({0, *starts, len(rows)}))
    return [unwrap("\n".join(row.text for row in rows[start:end])) for start, end in bounds], strays


def unheaded_list(passages: Sequence[Passage]) -> Passage | None:
    """The start of a numbered reference list that has no heading, as is usual in physics."""
    for position in range(len(passages) - 1, len(passages) // 3, -1):
        marker = MARKER.match(passages[position].text)
        if marker and marker[marker.lastindex or 0] == "1":
            rows = _rows(passages[position : position + 30])
            entries = [" ".join(row.text for row in rows[start:end]) for start, end in pairwise(_by_number(rows))]
            if len(entries) >= 3 and are_references(entries):
                return passages[position]
    return None


def is_reference(entry: str) -> bool:
    """As opposed to a note or an appendix that follows the list without a heading."""
    return len(entry) > 15 and bool(_YEAR_OR_ADDRESS.search(entry) or MARKER.match(entry) or KEY.match(entry))


def are_references(entries: Sequence[str]) -> bool:
    """Works are cited with a year or an address. A section that merely talks about references has few."""
    return sum(bool(_YEAR_OR_ADDRESS.search(entry)) for entry in entries[:10]) >= len(entries[:10]) / 2


def _rows(passages: Sequence[Passage]) -> list[_Row]:
    rows: list[_Row] = []
    for passage in passages:
        if passage.lines:
            rows += (_Row(line.text, passage, n == 0, line.left, line.baseline) for n, line in enumerate(passage.lines))
        else:
            rows += (
                _Row(text.strip(), passage, n == 0) for n, text in enumerate(passage.block.text.strip().splitlines())
            )
    return rows


def _by_number(rows: list[_Row]) -> list[int]:
    """Rows whose markers are of one shape, and count up from the first. A new paragraph may skip a few numbers."""
    starts: dict[int, int] = {}
    count, shape = 0, None
    for position, row in enumerate(rows):
        marker = MARKER.match(row.text + " ")
        if marker and shape in (None, marker.lastindex):
            number = int(marker[marker.lastindex or 0])
            if number not in starts and (number == count + 1 or (row.is_first and 0 < number <= count + 10)):
                starts[number] = position
                count, shape = number, marker.lastindex
    positions = sorted(starts.values())
    return positions if positions and positions[0] < 4 and len(positions) > len(rows) / 15 else []


def _by_key(rows: list[_Row]) -> list[int]:
    starts = [position for position, row in enumerate(rows) if KEY.match(row.text)]
    return starts if starts[:1] == [0] else []


def _by_indent(rows: list[_Row]) -> list[int]:
    """Rows that stand to the same side of their column's other rows as the first row does."""
    breaks = [position for position, pair in enumerate(pairwise(rows), 1) if _changes_column(*pair)]
    paragraphs = _by_paragraph(rows)
    starts: list[int] = []
    hanging = None
    for begin, end in pairwise([0, *breaks, len(rows)]):
        indented = _indented(rows[begin:end])
        if any(indented):
            hanging = not indented[0] if hanging is None else hanging
            starts += (position for position, is_indented in enumerate(indented, begin) if is_indented != hanging)
        else:
            starts += (position for position in paragraphs if begin <= position < end)
    return starts if hanging is not None and 0.1 < len(starts) / len(rows) < 0.95 else []


def _changes_column(above: _Row, row: _Row) -> bool:
    return above.passage.page != row.passage.page or (
        row.baseline < above.baseline and abs(above.left - row.left) > 100
    )


def _indented(column: list[_Row]) -> list[bool]:
    """Against the leftmost margin that several rows keep, so that a stray line does not set it."""
    margins = Counter(round(row.left) for row in column)
    edge = min((left for left, count in margins.items() if count > len(column) / 10), default=0)
    return [row.left > edge + 0.5 + 0.4 * row.passage.font.size for row in column]


def _by_paragraph(rows: list[_Row]) -> list[int]:
    return [
        position
        for position, (above, row) in enumerate(pairwise(rows), 1)
        if row.is_first
        and (not row.passage.is_placed or ends_sentence(above.text) or 0.4 < above.passage.gap_to(row.passage) < 9)
    ]
