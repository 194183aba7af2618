"""Random records and queries, over so few words that they meet often and scores tie."""

import random

from tests.support.oracle import conditions as c
from tests.support.oracle.select import Order, Select

# Commonest first. Some share a stem in every language, some in one only.
WORDS = [
    *("the", "index", "nation", "run", "haus", "indexes", "running", "national", "query", "häuser", "nationale"),
    *("queries", "runs", "tree", "trees", "hauses", "indexing", "nations", "disk", "page", "pages", "merge"),
    *(f"rare{letter}" for letter in "bcdfghjklm"),
]
_FREQUENCIES = [1 / rank**1.2 for rank in range(1, len(WORDS) + 1)]
PREFIXES = ["ind", "nation", "ru", "runn", "haus", "rare", "rareb", "t", "zz", "quer"]
CLASSES = ["big", "a/x", "a/y", "b/z"]
PLACES = ["text"] * 7 + ["title", "title", "abstract", "heading", "keywords", "authors", "metadata", "publisher"]
KINDS = ["section"] * 5 + ["chapter", "chapter", "figure", "table", "references", "abstract"]
LEVELS = ["public"] * 6 + ["members", "managers", "staff"]
RELATIONS = ["documents"] * 8 + ["elements", "elements", "sections", "chapters", "figures", "tables"]

_OF_A_DOCUMENT = ["id", "year", "title", "class", "language", "authors", "keywords", "publisher", "access"]
_OF_AN_ELEMENT = ["document", "kind", "heading", "level", "first_page", "last_page"]


