"""The records through which one call of a kernel reaches many segments."""

import numpy as np

from query_processor.arrays import Mask, Records
from query_processor.kernels.compiler import array_of, step
from query_processor.kernels.memory import load_u32
from query_processor.kernels.postings import Postings, open_postings

SEGMENT = np.dtype(
    [
        ("first_row", np.int64),  # a shelf numbers the documents of all its segments in one run, and so their spans
        ("first_span", np.int64),
        ("ids", np.int64),  # this and the next three are addresses
        ("lengths", np.int64),
        ("span_firsts", np.int64),
        ("span_starts", np.int64),
        ("slope", np.float64),  # that its bounds were computed with
    ],
    align=True,
)

ENTRY = np.dtype(
    [
        ("segment", np.int32),  # a word has an entry for each segment that holds it, in the segments' order
        ("documents", np.int32),
        ("named", np.int64),  # how many of them are in the small bucket
        ("big", np.int64),  # the rest are addresses
        ("positions", np.int64),
        ("rank", np.int64),
        ("small", np.int64),
    ],
    align=True,
)

REQUIRED, OPTIONAL, EXCLUDED = range(3)

# The caller gives a word of the query as (first entry, end of entries, weight, role); the kernel works in the rest.
TERM = np.dtype(
    [(name, np.int64) for name in ("first", "end", "weight", "role", "documents", "big", "positions", "block", "rest")],
    align=True,
)

SEGMENTS, ENTRIES = array_of(SEGMENT), array_of(ENTRY)


@step
def copy_terms(given: np.ndarray, terms: Records) -> None:
    for index in range(len(terms)):
        term = terms[index]
        term["first"], term["end"] = given[index, 0], given[index, 1]
        term["weight"], term["role"] = given[index, 2], given[index, 3]


@step
def enter_segment(terms: Records, entries: Records, segment: int) -> bool:
    """Point the terms at their lists in a segment; False if a required one has none. Segments come in order."""
    for index in range(len(terms)):
        term = terms[index]
        while term["first"] < term["end"] and entries[term["first"]]["segment"] < segment:
            term["first"] += 1
        term["documents"] = term["block"] = 0
        if term["first"] < term["end"] and entries[term["first"]]["segment"] == segment:
            entry = entries[term["first"]]
            term["documents"], term["big"], term["positions"] = entry["documents"], entry["big"], entry["positions"]
        elif term["role"] == REQUIRED:
            return False
    return True


@step
def postings_of(term: np.void) -> Postings:
    return open_postings(term["big"], term["documents"])


@step
def is_allowed(allowed: Mask, segment: np.void, document: int) -> bool:
    """An empty mask allows every row."""
    return len(allowed) == 0 or allowed[segment["first_row"] + document]


@step
def length_of(segment: np.void, document: int) -> int:
    return load_u32(segment["lengths"] + 4 * document)
