"""The stretch of a text that best shows why it matched."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from query_processor.analysis.words import located_words, mend, words

LENGTH = 240
"""About how many characters a snippet has."""

_PIECE = 1_500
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


def best_fragment(text: str, weights: Mapping[str, int], stem: Callable[[str], str]) -> Snippet:
    """`weights` has the stems that this text is known to hold. Nothing is cut off, however long the text."""
    from whoosh.analysis import Token
    from whoosh.highlight import ContextFragmenter

    text = mend(text)
    start, end = _best_piece(text, weights, stem)
    piece = _tidied(text[start:end])

    def tokens() -> Iterator[Any]:
        token = Token(chars=True)
        for position, (word, token.startchar, token.endchar) in enumerate(located_words(piece)):
            token.text, token.pos = stem(word), position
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


def _best_piece(text: str, weights: Mapping[str, int], stem: Callable[[str], str]) -> tuple[int, int]:
    """Finding where words stand is slow, so a long text is first narrowed to a piece. Pieces overlap."""
    if len(text) <= 2 * _PIECE:
        return 0, len(text)
    best, best_worth, whole = (0, _PIECE), 0, sum(weights.values())
    for offset in range(0, len(text), _PIECE):
        start, end = _boundary(text, offset - LENGTH), _boundary(text, offset + _PIECE + LENGTH)
        held = weights.keys() & map(stem, set(words(text[start:end])))
        if (worth := sum(weights[each] for each in held)) > best_worth:
            best, best_worth = (start, end), worth
        if worth == whole:
            break
    return best


def _boundary(text: str, offset: int) -> int:
    if offset <= 0:
        return 0
    found = _BOUNDARY.search(text, offset, offset + LENGTH)
    return found.start() if found else min(offset, len(text))


def _tidied(text: str) -> str:
    return _SPACE.sub(" ", mend(text)).strip()
