"""Why a statement that is well formed may still not run. Each carries its HTTP status."""

from dlsql_grammar.errors import DLSQLError, Position
from mediator.who import Role


class ForbiddenError(DLSQLError):
    status = 403

    @classmethod
    def needing(cls, role: Role, deed: str, position: Position | None = None) -> "ForbiddenError":
        able = {Role.MANAGER: "a manager", Role.CURATOR: "a manager or a curator"}.get(role, "someone signed in")
        return cls(f"only {able} may {deed}", position, "Sign in as one." if role > Role.READER else None)


class NotFoundError(DLSQLError):
    status = 404


class ConflictError(DLSQLError):
    status = 409


class UnavailableError(DLSQLError):
    """A node, a collector, the catalog or the store did not do its part."""

    status = 503

    @classmethod
    def of_store(cls, fault: str) -> "UnavailableError":
        remedy = "REBUILD INDEX remakes a damaged bucket." if "segments/" in fault and "damaged" in fault else None
        return cls(fault, suggestion=remedy)


class DeadlineError(DLSQLError):
    status = 422


class CancelledError(DLSQLError):
    status = 409
