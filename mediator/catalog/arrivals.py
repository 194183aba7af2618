"""From an extraction to a record, and which class that record goes to."""

from datetime import UTC, datetime

from msgspec.structs import replace

from collector.packs import Head, Slot
from mediator.catalog.change import Change
from mediator.catalog.paths import UNCLASSIFIED, class_path
from mediator.catalog.records import Record
from mediator.catalog.values import CLASS, with_values
from query_processor.schema import ADDED, CLASS_CONFIDENCE, Value


def new_record(change: Change, slot: Slot, head: Head, path: Value = None) -> Record:
    """A given class always wins: `path`, then the record's own. Raises BadValueError if that is no class path."""
    record = Record(0, 0, {ADDED.id: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}, slot=slot, size=head.size)
    record = with_values(record, head.fields, change.schema)
    path = path or head.fields.get(CLASS)
    record = with_guess(record, change, head.guess) if head.guess and not path else with_class(record, change, path)
    return replace(record, id=change.new_id())


def with_class(record: Record, change: Change, path: Value) -> Record:
    """In the class that a person gave, or in none."""
    fields = {field: value for field, value in record.fields.items() if field != CLASS_CONFIDENCE.id}
    return replace(record, class_id=change.classes.leaf(class_path(str(path or UNCLASSIFIED))), fields=fields)


def with_guess(record: Record, change: Change, guess: tuple[int, float]) -> Record:
    class_id, confidence = guess
    leaf = change.classes.leaf(change.classes.paths[class_id])
    return replace(record, class_id=leaf, fields=record.fields | {CLASS_CONFIDENCE.id: confidence})
