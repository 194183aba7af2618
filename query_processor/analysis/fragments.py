"""The stretch of a text that best shows why it matched."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

from query_processor.analysis.words import located_words, mend, words

LENGTH = 240
"""About how many characters a snippet has."""

Located = tuple[str, int, int]
"""A stem, and where its word starts and ends."""

_PIECE = 1_000
_SPACE = re.compile(r"\s+")
_BOUNDARY = re.compile(r"[\s。，、]")


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str | None = None
    marks: tuple[int, ...] = ()
    """Where each matched word starts and ends, in turn."""


def opening(text: str) -> Snippet:
    shown = _tidied(text[: 8 * LENGTH])
    if len(shown) <= LENGTH:
        return Snippet(shown or None)
    return Snippet(shown[: cut if (cut := shown.rfind(" ", 0, LENGTH)) > LENGTH // 2 else LENGTH] + "…")


def best_fragment(
    text: str, weights: Mapping[str, int], stem: Callable[[str], str], phrases: Sequence[Sequence[str]] = ()
) -> Snippet:
    """The text is known to hold the stems of `weights`, and these phrases of them. However long, all of it counts."""
    from whoosh.analysis import Token
    from whoosh.highlight import ContextFragmenter

    text = mend(text)
    start, end = _best_piece(text, weights, stem, phrases)
    piece = _tidied(text[start:end])

    located = [(stem(word), start, end) for word, start, end in located_words(piece)]
    if around := _around_a_phrase(located, phrases):
        located = around

    def tokens() -> Iterator[Any]:
        token = Token(chars=True)
        for token.pos, (token.text, token.startchar, token.endchar) in enumerate(located):
            token.matched = token.text in weights
            yield token

    def worth(fragment: Any) -> tuple[int, int]:
        neighbours = {(a.text, b.text) for a, b in pairwise(fragment.matches) if b.pos == a.pos + 1}
        return sum(weights[each] for each in fragment.matched_terms), len(neighbours)

    fragments = ContextFragmenter(LENGTH, surround=LENGTH // 3, charlimit=None).fragment_tokens(piece, tokens())
    best = max((fragment for fragment in fragments if fragment.matches), key=worth, default=None)
    if best is None:
        return opening(text)
    first = 0 if best.startchar < 4 else best.startchar
    last = len(piece) if len(piece) - best.endchar < 4 else best.endchar
    before, after = "…" * (start + first > 0), "…" * (end < len(text) or last < len(piece))
    marks = (place - first + len(before) for token in best.matches for place in (token.startchar, token.endchar))
    return Snippet(before + piece[first:last] + after, tuple(marks))


def _best_piece(
    text: str, weights: Mapping[str, int], stem: Callable[[str], str], phrases: Sequence[Sequence[str]]
) -> tuple[int, int]:
    """Finding where words stand is slow, so a long text is first narrowed to a piece. Pieces overlap."""
    if len(text) <= 2 * _PIECE:
        return 0, len(text)
    best, best_worth, whole = (0, _PIECE), (0, 0), (len(phrases), sum(weights.values()))
    for offset in range(0, len(text), _PIECE):
        start, end = _boundary(text, offset - LENGTH), _boundary(text, offset + _PIECE + LENGTH)
        stems = list(map(stem, words(text[start:end])))
        worth = _phrases_in(stems, phrases), sum(weights[each] for each in weights.keys() & stems)
        if worth > best_worth:
            best, best_worth = (start, end), worth
        if worth == whole:
            break
    return best


def _around_a_phrase(located: list[Located], phrases: Sequence[Sequence[str]]) -> list[Located]:
    """The words near the first phrase. Left to itself, the fragmenter may end a fragment in the middle of one."""
    stems = [each for each, _, _ in located]
    for first, phrase in product(range(len(stems)), phrases):
        if stems[first : first + len(phrase)] == list(phrase):
            start, end = located[first][1] - LENGTH // 3, located[first + len(phrase) - 1][2] + LENGTH // 2
            return [each for each in located if start <= each[1] and each[2] <= end]
    return []


def _phrases_in(stems: Sequence[str], phrases: Sequence[Sequence[str]]) -> int:
    joined = f" {' '.join(stems)} " if phrases else ""
    return sum(f" {' '.join(phrase)} " in joined for phrase in phrases)


def _boundary(text: str, offset: int) -> int:
    if offset <= 0:
        return 0
    found = _BOUNDARY.search(text, offset, offset + LENGTH)
    return found.start() if found else min(offset, len(text))


def _tidied(text: str) -> str:
    return _SPACE.sub(" ", mend(text)).strip()
