"""A segment's words turned from reading order into term order: what the three inverted buckets are written from."""

from dataclasses import dataclass

import numpy as np

from query_processor.arrays import Bytes, Ints, starts_of
from query_processor.kernels import writing
from query_processor.segment.outline import Spans

MAX_FREQUENCY = 2**26 - 1
"""So that it fits 31 bits beside the small bucket's places. A score has long stopped growing there."""


@dataclass(frozen=True, slots=True)
class Inversion:
    starts: Ints
    """Each term's first posting, and the end. The next five arrays have a number for each posting."""
    documents: Ints
    frequencies: Ints
    """Weighted by place."""
    counts: Ints
    named: Bytes
    bounds: Ints
    position_starts: Ints
    positions: Ints


def invert(terms: Ints, vocabulary: int, spans: Spans, lengths: Ints, slope: float) -> Inversion:
    table = np.stack([spans.documents, spans.starts, spans.lengths, spans.weights, spans.named])
    starts, position_starts = map(starts_of, writing.count_terms(terms, table, vocabulary))
    documents, frequencies, counts = np.zeros((3, starts[-1]), np.int32)
    named, positions = np.zeros(starts[-1], np.uint8), np.empty(len(terms), np.int32)
    writing.invert(
        terms, table, starts.copy(), position_starts.copy(), documents, frequencies, counts, named, positions
    )
    np.minimum(frequencies, MAX_FREQUENCY, out=frequencies)
    bounds = writing.bounds_of(documents, frequencies, lengths, slope)
    return Inversion(starts, documents, frequencies, counts, named, bounds, position_starts, positions)
