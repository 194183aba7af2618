"""Removing the files that nothing refers to: what merges replaced, and what a crash left behind."""

import time

from mediator.catalog.locks import WRITING, locked
from mediator.catalog.models import State
from mediator.catalog.records import stored_keys
from mediator.library import Library
from mediator.registry import BEFORE_SWEEP, FILES_IN_USE
from query_processor.manifest import Manifest

GRACE_SECONDS = 600
"""A query that began this long ago may still read the snapshot of its time."""


def sweep(library: Library, spare_since: float) -> int:
    """Nothing is touched that was written, or was part of the index, after `spare_since`. Returns the bytes freed."""
    files = list(library.store)
    manifests = sorted((file for file in files if file.key.startswith("manifests/")), key=lambda file: file.written)
    old = [file for file in manifests if file.written < spare_since]
    with locked(WRITING):
        state = State.get()
        for step in BEFORE_SWEEP:
            step(library)
        in_use = stored_keys().union(*(source() for source in FILES_IN_USE))
        State.objects.update(swept=time.time())
    for key in {state.manifest, *(file.key for file in manifests[max(len(old) - 1, 0) :])} - {""}:
        in_use.update([key], Manifest.read(library.store, key).keys())
    unused = [file for file in files if file.written < spare_since and file.key not in in_use]
    for file in unused:
        library.store.delete(file.key)
    return sum(file.size for file in unused)
