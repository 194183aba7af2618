"""This process's handle on the library: its store, its transport, and its index at the latest generation."""

import atexit
import threading
from functools import cached_property

from django.conf import settings

from mediator.catalog.models import current_manifest
from mediator.cluster.transport import Transport
from mediator.config import Config
from mediator.planner.cache import Cache
from mediator.planner.layout import Layout
from query_processor.manifest import Manifest
from query_processor.schema import BUILT_IN_FIELDS
from query_processor.search.snapshot import Index, Snapshot
from query_processor.storage.store import open_store


class Library:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.store = open_store(config.store)
        self.index = Index(self.store)
        self.cache = Cache(config.cache_megabytes << 20)
        self._layout = Layout(Snapshot("", Manifest({}, (), BUILT_IN_FIELDS), []))

    @cached_property
    def transport(self) -> Transport:
        if self.config.broker_url:
            from mediator.cluster.remote import RemoteTransport

            return RemoteTransport(self.config)
        from mediator.cluster.embedded import EmbeddedTransport

        return EmbeddedTransport(self.config, self.index)

    def layout(self) -> Layout:
        """The library as of now. This costs one read of the catalog while the generation stands."""
        key, layout = current_manifest(), self._layout
        if key != layout.snapshot.key:
            layout = self._layout = Layout(self.index.snapshot(key))
        return layout

    def close(self) -> None:
        if "transport" in vars(self):
            self.transport.close()


_current: Library | None = None
_opening = threading.Lock()


def current_library() -> Library:
    if _current is None:
        with _opening:
            return _current or open_library(settings.DLSERVER)
    return _current


def open_library(config: Config) -> Library:
    """Make this the process's library. Its catalog is the one that Django was set up with."""
    global _current
    close_library()
    _current = Library(config)
    return _current


@atexit.register
def close_library() -> None:
    global _current
    if _current is not None:
        _current.close()
        _current = None
