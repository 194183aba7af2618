"""Tables of contents, and lists of figures and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collector.extractor import labels
from collector.extractor.passages import Passage
from collector.pages import Role

_ENTRY_END = re.compile(r"(?:\t|\. ?\. ?|…|\s)\s*(?:\d{1,4}|[ivxlc]{1,6})$")
_LEADER = re.compile(r" ?(?:\. ?){5,}\s*")
_DOTTED_ENTRY = re.compile(r"\. ?\. ?\. ?\. ?\d+\b(?![.,]\d)")
_PATIENCE = 4
"""So many passages in a row without a page number end the list."""


@dataclass(frozen=True, slots=True)
class Contents:
    heading: Passage | None
    entries: list[Passage]

    @property
    def passages(self) -> list[Passage]:
        return [self.heading, *self.entries] if self.heading else self.entries

    @property
    def text(self) -> str:
        """An entry a line, without the rows of dots."""
        return "\n".join(_LEADER.sub("\t", entry.block.text) for entry in self.entries)


def find_contents(passages: Sequence[Passage]) -> Iterator[Contents]:
    """Each list opens with its heading, or else shows itself by its rows of dots."""
    end = 0
    for position, passage in enumerate(passages):
        headed = bool(labels.CONTENTS.match(passage.text))
        if position >= end and (headed or len(_DOTTED_ENTRY.findall(passage.text)) >= 5):
            entries = _entries(passages, position + headed)
            end = position + headed + len(entries)
            if entries:
                yield Contents(passage if headed else None, entries)


def _entries(passages: Sequence[Passage], start: int) -> list[Passage]:
    end = start
    for position in range(start, len(passages)):
        passage = passages[position]
        if position - end >= _PATIENCE or passage.role is Role.HEADING or labels.CONTENTS.match(passage.text):
            break
        if _is_entry(passage):
            end = position + 1
        elif len(passage.text) > 300:
            break
    return list(passages[start:end])


def _is_entry(passage: Passage) -> bool:
    rows = passage.block.text.split("\n")
    numbered = sum(bool(_ENTRY_END.search(row[-12:]) or row.isdecimal()) for row in rows)
    is_chapter_label = len(rows) == 1 and len(rows[0].split()) == 2 and "\t" not in rows[0]
    return (3 * numbered >= len(rows) and not is_chapter_label) or bool(_LEADER.search(passage.text))
