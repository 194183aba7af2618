"""Values on their way in and out: the constructors and type objects of PEP 249, and parameters."""

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from datetime import date, datetime, time
from numbers import Integral, Number
from os import PathLike
from typing import Any, SupportsFloat

from dlserver.dbapi.errors import DataError, ProgrammingError

Date = date
Time = time
Timestamp = datetime
Binary = bytes
DateFromTicks = date.fromtimestamp
TimestampFromTicks = datetime.fromtimestamp


def TimeFromTicks(ticks: float) -> time:  # noqa: N802
    return datetime.fromtimestamp(ticks).time()


class TypeObject:
    """Equals the type codes in `Cursor.description`, which are Python's types."""

    def __init__(self, *types: type) -> None:
        self._types = types

    def __eq__(self, other: object) -> bool:
        return other is self or other in self._types

    def __hash__(self) -> int:
        return hash(self._types)


STRING = TypeObject(str)
NUMBER = TypeObject(int, float, bool)
LIST = TypeObject(list)
ROWID = TypeObject(int)
BINARY = TypeObject(bytes)
DATETIME = TypeObject(date, datetime)
"""No column is of the last two: dates come as ISO 8601 text, since one may be only a year."""

_PLAIN = frozenset({str, int, float, bool, type(None)})


def plain_parameters(parameters: Iterable[object]) -> list[object]:
    """As JSON can carry them, so that they mean the same over every link."""
    if type(parameters) not in (tuple, list) and not _is_in_order(parameters):
        raise ProgrammingError("give the parameters as a tuple or a list, with a value for each ?")
    return [value if type(value) in _PLAIN else _plain(value) for value in parameters]


def _is_in_order(parameters: object) -> bool:
    return isinstance(parameters, Iterable) and not isinstance(parameters, str | bytes | Mapping | Set)


def _plain(value: Any) -> object:
    match value:
        case None | bool() | str():
            return value
        case date() | time():
            return value.isoformat()
        case PathLike():
            return str(value)
        case Integral():
            return int(value)
        case Number() if isinstance(value, SupportsFloat):
            with suppress(ValueError, OverflowError):
                return float(value)
        case list() | tuple() | Set():
            return [_plain(item) for item in value]
        case _ if hasattr(value, "tolist"):  # of NumPy or pandas
            return _plain(value.tolist())
    raise DataError(f"a parameter must be text, a number, a date, None or a list of those, not {type(value).__name__}")
