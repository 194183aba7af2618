"""The texts as stems, and the plain way to search them: look at every text that holds a word, and score it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from benchmarks.searching.corpus import Text
from query_processor import bm25
from query_processor.analysis.languages import stemmer
from query_processor.analysis.words import words
from query_processor.schema import TITLE

KINDS = ("word", "AND", "OR", "phrase")
BETWEEN_FIELDS = "_"
"""Stands between title and body, so that no phrase runs from one into the other. It is never a word."""

stem = cache(stemmer("en"))


@dataclass(frozen=True, slots=True)
class Query:
    kind: str
    words: tuple[str, ...]

    def typed(self, stemmed: bool = False, both: str = " ") -> str:
        """As for a search box, where `both` stands for AND."""
        typed = [stem(word) for word in self.words] if stemmed else self.words
        return f'"{" ".join(typed)}"' if self.kind == "phrase" else (" OR " if self.kind == "OR" else both).join(typed)


class Exhaustive:
    """A text's id is its place in the list, from 1."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.stemmed: list[str] = []
        self.frequencies: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths = [0]
        for identity, text in enumerate(texts, 1):
            title, body = list(map(stem, words(text.title))), list(map(stem, words(text.body)))
            self.stemmed.append(" ".join(["", *title, BETWEEN_FIELDS, *body, ""]))
            self._lengths.append(len(title) + len(body))
            for each, frequency in Counter(title * TITLE.weight + body).items():
                self.frequencies[each][identity] = frequency
        self._slope = bm25.slope(sum(self._lengths), len(texts))

    def matches(self, query: Query) -> set[int]:
        holders = sorted((self.frequencies[stem(word)] for word in query.words), key=len)
        if query.kind == "OR":
            return set().union(*holders)
        found = {identity for identity in holders[0] if all(identity in other for other in holders[1:])}
        phrase = f" {' '.join(map(stem, query.words))} "
        return {identity for identity in found if query.kind != "phrase" or phrase in self.stemmed[identity - 1]}

    def best(self, query: Query, count: int) -> list[int]:
        scores = dict.fromkeys(self.matches(query), 0)
        for each in set(map(stem, query.words)):
            frequencies = self.frequencies[each]
            weight = bm25.word_weight(len(frequencies), len(self.stemmed))
            for identity in scores.keys() & frequencies.keys():
                frequency, norm = frequencies[identity], bm25.FLAT + self._slope * self._lengths[identity]
                scores[identity] += int(float(weight) * frequency / (frequency + norm))
        return sorted(scores, key=lambda identity: (-scores[identity], identity))[:count]
