"""Processes that outlive the command that starts them, each with a folder and a log.

A daemon inherits a lock on its `process.json`, and so holds it for exactly as long as it lives. A pid is believed
only while that lock is held: one that was reused after a crash or a reboot is never signalled.
"""

import fcntl
import hashlib
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dlserver.home import SetupError

_START_SECONDS = 180
_STOP_SECONDS = 20
_POLL_SECONDS = 0.03


class Daemon:
    def __init__(self, folder: Path, stop_signal: signal.Signals = signal.SIGTERM) -> None:
        self.folder = folder
        self.name = folder.name
        self.log = folder / "log"
        self.stop_signal = stop_signal
        self._record = folder / "process.json"

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        return self._running().get("pid")

    def ensure(self, command: Sequence[str], settings: Mapping[str, str], **options: Any) -> None:
        """Start it, unless it is running with these settings, which are added to its environment."""
        digest = hashlib.sha256(json.dumps(settings).encode()).hexdigest()
        if self._running().get("settings") == digest:
            return
        stop([self])
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._record.open("w") as record, self.log.open("ab") as log:
            fcntl.flock(record, fcntl.LOCK_EX)
            options = {"cwd": self.folder} | options | {"pass_fds": (record.fileno(), *options.get("pass_fds", ()))}
            process = subprocess.Popen(
                command,
                env={**os.environ, **settings},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
            json.dump({"pid": process.pid, "settings": digest}, record)

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            if self.pid is None or time.monotonic() > deadline:
                last_words = self.log.read_text(errors="replace").strip().splitlines()[-3:]
                raise SetupError("\n  ".join([f"{self.name} did not start. Its log, {self.log}, ends:", *last_words]))
            time.sleep(_POLL_SECONDS)

    def signal(self, number: int) -> None:
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def _running(self) -> dict[str, Any]:
        with suppress(FileNotFoundError, ValueError), self._record.open() as record:
            try:
                fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return dict(json.load(record))
        return {}


def stop(daemons: Iterable[Daemon]) -> None:
    """All at once. Those that do not stop when asked are killed."""
    running = list(daemons)
    for by_force in (False, True):
        for daemon in running:
            daemon.signal(signal.SIGKILL if by_force else daemon.stop_signal)
            daemon.signal(signal.SIGCONT)
        deadline = time.monotonic() + _STOP_SECONDS
        while (running := [daemon for daemon in running if daemon.pid]) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
    if running:
        raise SetupError(f"{running[0].name} (process {running[0].pid}) does not stop")
