"""Everything that a statement runs with."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from dlsql_grammar import tree
from dlsql_grammar.printer import quote, to_dlsql
from mediator.who import Who
from query_processor.schema import Value

if TYPE_CHECKING:  # `load --server` has observers, and no Django
    from mediator.library import Library


class Observer:
    """Is told how a job goes. This one lets it pass; the command line draws it."""

    waits_for_sequels = False
    """Whether the caller also drives the jobs that its job queues, such as OCR, or leaves them to a server."""

    def progress(self, doing: str, done: float, total: int) -> None:
        pass

    def notice(self, message: str) -> None:
        pass


class Notices(Observer):
    """Keeps what it is told."""

    waits_for_sequels = True

    def __init__(self) -> None:
        self.messages: list[str] = []

    def notice(self, message: str) -> None:
        self.messages.append(message)


SILENCE = Observer()


_LONGEST_LOGGED = 2_000


@dataclass(frozen=True, slots=True)
class Cause:
    """Why the library changes: what the change log records."""

    who: Who
    statement: str
    job: int | None = None
    """All the batches of one job make one entry."""
    is_preview: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    library: "Library"
    who: Who
    parameters: tuple[Value | bool, ...] = ()
    observer: Observer = SILENCE
    statement: tree.Statement = tree.Select()  # noqa: RUF009  # it is frozen
    readable: tuple[Path, ...] = ()
    """Folders that a remote caller may load from beside the import folders, such as that of an upload."""
    is_preview: bool = False

    @property
    def cause(self) -> Cause:
        text = to_dlsql(self.statement)
        if self.parameters:
            text += f" -- with {', '.join(map(_shown, self.parameters[:100]))}"
        text = text if len(text) <= _LONGEST_LOGGED else f"{text[:_LONGEST_LOGGED]}…"
        return Cause(self.who, text, is_preview=self.is_preview)


def _shown(value: Value | bool) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value[:100]))}]"
    return quote(value[:_LONGEST_LOGGED]) if isinstance(value, str) else "NULL" if value is None else str(value)
