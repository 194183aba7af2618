"""What the readers of formats without pages share: runs of text become blocks, and blocks a reading."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from collector.pages import Block, Page, Reading, Role
from query_processor.schema import Value

NEEDS_PASSWORD = "this document needs a password; load a copy that was saved without one"

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f\xad\ufeff\ufffe\uffff\ud800-\udfff]")
_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_TABLE_CAPTION = re.compile(r"tab|таб|表", re.IGNORECASE)
_STYLE_ROLES = {  # word processors store the names of their built-in styles in English
    "title": Role.TITLE,
    "abstract": Role.ABSTRACT,
    "caption": Role.FIGURE_CAPTION,
    "image caption": Role.FIGURE_CAPTION,
    "table caption": Role.TABLE_CAPTION,
    "bibliography": Role.REFERENCE,
    "bibliography 1": Role.REFERENCE,
    "endnote bibliography": Role.REFERENCE,
    "source code": Role.CODE,
    "html preformatted": Role.CODE,
    "preformatted text": Role.CODE,
}


@dataclass(frozen=True, slots=True)
class Look:
    size: float = 0.0
    bold: bool = False
    italic: bool = False


class Paragraph:
    """Gathers runs of text into a block, which looks as most of its characters do."""

    def __init__(self) -> None:
        self._runs: list[str] = []
        self._looks: Counter[Look] = Counter()

    def add(self, text: str | None, look: Look) -> None:
        if text:
            self._runs.append(text)
            self._looks[look] += len(text.strip())

    def take(self, role: Role | None = None, level: int = 0) -> list[Block]:
        """The block, unless it is blank. The next run starts a new one."""
        text = _INVISIBLE.sub("", "".join(self._runs))
        looks = +self._looks
        self._runs, self._looks = [], Counter()
        if not text.strip():
            return []
        text = text.strip("\n").rstrip() if role is Role.CODE else " ".join(text.split())
        if role is Role.FIGURE_CAPTION and _TABLE_CAPTION.match(text):
            role = Role.TABLE_CAPTION  # one style serves both kinds of caption
        nearly_all = 0.9 * looks.total()
        bold = sum(count for look, count in looks.items() if look.bold) >= nearly_all
        italic = sum(count for look, count in looks.items() if look.italic) >= nearly_all
        return [Block(text, role, level, looks.most_common(1)[0][0].size, bold, italic)]


def plain_block(text: str, role: Role | None = None, level: int = 0) -> list[Block]:
    """The text as a block, unless it is blank."""
    paragraph = Paragraph()
    paragraph.add(text, Look())
    return paragraph.take(role, level)


def table(rows: Iterable[Iterable[Sequence[Block]]]) -> list[Block]:
    """One block, with a line for each row and tabs between cells. A table that only lays a page out is dissolved."""
    cells = [list(row) for row in rows]
    blocks = [block for row in cells for cell in row for block in cell]
    if sum(map(len, cells)) == 1 or any(block.role in (Role.TITLE, Role.HEADING) for block in blocks):
        return blocks
    lines = ("\t".join(" ".join(word for b in cell for word in b.text.split()) for cell in row) for row in cells)
    return [Block("\n".join(line for line in lines if line.strip()), Role.TABLE)] if blocks else []


def style_role(name: str) -> tuple[Role | None, int]:
    """The role and level that a word processor's paragraph style stands for."""
    name = name.lower()
    heading = _HEADING_STYLE.fullmatch(name)
    return (Role.HEADING, int(heading[1])) if heading else (_STYLE_ROLES.get(name), 0)


def as_notes(blocks: Iterable[Block]) -> list[Block]:
    return [replace(block, role=Role.NOTE, level=0) for block in blocks]


def with_title(blocks: Sequence[Block], declared_title: Value = None) -> list[Block]:
    """For markup that has only headings: the title repeats the declared one, or comes first and outranks the rest."""
    headings = [block for block in blocks if block.role is Role.HEADING]
    letters = _letters(str(declared_title or ""))
    title = next((heading for heading in headings if letters and _letters(heading.text) == letters), None)
    if title is None and headings and all(other.level > headings[0].level for other in headings[1:]):
        title = headings[0]
    return [replace(block, role=Role.TITLE, level=0) if block is title else block for block in blocks]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def unpaged(
    blocks: Sequence[Block], embedded: Mapping[str, Value], trusted: bool = False, warnings: Iterable[str] = ()
) -> Reading:
    """A reading of one page, its headings renumbered from level 1 without gaps."""
    levels = sorted({block.level for block in blocks if block.role is Role.HEADING})
    page = tuple(
        replace(block, level=levels.index(block.level) + 1) if block.role is Role.HEADING else block for block in blocks
    )
    return Reading((Page(None, page),), dict(embedded), trusted, tuple(warnings))
