"""Shorthand for the syntax trees that pages build. A visitor's text only ever becomes a literal."""

from collections.abc import Iterable

from dlsql_grammar import tree
from query_processor.document import MAX_ELEMENTS

NAMING = ("title", "filename", "identifier")
"""A document is called by the first of these that it has."""
DOCUMENT_CARD = ("id", *NAMING, "authors", "year", "class", "pages", "format")
"""Those that every library has."""
ELEMENT_ENTRY = ("id", "document", "kind", "heading", "level", "first_page", "last_page", "format")
SNIPPET = ("snippet", "snippet_marks")

NEWEST_FIRST = (tree.Order(tree.Column("id"), descending=True),)
USED_FIELDS = tree.Select(
    (tree.Item(tree.Column("name")), tree.Item(tree.Column("facet"))), "fields", where=tree.Column("used")
)


def select(
    columns: Iterable[str],
    relation: str,
    *conditions: tree.Expression,
    in_class: str = "",
    order_by: tuple[tree.Order, ...] = (),
    limit: int | None = None,
    offset: int = 0,
) -> tree.Select:
    return tree.Select(
        tuple(tree.Item(tree.Column(name)) for name in columns),
        relation,
        _classes(in_class),
        _all_of(conditions),
        order_by=order_by,
        limit=None if limit is None else tree.Literal(limit),
        offset=tree.Literal(offset) if offset else None,
    )


def count_by(column: str, relation: str, *conditions: tree.Expression, in_class: str = "") -> tree.Select:
    key = tree.Column(column)
    items = tree.Item(key), tree.Item(tree.Call("count"))
    return tree.Select(items, relation, _classes(in_class), _all_of(conditions), group_by=(key,))


def equals(column: str, value: tree.Value) -> tree.Expression:
    return tree.Comparison("=", tree.Column(column), tree.Literal(value))


def one_of(column: str, values: Iterable[tree.Value]) -> tree.Expression:
    return tree.In(tree.Column(column), tuple(map(tree.Literal, values)))


def matches(query: str) -> tree.Expression:
    return tree.Matches(tree.Column("text"), tree.Literal(query))


def element_id(document_id: int, number: int) -> int:
    return document_id * (MAX_ELEMENTS + 1) + number


def element_address(identity: int) -> tuple[int, int]:
    """Its document's id, and its number there."""
    return divmod(identity, MAX_ELEMENTS + 1)


def _classes(path: str) -> tuple[tree.Expression, ...]:
    return (tree.Literal(path),) if path else ()


def _all_of(conditions: tuple[tree.Expression, ...]) -> tree.Expression | None:
    return tree.And(conditions) if len(conditions) > 1 else next(iter(conditions), None)
