"""Sending files to a server to be loaded, as one form that is read from the disk while it goes out."""

import json
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from collector.sources import Source, refusal_for
from dlserver.dbapi.client import Client
from dlsql_grammar.errors import DLSQLError
from mediator.request import Observer
from mediator.result import Result

_CHUNK_BYTES = 1 << 18
_IN_QUOTES = str.maketrans({"\\": "\\\\", '"': '\\"', "\r": " ", "\n": " "})


@dataclass(frozen=True, slots=True)
class _Part:
    head: bytes
    source: Source | None = None
    size: int = 0
    """Of the source, whose bytes follow the head."""


def upload(client: Client, sources: Iterable[Source], options: Mapping[str, str], observer: Observer) -> Result:
    """Returns when the server has loaded them."""
    started, boundary = time.perf_counter(), secrets.token_hex(16)
    parts = [*_parts(sources, boundary), _Part(f"\r\n--{boundary}--\r\n".encode())]
    headers = {
        "Content-Type": f"multipart/form-data; boundary={boundary}",
        "Content-Length": str(sum(len(part.head) + part.size for part in parts)),
    }
    answer = client.call("POST", f"uploads?{urlencode(options)}", _sent(parts, observer), headers)
    return replace(client.result_of(answer, observer), elapsed_ms=1000 * (time.perf_counter() - started))


def _parts(sources: Iterable[Source], boundary: str) -> Iterator[_Part]:
    def head(disposition: str, value: str = "") -> bytes:
        return f"\r\n--{boundary}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n{value}".encode()

    last_origin = ""
    yield _Part(head('name="folder"', last_origin))  # a form cannot be empty
    for source in sources:
        size, refusal = _measured(source)
        if refusal:
            yield _Part(head('name="unsent"', json.dumps([source.shown, refusal], ensure_ascii=False)))
            continue
        name = "/".join((*source.folders, source.name))
        if (origin := source.shown.removesuffix(name)) != last_origin:
            yield _Part(head('name="folder"', last_origin := origin))
        yield _Part(head(f'name="file"; filename="{name.translate(_IN_QUOTES)}"'), source, size)


def _measured(source: Source) -> tuple[int, str | None]:
    if source.refusal:
        return 0, source.refusal
    try:
        with source.path.open("rb") as file:
            return file.seek(0, 2), None
    except OSError as error:
        return 0, refusal_for(error)


def _sent(parts: list[_Part], observer: Observer) -> Iterator[bytes]:
    done, total = 0, sum(part.source is not None for part in parts)
    for part in parts:
        yield part.head
        if part.source:
            observer.progress("Sending", done, total)
            yield from _content(part.source, part.size)
            done += 1


def _content(source: Source, size: int) -> Iterator[bytes]:
    """The form's length has been declared, so a file that is no longer as it was ends the upload."""
    try:
        with source.path.open("rb") as file:
            while size and (chunk := file.read(min(size, _CHUNK_BYTES))):
                size -= len(chunk)
                yield chunk
            if not size and not file.read(1):
                return
        cause = "it changed while it was being sent"
    except OSError as error:
        cause = refusal_for(error)
    raise DLSQLError(f"nothing was loaded, because of {source.shown}: {cause}", suggestion="Run the command again.")
