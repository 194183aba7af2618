"""Putting every passage into exactly one element."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from collector.extraction import Reference, Region
from collector.extractor.citations import parse_references
from collector.extractor.contents import Contents
from collector.extractor.floats import Float
from collector.extractor.front_matter import FrontMatter
from collector.extractor.headings import Heading
from collector.extractor.hyphens import Unwrapper
from collector.extractor.passages import Passage, running_text
from collector.extractor.reference_list import are_references, is_reference, split_references
from collector.pages import Role
from query_processor.document import Element, Kind

_PART_LENGTH = 20_000
"""In characters: a document without headings is cut into sections of about this length."""


@dataclass(slots=True)
class _Part:
    """An element while it is being filled."""

    kind: Kind
    heading: str | None = None
    level: int = 1
    text: str | None = None
    """Where it is known beforehand; otherwise it is made of `passages`."""
    passages: list[Passage] = field(default_factory=list)
    floats: list[Float] = field(default_factory=list)
    pages: set[int | None] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Structure:
    """What was found in a document."""

    front: FrontMatter
    contents: Sequence[Contents]
    headings: Sequence[Heading]
    floats: Sequence[Float]
    first_reference: Passage | None
    """Where a reference list starts that has no heading."""
    has_chapters: bool


def assemble(
    passages: Sequence[Passage], structure: Structure, unwrap: Unwrapper
) -> tuple[tuple[Element, ...], tuple[Reference, ...], tuple[Region, ...]]:
    elements: list[Element] = []
    references: list[Reference] = []
    regions: list[Region] = []
    for part in _parts(passages, structure):
        if part.kind is Kind.REFERENCES:
            entries, strays = split_references(part.passages, unwrap)
            if part.level == 1 or are_references(entries):
                references += parse_references(filter(is_reference, entries))
                part.text = "\n\n".join([*entries, *(stray.text for stray in strays)])
            else:
                part.kind = Kind.SECTION
        text = running_text(part.passages, unwrap) if part.text is None else part.text
        if text or part.heading or part.floats:
            elements.append(Element(part.kind, part.heading, text, part.level, *_page_range(part.pages)))
        for found in part.floats:
            pages = _page_range({passage.page for passage in found.passages})
            if found.region and pages[0]:
                regions.append(Region(len(elements), pages[0], found.region))
            elements.append(Element(found.kind, found.caption, found.text, part.level + 1, *pages))
    return _with_included_pages(elements), tuple(references), tuple(regions)


def _parts(passages: Sequence[Passage], structure: Structure) -> list[_Part]:
    headings = {heading.passages[0]: heading for heading in structure.headings}
    floats = {found.passages[0]: found for found in _rejoined(structure.floats)}
    inserts = dict(_inserts(structure))
    groups: list[Heading | Float | _Part] = [*structure.headings, *structure.floats, *inserts.values()]
    claimed = {passage for group in groups for passage in group.passages}
    current = _Part(Kind.FRONT if headings else Kind.SECTION)
    parts, length = [current], 0
    for passage in passages:
        if heading := headings.get(passage):
            current = _headed(heading, structure.has_chapters)
            parts.append(current)
        elif found := floats.get(passage):
            current.floats.append(found)
        elif insert := inserts.get(passage):
            # It must not come between a section and its subsections, nor take them in.
            ahead = (heading.level for heading in structure.headings if heading.passages[0].index > passage.index)
            parts.append(replace(insert, level=next(ahead, 1)))
            if not headings:
                parts[0].kind, length = Kind.FRONT if parts[0] is current else Kind.SECTION, _PART_LENGTH
        elif passage not in claimed:
            opens_list = passage.role is Role.REFERENCE or passage is structure.first_reference
            if opens_list and current.kind is not Kind.REFERENCES:
                current = _Part(Kind.REFERENCES)
                parts.append(current)
            elif not headings and length >= _PART_LENGTH and current.kind is not Kind.REFERENCES:
                current, length = _Part(Kind.SECTION), 0
                parts.append(current)
            current.passages.append(passage)
            current.pages.add(passage.page)
            length += len(passage.text)
    return parts


def _headed(heading: Heading, has_chapters: bool) -> _Part:
    kind = Kind.CHAPTER if has_chapters and heading.is_outermost else Kind.SECTION
    last = heading.passages[-1]
    run_in = [replace(last, text=heading.rest)] if heading.rest else []
    kind = Kind.REFERENCES if heading.opens_references else kind
    return _Part(kind, heading.text, heading.level, passages=run_in, pages={p.page for p in heading.passages})


def _inserts(structure: Structure) -> Iterator[tuple[Passage, _Part]]:
    """The abstract and the tables of contents, by their first passages. Their extent is known beforehand."""
    if (abstract := structure.front.abstract) and abstract.passages:
        label = structure.front.abstract_label
        own = [label, *abstract.passages] if label else list(abstract.passages)
        heading = label.text if label else None
        yield own[0], _Part(Kind.ABSTRACT, heading, text=abstract.value, passages=own, pages={p.page for p in own})
    for contents in structure.contents:
        own = contents.passages
        heading = contents.heading.text if contents.heading else None
        yield own[0], _Part(Kind.CONTENTS, heading, text=contents.text, passages=own, pages={p.page for p in own})


def _rejoined(floats: Sequence[Float]) -> list[Float]:
    """With the rest of a table that goes on over the page, or a caption's translation, added to the first part."""
    whole: list[Float] = []
    for found in floats:
        if whole and found.continues(whole[-1]):
            text = "\n".join(filter(None, (whole[-1].text, found.caption, found.text)))
            whole[-1] = replace(whole[-1], text=text, passages=whole[-1].passages + found.passages)
        else:
            whole.append(found)
    return whole


def _page_range(pages: set[int | None]) -> tuple[int | None, int | None]:
    numbers = [page for page in pages if page]
    return min(numbers, default=None), max(numbers, default=None)


def _with_included_pages(elements: list[Element]) -> tuple[Element, ...]:
    """Going backwards, each element takes in the page ranges of the deeper ones that follow it."""
    widened: list[Element] = []
    following: list[Element] = []
    for element in reversed(elements):
        pages = {element.first_page, element.last_page}
        while following and following[-1].level > element.level:
            included = following.pop()
            pages |= {included.first_page, included.last_page}
        first_page, last_page = _page_range(pages)
        following.append(replace(element, first_page=first_page, last_page=last_page))
        widened.append(following[-1])
    return tuple(reversed(widened))
