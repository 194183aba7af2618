"""A record as independent parts. Two writes to one document conflict only if they touch the same part."""

from collections.abc import Container, Iterable
from typing import Any

from msgspec.structs import replace

from mediator.catalog.records import Record, is_same
from query_processor.query.expressions import Key
from query_processor.segment.overlays import ATTRIBUTES

_ATTRIBUTES_OF = {"class": ("class_id",), "text": ("slot", "size"), "files": ("file", "files"), "held": ("held",)}


def part_of(record: Record, part: Key) -> Any:
    if isinstance(part, int):
        return record.fields.get(part)
    if part in ATTRIBUTES:
        return record.attributes[part]
    return tuple(getattr(record, name) for name in _ATTRIBUTES_OF[part])


def changed_parts(old: Record, new: Record) -> list[Key]:
    parts: tuple[Key, ...] = (*sorted(old.fields.keys() | new.fields.keys()), *ATTRIBUTES, *_ATTRIBUTES_OF)
    return [part for part in parts if not is_same(part_of(old, part), part_of(new, part))]


def reverted(now: Record, before: Record, after: Record, set_since: Container[Key]) -> Record:
    """`now`, without the step from `before` to `after`. What a person has set since stays marked as edited."""
    edited = [key for key in now.edited if key in before.edited or key not in after.edited or key in set_since]
    edited += [key for key in before.edited if key not in after.edited and key not in edited]
    origin = before if (now.checksum, now.ordinal) == (after.checksum, after.ordinal) else now
    record = _with_parts(now, before, changed_parts(before, after))
    return replace(record, edited=tuple(edited), checksum=origin.checksum, ordinal=origin.ordinal)


def _with_parts(record: Record, source: Record, parts: Iterable[Key]) -> Record:
    fields, attributes, others = dict(record.fields), dict(record.attributes), dict[str, Any]()
    for part in parts:
        if isinstance(part, int):
            fields[part] = source.fields.get(part)
        elif part in ATTRIBUTES:
            attributes[part] = source.attributes[part]
        else:
            others.update(zip(_ATTRIBUTES_OF[part], part_of(source, part), strict=True))
    fields = {field: value for field, value in fields.items() if value is not None}
    return replace(record, fields=fields, attributes=attributes, **others)
