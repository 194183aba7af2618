"""A worker process: `python -m collector.worker STORE_URL`. It takes a task a line, and answers a line.

Before it reads a file it writes that file's index, so that its parent knows whom to blame if it dies. The limits
are the system's own (an alarm, and a ceiling on data), so they hold inside C code, and when the parent is gone.
"""

import os
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import msgspec

from collector.tasks import Limits, Task
from collector.work import perform
from query_processor.storage.store import open_store

NO_FILE = -1


class SystemGuard:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._seconds = 0

    @contextmanager
    def reading(self, file: int, limits: Limits) -> Iterator[None]:
        _send(self._replies, file)
        usual = resource.getrlimit(resource.RLIMIT_DATA)
        with suppress(ValueError):  # a lower ceiling is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (_data_in_use() + (limits.megabytes << 20), usual[1]))
        self._seconds = limits.seconds
        self.progress()
        try:
            yield
        finally:
            signal.alarm(0)
            resource.setrlimit(resource.RLIMIT_DATA, usual)
            _send(self._replies, NO_FILE)

    def progress(self) -> None:
        signal.alarm(self._seconds)


def _data_in_use() -> int:
    try:
        with open("/proc/self/statm") as file:  # noqa: PTH123
            return int(file.read().split()[5]) * resource.getpagesize()
    except OSError:
        return 0


def _send(replies: BinaryIO, message: object) -> None:
    replies.write(msgspec.json.encode(message) + b"\n")
    replies.flush()


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for a reply
    store, guard = open_store(sys.argv[1]), SystemGuard(replies)
    decoder = msgspec.json.Decoder(Task)
    with suppress(BrokenPipeError):
        for line in sys.stdin.buffer:
            _send(replies, perform(decoder.decode(line), store, guard))


if __name__ == "__main__":
    main()
