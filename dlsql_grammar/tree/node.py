"""What all nodes share, and the walk over them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dlsql_grammar.errors import Position


@dataclass(frozen=True, slots=True)
class Node:
    position: Position | None = field(default=None, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class OnRelation(Node):
    """A statement that names a relation, and remembers where."""

    relation_position: Position | None = field(default=None, kw_only=True, compare=False, repr=False)


def children(node: Node) -> list[Node]:
    """The nodes directly below `node`, in the order written."""
    positional_fields: tuple[str, ...] = node.__match_args__
    return _nodes_among([getattr(node, name) for name in positional_fields])


def walk(node: Node) -> Iterator[Node]:
    """`node` and every node below it, parents first."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(children(node)))


def _nodes_among(parts: Iterable[object]) -> list[Node]:
    nodes = []
    for part in parts:
        if isinstance(part, Node):
            nodes.append(part)
        elif isinstance(part, tuple):
            nodes.extend(_nodes_among(part))
    return nodes
