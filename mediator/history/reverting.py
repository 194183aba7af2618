"""The reverse of a logged change, as a new change. No later change that stands may have touched what it did."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec
from django.db.models import Count

from collector.values import BadValueError, coerce
from mediator.catalog.change import Change, FieldEdits
from mediator.catalog.classes import Edits, Node
from mediator.catalog.models import Document
from mediator.catalog.paths import folded, parent_of
from mediator.catalog.records import Record, is_same, records_having, records_with
from mediator.history.blame import Blame, Touched
from mediator.history.log import record_from
from mediator.history.models import Entry, Revision
from mediator.history.parts import changed_parts, reverted
from query_processor.query.expressions import Key
from query_processor.schema import IDENTIFIER, Field, Value

_TRACED = 100
"""Documents whose history is read to name the change that filled a class."""


class Reverting:
    def __init__(self, first: Entry, entry: Entry, change: Change) -> None:
        """`entry` is `first`, or its latest redo. That lacks the classes which the undo before it had to leave."""
        self._class_edits = msgspec.convert(first.classes, Edits, str_keys=True)
        self._entry, self._change, self._blame = entry, change, Blame(entry)

    def run(self) -> None:
        self._change.undoes = self._entry.id
        added = {identity for first, last in self._entry.added for identity in range(first, last + 1)}
        self._revert_documents(added, {each: pair for each, pair in self._revisions().items() if each not in added})
        self._revert_fields(msgspec.convert(self._entry.fields, FieldEdits, str_keys=True))
        self._revert_classes(self._class_edits)
        for identifier in self._change.taken_identifiers():
            others = (other.id for other in records_with("identifier", [identifier]))
            suspects = [entry for other in others for entry in self._blame.for_arrival(other, IDENTIFIER.id)]
            raise self._blame.conflict(suspects, f"gave the identifier {identifier!r} to another document")
        self._check_not_loaded_again()

    # Documents

    def _revisions(self) -> dict[int, tuple[Record, Record | None]]:
        """A job may have revised a document twice: the first state and the last count."""
        states: dict[int, tuple[Record, Record | None]] = {}
        rows = Revision.objects.filter(entry=self._entry).order_by("id").values_list("document", "before", "after")
        for document, before, after in rows:
            first = states[document][0] if document in states else record_from(before)
            states[document] = first, record_from(after) if after else None
        return states

    def _revert_documents(self, added: set[int], revisions: dict[int, tuple[Record, Record | None]]) -> None:
        """What no entry did is derived, as the text from OCR is, and stands in nobody's way."""
        expected = sorted(added.union(each for each, (_, after) in revisions.items() if after))
        current, touched = {record.id: record for record in records_with("id", expected)}, self._blame.touched(expected)
        for document in (each for each in expected if each not in current):
            before, after = revisions.get(document, (None, None))
            if not (before and after) or changed_parts(before, after):  # setting a value that it had changed nothing
                raise self._blame.conflict(self._blame.for_deletion(document), f"deleted document {document}")
        for document in sorted(added):
            self._require_untouched(document, touched[document], touched[document])
            self._change.remove(current[document])
        for document, (before, after) in revisions.items():
            if after is None:
                self._change.put(before)
            elif document in current:
                self._require_untouched(document, touched[document], changed_parts(before, after))
                self._change.put(reverted(current[document], before, after, touched[document]), current[document])

    def _check_not_loaded_again(self) -> None:
        change = self._change
        back = [record for record in change.after.values() if record.id not in change.before and record.checksum]
        origins = {(record.checksum, record.ordinal): record.id for record in back}
        for twin in records_with("checksum", {record.checksum for record in back}):
            if (original := origins.get((twin.checksum, twin.ordinal))) and twin.id not in change.before:
                suspects = self._blame.for_arrival(twin.id, "files")
                raise self._blame.conflict(suspects, f"loaded document {original} again, as document {twin.id}")

    def _require_untouched(self, document: int, touched: Touched, parts: Iterable[Key]) -> None:
        if suspects := [touched[part] for part in parts if part in touched]:
            raise self._blame.conflict(suspects, f"also changed document {document}")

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
                    raise blame.conflict(blame.for_arrival(record.id, field_id), f"set it in document {record.id}")
        for record in change.after.values():
            old = change.before[record.id].fields if record.id in change.before else {}
            for field_id, value in record.fields.items():
                is_doubtful = field_id in edits or not is_same(old.get(field_id), value)
                if is_doubtful and not _fits(change.schema.by_id.get(field_id), value):
                    suspects = blame.for_field(field_id) + blame.for_arrival(record.id, field_id)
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
        restored = {each for each, (before, _) in edits.items() if before}  # their own parents come back with them
        children = Counter(parent_of(folded(node.path)) for each, node in nodes.items() if each not in restored)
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

    def _faults(self, nodes: dict[int, Node], filled: set[int]) -> Iterator[tuple[list[int], str]]:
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
                yield blame.for_class(class_id) + blame.for_path(parent), f"left no place for class '{node.path}'"
            elif parent and ids[parent] in filled:
                yield blame.for_class(class_id) + self._filling(ids[parent]), f"left no room for class '{node.path}'"

    def _filling(self, class_id: int) -> list[int]:
        """Those that brought a document into a class, and leave it there."""
        documents = Document.objects.filter(in_class=class_id).order_by("-id").values_list("id", flat=True)
        changed, after = self._change.before, self._change.after
        staying = (
            each for each in documents if each not in changed or (each in after and after[each].class_id == class_id)
        )
        return next(filter(None, (self._blame.for_arrival(each, "class") for each in islice(staying, _TRACED))), [])


def _fits(field: Field | None, value: Value) -> bool:
    try:
        return field is not None and is_same(coerce(field, value), value)
    except BadValueError:
        return False
