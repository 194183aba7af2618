"""Writing the change log, reading it as `changes`, and letting its old entries expire."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from mediator.catalog.change import Change
from mediator.catalog.records import Record, insert_rows
from mediator.history.models import Entry, Revision
from mediator.jobs.relation import timestamp
from mediator.library import Library
from mediator.planner.relations import ListedRow, listing
from mediator.planner.types import TRUTH
from mediator.registry import BEFORE_SWEEP, FILES_IN_USE, ON_COMMIT
from mediator.request import Request
from mediator.who import Role, Who
from query_processor.schema import Type

_RECORD = msgspec.json.Decoder(Record)


def log_other(request: Request, statement: str, kind: str | None, undo_data: Any = None) -> Entry:
    """For a write outside documents, classes and fields, from inside its transaction. No `kind`, no undo."""
    author = _author(request.who)
    return Entry.objects.create(**author, statement=statement, kind=kind, data=undo_data, is_final=kind is None)


def entries_of(who: Who) -> QuerySet[Entry]:
    """A curator knows only their own, since a statement may quote a document, and none from a time as manager."""
    return Entry.objects.all() if who.is_manager else Entry.objects.filter(**_author(who), at__gte=who.since)


def record_from(text: str) -> Record:
    return _RECORD.decode(text)


def mark_undone(entry: Entry, by: Entry) -> None:
    """Undoing an undo puts back in force what that had undone, and so on down the chain."""
    by.undoes = entry
    by.save(update_fields=["undoes"])
    link: Entry | None = entry
    is_undone = True
    while link:
        Entry.objects.filter(id=link.id).update(is_undone=is_undone)
        link, is_undone = link.undoes, not is_undone


def _author(who: Who) -> dict[str, object]:
    return {"who": who.name or "", "by_manager": who.is_manager}


def _log(change: Change) -> None:
    if not (cause := change.cause):
        return
    entry = Entry.objects.filter(job=cause.job).first() if cause.job else None
    entry = entry or Entry(**_author(cause.who), statement=cause.statement, job=cause.job)
    entry.documents += len(change.before.keys() | change.after.keys())
    entry.added = _with_ids(entry.added, sorted(change.after.keys() - change.before.keys()))
    entry.classes = _continued(entry.classes, change.classes.edits())
    entry.fields = _continued(entry.fields, change.field_edits())
    entry.store_keys = sorted(set(entry.store_keys).union(*(each.store_keys for each in change.before.values())))
    entry.save()
    rows = ((entry.id, each, _text(record), _text(change.after.get(each))) for each, record in change.before.items())
    insert_rows("history_revision", ("entry_id", "document", "before", "after"), rows)
    if change.undoes:
        mark_undone(Entry.objects.get(id=change.undoes), by=entry)


def _text(record: Record | None) -> str | None:
    return None if record is None else msgspec.json.encode(replace(record, segment_id=None)).decode()


def _with_ids(ranges: list[list[int]], ids: Iterable[int]) -> list[list[int]]:
    for identity in ids:
        if ranges and ranges[-1][1] == identity - 1:
            ranges[-1][1] = identity
        else:
            ranges.append([identity, identity])
    return ranges


def _continued(logged: dict[str, Any], edits: Mapping[int, tuple[object, object]]) -> dict[str, Any]:
    """A job's later batch keeps the first `before`."""
    for key, (before, after) in msgspec.to_builtins(edits, str_keys=True).items():
        logged[key] = [logged[key][0] if key in logged else before, after]
    return logged


def _expire(library: Library) -> None:
    """Deleted files are then held by nothing, and the sweep purges them."""
    old = Entry.objects.filter(is_final=False, at__lt=timezone.now() - timedelta(library.config.keep_deleted_days))
    with transaction.atomic():
        Revision.objects.filter(entry__in=old).delete()
        old.update(is_final=True, store_keys=[], data=None)


def _files_in_use() -> Iterator[str]:
    for keys in Entry.objects.filter(is_final=False).values_list("store_keys", flat=True).iterator():
        yield from keys


@listing(
    "changes",
    {
        "id": Type.INTEGER,
        "at": Type.DATE,
        "who": Type.TEXT,
        "statement": Type.TEXT,
        "documents": Type.INTEGER,
        "undoes": Type.INTEGER,
        "undone": TRUTH,
        "undoable": TRUTH,
    },
    Role.CURATOR,
)
def changes(request: Request) -> Iterator[ListedRow]:
    columns = ("id", "at", "who", "statement", "documents", "undoes", "is_undone", "is_final")
    for row in entries_of(request.who).order_by("id").values(*columns):
        state = {"undone": row["is_undone"], "undoable": not (row["is_undone"] or row["is_final"])}
        yield {**row, **state, "at": timestamp(row["at"])}


ON_COMMIT.append(_log)
BEFORE_SWEEP.append(_expire)
FILES_IN_USE.append(_files_in_use)
