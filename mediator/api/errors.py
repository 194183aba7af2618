"""Why a request is refused before any statement runs."""

from dlsql_grammar.errors import DLSQLError


class TokenNeededError(DLSQLError):
    status = 401


class WrongMethodError(DLSQLError):
    status = 405


class TooLargeError(DLSQLError):
    status = 413


class TooOftenError(DLSQLError):
    status = 429

    def __init__(self, limit: int, seconds: int) -> None:
        message = f"signed-out callers may send {limit:,} requests a minute from one address"
        super().__init__(message, suggestion=f"Try again in {seconds} s, or sign in, or send a token.")
        self.seconds = seconds


class ServerError(DLSQLError):
    status = 500
