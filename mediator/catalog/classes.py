"""The class tree, as a change edits it. Documents are only ever in its leaves."""

from mediator.catalog.models import Class, Document, State
from mediator.catalog.paths import GENERAL, ancestors, folded


class ClassTree:
    def __init__(self, state: State) -> None:
        self._state = state
        self.paths: dict[int, str] = dict(Class.objects.values_list("id", "path"))
        self.notes: list[str] = []
        """What the user should be told."""
        self._ids = {folded(path): class_id for class_id, path in self.paths.items()}
        self._parents = {path.rpartition("/")[0] for path in self._ids}
        self._saved = dict(self.paths)
        self._filled: set[int] = set()

    def __contains__(self, path: str) -> bool:
        return folded(path) in self._ids

    @property
    def is_changed(self) -> bool:
        return self.paths != self._saved

    def create(self, path: str) -> int:
        """The class with this path, made with those above it where they are missing."""
        parent = None
        for each in () if path in self else ancestors(path):
            if parent is not None and each not in self:
                parent = self._make_room(parent)
            if each not in self:
                name = each.rpartition("/")[2]
                self._add(name if parent is None else f"{self.paths[parent]}/{name}")
            parent = self._ids[folded(each)]
        return self._ids[folded(path)]

    def leaf(self, path: str) -> int:
        """The class that takes a document meant for this path: itself, or its `general` if it has subclasses."""
        while folded(path) in self._parents:
            path = f"{path}/{GENERAL}"
        class_id = self.create(path)
        self._filled.add(class_id)
        return class_id

    def save(self) -> None:
        changed = [
            Class(class_id, path, folded(path))
            for class_id, path in self.paths.items()
            if path != self._saved.get(class_id)
        ]
        Class.objects.bulk_update([each for each in changed if each.id in self._saved], ["path", "folded_path"])
        Class.objects.bulk_create(each for each in changed if each.id not in self._saved)

    def _make_room(self, parent: int) -> int:
        """A leaf with documents is renamed to be its own `general`, so that no document or segment is touched."""
        path = self.paths[parent]
        if folded(path) in self._parents:
            return parent
        if parent not in self._filled and not Document.objects.filter(in_class=parent).exists():
            return parent
        self._name(parent, f"{path}/{GENERAL}")
        self.notes.append(f"the documents of '{path}' moved to '{path}/{GENERAL}'")
        return self._add(path)

    def _add(self, path: str) -> int:
        class_id = self._state.next_class
        self._state.next_class += 1
        self._name(class_id, path)
        return class_id

    def _name(self, class_id: int, path: str) -> None:
        self.paths[class_id] = path
        self._ids[folded(path)] = class_id
        self._parents.add(folded(path).rpartition("/")[0])
