"""The words of many segments under one numbering."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from query_processor.arrays import Ints

_LAST_CHARACTER = "\U0010ffff"


class Lexicon:
    def __init__(self, words: Iterable[list[str]], documents: Sequence[Ints]) -> None:
        """Each segment gives its distinct words, and how many of its documents hold each."""
        self.numbers: dict[str, int] = {}
        self.by_segment = [self._number(segment_words) for segment_words in words]
        """The number of each word of each segment."""
        self.segment_documents = documents
        self.documents: Ints = np.zeros(len(self.numbers), np.int64)
        for numbers, counts in zip(self.by_segment, documents, strict=True):
            self.documents[numbers] += counts

    def _number(self, words: list[str]) -> Ints:
        numbers = self.numbers
        if not numbers:
            numbers.update(zip(words, count()))
            return np.arange(len(words))
        return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int64)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.numbers)

    def starting_with(self, prefix: str) -> list[str]:
        words = self._sorted
        return words[bisect_left(words, prefix) : bisect_left(words, prefix + _LAST_CHARACTER)]
