"""The types of expressions, and how a constant takes the type of what it is compared with."""

from dataclasses import dataclass
from typing import Literal

from collector.values import BadValueError, coerce
from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError
from dlsql_grammar.printer import to_dlsql
from query_processor.query.expressions import Constant, Expression
from query_processor.schema import Field, Type, Value

TRUTH: Literal["truth"] = "truth"
ValueType = Type | Literal["truth"] | None
"""None is the type of NULL, which fits anything."""

NUMERIC = (Type.INTEGER, Type.NUMBER)
_NAMES: dict[ValueType, str] = {
    Type.TEXT: "text",
    Type.INTEGER: "a number",
    Type.NUMBER: "a number",
    Type.DATE: "a date",
    TRUTH: "a condition",
}
_LONGEST_SHOWN = 60


@dataclass(frozen=True, slots=True)
class Typed:
    expression: Expression
    type: ValueType
    written: tree.Expression
    multiple: bool = False

    def error(self, problem: str, suggestion: str | None = None) -> DLSQLError:
        shown = to_dlsql(self.written)
        shown = shown if len(shown) <= _LONGEST_SHOWN else f"{shown[:_LONGEST_SHOWN]}…"
        return DLSQLError(f"{shown} {problem}", self.written.position, suggestion)


def constant(value: Value | bool, written: tree.Expression) -> Typed:
    sample = value[0] if isinstance(value, tuple) and value else value
    if isinstance(value, tuple) and len({isinstance(item, str) for item in value}) > 1:
        value, sample = tuple(map(str, value)), ""
    types: dict[type, ValueType] = {str: Type.TEXT, int: Type.INTEGER, float: Type.NUMBER, bool: TRUTH}
    return Typed(Constant(None if value == () else value), types.get(type(sample)), written, isinstance(value, tuple))


def as_type(typed: Typed, wanted: ValueType) -> Typed:
    """`year = '2001'` and `date > 2001` mean what they seem to. A column is never converted."""
    given = typed.type
    if given is None or wanted is None or given == wanted or (given in NUMERIC and wanted in NUMERIC):
        return typed
    if isinstance(typed.expression, Constant) and isinstance(wanted, Type) and given != TRUTH:
        field = Field(0, "", Type.NUMBER if wanted in NUMERIC else wanted, typed.multiple)
        try:
            value = coerce(field, typed.expression.value)
        except BadValueError as error:
            raise DLSQLError(str(error).removeprefix(": "), typed.written.position) from None
        if wanted is Type.INTEGER and isinstance(value, float) and value.is_integer():
            value = int(value)
        return Typed(
            Constant(value), Type.NUMBER if isinstance(value, float) else wanted, typed.written, typed.multiple
        )
    if {given, wanted} == {Type.TEXT, Type.DATE}:
        return typed
    advice = "Compare it with a value, or use CONTAINS." if wanted == TRUTH else None
    raise typed.error(f"is {_NAMES[given]}, where {_NAMES[wanted]} is needed", advice)


def single(typed: Typed) -> Typed:
    if typed.multiple:
        raise typed.error("is a list, where one value is needed", "IN (…) tests for any of several values.")
    return typed


def common_type(operands: list[Typed]) -> ValueType:
    """That of the first that is no constant, or else of the first that is not NULL."""
    ranked = sorted(operands, key=lambda typed: (typed.type is None, isinstance(typed.expression, Constant)))
    types = [typed.type for typed in ranked]
    return Type.NUMBER if types[0] is Type.INTEGER and Type.NUMBER in types else types[0]
