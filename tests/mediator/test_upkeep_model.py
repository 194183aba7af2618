"""Random upkeep and undo against a plain model, and writers side by side: on SQLite and on PostgreSQL.

For more seeds: `DLSERVER_HOME=$(mktemp -d) python -m tests.support.upkeep_walk STEPS SEED…`.
"""

import subprocess
import sys

import pytest

from dlserver.local_cluster.daemons import stop
from dlserver.local_cluster.postgres_server import PostgresServer
from tests.support.cluster import skip_without_servers
from tests.support.command_line import ROOT, CommandLine

STEPS = 70
WRITERS, WRITES = 3, 6


@pytest.fixture(params=["sqlite", "postgresql"])
def catalog(request, tmp_path):
    """The command on an empty library with this catalog. Django takes one a process, so the work is a child's."""
    if request.param == "sqlite":
        yield CommandLine(tmp_path / "home")
        return
    skip_without_servers()
    server = PostgresServer(tmp_path / "postgres")
    server.create()
    try:
        yield CommandLine(tmp_path / "home", DLSERVER_DATABASE_URL=server.start())
    finally:
        stop([server.daemon])


@pytest.mark.parametrize(("catalog", "seed"), [("sqlite", "5"), ("postgresql", "7")], indirect=["catalog"])
def test_random_upkeep_and_undo_agree_with_the_model(catalog, seed):
    command = [sys.executable, "-m", "tests.support.upkeep_walk", str(STEPS), seed]
    done = subprocess.run(command, env=catalog.environment, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr


def test_writers_in_separate_processes_lose_no_update(catalog):
    catalog.rows("INSERT INTO documents (year) VALUES (0)")
    names = [[f"w{writer}n{number}" for number in range(WRITES)] for writer in range(WRITERS)]
    write = """UPDATE documents SET year = year + 1, keywords = append(keywords, '{0}') WHERE id = 1;
               INSERT INTO documents (identifier, class) VALUES ('{0}', 'unclassified/{0}');"""
    writers = [catalog.start("sql", "".join(map(write.format, own)), stdout=subprocess.DEVNULL) for own in names]
    assert [writer.wait(timeout=300) for writer in writers] == [0] * WRITERS

    everyone = sorted(name for own in names for name in own)
    [[year, keywords]], inserted, [[changes]] = catalog.script(
        [
            "SELECT year, keywords FROM documents WHERE id = 1",
            "SELECT identifier, class FROM documents WHERE id > 1",
            "SELECT count(*) FROM changes",
        ]
    )
    assert (year, sorted(keywords), changes) == (len(everyone), everyone, 1 + 2 * len(everyone))
    assert sorted(inserted) == [[name, f"unclassified/{name}"] for name in everyone]
