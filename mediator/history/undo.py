"""UNDO. An undo is a change like any other, so it can be undone too."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q

from dlsql_grammar import tree
from mediator.catalog.change import changing
from mediator.catalog.models import State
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
        undone_by = dict(Entry.objects.exclude(undoes=None).values_list("undoes", "id"))
        entry = _chosen(node, request, undone_by)
        _check(entry, node, request, undone_by)
        latest = Entry.objects.get(id=_latest_form(entry.id, undone_by))
        if latest.kind is None:
            Reverting(entry, latest, change).run()
        else:
            with transaction.atomic():
                State.objects.select_for_update().get()  # which is how writes of other kinds take turns
                reverse = UNDOERS[latest.kind](latest.data, request.who)
                mark_undone(latest, by=log_other(request, request.cause.statement, latest.kind, reverse))
                transaction.set_rollback(request.is_preview)
            change.undoes = latest.id if request.is_preview else None
    count = len(change.before.keys() | change.after.keys())
    quoted = entry.statement if len(entry.statement) <= _QUOTED else f"{entry.statement[:_QUOTED]}…"
    whose = "" if entry.who == request.who.name else f" by {entry.who}"
    return Result.of_write(count, f"undid change {entry.id}{whose} ({counted(count, 'document')}): {quoted}")


def _latest_form(entry: int, undone_by: Mapping[int, int]) -> int:
    """A change that was undone and redone is in force through its redo, so that is what an undo reverses."""
    while entry in undone_by:
        entry = undone_by[entry]
    return entry


def _chosen(node: tree.Undo, request: Request, undone_by: Mapping[int, int]) -> Entry:
    """Without a number, the change that was last made or redone: so each UNDO goes a step further back."""
    entries = entries_of(request.who)
    if node.change is None:
        others_final = Q(is_final=True) & ~Q(who=request.who.name)  # a reader's new token is in nobody's way
        in_force = entries.filter(~others_final, is_undone=False, undoes=None).values_list("id", flat=True)
        candidates = [*in_force.order_by("-id")[:1], *in_force.filter(id__in=Entry.objects.values("undoes"))]
        if not candidates:
            raise NotFoundError("there is no change to undo", node.position)
        return entries.get(id=max(candidates, key=lambda each: _latest_form(each, undone_by)))
    number = Binder({}, request.parameters).count(node.change)
    if entry := entries.filter(id=number).first():
        return entry
    raise NotFoundError(f"there is no change {number}", node.change.position, "SHOW changes lists them.")


def _check(entry: Entry, node: tree.Undo, request: Request, undone_by: Mapping[int, int]) -> None:
    if entry.is_undone:
        undoing = _latest_form(entry.id, undone_by)
        advice = f"UNDO CHANGE {undoing} redoes it."
        raise ConflictError(f"change {entry.id} was undone already, by change {undoing}", node.position, advice)
    if entry.is_final:
        days = f"{request.library.config.keep_deleted_days:g}"
        message = f"change {entry.id} cannot be undone: it is of a kind that never can, or more than {days} days old"
        raise ConflictError(message, node.position, "UNDO CHANGE n names another.")
    if entry.job and unfinished().filter(id=entry.job).exists():
        raise ConflictError(f"change {entry.id} is still being made", node.position, f"CANCEL JOB {entry.job} first.")
