"""A change to documents and classes: gathered in memory, indexed into the store, then committed whole or not at all."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from collector.tasks import BuildSegment, Built
from mediator.catalog.classes import ClassTree
from mediator.catalog.locks import WRITING, locked
from mediator.catalog.models import Segment, State
from mediator.catalog.publishing import publishing
from mediator.catalog.records import Record, records_with, write_records
from mediator.catalog.segments import new_segment, revise_overlays
from mediator.cluster.transport import outcome, worker_count
from mediator.errors import ConflictError
from mediator.library import Library
from mediator.registry import ON_COMMIT
from query_processor.analysis.languages import stemming_language
from query_processor.schema import IDENTIFIER, LANGUAGE, Schema
from query_processor.segment.overlays import ATTRIBUTES

LIGHT_WORK = 1 << 20
"""Bytes of extractions that are indexed sooner than a worker process starts."""
_SMALLEST_SHARE = 4 << 20
_LARGEST_SHARE = 24 << 20
"""A class's new documents are split between workers in shares of this many bytes."""
_RECORD_OVERHEAD = 200


class Change:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.schema = Schema()
        self.state = State.get()
        self.classes = ClassTree(self.state)
        self.before: dict[int, Record] = {}
        """The catalog's records of the documents that are changed or removed."""
        self.after: dict[int, Record] = {}

    def new_id(self) -> int:
        self.state.next_document += 1
        return self.state.next_document - 1

    def put(self, record: Record, before: Record | None = None) -> None:
        if record == before:
            return
        if before and before.id not in self.after:
            self.before[before.id] = before
        self.after[record.id] = record

    def remove(self, record: Record) -> None:
        self.before[record.id] = record

    def is_indexed_anew(self, identity: int) -> bool:
        """False if only what lies in an overlay has changed."""
        old, new = self.before.get(identity), self.after.get(identity)
        return not (old and new and (old.content, old.class_id, old.held) == (new.content, new.class_id, new.held))

    def commit(self) -> None:
        if not (self.before or self.after or self.classes.is_changed):
            return
        self._check_identifiers()
        built = self._build(record for record in self.after.values() if not record.held)
        revised = self._revise_old_segments()
        with publishing(self.library, self.state):
            self.classes.save()
            Segment.objects.bulk_create(segment for segment, _ in built)
            homes = {record.id: segment.id for segment, records in built for record in records}
            records = [
                replace(record, segment_id=homes.get(record.id, None if record.held else record.segment_id))
                for record in self.after.values()
            ]
            write_records(records, replaced=self.before)
            for segment in revised:
                if segment.deleted < segment.documents:
                    segment.save()
                else:
                    segment.delete()
            for listener in ON_COMMIT:
                listener(self)

    def _check_identifiers(self) -> None:
        given = Counter(record.fields.get(IDENTIFIER.id) for record in self.after.values())
        del given[None]
        kept = {record.fields.get(IDENTIFIER.id) for record in self.before.values()}
        taken = [name for name, count in given.items() if count > 1]
        taken += [record.fields[IDENTIFIER.id] for record in records_with("identifier", given.keys() - kept)]
        if taken:
            advice = "UPDATE changes the document that has it."
            raise ConflictError(f"two documents cannot have the identifier {taken[0]!r}", suggestion=advice)

    def _build(self, records: Iterable[Record]) -> list[tuple[Segment, list[Record]]]:
        groups: dict[tuple[int, str], list[Record]] = defaultdict(list)
        for record in sorted(records, key=lambda record: record.id):
            if self.is_indexed_anew(record.id):
                language = stemming_language(record.fields.get(LANGUAGE.id), self.library.config.language)
                groups[record.class_id, language].append(record)
        work, transport = sum(map(_work, groups.values())), self.library.transport
        light = work <= LIGHT_WORK
        share = work if light else min(max(work / worker_count(transport), _SMALLEST_SHARE), _LARGEST_SHARE)
        shares = [(*key, part) for key, group in groups.items() for part in _split(group, share)]
        futures = [
            transport.submit(BuildSegment(tuple(each.content for each in part), self.schema.fields, language), light)
            for _, language, part in shares
        ]
        built = []
        for future, (class_id, language, part) in zip(futures, shares, strict=True):
            segment = new_segment(outcome(future, Built), class_id, language)
            restricted = {record.id: record.attributes for record in part if record.attributes != ATTRIBUTES}
            revise_overlays(self.library.store, segment, (), restricted)
            built.append((segment, part))
        return built

    def _revise_old_segments(self) -> list[Segment]:
        held_by: dict[int, list[int]] = defaultdict(list)
        for record in self.before.values():
            if record.segment_id is not None:
                held_by[record.segment_id].append(record.id)
        segments = list(Segment.objects.in_bulk(held_by).values())
        for segment in segments:
            deleted = set(filter(self.is_indexed_anew, held_by[segment.id]))
            staying = {each: self.after[each].attributes for each in held_by[segment.id] if each not in deleted}
            revise_overlays(self.library.store, segment, deleted, staying)
        return segments


@contextmanager
def changing(library: Library) -> Iterator[Change]:
    """Writers take turns, so what is read inside stays true until the commit at the end."""
    with locked(WRITING):
        change = Change(library)
        yield change
        change.commit()


def _work(records: list[Record]) -> int:
    return sum(record.size + _RECORD_OVERHEAD for record in records)


def _split(records: list[Record], share: float) -> list[list[Record]]:
    """Into runs of about equal work, as few as keep them near `share`."""
    total, done = _work(records), 0
    parts: list[list[Record]] = [[] for _ in range(math.ceil(total / share))]
    for record in records:
        parts[done * len(parts) // total].append(record)
        done += record.size + _RECORD_OVERHEAD
    return [part for part in parts if part]
