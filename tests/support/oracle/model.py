"""A library as plain records, and the rows that a reader sees of it."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from query_processor.analysis.languages import STEMMED_LANGUAGES, stemmer
from query_processor.analysis.words import words
from query_processor.bm25 import K1, UNIT, B

DEFAULT_LANGUAGE = "en"
FIELD_WEIGHTS = {"title": 4, "keywords": 3, "authors": 2, "abstract": 2, "publisher": 1}
WEIGHTS = FIELD_WEIGHTS | {"heading": 2, "body": 1}


@dataclass
class Row:
    values: dict
    stem: object
    spans: dict
    """By the name that a condition gives them: runs of stems, inside one of which a phrase must lie."""
    frequencies: Counter
    length: int


def _frequencies(spans):
    counts = Counter()
    for place, stems in spans:
        for stem in stems:
            counts[stem] += WEIGHTS[place]
    return counts


def _paragraphs(texts):
    return "\n\n".join(filter(None, texts)) or None


class Document:
    """Never changed: an edit makes a new one."""

    def __init__(self, values, sections):
        self.values = {"access": "public", "file_access": "public"} | {k: v for k, v in values.items() if v is not None}
        self.sections = sections
        language = values.get("language")
        self.stem = stemmer(language if language in STEMMED_LANGUAGES else DEFAULT_LANGUAGE)
        self.fields = [(name, text) for name in FIELD_WEIGHTS for text in self._texts(name)]
        self.elements = self._with_abstract([{"place": "body", **section} for section in sections])
        self.body = [(place, text) for each in self.elements for place, text in _spans(each) if place != "abstract"]
        self.forms = {word for _, text in self.fields + self.body for word in words(text)}

    def _texts(self, name):
        value = self.values.get(name)
        return value if isinstance(value, list) else [value] if value else []

    def _with_abstract(self, elements):
        if abstract := self.values.get("abstract"):
            if not any(each["kind"] == "abstract" for each in elements):
                elements.insert(0, {"kind": "abstract", "level": 1})
            next(each for each in elements if each["kind"] == "abstract").update(text=abstract, place="abstract")
        return elements

    @cached_property
    def whole(self):
        body = [each for each in self.elements if each["place"] == "body"]
        text = _paragraphs(text for each in body for _, text in _spans(each))
        return self._row({"text": text}, self.fields + self.body, self.body)

    @cached_property
    def record(self):
        """For a reader who may not see the body. Its length still counts."""
        row = self._row({}, self.fields, [])
        row.length = self.whole.length
        return row

    @cached_property
    def element_rows(self):
        return [self._element_row(number) for number in range(len(self.elements))]

    def _element_row(self, number):
        own, included = self.elements[number], []
        for later in self.elements[number + 1 :]:
            if own["kind"] not in ("chapter", "section") or later["level"] <= own["level"]:
                break
            included += _spans(later)
        values = {name: own.get(name) for name in ("kind", "heading", "level", "first_page", "last_page")}
        values["text"] = _paragraphs([own.get("text"), *(text for _, text in included)])
        values |= {"document": self.values["id"], "id": self.values["id"] * 1_000_000 + number + 1}
        return self._row(values, _spans(own) + included, _spans(own))

    def _row(self, values, text, headed):
        def stemmed(spans):
            return [(place, [self.stem(word) for word in words(text)]) for place, text in spans]

        text, fields = stemmed(text), stemmed(self.fields)
        spans = {name: [stems for place, stems in fields if place == name] for name in FIELD_WEIGHTS}
        spans["metadata"] = [stems for _, stems in fields]
        spans["text"] = [stems for _, stems in text]
        spans["heading"] = [stems for place, stems in stemmed(headed) if place == "heading"]
        return Row(self.values | values, self.stem, spans, _frequencies(text), sum(map(len, spans["text"])))


def _spans(element):
    parts = ("heading", element.get("heading")), (element["place"], element.get("text"))
    return [(place, text) for place, text in parts if text]


class Model:
    def __init__(self):
        self.documents = {}
        self._next_id = 1

    def load(self, record):
        """A known identifier updates its document, and what the record does not mention stays."""
        known = [key for key, each in self.documents.items() if each.values["identifier"] == record["identifier"]]
        if not known:
            known, self._next_id = [self._next_id], self._next_id + 1
            self.documents[known[0]] = Document({"id": known[0]}, [])
        self.update(known[0], record)

    def update(self, identity, changes):
        before, changes = self.documents[identity], dict(changes)
        sections = changes.pop("sections", before.sections)
        if "text" in changes:
            sections = [{"kind": "section", "level": 1, "text": text}] if (text := changes.pop("text")) else []
        self.documents[identity] = Document(before.values | changes, sections)

    def rows(self, of_elements, who):
        levels = {"public"} if who.name is None else {"public", "members", *who.groups}
        today = datetime.now(UTC).date().isoformat()
        for document in self.documents.values():
            values = document.values
            if who.is_manager or values["access"] in levels:
                is_open = who.is_manager or (
                    values["file_access"] in levels and values.get("embargo_until", "") <= today
                )
                if of_elements:
                    yield from document.element_rows if is_open else []
                else:
                    yield document.whole if is_open else document.record

    def completions(self, prefix):
        return {form for document in self.documents.values() for form in document.forms if form.startswith(prefix)}

    def scorer(self, sought, of_elements):
        """Gives a row's score. The statistics are those of all live documents, whoever reads."""
        documents = self.documents.values()
        rows = [row for each in documents for row in (each.element_rows if of_elements else [each.whole])]
        slope = K1 * B * len(rows) / (sum(row.length for row in rows) or 1)
        weights = {}
        for word in sought:
            holding = sum(each.stem(word) in each.whole.frequencies for each in documents)
            weights[word] = int(UNIT * (K1 + 1) * math.log(1 + (len(documents) - holding + 0.5) / (holding + 0.5)))
        lowest_last = sorted(weights, key=weights.get, reverse=True)

        def score(row):
            by_stem = {row.stem(word): weights[word] for word in lowest_last}
            found = [(weight, row.frequencies[stem]) for stem, weight in by_stem.items()]
            return sum(int(weight * float(f) / (f + (K1 * (1 - B) + slope * row.length))) for weight, f in found) / UNIT

        return score
