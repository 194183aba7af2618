"""What holds at every address of the API: who the caller is, their rate, and errors as JSON."""

import logging
from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from dlsql_grammar.errors import DLSQLError
from mediator.accounts.callers import BadTokenError, caller
from mediator.api.errors import ServerError, TokenNeededError, TooOftenError, WrongMethodError
from mediator.api.rates import count_signed_out
from mediator.errors import NotFoundError, UnavailableError, require
from mediator.formats import json_line
from mediator.who import ANONYMOUS, Role, Who
from query_processor.storage.store import StoreError

View = Callable[..., HttpResponseBase]
"""Takes the request, the caller, and the parts of the address."""

_HOW_TO_SEND = "Send the header `Authorization: Bearer TOKEN`. CREATE TOKEN FOR 'name' makes a token."

logger = logging.getLogger(__name__)


def endpoint(**views: View) -> View:
    """From a view for each method. No cookie counts here, so no other site can act in a reader's name."""
    if "GET" in views:
        views["HEAD"] = views["GET"]

    @csrf_exempt
    def answer(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        who = ANONYMOUS
        try:
            who = _admitted(request)
            if view := views.get(request.method or ""):
                return view(request, who, **parts)
            response = error_response(WrongMethodError(f"this address takes {' or '.join(views)}"))
            response["Allow"] = ", ".join(views)
        except Exception as error:
            response = error_response(_as_told_to(who, error))
        return response

    return answer


@csrf_exempt
def nowhere(_: HttpRequest) -> HttpResponse:
    return error_response(NotFoundError("the API has no such address", suggestion="/api/v1/ lists those that it has."))


def require_curator(who: Who, deed: str) -> None:
    if who.name is None:
        raise TokenNeededError(f"only a manager or a curator may {deed}", suggestion=_HOW_TO_SEND)
    require(who, Role.CURATOR, deed)


def json_response(value: object, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{json_line(value)}\n".encode(errors="replace"), "application/json", status)


def error_response(error: DLSQLError) -> HttpResponse:
    line, column = (error.position.line, error.position.column) if error.position else (None, None)
    told = {"message": error.message, "line": line, "column": column, "suggestion": error.suggestion}
    response = json_response({"error": told}, error.status)
    if error.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if isinstance(error, TooOftenError):
        response["Retry-After"] = error.seconds
    return response


def _admitted(request: HttpRequest) -> Who:
    request.user = AnonymousUser()
    scheme = request.headers.get("Authorization", "").strip().partition(" ")[0].lower()
    try:
        if scheme not in ("", "bearer", "basic"):  # the last is meant for a proxy
            raise BadTokenError("the header Authorization holds no bearer token", suggestion=_HOW_TO_SEND)
        who = caller(request)
    except BadTokenError:
        count_signed_out(request)
        raise
    if who.name is None:
        count_signed_out(request)
    return who


def _as_told_to(who: Who, error: Exception) -> DLSQLError:
    if isinstance(error, OperationalError | InterfaceError):
        connection.close()
    if isinstance(error, UnavailableError | OperationalError | InterfaceError | StoreError | OSError):
        logger.error("%s", error)
        if not who.is_manager:  # the message can name the server's folders and hosts
            return UnavailableError("a part of the server does not answer", suggestion="Its log names the part.")
        return error if isinstance(error, UnavailableError) else UnavailableError(str(error))
    if isinstance(error, DLSQLError):
        return error
    logger.error("The API failed.", exc_info=error)
    return ServerError("the fault is the server's", suggestion="Its log has the details.")
