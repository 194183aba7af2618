"""The bounds on a statement, which let all later stages recurse over its tree and store its numbers."""

from collections.abc import Iterable, Iterator

from dlsql_grammar.errors import DLSQLError, Position
from dlsql_grammar.scanner import Token
from dlsql_grammar.tree import Arithmetic, Expression, Literal, Node, children

MAX_DEPTH = 64
INTEGERS = range(-(2**63), 2**63)


def within_depth(tokens: Iterable[Token]) -> Iterator[Token]:
    """Passes `tokens` on, up to the first that opens one bracket, or adds one prefix, too many."""
    brackets = prefixes = 0
    for token in tokens:
        spelling = token.spelling
        brackets += (spelling in ("(", "[")) - (spelling in (")", "]"))
        prefixes = prefixes + 1 if spelling in ("NOT", "-") else 0
        if brackets > MAX_DEPTH or prefixes > MAX_DEPTH:
            raise _too_deep(token.position)
        yield token


def check_chain(chain: Expression, position: Position) -> None:
    """Refuses `a + b + c ...` as soon as it is too long: each operator is a level of the tree."""
    for _ in range(MAX_DEPTH + 1):
        if not isinstance(chain, Arithmetic):
            return
        chain = chain.left
    raise _too_deep(position)


def check_tree(statement: Node) -> None:
    """Refuses what only the finished tree shows: depth made by several means together, and a signed integer's size."""
    level = children(statement)
    for _ in range(MAX_DEPTH + 1):
        for node in level:
            if isinstance(node, Literal) and isinstance(node.value, int) and node.value not in INTEGERS:
                raise too_large(node.position)
        level = [child for node in level for child in children(node)]
        if not level:
            return
    raise _too_deep(level[0].position)


def too_large(position: Position | None) -> DLSQLError:
    return DLSQLError("this number is too large", position, "Numbers have 64 bits. If it is text, put it in quotes.")


def _too_deep(position: Position | None) -> DLSQLError:
    return DLSQLError(
        f"the statement is nested more than {MAX_DEPTH} deep",
        position,
        "Use fewer brackets and operators inside one another; AND, OR and IN take any number side by side.",
    )
