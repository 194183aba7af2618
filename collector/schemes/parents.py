"""A scheme whose rows name their parents, by name or by code, in any order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collector.schemes.rows import Names, Row

_NO_PARENT = frozenset({"", "0", "-1", "-", "none", "null", "n/a", "na", "root", "top"})


@dataclass(frozen=True, slots=True)
class Layout:
    """The columns, counted from 0."""

    name: int
    parent: int
    code: int | None = None


def parent_paths(rows: Sequence[Row], layout: Layout) -> Iterator[Names]:
    family = _Family(rows, layout)
    for row in rows:
        if not row.name(layout.name):
            raise row.error(f"the class has no name; give it one in column {layout.name + 1}")
        yield family.path(row)


class _Family:
    def __init__(self, rows: Sequence[Row], layout: Layout) -> None:
        self._layout = layout
        self._by_name = self._index(rows, layout.name)
        self._by_code = {} if layout.code is None else self._index(rows, layout.code)

    def path(self, row: Row) -> Names:
        line = [row]
        while parent := self._parent(line[-1]):
            if parent in line:
                circle = " → ".join(f"'{name}'" for name in self._names([*line[line.index(parent) :], parent]))
                raise parent.error(f"the parents go in a circle, {circle}; leave the parent of a top class empty")
            line.append(parent)
            row.within_depth(self._names(line))
        return self._names(line[::-1])

    def _parent(self, row: Row) -> Row | None:
        written = row.name(self._layout.parent)
        key = written.casefold()
        found = self._by_code.get(key) or self._by_name.get(key)
        if not found:
            if key in _NO_PARENT:
                return None
            raise row.error(f"the parent '{written}' is not in the file; add a row for it, or correct its spelling")
        if len(found) > 1:
            raise row.error(
                f"the parent '{written}' could be the class on line {found[0].line} or on line {found[1].line}; "
                "give each class a code of its own, and name parents by code"
            )
        return found[0]

    def _index(self, rows: Sequence[Row], column: int) -> dict[str, list[Row]]:
        """A row that is repeated counts once."""
        index = defaultdict(list)
        distinct = {(row.name(self._layout.name), row.name(self._layout.parent), row.name(column)): row for row in rows}
        for row in distinct.values():
            if key := row.name(column).casefold():
                index[key].append(row)
        return index

    def _names(self, rows: Sequence[Row]) -> Names:
        return tuple(row.name(self._layout.name) for row in rows)
