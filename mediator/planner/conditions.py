"""Binding WHERE: words go to the index, and everything else becomes a test of columns."""

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError
from mediator.planner.expressions import Binder
from query_processor.query import wording
from query_processor.query.conditions import Condition, Test, all_of, any_of, negation
from query_processor.query.expressions import Call, Expression
from query_processor.search.snapshot import Snapshot

MAX_DISTANCE = 1_000_000


def bind_condition(node: tree.Expression, binder: Binder, snapshot: Snapshot) -> Condition:
    def bound(node: tree.Expression) -> Condition:
        match node:
            case tree.And(operands):
                return all_of(map(bound, operands))
            case tree.Or(operands):
                return any_of(map(bound, operands))
            case tree.Not(operand):
                return negation(bound(operand))
            case tree.Contains(column) | tree.Matches(column) if column.name in snapshot.searchable:
                return _words(node, snapshot.searchable[column.name], binder, snapshot)
            case _:
                return _tests(binder.truth(node))

    return bound(node)


def _tests(expression: Expression) -> Condition:
    """A conjunction is taken apart, since a node tests one column at a time most quickly."""
    if isinstance(expression, Call) and expression.function == "and":
        return all_of(map(_tests, expression.arguments))
    return Test(expression)


def _words(node: tree.Contains | tree.Matches, places: wording.Places, binder: Binder, snapshot: Snapshot) -> Condition:
    text = binder.text(node.text)
    if isinstance(node, tree.Matches):
        return wording.search_box(text, places, snapshot.search_box_fields, snapshot.completions)
    if node.mode is not tree.Mode.NEAR:
        translate = {
            tree.Mode.ALL: wording.all_words,
            tree.Mode.ANY: wording.any_word,
            tree.Mode.PHRASE: wording.phrase,
        }
        return translate[node.mode](text, places)
    if node.distance is None:
        raise DLSQLError("NEAR needs a distance", node.position, "Write NEAR(5).")
    return wording.near(text, places, min(binder.count(node.distance), MAX_DISTANCE))
