"""OpenDocument text, zipped or flat."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from collector.extraction import UnreadableFileError
from collector.pages import Block, Reading, Role
from collector.readers.declared import by_key, declared
from collector.readers.encoding import whole_file
from collector.readers.flow import NEEDS_PASSWORD, Look, Paragraph, as_notes, style_role, table, unpaged
from collector.readers.options import ReadOptions
from collector.readers.safe_xml import Node, attribute, parse, text_of, texts_of
from collector.readers.zipped import Parts

_UNREAD = frozenset({"tracked-changes", "note-citation", "ruby-text", "binary-data", "object", "desc"})
_SPACES = frozenset({"s", "tab", "line-break"})
_INLINE = frozenset({"span", "a", "ruby", "ruby-base", "meta"})
_POINTS = re.compile(r"(\d+(?:\.\d+)?)(pt|%)")
_MANIFEST = "META-INF/manifest.xml"
_DEEPEST_STYLE = 20


def read(path: Path, options: ReadOptions) -> Reading:
    roots = _zipped_roots(path) if is_zipfile(path) else [parse(whole_file(path))]
    body = _Body({attribute(style, "name"): style for root in roots for style in root.iter("style")})
    blocks = [block for text in roots[0].iterfind("body") for block in body.blocks(text)]
    meta = roots[-1]
    embedded = declared(
        title=texts_of(meta, "meta/title"),
        authors=texts_of(meta, "meta/initial-creator"),
        keywords=texts_of(meta, "meta/keyword"),
    )
    return unpaged(blocks + body.notes, by_key(_properties(meta), options.own_fields) | embedded)


def _properties(meta: Node) -> dict[str, list[str]]:
    """Dublin Core elements and custom properties."""
    properties = defaultdict(list)
    for node in meta.iterfind("meta/*"):
        properties[attribute(node, "name") or node.tag].append(text_of(node))
    return properties


def _zipped_roots(path: Path) -> list[Node]:
    with ZipFile(path) as package:
        parts = Parts(package)
        if "encrypted-package" in parts or (_MANIFEST in parts and b"encryption-data" in parts.read(_MANIFEST)):
            raise UnreadableFileError(NEEDS_PASSWORD)
        names = ["content.xml", *(name for name in ("styles.xml", "meta.xml") if name in parts)]
        return [parse(parts.read(name)) for name in names]


class _Body:
    def __init__(self, styles: dict[str | None, Node]) -> None:
        self._styles = styles
        self.notes: list[Block] = []

    def blocks(self, parent: Node) -> list[Block]:
        blocks = []
        for node in parent:
            if node.tag in ("p", "h"):
                blocks += self._paragraph(node)
            elif node.tag == "table":
                blocks += table(map(self.blocks, row) for row in _rows(node))
            elif node.tag not in _UNREAD:
                blocks += self.blocks(node)
        return blocks

    def _paragraph(self, node: Node) -> list[Block]:
        """The paragraph, and then the frames that hang from it."""
        paragraph = Paragraph()
        frames = self._gather(node, paragraph, Look(size=12.0))
        return paragraph.take(*self._role(node)) + frames

    def _gather(self, parent: Node, paragraph: Paragraph, look: Look) -> list[Block]:
        for style in reversed(self._lineage(parent)):
            look = _look(style.find("text-properties"), look)
        frames = []
        paragraph.add(parent.text, look)
        for node in parent:
            if node.tag in _SPACES:
                paragraph.add(" ", look)
            elif node.tag in ("note", "footnote", "endnote", "annotation"):
                self.notes += as_notes(self.blocks(node))
            elif node.tag in _INLINE or (len(node) == 0 and node.tag not in _UNREAD):
                frames += self._gather(node, paragraph, look)
            elif node.tag not in _UNREAD:
                frames += self.blocks(node)
            paragraph.add(node.tail, look)
        return frames

    def _role(self, node: Node) -> tuple[Role | None, int]:
        for style in self._lineage(node):
            role, level = style_role((attribute(style, "name") or "").replace("_20_", " "))
            if role and (node.tag == "p" or role is Role.TITLE):
                return role, level
        outline = attribute(node, "outline-level") or ""
        return (Role.HEADING, int(outline) if outline.isdecimal() else 1) if node.tag == "h" else (None, 0)

    def _lineage(self, node: Node) -> list[Node]:
        """The element's style, then that style's parent, and so on."""
        lineage: list[Node] = []
        name = attribute(node, "style-name")
        while name and name in self._styles and len(lineage) < _DEEPEST_STYLE:
            lineage.append(self._styles[name])
            name = attribute(lineage[-1], "parent-style-name")
        return lineage


def _rows(parent: Node) -> Iterator[Node]:
    for node in parent:
        yield from [node] if node.tag == "table-row" else _rows(node)


def _look(properties: Node | None, look: Look) -> Look:
    if weight := attribute(properties, "font-weight"):
        look = replace(look, bold=weight in ("bold", "600", "700", "800", "900"))
    if slant := attribute(properties, "font-style"):
        look = replace(look, italic=slant != "normal")
    if size := _POINTS.fullmatch(attribute(properties, "font-size") or ""):
        look = replace(look, size=float(size[1]) * (look.size / 100 if size[2] == "%" else 1))
    return look
