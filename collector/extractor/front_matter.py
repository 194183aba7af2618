"""A document's fields, from its first pages and from the metadata that its file declares."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, takewhile

from collector.extractor import labels
from collector.extractor.abstract import find_abstract
from collector.extractor.authors import find_authors
from collector.extractor.findings import DECLARED, Finding
from collector.extractor.hyphens import Unwrapper
from collector.extractor.imprint import imprint_fields
from collector.extractor.keywords import find_keywords
from collector.extractor.names import names_in
from collector.extractor.numbering import unnumbered
from collector.extractor.passages import Passage, folded, is_prose
from collector.extractor.thesis import thesis_fields
from collector.extractor.title import find_title
from collector.pages import Font, Reading, Role
from query_processor.schema import Value

_NOTICE = re.compile(r"©|\b(?:copyright|published by|licen[cs]e|rights reserved)\b", re.IGNORECASE)
"""Some files declare their whole copyright notice as the publisher."""
_COVER_SHEET = re.compile(
    r"repository|eprints|open access archive|brought to you|follow this and additional|see discussions, stats"
    r"|to cite this|citation for (?:the )?published|recommended citation|stable url|permanent link"
    r"|terms (?:of use|and conditions|& conditions)|general rights|take ?down|downloaded from|download date"
    r"|this (?:version|content|document|is (?:the|an) (?:author|accepted|peer))|accepted manuscript",
    re.IGNORECASE,
)
_OPENING_PAGES, _OPENING_PAGES_OF_A_BOOK = 3, 14
_SPARSE_PAGE = 1300
"""In characters: a first page with fewer is a title page."""
_OPENING_PASSAGES = 100
"""How far the front matter is looked for in a format without pages."""


@dataclass(frozen=True, slots=True)
class FrontMatter:
    fields: dict[str, Finding[Value]]
    abstract: Finding[str] | None
    abstract_label: Passage | None
    end: int
    """The index of the first passage that can belong to the body."""

    @property
    def passages(self) -> set[Passage]:
        """Those that hold the title, byline, abstract and keywords, and so are no headings."""
        label = [self.abstract_label] if self.abstract_label else []
        return {passage for finding in self.fields.values() for passage in finding.passages}.union(label)


def read_front_matter(
    reading: Reading, passages: Sequence[Passage], furniture: Collection[Passage], body: Font, unwrap: Unwrapper
) -> FrontMatter:
    embedded = reading.embedded
    pages = _opening_pages(passages, len(reading.pages))
    covers = list(takewhile(lambda page: _is_cover_sheet(page, body), pages[:-1][:2]))
    pages = pages[len(covers) :]
    running_heads = [passage.text for passage in sorted(furniture, key=lambda passage: passage.index)[:12]]

    title_page = next((page for page in pages if sum(len(p.text) for p in page) > 3), [])
    title = find_title(title_page, body, _text(embedded, "title"), [*map(folded, running_heads)], unwrap)
    declared_names = [name for entry in _texts(embedded, "authors") for name in names_in(entry)]
    authors = find_authors(title_page, title.passages if title else (), declared_names)
    head = [passage for finding in (title, authors) if finding for passage in finding.passages]
    opening = [passage for page in pages for passage in page if passage not in furniture and passage not in head]
    summary = find_abstract(opening, head, body, _text(embedded, "abstract"), unwrap)
    abstract = summary.text if summary else None
    keywords = find_keywords(opening, abstract.passages if abstract else (), _texts(embedded, "keywords"), unwrap)

    # A book keeps its imprint on the back of the title page, and a repository on its cover sheet.
    is_sparse = sum(len(passage.text) for passage in title_page) < _SPARSE_PAGE
    imprint_pages = [*(pages[:4] if is_sparse else pages[:1]), *covers]
    own = {passage for finding in (title, abstract) if finding for passage in finding.passages}
    small_print = [text for page in imprint_pages for text in _small_print(page, own, body)]
    found: dict[str, Finding[Value] | None] = {
        "title": title,
        "authors": authors,
        "abstract": abstract,
        "keywords": keywords,
        **imprint_fields(small_print, running_heads, _text(embedded, "doi")),
        **thesis_fields([passage for page in imprint_pages for passage in page if is_sparse]),
    }
    fields = {name: finding for name, finding in found.items() if finding}
    fields |= _trusted(embedded, fields) if reading.trusted else _borne_out(embedded, small_print + running_heads)
    end = _end(head + title_page if is_sparse and len(reading.pages) > _OPENING_PAGES else head, abstract)
    return FrontMatter(fields | _year(fields), abstract, summary.label if summary else None, end)


def _end(head: list[Passage], abstract: Finding[str] | None) -> int:
    """After the head, and after the start of an abstract that is on the same page."""
    abstract_start = [p for p in abstract.passages[:1] if p.page == head[0].page] if abstract and head else []
    return max((passage.index + 1 for passage in head + abstract_start), default=0)


def _opening_pages(passages: Sequence[Passage], page_count: int) -> list[list[Passage]]:
    if passages and passages[0].page is None:
        return [list(passages[:_OPENING_PASSAGES])]
    pages = (list(page) for _, page in groupby(passages, lambda passage: passage.page))
    return list(islice(pages, _OPENING_PAGES_OF_A_BOOK if page_count > 25 else _OPENING_PAGES))


def _is_cover_sheet(page: list[Passage], body: Font) -> bool:
    """A page that a repository puts in front: much about terms and versions, and none of the text."""
    cues = {cue.lower() for passage in page for cue in _COVER_SHEET.findall(passage.text)}
    has_text = any(labels.OPENING.match(unnumbered(p.text)) or labels.ABSTRACT.fullmatch(p.text) for p in page)
    prose = sum(len(p.text) for p in page if p.font == body and is_prose(p, body))
    return len(cues) >= 2 and not has_text and prose < 1500


def _small_print(page: list[Passage], own: Collection[Passage], body: Font) -> list[str]:
    """The texts around the work itself, up to its references, whose years and DOIs are those of other works."""
    before_references = takewhile(lambda p: p.role is not Role.REFERENCE and not labels.REFERENCES.match(p.text), page)
    texts = []
    for passage in before_references:
        is_text = passage in own or (is_prose(passage, body) and len(passage.text) > 200)
        if not is_text:
            texts.append(passage.text[:1000])
        elif notice := re.search(r"©|Copyright\b|\b(?:DOI|doi): ?10", passage.text):
            texts.append(passage.text[notice.start() :][:200])
    return texts


def _trusted(embedded: Mapping[str, Value], found: Mapping[str, Finding[Value]]) -> dict[str, Finding[Value]]:
    """A publisher's record wins, except that an abstract in the text is the whole of what a record may shorten."""
    return {
        name: Finding(value, DECLARED, found[name].passages if name in found else ())
        for name, value in embedded.items()
        if value and not (name == "abstract" and name in found)
    }


def _borne_out(embedded: Mapping[str, Value], small_print: Sequence[str]) -> dict[str, Finding[Value]]:
    printed = folded(" ".join(small_print))
    names = [name for name in ("publisher", "venue") if (text := folded(_text(embedded, name))) and text in printed]
    return {name: Finding(embedded[name], DECLARED) for name in names if not _NOTICE.search(_text(embedded, name))}


def _year(fields: Mapping[str, Finding[Value]]) -> dict[str, Finding[Value]]:
    date = fields.get("date")
    if "year" in fields or not date or not str(date.value)[:4].isdecimal():
        return {}
    return {"year": Finding(int(str(date.value)[:4]), date.confidence)}


def _texts(embedded: Mapping[str, Value], name: str) -> list[str]:
    value = embedded.get(name)
    return [str(item) for item in (value if isinstance(value, tuple) else [value]) if item]


def _text(embedded: Mapping[str, Value], name: str) -> str:
    return " ".join(_texts(embedded, name))
