"""Finding the later change that stands in the way of an undo."""

from collections.abc import Collection, Iterable

from mediator.errors import ConflictError
from mediator.history.log import record_from
from mediator.history.models import Entry, Revision
from mediator.history.parts import changed_parts
from query_processor.query.expressions import Key


class Blame:
    """Each method gives the later entries that touched something, latest first."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def for_document(self, document: int, parts: Collection[Key] | None = None) -> list[Entry]:
        """With `parts`, only those that changed one of them, or deleted the document."""
        revisions = Revision.objects.filter(document=document).select_related("entry").order_by("-id")
        found = []
        for revision in revisions:
            if revision.entry_id == self._entry.id:
                break
            touched = revision.after and changed_parts(record_from(revision.before), record_from(revision.after))
            if parts is None or touched is None or set(touched) & set(parts):
                found.append(revision.entry)
        return found

    def for_arrival(self, document: int, parts: Collection[Key]) -> list[Entry]:
        """Those that gave a document these parts, by changing it or by bringing it in."""
        adding = [each for each in self.later() if any(first <= document <= last for first, last in each.added)]
        return self.for_document(document, parts) + adding

    def for_class(self, class_id: int) -> list[Entry]:
        return [entry for entry in self.later() if str(class_id) in entry.classes]

    def for_field(self, field: int) -> list[Entry]:
        return [entry for entry in self.later() if str(field) in entry.fields]

    def conflict(self, suspects: Iterable[Entry], deed: str) -> ConflictError:
        """A change that is still in force is named before one that is undone, or an undo."""
        culprit = min(suspects, key=lambda entry: (entry.is_undone, entry.undoes_id is not None), default=None)
        named = f"change {culprit.id}" if culprit else "a later change"
        advice = f"Undo that first: UNDO CHANGE {culprit.id}." if culprit else None
        return ConflictError(f"change {self._entry.id} cannot be undone, since {named} {deed}", suggestion=advice)

    def later(self) -> Iterable[Entry]:
        return Entry.objects.filter(id__gt=self._entry.id).defer("store_keys", "data").order_by("-id")
