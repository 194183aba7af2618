"""Finding the programs of PostgreSQL and Redis, which packages often leave off the PATH."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from dlserver.home import SetupError

_HOMEBREW = ("/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew")
_POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    *(f"{prefix[1:]}/opt/postgresql*/bin" for prefix in _HOMEBREW),
)


def redis_server() -> str:
    path = os.pathsep.join([*os.get_exec_path(), *(f"{prefix}/bin" for prefix in _HOMEBREW)])
    if found := shutil.which("redis-server", path=path) or shutil.which("valkey-server", path=path):
        return str(Path(found).absolute())
    raise SetupError("Redis is not installed. Run `apt install redis-server` or `brew install redis`.")


def postgres_folder(version: str | None = None) -> Path:
    """The folder of `initdb` and `postgres`. Data can be opened only by the major version that wrote it."""
    for folder in _postgres_folders():
        is_complete = all(os.access(folder / name, os.X_OK) for name in ("initdb", "postgres"))
        if is_complete and version in (None, _major_version(folder)):
            return folder
    name, apt, brew = (f"{mark}{version}" if version else "" for mark in " -@")
    raise SetupError(
        f"PostgreSQL{name} is not installed. Run `apt install postgresql{apt}` or `brew install postgresql{brew}`."
    )


def _postgres_folders() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if pg_config := shutil.which("pg_config"):
        yield Path(_output(pg_config, "--bindir"))
    for pattern in _POSTGRES_FOLDERS:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _major_version(folder: Path) -> str:
    found = re.search(r"\d+", _output(folder / "postgres", "--version"))
    return found[0] if found else ""


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, cwd="/", check=False).stdout.strip()
