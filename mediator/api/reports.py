"""What the API says of a result, and of a job."""

from mediator.api.models import Notice, Upload
from mediator.jobs.models import Failure, Job
from mediator.result import Result

NOTICES_AT_ONCE = 1_000


def result_json(result: Result) -> dict[str, object]:
    further = {"message": result.message, "job": result.job}
    return result.as_json() | {key: value for key, value in further.items() if value}


def job_json(job: Job, after: int) -> dict[str, object]:
    """`job` was read before its notices are, so one that has ended has them all."""
    upload, page = Upload.objects.filter(job=job).first(), slice(after, after + NOTICES_AT_ONCE)
    failures = Failure.objects.filter(job=job).order_by("id")
    if upload:
        notices = list(Notice.objects.filter(upload=upload).order_by("id").values_list("text", flat=True)[page])
    else:
        notices = list(map(_as_notice, failures[page]))
    return {
        **{key: getattr(job, key) for key in ("id", "kind", "state", "done", "total", "message")},
        "documents": upload.documents if upload else None,
        "refused": failures.count(),
        "notices": notices,
        "sequels": upload.sequels if upload else [],
    }


def _as_notice(failure: Failure) -> str:
    return f"refused {failure.name}{f', line {failure.line}' if failure.line else ''}: {failure.cause}"
