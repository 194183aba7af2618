"""SELECT and EXPLAIN."""

from collections.abc import Iterator
from contextlib import contextmanager

from dlsql_grammar import tree
from mediator.errors import DeadlineError
from mediator.planner.explain import explain
from mediator.planner.select import Selection
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result
from mediator.who import Role
from query_processor.deadline import TimeUpError, within


@statement(tree.Select, needs=Role.VISITOR, writes=False)
def select(node: tree.Select, request: Request) -> Result:
    if not request.who.is_remote:
        return Selection(request).result(node)
    with _deadline(request):
        return Selection(request).result(node, request.library.config.row_limit)


@statement(tree.Explain, needs=Role.VISITOR, writes=False)
def explain_select(node: tree.Explain, request: Request) -> Result:
    with _deadline(request):
        return explain(node, Selection(request))


@contextmanager
def _deadline(request: Request) -> Iterator[None]:
    seconds = request.library.config.query_seconds
    try:
        with within(seconds if request.who.is_remote else None):
            yield
    except TimeUpError:
        advice = "Narrow it, or run it with `dlserver sql`, which has no deadline."
        raise DeadlineError(
            f"the query was stopped at its deadline of {seconds:g} seconds", suggestion=advice
        ) from None
