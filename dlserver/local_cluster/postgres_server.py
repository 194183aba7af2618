"""The cluster's own PostgreSQL."""

import os
import pwd
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg2

from dlserver.home import SetupError
from dlserver.local_cluster.addresses import HOST, USER, Address, write_secret
from dlserver.local_cluster.daemons import Daemon
from dlserver.local_cluster.programs import postgres_folder

_OPEN_FILES = Path("/proc/self/fd")


class PostgresServer:
    def __init__(self, folder: Path) -> None:
        self.daemon = Daemon(folder, signal.SIGINT)  # on SIGTERM it would wait for its clients to leave
        self._address = folder / "address.json"
        self._files = folder / "files"
        """All that the server's account owns."""

    @property
    def url(self) -> str:
        return _url(Address.read(self._address))

    def create(self) -> None:
        """Empty, in place of whatever was there."""
        self.erase()
        self._files.mkdir(mode=0o700, parents=True)
        address, password = Address.new(), self._files / "password"
        address.write(self._address)
        write_secret(password, address.password)
        if account := _account():
            for path in (password, self._files):
                os.chown(path, account.pw_uid, account.pw_gid)
        with self._as_its_account() as (files, options):
            command = [str(postgres_folder() / "initdb"), f"--pgdata={files}/data", f"--pwfile={files}/password"]
            command += [f"--username={USER}", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False, **options)
        password.unlink()
        if done.returncode:
            raise SetupError(f"PostgreSQL could not make its database: {done.stderr.strip()}")

    def start(self) -> str:
        """Its URL, once it answers."""
        address = Address.read(self._address)
        if not self.daemon.pid:
            address = address.or_elsewhere()
            address.write(self._address)
        return self._start_at(address)

    def start_unannounced(self) -> str:
        """On a port that no other program knows, so that nobody else can write."""
        return self._start_at(Address.read(self._address).elsewhere())

    def answers(self) -> bool:
        return self.daemon.pid is not None and _answers(self.url)

    def erase(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._files)
        self._address.unlink(missing_ok=True)

    def _start_at(self, address: Address) -> str:
        data = self._files / "data"
        programs = postgres_folder((data / "PG_VERSION").read_text().strip())
        if not self.daemon.pid:
            (data / "postmaster.pid").unlink(missing_ok=True)  # after a reboot, its pid may be another program's
        with self._as_its_account() as (files, options):
            command = [str(programs / "postgres"), "-D", f"{files}/data", "-h", HOST, "-k", ""]
            self.daemon.ensure(command, {"PGPORT": str(address.port), "LC_ALL": "C"}, **options)
        self.daemon.wait_until(lambda: _answers(_url(address)))
        return _url(address)

    @contextmanager
    def _as_its_account(self) -> Iterator[tuple[Path, dict[str, Any]]]:
        """The path by which the server reaches its files, and the options to start it with.

        Another account may be unable to enter the folders above. It is handed its own folder already open, and
        goes in through /proc, so no permission has to change.
        """
        if not (account := _account()):
            yield self._files, {}
            return
        descriptor = os.open(self._files, os.O_RDONLY)
        options = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": [], "cwd": "/"}
        try:
            path = _OPEN_FILES / str(descriptor) if _OPEN_FILES.is_dir() else self._files
            yield path, options | {"pass_fds": (descriptor,)}
        finally:
            os.close(descriptor)


def _account() -> pwd.struct_passwd | None:
    """Whom to run it as, if not as ourselves: PostgreSQL refuses root."""
    if os.geteuid() != 0:
        return None
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise SetupError("PostgreSQL does not run as root. Add an account named postgres, or run this as another user.")


def _url(address: Address) -> str:
    return f"postgresql://{USER}:{address.password}@{HOST}:{address.port}/postgres"


def _answers(url: str) -> bool:
    try:
        psycopg2.connect(url, connect_timeout=3).close()
    except psycopg2.OperationalError:
        return False
    return True
