"""The page-and-block model: what every reader yields, and all that the extractor sees."""

from dataclasses import dataclass, field
from enum import StrEnum

from query_processor.schema import Value


class Role(StrEnum):
    """What a format's own markup says that a block is."""

    TITLE = "title"
    HEADING = "heading"
    ABSTRACT = "abstract"
    FIGURE_CAPTION = "figure caption"
    TABLE_CAPTION = "table caption"
    TABLE = "table"
    REFERENCE = "reference"
    NOTE = "note"
    CODE = "code"


@dataclass(frozen=True, slots=True)
class Box:
    """In points, from the top left corner of the page as it is shown."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a heading or a caption."""

    text: str
    role: Role | None = None
    level: int = 0
    """The depth of a heading, from 1, where the markup gives one."""
    size: float = 0.0
    """The font size in points; 0 where the format has none."""
    bold: bool = False
    italic: bool = False
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Page:
    number: int | None
    """From 1. A format without pages yields one page, numbered None."""
    blocks: tuple[Block, ...]
    """In reading order."""


@dataclass(frozen=True, slots=True)
class Reading:
    pages: tuple[Page, ...]
    embedded: dict[str, Value] = field(default_factory=dict)
    """Metadata that the file declares, by field name."""
    trusted: bool = False
    """Whether that metadata is a publisher's record (`citation_*`, JATS), rather than a word processor's guess."""
    warnings: tuple[str, ...] = ()
