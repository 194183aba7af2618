"""One request's way into the library."""

from typing import Any, cast

from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from collector.values import clean_text
from dlsql_grammar import tree
from dlsql_grammar.printer import to_dlsql
from mediator.execute import execute
from mediator.result import Result
from mediator.who import Who

Row = dict[str, Any]


class Visit:
    """Runs statements as the visitor, and remembers them so that the page can show its DLSQL."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.who = Who.of(cast(User | AnonymousUser, request.user), is_remote=True)
        self._ran: list[tuple[tree.Statement, float]] = []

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
        return render(self.request, template, {"ran": ran, **context})
