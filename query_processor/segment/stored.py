"""The values and the text of the documents, as they were given.

columns.field.ID   a value for each document; absent if no document has one
stored.headings    for each element
stored.texts       each element's own text; null for the element that shows the abstract field
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

import msgspec

from query_processor.document import Document
from query_processor.schema import Value
from query_processor.storage.compression import Values, ValuesWriter, pack_values
from query_processor.storage.container import Container, Parts

_FIELD = "columns.field."
_VALUES = msgspec.json.Decoder(list[Value])
_TEXTS = msgspec.json.Decoder(list[str | None])


class StoredWriter:
    def __init__(self) -> None:
        self._fields: dict[int, dict[int, Value]] = defaultdict(dict)
        self._headings, self._texts = ValuesWriter(), ValuesWriter()
        self._documents = 0

    def add(self, document: Document, abstract: int | None) -> None:
        for field, value in document.fields.items():
            if value is not None:
                self._fields[field][self._documents] = value
        for number, element in enumerate(document.elements):
            self._headings.add(element.heading)
            self._texts.add(None if number == abstract else element.text)
        self._documents += 1

    def finish(self) -> Parts:
        rows = range(self._documents)
        columns = {f"{_FIELD}{field}": pack_values(map(values.get, rows)) for field, values in self._fields.items()}
        return {**columns, "stored.headings": self._headings.finish(), "stored.texts": self._texts.finish()}


class Stored:
    def __init__(self, container: Container, documents: int) -> None:
        self._container = container
        self._documents = documents
        self._fields: dict[int, Values[Value] | None] = {}

    @cached_property
    def headings(self) -> Values[str | None]:
        return Values(self._container["stored.headings"], _TEXTS)

    @cached_property
    def texts(self) -> Values[str | None]:
        return Values(self._container["stored.texts"], _TEXTS)

    def fields(self) -> list[int]:
        return [int(name.removeprefix(_FIELD)) for name in self._container.sizes() if name.startswith(_FIELD)]

    def value(self, field: int, document: int) -> Value:
        column = self._column(field)
        return None if column is None else column[document]

    def values(self, field: int) -> Iterator[Value]:
        column = self._column(field)
        return repeat(None, self._documents) if column is None else iter(column)

    def _column(self, field: int) -> Values[Value] | None:
        if field not in self._fields:
            name = f"{_FIELD}{field}"
            self._fields[field] = Values(self._container[name], _VALUES) if name in self._container else None
        return self._fields[field]
