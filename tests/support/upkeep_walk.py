"""Random upkeep on a library and on the model side by side. As a program, it takes a number of steps and seeds."""

import json
import random
import re
import sys
import tempfile
from itertools import count
from pathlib import Path

from dlsql_grammar.errors import DLSQLError
from tests.support.upkeep_model import Field, Model, RefusedError, require, same

WORDS = ["owl", "emu", "cat", "fox", "yak"]
PATHS = ["a", "b", "a/x", "a/y", "b/x", "a/x/z", "a/general", "c/d"]
OWN_FIELDS = ["shelf", "price", "venue"]
ACCESS = ["public", "members", "managers"]


class Walk(random.Random):
    """Each step gives a statement, its parameters, and the same write on the model."""

    def __init__(self, seed, library):
        super().__init__(seed)
        self.library, self.model, self.history = library, Model(), [f"seed {seed}"]
        self._serials = count()

    def run(self, steps):
        documents = {self.insert: 5, self.load: 1, self.update: 6, self.edit_list: 2, self.delete: 2}
        classes = dict.fromkeys([self.create_class, self.alter_class, self.rename_class, self.merge_class], 1)
        classes |= {self.drop_class: 1, self.split_class: 0.7, self.import_classes: 0.3}
        fields = {self.create_field: 2, self.alter_field: 2, self.rename_field: 0.5, self.drop_field: 0.7}
        kinds = documents | classes | fields | {self.undo: 2, self.undo_change: 8}
        try:
            empty = self.compare()
            for _ in range(steps):
                self.step(*self.choices(list(kinds), kinds.values())[0]())
                self.merge_segments()
                self.compare()
            for number in reversed(list(self.model.log)):
                assert self.step(*self.undo_change(number))
            assert self.compare()[:-1] == empty[:-1]
        except Exception as error:
            error.add_note("\n".join(self.history))
            raise

    def step(self, statement, parameters, write):
        """Whether it was carried out."""
        self.history.append(f"{statement} {parameters or ''}")
        try:
            entry = self.model.attempt(write)
        except RefusedError:
            entry = None
        if self.random() < 0.15 and not statement.startswith("LOAD"):
            assert (self.refusal(f"PREVIEW {statement}", parameters) is None) == bool(entry)
            self.compare()
        refusal = self.refusal(statement, parameters)
        self.history[-1] += f" -- {refusal or f'change {len(self.model.log) + 1}'}"
        assert (refusal is None) == bool(entry)
        if refusal and "cannot be undone" in refusal:
            named = re.search(r"change (\d+) cannot be undone, since change (\d+) ", refusal)
            assert int(named[1]) < int(named[2]) <= len(self.model.log)
        elif entry and (entry.before or self.library.column("SELECT count(*) FROM changes")[0] > len(self.model.log)):
            self.model.commit(self.model.attempt(write) if statement.startswith("SPLIT") else entry)
        return bool(entry)

    def refusal(self, statement, parameters):
        try:
            return "a record was refused" if self.library.execute(statement, *parameters).refused else None
        except DLSQLError as error:
            return str(error)

    def merge_segments(self):
        from mediator.catalog.merges import merge_what_is_due

        if self.random() < 0.05:
            self.history.append("OPTIMIZE")
            self.library.execute("OPTIMIZE")
        elif self.random() < 0.3:
            merge_what_is_due(self.library.handle)

    def compare(self):
        from mediator.catalog.models import Document
        from mediator.catalog.records import read_records
        from mediator.who import ANONYMOUS

        model, rows, word = self.model, self.library.rows, self.choice(WORDS)
        columns, fields = [*model.names, "class", "access"], sorted(model.all("field").values(), key=repr)
        documents = [[each, *(model.value(each, column) for column in columns)] for each in model.documents]
        layout, records = self.library.handle.layout(), read_records(Document.objects.all())
        named = [
            layout.schema.named(each.fields) | {**each.attributes, "id": each.id, "class": layout.paths[each.class_id]}
            for each in records
        ]
        found = [each for each in model.documents if word in model.words(each)]
        search = "SELECT id FROM documents WHERE text CONTAINS ? ORDER BY id"
        described = "SELECT name, type, multiple, required, weight FROM fields WHERE used AND name IN (?) ORDER BY name"
        pairs = [
            (rows(f"SELECT id, {', '.join(columns)} FROM documents"), documents),
            (json.loads(json.dumps([[each.get(column) for column in ("id", *columns)] for each in named])), documents),
            (rows("SELECT text FROM documents"), [[model.value(each, "text")] for each in model.documents]),
            (rows(search, word), [[each] for each in found]),
            (rows(search, word, who=ANONYMOUS), [[each] for each in found if model.value(each, "access") == "public"]),
            (
                sorted(rows("SELECT path, access, documents FROM classes")),
                sorted([each.path, each.access, len(model.within(each.path))] for each in model.all("class").values()),
            ),
            (rows(described, [*OWN_FIELDS, *model.names]), [list(vars(each).values()) for each in fields]),
            (
                rows("SELECT id, undoes, undone FROM changes"),
                [[number, entry.undoes, entry.is_undone] for number, entry in model.log.items()],
            ),
        ]
        for actual, expected in pairs:
            assert same(actual, expected), f"\n{actual}\n{expected}"
        return [actual for actual, _ in pairs]

    # What statements are made of

    def path(self):
        return self.choice(sorted(self.model.paths) if self.model.paths and self.random() < 0.8 else PATHS)

    def value(self, column):
        """No two texts are the same, since setting one again counts as a change."""
        phrase = " ".join(self.sample(WORDS, 2))
        values = {
            "identifier": ["k1", "k2", "k3", "k4", None],
            "title": [phrase, None],
            "authors": [self.sample(WORDS, 2), None],
            "year": [1999, 2000, 2001, 2002, None, "soon"],
            "class": [self.choice(PATHS), self.path()],
            "text": [f"{phrase} t{next(self._serials)}"],
            "access": ACCESS,
        }
        return self.choice(values.get(column, ["1", "2", "3", "5", "7", ["1", "2"], self.choice(WORDS), None]))

    def columns(self, most):
        return self.sample([*self.model.names, "class", "text", "access"], self.randint(1, most))

    def record(self, columns):
        required = [field.name for field in self.model.all("field").values() if field.required and self.random() < 0.9]
        return {column: self.value(column) for column in [*columns, *required]}

    def where(self):
        model, word, path, number = self.model, self.choice(WORDS), self.path(), self.choice([0, *self.model.documents])
        conditions = {
            f"id = {number}": lambda each: each == number,
            f"id > {number}": lambda each: each > number,
            f"text CONTAINS '{word}'": lambda each: word in model.words(each),
            f"class = '{path}'": lambda each: model.value(each, "class") == path,
        }
        condition = self.choice(list(conditions))
        return f"WHERE {condition}", list(filter(conditions[condition], model.documents))

    def settings(self):
        given = {"multiple": self.random() < 0.3, "required": self.random() < 0.15, "weight": self.randint(0, 2)}
        kind = self.choice(["text", "text", "integer", "number"])
        return f"{kind} WITH {', '.join(f'{name} = {value}' for name, value in given.items())}", given | {"type": kind}

    def file(self, name, text):
        (path := self.library.folder / name).write_text(text)
        return [str(path)]

    # Steps

    def insert(self):
        columns = list(self.record(["class", "text", *self.columns(3)]))
        records = [{column: self.value(column) for column in columns} for _ in range(self.randint(1, 3))]
        rows = ", ".join([f"({', '.join('?' * len(columns))})"] * len(records))
        parameters = [value for record in records for value in record.values()]
        statement = f"INSERT INTO documents ({', '.join(columns)}) VALUES {rows}"
        return statement, parameters, each_of(self.model.insert, records)

    def load(self):
        record = {k: value for k, value in self.record(["identifier", "text", *self.columns(3)]).items() if value}
        return "LOAD ?", self.file("records.jsonl", json.dumps(record)), lambda: self.model.load(record)

    def update(self):
        values, (where, documents) = {column: self.value(column) for column in self.columns(2)}, self.where()
        statement = f"UPDATE documents SET {', '.join(f'{column} = ?' for column in values)} {where}"
        return statement, list(values.values()), each_of(lambda each: self.model.update(each, values), documents)

    def edit_list(self):
        (added, removed), (where, documents) = self.sample(WORDS, 2), self.where()

        def edit(document):
            authors = dict.fromkeys([*(self.model.value(document, "authors") or []), added])
            self.model.update(document, {"authors": [each for each in authors if each != removed]})

        statement = f"UPDATE documents SET authors = remove(append(authors, ?), ?) {where}"
        return statement, [added, removed], each_of(edit, documents)

    def delete(self):
        where, documents = self.where()
        return f"DELETE FROM documents {where}", [], lambda: self.model.delete(documents)

    def create_class(self):
        path = self.choice(PATHS)
        return "CREATE CLASS ?", [path], lambda: require(path not in self.model.paths) or self.model.create_class(path)

    def alter_class(self):
        given = [self.path(), self.choice([*ACCESS, None])]
        return "ALTER CLASS ? WITH access = ?", given, lambda: self.model.set_default(*given)

    def rename_class(self):
        given = [self.path(), self.choice(PATHS)]
        return "ALTER CLASS ? RENAME TO ?", given, lambda: self.model.rename_class(*given)

    def merge_class(self):
        given = [self.path(), self.path()]
        return "MERGE CLASS ? INTO ?", given, lambda: self.model.merge_class(*given)

    def drop_class(self):
        path, cascade = self.path(), self.choice(["", "CASCADE"])
        return f"DROP CLASS ? {cascade}", [path], lambda: self.model.drop_class(path, cascade)

    def split_class(self):
        """Which document goes where is the library's to say, so the model asks once the library has split."""
        path, logged = self.path(), len(self.model.log)
        into = [f"{path}/x", self.choice([f"{path}/y", "b"])]

        def split():
            is_split = self.library.rows("SELECT id FROM changes WHERE id > ?", logged)
            self.model.split_class(
                path, into, dict(self.library.rows("SELECT id, class FROM documents") if is_split else [])
            )

        return "SPLIT CLASS ? INTO (?, ?) WITH clustering = true", [path, *into], split

    def import_classes(self):
        top = self.choice(PATHS)
        write = each_of(self.model.create_class, [f"{top}/x/z", f"{top}/y"])
        return "IMPORT CLASSES ? INTO CLASS ?", [*self.file("scheme.txt", "x\n  z\ny\n"), top], write

    def create_field(self):
        name, (text, settings) = self.choice(OWN_FIELDS), self.settings()
        return f"CREATE FIELD {name} {text}", [], lambda: self.model.create_field(Field(name, **settings))

    def alter_field(self):
        name, (text, settings) = self.choice(OWN_FIELDS), self.settings()
        return f"ALTER FIELD {name} {text}", [], lambda: self.model.alter_field(name, **settings)

    def rename_field(self):
        name, new = self.sample(OWN_FIELDS, 2)
        return f"ALTER FIELD {name} RENAME TO {new}", [], lambda: self.model.alter_field(name, name=new)

    def drop_field(self):
        name = self.choice(OWN_FIELDS)
        return f"DROP FIELD {name}", [], lambda: self.model.drop_field(name)

    def undo(self):
        return "UNDO", [], lambda: self.model.undo(self.model.last_made())

    def undo_change(self, number=None):
        number = number or max(1, len(self.model.log) - int(self.expovariate(0.25)))
        return "UNDO CHANGE ?", [number], lambda: self.model.undo(number)


def each_of(write, items):
    def write_all():
        for item in items:
            write(item)

    return write_all


if __name__ == "__main__":
    from dlserver.opening import open_library

    open_library()
    from tests.support.in_process import fresh_library

    steps, *seeds = map(int, sys.argv[1:])
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            Walk(seed, fresh_library(Path(folder), nodes=2)).run(steps)
