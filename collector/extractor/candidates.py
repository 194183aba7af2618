"""Passages that are shaped like headings. Which of them are headings is decided from the whole document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from collector.extractor import labels
from collector.extractor.hyphens import Unwrapper
from collector.extractor.numbering import Number, number_of, unnumbered
from collector.extractor.passages import Passage, ends_sentence, is_prose, same_size
from collector.pages import Font, Run

_LONGEST = 220
_NOT_WORDS = re.compile(r"[=<>≤≥∈∑{}\\@|_]|https?:|www\.|\.{4}|\. \. \.")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_\x00-\u2dff]{2}|\b[A-Z]{2}\b")
_FIXED_WIDTH = re.compile(r"mono|courier|typewriter|consol|tt\d\d?$|^cm\w*tt|^sftt|monl|hack|menlo", re.IGNORECASE)


class Style(NamedTuple):
    """Styles compare by prominence."""

    size: float
    own_line: bool
    capitals: bool
    bold: bool
    upright: bool
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    passages: tuple[Passage, ...]
    text: str
    style: Style
    number: Number | None
    stands_out: bool
    """Whether its type differs from the body's."""
    leads_text: bool
    """Whether running text follows it at once."""
    rest: str = ""
    """The paragraph that it runs into."""

    @property
    def words(self) -> str:
        return self.text[self.number.length :] if self.number else self.text

    @property
    def is_well_known(self) -> bool:
        return bool(labels.COMMON_HEADING.match(self.words) or labels.REFERENCES.match(self.words))


def find_candidates(passages: Sequence[Passage], body: Font, unwrap: Unwrapper) -> list[Candidate]:
    candidates: list[Candidate] = []
    for position, passage in enumerate(passages):
        if passage.role or _is_list_item(passage, passages[max(position - 1, 0) : position + 2], body):
            continue
        following = passages[position + 1 : position + 2]
        leads_text = any(_is_text(other, body) for other in following)
        found = _run_in(passage, body, unwrap) or _on_its_own(passage, body, leads_text)
        if found and candidates and _are_one(candidates[-1], found, body):
            found = _joined(candidates.pop(), found, unwrap)
        if found:
            candidates.append(found)
    return [candidate for candidate in candidates if _is_worded_like_a_heading(candidate)]


def _is_list_item(passage: Passage, around: Sequence[Passage], body: Font) -> bool:
    """Whether the passage before or after it has the next number, as a heading's neighbour does not."""
    number = number_of(passage.text)
    if not number or number.is_named or len(number.parts) > 1 or passage.font.size > 1.1 * body.size:
        return False
    neighbours = [number_of(other.text) for other in around if same_size(other.font, passage.font)]
    return any(other and len(other.parts) == 1 and abs(other.parts[0] - number.parts[0]) == 1 for other in neighbours)


def _is_text(passage: Passage, body: Font) -> bool:
    is_sentence = passage.font == body and len(passage.text) > 25 and "\t" not in passage.block.text[6:]
    return is_sentence or is_prose(passage, body)


def _style(font: Font, text: str, own_line: bool = True) -> Style:
    capitals = unnumbered(text).isupper() and len(text) > 5
    size = round(font.size * 2) / 2 if font.name else round(font.size / 2) * 2
    return Style(size, own_line, capitals, font.bold, not font.italic, font.name)


def _stands_out(font: Font, body: Font) -> bool:
    if same_size(font, body):
        return (font.name, font.bold, font.italic) != (body.name, body.bold, body.italic)
    return font.size > body.size or font.name != body.name or font.bold > body.bold


def _on_its_own(passage: Passage, body: Font, leads_text: bool) -> Candidate | None:
    text = passage.text
    if len(text) > _LONGEST or len(passage.lines) > 4:
        return None
    number = number_of(text)
    if not number and not text.isdecimal() and not _WORD.search(text):
        return None
    if "\t" in passage.block.text[(number.length if number else 0) + 2 :] and len(passage.lines) < 2:
        return None
    runs = [run for line in passage.lines for run in line.runs if _WORD.search(run.text)]
    font = runs[0].font if runs and runs[0].font.bold and runs[0].font.size == passage.font.size else passage.font
    if passage.font.italic and not passage.font.bold:  # a name in italics does not make its line italic
        font = next((run.font for run in runs if not run.font.italic and len(run.text) > 30), font)
    style = _style(font, text)
    stands_out = _stands_out(font, body) and not any(run.font == body and len(run.text) > 24 for run in runs)
    return Candidate((passage,), text, style, number, stands_out or style.capitals, leads_text)


