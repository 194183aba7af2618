"""What a segment says of itself: the part `summary`, as JSON."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass

from query_processor.storage.container import Format

SEGMENT_FORMAT = Format("segment", 1)


@dataclass(frozen=True, slots=True)
class Totals:
    documents: int = 0
    words: int = 0
    elements: int = 0
    element_words: int = 0
    """The sum of the elements' lengths, in which a word counts once for each element that includes it."""

    def __iter__(self) -> Iterator[int]:
        return iter((self.documents, self.words, self.elements, self.element_words))

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*map(operator.add, self, other))

    def __sub__(self, other: "Totals") -> "Totals":
        return Totals(*map(operator.sub, self, other))


@dataclass(frozen=True, slots=True)
class Summary:
    language: str
    slope: float
    """The BM25 slope that its bounds were computed with. They stay valid at any other, only looser."""
    totals: Totals
