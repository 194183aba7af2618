"""Where a word stands in each document of a block of the big bucket, and walking several words' places together.

    counts      a sequence: the running total of (occurrences - 1), a number for each document
    positions   a sequence: every position, plus the last number of the document before

Any document's positions are found by counting bits, and are then read one at a time.
"""

import numpy as np

from query_processor.arrays import Ints, Records
from query_processor.kernels.compiler import step
from query_processor.kernels.postings import Postings, block_of, block_reaching, positions_offset
from query_processor.kernels.sequences import (
    Sequence,
    index_of,
    next_one,
    number_at,
    one_of,
    open_sequence,
    write_sequence,
)

CURSOR = np.dtype(
    [(name, np.int64) for name in ("position", "index", "end", "one", "base", "width", "lows", "highs")], align=True
)


@step
def write_positions(at: int, counts: Ints, positions: Ints, scratch: Ints) -> int:
    """Returns where they end. `scratch` has room for every position."""
    repeats = 0
    for document in range(len(counts)):
        repeats += counts[document] - 1
        scratch[document] = repeats
    at = write_sequence(at, scratch[: len(counts)], 0)
    first = carried = 0
    for count in counts:
        for index in range(first, first + count):
            scratch[index] = carried + positions[index]
        first += count
        carried = scratch[first - 1]
    return write_sequence(at, scratch[:first], 0)


@step
def open_cursor(cursor: np.void, postings: Postings, block: int, address: int, document: int, shift: int) -> None:
    """Stand on the first place of a word in a document that holds it, in `block` or a later one.

    The cursor's positions are less `shift`, so that the words of a phrase meet at the phrase's start.
    """
    block = block_reaching(postings, document, block)
    opened = block_of(postings, block)
    size, index = opened.numbers.size, index_of(opened.numbers, document - opened.base)

    counts = open_sequence(8 * address + positions_offset(postings, block), size)
    first, one = _before(counts, index)
    first += index
    cursor["end"] = index + 1 + number_at(counts, index, next_one(one))
    repeats, counts_end = _before(counts, size)

    positions = open_sequence(counts_end, size + repeats)
    carried, cursor["one"] = _before(positions, first)
    cursor["index"], cursor["base"] = first, carried + shift
    cursor["width"], cursor["lows"], cursor["highs"] = positions.width, positions.lows, positions.highs
    advance(cursor)


@step
def _before(sequence: Sequence, index: int) -> tuple[int, int]:
    """The number before `index` (0 before the first), and the bit after its 1."""
    if index == 0:
        return 0, sequence.highs
    one = one_of(sequence, index - 1)
    return number_at(sequence, index - 1, one), one + 1


@step
def advance(cursor: np.void) -> bool:
    """Move to the next place. False if there is none."""
    if cursor["index"] == cursor["end"]:
        return False
    one = next_one(cursor["one"])
    positions = Sequence(cursor["end"], cursor["width"], cursor["lows"], cursor["highs"])
    cursor["position"] = number_at(positions, cursor["index"], one) - cursor["base"]
    cursor["index"] += 1
    cursor["one"] = one + 1
    return True


@step
def gather(cursors: Records, distance: int) -> tuple[int, int]:
    """Advance until all cursors are within `distance`. Gives the hindmost cursor and the foremost position, or -1s."""
    while True:
        hindmost, foremost = 0, cursors[0]["position"]
        for index in range(1, len(cursors)):
            foremost = max(foremost, cursors[index]["position"])
            if cursors[index]["position"] < cursors[hindmost]["position"]:
                hindmost = index
        cursor = cursors[hindmost]
        if foremost - cursor["position"] <= distance:
            return hindmost, foremost
        while foremost - cursor["position"] > distance:
            if not advance(cursor):
                return -1, -1
