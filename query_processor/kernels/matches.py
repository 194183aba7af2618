"""Every match of some words, for the queries that want more than the best few documents."""

from typing import NamedTuple

import numpy as np

from query_processor.arrays import Ints, Mask, Records
from query_processor.kernels.blocks import open_block, read_block
from query_processor.kernels.compiler import BOOL, INT, MASK, TABLE, kernel, step
from query_processor.kernels.memory import load_u32
from query_processor.kernels.positions import CURSOR, advance, gather, open_cursor
from query_processor.kernels.postings import BLOCK, block_of, look_up, open_postings
from query_processor.kernels.tables import (
    ENTRIES,
    SEGMENTS,
    TERM,
    copy_terms,
    enter_segment,
    is_allowed,
    postings_of,
)

IN_A_ROW = -1
"""The distance that asks for a phrase."""


@step
def _read_entry(entry: np.void, small: bool, documents: Ints, values: Ints) -> int:
    if small:
        size = entry["named"]
        return read_block(open_block(8 * entry["small"], size, 0), documents, values) if size else 0
    postings = open_postings(entry["big"], entry["documents"])
    for block in range(postings.blocks):
        read_block(block_of(postings, block), documents[BLOCK * block :], values[BLOCK * block :])
    return postings.size


@kernel(SEGMENTS, ENTRIES, MASK, MASK, TABLE, BOOL)
def read_postings(segments: Records, entries: Records, wanted: Mask, allowed: Mask, given: Ints, small: bool) -> Ints:
    """Three lines: the row, the value and the term's index of each posting in the big or the small bucket."""
    room = 0
    for term in range(len(given)):
        for index in range(given[term, 0], given[term, 1]):
            if wanted[entries[index]["segment"]]:
                room += entries[index]["named"] if small else entries[index]["documents"]
    found = np.empty((3, room), np.int64)
    rows, values, terms = found[0], found[1], found[2]
    kept = 0
    for term in range(len(given)):
        for index in range(given[term, 0], given[term, 1]):
            entry = entries[index]
            if wanted[entry["segment"]]:
                segment = segments[entry["segment"]]
                for read in range(kept, kept + _read_entry(entry, small, rows[kept:], values[kept:])):
                    document = rows[read]
                    rows[kept], values[kept], terms[kept] = segment["first_row"] + document, values[read], term
                    kept += is_allowed(allowed, segment, document)
    return found[:, :kept]


class Walk(NamedTuple):
    """What stays the same through one call of `find_spans`."""

    terms: Records
    lead: int
    distance: int
    allowed: Mask
    cursors: Records
    documents: Ints
    frequencies: Ints


@step
def _holding_all(walk: Walk, segment: np.void, block: int) -> int:
    """Leaves in `walk.documents` those of a block of the lead that hold every term, and returns how many."""
    documents, frequencies = walk.documents, walk.frequencies
    size = 0
    for index in range(read_block(block_of(postings_of(walk.terms[walk.lead]), block), documents, frequencies)):
        documents[size] = documents[index]
        size += is_allowed(walk.allowed, segment, documents[index])
    for other in range(len(walk.terms)):
        if other != walk.lead:
            term = walk.terms[other]
            term["block"] = look_up(postings_of(term), term["block"], documents[:size], frequencies)
            looked_up, size = size, 0
            for index in range(looked_up):
                documents[size] = documents[index]
                size += frequencies[index] > 0
    return size


@step
def _count_in_spans(walk: Walk, segment: np.void, document: int, found: Ints, size: int) -> int:
    """Add a document's matches to the `size` spans found so far, and return how many there are now."""
    cursors = walk.cursors
    for index in range(len(cursors)):
        term, shift = walk.terms[index], index if walk.distance == IN_A_ROW else 0
        open_cursor(cursors[index], postings_of(term), 0, term["positions"], document, shift)
    span, last = (
        load_u32(segment["span_firsts"] + 4 * document),
        load_u32(segment["span_firsts"] + 4 * document + 4) - 1,
    )
    while True:
        hindmost, foremost = gather(cursors, max(walk.distance, 0))
        if hindmost < 0:
            return size
        while span < last and load_u32(segment["span_starts"] + 4 * span + 4) <= cursors[hindmost]["position"]:
            span += 1
        if span == last or foremost < load_u32(segment["span_starts"] + 4 * span + 4):
            if size == 0 or found[size - 1, 0] != segment["first_span"] + span:
                found[size, 0], found[size, 1] = segment["first_span"] + span, 0
                size += 1
            found[size - 1, 1] += 1
        if not advance(cursors[hindmost]):
            return size


@step
def _copy_rows(source: Ints, target: Ints) -> None:
    for row in range(len(source)):
        target[row, 0], target[row, 1] = source[row, 0], source[row, 1]


@kernel(SEGMENTS, ENTRIES, MASK, MASK, TABLE, INT, INT)
def find_spans(
    segments: Records, entries: Records, wanted: Mask, allowed: Mask, given: Ints, lead: int, distance: int
) -> Ints:
    """The spans in which the terms stand in a row, or all within `distance`: a line each, (span, how many times)."""
    terms, batch = np.empty(len(given), TERM), np.empty((2, BLOCK), np.int64)
    walk = Walk(terms, lead, distance, allowed, np.empty(len(given), CURSOR), batch[0], batch[1])
    copy_terms(given, terms)
    found, size = np.empty((BLOCK, 2), np.int64), 0
    for entry in range(given[lead, 0], given[lead, 1]):
        number = entries[entry]["segment"]
        if not (wanted[number] and enter_segment(terms, entries, number)):
            continue
        segment = segments[number]
        for block in range(postings_of(terms[lead]).blocks):
            for index in range(_holding_all(walk, segment, block)):
                document = walk.documents[index]
                address = segment["span_firsts"] + 4 * document
                needed = size + load_u32(address + 4) - load_u32(address)
                if needed > len(found):
                    larger = np.empty((2 * needed, 2), np.int64)
                    _copy_rows(found[:size], larger)
                    found = larger
                size = _count_in_spans(walk, segment, document, found, size)
    return found[:size]
