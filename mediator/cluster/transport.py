"""What the mediator needs of the way to its nodes and collectors. It is all that differs in a cluster."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from collector.tasks import Failed, Outcome, Task
from mediator.errors import UnavailableError
from query_processor.query.subquery import Answer, SubQuery

O = TypeVar("O", bound=Outcome)  # noqa: E741


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    role: Literal["node", "collector"]
    state: Literal["up", "down"]
    host: str
    pid: int
    response_ms: float | None = None
    """A node's recent time for a sub-query."""
    workers: int = 0
    """How many tasks a collector does at once."""


class Transport(Protocol):
    """Its methods, and the futures that it gives, raise UnavailableError when something cannot be reached."""

    def members(self) -> list[Member]:
        """By name."""

    def ask(self, queries: Sequence[SubQuery]) -> list[Answer]:
        """Send each to the node that it names, all at once, and wait for the answers."""

    def submit(self, task: Task, light: bool = False) -> Future[Outcome]:
        """Hand a task to any collector. Reading files never holds up another kind of task.

        A `light` one reads no user's file and takes milliseconds, so it may be done on the spot.
        """

    def rest(self) -> None:
        """There is no work for now: give back what is cheap to start again."""

    def close(self) -> None: ...


def node_names(transport: Transport) -> list[str]:
    return [member.name for member in transport.members() if member.role == "node" and member.state == "up"]


def worker_count(transport: Transport) -> int:
    return max(1, sum(member.workers for member in transport.members() if member.state == "up"))


def outcome(future: Future[Outcome], kind: type[O], meanwhile: Callable[[], None] | None = None) -> O:
    """Wait for a task. `meanwhile` is called every second, and may give the wait up by raising."""
    while meanwhile and not wait([future], timeout=1).done:
        meanwhile()
    done = future.result()
    if isinstance(done, Failed):
        raise UnavailableError.of_store(done.cause)
    assert isinstance(done, kind)
    return done
