"""Statements that change the fields that documents have."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from dlsql_grammar.tree.node import Node
from dlsql_grammar.tree.options import Option
from dlsql_grammar.tree.queries import Column, Expression

TypeName: TypeAlias = Literal["text", "number", "integer", "date", "one of"]


@dataclass(frozen=True, slots=True)
class FieldType(Node):
    """Only ONE OF has `choices`."""

    name: TypeName
    choices: tuple[Expression, ...] = ()


@dataclass(frozen=True, slots=True)
class CreateField(Node):
    column: Column
    type: FieldType | None = None
    options: tuple[Option, ...] = ()
    if_not_exists: bool = False


@dataclass(frozen=True, slots=True)
class AlterField(Node):
    """It has a type, options, or both."""

    column: Column
    type: FieldType | None = None
    options: tuple[Option, ...] = ()


@dataclass(frozen=True, slots=True)
class RenameField(Node):
    column: Column
    new: Column


@dataclass(frozen=True, slots=True)
class DropField(Node):
    column: Column
    if_exists: bool = False


FieldStatement: TypeAlias = CreateField | AlterField | RenameField | DropField
