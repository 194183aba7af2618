"""REBUILD INDEX and OPTIMIZE."""

from dlsql_grammar import tree
from mediator.catalog.merges import Merge, full_merges, run_merges
from mediator.catalog.models import Segment
from mediator.jobs.driving import run_job
from mediator.jobs.running import RunningJob
from mediator.jobs.upkeep import sweep_now
from mediator.planner.expressions import Binder
from mediator.planner.query import bind_classes
from mediator.registry import job, statement
from mediator.request import Request
from mediator.result import Result, counted


@statement(tree.RebuildIndex)
def rebuild_index(node: tree.RebuildIndex, request: Request) -> Result:
    """Without classes it does not open the index, which may be past opening."""
    binder = Binder({}, request.parameters)
    classes = bind_classes(node.classes, binder, request.library.layout()) if node.classes else None
    return run_job("rebuild index", classes, request)


@statement(tree.Optimize)
def optimize(_: tree.Optimize, request: Request) -> Result:
    return run_job("optimize", None, request)


@job("rebuild index")
def rebuild(running: RunningJob) -> Result:
    """Each segment is made anew beside the old one, which answers queries until they are swapped."""
    classes = running.arguments(list[int] | None)  # type: ignore[arg-type]
    segments = Segment.objects.all() if classes is None else Segment.objects.filter(in_class__in=classes)
    rebuilt: list[Merge] = [[segment] for segment in segments]
    documents = _merge(running, "Rebuilding", rebuilt)
    return Result.of_write(documents, f"rebuilt {counted(len(rebuilt), 'segment')}")


@job("optimize")
def merge_all(running: RunningJob) -> Result:
    before = Segment.objects.count()
    documents = _merge(running, "Merging", full_merges(Segment.objects.all()))
    sweep_now(running.library)
    return Result.of_write(documents, f"{counted(before, 'segment')} before, {Segment.objects.count():,} now")


def _merge(running: RunningJob, doing: str, merges: list[Merge]) -> int:
    """Returns how many documents were indexed anew."""
    running.progress(doing, 0, len(merges))
    run_merges(running.library, merges, lambda done: running.progress(doing, done, len(merges)))
    return sum(segment.documents - segment.deleted for merge in merges for segment in merge)
