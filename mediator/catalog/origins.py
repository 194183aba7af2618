"""Where documents were loaded from: a file's checksum, and a record's place in it. Nothing comes in twice."""

from collections.abc import Iterable

from mediator.catalog.models import Document, EarlierOrigin
from mediator.catalog.records import batches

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
