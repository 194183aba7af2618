"""Paths on the mediator's machine that a statement names. Over HTTP, only some folders may be read."""

import os
from pathlib import Path

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError
from mediator.errors import ForbiddenError
from mediator.planner.expressions import Binder
from mediator.request import Request
from query_processor.storage.store import path_of_url


def readable_folders(request: Request) -> list[Path] | None:
    """None if the caller may read anything."""
    if not request.who.is_remote:
        return None
    config = request.library.config
    folders = (*(config.home / Path(folder).expanduser() for folder in config.import_folders), *request.readable)
    return [folder.resolve() for folder in folders]


def bind_files(node: tree.Expression, binder: Binder, request: Request) -> list[Path]:
    """One path, or a list of them."""
    value, folders = binder.value(node), readable_folders(request)
    paths = [_path(str(each)) for each in (value if isinstance(value, tuple) else (value,)) if each]
    for path in paths if folders is not None else ():
        if not any(Path(os.path.realpath(path)).is_relative_to(folder) for folder in folders or ()):
            advice = "List its folder under import_folders in dlserver.toml, or upload it."
            raise ForbiddenError("over HTTP, files are read only from the import folders", node.position, advice)
    return paths


def bind_file(node: tree.Expression, binder: Binder, request: Request) -> Path:
    """One ordinary file, which exists."""
    paths = bind_files(node, binder, request)
    if len(paths) != 1 or not os.path.isfile(paths[0]):  # noqa: PTH113  # it never raises
        raise DLSQLError(f"there is no file {binder.text(node)!r}", node.position)
    return paths[0]


def _path(given: str) -> Path:
    return path_of_url(given) if given.startswith("file://") else Path(os.path.expanduser(given)).absolute()  # noqa: PTH111
