"""Removing the files that nothing refers to: what merges replaced, and what a crash left behind."""

import time
from contextlib import suppress

from mediator.catalog.locks import WRITING, locked
from mediator.catalog.models import State
from mediator.catalog.records import stored_keys
from mediator.library import Library
from mediator.registry import BEFORE_SWEEP, FILES_IN_USE
from query_processor.manifest import Manifest
from query_processor.storage.store import StoreError

GRACE_SECONDS = 600
"""A query that began this long ago may still read the snapshot of its time."""


def claim_store(library: Library) -> str:
    """A store serves one catalog: to any other, all its files would look unused. Returns the key of its mark."""
    mark = f"owners/{State.get().identity.hex}"
    marks = [file.key for file in library.store.of_kind("owners")]
    if not marks:
        with library.store.writing(mark):
            pass
    elif marks != [mark]:
        raise StoreError(
            f"the store in {library.store.folder} belongs to another catalog than this one, and is left untouched. "
            "Check the settings database_url and store_url, or put the library's catalog back."
        )
    return mark


def sweep(library: Library, spare_since: float) -> int:
    """Nothing is touched that was written, or was part of the index, after `spare_since`. Returns the bytes freed."""
    files = list(library.store)
    manifests = sorted((file for file in files if file.key.startswith("manifests/")), key=lambda file: file.written)
    old = [file for file in manifests if file.written < spare_since]
    with locked(WRITING):  # to the end, so that no write can come to refer to a file that is about to go
        in_use = {claim_store(library)}
        for step in BEFORE_SWEEP:
            step(library)
        in_use.update(stored_keys(), *(source() for source in FILES_IN_USE))
        if current := State.get().manifest:
            in_use.update([current], Manifest.read(library.store, current).keys())
        for file in manifests[max(len(old) - 1, 0) :]:
            with suppress(StoreError):  # another sweep came first
                in_use.update([file.key], Manifest.read(library.store, file.key).keys())
        unused = [file for file in files if file.written < spare_since and file.key not in in_use]
        for file in unused:
            library.store.delete(file.key)
        State.objects.update(swept=time.time())
    return sum(file.size for file in unused)
