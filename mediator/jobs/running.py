"""What a job's code has to hand while it runs."""

import time
from collections import Counter
from dataclasses import replace
from typing import TypeVar

import msgspec

from collector.work import MAX_NOTICES
from mediator.errors import CancelledError
from mediator.jobs.models import Failure, Job
from mediator.library import Library
from mediator.request import Cause, Observer

T = TypeVar("T")

_SAVE_EVERY_SECONDS = 1.0


class RunningJob:
    def __init__(self, row: Job, library: Library, observer: Observer) -> None:
        self.row = row
        self.library = library
        self.observer = observer
        self.cause = replace(msgspec.json.decode(row.cause, type=Cause), job=row.id) if row.cause else None
        self.refused = 0
        self.sequels: list[Job] = []
        """Jobs that this one has queued."""
        self._refusals: Counter[str] = Counter()
        self._saved = 0.0

    def arguments(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.row.arguments, type=kind)

    def progress(self, doing: str, done: float, total: int) -> None:
        self.row.message, self.row.done, self.row.total = doing, int(done), total
        self.observer.progress(doing, done, total)
        if time.monotonic() > self._saved + _SAVE_EVERY_SECONDS:
            self.check_in()

    def check_in(self) -> None:
        """Save the progress. If the job has been cancelled, this is where it stops."""
        row, self._saved = self.row, time.monotonic()
        if not row.while_ours().update(message=row.message, done=row.done, total=row.total):
            raise CancelledError(f"job {row.id} was cancelled, or another program has taken it over")

    def refuse(self, name: str, cause: str, line: int = 0) -> None:
        self.refused += 1
        self._refusals[name] += 1
        if self._refusals[name] <= MAX_NOTICES:
            Failure.objects.create(job=self.row, name=name, line=line or None, cause=cause)
            self.observer.notice(f"refused {_place(name, line)}: {cause}")
        elif self._refusals[name] == MAX_NOTICES + 1:
            self.warn(name, "further records that are refused are only counted")

    def warn(self, name: str, message: str, line: int = 0) -> None:
        self.observer.notice(f"warning: {_place(name, line)}: {message}")

    def follow_with(self, kind: str, arguments: object) -> Job:
        who = {"who": self.row.who, "by_manager": self.row.by_manager}
        self.sequels.append(Job.objects.create(kind=kind, arguments=encoded(arguments), **who))
        return self.sequels[-1]


def encoded(arguments: object) -> str:
    return msgspec.json.encode(arguments).decode()


def _place(name: str, line: int) -> str:
    return f"{name}, line {line}" if line else name
