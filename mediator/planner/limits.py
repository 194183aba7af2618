"""Bounds on what a short statement can ask for. They hold whatever the rows, so the refusal comes at once."""

from collections.abc import Sequence

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError, Position
from query_processor.query.expressions import Call, Column, Constant, Expression

MAX_COLUMNS = 500
MAX_GROWTH = 256
_USUAL_LENGTH = 1_000
"""The characters that a column is taken to have."""


def check_width(clause: str, columns: Sequence[tree.Node]) -> None:
    if len(columns) > MAX_COLUMNS:
        raise DLSQLError(f"{clause} takes at most {MAX_COLUMNS} columns", columns[MAX_COLUMNS].position)


def check_growth(call: Call, position: Position | None) -> None:
    """Each replace() can multiply a text's length, so a few inside one another could fill any memory."""
    if call.function == "replace" and _longest(call) > max(MAX_GROWTH * _USUAL_LENGTH, _longest(call.arguments[0])):
        advice = "Use fewer calls inside one another, and short replacements in quotes."
        raise DLSQLError("this replace() could make a text far too long", position, advice)


def check_joined(call: Call, position: Position | None) -> None:
    """Joining or listing a column again and again multiplies it too."""
    if _uses_of_columns(call) > MAX_GROWTH:
        raise DLSQLError(f"one value can be made of at most {MAX_GROWTH} columns", position)


def _uses_of_columns(expression: Expression) -> int:
    return (
        sum(map(_uses_of_columns, expression.arguments))
        if isinstance(expression, Call)
        else isinstance(expression, Column)
    )


def _longest(expression: Expression) -> int:
    match expression:
        case Column():
            return _USUAL_LENGTH
        case Constant(value):
            return len(str(value))
        case Call("replace", (text, old, new)):
            shortest = len(str(old.value)) if isinstance(old, Constant) else 1
            return _longest(text) * max(1, -(-_longest(new) // max(1, shortest)))
        case _:
            return (sum if expression.function in ("||", "list") else max)([0, *map(_longest, expression.arguments)])
