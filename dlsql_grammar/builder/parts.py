"""The parts that all kinds of statement are made of: constants, names, lists and options."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from lark import Transformer, v_args

from dlsql_grammar import limits, tree
from dlsql_grammar.errors import DLSQLError, Position, printable
from dlsql_grammar.scanner import Token
from dlsql_grammar.tree import Expression

Rules = Transformer[Token, tree.Statement]
Expressions = tuple[Expression, ...]
Options = tuple[tree.Option, ...]

_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_MOST_DIGITS = len(str(limits.INTEGERS.stop))


class Name(NamedTuple):
    text: str
    position: Position


@v_args(inline=True)
class PartRules(Rules):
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

    def option(self, name: Name, value: Expression) -> tree.Option:
        return tree.Option(name.text, value, position=name.position)

    def option_list(self, options: Options) -> Options:
        check_named_once("option", options)
        return options

    def round_list(self, bracket: Token, first: Expression, rest: Expressions) -> tree.ListOf:
        return tree.ListOf((first, *rest), position=bracket.position)

    def bracketed_list(self, bracket: Token, items: Expressions | None) -> tree.ListOf:
        return tree.ListOf(items or (), position=bracket.position)

    def several(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def optional(self, part: Expression | None = None) -> Expression | None:
        return part

    def optional_list(self, parts: tuple[Any, ...] = ()) -> tuple[Any, ...]:
        return parts


def check_named_once(kind: str, nodes: Iterable[tree.Column | tree.Option]) -> None:
    seen = set()
    for node in nodes:
        if node.name in seen:
            raise DLSQLError(f"the {kind} '{printable(node.name)}' is given twice", node.position, "Remove one.")
        seen.add(node.name)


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
