"""Statements that change the tree of classes."""

from dataclasses import dataclass
from typing import TypeAlias

from dlsql_grammar.tree.node import Node
from dlsql_grammar.tree.options import Option
from dlsql_grammar.tree.queries import Expression


@dataclass(frozen=True, slots=True)
class CreateClass(Node):
    path: Expression
    if_not_exists: bool = False
    options: tuple[Option, ...] = ()


@dataclass(frozen=True, slots=True)
class RenameClass(Node):
    path: Expression
    new_path: Expression


@dataclass(frozen=True, slots=True)
class AlterClass(Node):
    path: Expression
    options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class DropClass(Node):
    path: Expression
    if_exists: bool = False
    cascade: bool = False


@dataclass(frozen=True, slots=True)
class MergeClass(Node):
    path: Expression
    into: Expression


@dataclass(frozen=True, slots=True)
class SplitClass(Node):
    path: Expression
    into: tuple[Expression, ...]
    options: tuple[Option, ...] = ()


@dataclass(frozen=True, slots=True)
class ImportClasses(Node):
    """`path` names a file that holds a classification scheme."""

    path: Expression
    into: Expression | None = None


ClassStatement: TypeAlias = CreateClass | RenameClass | AlterClass | DropClass | MergeClass | SplitClass | ImportClasses