class Generator(random.Random):
    def __init__(self, seed, model):
        super().__init__(seed)
        self.model = model
        self._made = 0

    def chance(self, probability):
        return self.random() < probability

    def text(self, most, least=1):
        return " ".join(self.choices(WORDS, _FREQUENCIES, k=self.randint(least, most)))

    def value(self, column, length=8):
        makers = {
            "title": lambda: self.choice([str.lower, str.capitalize])(self.text(3)),
            "authors": lambda: [self.text(2) for _ in range(self.randint(1, 2))],
            "keywords": lambda: [self.text(1) for _ in range(self.randint(1, 3))],
            "abstract": lambda: self.text(length),
            "text": lambda: self.text(3 * length),
            "publisher": lambda: self.text(2),
            "year": lambda: self.randint(1995, 2003),
            "language": lambda: self.choice(["en"] * 9 + ["de", "de", "fr", "zh"]),
            "class": lambda: self.choice(CLASSES),
            "access": lambda: self.choice(LEVELS),
            "file_access": lambda: self.choice(LEVELS),
            "embargo_until": lambda: self.choice(["2001-01-01", "2999-01-01"]),
        }
        return makers[column]()

    def record(self, length, sections=5):
        """`length` is the most words that one of its texts has."""
        self._made += 1
        chances = {"language": 1, "class": 1, "title": 0.9, "year": 0.8, "authors": 0.5, "keywords": 0.3}
        chances |= {"abstract": 0.3, "publisher": 0.2, "access": 0.3, "file_access": 0.3, "embargo_until": 0.1}
        values = {name: self.value(name, length) for name, chance in chances.items() if self.chance(chance)}
        parts = [self._section(length) for _ in range(self.randint(0, sections))]
        return {"identifier": f"d{self._made}", **values, "sections": parts}

    def _section(self, length):
        section = {"kind": self.choice(KINDS), "level": self.randint(1, 3), "text": self.text(length, least=0)}
        if self.chance(0.7):
            section["heading"] = self.text(2)
        if self.chance(0.7):
            section |= {"first_page": (page := self.randint(1, 5)), "last_page": page + self.randint(0, 2)}
        return section

    def word(self):
        return self.text(1) if self.chance(0.6) else self.choice([*WORDS, "absent"])

    def words(self, least, most):
        return " ".join(self.word() for _ in range(self.randint(least, most)))

    def search(self, place, depth=2):
        """A condition whose `written` is search-box text."""
        if depth and self.chance(0.3 * depth):
            parts = [self.search(place, depth - 1) for _ in range(self.randint(2, 3))]
            join, between = self.choice([(c.all_of, " "), (c.any_of, " OR ")])
            found = join(*parts).spelt(f"({between.join(part.written for part in parts)})")
        elif self.chance(0.15):
            found = self._term(named := self.choice(PLACES))
            found = found.spelt(f"{named}:{found.written}")
        else:
            found = self._term(place)
        return c.negation(found).spelt(f"-{found.written}") if self.chance(0.15) else found

    def _term(self, place):
        if self.chance(0.15):
            prefix = self.choice(PREFIXES)
            return c.any_of(*(c.phrase(place, form) for form in self.model.completions(prefix))).spelt(f"{prefix}*")
        text = self.words(2, 3) if self.chance(0.2) else self.word()
        return c.phrase(place, text).spelt(f'"{text}"' if " " in text else text)

    def word_condition(self):
        place = self.choice(PLACES)
        match self.randrange(8):
            case 0 | 1:
                return c.contains(place, self.word())
            case 2:
                return c.contains(place, self.words(2, 3))
            case 3:
                return c.contains_any(place, self.words(2, 4))
            case 4:
                return c.phrase(place, self.words(2, 3))
            case 5:
                return c.near(place, self.words(2, 3), self.randint(0, 5))
        found = self.search(place)
        return found.spelt(f"{place} MATCHES {c.literal(found.written)}")

    def structured(self, columns):
        column = self.choice(columns)
        known = [row.values.get(column) for row in self._some_rows(column in _OF_AN_ELEMENT or "kind" in columns)]
        values = [self.choice(each) if isinstance(each, list) else each for each in known]
        first, second = [*(each for each in values if each is not None), None, None][:2]
        match self.randrange(6):
            case 0:
                return c.is_null(column)
            case 1:
                return c.among(column, [*values[:3], first])
            case 2 if second is not None:
                return c.between(column, first, second)
            case 3 if isinstance(first, str):
                return c.like(column, self.choice([f"{first[:2]}%", f"%{first[-3:].upper()}", f"_{first[1:4]}%"]))
        return c.comparison(column, self.choice(list(c.OPERATORS)), first)

    def _some_rows(self, of_elements):
        documents = list(self.model.documents.values())
        some = self.sample(documents, min(len(documents), 6))
        return [row for each in some for row in (each.element_rows[-1:] if of_elements else [each.whole])]

    def condition(self, columns, depth=2, used=None):
        """Leaves come again, and a word comes in several places, so that the optimiser has work."""
        used = [] if used is None else used
        if depth and self.chance(0.3 * depth):
            parts = [self.condition(columns, depth - 1, used) for _ in range(self.randint(2, 3))]
            found = self.choice([c.all_of, c.any_of])(*parts)
        elif used and self.chance(0.3):
            found = self.choice(used)
            if len(found.sought) == 1 and self.chance(0.7):
                found = c.contains(self.choice(PLACES[6:]), *found.sought)
        elif self.chance(0.03):
            found = c.comparison("score", self.choice("<>"), self.choice([0.5, 2]))
        else:
            used.append(found := self.word_condition() if self.chance(0.7) else self.structured(columns))
        return c.negation(found) if self.chance(0.12) else found

    def best_first(self):
        """What the pruning kernels and the rank bucket are for."""
        where = c.contains("text", self.text(1)) if self.chance(0.5) else self.word_condition()
        if self.chance(0.3):
            where = c.all_of(where, self.structured(_OF_A_DOCUMENT))
        limit, offset = self.choice([1, 3, 10, 10, 30, 60]), self.choice([0, 0, 0, 4])
        return Select(classes=self._classes(), where=where, limit=limit, offset=offset)

    def select(self):
        if self.chance(0.35):
            return self.best_first()
        relation = self.choice(RELATIONS)
        columns = _OF_A_DOCUMENT + (_OF_AN_ELEMENT if relation != "documents" else [])
        clauses = {"relation": relation, "classes": self._classes()}
        clauses |= {"where": self.condition(columns) if self.chance(0.95) else None}
        clauses |= {"limit": self.choice([None, None, 0, 1, 5, 10, 200]), "offset": self.choice([0, 0, 0, 1, 7])}
        if self.chance(0.2):
            keys = tuple(self.sample(columns[1:], self.randint(0, 2)))
            choices = [("count", "year"), ("min", "title"), ("max", "score"), ("sum", "year"), ("avg", "id")]
            aggregates = ("count", "*"), *self.sample(choices, self.randint(0, 2))
            return Select(keys, aggregates=aggregates, order=self._order(["count(*)", *keys]), **clauses)
        if self.chance(0.1):
            return Select((column := self.choice(columns),), distinct=True, order=self._order([column]), **clauses)
        shown = "id", "score", *self.sample([*columns[1:], "text", "text"], self.randint(0, 2))
        return Select(shown, order=self._order([*columns, "score", "score"]), **clauses)

    def _order(self, columns):
        chosen = self.choices(columns, k=self.choice([0, 0, 1, 2]))
        return tuple(Order(column, self.chance(0.5), self.chance(0.3)) for column in chosen)

    def _classes(self):
        return tuple(self.sample([*CLASSES, "a", "b"], self.choice([0, 0, 0, 1, 2])))
