"""Conditions. Each is written as DLSQL beside what it means: True, False or None (unknown) for a row."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from query_processor.analysis.words import words


@dataclass(frozen=True)
class Condition:
    written: str
    holds: Callable
    sought: frozenset = frozenset()
    """The words that are not negated,"""
    shunned: frozenset = frozenset()
    """and those that are."""

    def spelt(self, written):
        return replace(self, written=written)


def literal(value):
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return "NULL" if value is None else "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)


def sortable(value):
    """Case counts only between texts that are otherwise the same."""
    if isinstance(value, list):
        return [sortable(item) for item in value]
    return (value.lower().replace("ä", "a"), value) if isinstance(value, str) else value


def _joined(word, decisive, parts):
    def holds(row):
        truths = [part.holds(row) for part in parts]
        return decisive if decisive in truths else None if None in truths else not decisive

    sought, shunned = (frozenset().union(*(getattr(part, name) for part in parts)) for name in ("sought", "shunned"))
    return Condition(f"({f' {word} '.join(part.written for part in parts)})", holds, sought, shunned)


def all_of(*parts):
    return _joined("AND", False, parts)


def any_of(*parts):
    return _joined("OR", True, parts)


def negation(part):
    def holds(row):
        return None if (truth := part.holds(row)) is None else not truth

    return Condition(f"NOT ({part.written})", holds, part.shunned, part.sought)


def _in_one_span(written, place, text, test):
    sought = words(text)

    def holds(row):
        stems = [row.stem(word) for word in sought]
        return any(stems[0] in span and test(span, stems) for span in row.spans[place])

    return Condition(f"{place} CONTAINS {written} {literal(text)}", holds, frozenset(sought))


def phrase(place, text):
    def test(span, stems):
        return any(span[start : start + len(stems)] == stems for start in range(len(span)))

    return _in_one_span("PHRASE", place, text, test)


def near(place, text, distance):
    def test(span, stems):
        return any(set(stems) <= set(span[start : start + distance + 1]) for start in range(len(span)))

    return _in_one_span(f"NEAR({distance})", place, text, test)


def contains(place, text):
    return all_of(*(phrase(place, word) for word in text.split())).spelt(f"{place} CONTAINS {literal(text)}")


def contains_any(place, text):
    return any_of(*(phrase(place, word) for word in text.split())).spelt(f"{place} CONTAINS ANY {literal(text)}")


def _test(written, column, test):
    """On a list, for any of its values."""

    def holds(row):
        value = row.values.get(column)
        return None if value is None else any(map(test, value if isinstance(value, list) else [value]))

    return Condition(f"{column} {written}", holds)


OPERATORS = dict(zip(["=", "<>", "<", "<=", ">", ">="], "eq ne lt le gt ge".split(), strict=True))  # noqa: SIM905


def comparison(column, sign, other):
    if other is None:
        return Condition(f"{column} {sign} NULL", lambda _: None)
    compare = getattr(operator, OPERATORS[sign])
    return _test(f"{sign} {literal(other)}", column, lambda value: compare(sortable(value), sortable(other)))


def between(column, low, high):
    written = f"BETWEEN {literal(low)} AND {literal(high)}"
    return _test(written, column, lambda value: sortable(low) <= sortable(value) <= sortable(high))


def among(column, values):
    choices = any_of(*(comparison(column, "=", value) for value in values))
    return choices.spelt(f"{column} IN ({', '.join(map(literal, values))})")


def like(column, pattern):
    expression = re.compile(sortable(pattern)[0].replace("%", ".*").replace("_", "."), re.DOTALL)
    return _test(f"LIKE {literal(pattern)}", column, lambda value: bool(expression.fullmatch(sortable(value)[0])))


def is_null(column):
    return Condition(f"{column} IS NULL", lambda row: row.values.get(column) is None)
