"""The store: immutable files under keys such as `segments/3f9a…`, shared by every part of a library."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote_to_bytes, urlsplit

_KEY = re.compile(r"[a-z]+/[0-9a-f]{32,64}")


class StoreError(Exception):
    """A stored file is missing, damaged, or of a format that this release does not know."""


@dataclass(frozen=True, slots=True)
class Stored:
    key: str
    size: int
    written: float


def new_key(kind: str) -> str:
    return f"{kind}/{uuid.uuid4().hex}"


class Store:
    """A store in a folder. A file appears whole or not at all, and is on the disk before its key is known."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, key: str) -> Path:
        """A local file with this key's bytes."""
        path = self._place(key)
        if not path.exists():
            raise StoreError(f"{key} is missing from the store in {self.folder}")
        return path

    def put(self, kind: str, chunks: Iterable[bytes | memoryview]) -> str:
        key = new_key(kind)
        with self.writing(key) as file:
            file.writelines(chunks)
        return key

    @contextmanager
    def writing(self, key: str) -> Iterator[BinaryIO]:
        path = self._place(key)
        draft = self._place(new_key("drafts"))
        for folder in (path.parent, draft.parent):
            _make_folder(folder)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        sync_folder(path.parent)

    def delete(self, key: str) -> None:
        self._place(key).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[Stored]:
        return self.of_kind("*")

    def of_kind(self, kind: str) -> Iterator[Stored]:
        for path in self.folder.glob(f"{kind}/*/*"):
            key = f"{path.parent.parent.name}/{path.name}"
            if _KEY.fullmatch(key):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    yield Stored(key, status.st_size, status.st_mtime)

    def _place(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise StoreError(f"{key!r} is not a key of the store")
        kind, name = key.split("/")
        return self.folder / kind / name[:2] / name


class LocalCopies(Store):
    """A node's own folder: it copies from the library's store whatever it is asked for and lacks."""

    def __init__(self, folder: Path, origin: Store) -> None:
        super().__init__(folder)
        self.origin = origin

    def path(self, key: str) -> Path:
        if not self._place(key).exists():
            with self.origin.path(key).open("rb") as original, self.writing(key) as copy:
                shutil.copyfileobj(original, copy)
        return self._place(key)


def open_store(url: str) -> Store:
    """The store at a `file://` URL or a plain path."""
    scheme = urlsplit(url).scheme
    if scheme not in ("", "file"):
        raise StoreError(f"cannot use a store at {scheme}://. Give a folder, or a file:// URL")
    return Store(path_of_url(url) if scheme else Path(url))


def path_of_url(url: str) -> Path:
    """The reverse of `Path.as_uri`, which is how a path that is not UTF-8 travels in JSON."""
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(url).path)))


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
