"""The transport that needs no service: nodes are threads, and the collector is a pool of processes."""

import os
import socket
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import query_processor.segment.builder  # noqa: F401  # compiled here once, rather than by each worker in silence
from collector.pool import WorkerPool, usable_cores
from collector.tasks import Outcome, ReadFiles, Task
from collector.work import perform
from mediator.cluster.transport import Member
from mediator.config import Config
from query_processor.node import ResponseTime, answer
from query_processor.query.subquery import Answer, SubQuery
from query_processor.search.snapshot import Index


class EmbeddedTransport:
    def __init__(self, config: Config, index: Index) -> None:
        self._index = index
        self._workers = config.workers or usable_cores()
        self._times = {f"n{number + 1}": ResponseTime() for number in range(config.nodes)}
        self._pool = WorkerPool(config.store)
        self._searching = ThreadPoolExecutor(config.nodes, "node")
        self._reading = ThreadPoolExecutor(self._workers, "reading")
        self._building = ThreadPoolExecutor(self._workers, "building")

    def members(self) -> list[Member]:
        here = socket.gethostname(), os.getpid()
        nodes = [Member(name, "node", "up", *here, time.milliseconds) for name, time in self._times.items()]
        return [Member("c1", "collector", "up", *here, workers=self._workers), *nodes]

    def ask(self, queries: Sequence[SubQuery]) -> list[Answer]:
        """The calling thread takes a share itself, so a query for one node changes no thread."""
        others = [self._searching.submit(self._answer, query) for query in queries[1:]]
        return [*map(self._answer, queries[:1]), *(other.result() for other in others)]

    def submit(self, task: Task, light: bool = False) -> Future[Outcome]:
        if light:
            done: Future[Outcome] = Future()
            done.set_result(perform(task, self._index.store))
            return done
        return (self._reading if isinstance(task, ReadFiles) else self._building).submit(self._pool.perform, task)

    def rest(self) -> None:
        self._pool.rest()

    def close(self) -> None:
        self._pool.close()
        for threads in (self._searching, self._reading, self._building):
            threads.shutdown(cancel_futures=True)

    def _answer(self, query: SubQuery) -> Answer:
        found = answer(self._index, query)
        if time := self._times.get(query.node or ""):
            time.add(found.milliseconds)
        return found
