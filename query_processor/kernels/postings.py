"""A word's list in the big bucket: documents in order, each with its weighted frequency.

    bound     u16, over the whole list
    lasts     u32 for each block: its last document        ⎫ only in a list of
    skips     for each block: its offset in the list, and  ⎬ several blocks
              that of its positions (u32, in bits), and    ⎪
              its bound (u16)                              ⎭
    blocks    of 128 documents; each has its base just after the last document of the one before

A document is known here by its number in the segment.
"""

from typing import NamedTuple

from query_processor.arrays import Ints
from query_processor.kernels.blocks import Block, open_block, value_of
from query_processor.kernels.compiler import step
from query_processor.kernels.memory import load_u16, load_u32, write_bits

BLOCK = 128

_BOUND_BYTES = 2
_LAST_BYTES = 4
_SKIP_BYTES = 10
_NO_END = 1 << 32


class Postings(NamedTuple):
    address: int
    size: int
    blocks: int


@step
def open_postings(address: int, size: int) -> Postings:
    return Postings(address, size, (size + BLOCK - 1) // BLOCK)


@step
def _last_address(postings: Postings, block: int) -> int:
    return postings.address + _BOUND_BYTES + _LAST_BYTES * block


@step
def _skip_address(postings: Postings, block: int) -> int:
    return _last_address(postings, postings.blocks) + _SKIP_BYTES * block


@step
def first_block_at(postings: Postings) -> int:
    return 8 * (_skip_address(postings, postings.blocks) if postings.blocks > 1 else postings.address + _BOUND_BYTES)


@step
def write_skip(postings: Postings, block: int, last: int, at: int, positions_offset: int, bound: int) -> None:
    if postings.blocks > 1:
        skip = 8 * _skip_address(postings, block)
        write_bits(8 * _last_address(postings, block), last)
        write_bits(skip, at - 8 * postings.address)
        write_bits(skip + 32, positions_offset)
        write_bits(skip + 64, bound)


@step
def list_bound(postings: Postings) -> int:
    return load_u16(postings.address)


@step
def block_bound(postings: Postings, block: int) -> int:
    return load_u16(_skip_address(postings, block) + 8) if postings.blocks > 1 else list_bound(postings)


@step
def positions_offset(postings: Postings, block: int) -> int:
    return load_u32(_skip_address(postings, block) + 4) if block else 0


@step
def last_document(postings: Postings, block: int) -> int:
    return load_u32(_last_address(postings, block)) if postings.blocks > 1 else _NO_END


@step
def block_of(postings: Postings, block: int) -> Block:
    size = min(BLOCK, postings.size - BLOCK * block)
    if block == 0:
        return open_block(first_block_at(postings), size, 0)
    at = 8 * postings.address + load_u32(_skip_address(postings, block))
    return open_block(at, size, last_document(postings, block - 1) + 1)


@step
def block_reaching(postings: Postings, document: int, low: int) -> int:
    """The first block from `low` on that ends at or after a document; `postings.blocks` if none does. Gallops."""
    high, stride = low, 1
    while high < postings.blocks and last_document(postings, high) < document:
        low, high, stride = high + 1, min(high + stride, postings.blocks), 2 * stride
    while low < high:
        middle = (low + high) >> 1
        if last_document(postings, middle) < document:
            low = middle + 1
        else:
            high = middle
    return low


@step
def look_up(postings: Postings, block: int, documents: Ints, frequencies: Ints) -> int:
    """The frequency in each of these ascending documents, or 0. Starts at `block`, and returns where it got to."""
    done = 0
    while done < len(documents):
        block = block_reaching(postings, documents[done], block)
        if block == postings.blocks:
            for missing in range(done, len(documents)):
                frequencies[missing] = 0
            break
        opened, last = block_of(postings, block), last_document(postings, block)
        while done < len(documents) and documents[done] <= last:
            frequencies[done] = value_of(opened, documents[done])
            done += 1
    return block
