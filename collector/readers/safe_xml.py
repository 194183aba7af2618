"""XML parsed without its DTD, its own entities or the network, and read without regard to namespaces."""

from html.entities import html5
from typing import TypeAlias

from lxml import etree

from collector.extraction import UnreadableFileError
from collector.readers.encoding import declared_encoding, decode

Node: TypeAlias = etree._Element


def parse(data: bytes) -> Node:
    """The root, with every tag cut to its local name. Nesting is at most 256 deep, so a walk may recurse."""
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(decode(data, declared_encoding(data)).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFileError(f"the file is damaged: its XML is not well-formed ({error.msg})") from None
    for node in list(root.iter()):
        if isinstance(node.tag, str):
            node.tag = node.tag.rpartition("}")[2]
        else:  # an entity: those that publishers' DTDs define are HTML's, and any other is left out
            node.tail = html5.get((node.text or "").removeprefix("&"), "") + (node.tail or "")
    etree.strip_tags(root, etree.Entity)
    return root


def attribute(node: Node | None, name: str) -> str | None:
    """The value of the attribute with that local name."""
    if node is None:
        return None
    return next((str(value) for key, value in node.items() if str(key).rpartition("}")[2] == name), None)


def text_of(node: Node | None) -> str:
    """All the text inside, on one line."""
    return "" if node is None else " ".join("".join(map(str, node.itertext())).split())


def texts_of(node: Node, path: str) -> list[str]:
    return [text_of(found) for found in node.iterfind(path)]
