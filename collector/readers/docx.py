"""Word's DOCX: paragraphs with their styles, tables, text boxes and notes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from zipfile import ZipFile

from collector.pages import Block, Reading, Role
from collector.readers.declared import by_key, declared
from collector.readers.flow import Look, Paragraph, as_notes, style_role, table, unpaged
from collector.readers.options import ReadOptions
from collector.readers.safe_xml import Node, attribute, parse, text_of, texts_of
from collector.readers.zipped import Parts
from query_processor.schema import Value

_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})
"""Tracked deletions, a second copy of each drawing for old versions of Word, properties, and ruby."""
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_BODY_OUTLINE_LEVEL = 9


@dataclass(frozen=True, slots=True)
class _Style:
    role: Role | None = None
    level: int = 0
    look: Look = field(default_factory=Look)


def read(path: Path, options: ReadOptions) -> Reading:
    with ZipFile(path) as package:
        parts = Parts(package)

        def optional(name: str) -> Node:
            return parse(parts.read(name) if name in parts else b"<absent/>")

        body = _Body(optional("word/styles.xml"))
        blocks = body.blocks(parse(parts.read(_main_part(optional("_rels/.rels")))))
        for notes in ("word/footnotes.xml", "word/endnotes.xml", "word/comments.xml"):
            blocks += as_notes(body.blocks(optional(notes)))
        custom = {each.get("name", ""): [text_of(each)] for each in optional("docProps/custom.xml").iter("property")}
        return unpaged(blocks, by_key(custom, options.own_fields) | _properties(optional("docProps/core.xml")))


def _main_part(relationships: Node) -> str:
    targets = (link.get("Target", "") for link in relationships if link.get("Type", "").endswith("/officeDocument"))
    return next(targets, "word/document.xml").lstrip("/")


def _properties(core: Node) -> dict[str, Value]:
    return declared(
        title=texts_of(core, "title"), authors=texts_of(core, "creator"), keywords=texts_of(core, "keywords")
    )


class _Body:
    def __init__(self, styles: Node) -> None:
        self._definitions = {attribute(style, "styleId"): style for style in styles.iter("style")}
        self._styles: dict[str | None, _Style] = {}
        self._base = _Style(look=_look(styles.find("docDefaults/rPrDefault/rPr"), Look(size=10.0)))
        defaults = (name for name, style in self._definitions.items() if _is_default_paragraph_style(style))
        self._default = next(defaults, None)

    def blocks(self, parent: Node) -> list[Block]:
        blocks = []
        for node in _outermost(parent, "p", "tbl"):
            if node.tag == "p":
                blocks += self._paragraph(node)
            else:
                blocks += table(map(self.blocks, _outermost(row, "tc")) for row in _outermost(node, "tr"))
        return blocks

    def _paragraph(self, node: Node) -> list[Block]:
        """The paragraph, and then the text boxes that hang from it."""
        style = _outlined(node.find("pPr"), self._style(_value(node, "pPr/pStyle") or self._default))
        paragraph, boxes = Paragraph(), []
        for run in _outermost(node, "r"):
            look = style.look
            if (named := self._definitions.get(_value(run, "rPr/rStyle") or "")) is not None:
                look = _look(named.find("rPr"), look)
            look = _look(run.find("rPr"), look)
            for piece in _outermost(run, "t", "txbxContent", *_SIGNS):
                if piece.tag == "txbxContent":
                    boxes += self.blocks(piece)
                else:
                    paragraph.add(_SIGNS.get(piece.tag, piece.text), look)
        return paragraph.take(style.role, style.level) + boxes

    def _style(self, name: str | None) -> _Style:
        if name not in self._styles:
            self._styles[name] = self._base  # which also ends a style that is based on itself
            definition = self._definitions.get(name)
            if definition is not None:
                self._styles[name] = _defined(definition, self._style(_value(definition, "basedOn")))
        return self._styles[name]


def _is_default_paragraph_style(style: Node) -> bool:
    return attribute(style, "type") == "paragraph" and attribute(style, "default") in ("1", "true")


def _defined(definition: Node, parent: _Style) -> _Style:
    style = _outlined(definition.find("pPr"), replace(parent, look=_look(definition.find("rPr"), parent.look)))
    name = _value(definition, "name") or ""
    role, level = style_role(name)
    if role is None and style.role is Role.TITLE:  # a subtitle's or an author's style is often based on the title's
        return replace(style, role=None)
    return replace(style, role=role, level=level) if role else style


def _outlined(properties: Node | None, style: _Style) -> _Style:
    """Any paragraph with a level in the outline is a heading."""
    outline = _value(properties, "outlineLvl") or ""
    if not outline.isdecimal() or style.role not in (None, Role.HEADING):
        return style
    if int(outline) >= _BODY_OUTLINE_LEVEL:
        return replace(style, role=None, level=0)
    return replace(style, role=Role.HEADING, level=int(outline) + 1)


def _look(properties: Node | None, look: Look) -> Look:
    for setting in () if properties is None else properties.iterchildren("b", "i", "sz"):
        value = attribute(setting, "val") or ""
        on = value not in ("0", "false", "off")
        if setting.tag == "b":
            look = replace(look, bold=on)
        elif setting.tag == "i":
            look = replace(look, italic=on)
        elif value.isdecimal():
            look = replace(look, size=int(value) / 2)
    return look


def _value(node: Node | None, path: str) -> str | None:
    return None if node is None else attribute(node.find(path), "val")


def _outermost(parent: Node, *tags: str) -> Iterator[Node]:
    """Looks through wrappers: links, content controls, tracked insertions, drawings."""
    for node in parent:
        if node.tag in tags:
            yield node
        elif node.tag not in _UNREAD:
            yield from _outermost(node, *tags)
