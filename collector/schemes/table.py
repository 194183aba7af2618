"""A scheme as a table: a column of paths, a column for each level, or columns of names and parents."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from collector.schemes.headers import Role, is_header, role
from collector.schemes.outline import listed_paths, outline_paths
from collector.schemes.parents import Layout, parent_paths
from collector.schemes.rows import MAX_DEPTH, TITLE_ROWS, Names, Row, without_title

_CODE = re.compile(r"[A-Z]{0,3}[-.]?\d[-.\dA-Z]*")


def table_paths(rows: Sequence[Row]) -> Iterator[Names]:
    for place, row in enumerate(rows[:TITLE_ROWS]):
        if is_header(row.cells):
            return _by_header(row, [each for each in rows[place + 1 :] if each.names() != row.names()])
    return _by_content(_without_title(rows))


def _by_header(header: Row, rows: Sequence[Row]) -> Iterator[Names]:
    roles = [role(cell) for cell in header.cells]

    def columns(*wanted: Role | None) -> list[int]:
        return [column for column, each in enumerate(roles) if each in wanted and header.name(column)]

    if paths := columns(Role.PATH):
        return listed_paths([Row(row.line, (row.name(paths[0]),)) for row in rows if row.name(paths[0])])
    codes = columns(Role.CODE)
    names = columns(Role.NAME) or columns(Role.RANK) or columns(None) or columns(Role.REMARK) or codes
    if not names and not columns(Role.LEVEL):
        raise header.error("no column holds the names of classes; head one with 'name'")
    if names and (parents := columns(Role.PARENT)):
        return parent_paths(rows, Layout(names[0], parents[0], codes[0] if codes else None))
    levels = _by_number(header, columns(Role.LEVEL)) or (
        columns(Role.NAME, Role.RANK) if columns(Role.RANK) else names[:1]
    )
    return _levels(rows, levels) if len(levels) > 1 else listed_paths(_column(rows, levels[0]))


def _by_number(header: Row, columns: list[int]) -> list[int]:
    numbers = {column: int(found[0]) for column in columns if (found := re.search(r"\d\d?", header.name(column)))}
    return sorted(columns, key=numbers.__getitem__) if len(numbers) == len(columns) else columns


def _without_title(rows: Sequence[Row]) -> Sequence[Row]:
    """A line with no separator is a title too, if all the rows below are filled out to one width."""
    start = next(place for place, row in enumerate(rows) if len(row.cells) > 1)
    is_padded = len({len(row.cells) for row in rows[start:]}) == 1 and not all(row.cells[-1] for row in rows[start:])
    return rows[start:] if start and is_padded else without_title(rows)


def _by_content(rows: Sequence[Row]) -> Iterator[Names]:
    filled = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell.strip()})
    if len(filled) > 2 * MAX_DEPTH:
        raise rows[0].error(f"the table has {len(filled)} columns and no header; head the classes' column with 'path'")
    codes = [column for column in filled if _holds_codes(rows, column)]
    if layout := _parent_layout(rows, filled, codes):
        return parent_paths(rows, layout)
    levels = [column for column in filled if column not in codes] or filled
    if len(levels) == 1 or _holds_paths(rows, levels[0]):
        return outline_paths(_column(rows, levels[0]))
    return _levels(rows, levels)


def _holds_codes(rows: Sequence[Row], column: int) -> bool:
    values = [row.name(column) for row in rows]
    return len(set(values)) == len(values) and all(map(_CODE.fullmatch, values))


def _holds_paths(rows: Sequence[Row], column: int) -> bool:
    """A column of top levels repeats itself or has blanks, and few of its names have a slash."""
    values = [row.name(column) for row in rows]
    return all(values) and len(set(values)) == len(values) and 2 * sum("/" in each for each in values) >= len(values)


def _parent_layout(rows: Sequence[Row], columns: Sequence[int], codes: Sequence[int]) -> Layout | None:
    """With no header, the column of parents is the one whose values are mostly found in a full column."""
    values = {column: [row.name(column).casefold() for row in rows] for column in columns}
    full = [column for column in columns if all(values[column])]
    for key, parent in permutations(columns, 2):
        keys, parents = set(values[key]), [value for value in values[parent] if value not in ("", "0")]
        if key in full and 2 * len(keys) > len(rows) and 2 * sum(value in keys for value in parents) > len(parents):
            others = [column for column in full if column not in (key, parent, *codes)]
            is_code = key in codes or all(value.isupper() for value in (row.name(key) for row in rows))
            if len(parents) < len(rows):
                return Layout(others[0], parent, key) if is_code and others else Layout(key, parent)
    return None


def _column(rows: Sequence[Row], column: int) -> list[Row]:
    return [Row(row.line, (row.cells[column],)) for row in rows if row.name(column)]


def _levels(rows: Sequence[Row], columns: Sequence[int]) -> Iterator[Names]:
    """A blank before a name stands for the class above it."""
    above: Names = ()
    for row in rows:
        names = [row.name(column) for column in columns]
        while names and not names[-1]:
            names.pop()
        for level, name in enumerate(names):
            if not name and (level >= len(above) or tuple(names[:level]) != above[:level]):
                raise row.error(f"'{names[-1]}' has no parent; name one in column {columns[level] + 1}")
            names[level] = name or above[level]
        above = row.within_depth(tuple(names)) or above
        yield above
