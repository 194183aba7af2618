"""Makes the tree while lark parses: a method for each rule of dlsql.lark, given that rule's children.

A node's position is where it begins. The rules that a grammar cannot state, such as a value for each column, are here.
"""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from lark import Transformer, v_args

from dlsql_grammar import limits, tree
from dlsql_grammar.errors import DLSQLError, Position, printable
from dlsql_grammar.scanner import Token
from dlsql_grammar.tree import Expression

Expressions = tuple[Expression, ...]

_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}
_SYNONYMS = {"==": "=", "!=": "<>"}
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_MOST_DIGITS = len(str(limits.INTEGERS.stop))


class Name(NamedTuple):
    text: str
    position: Position


class Row(NamedTuple):
    values: Expressions
    position: Position


@v_args(inline=True)
class TreeBuilder(Transformer[Token, tree.Statement]):
    # Statements

    def select(
        self,
        keyword: Token,
        distinct: Token | None,
        items: tuple[tree.Item | tree.Star, ...],
        relation: Name,
        classes: Expressions,
        where: Expression | None,
        group_by: Expressions,
        having: Expression | None,
        order_by: tuple[tree.Order, ...],
        limit: Expression | None,
        offset: Expression | None,
    ) -> tree.Select:
        clauses = (classes, where, group_by, having, order_by, limit, offset, bool(distinct))
        return tree.Select(
            items, relation.text, *clauses, position=keyword.position, relation_position=relation.position
        )

    def show(self, relation: Name) -> tree.Select:
        return tree.Select(relation=relation.text, position=relation.position, relation_position=relation.position)

    def explain(self, analyze: Token | None, select: tree.Select) -> tree.Explain:
        return tree.Explain(select, bool(analyze))

    def create_class(self, if_not_exists: Token | None, path: Expression) -> tree.CreateClass:
        return tree.CreateClass(path, bool(if_not_exists))

    def load(self, path: Expression, into: Expression | None, options: tuple[tree.Option, ...]) -> tree.Load:
        _check_named_once("option", options)
        return tree.Load(path, into, options)

    def insert(self, relation: Name, columns: tuple[tree.Column, ...], rows: tuple[Row, ...]) -> tree.Insert:
        _check_named_once("column", columns)
        for row in rows:
            if len(row.values) != len(columns):
                message = f"this row has {_counted(len(row.values), 'value')} for {_counted(len(columns), 'column')}"
                raise DLSQLError(message, row.position, "Give one value for each column; NULL leaves one empty.")
        values = tuple(row.values for row in rows)
        return tree.Insert(relation.text, columns, values, relation_position=relation.position)

    def update(
        self, relation: Name, classes: Expressions, assignments: tuple[tree.Assignment, ...], where: Expression | None
    ) -> tree.Update:
        _check_named_once("column", (assignment.column for assignment in assignments))
        return tree.Update(relation.text, classes, assignments, where, relation_position=relation.position)

    def delete(self, relation: Name, classes: Expressions, where: Expression | None) -> tree.Delete:
        return tree.Delete(relation.text, classes, where, relation_position=relation.position)

    def train_classifier(self) -> tree.TrainClassifier:
        return tree.TrainClassifier()

    def rebuild_index(self, classes: Expressions) -> tree.RebuildIndex:
        return tree.RebuildIndex(classes)

    def optimize(self) -> tree.Optimize:
        return tree.Optimize()

    def classify_text(self, text: Expression) -> tree.ClassifyText:
        return tree.ClassifyText(text)

    def reclassify(self, where: Expression | None) -> tree.Reclassify:
        return tree.Reclassify(where)

    def reread(self, where: Expression | None) -> tree.Reread:
        return tree.Reread(where)

    def approve(self, where: Expression | None) -> tree.Approve:
        return tree.Approve(where)

    # Clauses

    def star(self, star: Token) -> tree.Star:
        return tree.Star(position=star.position)

    def item(self, expression: Expression, alias: Name | None) -> tree.Item:
        return tree.Item(expression, alias.text if alias else None, position=expression.position)

    def order(self, key: Expression, direction: Token | None, nulls: Token | None) -> tree.Order:
        descending = direction is not None and direction.type == "DESC"
        return tree.Order(key, descending, nulls.type == "FIRST" if nulls else None, position=key.position)

    def option(self, name: Name, value: Expression) -> tree.Option:
        return tree.Option(name.text, value, position=name.position)

    def assignment(self, column: tree.Column, value: Expression) -> tree.Assignment:
        return tree.Assignment(column, value, position=column.position)

    def row(self, bracket: Token, values: Expressions) -> Row:
        return Row(values, bracket.position)

    def several(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def optional(self, part: Expression | None = None) -> Expression | None:
        return part

    def optional_list(self, parts: tuple[Any, ...] = ()) -> tuple[Any, ...]:
        return parts

    # Conditions

    def any_of(self, *operands: Expression) -> tree.Or:
        return tree.Or(operands, position=operands[0].position)

    def all_of(self, *operands: Expression) -> tree.And:
        return tree.And(operands, position=operands[0].position)

    def negate(self, keyword: Token, operand: Expression) -> tree.Not:
        return tree.Not(operand, position=keyword.position)

    def comparison(self, left: Expression, symbol: Token, right: Expression) -> tree.Comparison:
        operator = cast(tree.ComparisonOperator, _SYNONYMS.get(symbol.text, symbol.text))
        return tree.Comparison(operator, left, right, position=left.position)

    def is_null(self, operand: Expression, negated: Token | None) -> Expression:
        return _unless(negated, tree.IsNull(operand, position=operand.position))

    def between(self, operand: Expression, negated: Token | None, low: Expression, high: Expression) -> Expression:
        return _unless(negated, tree.Between(operand, low, high, position=operand.position))

    def in_values(self, operand: Expression, negated: Token | None, values: Expressions) -> Expression:
        return _unless(negated, tree.In(operand, values, position=operand.position))

    def in_select(self, operand: Expression, negated: Token | None, select: tree.Select) -> Expression:
        return _unless(negated, tree.InSelect(operand, select, position=operand.position))

    def like(
        self, operand: Expression, negated: Token | None, pattern: Expression, escape: Expression | None
    ) -> Expression:
        return _unless(negated, tree.Like(operand, pattern, escape, position=operand.position))

    def contains(self, field: Expression, negated: Token | None, keyword: Token | None, text: Expression) -> Expression:
        mode = tree.Mode[keyword.type] if keyword else tree.Mode.ALL
        return _unless(negated, tree.Contains(_searched(field), text, mode, position=field.position))

    def contains_near(self, field: Expression, negated: Token | None, span: Expression, text: Expression) -> Expression:
        return _unless(negated, tree.Contains(_searched(field), text, tree.Mode.NEAR, span, position=field.position))

    def matches(self, field: Expression, negated: Token | None, text: Expression) -> Expression:
        return _unless(negated, tree.Matches(_searched(field), text, position=field.position))

    # Values

    def arithmetic(self, left: Expression, symbol: Token, right: Expression) -> tree.Arithmetic:
        chain = tree.Arithmetic(cast(tree.ArithmeticOperator, symbol.text), left, right, position=left.position)
        limits.check_chain(chain, symbol.position)
        return chain

    def minus(self, sign: Token, operand: Expression) -> Expression:
        match operand:
            case tree.Literal(int(number) | float(number)) if not isinstance(number, bool):
                return tree.Literal(-number, position=sign.position)
        return tree.Arithmetic("-", tree.Literal(0, position=sign.position), operand, position=sign.position)

    def round_list(self, bracket: Token, first: Expression, rest: Expressions) -> tree.ListOf:
        return tree.ListOf((first, *rest), position=bracket.position)

    def square_list(self, bracket: Token, items: Expressions | None) -> tree.ListOf:
        return tree.ListOf(items or (), position=bracket.position)

    def call(self, function: Name, distinct: Token | None, arguments: Expressions | None) -> tree.Call:
        return tree.Call(function.text, arguments or (), bool(distinct), position=function.position)

    def call_on_rows(self, function: Name) -> tree.Call:
        if function.text != "count":
            raise DLSQLError("only count takes *", function.position, "Name a column, as in max(year).")
        return tree.Call(function.text, position=function.position)

    def string(self, token: Token) -> tree.Literal:
        return tree.Literal(_unquoted(token), position=token.position)

    def number(self, token: Token) -> tree.Literal:
        return tree.Literal(_number(token), position=token.position)

    def negative_number(self, sign: Token, token: Token) -> tree.Literal:
        return tree.Literal(-_number(token), position=sign.position)

    def whole_number(self, token: Token) -> tree.Literal:
        if not token.text.isdigit():
            raise DLSQLError("expected a whole number", token.position, "Write it with digits alone, such as 10.")
        return tree.Literal(_number(token), position=token.position)

    def named_constant(self, keyword: Token) -> tree.Literal:
        return tree.Literal(_CONSTANTS[keyword.type], position=keyword.position)

    def parameter(self, token: Token) -> tree.Parameter:
        return tree.Parameter(token.parameters_before, position=token.position)

    def column(self, name: Name) -> tree.Column:
        return tree.Column(name.text, position=name.position)

    def name(self, token: Token) -> Name:
        text = _unquoted(token) if token.type == "QUOTED_NAME" else token.text
        if not text:
            raise DLSQLError("a name cannot be empty", token.position, "Text goes in single quotes: ''.")
        return Name(text.lower(), token.position)


def _unless(negated: Token | None, condition: Expression) -> Expression:
    return tree.Not(condition, position=condition.position) if negated else condition


def _searched(field: Expression) -> tree.Column:
    if not isinstance(field, tree.Column):
        suggestion = "Put the field's name first, without quotes, as in title CONTAINS 'index'."
        raise DLSQLError("only a field can be searched for words", field.position, suggestion)
    return field


def _unquoted(token: Token) -> str:
    if unstorable := _UNSTORABLE.search(token.text):
        place = token._replace(text=token.text[: unstorable.start()]).end
        message = f"text cannot hold the character U+{ord(unstorable.group()):04X}"
        raise DLSQLError(message, place, "Remove it, and check that the statement is in UTF-8.")
    mark = token.text[0]
    return token.text[1:-1].replace(mark * 2, mark)


def _number(token: Token) -> int | float:
    if token.text.isdigit():
        digits = token.text.lstrip("0") or "0"
        if len(digits) <= _MOST_DIGITS:
            return int(digits)
    elif math.isfinite(value := float(token.text)):
        return value
    raise limits.too_large(token.position)


def _check_named_once(kind: str, nodes: Iterable[tree.Column | tree.Option]) -> None:
    seen = set()
    for node in nodes:
        if node.name in seen:
            raise DLSQLError(f"the {kind} '{printable(node.name)}' is given twice", node.position, "Remove one.")
        seen.add(node.name)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
