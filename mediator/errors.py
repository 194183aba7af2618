"""Why a statement that is well formed may still not run. Each carries its HTTP status."""

from dlsql_grammar.errors import DLSQLError


class ForbiddenError(DLSQLError):
    status = 403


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
