"""The transport of a cluster: Celery on Redis, with a queue for each node and two that the collectors share."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import msgspec

from collector.tasks import Outcome, ReadFiles, Task
from collector.work import perform
from mediator.cluster.broker import BUILDING, READING, Broker, queue_of
from mediator.cluster.calls import Call, Recipient
from mediator.cluster.roster import read_roster
from mediator.cluster.transport import Member, worker_count
from mediator.config import Config
from query_processor.query.subquery import Answer, SubQuery
from query_processor.storage.store import open_store

_ANSWERS = msgspec.json.Decoder(Answer)
_OUTCOMES: msgspec.json.Decoder[Outcome] = msgspec.json.Decoder(Outcome)


class RemoteTransport:
    def __init__(self, config: Config) -> None:
        self._broker = Broker(config.broker_url)
        self._store = open_store(config.store)
        self._closing = threading.Event()
        self._callers: dict[str, tuple[int, ThreadPoolExecutor]] = {}
        self._lock = threading.Lock()

    def members(self) -> list[Member]:
        with self._broker.reaching():
            roster = read_roster(self._broker.redis)
        return [entry.member if entry.is_up else replace(entry.member, state="down") for entry in roster]

    def ask(self, queries: Sequence[SubQuery]) -> list[Answer]:
        requests = [(Recipient(queue_of(query.node or ""), "node", query.node), query) for query in queries]
        return [_ANSWERS.decode(reply) for reply in self._call(requests, self._closing.is_set)]

    def submit(self, task: Task, light: bool = False) -> Future[Outcome]:
        """A light task is done here, where it waits for no collector."""
        if light:
            done: Future[Outcome] = Future()
            done.set_result(perform(task, self._store))
            return done
        queue = READING if isinstance(task, ReadFiles) else BUILDING
        return self._callers_of(queue).submit(self._perform, queue, task)

    def rest(self) -> None:
        """Collectors rest by themselves, so only the threads that wait for them are let go."""
        with self._lock:
            self._callers = {}

    def close(self) -> None:
        self._closing.set()
        for _, threads in self._callers.values():
            threads.shutdown(cancel_futures=True)
        self._broker.close()

    def _callers_of(self, queue: str) -> ThreadPoolExecutor:
        """A thread waits for each task that is out: enough to keep every worker busy, with one more in hand."""
        wanted = 2 * worker_count(self)
        with self._lock:
            if queue not in self._callers or self._callers[queue][0] < wanted:
                self._callers[queue] = wanted, ThreadPoolExecutor(wanted, queue)
            return self._callers[queue][1]

    def _perform(self, queue: str, task: Task) -> Outcome:
        (reply,) = self._call([(Recipient(queue, "collector"), task)], self._is_ending)
        return _OUTCOMES.decode(reply)

    def _call(self, requests: Sequence[tuple[Recipient, object]], is_closing: Callable[[], bool]) -> list[bytes]:
        with self._broker.reaching(), ExitStack() as stack:
            calls = []
            for recipient, request in requests:
                calls.append(Call(self._broker, recipient, request))
                stack.callback(calls[-1].withdraw)
            return [call.wait(is_closing) for call in calls]

    def _is_ending(self) -> bool:
        """Python waits for the calling threads before it runs exit handlers, so they also watch the main one."""
        return self._closing.is_set() or not threading.main_thread().is_alive()
