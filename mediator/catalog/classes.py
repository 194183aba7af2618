"""The class tree, as a change edits it. Documents are only ever in its leaves."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from collector.values import BadValueError
from mediator.catalog.models import Class, Document, State
from mediator.catalog.paths import GENERAL, ancestors, class_path, folded, parent_of
from query_processor.schema import Value


class Node(Struct, frozen=True):
    path: str
    defaults: dict[str, Value] = {}


Edits = dict[int, tuple[Node | None, Node | None]]
"""By class id, before and after. None where the class does not exist."""


class ClassTree:
    def __init__(self, state: State) -> None:
        self._state = state
        self.saved = {row[0]: Node(*row[1:]) for row in Class.objects.values_list("id", "path", "defaults")}
        self.notes: list[str] = []
        """What the user should be told."""
        self._filled: set[int] = set()
        self.reset(self.saved)

    def reset(self, nodes: Mapping[int, Node]) -> None:
        self.nodes: dict[int, Node] = {}
        self._ids: dict[str, int] = {}
        self._parents: set[str] = set()
        for class_id, node in nodes.items():
            self._set(class_id, node)

    def __contains__(self, path: str) -> bool:
        return folded(path) in self._ids

    def id_of(self, path: str) -> int:
        return self._ids[folded(path)]

    def path_of(self, class_id: int) -> str:
        return self.nodes[class_id].path

    def is_leaf(self, path: str) -> bool:
        return folded(path) not in self._parents

    def subtree(self, path: str) -> list[int]:
        """A class and all below it, parents first."""
        top = folded(path)
        return [self._ids[each] for each in sorted(self._ids) if each == top or each.startswith(f"{top}/")]

    def defaults_of(self, class_id: int) -> dict[str, Value]:
        """Each from the nearest class, itself or above, that sets it."""
        inherited = (self.nodes[self._ids[path]].defaults for path in ancestors(folded(self.path_of(class_id))))
        return {name: value for defaults in inherited for name, value in defaults.items()}

    def edits(self) -> Edits:
        pairs = {each: (self.saved.get(each), self.nodes.get(each)) for each in self.saved.keys() | self.nodes.keys()}
        return {class_id: pair for class_id, pair in sorted(pairs.items()) if pair[0] != pair[1]}

    def create(self, path: str) -> int:
        """The class with this path, made with those above it where they are missing."""
        if path not in self:
            self._add(Node(self._spelled_under_its_parent(path)), unless_there=True)
        return self.id_of(path)

    def leaf(self, path: str) -> int:
        """The class that takes a document meant for this path: itself, or its `general` if it has subclasses."""
        while not self.is_leaf(path):
            path = f"{path}/{GENERAL}"
        class_id = self.create(path)
        self._filled.add(class_id)
        return class_id

    def set_defaults(self, class_id: int, defaults: dict[str, Value]) -> None:
        self.nodes[class_id] = replace(self.nodes[class_id], defaults=defaults)

    def drop(self, class_ids: list[int]) -> dict[int, Node]:
        dropped = {class_id: self.nodes[class_id] for class_id in class_ids}
        self.reset({class_id: node for class_id, node in self.nodes.items() if class_id not in dropped})
        return dropped

    def move(self, path: str, new_path: str) -> None:
        """With all below it. They keep their ids, and so their documents and segments."""
        depth, moved = path.count("/") + 1, self.drop(self.subtree(path))
        top = self._spelled_under_its_parent(new_path)
        if top in self:
            raise BadValueError(f"'{top}' is needed for the documents that '{parent_of(top)}' has")
        for class_id, node in moved.items():
            self._set(class_id, replace(node, path=class_path("/".join([top, *node.path.split("/")[depth:]]))))

    def save(self) -> None:
        edits = self.edits()
        Class.objects.filter(id__in=[class_id for class_id, (_, after) in edits.items() if after is None]).delete()
        rows = [
            Class(each, new.path, folded(new.path), defaults=new.defaults) for each, (_, new) in edits.items() if new
        ]
        kept = [row for row in rows if row.id in self.saved]
        # One class may take the path that another gives up, so each first gets one that no class can have.
        Class.objects.bulk_update([Class(row.id, folded_path=f"/{row.id}") for row in kept], ["folded_path"], 500)
        Class.objects.bulk_update(kept, ["path", "folded_path", "defaults"], 500)
        Class.objects.bulk_create(row for row in rows if row.id not in self.saved)

    def _spelled_under_its_parent(self, path: str) -> str:
        """Makes the parent if it is missing, and makes room in it."""
        if not (parent := parent_of(path)):
            return path
        self._make_room(self.create(parent))
        return f"{self.path_of(self.id_of(parent))}/{path.rpartition('/')[2]}"

    def _make_room(self, parent: int) -> None:
        """A leaf with documents is renamed to be its own `general`, so that no document or segment is touched."""
        node = self.nodes[parent]
        if self.is_leaf(node.path) and (parent in self._filled or Document.objects.filter(in_class=parent).exists()):
            self._set(parent, Node(f"{node.path}/{GENERAL}"))
            self._add(node)
            self.notes.append(f"the documents of '{node.path}' moved to '{node.path}/{GENERAL}'")

    def _add(self, node: Node, unless_there: bool = False) -> None:
        if not (unless_there and node.path in self):
            self._set(self._state.next_class, node)
            self._state.next_class += 1

    def _set(self, class_id: int, node: Node) -> None:
        self.nodes[class_id] = node
        self._ids[folded(node.path)] = class_id
        self._parents.add(parent_of(folded(node.path)))
