"""A query's deadline, and with it a bound on the text that the query may gather.

Nothing interrupts a thread, so the loops that a statement can make long look at the clock themselves.
"""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

MOST_CHARACTERS = 200_000_000

_ITEMS_BETWEEN_LOOKS = 32


class TimeUpError(Exception):
    """Or the bound on text is reached."""


class _Deadline(threading.local):
    at: float | None = None
    characters = 0


_deadline = _Deadline()


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    """An earlier deadline that is in force stays so."""
    outer = _deadline.at
    if seconds is not None:
        _deadline.at = min(time.monotonic() + seconds, outer or math.inf)
    if outer is None:
        _deadline.characters = 0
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


def metered(values: Iterable[T]) -> Iterable[T]:
    """The same values, with the length of each text counted."""
    return values if _deadline.at is None else map(_counted, values)


def _counted(value: T) -> T:
    for item in value if isinstance(value, tuple) else (value,):
        _deadline.characters += len(item) if isinstance(item, str) else 0
    if _deadline.characters > MOST_CHARACTERS:
        raise TimeUpError
    return value


def _runs(items: Iterator[T]) -> Iterator[list[T]]:
    while run := list(islice(items, _ITEMS_BETWEEN_LOOKS)):
        check_deadline()
        yield run
