"""The words of many texts at once, as numbers.

This gives what `words` gives, several times as fast. A text is first cut, as bytes, at the ASCII characters
that are never part of a word. Only the distinct chunks between them are then analysed.
"""

from array import array
from dataclasses import dataclass

import numpy as np

from query_processor.analysis.words import mend, words
from query_processor.arrays import Ints, ranges, starts_of

_MAY_BE_IN_A_WORD = b"+#.'\x02"
_BLANKED = bytes(
    byte if byte >= 128 or bytes([byte]).isalnum() or byte in _MAY_BE_IN_A_WORD else ord(" ") for byte in range(256)
).lower()
_CHUNKS_AT_A_TIME = 1 << 19


@dataclass(frozen=True, slots=True)
class Tokens:
    forms: list[str]
    """The distinct words."""
    numbers: Ints
    """Every word of every text, as an index into `forms`."""
    lengths: Ints
    """How many words each text has."""


class _Numbering(dict[bytes, int]):
    def __missing__(self, chunk: bytes) -> int:
        number = self[chunk] = len(self)
        return number


class Tokenizer:
    def __init__(self) -> None:
        self._numbering = _Numbering()
        self._chunks = array("i")
        self._text_starts = array("q", [0])

    def add(self, text: str) -> None:
        chunks = mend(text).encode().translate(_BLANKED).split()
        self._chunks.fromlist(list(map(self._numbering.__getitem__, chunks)))
        self._text_starts.append(len(self._chunks))

    def tokens(self) -> Tokens:
        forms: dict[str, int] = {}
        analysed = [words(chunk.decode()) for chunk in self._numbering]
        numbered = np.array([forms.setdefault(word, len(forms)) for found in analysed for word in found], np.int32)
        sizes = np.array([len(found) for found in analysed], np.int32)
        firsts = starts_of(sizes)
        chunks = np.frombuffer(self._chunks, np.int32)
        batches = np.split(chunks, range(_CHUNKS_AT_A_TIME, len(chunks), _CHUNKS_AT_A_TIME))
        numbers = np.concatenate([numbered[ranges(firsts[batch], sizes[batch])] for batch in batches])
        return Tokens(list(forms), numbers, np.diff(starts_of(sizes[chunks])[self._text_starts]))
