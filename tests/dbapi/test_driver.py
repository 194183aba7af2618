"""Each test runs over every link, which must all give the same."""

import asyncio
import datetime
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import dlserver
from tests.api.serving import ROW_LIMIT


@pytest.fixture(scope="module")
def second_home(tmp_path_factory):
    with dlserver.connect(tmp_path_factory.mktemp("second home")) as connection:
        yield connection


@pytest.fixture(params=["here", "child", "remote"])
def connection(request, served):
    if request.param == "child":
        return request.getfixturevalue("second_home")
    if request.param == "remote":
        return dlserver.connect(served.url, served.tokens["manager"])
    request.getfixturevalue("library")
    return dlserver.connect()


@pytest.fixture
def birds(connection, shelf):
    """A statement that selects three."""
    rows = [("Owls", ["Ann Lee", "Bo Li"], 2001), ("It's ü \u2028?", None, None), ("Emus", ("Cy Young",), 1999)]
    insert = f"INSERT INTO documents (title, authors, year, class) VALUES (?, ?, ?, '{shelf}')"
    assert connection.executemany(insert, iter(rows)).rowcount == 3
    return f"SELECT title, authors, year FROM documents IN CLASS '{shelf}'"


def test_rows_are_fetched_in_turn_with_lists_as_lists(connection, birds):
    cursor = connection.cursor()
    assert (cursor.description, cursor.rowcount) == (None, -1)
    cursor.execute(birds)
    assert cursor.rowcount == 3
    assert [column[:2] for column in cursor.description] == [
        ("title", dlserver.STRING),
        ("authors", dlserver.LIST),
        ("year", dlserver.NUMBER),
    ]
    assert {len(column) for column in cursor.description} == {7}
    assert cursor.fetchone() == ("Owls", ["Ann Lee", "Bo Li"], 2001)
    assert cursor.fetchmany() == [("It's ü \u2028?", None, None)]
    assert list(cursor) == [("Emus", ["Cy Young"], 1999)]
    assert (cursor.fetchone(), cursor.fetchmany(5), cursor.fetchall()) == (None, [], [])


@pytest.mark.filterwarnings("ignore:pandas only supports")
def test_pandas_reads_from_it(connection, birds):
    frame = pd.read_sql(f"{birds} WHERE year > ?", connection, params=[np.int64(0)])
    assert frame.to_dict("list") == {
        "title": ["Owls", "Emus"],
        "authors": [["Ann Lee", "Bo Li"], ["Cy Young"]],
        "year": [2001, 1999],
    }
    assert [len(chunk) for chunk in pd.read_sql(birds, connection, chunksize=2)] == [2, 1]


def test_parameters_come_back_as_dlsql_holds_them(connection):
    cases = [
        (True, True),
        (2**62, 2**62),
        (2.0, 2.0),
        (Decimal("1.5"), 1.5),
        (np.float32(0.5), 0.5),
        (np.array([1, 2]), [1, 2]),
        (dlserver.Date(2020, 1, 2), "2020-01-02"),
        (dlserver.Timestamp(2020, 1, 2, 3, tzinfo=datetime.UTC), "2020-01-02T03:00:00+00:00"),
        ("a\0b\ud800", "ab"),
        (None, None),
    ]
    sent, expected = zip(*cases, strict=True)
    row = connection.execute(f"SELECT {', '.join('?' * len(sent))} FROM fields LIMIT 1", sent).fetchone()
    assert repr(row) == repr(expected)


@pytest.mark.parametrize(
    ("parameters", "kind"),
    [
        ([dlserver.Binary(b"x")], dlserver.DataError),
        ([object()], dlserver.DataError),
        ([float("nan")], dlserver.ProgrammingError),
        ([Decimal("sNaN")], dlserver.DataError),
        ([2**64], dlserver.ProgrammingError),
        ("a", dlserver.ProgrammingError),
        ({"a": 1}, dlserver.ProgrammingError),
        ([], dlserver.ProgrammingError),
    ],
)
def test_a_bad_parameter_is_refused(connection, parameters, kind):
    with pytest.raises(kind, match="parameter"):
        connection.execute("SELECT ? FROM fields", parameters)


def test_an_error_has_its_kind_and_its_place_and_ends_the_last_result(connection, shelf):
    cursor = connection.execute("CREATE CLASS ?", [shelf])
    with pytest.raises(dlserver.IntegrityError):
        cursor.execute("CREATE CLASS ?", [shelf])
    with pytest.raises(connection.ProgrammingError) as caught:
        cursor.execute("SELECT id,\n titel FROM documents")
    error = caught.value
    assert str(error) == "line 2, column 2: unknown column 'titel'. Did you mean 'title'?"
    assert (error.line, error.column, error.suggestion, error.status) == (2, 2, "Did you mean 'title'?", 400)
    with pytest.raises(dlserver.ProgrammingError, match="no result"):
        cursor.fetchall()


def test_a_write_commits_by_itself_and_counts_its_documents(connection, birds, shelf):
    cursor = connection.execute("DELETE FROM documents IN CLASS ? WHERE year > 0", [shelf])
    assert (cursor.rowcount, cursor.fetchone()[0]) == (2, 2)
    connection.rollback()
    assert connection.execute(birds).rowcount == 1
    connection.execute("UNDO")
    connection.commit()
    assert connection.execute(birds).rowcount == 3


def test_a_job_is_waited_for_and_tells_what_it_refused(connection, served, shelf):
    (path := served.imports / f"{shelf}.jsonl").write_text(f'{{"title": "{shelf}"}}\nnot JSON\n')
    with pytest.warns(dlserver.Warning, match="records were refused"):
        cursor = connection.execute("LOAD ? INTO CLASS ?", [path, shelf])
    assert cursor.fetchone()[1].startswith("loaded 1 document")
    assert [f"{path.name}, line 2" in str(message) for _, message in cursor.messages] == [True]
    assert connection.execute("SELECT title FROM documents IN CLASS ?", [shelf]).fetchall() == [(shelf,)]


def test_threads_and_event_loops_may_share_a_connection(connection):
    def echo(number):
        return connection.execute("SELECT ? FROM fields LIMIT 1", [number]).fetchone()[0]

    async def in_a_notebook():
        return echo(7)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(echo, range(40))) == list(range(40))
    assert asyncio.run(in_a_notebook()) == 7


def test_a_remote_result_that_was_cut_warns(served, shelf):
    with dlserver.connect(f"{served.url}/", served.tokens["curator"]) as connection:
        connection.execute("INSERT INTO documents (class) VALUES " + ", ".join([f"('{shelf}')"] * (ROW_LIMIT + 1)))
        with pytest.warns(dlserver.Warning, match=f"cut short, to {ROW_LIMIT} rows") as caught:
            assert connection.execute("SELECT id FROM documents IN CLASS ?", [shelf]).partial
    assert caught[0].filename == __file__
