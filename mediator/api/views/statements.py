"""Running one statement."""

import json
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse

from dlsql_grammar.errors import DLSQLError
from mediator.api.bodies import Body
from mediator.api.endpoints import json_response
from mediator.api.errors import TooLargeError
from mediator.api.reports import result_json
from mediator.execute import execute
from mediator.who import Who

LONGEST_STATEMENT = 1_000_000
LARGEST_BODY = 64 << 20
LARGEST_SIGNED_OUT_BODY = 256 << 10

_SHAPE = """Send JSON such as {"statement": "SELECT title FROM documents WHERE id = ?", "params": [7]}."""


class _Call(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    statement: str
    params: list[Any] | None = None


def run(request: HttpRequest, who: Who) -> HttpResponse:
    if who.name is None:
        body = Body(request, LARGEST_SIGNED_OUT_BODY, "With a token it may be larger.")
    else:
        body = Body(request, LARGEST_BODY, "Send several statements, or upload the documents as files.")
    call = _decoded(b"".join(body))
    if len(call.statement) > LONGEST_STATEMENT:
        message = f"the statement is longer than {LONGEST_STATEMENT:,} characters"
        raise TooLargeError(message, suggestion="Give long texts as parameters.")
    return json_response(result_json(execute(call.statement, who, call.params or ())))


def _decoded(body: bytes) -> _Call:
    """Python's own decoder takes half a surrogate pair and NaN, which then fare as they do in a local call."""
    try:
        return msgspec.convert(json.loads(body), _Call)
    except msgspec.ValidationError as error:
        raise DLSQLError(f"the request has the wrong shape: {error}", suggestion=_SHAPE) from None
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, json.JSONDecodeError) else "it is not UTF-8, or is nested too deep"
        raise DLSQLError(f"the request is not JSON: {cause}", suggestion=_SHAPE) from None
