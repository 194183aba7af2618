"""Everything that a statement runs with."""

from dataclasses import dataclass

from mediator.library import Library
from mediator.who import Who
from query_processor.schema import Value


class Observer:
    """Is told how a job goes. This one lets it pass; the command line draws it."""

    waits_for_sequels = False
    """Whether the caller also drives the jobs that its job queues, such as OCR, or leaves them to a server."""

    def progress(self, doing: str, done: float, total: int) -> None:
        pass

    def notice(self, message: str) -> None:
        pass


SILENCE = Observer()


@dataclass(frozen=True, slots=True)
class Request:
    library: Library
    who: Who
    parameters: tuple[Value | bool, ...] = ()
    observer: Observer = SILENCE
