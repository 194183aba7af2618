"""One request's way into the library."""

from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from collector.values import clean_text
from dlsql_grammar import tree
from dlsql_grammar.printer import to_dlsql
from mediator.accounts.callers import caller
from mediator.execute import execute
from mediator.result import Result
from mediator.web.selects import USED_FIELDS

Row = dict[str, Any]


class Visit:
    """Runs statements as the visitor, and remembers them so that the page can show its DLSQL."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.who = caller(request)
        self._ran: list[tuple[tree.Statement, float]] = []

    @cached_property
    def fields(self) -> list[Row]:
        return self.rows(USED_FIELDS)

    def parameter(self, name: str) -> str:
        """From the query string, on one line; empty if it is absent."""
        return " ".join(clean_text(self.request.GET.get(name, "")).split())

    def run(self, statement: tree.Statement) -> Result:
        result = execute(statement, self.who)
        self._ran.append((statement, result.elapsed_ms))
        return result

    def rows(self, select: tree.Select) -> list[Row]:
        return self.run(select).dicts()

    def render(self, template: str, **context: object) -> HttpResponse:
        ran = [(to_dlsql(statement), milliseconds) for statement, milliseconds in self._ran]
        return render(self.request, template, {"ran": ran, "who": self.who, **context})
