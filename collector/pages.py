"""The page-and-block model: what every reader yields, and all that the extractor sees."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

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

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def shared_width(self, other: "Box") -> float:
        """How far the two overlap from left to right; negative where they stand apart."""
        return min(self.right, other.right) - max(self.left, other.left)

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Font(NamedTuple):
    """Fonts, runs and lines are tuples, because a book has them by the hundred thousand."""

    name: str = ""
    size: float = 0.0
    bold: bool = False
    italic: bool = False


class Run(NamedTuple):
    """A stretch of a line in one font."""

    text: str
    font: Font
    raised: bool = False
    """Whether it is a superscript."""


class Line(NamedTuple):
    """A printed line. Its place is measured with the page turned so that the line stands upright."""

    text: str
    """Its runs, joined. A tab stands for a gap much wider than a space."""
    runs: tuple[Run, ...]
    font: Font
    """The font of most of it."""
    left: float
    right: float
    baseline: float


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
    lines: tuple[Line, ...] = ()
    """Where the format has printed lines. `text` then holds them with line breaks between, hyphens and all."""
    turn: int = 0
    """By how many quarter turns clockwise the text is rotated on the page as it is shown."""


@dataclass(frozen=True, slots=True)
class Page:
    number: int | None
    """From 1. A format without pages yields one page, numbered None."""
    blocks: tuple[Block, ...]
    """In reading order."""
    width: float = 0.0
    height: float = 0.0
    """In points; 0 where unknown."""


@dataclass(frozen=True, slots=True)
class Bookmark:
    """An entry of the outline that a file carries beside its text."""

    title: str
    level: int
    page: int | None


@dataclass(frozen=True, slots=True)
class Reading:
    pages: tuple[Page, ...]
    embedded: dict[str, Value] = field(default_factory=dict)
    """Metadata that the file declares, by field name."""
    trusted: bool = False
    """Whether that metadata is a publisher's record (`citation_*`, JATS), rather than a word processor's guess."""
    warnings: tuple[str, ...] = ()
    outline: tuple[Bookmark, ...] = ()
