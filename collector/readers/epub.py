"""EPUB: the XHTML parts in the order of the spine, and the publisher's record."""

import posixpath
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from collector.extraction import UnreadableFileError
from collector.pages import Block, Reading
from collector.readers import html_blocks
from collector.readers.declared import by_key, declared, standard_numbers
from collector.readers.encoding import declared_encoding, decode
from collector.readers.flow import unpaged, with_title
from collector.readers.options import ReadOptions
from collector.readers.safe_xml import Node, attribute, parse, text_of, texts_of
from collector.readers.zipped import Parts
from query_processor.schema import Value

_ENCRYPTION = "META-INF/encryption.xml"
_PRODUCING_PROGRAM = "bkp"
"""The role of "book producer", under which converters name themselves."""


def read(path: Path, options: ReadOptions) -> Reading:
    with ZipFile(path) as book:
        parts = Parts(book)
        package_name = attribute(parse(parts.read("META-INF/container.xml")).find(".//rootfile"), "full-path") or ""
        package = parse(parts.read(package_name))
        names = _spine(package, posixpath.dirname(package_name))
        if _locked(parts) & set(names):
            raise UnreadableFileError("this book is locked by DRM; load a copy without it")
        blocks = [block for name in names if name in parts for block in _blocks(parts.read(name))]
        warnings = [f"its part {name} is missing" for name in names if name not in parts]
    embedded = by_key(_properties(package), options.own_fields) | _record(package)
    return unpaged(with_title(blocks, embedded.get("title")), embedded, trusted=True, warnings=warnings)


def _spine(package: Node, folder: str) -> list[str]:
    links = {
        item.get("id"): item.get("href", "") for item in package.iter("item") if "html" in item.get("media-type", "")
    }
    ordered = (links[entry.get("idref")] for entry in package.iter("itemref") if entry.get("idref") in links)
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(folder, unquote(link))) for link in ordered))


def _locked(parts: Parts) -> set[str]:
    """The encrypted parts. In a book without DRM they are only fonts."""
    if _ENCRYPTION not in parts:
        return set()
    return {unquote(part.get("URI", "")) for part in parse(parts.read(_ENCRYPTION)).iter("CipherReference")}


def _blocks(data: bytes) -> list[Block]:
    return html_blocks.blocks_of(html_blocks.parse(decode(data, declared_encoding(data))))


def _properties(package: Node) -> dict[str, list[str]]:
    """Dublin Core elements and `meta` tags, by their names without a prefix."""
    properties = defaultdict(list)
    for node in package.iterfind("metadata//*"):
        if not node.get("refines") and node.tag != "contributor":
            name = node.get("name") or node.get("property") or node.get("rel") or node.tag
            properties[name.rpartition(":")[2]].append(node.get("content") or node.get("href") or text_of(node))
    return properties


def _record(package: Node) -> dict[str, Value]:
    roles = {meta.get("refines"): text_of(meta) for meta in package.iterfind(".//meta[@property='role']")}
    people = [
        (person.tag, attribute(person, "role") or roles.get(f"#{person.get('id')}", "aut"), text_of(person))
        for person in package.iter("creator", "contributor")
    ]
    authors = [name for tag, role, name in people if (tag, role) == ("creator", "aut")]
    identifiers = [f"{attribute(node, 'scheme') or ''} {text_of(node)}" for node in package.iter("identifier")]
    dates = [
        text_of(date) for date in package.iter("date") if "publication" in (attribute(date, "event") or "publication")
    ]
    return standard_numbers(identifiers) | declared(
        title=texts_of(package, ".//title"),
        authors=authors,
        contributor=[name for _, role, name in people if name not in authors and role != _PRODUCING_PROGRAM],
        date=dates,
        abstract=[
            " ".join(block.text for block in _blocks(text.encode())) for text in texts_of(package, ".//description")
        ],
        keywords=texts_of(package, ".//subject"),
        doi=texts_of(package, ".//identifier"),
        publisher=texts_of(package, ".//publisher"),
        language=texts_of(package, ".//language"),
    )
