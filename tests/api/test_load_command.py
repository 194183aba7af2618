import re
import signal
import socket
import subprocess
import sys

import pytest

from collector.sources import find_files
from dlserver.dbapi.client import Client
from dlserver.dbapi.sending import upload
from dlsql_grammar.errors import DLSQLError
from mediator.request import Observer
from tests.api.serving import UPLOAD_BYTES
from tests.support.command_line import ROOT


def told(done):
    """Without what depends on the time taken."""
    lines = (done.stderr + done.stdout).splitlines()
    return sorted(re.sub(r" \([0-9.]+ s\)", "", line) for line in lines if not line.startswith("["))


def test_a_remote_load_says_and_does_what_a_local_one_does(served, cli, tmp_path, shelf):
    files = {
        'in/night/"a" \\ b;c.txt': f"Owls\n\n{shelf}",
        "in/night/caf\udce9.txt": f"Bats\n\n{shelf}",
        "in/night/empty.txt": "",
        "in/day/list.jsonl": f'{{"title": "Larks {shelf}", "wings": 2}}\nnot JSON\n',
        "in/.hidden.txt": "Passed over",
        "other/night/empty.txt": "",
        "other/again.txt": f"Owls\n\n{shelf}",
        "single.txt": f"Wrens\n\n{shelf}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    paths = [tmp_path / name for name in ("in", "other", "single.txt", "missing")]
    load = ("load", *paths, "--class", shelf, "--classes-from-folders")
    remote = cli.run(*load, "--server", served.url, "--token", served.tokens["curator"], status=1)
    assert not cli.home.exists()
    assert told(remote) == told(cli.run(*load, status=1))
    select = f"SELECT title, filename, class FROM documents IN CLASS '{shelf}'"
    assert served.rows(select) == cli.rows(select)


def test_it_needs_neither_django_nor_the_kernels(served, cli, tmp_path):
    (folder := tmp_path / "nothing").mkdir()
    program = "import sys; from dlserver.cli import main; print(main(), {'django', 'numba'} & set(sys.modules))"
    environment = cli.environment | {"DLSERVER_TOKEN": served.tokens["manager"]}
    command = [sys.executable, "-c", program, "load", folder, "--server", served.url]
    printed = subprocess.check_output(command, env=environment, cwd=ROOT, text=True)
    assert "no files were found" in printed
    assert printed.endswith("0 set()\n")


def test_watch_sends_each_file_that_appears(served, cli, tmp_path, shelf):
    (folder := tmp_path / "in" / shelf).mkdir(parents=True)
    (folder / "a.txt").write_text(f"Owls\n\n{shelf}")
    cli.environment["DLSERVER_TOKEN"] = served.tokens["curator"]
    load = ("load", folder.parent, "--watch", "--classes-from-folders", "--server", served.url)
    with cli.start(*load, stdout=subprocess.PIPE) as watching:
        try:
            assert watching.stdout.readline().startswith("Loaded 1 document")
            (folder / "b.txt").write_text(f"Emus\n\n{shelf}")
            assert "skipped" not in watching.stdout.readline()
        finally:
            watching.send_signal(signal.SIGINT)
    assert served.rows("SELECT filename FROM documents IN CLASS ?", shelf) == [["a.txt"], ["b.txt"]]


def test_what_stops_it_is_named(served, cli, tmp_path):
    (large := tmp_path / "large.txt").write_bytes(b"x" * 20 * UPLOAD_BYTES)

    def refusal(url, token):
        return cli.run("load", large, "--server", url, "--token", served.tokens.get(token, token), status=1).stderr

    assert "upload_megabytes" in refusal(served.url, "curator")
    assert "only a manager or a curator" in refusal(served.url, "reader")
    assert "wrong or revoked" in refusal(served.url, "dls_wrong")
    assert "Is that the address of a dlserver?" in refusal(f"{served.url}/browse", "curator")
    assert "http://host:port" in refusal("localhost:8000", "curator")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "cannot reach" in refusal(f"http://127.0.0.1:{deaf.getsockname()[1]}", "curator")
    assert "DLSERVER_TOKEN" in cli.run("load", large, "--server", served.url, status=2).stderr
    assert "goes with --server" in cli.run("load", large, "--token", "x", status=2).stderr


def test_a_file_that_changes_while_it_is_sent_ends_the_upload(served, tmp_path):
    (path := tmp_path / "a.txt").write_text("Owls")

    class Meddler(Observer):
        def progress(self, *_):
            path.write_text("Owls, and more")

    with pytest.raises(DLSQLError, match=r"a\.txt: it changed"):
        upload(Client(served.url, served.tokens["curator"]), find_files([path]), {}, Meddler())


def test_an_interrupt_cancels_the_job(served, tmp_path, shelf):
    (path := tmp_path / "many.jsonl").write_text('{"title": "a"}\n' * 100_000)

    class Impatient(Observer):
        def progress(self, doing, *_):
            if doing != "Sending":
                raise KeyboardInterrupt

    client = Client(served.url, served.tokens["curator"])
    with pytest.raises(KeyboardInterrupt):
        upload(client, find_files([path]), {"class": shelf, "dry_run": "true"}, Impatient())
    [[job]] = served.rows("SELECT max(id) FROM jobs")
    with pytest.raises(DLSQLError, match="was cancelled"):
        client.result_of({"job": job}, Observer())
    served.load([], "dry_run")  # runs once the cancelled one has let go
    assert served.uploads == []
