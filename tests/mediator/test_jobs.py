import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from dlsql_grammar.errors import DLSQLError
from mediator.execute import execute
from mediator.jobs.driving import claim, unfinished
from mediator.jobs.models import Job
from mediator.jobs.upkeep import keep_up
from mediator.request import Observer
from mediator.who import MANAGER, Who


def running_elsewhere(lease):
    until = timezone.now() + timedelta(seconds=lease)
    return Job.objects.create(kind="optimize", arguments="null", state="running", host="far", pid=1, lease_until=until)


def test_a_job_is_taken_over_only_when_its_lease_has_run_out(library):
    running_elsewhere(lease=60)
    abandoned = running_elsewhere(lease=-1)
    assert claim(unfinished()) == abandoned
    assert claim(unfinished()) is None


def test_the_same_statement_finishes_an_abandoned_job(library):
    library.execute("OPTIMIZE")
    Job.objects.update(state="running", host="far", lease_until=timezone.now() - timedelta(seconds=1))
    library.execute("OPTIMIZE")
    assert library.rows("SELECT kind, state FROM jobs") == [["optimize", "done"]]


def test_a_failed_job_keeps_its_cause(library):
    with pytest.raises(DLSQLError):
        library.execute("TRAIN CLASSIFIER")
    [[state, message]] = library.rows("SELECT state, message FROM jobs")
    assert (state, "two classes" in message) == ("failed", True)


def test_the_background_loop_goes_on_after_a_job_that_fails(library):
    for statement in ("TRAIN CLASSIFIER", "OPTIMIZE"):
        library.execute(statement, who=Who("ann", is_manager=True, is_remote=True))
    stop = threading.Event()
    thread = threading.Thread(target=keep_up, args=(library.handle, stop))
    thread.start()
    deadline = time.monotonic() + 120
    while unfinished().exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    stop.set()
    thread.join()
    assert library.column("SELECT state FROM jobs") == ["failed", "done"]


def test_writers_take_turns_and_lose_no_update(library):
    library.execute("INSERT INTO documents (title, pages) VALUES ('counter', 0)")

    def add_one(_):
        library.execute("UPDATE documents SET pages = pages + 1")
        connection.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_one, range(20)))
    assert library.column("SELECT pages FROM documents") == [20]


def test_a_driver_whose_job_was_taken_over_stops_and_leaves_it_alone(library):
    class Suspended(Observer):
        def progress(self, doing, done, total):
            Job.objects.update(host="elsewhere")

    with pytest.raises(DLSQLError, match="taken it over"):
        execute("OPTIMIZE", MANAGER, observer=Suspended())
    assert library.column("SELECT state FROM jobs") == ["running"]
