"""The title: the most prominent text of the title page that is not a journal's name or a rubric."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from collector.extractor import labels
from collector.extractor.findings import DECLARED, GUESSED, LABELLED, LIKELY, Finding
from collector.extractor.hyphens import Unwrapper
from collector.extractor.names import is_byline
from collector.extractor.numbering import number_of
from collector.extractor.passages import Passage, folded, same_size
from collector.pages import Font, Role

_RUBRIC = re.compile(
    r"(?:(?:original|research|review|short|brief|full|regular|technical|case|open|mini|invited|special|accepted|white"
    r"|working|article|paper|report|communication|letter|note|study|protocol|editorial|access|manuscript|issue|draft"
    r"|preprint|thesis|dissertation|doctoral|master'?s?|ph\.?d\.?)s?\W*)+",
    re.IGNORECASE,
)
_MASTHEAD = re.compile(
    r"\b(?:journal(?= of| for|:|$)|proceedings|transactions|revista|zeitschrift|vol(?:ume)?\.? ?\d+|issn|doi|arxiv)\b"
    r"|www\.|https?:|@",
    re.IGNORECASE,
)
_INSTITUTION = re.compile(
    r"(?:the )?(?:\S+ ){0,3}(?:universi|institut|department of|faculty of|fakultät|school of)", re.IGNORECASE
)
_LINE_BREAK = re.compile(r"(?<!\S)(\S*[A-Za-z:,?]) *\n(?=(\S+))")
_NOTE_MARKS = "*∗†‡§⋆☆✩ "
_LONGEST = 400
_MAX_RIVALS = 20


def find_title(
    page: Sequence[Passage], body: Font, declared: str, running_heads: Sequence[str], unwrap: Unwrapper
) -> Finding[str] | None:
    """`declared` is the title that the file's metadata gives, if any."""
    for passage in page:
        if passage.role is Role.TITLE:
            return Finding(passage.text, DECLARED if folded(declared) == folded(passage.text) else LABELLED, (passage,))
    if not any(passage.is_placed for passage in page):
        return _as_declared(page[:12], body, declared) or _first_line(page, body)
    largest = sorted(_groups(page), key=lambda group: -group[0].font.size)[:_MAX_RIVALS]
    scored = [(_score(group, page, body, running_heads), group) for group in largest]
    if not scored:
        return None
    scored.sort(key=lambda item: -item[0])
    score, group = scored[0]
    text = unwrap("\n".join(_without_marks(passage) for passage in group)).strip(_NOTE_MARKS)
    confirmed = _as_declared(page, body, declared)
    if confirmed:  # unless it is only the title's first line, or a journal's name in small type
        is_part = group[0] in confirmed.passages and len(folded(confirmed.value)) < len(folded(text))
        if not is_part and any(other[0] in confirmed.passages and rival > 0.6 * score for rival, other in scored):
            return confirmed
    clear = group[0].font.size > 1.1 * body.size and all(other < 0.9 * score for other, _ in scored[1:2])
    sure = clear and _has_byline(group, page)
    return Finding(text, LABELLED if sure else LIKELY if clear else GUESSED, group)


def _as_declared(page: Sequence[Passage], body: Font, declared: str) -> Finding[str] | None:
    """The declared title, if whole passages spell it."""
    wanted = folded(declared)
    if len(wanted) < 4:
        return None
    for start, first in enumerate(page):
        spelled = ""
        for end, passage in enumerate(page[start : start + 6], start + 1):
            spelled += folded(_without_marks(passage))
            if spelled == wanted and first.font.size >= 0.95 * body.size:
                return Finding(_spaced(declared, page[start:end]), DECLARED, tuple(page[start:end]))
            if not wanted.startswith(spelled):
                break
    return None


def _spaced(declared: str, printed: Sequence[Passage]) -> str:
    """TeX drops the line breaks of a title when it declares it, and leaves no space in their place."""
    breaks = _LINE_BREAK.findall("\n".join(map(_without_marks, printed)))
    parted = {last + first: f"{last} {first}" for last, first in breaks}
    return " ".join(parted.get(word, word) for word in declared.split())


