"""The `name = value` pairs that follow WITH."""

from dataclasses import dataclass

from dlsql_grammar.tree.node import Node
from dlsql_grammar.tree.queries import Expression


@dataclass(frozen=True, slots=True)
class Option(Node):
    name: str
    value: Expression
