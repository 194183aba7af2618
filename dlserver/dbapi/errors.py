"""The exceptions of PEP 249."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dlsql_grammar.errors import DLSQLError


class Warning(UserWarning):
    """A result was cut short, or a load left files out. It is issued by `warnings.warn`."""


class Error(Exception):
    """`line` and `column` count from 1. They and `suggestion` are None where there is none."""

    line: int | None = None
    column: int | None = None
    suggestion: str | None = None
    status: int | None = None
    """What the HTTP API answers to this error, also where the library is local."""


class InterfaceError(Error):
    """The driver was used wrongly, as after `close`."""


class DatabaseError(Error):
    pass


class DataError(DatabaseError):
    """A parameter has no equal in DLSQL, or the request is too large."""


class OperationalError(DatabaseError):
    """The library cannot be reached, the caller is not let in, or the statement did not finish."""


class IntegrityError(DatabaseError):
    """The statement conflicts with what the library holds."""


class InternalError(DatabaseError):
    """The fault is the server's."""


class ProgrammingError(DatabaseError):
    """The statement is wrong, or names something that does not exist."""


class NotSupportedError(DatabaseError):
    pass


_BY_STATUS: dict[int, type[DatabaseError]] = {
    400: ProgrammingError,
    404: ProgrammingError,
    409: IntegrityError,
    410: ProgrammingError,
    413: DataError,
    500: InternalError,
}


def translated(cause: "DLSQLError") -> DatabaseError:
    error = _BY_STATUS.get(cause.status, OperationalError)(str(cause))
    error.status, error.suggestion = cause.status, cause.suggestion
    if cause.position:
        error.line, error.column = cause.position.line, cause.position.column
    return error
