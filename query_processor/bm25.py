"""BM25 over a frequency weighted by place.

A word adds `weight * f / (f + flat + slope * length)` to a row's score, cut to a whole number of units.
Whole numbers add up to the same total in any order, so a score cannot depend on the path that computed it.
"""

import math

import numpy as np

from query_processor.arrays import Ints

K1 = 1.2
B = 0.75
UNIT = 2**32
"""Units in a score of 1."""

FLAT = K1 * (1 - B)


def word_weight(holding: int, documents: int) -> int:
    """The most that a word can add, in units, if `holding` of the library's `documents` hold it."""
    return int(UNIT * (K1 + 1) * math.log(1 + (documents - holding + 0.5) / (holding + 0.5)))


def slope(words: int, rows: int) -> float:
    """What each word of a row's length costs it, where `rows` rows have `words` words in all."""
    return K1 * B * rows / words if words else K1 * B


def contributions(weights: Ints | int, frequencies: Ints, lengths: Ints, length_slope: float) -> Ints:
    """The same operations as `kernels.scoring.contribution`, in the same order."""
    frequency = frequencies.astype(np.float64)
    return (weights * frequency / (frequency + (FLAT + length_slope * lengths))).astype(np.int64)
