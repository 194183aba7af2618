"""An HTML tree to blocks. Web pages, EPUB and Markdown all come through here."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from lxml import etree

from collector.extraction import UnreadableFileError
from collector.pages import Block, Role
from collector.readers.flow import Look, Paragraph, table
from collector.readers.safe_xml import Node

_UNREAD = re.compile(
    "head|title|script|style|template|svg|iframe|object|video|audio|select|button|textarea|rt|rp|annotation(?:-xml)?"
)
_BREAKING = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ROLES = {"pre": Role.CODE, "caption": Role.TABLE_CAPTION, "figcaption": Role.FIGURE_CAPTION}
_MARKED_ROLES = {  # by `class`, `role` or `epub:type`
    "abstract": Role.ABSTRACT,
    "doc-abstract": Role.ABSTRACT,
    "caption": Role.FIGURE_CAPTION,
    "footnote": Role.NOTE,
    "doc-footnote": Role.NOTE,
    "csl-entry": Role.REFERENCE,
    "doc-biblioentry": Role.REFERENCE,
}
_REFERENCE_LIST = re.compile(r"\b(?:references|ref-?list|bibliography)\b", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none")
_SELF_CLOSED = re.compile(r"<(?!br|hr)([a-z][\w:]*+)((?:\s[^<>]*)?)/>", re.IGNORECASE)
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_WIDEST_DATA_CELL = 1000


def parse(markup: str) -> Node:
    """Mends what the parser takes too literally: XHTML's `<title/>`, and text after `</body>`."""
    markup = _EARLY_END.sub("", _SELF_CLOSED.sub(r"<\1\2></\1>", markup))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.replace("\0", "").encode(errors="ignore") + b"<p>", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise UnreadableFileError("the file is damaged: its tags nest more than 2,000 deep")
    return root


def is_unread(node: Node) -> bool:
    """Whether an element holds no text of the document's. What a script would unfold, such as an abstract, does."""
    if _UNREAD.fullmatch(node.tag) or "headerlink" in node.get("class", ""):
        return True
    hidden = node.get("hidden") is not None or _HIDDEN.search(node.get("style", ""))
    return bool(hidden) and node.tag != "body" and node.find(".//p") is None


def blocks_of(root: Node) -> list[Block]:
    walk = _Walk()
    events = etree.iterwalk(root, events=("start", "end"))  # not by recursion: unclosed tags nest very deep
    for event, node in events:
        if event == "end":
            walk.leave(node)
        elif is_unread(node):
            events.skip_subtree()
            walk.contexts.append(walk.contexts[-1])
        else:
            walk.enter(node)
    walk.end_paragraph()
    return walk.contexts[0].blocks


@dataclass(frozen=True, slots=True)
class _Context:
    """What an element hands down to the text inside it."""

    look: Look = field(default_factory=Look)
    role: Role | None = None
    level: int = 0
    blocks: list[Block] = field(default_factory=list)
    """Where finished blocks go: the document, or a table's cell."""
    rows: list[list[list[Block]]] | None = None
    """Of the innermost table."""


class _Walk:
    def __init__(self) -> None:
        self.contexts = [_Context()]
        self._paragraph = Paragraph()

    def enter(self, node: Node) -> None:
        context = self.contexts[-1]
        if _BREAKING.fullmatch(node.tag) and context.role is Role.REFERENCE:
            self._paragraph.add(" ", context.look)  # a reference is one block, however it is laid out
        elif _BREAKING.fullmatch(node.tag):
            self.end_paragraph()
            context = _in_table(node, _with_role(node, context))
        elif node.tag in ("b", "strong"):
            context = replace(context, look=replace(context.look, bold=True))
        elif node.tag in ("i", "em"):
            context = replace(context, look=replace(context.look, italic=True))
        elif node.tag == "br":
            self._break_line(node)
        elif _is_note_mark(node):
            self._paragraph.add(" ", context.look)
        self.contexts.append(context)
        self._paragraph.add(node.text, context.look)

    def leave(self, node: Node) -> None:
        if _BREAKING.fullmatch(node.tag) and self.contexts[-2].role is Role.REFERENCE:
            self._paragraph.add(" ", Look())
        elif _BREAKING.fullmatch(node.tag):
            self.end_paragraph()
        inner, outer = self.contexts.pop(), self.contexts[-1]
        if inner.rows is not None and inner.rows is not outer.rows:
            outer.blocks.extend(_table_or_layout(inner.rows))
        self._paragraph.add(node.tail, outer.look)

    def end_paragraph(self) -> None:
        context = self.contexts[-1]
        context.blocks.extend(self._paragraph.take(context.role, context.level))

    def _break_line(self, node: Node) -> None:
        """Two `<br>` in a row stand for a new paragraph."""
        before = node.getprevious()
        doubled = before is not None and before.tag == "br" and not (before.tail or "").strip()
        if doubled and self.contexts[-1].role is None:
            self.end_paragraph()
        else:
            self._paragraph.add("\n", Look())


def _with_role(node: Node, context: _Context) -> _Context:
    if node.tag in _HEADINGS:
        return replace(context, role=Role.HEADING, level=_HEADINGS[node.tag])
    if node.tag == "li" and any(map(_is_reference_list, islice(node.iterancestors(), 3))):
        return replace(context, role=Role.REFERENCE, level=0)
    marks = f"{node.get('class', '')} {node.get('role', '')} {node.get('epub:type', '')}".lower().split()
    marked = next((_MARKED_ROLES[mark] for mark in marks if mark in _MARKED_ROLES), None)
    if marked and len(node.findall(".//p")) > 8:
        marked = None  # the wrapper of a whole page, named for the view that it shows
    role = _ROLES.get(node.tag, marked)
    return replace(context, role=role, level=0) if role else context


def _is_reference_list(node: Node) -> bool:
    return bool(_REFERENCE_LIST.search(f"{node.get('class', '')} {node.get('id', '')}"))


def _in_table(node: Node, context: _Context) -> _Context:
    if node.tag == "table":
        return replace(context, rows=[[]])
    if context.rows is not None and node.tag == "tr":
        context.rows.append([])
    elif context.rows is not None and node.tag in ("td", "th"):
        cell: list[Block] = []
        context.rows[-1].append(cell)
        return replace(context, blocks=cell)
    return context


def _table_or_layout(rows: list[list[list[Block]]]) -> list[Block]:
    cells = [cell for row in rows for cell in row]
    if any(sum(len(block.text) for block in cell) > _WIDEST_DATA_CELL for cell in cells):
        return [block for cell in cells for block in cell]
    return table(rows)


def _is_note_mark(node: Node) -> bool:
    """A raised link, which would otherwise join the word before it."""
    return (node.tag == "sup" and node.find("a") is not None) or (node.tag == "a" and node.find("sup") is not None)
