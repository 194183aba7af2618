"""A document as the index takes it: field values, and elements in reading order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from query_processor.schema import Value

MAX_ELEMENTS = 999_999
"""An element's id is its document's id, followed by its number in six digits."""


class Kind(StrEnum):
    """Segments store a kind's position here, so new kinds go last."""

    FRONT = "front"
    """What stands before the first heading of a document that has headings: title, addresses, imprint."""
    ABSTRACT = "abstract"
    CONTENTS = "contents"
    CHAPTER = "chapter"
    SECTION = "section"
    FIGURE = "figure"
    TABLE = "table"
    REFERENCES = "references"


@dataclass(frozen=True, slots=True)
class Element:
    """A part of a document. A chapter or section includes the elements after it that have a deeper level."""

    kind: Kind
    heading: str | None = None
    """As printed, with its number. A figure's or table's caption."""
    text: str = ""
    """Its own text, without its heading and without the elements that it includes."""
    level: int = 1
    first_page: int | None = None
    last_page: int | None = None
    """Pages count from 1, and the range covers the included elements too."""


@dataclass(frozen=True, slots=True)
class Document:
    id: int
    fields: Mapping[int, Value]
    """By field id."""
    elements: Sequence[Element] = ()
