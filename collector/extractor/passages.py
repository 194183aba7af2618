"""Blocks as the extractor handles them: in one flat list, each with its page and its text unwrapped."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from collector.extractor.hyphens import Unwrapper
from collector.pages import Block, Box, Font, Line, Reading, Role

NOWHERE = Box(0, 0, 0, 0)

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)\]]*[\d,–\[\] ]{0,8}$")


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """Passages are equal only to themselves, so a set of them says which places of the document are meant."""

    index: int
    page: int | None
    block: Block
    text: str
    font: Font
    box: Box
    """NOWHERE, if the format does not say."""

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.block.lines

    @property
    def role(self) -> Role | None:
        return self.block.role

    @property
    def is_placed(self) -> bool:
        return self.box is not NOWHERE

    def gap_to(self, below: "Passage") -> float:
        """The white space down to a passage that stands under this one, in ems; otherwise infinite."""
        if self.page != below.page or self.box.shared_width(below.box) <= 0 or below.box.top < self.box.top:
            return float("inf")
        return (below.box.top - self.box.bottom) / (self.font.size or 10)


def passages_of(reading: Reading, unwrap: Unwrapper) -> list[Passage]:
    blocks = ((page.number, block) for page in reading.pages for block in page.blocks if block.text.strip())
    return [
        Passage(index, page, block, _text(block, unwrap), _font(block), block.box or NOWHERE)
        for index, (page, block) in enumerate(blocks)
    ]


def _text(block: Block, unwrap: Unwrapper) -> str:
    return block.text.strip("\n") if block.role in (Role.CODE, Role.TABLE) else unwrap(block.text)


def _font(block: Block) -> Font:
    font = Font("", block.size, block.bold, block.italic)
    return next((line.font for line in block.lines if line.font[1:] == font[1:]), font)


def body_font(passages: Sequence[Passage]) -> Font:
    """The font of the running text. The first half counts more, since references and indexes come last."""
    weights: Counter[Font] = Counter()
    for position, passage in enumerate(passages):
        running = len(passage.text) > 150 and passage.block.text.count("\t") < max(len(passage.lines), 1)
        weights[passage.font] += len(passage.text) * (10 if running else 1) * (3 if position < len(passages) / 2 else 1)
    return max(weights, key=weights.__getitem__, default=Font())


def same_size(one: Font, other: Font) -> bool:
    """Sizes without a font's name are estimates from a scan, and get more room."""
    return abs(one.size - other.size) <= (0.035 if one.name else 0.15) * other.size


def is_prose(passage: Passage, body: Font) -> bool:
    """Whether it is running text of the body."""
    rows = passage.block.text.count("\n") + 1
    return (
        same_size(passage.font, body)
        and passage.font.bold == body.bold
        and len(passage.text) > 60
        and len(passage.text) > 25 * rows
        and (passage.block.text.count("\t") < rows or ("\t" in passage.block.text and _is_wordy(passage.text)))
    )


def _is_wordy(text: str) -> bool:
    words = text.split()
    return len(words) > 25 and sum(word.isalpha() and word.islower() for word in words) > 0.65 * len(words)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-16:]))


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents: what two spellings of one text have in common."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def running_text(passages: Iterable[Passage], unwrap: Unwrapper) -> str:
    """Paragraphs with a blank line between them. One that a column's end or a footnote cut in two is joined again."""
    paragraphs: list[str] = []
    unfinished: tuple[int, Passage] | None = None
    for passage in passages:
        if unfinished and _resumes(unfinished[1], passage):
            position = unfinished[0]
            head, space, last_word = paragraphs[position].rpartition(" ")
            paragraphs[position] = head + space + unwrap(f"{last_word}\n{passage.text}")
        else:
            position = len(paragraphs)
            paragraphs.append(passage.text)
            if unfinished and passage.font.size < 0.95 * unfinished[1].font.size:
                continue
        is_open = passage.page is not None and len(passage.text) > 30 and not ends_sentence(passage.text)
        unfinished = (position, passage) if is_open else None
    return "\n\n".join(paragraphs)


def _resumes(before: Passage, after: Passage) -> bool:
    if not same_size(before.font, after.font) or before.role or after.role:
        return False
    in_next_column = before.page != after.page or after.box.top < before.box.top
    is_running = len(before.lines) > 1 and before.lines[-1].right > before.box.right - before.font.size
    return after.text[0].islower() or (in_next_column and is_running)
