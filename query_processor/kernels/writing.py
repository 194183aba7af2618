"""Turning a segment's words, in reading order, into each word's lists."""

import numpy as np

from query_processor.arrays import Bytes, Ints
from query_processor.kernels.blocks import write_block
from query_processor.kernels.compiler import BYTES, FLOAT, INT, INT32S, INTS, TABLE, kernel, step
from query_processor.kernels.memory import write_bits
from query_processor.kernels.positions import write_positions
from query_processor.kernels.postings import BLOCK, first_block_at, open_postings, write_skip
from query_processor.kernels.rank import RANK_DEPTH, write_best
from query_processor.kernels.scoring import bound_of

SPAN_DOCUMENT, SPAN_START, SPAN_LENGTH, SPAN_WEIGHT, SPAN_NAMED = range(5)


@kernel(INT32S, TABLE, INT)
def count_terms(terms: Ints, spans: Ints, vocabulary: int) -> tuple[Ints, Ints]:
    """For each term: how many documents hold it, and how often it occurs."""
    documents, occurrences = np.zeros(vocabulary, np.int64), np.zeros(vocabulary, np.int64)
    seen_in = np.zeros(vocabulary, np.int32)
    first = 0
    for span in range(spans.shape[1]):
        mark, end = spans[SPAN_DOCUMENT, span] + 1, first + spans[SPAN_LENGTH, span]
        for term in terms[first:end]:
            occurrences[term] += 1
            documents[term] += seen_in[term] != mark
            seen_in[term] = mark
        first = end
    return documents, occurrences


@kernel(INT32S, TABLE, INTS, INTS, INT32S, INT32S, INT32S, BYTES, INT32S)
def invert(
    terms: Ints,
    spans: Ints,
    next_posting: Ints,
    next_position: Ints,
    documents: Ints,
    frequencies: Ints,
    counts: Ints,
    named: Bytes,
    positions: Ints,
) -> None:
    """A counting sort by term, into the last five arrays. The two before give where each term starts."""
    seen_in = np.zeros(len(next_posting), np.int32)
    first = 0
    for span in range(spans.shape[1]):
        document, length = spans[SPAN_DOCUMENT, span], spans[SPAN_LENGTH, span]
        for offset in range(length):
            term = terms[first + offset]
            next_posting[term] += seen_in[term] != document + 1
            seen_in[term] = document + 1
            posting = next_posting[term] - 1
            documents[posting] = document
            frequencies[posting] += spans[SPAN_WEIGHT, span]
            counts[posting] += 1
            named[posting] |= spans[SPAN_NAMED, span]
            positions[next_position[term]] = spans[SPAN_START, span] + offset
            next_position[term] += 1
        first += length


@kernel(INT32S, INT32S, INTS, FLOAT)
def bounds_of(documents: Ints, frequencies: Ints, lengths: Ints, slope: float) -> Ints:
    bounds = np.empty(len(documents), np.int32)
    for posting in range(len(documents)):
        bounds[posting] = bound_of(frequencies[posting], lengths[documents[posting]], slope)
    return bounds


@step
def _highest(numbers: Ints) -> int:
    highest = 0
    for number in numbers:
        highest = max(highest, number)
    return highest


@step
def _write_list(
    address: int,
    positions_address: int,
    documents: Ints,
    frequencies: Ints,
    bounds: Ints,
    counts: Ints,
    positions: Ints,
    scratch: Ints,
) -> tuple[int, int]:
    """Returns the addresses after the list and after its positions."""
    postings = open_postings(address, len(documents))
    write_bits(8 * address, _highest(bounds))
    at, positions_at, base, position = first_block_at(postings), 8 * positions_address, 0, 0
    for block in range(postings.blocks):
        first, end = BLOCK * block, min(BLOCK * (block + 1), postings.size)
        last = documents[end - 1]
        write_skip(postings, block, last, at, positions_at - 8 * positions_address, _highest(bounds[first:end]))
        at = write_block(at, documents[first:end], frequencies[first:end], base)
        positions_at = write_positions(positions_at, counts[first:end], positions[position:], scratch)
        for count in counts[first:end]:
            position += count
        base = last + 1
    return (at + 7) // 8, (positions_at + 7) // 8


@kernel(INTS, INTS, INT32S, INT32S, INT32S, INT32S, INT32S, BYTES, BYTES)
def write_big(
    starts: Ints,
    position_starts: Ints,
    documents: Ints,
    frequencies: Ints,
    bounds: Ints,
    counts: Ints,
    positions: Ints,
    into: Bytes,
    positions_into: Bytes,
) -> Ints:
    """Returns two lines: the offset of each term's list, and of its positions. Each ends with the size."""
    address, positions_address = np.int64(into.ctypes.data), np.int64(positions_into.ctypes.data)
    offsets = np.zeros((2, len(starts)), np.int64)
    scratch = np.empty(len(positions), np.int64)
    for term in range(len(starts) - 1):
        own = slice(starts[term], starts[term + 1])
        end, positions_end = _write_list(
            address + offsets[0, term],
            positions_address + offsets[1, term],
            documents[own],
            frequencies[own],
            bounds[own],
            counts[own],
            positions[position_starts[term] :],
            scratch,
        )
        offsets[0, term + 1], offsets[1, term + 1] = end - address, positions_end - positions_address
    return offsets


@kernel(INTS, INT32S, INT32S, INT32S, BYTES)
def write_rank(starts: Ints, documents: Ints, frequencies: Ints, bounds: Ints, into: Bytes) -> Ints:
    """Returns the offset of each term's entry, and the size."""
    address = np.int64(into.ctypes.data)
    offsets, best = np.zeros(len(starts), np.int64), np.empty((2, RANK_DEPTH), np.int32)
    for term in range(len(starts) - 1):
        own, end = slice(starts[term], starts[term + 1]), address + offsets[term]
        if starts[term + 1] - starts[term] > BLOCK:
            end = write_best(end, documents[own], frequencies[own], bounds[own], best[0], best[1])
        offsets[term + 1] = end - address
    return offsets
