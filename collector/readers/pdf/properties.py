"""What a PDF says about itself: its Info dictionary, its XMP packet and its outline."""

import mmap
import re
from pathlib import Path

import pypdfium2
from lxml import etree

from collector.pages import Bookmark
from query_processor.schema import Value

_INFO_FIELDS = {"title": "Title", "authors": "Author", "keywords": "Keywords"}
_XMP_FIELDS = {
    "title": "title",
    "authors": "creator",
    "keywords": "subject",
    "publisher": "publisher",
    "venue": "publicationName",
    "doi": "doi",
}
_LISTS = ("authors", "keywords")
_MAX_PACKET_BYTES = 1 << 20
_MAX_BOOKMARKS = 20_000


def embedded_fields(document: pypdfium2.PdfDocument, path: Path) -> dict[str, Value]:
    found = {name: [_info(document, key)] for name, key in _INFO_FIELDS.items()}
    for name, texts in _xmp(path).items():
        if len(texts) > 1 or not any(found.get(name, ())):
            found[name] = texts
    return {name: tuple(texts) if name in _LISTS else texts[0] for name, texts in found.items() if any(texts)}


def outline(document: pypdfium2.PdfDocument) -> tuple[Bookmark, ...]:
    bookmarks: list[Bookmark] = []
    for entry in document.get_toc():
        if len(bookmarks) == _MAX_BOOKMARKS:
            break
        target = entry.get_dest()
        index = target.get_index() if target else None
        try:
            bookmarks.append(Bookmark(entry.get_title(), entry.level + 1, None if index is None else index + 1))
        except UnicodeError:
            continue
    return tuple(bookmarks)


def _info(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return re.sub(r"[\s\x00-\x1f]+", " ", document.get_metadata_value(key)).strip()
    except UnicodeError:
        return ""


def _xmp(path: Path) -> dict[str, list[str]]:
    """The last packet that names a title. XMP is stored uncompressed so that it can be found without parsing."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        title = data.rfind(b"<dc:title")
        start = data.rfind(b"<rdf:RDF", max(title - _MAX_PACKET_BYTES, 0), max(title, 0))
        end = data.find(b"</rdf:RDF>", max(start, 0), start + _MAX_PACKET_BYTES)
        if start < 0 or end < 0:
            return {}
        packet = data[start:end] + b"</rdf:RDF>"
    root = etree.fromstring(packet, etree.XMLParser(recover=True, resolve_entities=False))
    if root is None:
        return {}
    return {
        name: texts
        for name, tag in _XMP_FIELDS.items()
        for element in root.iterfind(f".//{{*}}{tag}")
        if (texts := [" ".join(str(text).split()) for text in element.itertext() if text.strip()])
    }
