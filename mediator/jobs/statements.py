"""CANCEL JOB."""

from django.utils import timezone

from dlsql_grammar import tree
from mediator.errors import ConflictError, NotFoundError
from mediator.jobs.driving import unfinished
from mediator.jobs.models import Job
from mediator.jobs.relation import jobs_of
from mediator.planner.expressions import Binder
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result
from mediator.who import Role


@statement(tree.CancelJob, needs=Role.CURATOR)
def cancel_job(node: tree.CancelJob, request: Request) -> Result:
    """Its driver notices within a second or so, and commits no further batch."""
    number = Binder({}, request.parameters).count(node.job)
    if not (job := jobs_of(request.who).filter(id=number).first()):
        raise NotFoundError(f"there is no job {number}", node.job.position, "SHOW jobs lists them.")
    message = f"cancelled by {request.who.name}"
    if not unfinished().filter(id=number).update(state=Job.State.CANCELLED, message=message, finished=timezone.now()):
        raise ConflictError(f"job {number} has ended already: it is {job.state}", node.job.position)
    return Result.of_write(
        0, f"job {number} is cancelled", "if it had committed anything, that stays, and SHOW changes lists it"
    )
