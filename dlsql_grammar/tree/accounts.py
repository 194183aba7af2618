"""Statements about users, groups and tokens."""

from dataclasses import dataclass
from typing import TypeAlias

from dlsql_grammar.tree.node import Node
from dlsql_grammar.tree.options import Option
from dlsql_grammar.tree.queries import Expression


@dataclass(frozen=True, slots=True)
class CreateUser(Node):
    name: Expression
    options: tuple[Option, ...] = ()
    if_not_exists: bool = False


@dataclass(frozen=True, slots=True)
class AlterUser(Node):
    name: Expression
    options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class DropUser(Node):
    name: Expression


@dataclass(frozen=True, slots=True)
class CreateGroup(Node):
    name: Expression


@dataclass(frozen=True, slots=True)
class DropGroup(Node):
    name: Expression


@dataclass(frozen=True, slots=True)
class CreateToken(Node):
    user: Expression
    options: tuple[Option, ...] = ()


@dataclass(frozen=True, slots=True)
class DropToken(Node):
    """`token` is the token's number, not its secret."""

    token: Expression


AccountStatement: TypeAlias = CreateUser | AlterUser | DropUser | CreateGroup | DropGroup | CreateToken | DropToken
