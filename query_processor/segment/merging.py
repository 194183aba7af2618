"""Making one new segment of the live documents of others: a merge or, with one input, a rebuild."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import attrgetter

from query_processor.arrays import mask_of
from query_processor.document import Document
from query_processor.manifest import SegmentEntry
from query_processor.schema import Schema
from query_processor.segment.builder import build_segment
from query_processor.segment.overlays import read_deletions
from query_processor.segment.reader import Segment
from query_processor.storage.store import Store


def merge_segments(store: Store, inputs: Sequence[SegmentEntry], schema: Schema) -> str:
    """The inputs are of one language. Everything is indexed afresh from their columns and stored text."""
    documents = heapq.merge(*(live_documents(store, entry) for entry in inputs), key=attrgetter("id"))
    return build_segment(store, documents, schema, inputs[0].language)


def live_documents(store: Store, entry: SegmentEntry) -> Iterator[Document]:
    segment = Segment(store, entry.key)
    if entry.deletions is None:
        return segment.documents()
    deleted = mask_of(read_deletions(store, entry.deletions).rows, segment.summary.totals.documents)
    return compress(segment.documents(), ~deleted)
