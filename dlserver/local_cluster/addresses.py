"""Where the cluster's PostgreSQL and Redis listen, and their passwords."""

import os
import secrets
import socket
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from dlserver.home import SetupError
from query_processor.storage.store import sync_folder

HOST = "127.0.0.1"
USER = "dlserver"


class Address(Struct, frozen=True):
    port: int
    password: str

    @classmethod
    def new(cls) -> Self:
        return cls(_bound(0), secrets.token_hex(24))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError):
            raise SetupError(f"{path} is missing or damaged. Restore it from a backup of the home.") from None

    def write(self, path: Path) -> None:
        write_secret(path, msgspec.json.encode(self).decode())

    def elsewhere(self) -> Self:
        return type(self)(_bound(0), self.password)

    def or_elsewhere(self) -> Self:
        """The same if its port is free, so that running programs find the service again."""
        try:
            _bound(self.port)
        except OSError:
            return self.elsewhere()
        return self


def write_secret(path: Path, text: str) -> None:
    """For its owner alone. It appears whole, and is on the disk when this returns."""
    draft = path.with_name(f"{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)


def _bound(port: int) -> int:
    with socket.create_server((HOST, port)) as server:
        return int(server.getsockname()[1])
