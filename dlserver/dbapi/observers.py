"""Those who are told how a server's job goes. They mirror `mediator.request.Observer`, which needs Django."""

import sys
import time
from typing import TYPE_CHECKING, Self

from dlsql_grammar.errors import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 5
_BAR = 24


class Observer:
    waits_for_sequels = False

    def progress(self, doing: str, done: float, total: int) -> None:
        pass

    def notice(self, message: str) -> None:
        pass


class Notices(Observer):
    waits_for_sequels = True

    def __init__(self) -> None:
        self.messages: list[str] = []

    def notice(self, message: str) -> None:
        self.messages.append(message)


class TerminalObserver(Observer):
    def __init__(self, waits_for_sequels: bool = True) -> None:
        self.waits_for_sequels = waits_for_sequels
        self._bar: Progress | None = None
        self._next_line = time.monotonic() + 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def progress(self, doing: str, done: float, total: int) -> None:
        if sys.stderr.isatty():
            self._bar = self._bar or _started_bar()
            self._bar.update(self._bar.task_ids[0], description=doing, completed=done, total=total or None)
        elif total and time.monotonic() > self._next_line:
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(f"[{'#' * int(_BAR * done / total):.<{_BAR}}] {int(done)}/{total} {doing}", file=sys.stderr)

    def notice(self, message: str) -> None:
        print(printable(message), file=sys.stderr)


def _started_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=None)
    bar.start()
    return bar
