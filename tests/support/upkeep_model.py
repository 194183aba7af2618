"""A library as one plain dictionary, and its change log as the differences between such dictionaries.

The keys are ("class", id), ("field", id), and (document id, part), where a part is a field's id, "class", "text" or
"access". A write returns nothing, or raises `RefusedError`.
"""

from dataclasses import dataclass, replace
from itertools import count


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class Class:
    path: str
    access: str | None = None


@dataclass(frozen=True)
class Field:
    name: str
    type: str = "text"
    multiple: bool = False
    required: bool = False
    weight: int = 1

    def typed(self, value):
        items = [] if value is None else value if isinstance(value, list) else [value]
        texts = [f"{each:g}" if isinstance(each, float) else str(each) for each in items]
        require(self.multiple or len(texts) < 2)
        require(self.type == "text" or all(map(str.isdigit, texts)))
        typed = list(map({"text": str, "integer": int, "number": float}[self.type], texts))
        return (typed if self.multiple else typed[0]) if typed else None


@dataclass
class Entry:
    before: dict
    after: dict
    undoes: int | None = None
    is_undone: bool = False

    @property
    def documents(self):
        return {key[0] for key in self.before if isinstance(key[0], int)}


BUILT_IN = [
    Field("identifier", weight=0),
    Field("title", weight=4),
    Field("authors", multiple=True, weight=2),
    Field("year", "integer", weight=0),
    Field("venue"),
]


def require(condition):
    if not condition:
        raise RefusedError


def is_within(path, top):
    return f"{path}/".startswith(f"{top}/")


def parent_of(path):
    return path.rpartition("/")[0]


def same(one, other):
    return repr(one) == repr(other)


