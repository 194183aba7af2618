"""The relations `jobs` and `failures`."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count

from mediator.jobs.models import Failure, Job
from mediator.planner.relations import ListedRow, listing
from mediator.request import Request
from query_processor.schema import Type


def timestamp(moment: datetime | None) -> str | None:
    return moment and f"{moment:%Y-%m-%dT%H:%M:%SZ}"


@listing(
    "jobs",
    {
        "id": Type.INTEGER,
        "kind": Type.TEXT,
        "state": Type.TEXT,
        "who": Type.TEXT,
        "done": Type.INTEGER,
        "total": Type.INTEGER,
        "failures": Type.INTEGER,
        "message": Type.TEXT,
        "created": Type.DATE,
        "finished": Type.DATE,
    },
)
def jobs(_: Request) -> Iterator[ListedRow]:
    for job in Job.objects.annotate(refused=Count("failures")).defer("arguments").order_by("id"):
        times = {"created": timestamp(job.created), "finished": timestamp(job.finished)}
        yield vars(job) | times | {"failures": job.refused}


@listing("failures", {"job": Type.INTEGER, "name": Type.TEXT, "line": Type.INTEGER, "cause": Type.TEXT})
def failures(_: Request) -> Iterator[ListedRow]:
    yield from Failure.objects.order_by("id").values("job", "name", "line", "cause")
