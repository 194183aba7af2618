"""dlserver, a parallel digital library server. As a module it is a PEP 249 driver: start with `connect`."""

from dlserver.dbapi.connection import Connection, connect
from dlserver.dbapi.cursor import Cursor
from dlserver.dbapi.errors import (
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    Warning,
)
from dlserver.dbapi.values import (
    BINARY,
    DATETIME,
    LIST,
    NUMBER,
    ROWID,
    STRING,
    Binary,
    Date,
    DateFromTicks,
    Time,
    TimeFromTicks,
    Timestamp,
    TimestampFromTicks,
)

apilevel = "2.0"
paramstyle = "qmark"
threadsafety = 2
"""Threads may share a connection, but not a cursor."""

__all__ = [
    "BINARY",
    "DATETIME",
    "LIST",
    "NUMBER",
    "ROWID",
    "STRING",
    "Binary",
    "Connection",
    "Cursor",
    "DataError",
    "DatabaseError",
    "Date",
    "DateFromTicks",
    "Error",
    "IntegrityError",
    "InterfaceError",
    "InternalError",
    "NotSupportedError",
    "OperationalError",
    "ProgrammingError",
    "Time",
    "TimeFromTicks",
    "Timestamp",
    "TimestampFromTicks",
    "Warning",
    "apilevel",
    "connect",
    "paramstyle",
    "threadsafety",
]
