"""The best k documents, without scoring those that cannot be among them.

A *clause* is a list of terms: required ones with the rarest first, then optional ones, then excluded ones.
The first term leads. Each block of its list gives a batch of candidates, and each further term adds its part
and thins the batch. A block or candidate is dropped only when even the bounds of the remaining terms leave it
*below* the heap's worst score, so the result is what exhaustive scoring gives, ties included.
"""

from typing import NamedTuple

import numpy as np

from query_processor.arrays import Ints, Mask, Records
from query_processor.kernels.blocks import Block, read_block
from query_processor.kernels.compiler import FLOAT, INT, INTS, MASK, TABLE, kernel, step
from query_processor.kernels.heap import SCORE, enter, would_enter
from query_processor.kernels.memory import load_i64
from query_processor.kernels.positions import CURSOR, gather, open_cursor
from query_processor.kernels.postings import BLOCK, block_bound, block_of, list_bound, look_up
from query_processor.kernels.rank import best_block, rest_bound
from query_processor.kernels.scoring import best_contribution, contribution
from query_processor.kernels.tables import (
    ENTRIES,
    EXCLUDED,
    OPTIONAL,
    REQUIRED,
    SEGMENTS,
    TERM,
    copy_terms,
    enter_segment,
    is_allowed,
    length_of,
    postings_of,
)

END_OF_PHRASE = -1


class Search(NamedTuple):
    """What stays the same through one call."""

    allowed: Mask
    slope: float
    heap: Ints
    phrases: Ints
    """The terms of each phrase, by their index, and then END_OF_PHRASE."""
    cursors: Records
    documents: Ints
    """With the next two, the batch."""
    frequencies: Ints
    scores: Ints


@step
def _drift(search: Search, segment: np.void) -> float:
    return min(search.slope / segment["slope"], 1.0)


@step
def _start_batch(search: Search, segment: np.void, lead: np.void, block: Block) -> int:
    """Returns how many candidates the lead's block gives."""
    documents, frequencies, scores = search.documents, search.frequencies, search.scores
    weight, needed = lead["weight"], search.heap[SCORE, 0] - lead["rest"]
    kept = 0
    for index in range(read_block(block, documents, frequencies)):
        document = documents[index]
        score = contribution(weight, frequencies[index], length_of(segment, document), search.slope)
        documents[kept], scores[kept] = document, score
        kept += (score >= needed) & is_allowed(search.allowed, segment, document)
    return kept


@step
def _thin_batch(search: Search, segment: np.void, term: np.void, size: int) -> int:
    """Returns how many candidates are left after one more term."""
    documents, frequencies, scores = search.documents, search.frequencies, search.scores
    term["block"] = look_up(postings_of(term), term["block"], documents[:size], frequencies)
    weight, role, needed = term["weight"], term["role"], search.heap[SCORE, 0] - term["rest"]
    kept = 0
    for index in range(size):
        document, frequency = documents[index], frequencies[index]
        score = scores[index] + contribution(weight, frequency, length_of(segment, document), search.slope)
        documents[kept], scores[kept] = document, score
        kept += (score >= needed) & ((role == OPTIONAL) | ((role == REQUIRED) == (frequency > 0)))
    return kept


@step
def _holds_phrases(search: Search, terms: Records, document: int) -> bool:
    words = 0
    for index in search.phrases:
        if index != END_OF_PHRASE:
            term = terms[index]
            open_cursor(search.cursors[words], postings_of(term), 0, term["positions"], document, words)
            words += 1
        elif gather(search.cursors[:words], 0)[0] >= 0:
            words = 0
        else:
            return False
    return True


