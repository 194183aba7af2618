"""Building a segment from documents."""

from collections.abc import Iterable
from dataclasses import replace

import msgspec
import numpy as np

from query_processor import bm25
from query_processor.analysis.languages import stemmer
from query_processor.analysis.tokens import Tokenizer
from query_processor.document import Document, Element, Kind
from query_processor.schema import ABSTRACT, Schema
from query_processor.segment.big import big_parts
from query_processor.segment.inversion import invert
from query_processor.segment.outline import OutlineWriter
from query_processor.segment.rank import rank_parts
from query_processor.segment.sequential import count_words, sequential_parts
from query_processor.segment.small import small_parts
from query_processor.segment.stored import StoredWriter
from query_processor.segment.summary import SEGMENT_FORMAT, Summary, Totals
from query_processor.segment.vocabulary import VocabularyWriter
from query_processor.storage.store import Store


def build_segment(store: Store, documents: Iterable[Document], schema: Schema, language: str) -> str:
    """Index one or more documents, which come in the order of their ids. Returns the segment's key."""
    tokenizer = Tokenizer()
    outline, stored = OutlineWriter(schema, tokenizer), StoredWriter()
    for given in documents:
        document, abstract = _with_abstract(given)
        outline.add(document, abstract)
        stored.add(document, abstract)

    tokens = tokenizer.tokens()
    outline_parts, spans, lengths, element_lengths = outline.finish(tokens.lengths)
    totals = Totals(len(lengths), int(lengths.sum()), len(element_lengths), int(element_lengths.sum()))
    summary = Summary(language, bm25.slope(totals.words, totals.documents), totals)

    vocabulary = VocabularyWriter(tokens.forms, stemmer(language))
    forms = vocabulary.numbers[tokens.numbers]
    by_document = count_words(forms, lengths)
    by_term = invert(vocabulary.terms[forms], len(vocabulary.stems), spans, lengths, summary.slope)
    parts = {
        "summary": msgspec.json.encode(summary),
        **vocabulary.finish(np.diff(by_term.starts), np.bincount(by_document.forms)),
        **big_parts(by_term),
        **rank_parts(by_term),
        **small_parts(by_term),
        **sequential_parts(by_document),
        **outline_parts,
        **stored.finish(),
    }
    return SEGMENT_FORMAT.write(store, parts)


def _with_abstract(document: Document) -> tuple[Document, int | None]:
    """The abstract is a field and an element, with one text that is indexed once. Gives that element's number."""
    abstract = document.fields.get(ABSTRACT.id)
    if not isinstance(abstract, str):
        return document, None
    elements = list(document.elements)
    number = next((number for number, element in enumerate(elements) if element.kind is Kind.ABSTRACT), None)
    if number is None:
        number = 0
        elements.insert(0, Element(Kind.ABSTRACT))
    elements[number] = replace(elements[number], text=abstract)
    return replace(document, elements=elements), number