def _run_in(passage: Passage, body: Font, unwrap: Unwrapper) -> Candidate | None:
    """A heading in its own type at the start of a paragraph."""
    if not passage.lines or not same_size(passage.lines[-1].font, body):
        return None
    opening = passage.lines[0].runs[0]
    if not _stands_out(opening.font, body) and _WORD.search(opening.text):
        return None
    lead = list(_leading_runs(passage, body))
    printed = "".join(run.text for run in lead)
    text = unwrap(printed)
    fonts = [run.font for run in lead if _WORD.search(run.text)]
    if not fonts or len(text) > _LONGEST or not passage.text.startswith(text):
        return None
    rest = passage.text[len(text) :]
    after = passage.block.text[len(printed.rstrip()) :]
    if len(rest) < 25 or not (text[-1] in ".:?—" or after[:1] in ".:\t\n—"):
        return None
    own_line = after.startswith("\n")
    rest = rest.lstrip(".:— ")
    if rest[:1].islower() and not number_of(text):
        return None
    style = _style(fonts[0], text, own_line)
    return Candidate((passage,), text.rstrip(".:—"), style, number_of(text), True, True, rest)


def _leading_runs(passage: Passage, body: Font) -> Iterator[Run]:
    """The runs before the body's font takes over. Inside a heading it may serve for the number or a word or two."""
    runs = [run for line in passage.lines[:4] for run in (*line.runs, Run("\n", line.runs[-1].font))]
    yield runs[0]
    for before, run, after in zip(runs, runs[1:], [*runs[2:], runs[-1]], strict=False):
        if run.text.strip() and not _stands_out(run.font, body):
            is_inside = after.font == runs[0].font and after.text != "\n" and len(run.text) <= 25
            if not is_inside or before.text.rstrip().endswith((".", ":")):
                return
        yield run


def _are_one(first: Candidate, second: Candidate, body: Font) -> bool:
    """Whether they are the lines of one heading, or a number such as "Chapter 1" and the title under it."""
    above, below = first.passages[-1], second.passages[0]
    if below.index != above.index + 1 or above.page != below.page or first.rest or second.number:
        return False
    is_large_numeral = first.text.isdecimal() and first.style.size >= max(second.style.size, 1.2 * body.size)
    if is_large_numeral or (first.number and not first.words):
        return second.stands_out or not above.is_placed
    same_type = first.style == second.style and first.stands_out and not first.is_well_known
    wrapped = first.style.size > 1.25 * body.size or above.box.width > 0.9 * below.box.width > 10 * body.size
    return same_type and wrapped and above.gap_to(below) < 0.5 and not ends_sentence(first.text)


def _joined(first: Candidate, second: Candidate, unwrap: Unwrapper) -> Candidate:
    text = unwrap(f"{first.text}\n{second.text}")
    return replace(second, passages=first.passages + second.passages, text=text, number=number_of(text))


def _is_worded_like_a_heading(candidate: Candidate) -> bool:
    words = candidate.words
    if not words:
        return bool(candidate.number and candidate.number.is_named)
    if not _WORD.search(words) or labels.CAPTION.match(words) or words.endswith((",", ";")):
        return False
    if candidate.number and candidate.stands_out:
        return not _NOT_WORDS.search(words.replace("_", ""))
    starts_well = (words[0].isalnum() or words[0] in "“‘\"'¿[") and not words.split()[0].islower()
    if _NOT_WORDS.search(words) or labels.STATEMENT.match(words) or _FIXED_WIDTH.search(candidate.style.name):
        return False
    return starts_well and not (words.endswith(".") and len(words.split()) > 8)
