"""The relations `jobs` and `failures`."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count

from mediator.jobs.models import Failure, Job
from mediator.planner.relations import ListedRow, listing
from mediator.request import Request
from query_processor.schema import Type


def timestamp(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else None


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
    refused = dict(Failure.objects.values_list("job").annotate(Count("id")))
    for job in Job.objects.defer("arguments").order_by("id"):
        times = {"created": timestamp(job.created), "finished": timestamp(job.finished)}
        yield vars(job) | times | {"failures": refused.get(job.id, 0)}


@listing("failures", {"job": Type.INTEGER, "name": Type.TEXT, "line": Type.INTEGER, "cause": Type.TEXT})
def failures(_: Request) -> Iterator[ListedRow]:
    yield from Failure.objects.order_by("id").values("job", "name", "line", "cause")