class Model:
    def __init__(self):
        self.state = {("field", field.name): field for field in BUILT_IN}
        self.next_document = 1
        self.log = {}
        self._serials = count(1_000)
        self._saved = dict(self.state)

    # Reading

    def all(self, kind):
        return {key[1]: value for key, value in self.state.items() if key[0] == kind}

    @property
    def documents(self):
        return sorted(key[0] for key in self.state if key[1] == "class")

    @property
    def paths(self):
        return {each.path: identity for identity, each in self.all("class").items()}

    @property
    def names(self):
        return {field.name: identity for identity, field in self.all("field").items()}

    def field(self, name):
        require(name in self.names)
        return self.state["field", self.names[name]]

    def value(self, document, column):
        value = self.state.get((document, self.names.get(column, column)))
        return self.state["class", value].path if column == "class" else value

    def words(self, document):
        values = [self.value(document, field.name) for field in self.all("field").values() if field.weight]
        items = [each for value in values for each in (value if isinstance(value, list) else [value])]
        return " ".join(map(str, [*items, self.value(document, "text")])).split()

    def within(self, path):
        return [each for each in self.documents if is_within(self.value(each, "class"), path)]

    # Transactions

    def attempt(self, write):
        """The entry that the write would make. Nothing changes until `commit`."""
        next_document = self.next_document
        try:
            undoes = write()
            self._check()
            keys = [key for key in self.state | self._saved if not same(self.state.get(key), self._saved.get(key))]
            return Entry(*({key: side.get(key) for key in keys} for side in (self._saved, self.state)), undoes)
        finally:
            self.state, self._next_if_committed = dict(self._saved), self.next_document
            self.next_document = next_document

    def commit(self, entry):
        self._apply(entry.after)
        self._saved, self.next_document = dict(self.state), self._next_if_committed
        self.log[len(self.log) + 1] = entry
        is_undone = True
        while entry := self.log.get(entry.undoes):
            entry.is_undone, is_undone = is_undone, not is_undone

    def _apply(self, values):
        self.state = {key: value for key, value in (self.state | values).items() if value is not None}

    def _check(self):
        classes, fields, paths = self.all("class"), self.all("field"), self.paths
        parents = set(map(parent_of, paths))
        require(len(paths) == len(classes) and parents <= {"", *paths} and len(self.names) == len(fields))
        identifiers = [value for key, value in self.state.items() if key[1] == "identifier" and key[0] != "field"]
        require(len(set(identifiers)) == len(identifiers))
        for (owner, part), value in self.state.items():
            if part == "class":
                require(value in classes and classes[value].path not in parents)
            elif isinstance(owner, int) and part not in ("text", "access"):
                require(part in fields and same(fields[part].typed(value), value))

    # Documents

    def insert(self, values):
        document, self.next_document = self.next_document, self.next_document + 1
        self.update(document, {"class": "unclassified"} | values)
        require(
            all(self.value(document, each.name) is not None for each in self.all("field").values() if each.required)
        )
        path = self.value(document, "class")
        defaults = [each.access for each in sorted(self.all("class").values(), key=repr) if is_within(path, each.path)]
        self.state[document, "access"] = values.get("access") or ["public", *filter(None, defaults)][-1]

    def load(self, values):
        known = [each for each in self.documents if self.value(each, "identifier") == values.get("identifier", "")]
        if known:
            self.update(known[0], values)
        else:
            self.insert(values)

    def update(self, document, values):
        for column, value in values.items():
            if column in ("class", "text", "access"):
                self.state[document, column] = self._leaf(value) if column == "class" else value
            else:
                field = self.field(column)
                require(not field.required or field.typed(value) is not None or self.value(document, column) is None)
                self._apply({(document, self.names[column]): field.typed(value)})

    def delete(self, documents):
        self._apply({key: None for key in self.state if key[0] in documents})

    # Classes

    def create_class(self, path):
        """A leaf with documents that gains a subclass becomes its own `general`."""
        if path not in self.paths:
            self._make_room(parent_of(path))
        if path not in self.paths:
            self.state["class", next(self._serials)] = Class(path)

    def set_default(self, path, access):
        require(path in self.paths)
        self.state["class", self.paths[path]] = Class(path, access)

    def rename_class(self, path, new_path):
        require(path == new_path or new_path not in self.paths)
        require(path == new_path or not is_within(new_path, path))
        moved = self._take(path)
        self._make_room(parent_of(new_path))
        require(new_path not in self.paths)
        for identity, each in moved.items():
            self.state["class", identity] = replace(each, path=new_path + each.path.removeprefix(path))

    def merge_class(self, path, into):
        require(into in self.paths and not is_within(into, path))
        origins = {document: self.value(document, "class") for document in self.within(path)}
        for each in sorted(self._take(path).values(), key=lambda each: each.path):
            if (place := into + each.path.removeprefix(path)) not in self.paths:
                self.create_class(place)
                self.set_default(place, each.access)
        for document, origin in origins.items():
            self.update(document, {"class": into + origin.removeprefix(path)})

    def split_class(self, path, into, chosen):
        """`chosen` has the class that each document was seen to go to."""
        require(path in self.paths)
        source = self.state[0, "class"] = self._leaf(path)  # it counts as having documents
        for each in into:
            self.create_class(each)
        targets = [self._leaf(each) for each in into]
        self.delete([0])
        require(source not in targets and len(set(targets)) > 1)
        for document in [each for each in self.documents if self.state[each, "class"] == source]:
            self.state[document, "class"] = self.paths.get(chosen.get(document), targets[0])
            assert self.state[document, "class"] in targets
        self._apply({("class", source): None})

    def drop_class(self, path, cascade):
        documents = self.within(path)
        require((len(self._take(path)) == 1 and not documents) or cascade)
        self.delete(documents)

    def _take(self, path):
        require(path in self.paths)
        taken = {identity: each for identity, each in self.all("class").items() if is_within(each.path, path)}
        self._apply({("class", identity): None for identity in taken})
        return taken

    def _leaf(self, path):
        while path in map(parent_of, self.paths):
            path += "/general"
        self.create_class(path)
        return self.paths[path]

    def _make_room(self, path):
        if path:
            self.create_class(path)
            identity = self.paths[path]
            if any(identity in (value, self._saved.get(key)) for key, value in self.state.items() if key[1] == "class"):
                self.state["class", next(self._serials)] = self.state["class", identity]
                self.state["class", identity] = Class(f"{path}/general")

    # Fields

    def create_field(self, field):
        require(field.name not in self.names)
        is_standard = field.name == "venue" and ("field", "venue") not in self.state
        self.state["field", field.name if is_standard else next(self._serials)] = field

    def alter_field(self, name, /, **settings):
        field, identity = replace(self.field(name), **settings), self.names[name]
        require("name" not in settings or (identity != "venue" and field.name not in self.names))
        self.state["field", identity] = field
        self._apply({(each, identity): field.typed(self.state.get((each, identity))) for each in self.documents})

    def drop_field(self, name):
        require(name in self.names)
        self._apply({key: None for key in self.state if key[1] == self.names[name]})

    # Undo

    def latest_form(self, number):
        undoing = [each for each, entry in self.log.items() if entry.undoes == number]
        return self.latest_form(undoing[0]) if undoing else number

    def last_made(self):
        in_force = [number for number, entry in self.log.items() if not (entry.undoes or entry.is_undone)]
        return max(in_force, key=self.latest_form, default=None)

    def undo(self, number):
        """Refused if a later change, not undone since, touched the same part, or if the result would be no library."""
        require(number in self.log and not self.log[number].is_undone)
        first, entry = self.log[number], self.log[number := self.latest_form(number)]
        classes = [{key: side[key] for key in side if key[0] == "class"} for side in (first.before, first.after)]
        entry = Entry(entry.before | classes[0], entry.after | classes[1])
        later = {each: self.log[each] for each in self.log if each > number}
        for each in list(later):
            if later.pop(later[each].undoes, None):
                del later[each]
        touched = {key for each in later.values() for key in each.before if each.before.get((key[0], "class"), 1)}
        touched -= {key for each in later.values() for key in each.before if not each.after.get((key[0], "class"), 1)}
        added = [each for each in entry.documents if entry.before.get((each, "class"), 1) is None]
        require(not any(isinstance(key[0], int) and (key in entry.before or key[0] in added) for key in touched))
        require(all(each in self.documents for each in entry.documents if entry.after.get((each, "class"), 1)))
        made = [key for key, old in entry.before.items() if key[0] == "class" and not old and entry.documents]
        reverse = {key: old for key, old in entry.before.items() if key not in made}
        require(all(self.state.get(key) == entry.after[key] for key in reverse if key[0] in ("class", "field")))
        self.delete(added)
        self._apply(reverse)
        self._drop_unless_needed([key for key in made if self.state.get(key) == entry.after[key]], entry)
        return number

    def _drop_unless_needed(self, made, entry):
        """A class that came only with its documents stays for later ones, and so does its `general`."""
        for key in sorted(made, key=lambda key: entry.after[key].path, reverse=True):
            filled = {self.state[document, "class"] for document in self.documents}
            others = [each.path for other, each in self.all("class").items() if not entry.before.get(("class", other))]
            if key[1] not in filled and entry.after[key].path not in map(parent_of, others):
                del self.state[key]
        kept = {entry.after[key].path for key in made if key in self.state}
        self._apply({k: entry.after[k] or old for k, old in entry.before.items() if getattr(old, "path", "") in kept})
