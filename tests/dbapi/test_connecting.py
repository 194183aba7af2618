import os
import signal
import subprocess
import sys

import psutil
import pytest

import dlserver
from mediator.catalog.merges import TIER_WIDTH
from tests.support.command_line import ROOT


def run_python(program, *arguments, **environment):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def children():
    return [child for child in psutil.Process().children() if "dlserver.dbapi.child" in child.cmdline()]


def test_the_module_is_a_pep_249_driver_that_imports_nothing_heavy():
    program = "import sys, dlserver; print({'django', 'numpy', 'urllib3', 'mediator', 'lark'} & set(sys.modules))"
    assert run_python(program) == ["set()"]
    assert (dlserver.apilevel, dlserver.paramstyle, dlserver.threadsafety) == ("2.0", "qmark", 2)
    assert dlserver.DateFromTicks(1e9) == dlserver.TimestampFromTicks(1e9).date()
    assert dlserver.TimeFromTicks(1e9) == dlserver.TimestampFromTicks(1e9).time()


def test_the_first_home_opens_in_the_process_and_leaves_its_environment_alone(tmp_path):
    program = """
import asyncio, os, sys, time, psutil, dlserver
names = ("TZ", "DLSERVER_HOME", "DJANGO_SETTINGS_MODULE")
before = list(map(os.getenv, names))
async def main():
    with dlserver.connect(sys.argv[1]) as first, dlserver.connect(sys.argv[1] + "/../home") as again:
        first.execute("CREATE CLASS 'a'")
        print(again.execute("SELECT path FROM classes").fetchall(), psutil.Process().children())
asyncio.run(main())
print(time.strftime("%z"), before == list(map(os.getenv, names)))
"""
    assert run_python(program, tmp_path / "home", TZ="XXX-9") == ["[('a',)] []", "+0900 True"]


def test_another_django_program_keeps_its_own_configuration(tmp_path):
    program = """
import sys, django, dlserver
from django.conf import settings
settings.configure(TIME_ZONE="Asia/Tokyo")
django.setup()
print(dlserver.connect(sys.argv[1]).execute("SELECT count(*) FROM documents").fetchall(), settings.INSTALLED_APPS)
"""
    assert run_python(program, tmp_path) == ["[(0,)] []"]


def test_a_child_follows_the_working_folder_is_replaced_if_it_dies_and_ends_with_its_connection(tmp_path, monkeypatch):
    others = children()
    (tmp_path / "a.jsonl").write_text('{"title": "Owls"}\n')
    with dlserver.connect(tmp_path / "home") as connection:
        monkeypatch.chdir(tmp_path)
        assert connection.execute("LOAD 'a.jsonl'").rowcount == 1
        [child] = [each for each in children() if each not in others]
        child.send_signal(signal.SIGKILL)
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        assert connection.execute("SELECT title FROM documents").fetchall() == [("Owls",)]
    assert children() == others


def test_small_segments_are_merged_after_writes(library):
    connection = dlserver.connect()
    connection.executemany("INSERT INTO documents (title) VALUES (?)", [("owl",)] * TIER_WIDTH)
    assert connection.execute("SELECT documents FROM storage").fetchall() == [(TIER_WIDTH,)]


def test_nothing_works_after_closing():
    with dlserver.connect() as connection:
        with connection.execute("SHOW fields") as closed:
            left_open = connection.execute("SHOW fields")
        with pytest.raises(dlserver.InterfaceError, match="cursor is closed"):
            closed.fetchone()
        with pytest.raises(dlserver.NotSupportedError):
            connection.autocommit = False
    for call in (connection.cursor, connection.commit, connection.rollback, left_open.fetchall):
        with pytest.raises(dlserver.InterfaceError, match="connection is closed"):
            call()
    connection.close()


def test_what_stops_a_connection_is_named(served, tmp_path):
    (tmp_path / "dlserver.toml").write_text("nodse = 2")
    cases = {
        (tmp_path, None): "Did you mean 'nodes'",
        (served.url, "dls_wrong"): "wrong or revoked",
        (served.url, ""): "token is empty",
        (served.url, "a\nb"): "characters that no token has",
        (served.url.replace("http", "ftp"), None): "not the address of a server",
        (f"{served.url}/search", None): "not as our API",
    }
    for arguments, cause in cases.items():
        with pytest.raises(dlserver.OperationalError, match=cause):
            dlserver.connect(*arguments)
    with pytest.raises(dlserver.InterfaceError, match="a token goes with a URL"):
        dlserver.connect(tmp_path, "dls_x")
