"""Web pages, with the record that publishers and repositories put in `meta` tags."""

import re
from collections import defaultdict
from html import unescape
from pathlib import Path

from collector.pages import Reading
from collector.readers.declared import declared
from collector.readers.encoding import declared_encoding, decode, whole_file
from collector.readers.flow import unpaged, with_title
from collector.readers.html_blocks import blocks_of, parse
from collector.readers.html_content import main_content
from collector.readers.options import ReadOptions
from collector.readers.safe_xml import Node, text_of
from query_processor.schema import Value

_META_NAMES = {  # for each field, the best first
    "title": "citation_title dc.title og:title",
    "authors": "citation_author citation_authors dc.creator dc.creator.personalname dc.contributor.author author",
    "date": "citation_publication_date citation_date citation_cover_date citation_online_date citation_year "
    "dc.issued dc.date.issued dc.date prism.publicationdate article:published_time date",
    "abstract": "citation_abstract dc.abstract dc.description.abstract dc.description",
    "keywords": "citation_keywords citation_keyword dc.subject keywords",
    "doi": "citation_doi prism.doi dc.identifier.doi dc.identifier",
    "publisher": "citation_publisher dc.publisher",
    "venue": "citation_journal_title citation_conference_title citation_inbook_title prism.publicationname",
    "institution": "citation_dissertation_institution citation_technical_report_institution",
    "degree": "citation_dissertation_name",
    "language": "citation_language dc.language",
}
_RECORD_NAMES = ("citation_title", "dc.title")
_SYNONYMS = {"dcterms.": "dc.", "dc:": "dc.", "bepress_citation_": "citation_"}
_INLINE_TAG = re.compile(r"</?(?:su[bp]|i|b|em|strong|span|p|italic|sc)(?:\s[^<>]*)?>", re.IGNORECASE)


def read(path: Path, options: ReadOptions) -> Reading:
    data = whole_file(path)
    root = parse(decode(data, declared_encoding(data)))
    tags = _meta_tags(root)
    embedded = declared(title=text_of(root.find(".//title")), language=root.get("lang")) | _record(tags)
    trusted = any(name in tags for name in _RECORD_NAMES)
    blocks = blocks_of(main_content(root))
    return unpaged(with_title(blocks, embedded.get("title")), embedded, trusted)


def _meta_tags(root: Node) -> dict[str, list[str]]:
    tags = defaultdict(list)
    for meta in root.iter("meta"):
        name = (meta.get("name") or meta.get("property") or "").strip().lower()
        for prefix, usual in _SYNONYMS.items():
            name = name.replace(prefix, usual)
        if content := _INLINE_TAG.sub("", unescape(meta.get("content", ""))).strip():
            tags[name].append(content)
    return tags


def _record(tags: dict[str, list[str]]) -> dict[str, Value]:
    record: dict[str, Value] = {}
    for field, names in _META_NAMES.items():
        candidates = (declared(**{field: tags.get(name)}) for name in names.split())
        record |= next(filter(None, candidates), {})
    return record
