"""The job that loads an upload: LOAD, with the sender's names for the files and a record of what it says."""

import re
import time
from contextlib import suppress

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from dlsql_grammar import tree
from mediator.api.models import Notice, Upload
from mediator.api.receiving import Parcel, discard, uploads_folder
from mediator.errors import CancelledError
from mediator.execute import execute
from mediator.jobs.driving import unfinished
from mediator.jobs.models import Job
from mediator.jobs.running import RunningJob
from mediator.registry import BEFORE_SWEEP, JOBS, job
from mediator.request import Observer
from mediator.result import Result
from mediator.who import Who

_KIND = "upload"
_SECONDS_TO_ARRIVE = 24 * 3600
"""A folder that has no job after this long is from a server that died while it received the files."""


def queue_upload(parcel: Parcel, into: str | None, switches: dict[str, bool], who: Who) -> Result:
    """One transaction, so that no mediator takes the job for a plain load."""
    options = tuple(tree.Option(name, tree.Literal(value)) for name, value in switches.items())
    load = tree.Load(tree.Parameter(0), None if into is None else tree.Literal(into), options)
    with transaction.atomic():
        result = execute(load, who, [[root.as_uri() for root in parcel.roots]], readable=(parcel.folder,))
        assert result.job
        Job.objects.filter(id=result.job).update(kind=_KIND)
        Upload.objects.create(
            job_id=result.job, folder=parcel.folder.name, origins=parcel.origins, unsent=parcel.unsent
        )
    return result


@job(_KIND)
def run_upload(running: RunningJob) -> Result:
    """After a failure the files stay until `discard_ended`, as a server that was stopped runs the job again."""
    upload = Upload.objects.get(job=running.row)
    Notice.objects.filter(upload=upload).delete()
    loading = _AsSent(running, upload)
    for name, cause in upload.unsent:
        loading.refuse(name, cause)
    try:
        result = JOBS["load"](loading)
        loading.check_in()
    except CancelledError:
        if not unfinished().filter(id=running.row.id).exists():  # or else another mediator has taken it over
            discard(uploads_folder() / upload.folder)
        raise
    upload.documents, upload.sequels = result.rows[0][0], [sequel.id for sequel in loading.sequels]
    upload.save()
    discard(uploads_folder() / upload.folder)
    return result


def discard_ended(*_: object) -> None:
    """Remove the files of uploads whose job failed, or was cancelled before it began."""
    in_use = Upload.objects.filter(Q(job__in=unfinished()) | Q(job__lease_until__gt=timezone.now()))
    for folder in uploads_folder().glob("*"):
        with suppress(FileNotFoundError):
            has_arrived = Upload.objects.filter(folder=folder.name).exists()
            is_abandoned = folder.stat().st_mtime < time.time() - _SECONDS_TO_ARRIVE
            if (has_arrived or is_abandoned) and not in_use.filter(folder=folder.name).exists():
                discard(folder)


BEFORE_SWEEP.append(discard_ended)


class _AsSent(RunningJob):
    def __init__(self, running: RunningJob, upload: Upload) -> None:
        super().__init__(running.row, running.library, _Keeping(upload))
        self._origins: list[str] = upload.origins
        self._root = re.compile(rf"\A.*?{upload.folder}/([0-9]+)/", re.DOTALL)

    def refuse(self, name: str, cause: str, line: int = 0) -> None:
        super().refuse(self._as_sent(name), cause, line)

    def warn(self, name: str, message: str, line: int = 0) -> None:
        super().warn(self._as_sent(name), message, line)

    def _as_sent(self, name: str) -> str:
        return self._root.sub(lambda root: self._origins[int(root[1])], name)


class _Keeping(Observer):
    def __init__(self, upload: Upload) -> None:
        self._upload = upload

    def notice(self, message: str) -> None:
        Notice.objects.create(upload=self._upload, text=message)
