"""A word's entry in the rank bucket. Only a word whose big list has several blocks has one.

bound   u16, over the postings that are not here
size    u8
block   the postings with a higher bound than that, in document order; absent if there are none
"""

from query_processor.arrays import Ints
from query_processor.kernels.blocks import Block, open_block, write_block
from query_processor.kernels.compiler import step
from query_processor.kernels.memory import load_u16, read_bits, write_bits
from query_processor.kernels.scoring import FULL

RANK_DEPTH = 64
"""The most documents that are kept for a word."""

_SIZE_AT = 16
_BLOCK_AT = 24


@step
def _cutoff(bounds: Ints) -> int:
    """The lowest bound that at most RANK_DEPTH postings exceed."""
    low, high = 0, FULL
    while low < high:
        middle, above = (low + high) >> 1, 0
        for bound in bounds:
            above += bound > middle
        if above <= RANK_DEPTH:
            high = middle
        else:
            low = middle + 1
    return low


@step
def write_best(
    address: int, documents: Ints, frequencies: Ints, bounds: Ints, best_documents: Ints, best_frequencies: Ints
) -> int:
    """Returns the address after the entry. The last two arguments are scratch space."""
    cutoff, size = _cutoff(bounds), 0
    for posting in range(len(bounds)):
        if bounds[posting] > cutoff:
            best_documents[size], best_frequencies[size] = documents[posting], frequencies[posting]
            size += 1
    write_bits(8 * address, cutoff | size << _SIZE_AT)
    at = 8 * address + _BLOCK_AT
    if size:
        at = write_block(at, best_documents[:size], best_frequencies[:size], 0)
    return (at + 7) // 8


@step
def rest_bound(address: int) -> int:
    return load_u16(address)


@step
def best_block(address: int) -> Block:
    size = read_bits(8 * address + _SIZE_AT, _BLOCK_AT - _SIZE_AT)
    return open_block(8 * address + _BLOCK_AT, size, 0)