def _first_line(page: Sequence[Passage], body: Font) -> Finding[str] | None:
    """Without places: the largest of the first few lines, or the first, unless it is a sentence or a heading."""
    lines = [p for p in page[:5] if p.role in (None, Role.HEADING) and not _RUBRIC.fullmatch(p.text)]
    if not lines:
        return None
    line = max(lines, key=lambda passage: max(passage.font.size, body.size))
    text = line.text
    is_heading = number_of(text) or labels.COMMON_HEADING.match(text) or labels.ABSTRACT.fullmatch(text)
    if is_heading or len(text) > 200 or text.endswith((".", ",", ":", ";", "。")) or not folded(text):
        return None
    set_off = line.role or line.font.size > body.size or line.font.bold
    return Finding(text, LIKELY if set_off else GUESSED, (line,))


def _groups(page: Sequence[Passage]) -> Iterator[tuple[Passage, ...]]:
    """Passages of one size that stand close under each other."""
    upright = sorted((p for p in page if p.block.turn == page[0].block.turn), key=lambda p: p.box.top)
    taken: set[Passage] = set()
    for position, first in enumerate(upright):
        if first in taken or len(first.text) > _LONGEST or sum(map(str.isalpha, first.text)) < 3:
            continue
        group = [first]
        for passage in upright[position + 1 : position + 12]:
            if _runs_on(group[-1], passage) and not _RUBRIC.fullmatch(first.text):
                group.append(passage)
        taken.update(group)
        yield tuple(group)


def _runs_on(above: Passage, below: Passage) -> bool:
    gap = above.gap_to(below)
    if same_size(above.font, below.font) and above.font.bold == below.font.bold:
        return gap < 0.6 or (gap < 1.3 and not _is_byline(below) and above.font == below.font)
    return above.text.endswith(":") and gap < 1.3 and below.font.size > 0.6 * above.font.size and not _is_byline(below)


def _score(group: tuple[Passage, ...], page: Sequence[Passage], body: Font, running_heads: Sequence[str]) -> float:
    text = " ".join(passage.text for passage in group)
    key, words = folded(text), len(text.split())
    bottom = max(passage.box.bottom for passage in page)
    factors = (
        (0.3, _RUBRIC.fullmatch(text[:60]) or labels.ABSTRACT.fullmatch(text) or labels.CONTENTS.match(text)),
        (0.5, labels.COMMON_HEADING.match(text) or len(text) > _LONGEST),
        (0.55, _MASTHEAD.search(text if words < 8 else text[:25])),
        (0.65, _INSTITUTION.match(text) and words < 12),
        (0.7, words < 3 and text.isascii()),
        (0.5, words == 1 and any(map(str.isdigit, text))),
        (0.8, words < 8 and any(key in head and head.replace(key, "").isdecimal() for head in running_heads)),
        (0.8, _is_byline(group[0])),
        (0.7, group[0].box.top > 0.7 * bottom and len(page) > 10),
        (1.25, _has_byline(group, page)),
        (1.1, group[0].font.bold),
    )
    score = min(group[0].font.size or group[0].box.height, 3 * (body.size or 10)) * (
        1 - 0.2 * group[0].box.top / bottom
    )
    for factor, applies in factors:
        score *= factor if applies else 1
    return score


def _has_byline(group: tuple[Passage, ...], page: Sequence[Passage]) -> bool:
    """Whether names come next, or after a subtitle or translation."""
    last = group[-1]
    below = sorted((p for p in page if p not in group and last.gap_to(p) < 12), key=last.gap_to)[:2]
    return any(map(_is_byline, takewhile(lambda passage: passage.font.size < 1.04 * last.font.size, below)))


def _is_byline(passage: Passage) -> bool:
    return is_byline(_without_marks(passage, ",").partition("\n")[0][:_LONGEST])


def _without_marks(passage: Passage, mark: str = "") -> str:
    """Its text without the raised marks that end its lines, or with `mark` in place of every raised run."""
    lines = (
        "".join(mark if run.raised and (mark or run is line.runs[-1]) else run.text for run in line.runs)
        for line in passage.lines
    )
    return "\n".join(lines) or passage.text
