"""A snapshot, with the look-ups that planning needs: classes by path, and where each is searched."""

from collections import defaultdict
from functools import cached_property

from mediator.catalog.paths import ancestors, folded
from query_processor.search.snapshot import Snapshot


class Layout:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.schema = snapshot.schema
        self.paths = {class_id: entry.path for class_id, entry in snapshot.manifest.classes.items()}
        filled = {entry.class_id for entry in snapshot.manifest.segments}
        self.node_of = {class_id: snapshot.manifest.classes[class_id].nodes[0] for class_id in sorted(filled)}
        """For the classes that have documents."""
        self.nodes = tuple(sorted(set(self.node_of.values())))
        self.has_restrictions = any(entry.attributes for entry in snapshot.manifest.segments)

    def under(self, path: str) -> list[int]:
        """A class and all below it; none if there is no such class."""
        return self._subtrees.get(folded(path), [])

    @cached_property
    def _subtrees(self) -> dict[str, list[int]]:
        subtrees = defaultdict(list)
        for class_id, path in self.paths.items():
            for above in ancestors(folded(path)):
                subtrees[above].append(class_id)
        return subtrees
