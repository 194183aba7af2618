"""A scheme with one class a line: an indented list, or whole paths."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collector.schemes.headers import Role, role
from collector.schemes.rows import Names, Row, without_title

_TAB_WIDTH = 8
_DEEPEST_HEADING = 6
_HEADING = re.compile(rf"(#{{1,{_DEEPEST_HEADING}}})\s")
_BULLET = re.compile(r"[-*+–—·o]\s+|[•◦▪‣●○■\uf0b7]\s*")
_NUMBER = re.compile(r"(?:\d{1,3}[.)]|\d\d?(?P<sublevels>(?:\.\d\d?)+)\.?|[a-z][.)])\s+")
_ARROW = re.compile(r" (?:>|->|›|»|→) ")


@dataclass(frozen=True, slots=True)
class _Entry:
    row: Row
    indent: int
    name: str


def outline_paths(rows: Sequence[Row]) -> Iterator[Names]:
    return listed_paths(_without_header(_without_caption(rows)))


def listed_paths(rows: Sequence[Row]) -> Iterator[Names]:
    """Where indentation gives the levels, a slash is part of a name."""
    entries = _entries(rows)
    return (
        _nested(entries)
        if len({entry.indent for entry in entries}) > 1 and not _are_paths(entries)
        else _whole(entries)
    )


def _without_caption(rows: Sequence[Row]) -> Sequence[Row]:
    """A caption is known by the gap below it, by being the only heading, or by being the only line with no bullet."""
    headings = [bool(_HEADING.match(row.cells[0])) for row in rows]
    opening = headings.index(False) if False in headings else 0
    if opening and not any(headings[opening:]):
        return rows[opening:]
    if (
        len(rows) > 1
        and not _is_marked(rows[0])
        and all(map(_is_marked, rows[1:]))
        and not rows[1].cells[0][0].isspace()
    ):
        return rows[1:]
    return rows if any(headings) else without_title(rows)


def _without_header(rows: Sequence[Row]) -> Sequence[Row]:
    if rows and role(rows[0].name(0)) is Role.PATH and len(rows) == 1:
        return []
    if len(rows) > 1 and role(rows[0].name(0)) in (Role.PATH, Role.NAME):
        first, second = _entries(rows[:2])
        if second.indent <= first.indent and not second.name.startswith(f"{first.name}/"):
            return rows[1:]
    return rows


def _is_marked(row: Row) -> bool:
    return any(mark.match(row.name(0)) for mark in (_BULLET, _NUMBER, _HEADING))


def _entries(rows: Sequence[Row]) -> list[_Entry]:
    numbered = all(map(_is_marked, rows))  # or else "3.5 inch disks" would lose its number
    return [_entry(row, numbered=numbered) for row in rows]


def _entry(row: Row, *, numbered: bool) -> _Entry:
    line, name = row.cells[0].expandtabs(_TAB_WIDTH), row.name(0)
    indent = len(line) - len(line.lstrip())
    if heading := _HEADING.match(name):
        return _Entry(row, len(heading[1]) - _DEEPEST_HEADING - 1, name[heading.end() :])
    if bullet := _BULLET.match(name):
        return _Entry(row, indent + 1, name[bullet.end() :])
    if numbered and (number := _NUMBER.match(name)):
        return _Entry(row, indent + (number["sublevels"] or "").count("."), name[number.end() :])
    return _Entry(row, indent, name)


def _are_paths(entries: Sequence[_Entry]) -> bool:
    """Whole paths may be indented too, by design or by a stray space. They are known by repeating their top classes."""
    tops = Counter(entry.name.split("/")[0] for entry in entries)
    return 2 * sum("/" in entry.name and tops[entry.name.split("/")[0]] > 1 for entry in entries) >= len(entries)


def _whole(entries: Sequence[_Entry]) -> Iterator[Names]:
    has_arrows = any(_ARROW.search(entry.name) for entry in entries)
    for entry in entries:
        names = _ARROW.split(entry.name) if has_arrows else entry.name.split("/")
        yield entry.row.within_depth(tuple(filter(None, map(str.strip, names))))


def _nested(entries: Sequence[_Entry]) -> Iterator[Names]:
    ancestors: list[_Entry] = []
    for entry in entries:
        left = None
        while ancestors and ancestors[-1].indent >= entry.indent:
            left = ancestors.pop()
        if left and left.indent != entry.indent and not _HEADING.match(entry.row.name(0)):
            raise entry.row.error(
                f"the indentation of '{entry.name}' matches no level above it; "
                f"line it up with '{left.name}' on line {left.row.line}, or with a higher class"
            )
        ancestors.append(entry)
        yield entry.row.within_depth(tuple(each.name for each in ancestors if each.name))
