"""The one order of values, the same on every node and in every database."""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct

from query_processor.analysis.words import fold

R = TypeVar("R", bound=Sequence[Any])


class Sort(Struct, frozen=True):
    column: int
    """Its index in the row."""
    descending: bool = False
    nulls_first: bool = False


def sort_key(value: Any) -> Any:
    """Text goes by its folded spelling, and then by its exact one. A list goes by its items."""
    if isinstance(value, str):
        return fold(value), value
    return tuple(map(sort_key, value)) if isinstance(value, tuple) else value


def sort_rows(rows: list[R], order: Sequence[Sort]) -> list[R]:
    """A stable sort."""
    for sort in reversed(order):
        nulls = [row for row in rows if row[sort.column] is None]
        known = [row for row in rows if row[sort.column] is not None]
        known.sort(key=lambda row: sort_key(row[sort.column]), reverse=sort.descending)
        rows = nulls + known if sort.nulls_first else known + nulls
    return rows
