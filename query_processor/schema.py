"""The fields that describe a document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

Scalar = str | int | float
Value = Scalar | tuple[Scalar, ...] | None
"""A field that is `multiple` holds a tuple. An empty text or list is stored as None."""


class Type(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    DATE = "date"
    """ISO 8601 text, as far as it is known: `2020`, `2020-05`, `2020-05-17` or `2020-05-17T09:30:00Z`."""


@dataclass(frozen=True, slots=True)
class Field:
    id: int
    """What segments and the catalog call the field. Never reused."""
    name: str
    type: Type = Type.TEXT
    multiple: bool = False
    weight: int = 0
    """How much one of its words counts in a score, a word of the body counting 1. At 0 it is not indexed."""
    writable: bool = True
    """False for what the library records by itself."""
    required: bool = False
    facet: bool = False
    choices: tuple[str, ...] = ()
    """If there are any, a value must be one of them."""


IDENTIFIER = Field(1, "identifier")
TITLE = Field(2, "title", weight=4)
AUTHORS = Field(3, "authors", multiple=True, weight=2)
KEYWORDS = Field(4, "keywords", multiple=True, weight=3)
ABSTRACT = Field(5, "abstract", weight=2)
YEAR = Field(6, "year", Type.INTEGER)
DATE = Field(7, "date", Type.DATE)
LANGUAGE = Field(8, "language")
CLASS_CONFIDENCE = Field(15, "class_confidence", Type.NUMBER, writable=False)
"""NULL unless the classifier gave the class."""
PAGES = Field(16, "pages", Type.INTEGER)
FORMAT = Field(17, "format", writable=False)
FILENAME = Field(18, "filename", writable=False)
ADDED = Field(19, "added", Type.DATE, writable=False)

BUILT_IN_FIELDS = (
    IDENTIFIER,
    TITLE,
    AUTHORS,
    YEAR,
    DATE,
    ABSTRACT,
    KEYWORDS,
    Field(9, "doi", weight=1),
    Field(10, "publisher", weight=1),
    Field(11, "venue", weight=1),
    Field(12, "degree", weight=1),
    Field(13, "advisor", multiple=True, weight=1),
    Field(14, "institution", weight=1),
    LANGUAGE,
    CLASS_CONFIDENCE,
    PAGES,
    FORMAT,
    FILENAME,
    ADDED,
)

OFFERED_FIELDS = (
    Field(20, "contributor", multiple=True, weight=1),
    Field(21, "coverage", weight=1),
    Field(22, "relation", multiple=True),
    Field(23, "rights"),
    Field(24, "source", weight=1),
    Field(25, "type", facet=True),
    Field(26, "volume"),
    Field(27, "issue"),
    Field(28, "page_range"),
    Field(29, "isbn", weight=1),
    Field(30, "issn", weight=1),
    Field(31, "licence", facet=True),
    Field(32, "report_number", weight=1),
)
"""The rest of Dublin Core and the usual scholarly fields. A library has one once its manager creates it."""

FIRST_OWN_FIELD = 100
_BUILT_IN_ORDER = {field.id: place for place, field in enumerate(BUILT_IN_FIELDS)}


class Schema:
    """The fields of one library, by name and by id."""

    def __init__(self, fields: Iterable[Field] = BUILT_IN_FIELDS) -> None:
        self.fields = tuple(sorted(fields, key=lambda field: _BUILT_IN_ORDER.get(field.id, field.id)))
        self.by_name = {field.name: field for field in self.fields}
        self.by_id = {field.id: field for field in self.fields}
        self.required = [field for field in self.fields if field.required]

    def __iter__(self) -> Iterator[Field]:
        return iter(self.fields)

    def named(self, values: Mapping[int, Value]) -> dict[str, Value]:
        return {self.by_id[field].name: value for field, value in values.items() if field in self.by_id}
