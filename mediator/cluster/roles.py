"""What a node and a collector do with the requests that reach them. Nothing here imports Django."""

import os
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import msgspec

from collector.pool import WorkerPool, usable_cores
from collector.tasks import Outcome, ReadFiles, Task
from mediator.cluster.broker import BUILDING, READING, queue_of
from mediator.cluster.calls import RESEND_SECONDS
from mediator.cluster.transport import Member
from mediator.config import Config
from query_processor.storage.store import LocalCopies, StoreError, open_store

_REST_AFTER_SECONDS = 30
_WAITING_THREADS = 256


class Role(Protocol):
    queues: tuple[str, ...]
    threads: int

    def member(self) -> Member: ...

    def handle(self, request: str, sign: Callable[[], bool]) -> object | None:
        """The reply, or None if the request is left to others. It starts work only if `sign` agrees."""

    def tidy(self) -> None:
        """Called about once a second."""

    def stop(self) -> None:
        """Cut short whatever would take long."""


class Node:
    def __init__(self, name: str, config: Config, folder: Path) -> None:
        from query_processor import node  # loads the kernels, which a collector does without
        from query_processor.query.subquery import SubQuery
        from query_processor.search.snapshot import Index

        self.queues: tuple[str, ...] = (queue_of(name),)
        self.threads = max(16, 4 * usable_cores())
        self._name = name
        self._index = Index(LocalCopies(folder, open_store(config.store)), name)
        self._queries = msgspec.json.Decoder(SubQuery)
        self._answer = node.answer
        self._time = node.ResponseTime()
        self._kept: set[str] = set()

    def member(self) -> Member:
        return Member(self._name, "node", "up", socket.gethostname(), os.getpid(), self._time.milliseconds)

    def handle(self, request: str, sign: Callable[[], bool]) -> object | None:
        if not sign():
            return None
        query = self._queries.decode(request)
        try:
            found = self._answer(self._index, query)
        except (StoreError, FileNotFoundError):  # a copy may have been dropped just as it was wanted again
            found = self._answer(self._index, query)
        self._time.add(found.milliseconds)
        return found

    def tidy(self) -> None:
        """Drop the copies that no recent snapshot uses. Before its first query, a node keeps all that it has."""
        started = time.time()
        if (used := self._index.keys()) != self._kept:
            for copy in list(self._index.store):
                if copy.key not in used and copy.written < started:
                    self._index.store.delete(copy.key)
            self._kept = used

    def stop(self) -> None:
        """A sub-query is short, and is let finish."""


class Collector:
    """Reading has its own workers, so that it never holds up another kind of task."""

    def __init__(self, name: str, config: Config) -> None:
        self._name = name
        self._workers = config.workers or usable_cores()
        self.queues: tuple[str, ...] = (READING, BUILDING)
        self.threads = 2 * self._workers + _WAITING_THREADS
        self._free = {queue: threading.Semaphore(self._workers) for queue in self.queues}
        self._pool = WorkerPool(config.store)
        self._tasks: msgspec.json.Decoder[Task] = msgspec.json.Decoder(Task)
        self._last_work = time.monotonic()
        self._is_stopped = False

    def member(self) -> Member:
        return Member(self._name, "collector", "up", socket.gethostname(), os.getpid(), workers=self._workers)

    def handle(self, request: str, sign: Callable[[], bool]) -> object | None:
        """A task that finds no free worker is dropped once its caller has sent it again, perhaps to an idler one."""
        task = self._tasks.decode(request)
        free = self._free[READING if isinstance(task, ReadFiles) else BUILDING]
        if not free.acquire(timeout=RESEND_SECONDS + 1):
            return None
        try:
            return self._perform(task) if not self._is_stopped and sign() else None
        finally:
            free.release()

    def tidy(self) -> None:
        if time.monotonic() > self._last_work + _REST_AFTER_SECONDS:
            self._pool.rest()

    def stop(self) -> None:
        self._is_stopped = True
        self._pool.close()

    def _perform(self, task: Task) -> Outcome | None:
        """If it was cut short there is no reply: the caller sees this collector go down, and says so."""
        outcome = self._pool.perform(task)
        self._last_work = time.monotonic()
        return None if self._is_stopped else outcome
