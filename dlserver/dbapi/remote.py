"""The link to a library that is served over HTTP."""

from dlserver.dbapi.client import Client
from dlserver.dbapi.errors import translated
from dlserver.dbapi.link import Answer
from dlsql_grammar.errors import DLSQLError
from mediator.request import Notices


class RemoteLink:
    def __init__(self, url: str, token: str | None) -> None:
        """A wrong address or token is told now, rather than at the first statement."""
        try:
            self._client = Client(url, token)
        except DLSQLError as error:
            raise translated(error) from None
        self.run("SELECT name FROM fields LIMIT 0", [])

    def run(self, statement: str, parameters: list[object]) -> Answer:
        notices = Notices()
        try:
            return Answer.of(self._client.execute(statement, parameters, notices), notices.messages)
        except DLSQLError as error:
            raise translated(error) from None

    def close(self) -> None:
        self._client.close()
