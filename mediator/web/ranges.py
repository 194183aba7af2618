"""Sending a file, whole or in part, so that a viewer can show one page before it has the rest."""

import re
from collections.abc import Iterator
from pathlib import Path

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

_ONE_RANGE = re.compile(r"bytes=([0-9]{0,19})-([0-9]{0,19})")
_CHUNK_BYTES = 1 << 18


def file_response(request: HttpRequest, path: Path, content_type: str, etag: str) -> HttpResponseBase:
    if unchanged := get_conditional_response(request, etag):
        return unchanged
    size = path.stat().st_size
    is_same_file = request.headers.get("If-Range", etag) == etag
    part = _asked_part(request.headers.get("Range", ""), size) if is_same_file else None
    if part is not None and not part:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    sent = part or range(size)
    headers = {"Accept-Ranges": "bytes", "Content-Length": str(len(sent)), "ETag": etag}
    if part:
        headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}"
    chunks = () if request.method == "HEAD" else _chunks(path, sent)
    return StreamingHttpResponse(chunks, content_type, status=206 if part else 200, headers=headers)


def _asked_part(header: str, size: int) -> range | None:
    """Empty if it lies past the end. None for anything but one well-formed range: HTTP lets us send the whole."""
    found = _ONE_RANGE.fullmatch(header)
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(size - int(last), 0), size) if last else None
    if not last:
        return range(int(first), size)
    return range(int(first), min(int(last) + 1, size)) if int(first) <= int(last) else None


def _chunks(path: Path, part: range) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(part.start)
        for start in part[::_CHUNK_BYTES]:
            yield file.read(min(_CHUNK_BYTES, part.stop - start))
