"""The commit point: one transaction that records a write, places its classes and names the next manifest."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Sum

from mediator.catalog.locks import WRITING, locked
from mediator.catalog.models import Class, Segment, State
from mediator.cluster.placement import place
from mediator.cluster.transport import node_names
from mediator.errors import ConflictError, UnavailableError
from mediator.library import Library
from query_processor.manifest import ClassEntry, Manifest, SegmentEntry


@contextmanager
def publishing(library: Library, state: State) -> Iterator[None]:
    """The caller holds the writing lock, and read `state` under it."""
    with transaction.atomic():
        if State.objects.select_for_update().get().generation != state.generation:
            raise ConflictError("the library changed during this write, which was not made", suggestion="Try again.")
        yield
        _place_new_classes(library)
        state.manifest = _manifest(state).write(library.store)
        state.generation += 1
        state.save()


def spread_classes(library: Library, only: Collection[int] | None = None) -> None:
    """Place some classes afresh, by their present sizes; or all of them, if the nodes are no longer the same."""
    nodes = node_names(library.transport)
    if (State.get().nodes == nodes) if only is None else (len(nodes) < 2 or not only):
        return
    with locked(WRITING), publishing(library, state := State.get()):
        if only is None:
            state.nodes = nodes
        Class.objects.bulk_update(
            [each for each in _classes_without_nodes() if only is None or each.id in only], ["nodes"], batch_size=500
        )


def _classes_without_nodes() -> list[Class]:
    return [Class(class_id, nodes=[]) for class_id in Class.objects.values_list("id", flat=True)]


def _place_new_classes(library: Library) -> None:
    sizes = dict(Segment.objects.values_list("in_class").annotate(Sum("size")))
    placed = {class_id: nodes[0] for class_id, nodes in Class.objects.values_list("id", "nodes") if nodes}
    if sizes.keys() <= placed.keys():
        return
    if not (nodes := node_names(library.transport)):
        raise UnavailableError("no query processor is running", suggestion="Start one with `dlserver node NAME`.")
    chosen = [Class(class_id, nodes=[node]) for class_id, node in place(sizes, placed, nodes).items()]
    Class.objects.bulk_update(chosen, ["nodes"], batch_size=500)


def _manifest(state: State) -> Manifest:
    classes = Class.objects.order_by("id").values_list("id", "path", "nodes")
    segments = Segment.objects.order_by("id").values_list("key", "in_class", "language", "deletions", "attributes")
    return Manifest(
        {class_id: ClassEntry(path, tuple(nodes)) for class_id, path, nodes in classes},
        tuple(SegmentEntry(*row) for row in segments),
        state.schema.fields,
    )
