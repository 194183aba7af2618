"""Reading a request's body, up to a limit."""

from collections.abc import Iterator

from django.http import HttpRequest

from dlsql_grammar.errors import DLSQLError
from mediator.api.errors import TooLargeError

_CHUNK_BYTES = 1 << 18


class Body:
    """One that declares too great a length is refused unread; one sent in chunks, as soon as it has grown to that."""

    def __init__(self, request: HttpRequest, most_bytes: int, advice: str) -> None:
        self._too_large = TooLargeError(f"the request is larger than {_size(most_bytes)}", suggestion=advice)
        self._most_bytes = most_bytes
        self._received = 0
        declared = request.headers.get("Content-Length", "")
        self._declared = int(declared) if declared.isdecimal() else 0
        if self._declared > most_bytes:
            raise self._too_large
        is_chunked = not declared and request.META.get("wsgi.input_terminated")  # which Django takes for empty
        self._stream = request.META["wsgi.input"] if is_chunked else request

    def read(self, size: int) -> bytes:
        try:
            chunk: bytes = self._stream.read(size)
        except OSError:
            raise _cut_short() from None
        self._received += len(chunk)
        if self._received > self._most_bytes:
            raise self._too_large
        if not chunk and self._received < self._declared:
            raise _cut_short()
        return chunk

    def __iter__(self) -> Iterator[bytes]:
        return iter(lambda: self.read(_CHUNK_BYTES), b"")


def _cut_short() -> DLSQLError:
    return DLSQLError("the request broke off before its end")


def _size(count: int) -> str:
    return f"{count >> 20:,} MB" if count >> 20 else f"{count >> 10:,} KB"
