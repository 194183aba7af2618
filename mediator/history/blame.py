"""Finding the later change that stands in the way of an undo."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain

from mediator.catalog.paths import folded
from mediator.catalog.records import batches
from mediator.errors import ConflictError
from mediator.history.log import record_from
from mediator.history.models import Entry, Revision
from mediator.history.parts import changed_parts
from query_processor.query.expressions import Key

Touched = dict[Key, int]
"""For each part of a document, the latest entry that changed it."""


class Blame:
    """A later change *stands* unless its undo came after it. Entries are given by id."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def touched(self, documents: Iterable[int]) -> dict[int, Touched]:
        """What standing changes did to these documents after this entry first touched them."""
        touched: dict[int, Touched] = defaultdict(dict)
        for ids in batches(self._standing_revisions(documents), 10_000):
            for revision in Revision.objects.filter(id__in=ids).order_by("id"):
                parts = changed_parts(record_from(revision.before), record_from(revision.after or revision.before))
                touched[revision.document].update(dict.fromkeys(parts, revision.entry_id))
        return touched

    def for_deletion(self, document: int) -> list[int]:
        deletions = Revision.objects.filter(document=document, after=None)
        return list(deletions.order_by("-id").values_list("entry", flat=True)[:1])

    def for_arrival(self, document: int, part: Key) -> list[int]:
        """Those that gave a document this part, by changing it or by bringing it in."""
        changing = self.touched([document])[document].get(part)
        adding = [each.id for each in self._later if any(first <= document <= last for first, last in each.added)]
        return [changing, *adding] if changing and changing > self._entry.id else adding

    def for_class(self, class_id: int) -> list[int]:
        return [entry.id for entry in self._later if str(class_id) in entry.classes]

    def for_path(self, path: str) -> list[int]:
        """Those that took this folded path from a class, or gave it to one."""
        return [
            entry.id
            for entry in self._later
            if any(node and folded(node["path"]) == path for node in chain(*entry.classes.values()))
        ]

    def for_field(self, field: int) -> list[int]:
        return [entry.id for entry in self._later if str(field) in entry.fields]

    def conflict(self, suspects: Collection[int], deed: str) -> ConflictError:
        """Names the latest suspect that stands. One that does not may have left a class to later documents."""
        standing = _standing((entry.id, entry.undoes_id) for entry in self._later)
        culprit = max(suspects, key=lambda each: (each in standing, each), default=None)
        named = f"change {culprit}" if culprit else "a later change"
        advice = f"Undo that first: UNDO CHANGE {culprit}." if culprit in standing else None
        return ConflictError(f"change {self._entry.id} cannot be undone, since {named} {deed}", suggestion=advice)

    @cached_property
    def _later(self) -> list[Entry]:
        return list(Entry.objects.filter(id__gt=self._entry.id).defer("statement", "store_keys", "data").order_by("id"))

    def _standing_revisions(self, documents: Iterable[int]) -> Iterator[int]:
        """In the order of the revisions, not of the entries, as other writes come between the batches of a job."""
        own = self._entry.id
        for ids in batches(documents, 10_000):
            trails: dict[int, list[tuple[int, int, int | None]]] = defaultdict(list)
            rows = Revision.objects.filter(document__in=ids).order_by("id")
            for document, revision, entry, undoes in rows.values_list("document", "id", "entry", "entry__undoes"):
                trails[document].append((revision, entry, undoes))
            for trail in trails.values():
                entries = [entry for _, entry, _ in trail]
                start = next((entries.index(each) + 1 for each in (own, self._entry.undoes_id) if each in entries), 0)
                standing = _standing((entry, undoes) for _, entry, undoes in trail[start:]) - {own}
                yield from (revision for revision, entry, _ in trail[start:] if entry in standing)


def _standing(entries: Iterable[tuple[int, int | None]]) -> set[int]:
    """Each comes with the entry that it undoes, oldest first. The two cancel out."""
    standing: set[int] = set()
    for entry, undoes in entries:
        if undoes in standing:
            standing.remove(undoes)
        else:
            standing.add(entry)
    return standing
