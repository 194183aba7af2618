"""The shape of each document: its elements, and the spans that its positions fall into.

A *span* is one stretch of words: a field's value, a heading, or an element's own text. Positions run on through a
document's spans, leaving one out between two of them, so that no phrase crosses from one to the next.

    columns.ids, .lengths         i64 and u32 for each document, mapped; a length counts words
    columns.span_firsts           u32 for each document and one more, mapped: its first span
    columns.span_starts           u32 for each span, mapped: its first position
    columns.span_places           packed numbers, like all that follow
    columns.span_elements         1 + the number of the span's element in its document; 0 for a field
    columns.element_counts        for each document
    columns.element_kinds, _levels, _first_pages, _last_pages     0 stands for no page
    columns.element_sizes         how many elements each includes
    columns.element_parents       how far before it the element that includes it is; 0 if none does
    columns.element_lengths       in words, with the elements that it includes
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from query_processor.analysis.tokens import Tokenizer
from query_processor.arrays import Ints, owners, starts_of
from query_processor.document import Document, Element, Kind
from query_processor.places import BODY, HEADING, NAMED, place_weights
from query_processor.schema import ABSTRACT, Schema
from query_processor.storage.compression import pack_numbers, unpack_numbers
from query_processor.storage.container import Container, Parts

KINDS = tuple(Kind)
_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
_CONTAINERS = (Kind.CHAPTER, Kind.SECTION)
_ELEMENT_NUMBERS = ("kinds", "levels", "first_pages", "last_pages", "sizes", "parents")


@dataclass(frozen=True, slots=True)
class Spans:
    """An array for each attribute, with a number for each span."""

    documents: Ints
    starts: Ints
    lengths: Ints
    weights: Ints
    named: Ints


class OutlineWriter:
    """Feeds each span of each document to a tokenizer, and notes what the span is."""

    def __init__(self, schema: Schema, tokenizer: Tokenizer) -> None:
        self._fields = [field for field in schema if field.weight and field.id != ABSTRACT.id]
        self._weights = place_weights(schema)
        self._tokenizer = tokenizer
        self._documents = array("q")
        self._spans = array("q")
        self._elements = array("q")

    def add(self, document: Document, abstract: int | None) -> None:
        """`abstract` is the number of the element whose text is the abstract field."""
        for field in self._fields:
            if value := document.fields.get(field.id):
                for text in value if isinstance(value, tuple) else (value,):
                    self._add_span(str(text), field.id, -1)
        for number, (element, size, parent) in enumerate(_nested(document.elements)):
            self._add_span(element.heading, HEADING, number)
            self._add_span(element.text, ABSTRACT.id if number == abstract else BODY, number)
            pages = element.first_page or 0, element.last_page or element.first_page or 0
            self._elements.extend((_KIND_NUMBERS[element.kind], element.level, *pages, size, parent))
        self._documents.extend((document.id, len(self._spans) // 2, len(document.elements)))

    def _add_span(self, text: str | None, place: int, element: int) -> None:
        if text:
            self._tokenizer.add(text)
            self._spans.extend((place, element + 1))

    def finish(self, span_lengths: Ints) -> tuple[Parts, Spans, Ints, Ints]:
        """The parts and the spans, and the lengths of the documents and of the elements."""
        ids, span_ends, element_counts = np.array(self._documents).reshape(-1, 3).T
        places, span_elements = np.array(self._spans).reshape(-1, 2).T
        elements = dict(zip(_ELEMENT_NUMBERS, np.array(self._elements).reshape(-1, 6).T, strict=True))

        span_firsts = np.concatenate(([0], span_ends))
        span_documents = owners(np.diff(span_firsts))
        running = starts_of(span_lengths + 1)
        span_starts = running[:-1] - running[span_firsts[span_documents]]
        lengths = np.diff(starts_of(span_lengths)[span_firsts])

        element_firsts, inside = starts_of(element_counts), span_elements > 0
        own_lengths = np.zeros(element_firsts[-1], np.int64)
        np.add.at(own_lengths, (element_firsts[span_documents] + span_elements - 1)[inside], span_lengths[inside])
        running = starts_of(own_lengths)
        elements["lengths"] = running[np.arange(len(own_lengths)) + elements["sizes"] + 1] - running[:-1]

        parts = {
            "columns.ids": ids.astype("<i8").tobytes(),
            "columns.lengths": lengths.astype("<u4").tobytes(),
            "columns.span_firsts": span_firsts.astype("<u4").tobytes(),
            "columns.span_starts": span_starts.astype("<u4").tobytes(),
            "columns.span_places": pack_numbers(places),
            "columns.span_elements": pack_numbers(span_elements),
            "columns.element_counts": pack_numbers(element_counts),
            **{f"columns.element_{name}": pack_numbers(numbers) for name, numbers in elements.items()},
        }
        named = sum((places == place).astype(np.int64) << bit for bit, place in enumerate(NAMED))
        spans = Spans(span_documents, span_starts, span_lengths, self._weights[places], np.asarray(named))
        return parts, spans, lengths, elements["lengths"]


def _nested(elements: Sequence[Element]) -> list[tuple[Element, int, int]]:
    """Each element, with how many it includes and how far back its parent is."""
    if len(elements) == 1:
        return [(elements[0], 0, 0)]
    sizes, parents = [0] * len(elements), [0] * len(elements)
    enclosing: list[int] = []
    for number, element in enumerate(elements):
        while enclosing and elements[enclosing[-1]].level >= element.level:
            enclosing.pop()
        for ancestor in enclosing:
            sizes[ancestor] += 1
        if enclosing:
            parents[number] = number - enclosing[-1]
        if element.kind in _CONTAINERS:
            enclosing.append(number)
    return list(zip(elements, sizes, parents, strict=True))


class Outline:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._unpacked: dict[str, Ints] = {}
        self.ids: Ints = np.frombuffer(container["columns.ids"], "<i8")
        self.lengths: Ints = np.frombuffer(container["columns.lengths"], "<u4")
        self.span_firsts: Ints = np.frombuffer(container["columns.span_firsts"], "<u4")

    def numbers(self, name: str) -> Ints:
        """One of the packed parts, such as `element_levels`."""
        if name not in self._unpacked:
            self._unpacked[name] = unpack_numbers(self._container[f"columns.{name}"])
        return self._unpacked[name]

    @cached_property
    def element_firsts(self) -> Ints:
        return starts_of(self.numbers("element_counts"))

    def addresses(self) -> tuple[int, ...]:
        names = ("ids", "lengths", "span_firsts", "span_starts")
        return tuple(self._container.address(f"columns.{name}") for name in names)
