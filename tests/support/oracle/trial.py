"""A real library and its model, given the same random edits and asked the same random queries."""

from collections import Counter
from unittest.mock import patch

from mediator.planner import rules
from mediator.planner.cache import Cache
from mediator.who import ANONYMOUS, MANAGER, Who
from tests.support.oracle.conditions import all_of, comparison, literal
from tests.support.oracle.generator import CLASSES, Generator
from tests.support.oracle.model import Model
from tests.support.oracle.select import Select

READERS = [MANAGER, MANAGER, MANAGER, ANONYMOUS, ANONYMOUS, Who("ann"), Who("bob", groups=("staff",))]
_EDITED = ["title", "abstract", "text", "year", "authors", "language", "class", "access", "file_access"]


class Trial:
    def __init__(self, library, seed):
        self.library = library
        self.model = Model()
        self.random = Generator(seed, self.model)
        self.buckets = Counter()
        """How often each pair of a planned bucket and the one that answered was seen."""
        self._asked = []
        for path in CLASSES:
            library.execute("CREATE CLASS ?", path)

    def load(self, records):
        assert not self.library.load_records(records).refused
        for record in records:
            self.model.load(record)

    def load_uneven(self, crowd):
        """Two crowds in one class, of short and of long documents, so that a segment's mean is not the library's."""
        alike = {"class": "big", "language": "en"}
        self.load([self.random.record(length=3, sections=1) | alike for _ in range(crowd)])
        self.load([self.random.record(length=30, sections=2) | alike for _ in range(crowd * 2 // 3)])
        self.load([self.random.record(length=10, sections=7) for _ in range(60)])

    def edit(self):
        self.random.choice([self.insert, self.update, self.update, self.delete, self.reload])()

    def insert(self):
        records = [
            self.random.record(8) | {"text": self.random.value("text")} for _ in range(self.random.randint(1, 4))
        ]
        columns = sorted({name for record in records for name in record} - {"sections"})
        rows = (f"({', '.join(literal(record.get(name)) for name in columns)})" for record in records)
        self.library.execute(f"INSERT INTO documents ({', '.join(columns)}) VALUES {', '.join(rows)}")
        for record in records:
            self.model.load(record)

    def update(self):
        changes = {
            name: None if name != "class" and self.random.chance(0.2) else self.random.value(name)
            for name in self.random.sample(_EDITED, self.random.randint(1, 2))
        }
        assignments = ", ".join(f"{name} = {literal(value)}" for name, value in changes.items())
        for identity in self._write(f"UPDATE documents SET {assignments}"):
            self.model.update(identity, changes)

    def delete(self):
        for identity in self._write("DELETE FROM documents"):
            del self.model.documents[identity]

    def reload(self):
        known = self.random.sample(list(self.model.documents.values()), min(len(self.model.documents), 5))
        records = [self.random.record(12) | {"identifier": each.values["identifier"]} for each in known]
        for record in records[:2]:
            del record["sections"]
        self.load([*records, self.random.record(12)])

    def _write(self, statement):
        """Runs it on some documents, and gives the ids that the model says those are."""
        where = all_of(self.random.word_condition(), comparison("year", "=", self.random.value("year")))
        ids = [identity for (identity,) in Select(("id",), where=where).rows(self.model, MANAGER)]
        assert self.library.execute(f"{statement} WHERE {where.written}").rows[0][0] == len(ids), where.written
        return ids

    def ask(self, count, make=None):
        """Some earlier queries come again, for a cache to get wrong. A prefix's words are fixed when it is made."""
        again = [each for each in self._asked if "*" not in str(each.where and each.where.written)][-3:]
        self._asked = [(make or self.random.select)() for _ in range(count)]
        for select in again:
            for who in (MANAGER, ANONYMOUS):
                self.check(select, who)
        for select in self._asked:
            self.check(select, self.random.choice(READERS))

    def check(self, select, who):
        expected, statement = select.rows(self.model, who), str(select)
        for _ in range(2 if self.library.handle.cache.capacity else 1):
            assert self.library.rows(statement, who=who) == expected, f"{statement} as {who}"
        kept = [rule for rule in rules.RULES[1:] if self.random.chance(0.6)]
        with (
            patch.object(rules, "RULES", (rules.RULES[0], *kept)),
            patch.object(self.library.handle, "cache", Cache(0)),
        ):
            assert self.library.rows(statement, who=who) == expected, f"{statement} as {who}, {[r.name for r in kept]}"
        if expected and who.is_manager:
            planned, answered = self._buckets(f"EXPLAIN {statement}"), self._buckets(f"EXPLAIN ANALYZE {statement}")
            self.buckets.update(zip(planned, answered, strict=True))

    def _buckets(self, statement):
        return [bucket for step, _, _, bucket, _ in self.library.rows(statement) if step == "search"]
