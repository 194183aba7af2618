"""The reverse of a logged change, as a new change. Whatever it touched must still be as it left it."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import msgspec
from django.db.models import Count
from msgspec.structs import replace

from collector.values import BadValueError, coerce
from mediator.catalog.change import Change, FieldEdits
from mediator.catalog.classes import Edits, Node
from mediator.catalog.models import Document
from mediator.catalog.paths import folded, parent_of
from mediator.catalog.records import Record, batches, records_having, records_with
from mediator.history.blame import Blame
from mediator.history.log import record_from
from mediator.history.models import Entry, Revision
from mediator.history.parts import changed_parts, part_of, with_parts
from query_processor.schema import IDENTIFIER, Field, Value


class Reverting:
    def __init__(self, entry: Entry, change: Change) -> None:
        self._entry, self._change, self._blame = entry, change, Blame(entry)

    def run(self) -> None:
        self._change.undoes = self._entry.id
        added = {identity for first, last in self._entry.added for identity in range(first, last + 1)}
        self._remove(added)
        self._restore({each: states for each, states in self._revisions().items() if each not in added})
        self._revert_fields(msgspec.convert(self._entry.fields, FieldEdits, str_keys=True))
        self._revert_classes(msgspec.convert(self._entry.classes, Edits, str_keys=True))
        for identifier in self._change.taken_identifiers():
            others = records_with("identifier", [identifier])
            suspects = chain(*(self._blame.for_arrival(other.id, [IDENTIFIER.id]) for other in others))
            raise self._blame.conflict(suspects, f"gave the identifier {identifier!r} to another document")

    # Documents

    def _revisions(self) -> dict[int, tuple[Record, Record | None]]:
        """A job may have revised a document twice: the first state and the last count."""
        states: dict[int, tuple[Record, Record | None]] = {}
        rows = Revision.objects.filter(entry=self._entry).order_by("id").values_list("document", "before", "after")
        for document, before, after in rows:
            first = states[document][0] if document in states else record_from(before)
            states[document] = first, record_from(after) if after else None
        return states

    def _remove(self, added: set[int]) -> None:
        """As it came in, a document is the `before` of the first revision that followed."""
        current = {record.id: record for record in records_with("id", added)}
        for ids in batches(sorted(added), 10_000):
            later = Revision.objects.filter(document__in=ids, entry__gt=self._entry.id).order_by("-id")
            for document, as_it_came in dict(later.values_list("document", "before")).items():
                self._require(current.get(document), record_from(as_it_came), None)
        for record in current.values():
            self._change.remove(record)

    def _restore(self, revisions: dict[int, tuple[Record, Record | None]]) -> None:
        current = {record.id: record for record in records_with("id", revisions)}
        for document, (before, after) in revisions.items():
            if after is None:
                self._change.put(before, current.get(document))
                continue
            parts = changed_parts(before, after)
            now = self._require(current.get(document), after, parts)
            edited = tuple(key for key in now.edited if key in before.edited or key not in after.edited)
            record = replace(
                with_parts(now, before, parts), edited=(*edited, *(k for k in before.edited if k not in edited))
            )
            if (now.checksum, now.ordinal) == (after.checksum, after.ordinal):
                record = replace(record, checksum=before.checksum, ordinal=before.ordinal)
            self._change.put(record, now)

    def _require(self, now: Record | None, left: Record, parts: list[int | str] | None) -> Record:
        """A difference that no entry made is derived, as the text from OCR is, and stands in nobody's way."""
        if now is None:
            raise self._blame.conflict(self._blame.for_document(left.id, ()), f"deleted document {left.id}")
        differing = (
            changed_parts(left, now) if parts is None else [p for p in parts if part_of(left, p) != part_of(now, p)]
        )
        if differing and (suspects := self._blame.for_document(left.id, differing)):
            raise self._blame.conflict(suspects, f"also changed document {left.id}")
        return now

    # Fields

    def _revert_fields(self, edits: FieldEdits) -> None:
        change, blame = self._change, self._blame
        for field_id, (before, after) in edits.items():
            if change.schema.by_id.get(field_id) != after:
                raise blame.conflict(blame.for_field(field_id), "changed the same field")
            if before and (rival := change.schema.by_name.get(before.name, before)).id != field_id:
                raise blame.conflict(blame.for_field(rival.id), f"made another field called {before.name}")
            change.set_field(field_id, before)
            for record in records_having(field_id):
                if record.id not in change.before and not _fits(before, record.fields[field_id]):
                    raise blame.conflict(blame.for_arrival(record.id, [field_id]), f"set it in document {record.id}")
        for record in change.after.values():
            old = change.before[record.id].fields if record.id in change.before else {}
            for field_id, value in record.fields.items():
                is_doubtful = field_id in edits or old.get(field_id) != value
                if is_doubtful and not _fits(change.schema.by_id.get(field_id), value):
                    suspects = blame.for_field(field_id) or blame.for_arrival(record.id, [field_id])
                    raise blame.conflict(suspects, f"changed a field that document {record.id} needs")

    # Classes

    def _revert_classes(self, edits: Edits) -> None:
        """Classes that were only made to hold documents stay, if later documents have come to need them."""
        tree, blame, filled = self._change.classes, self._blame, self._filled_classes()
        is_incidental = self._entry.documents > 0
        nodes = dict(tree.nodes)
        for class_id, (before, after) in edits.items():
            if nodes.get(class_id) != after and (before or not is_incidental):
                raise blame.conflict(blame.for_class(class_id), "changed the same class")
            if before:
                nodes[class_id] = before
        made = [each for each, (before, after) in edits.items() if not before and after and nodes.get(each) == after]
        children = Counter(parent_of(folded(node.path)) for node in nodes.values())
        for class_id in sorted(made, key=lambda each: nodes[each].path, reverse=True):
            path = folded(nodes[class_id].path)
            if not (is_incidental and (class_id in filled or children[path])):
                children[parent_of(path)] -= 1
                del nodes[class_id]
        kept = {folded(nodes[each].path) for each in made if each in nodes}
        for class_id, (before, after) in edits.items():
            if before and after and folded(before.path) in kept:
                nodes[class_id] = after  # it became the `general` of a class that stays
        for suspects, deed in self._faults(nodes, filled):
            raise blame.conflict(suspects, deed)
        tree.reset(nodes)

    def _filled_classes(self) -> set[int]:
        """Those that will have documents."""
        counts = Counter(dict(Document.objects.values_list("in_class").annotate(Count("id"))))
        counts.subtract(record.class_id for record in self._change.before.values())
        counts.update(record.class_id for record in self._change.after.values())
        return set(+counts)

    def _faults(self, nodes: dict[int, Node], filled: set[int]) -> Iterator[tuple[list[Entry], str]]:
        """Why these classes would not make a tree with all its documents in leaves."""
        blame = self._blame
        ids: dict[str, int] = {}
        for class_id, node in nodes.items():
            if (rival := ids.setdefault(folded(node.path), class_id)) != class_id:
                yield blame.for_class(rival) + blame.for_class(class_id), f"made another class '{node.path}'"
        for class_id in sorted(filled - nodes.keys()):
            yield blame.for_class(class_id) + self._filling(class_id), "changed a class that documents need"
        for class_id, node in nodes.items():
            parent = parent_of(folded(node.path))
            if parent and parent not in ids:
                yield blame.for_class(class_id) + self._ending(parent), f"left no place for class '{node.path}'"
            elif parent and ids[parent] in filled:
                yield blame.for_class(class_id) + self._filling(ids[parent]), f"left no room for class '{node.path}'"

    def _filling(self, class_id: int) -> list[Entry]:
        documents = Document.objects.filter(in_class=class_id).values_list("id", flat=True)
        newcomer = next((each for each in documents.order_by("-id") if each not in self._change.before), None)
        return [] if newcomer is None else self._blame.for_arrival(newcomer, ["class"])

    def _ending(self, path: str) -> list[Entry]:
        return [
            entry
            for entry in self._blame.later()
            if any(before and folded(before["path"]) == path for before, _ in entry.classes.values())
        ]


def _fits(field: Field | None, value: Value) -> bool:
    try:
        return field is not None and coerce(field, value) == value
    except BadValueError:
        return False
