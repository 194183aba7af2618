"""A document's files. They are opened by the site's own code, and so under the same rules."""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header, quote_etag

from dlsql_grammar import tree
from dlsql_grammar.errors import did_you_mean, printable
from mediator.api.endpoints import json_response, require_curator
from mediator.api.queries import options_of, whole_number
from mediator.api.receiving import discard, new_folder, safe_path, save, upload_body
from mediator.api.reports import result_json
from mediator.catalog.records import File, Record
from mediator.errors import NotFoundError
from mediator.execute import execute
from mediator.library import current_library
from mediator.web.ranges import file_response
from mediator.web.views.documents import find_document, open_document
from mediator.web.visit import Visit
from mediator.who import Who


def listed(request: HttpRequest, who: Who, document_id: int) -> HttpResponse:
    record = _opened(request, who, document_id)
    files = [
        {key: getattr(file, key) for key in ("name", "version", "current", "checksum", "added")}
        | {"main": file.key == record.file, "bytes": file.size}
        for file in record.files
    ]
    return json_response({"files": files})


def download_main(request: HttpRequest, who: Who, document_id: int) -> HttpResponseBase:
    record = _opened(request, who, document_id)
    for file in record.files:
        if file.key == record.file:
            return _sent(request, file)
    raise NotFoundError(f"document {document_id} has no main file")


def download(request: HttpRequest, who: Who, document_id: int, name: str) -> HttpResponseBase:
    given = options_of(request, "version").get("version")
    version = None if given is None else whole_number("version", given)
    record = _opened(request, who, document_id)
    versions = [file for file in record.files if file.name == name]
    for file in versions:
        if file.current if version is None else file.version == version:
            return _sent(request, file)
    if versions:
        raise NotFoundError(f"{name!r} has no version {version}")
    advice = did_you_mean(name, (file.name for file in record.files))
    raise NotFoundError(f"document {document_id} has no file {name!r}", suggestion=advice)


def put(request: HttpRequest, who: Who, document_id: int, name: str) -> HttpResponse:
    """REPLACE FILE where the document has one of this name, and otherwise ADD FILE."""
    require_curator(who, "upload")
    options_of(request)
    body = upload_body(request)
    is_known = any(file.name == name for file in _opened(request, who, document_id).files)
    with new_folder() as folder:
        save(body, path := folder / safe_path(name))
        called, document, source = tree.Literal(name), tree.Literal(document_id), tree.Literal(path.as_uri())
        replacing = tree.ReplaceFile(called, document, source)
        adding = tree.AddFile(source, document, (tree.Option("name", called),))
        result = execute(replacing if is_known else adding, who, readable=(folder,))
    discard(folder)
    return json_response(result_json(result), status=200 if is_known else 201)


def _opened(request: HttpRequest, who: Who, document_id: int) -> Record:
    visit = Visit(request)
    visit.who = who
    return open_document(visit, find_document(visit, document_id))


def _sent(request: HttpRequest, file: File) -> HttpResponseBase:
    """As a download of no known type, so that no browser runs a script in it."""
    path = current_library().store.path(file.key)
    response = file_response(request, path, "application/octet-stream", quote_etag(file.key))
    response["Content-Disposition"] = content_disposition_header(True, printable(file.name)) or "attachment"
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response
