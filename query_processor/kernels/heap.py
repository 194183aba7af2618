"""The best k documents so far: a binary heap in the columns of a table, with the worst of them first.

It starts full of blanks, so its first score is always the one to reach. Of equal scores, the lower id is better.
"""

import numpy as np

from query_processor.arrays import Ints
from query_processor.kernels.compiler import step

SCORE, ID, ROW = range(3)
BLANK = -1


def empty_heap(size: int) -> Ints:
    heap = np.empty((3, size), np.int64)
    heap.fill(BLANK)
    return heap


@step
def _is_worse(score: int, identity: int, other_score: int, other_identity: int) -> bool:
    return score < other_score or (score == other_score and identity > other_identity)


@step
def would_enter(heap: Ints, score: int, identity: int) -> bool:
    """A document may be offered again, with its score or a part of it, and never enters twice."""
    if not _is_worse(heap[SCORE, 0], heap[ID, 0], score, identity):
        return False
    present = False
    for slot in range(heap.shape[1]):
        present |= heap[ID, slot] == identity
    return not present


@step
def enter(heap: Ints, score: int, identity: int, row: int) -> None:
    """Put a document in the place of the worst."""
    slot, size = 0, heap.shape[1]
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size:
            child += _is_worse(heap[SCORE, child + 1], heap[ID, child + 1], heap[SCORE, child], heap[ID, child])
        if not _is_worse(heap[SCORE, child], heap[ID, child], score, identity):
            break
        heap[SCORE, slot], heap[ID, slot], heap[ROW, slot] = heap[SCORE, child], heap[ID, child], heap[ROW, child]
        slot = child
    heap[SCORE, slot], heap[ID, slot], heap[ROW, slot] = score, identity, row
