"""Opening a connection, and choosing its link."""

import os
import re
from collections.abc import Iterable
from typing import Self

from dlserver.dbapi import errors
from dlserver.dbapi.cursor import Cursor
from dlserver.dbapi.link import Link


def connect(home_or_url: str | os.PathLike[str] | None = None, token: str | None = None) -> "Connection":
    """Open the library in a home folder (by default DLSERVER_HOME) as its manager, or the one served at a URL.

    At a URL, statements run as the owner of `token`, and without one as a signed-out visitor.
    """
    if isinstance(home_or_url, str) and "://" in home_or_url:
        from dlserver.dbapi.remote import RemoteLink

        return Connection(RemoteLink(home_or_url, token))
    if isinstance(home_or_url, str) and re.fullmatch(r"[\w.-]+:\d+/?", home_or_url):
        raise errors.InterfaceError(f"{home_or_url} looks like a server's address. Did you mean http://{home_or_url}?")
    if token is not None:
        raise errors.InterfaceError("a token goes with a URL, which starts with http:// or https://")
    from dlserver.dbapi.local import open_home

    return Connection(open_home(home_or_url))


class Connection:
    """Each statement commits by itself, so there is never a transaction open. A `with` block closes it."""

    Warning = errors.Warning
    Error = errors.Error
    InterfaceError = errors.InterfaceError
    DatabaseError = errors.DatabaseError
    DataError = errors.DataError
    OperationalError = errors.OperationalError
    IntegrityError = errors.IntegrityError
    InternalError = errors.InternalError
    ProgrammingError = errors.ProgrammingError
    NotSupportedError = errors.NotSupportedError

    def __init__(self, link: Link) -> None:
        self._link: Link | None = link

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def autocommit(self) -> bool:
        return True

    @autocommit.setter
    def autocommit(self, wanted: bool) -> None:
        if not wanted:
            raise errors.NotSupportedError("each statement commits by itself; UNDO reverses one")

    def open_link(self) -> Link:
        if self._link is None:
            raise errors.InterfaceError("the connection is closed")
        return self._link

    def cursor(self) -> Cursor:
        self.open_link()
        return Cursor(self)

    def execute(self, statement: str, parameters: Iterable[object] | None = None) -> Cursor:
        """On a new cursor, as in sqlite3."""
        return Cursor(self).execute(statement, parameters)

    def executemany(self, statement: str, parameter_sets: Iterable[Iterable[object]]) -> Cursor:
        return Cursor(self).executemany(statement, parameter_sets)

    def commit(self) -> None:
        """There is nothing left to commit."""
        self.open_link()

    def rollback(self) -> None:
        """Takes nothing back: a statement that failed has changed nothing, and UNDO reverses one that did not.

        It raises no NotSupportedError, as pandas and connection pools call it after any error.
        """
        self.open_link()

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()
