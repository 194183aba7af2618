import shutil
import socket
import subprocess

import pytest

from tests.api.serving import ROW_LIMIT

CHECKED = "-O1 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all"


@pytest.fixture(scope="module")
def program(checkout, tmp_path_factory):
    """Built so that a leak, or a read out of bounds, ends it with a report."""
    folder = shutil.copytree(checkout / "examples" / "c", tmp_path_factory.mktemp("build") / "c")
    subprocess.run(["make", "-B", "-C", folder, f"CFLAGS={CHECKED}", f"LDFLAGS={CHECKED}"], check=True)
    return folder / "query"


@pytest.fixture
def query(program, served):
    def run(*arguments, by=None, url=served.url, status=0):
        environment = {"DLSERVER_TOKEN": served.tokens.get(by, by or "")}
        done = subprocess.run([program, url, *arguments], env=environment, capture_output=True, text=True, timeout=120)
        assert "Sanitizer" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


def test_it_writes_and_steps_through_rows_of_every_type(query, shelf):
    insert = "INSERT INTO documents (title, authors, year, class) VALUES (?, ['A B', 'C D'], ?, ?), ('b', NULL, 2, ?)"
    query(insert, '"Ü\'s"\t\\ 图', "2001", shelf, shelf, by="curator")
    select = "SELECT title, authors, year / 2.0 AS half, year > 2 AS late, ? AS n FROM documents IN CLASS ?"
    assert query(select, "9007199254740993", shelf).stdout.splitlines() == [
        "title\tauthors\thalf\tlate\tn",
        '"Ü\'s" \\ 图\tA B; C D\t1000.5\ttrue\t9007199254740993',
        "b\t\t1\tfalse\t9007199254740993",
    ]
    assert query("SELECT id FROM documents WHERE id = 0").stdout == "id\n"


def test_it_tells_of_a_cut_and_of_a_job(query, shelf):
    query("INSERT INTO documents (class) VALUES " + ", ".join([f"('{shelf}')"] * (ROW_LIMIT + 1)), by="curator")
    assert "cut short" in query("SELECT id FROM documents IN CLASS ?", shelf).stderr
    assert "has not ended yet" in query("REBUILD INDEX IN CLASS ?", shelf, by="manager").stderr


def test_errors_come_with_their_cause(query, served):
    mistake = query("SELECT titel FROM documents", status=1).stderr
    assert mistake == "error: line 1, column 8: unknown column 'titel'. Did you mean 'title'?\n"
    assert "wrong or revoked" in query("SHOW classes", by="dls_wrong", status=1).stderr
    assert "must be UTF-8" in query("SELECT ? FROM fields", b"\xff", status=1).stderr
    assert "not that of a dlserver" in query("SHOW classes", url=f"{served.url}/search/", status=1).stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "connect" in query("SHOW classes", url=f"http://127.0.0.1:{deaf.getsockname()[1]}", status=1).stderr
