"""Noticing the files that appear or change under some paths. It polls, which also works on network drives."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from collector.sources import find_files

POLL_SECONDS = 1.0

_Stamps = dict[Path, tuple[int, int]]


class Watcher:
    def __init__(self, paths: Sequence[Path], skip: Path) -> None:
        """What is there now counts as seen."""
        self._paths, self._skip = paths, skip
        self._seen = self._stamps()

    def arrivals(self) -> Iterator[list[Path]]:
        """A file counts once it has stood still between two looks, so that one being copied is not read half way."""
        previous, pause = self._seen, POLL_SECONDS
        while True:
            time.sleep(pause)
            began = time.monotonic()
            now = self._stamps()
            pause = max(POLL_SECONDS, 10 * (time.monotonic() - began))
            settled = {
                path: stamp for path, stamp in now.items() if previous.get(path) == stamp != self._seen.get(path)
            }
            self._seen = {path: stamp for path, stamp in self._seen.items() if path in now} | settled
            previous = now
            if settled:
                yield list(settled)

    def _stamps(self) -> _Stamps:
        stamps = {}
        for source in find_files(self._paths, skip=self._skip):
            with suppress(OSError):
                status = source.path.stat()
                stamps[source.path] = status.st_size, status.st_mtime_ns
        return stamps
