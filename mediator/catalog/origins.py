"""Where documents were loaded from: a file's checksum, and a record's place in it. Nothing comes in twice."""

from collections.abc import Iterable, Mapping

from mediator.catalog.models import Document, EarlierOrigin
from mediator.catalog.records import Record, batches, insert_rows

Origin = tuple[str, int]


def loaded_among(origins: Iterable[Origin]) -> set[Origin]:
    """Those that a document of the library came from, or was updated from; perhaps with some others."""
    loaded: set[Origin] = set()
    for batch in batches(origins, 10_000):
        ordinals = [ordinal for _, ordinal in batch]
        near = {"checksum__in": {checksum for checksum, _ in batch}, "ordinal__range": (min(ordinals), max(ordinals))}
        latest = Document.objects.filter(**near)
        earlier = EarlierOrigin.objects.filter(**near, document__in=Document.objects.values("id"))
        loaded.update(latest.values_list("checksum", "ordinal"), earlier.values_list("checksum", "ordinal"))
    return loaded


def revert_origins(before: Mapping[int, Record], after: Mapping[int, Record]) -> None:
    """An undo gives a document an earlier origin back, and forgets the newer. A redo makes it an earlier one again."""
    pairs = ((before[each], after[each]) for each in before.keys() & after.keys())
    changed = [(old, new) for old, new in pairs if (old.checksum, old.ordinal) != (new.checksum, new.ordinal)]
    for batch in batches(changed, 10_000):
        rows = EarlierOrigin.objects.filter(document__in=[old.id for old, _ in batch])
        earlier = {(row.document, row.checksum, row.ordinal): row.pk for row in rows}
        restored = {new.id: row for _, new in batch if (row := earlier.get((new.id, new.checksum or "", new.ordinal)))}
        EarlierOrigin.objects.filter(pk__in=restored.values()).delete()
        redone = [old for old, new in batch if old.id not in restored and old.checksum and new.ordinal]
        origins = ((old.id, old.checksum, old.ordinal) for old in redone)
        insert_rows("catalog_earlierorigin", ("document", "checksum", "ordinal"), origins)
