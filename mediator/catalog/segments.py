"""The catalog's rows for segments, and keeping their overlays in step with the records."""

from collections.abc import Collection, Mapping

import numpy as np

from collector.tasks import Built
from mediator.catalog.models import Segment
from query_processor.schema import Value
from query_processor.segment import reader
from query_processor.segment.overlays import (
    ATTRIBUTES,
    read_attributes,
    read_deletions,
    write_attributes,
    write_deletions,
)
from query_processor.storage.store import Store


def new_segment(built: Built, class_id: int, language: str) -> Segment:
    return Segment(
        key=built.key,
        in_class_id=class_id,
        language=language,
        documents=built.documents,
        words=built.words,
        size=built.size,
        parts=built.parts,
    )


def revise_overlays(
    store: Store, row: Segment, deleted: Collection[int], attributes: Mapping[int, Mapping[str, Value]]
) -> None:
    """Write a segment's next overlays, and note them in its row, which is not saved. Documents are given by id."""
    row.deleted += len(deleted)
    if row.deleted == row.documents or not (deleted or attributes):
        return
    segment = reader.Segment(store, row.key)
    if deleted:
        rows = segment.outline.ids.searchsorted(list(deleted))
        earlier = read_deletions(store, row.deletions).rows if row.deletions else rows
        row.deletions = write_deletions(store, segment, np.union1d(earlier, rows))
    if attributes:
        overlay = read_attributes(store, row.attributes) if row.attributes else {}
        numbers = segment.outline.ids.searchsorted(list(attributes)).tolist()
        for name, default in ATTRIBUTES.items():
            values = overlay.get(name, {}) | dict(
                zip(numbers, (each[name] for each in attributes.values()), strict=True)
            )
            overlay[name] = {number: value for number, value in values.items() if value != default}
        row.attributes = write_attributes(store, overlay) if any(overlay.values()) else None
