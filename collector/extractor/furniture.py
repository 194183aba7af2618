"""Running heads, page numbers and margin stamps: what is printed on a page, but is not of the text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from collector.extractor import labels
from collector.extractor.numbering import unnumbered
from collector.extractor.passages import Passage, folded
from collector.pages import Box, Font, Page

_MARGIN = 0.2
"""The share of a page's height, at its top and at its bottom, in which running heads can stand."""
_DIGITS = re.compile(r"\d+")
_FOLIO = re.compile(r"(?:page\s*)?[-–(\[ ]*(?:\d{1,5}|[ivxlc]{1,7})[-–)\] ]*(?:(?:of|/)\s*\d+)?", re.IGNORECASE)
_OUTER_NUMBERS = re.compile(r"^\d{1,5}(?=\s)|(?<=\s)\d{1,5}$")
_CONTINUED = re.compile(r"\(?continued (?:on|from) (?:the )?(?:next|previous|following) page\)?", re.IGNORECASE)


def find_furniture(passages: Sequence[Passage], pages: Sequence[Page], body: Font) -> set[Passage]:
    sheets = {page.number: page for page in pages}
    furniture: set[Passage] = set()
    edges: list[Passage] = []
    marginal: list[Passage] = []
    for number, group in groupby((p for p in passages if p.is_placed and not p.role), lambda p: p.page):
        on_page = list(group)
        sheet = sheets[number]
        extent = Box(0, 0, sheet.width, sheet.height) if sheet.height else Box.around(p.box for p in on_page)
        furniture.update(_stamps(on_page, extent))
        outermost, inner = _margins([p for p in on_page if p not in furniture], extent)
        furniture.update(p for p in outermost if _FOLIO.fullmatch(p.text) and p.font.size < 1.5 * (body.size or 99))
        # In the body's own type, only a single line at the edge of a page of other text can be a running head.
        has_text = len(on_page) > len(outermost) + len(inner)
        outermost = [p for p in outermost if p.font != body or (has_text and len(p.lines) < 2)]
        edges += outermost
        marginal += outermost + [p for p in inner if p.font != body]
    marginal = [p for p in marginal if not labels.CAPTION.match(p.text)]
    furniture.update(_repeated(marginal, len(pages), body))
    in_their_place = list(_in_the_place_of(furniture, [p for p in marginal if p.font != body]))
    return furniture.union(in_their_place, _numbered_with_the_page(marginal, body), _echoes(edges, passages, body))


def _stamps(on_page: list[Passage], extent: Box) -> Iterator[Passage]:
    """Text that runs up a side margin, and notes that the text goes on."""
    margin = 0.09 * extent.width
    for passage in on_page:
        aside = passage.box.right < extent.left + margin or passage.box.left > extent.right - margin
        sideways = passage.block.turn % 2 == 1 and on_page[0].block.turn % 2 == 0 and len(passage.lines) < 3
        if (aside and sideways) or _CONTINUED.fullmatch(passage.text):
            yield passage


def _margins(on_page: list[Passage], extent: Box) -> tuple[list[Passage], list[Passage]]:
    """The short passages above and below all long ones: those at the very edge, and the rest."""
    upright = [p for p in on_page if p.block.turn == 0]
    long = [p.box for p in upright if len(p.lines) > 3 or len(p.text) > 350]
    head_zone = min([extent.top + _MARGIN * extent.height, *(box.top for box in long)])
    foot_zone = max([extent.bottom - _MARGIN * extent.height, *(box.bottom for box in long)])
    short = [p for p in upright if p.box.bottom <= head_zone or p.box.top >= foot_zone]
    if not short:
        return [], []
    first, last = min(p.box.bottom for p in upright), max(p.box.top for p in upright)
    outermost = [p for p in short if p.box.top < first or p.box.bottom > last]
    return outermost, [p for p in short if p not in outermost]


def _repeated(marginal: list[Passage], page_count: int, body: Font) -> Iterator[Passage]:
    """Text that comes back at one height on pages close together, digits apart."""
    groups: dict[str, list[Passage]] = defaultdict(list)
    for passage in marginal:
        if key := _DIGITS.sub("", folded(passage.text)):
            groups[key].append(passage)
    for key, group in groups.items():
        for position, passage in enumerate(group):
            twins = [other for other in group[max(position - 4, 0) : position + 5] if _are_twins(passage, other)]
            is_heading = passage.font.size > 1.15 * body.size and len(group) < page_count / 2
            if len(twins) >= (1 if len(key) > 12 or page_count < 5 else 2) and not is_heading:
                yield passage


def _in_the_place_of(known: set[Passage], marginal: list[Passage]) -> Iterator[Passage]:
    """A running head that changes with each section shares its place with the others, and with nothing else."""
    places: dict[tuple[int, Font], list[bool]] = defaultdict(list)
    for passage in marginal:
        places[round(passage.box.top), passage.font].append(passage in known)
    for passage in marginal:
        verdicts = places[round(passage.box.top), passage.font]
        if len(verdicts) > 2 and sum(verdicts) > len(verdicts) / 2 and len(passage.lines) < 2:
            yield passage


def _echoes(edges: list[Passage], passages: Sequence[Passage], body: Font) -> Iterator[Passage]:
    """Lines at a page's edge that repeat, in smaller type, a title or heading from a few pages before."""
    printed: dict[str, list[Passage]] = defaultdict(list)
    for passage in passages:
        if passage.font.size > 1.1 * body.size and len(passage.text) < 200:
            printed[_wording(passage)].append(passage)
    for passage in edges:
        originals = printed.get(_wording(passage) or "-", ())[:50]
        recent = (other for other in originals if 0 < (passage.page or 0) - (other.page or 0) <= 3)
        if passage.font.size <= 1.05 * body.size and any(other.font.size > 1.3 * passage.font.size for other in recent):
            yield passage


def _wording(passage: Passage) -> str:
    return _DIGITS.sub("", folded(unnumbered(passage.text)))


def _are_twins(one: Passage, other: Passage) -> bool:
    """They may differ in the page's number, but not in more, as the rows of a long table do."""
    if not 0 < abs((one.page or 0) - (other.page or 0)) <= 4:
        return False
    differing = len(set(_DIGITS.findall(one.text)) - set(_DIGITS.findall(other.text)))
    alike = abs(one.box.top - other.box.top) < 4 and abs(one.font.size - other.font.size) < 1.5
    return alike and differing <= (0 if _is_footnote(one) else 1)


def _is_footnote(passage: Passage) -> bool:
    return passage.text.endswith(".") and not passage.text.endswith("et al.")


def _numbered_with_the_page(marginal: list[Passage], body: Font) -> Iterator[Passage]:
    """Lines at one height that start or end with a number which keeps step with the pages."""
    series: dict[tuple[int, int], list[Passage]] = defaultdict(list)
    for passage in marginal:
        if len(passage.lines) < 2 and passage.font.size <= 1.15 * body.size and not _is_footnote(passage):
            for number in _OUTER_NUMBERS.findall(passage.text) or filter(str.isdecimal, [passage.text[:6]]):
                series[int(number) - (passage.page or 0), round(passage.box.top / 4)].append(passage)
    for group in series.values():
        if len({passage.page for passage in group}) > 2:
            yield from group
