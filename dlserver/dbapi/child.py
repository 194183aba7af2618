"""The link to a library that a child process holds open. As a program, this module is that child.

Calls and replies are pickled, as `multiprocessing` does: both ends are this code, and the pipes are theirs alone.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from dlserver.dbapi.errors import Error, OperationalError
from dlserver.dbapi.link import Answer


class ChildLink:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._turn = threading.Lock()
        self._start()

    def run(self, statement: str, parameters: list[object]) -> Answer:
        with self._turn:
            if self._child.poll() is not None:
                self._start()
            answer: Answer = self._call((statement, parameters, Path.cwd()))
            return answer

    def close(self) -> None:
        self._stop()

    def _start(self) -> None:
        packages = str(Path(__file__).parents[2])
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([packages, *filter(None, sys.path)])},
            start_new_session=True,  # a Ctrl-C between statements is not meant for it
        )
        self._stop = weakref.finalize(self, _stop, self._child)
        try:
            self._call(self._home)
        except Error:
            self._stop()
            raise

    def _call(self, message: object) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            _send(message, self._child.stdin)
            reply = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._stop()
            raise OperationalError("the library's process has ended; the next statement starts another") from None
        except BaseException:  # its reply would be taken for that of the next call
            self._child.send_signal(signal.SIGINT)
            self._stop()
            raise
        if isinstance(reply, Error):
            raise reply
        return reply


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:
        _send(None, child.stdin)  # the end of its input is not enough where a fork of ours holds the pipe too


def _send(message: object, pipe: IO[bytes] | None) -> None:
    assert pipe
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve(calls: IO[bytes], replies: IO[bytes]) -> None:
    from dlserver.dbapi.local import LocalLink

    try:
        link = LocalLink(pickle.load(calls))
    except Error as error:
        return _send(error, replies)
    _send(None, replies)
    while call := pickle.load(calls):
        statement, parameters, folder = call
        os.chdir(folder)  # for the paths in LOAD
        try:
            _send(link.run(statement, parameters), replies)
        except Error as error:
            _send(error, replies)
    return None


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt), os.fdopen(os.dup(1), "wb") as private_output:
        os.dup2(2, 1)  # so that nothing that is printed gets among the replies
        _serve(sys.stdin.buffer, private_output)
