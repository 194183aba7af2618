"""UNDO. An undo is a change like any other, so it can be undone too."""

from django.db import transaction

from dlsql_grammar import tree
from mediator.catalog.change import changing
from mediator.errors import ConflictError, NotFoundError
from mediator.history.log import entries_of, log_other, mark_undone
from mediator.history.models import Entry
from mediator.history.reverting import Reverting
from mediator.jobs.driving import unfinished
from mediator.planner.expressions import Binder
from mediator.registry import UNDOERS, statement
from mediator.request import Request
from mediator.result import Result, counted
from mediator.who import Role

_QUOTED = 100


@statement(tree.Undo, needs=Role.CURATOR)
def undo(node: tree.Undo, request: Request) -> Result:
    with changing(request) as change:
        entry = _chosen(node, request)
        if entry.kind is None:
            Reverting(entry, change).run()
        elif not request.is_preview:
            with transaction.atomic():
                reverse = UNDOERS[entry.kind](entry.data, request.who)
                mark_undone(entry, by=log_other(request, request.cause.statement, entry.kind, reverse))
    count = len(change.before.keys() | change.after.keys())
    quoted = entry.statement if len(entry.statement) <= _QUOTED else f"{entry.statement[:_QUOTED]}…"
    return Result.of_write(count, f"undid change {entry.id} ({counted(count, 'document')}): {quoted}")


def _chosen(node: tree.Undo, request: Request) -> Entry:
    """Without a number, the latest change that is in force and is no undo: so each UNDO goes a step further back."""
    entries = entries_of(request.who)
    if node.change is None:
        entry = entries.filter(is_undone=False, undoes=None).order_by("-id").first()
        if entry is None:
            raise NotFoundError("there is no change to undo", node.position)
    else:
        number = Binder({}, request.parameters).count(node.change)
        if (entry := entries.filter(id=number).first()) is None:
            raise NotFoundError(f"there is no change {number}", node.change.position, "SHOW changes lists them.")
    if entry.is_undone:
        undoing = Entry.objects.filter(undoes=entry).latest("id")
        raise ConflictError(f"change {entry.id} was undone already, by change {undoing.id}", node.position)
    if entry.is_final:
        days = f"{request.library.config.keep_deleted_days:g}"
        message = f"change {entry.id} cannot be undone: it is of a kind that never can, or more than {days} days old"
        raise ConflictError(message, node.position, "UNDO CHANGE n names another.")
    if entry.job and unfinished().filter(id=entry.job).exists():
        raise ConflictError(f"change {entry.id} is still being made", node.position, f"CANCEL JOB {entry.job} first.")
    return entry