@step
def _search_block(search: Search, segment: np.void, terms: Records, block: Block) -> None:
    size = _start_batch(search, segment, terms[0], block)
    for index in range(1, len(terms)):
        if size and terms[index]["documents"]:
            size = _thin_batch(search, segment, terms[index], size)
    for index in range(size):
        document, score = search.documents[index], search.scores[index]
        if score >= search.heap[SCORE, 0]:
            identity = load_i64(segment["ids"] + 8 * document)
            # Positions cost the most, so they are read last, and only for a document that would count.
            if would_enter(search.heap, score, identity) and _holds_phrases(search, terms, document):
                enter(search.heap, score, identity, segment["first_row"] + document)


@step
def _search_segment(search: Search, segment: np.void, terms: Records) -> None:
    drift, rest = _drift(search, segment), 0
    for index in range(len(terms) - 1, -1, -1):
        term = terms[index]
        term["rest"] = rest
        if term["documents"] and term["role"] != EXCLUDED:
            rest += best_contribution(term["weight"], list_bound(postings_of(term)), drift)
    lead, postings = terms[0], postings_of(terms[0])
    for block in range(postings.blocks):
        threshold = search.heap[SCORE, 0]
        if rest < threshold:
            break
        if best_contribution(lead["weight"], block_bound(postings, block), drift) + lead["rest"] >= threshold:
            _search_block(search, segment, terms, block_of(postings, block))


@step
def _search_clause(search: Search, segments: Records, entries: Records, wanted: Mask, terms: Records) -> None:
    for entry in range(terms[0]["first"], terms[0]["end"]):
        number = entries[entry]["segment"]
        if wanted[number] and enter_segment(terms, entries, number):
            _search_segment(search, segments[number], terms)


@step
def _search_ranked(search: Search, segments: Records, entries: Records, wanted: Mask, terms: Records) -> bool:
    """Read each segment's best for one word, then the big list of any whose rest could still count."""
    term, first, answered = terms[0], terms[0]["first"], True
    term["rest"] = 0
    for index in range(first, term["end"]):
        entry = entries[index]
        if not wanted[entry["segment"]]:
            continue
        if entry["documents"] <= BLOCK:
            enter_segment(terms, entries, entry["segment"])
            _search_segment(search, segments[entry["segment"]], terms)
        else:
            _search_block(search, segments[entry["segment"]], terms, best_block(entry["rank"]))
    term["first"] = first
    for index in range(first, term["end"]):
        entry = entries[index]
        if wanted[entry["segment"]] and entry["documents"] > BLOCK:
            segment = segments[entry["segment"]]
            rest = best_contribution(term["weight"], rest_bound(entry["rank"]), _drift(search, segment))
            if rest >= search.heap[SCORE, 0]:
                answered = False
                enter_segment(terms, entries, entry["segment"])
                _search_segment(search, segment, terms)
    return answered


CLAUSE, ANY_TERM, RANKED = range(3)


@kernel(SEGMENTS, ENTRIES, MASK, MASK, TABLE, INTS, FLOAT, TABLE, INT)
def find_best(
    segments: Records,
    entries: Records,
    wanted: Mask,
    allowed: Mask,
    given: Ints,
    phrases: Ints,
    slope: float,
    heap: Ints,
    method: int,
) -> bool:
    """Offer the heap the `allowed` rows of the `wanted` segments that match. True if the rank bucket sufficed.

    CLAUSE: the terms are one clause. RANKED: the same for a single term, through the rank bucket.
    ANY_TERM: a document needs one of the optional terms, which come rarest first. Each leads in its turn, without
    those before it: a document that holds one of those has been offered already, with its whole score.
    """
    terms, batch = np.empty(len(given), TERM), np.empty((3, BLOCK), np.int64)
    search = Search(allowed, slope, heap, phrases, np.empty(len(phrases), CURSOR), batch[0], batch[1], batch[2])
    copy_terms(given, terms)
    if method == RANKED:
        return _search_ranked(search, segments, entries, wanted, terms)
    for lead in range(len(terms) if method == ANY_TERM else 1):
        if terms[lead]["role"] != EXCLUDED:
            _search_clause(search, segments, entries, wanted, terms[lead:])
            copy_terms(given, terms)
    return False
