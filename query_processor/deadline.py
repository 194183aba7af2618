"""A query's deadline. Nothing interrupts a thread, so the loops that a statement can make long look at the clock."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

_ITEMS_BETWEEN_LOOKS = 32


class TimeUpError(Exception):
    pass


class _Deadline(threading.local):
    at: float | None = None


_deadline = _Deadline()


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    outer = _deadline.at
    _deadline.at = outer if seconds is None else time.monotonic() + seconds
    try:
        yield
    finally:
        _deadline.at = outer


def seconds_left() -> float | None:
    return None if _deadline.at is None else _deadline.at - time.monotonic()


def check_deadline() -> None:
    if _deadline.at is not None and time.monotonic() > _deadline.at:
        raise TimeUpError


def paced(items: Iterable[T]) -> Iterable[T]:
    """The same items, with a look at the clock now and then."""
    return items if _deadline.at is None else chain.from_iterable(_runs(iter(items)))


def _runs(items: Iterator[T]) -> Iterator[list[T]]:
    while run := list(islice(items, _ITEMS_BETWEEN_LOOKS)):
        check_deadline()
        yield run
