"""Rich Text Format: groups in braces that inherit their state, control words, and bytes in each font's code page."""

import codecs
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from collector.pages import Block, Reading, Role
from collector.readers.declared import by_key, declared
from collector.readers.encoding import whole_file
from collector.readers.flow import Look, Paragraph, as_notes, style_role, table, unpaged
from collector.readers.options import ReadOptions
from collector.values import clean_text

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<escaped>[\\{}])"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_BODY, _NOTE, _SKIPPED = "body", "footnote", "skipped"
_PROPERTIES = ("title", "author", "keywords")
_KEPT_APART = frozenset({"fonttbl", "stylesheet", *_PROPERTIES, "propname", "staticval", _NOTE})
_UNREAD = re.compile(
    "colortbl|info|pict|objdata|fldinst|nonshppict|nonesttables|shprslt|sp|xe|tc|(?:header|footer)[lrf]?|listtable"
)
_READ_THOUGH_STARRED = frozenset({"shpinst", _NOTE})
_SIGNS = {
    "tab": " ", "line": " ", "emspace": " ", "enspace": " ", "nestcell": " ", "nestrow": " ", "~": " ", "_": "-",
    "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
}  # fmt: skip
_PARAGRAPH_ENDS = frozenset({"par", "sect", "page", "\n", "\r"})
_CODE_PAGE_OF_CHARSET = {
    77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256,
    186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
_MAC_ROMAN = 10000
_BODY_OUTLINE_LEVEL = 9


@dataclass(slots=True)
class _Group:
    destination: str = _BODY
    look: Look = field(default_factory=lambda: Look(size=12.0))
    font: int | None = None
    style: int = 0
    outline: int = _BODY_OUTLINE_LEVEL
    in_table: bool = False
    fallback_length: int = 1
    """How many characters after a Unicode one repeat it for old readers."""


def read(path: Path, options: ReadOptions) -> Reading:
    data = whole_file(path)
    document = _Document(options.own_fields)
    place = data.index(b"{")
    while token := _TOKEN.search(data, place):
        place = token.end()
        if token["word"] == b"bin":
            place += max(0, int(token["number"] or 0))
        elif not document.take(token):
            return document.reading()
    return document.reading("the file is cut short, so the end of its text is missing")


class _Document:
    def __init__(self, own_fields: tuple[str, ...]) -> None:
        self._own_fields = own_fields
        self._custom: dict[str, list[str]] = {}
        self._groups = [_Group()]
        self._starred = False
        self._to_skip = 0
        self._bytes = bytearray()
        self._text = ""
        self._code_page = 1252
        self._default_font = 0
        self._code_pages: dict[int | None, int] = {}
        self._style_names: defaultdict[int, str] = defaultdict(str)
        self._paragraphs: defaultdict[str, Paragraph] = defaultdict(Paragraph)
        self._blocks: list[Block] = []
        self._notes: list[Block] = []
        self._rows: list[list[list[Block]]] = [[[]]]
        """Of the table under way. Its last row and cell are still open."""

    def take(self, token: re.Match[bytes]) -> bool:
        """False once the outermost group has closed."""
        if token.lastgroup in ("hex", "escaped", "text"):
            data = bytes.fromhex(token["hex"].decode()) if token["hex"] else token["escaped"] or token["text"]
            self._bytes += data[self._to_skip :]
            self._to_skip = max(0, self._to_skip - len(data))
        elif token["word"] == b"u" and token["number"]:
            self._decode()
            self._text += chr(int(token["number"]) % 0x10000)
            self._to_skip = self._groups[-1].fallback_length
        else:
            self._emit()
            if token["brace"]:
                return self._open() if token["brace"] == b"{" else self._close()
            number = int(token["number"]) if token["number"] else None
            self._control((token["word"] or token["symbol"]).decode("latin-1"), number)
        return True

    def reading(self, *warnings: str) -> Reading:
        self._emit()
        self._end_paragraph(replace(self._groups[-1], destination=_BODY, in_table=False))
        title, authors, keywords = map(self._property, _PROPERTIES)
        embedded = by_key(self._custom, self._own_fields) | declared(title=title, authors=authors, keywords=keywords)
        return unpaged(self._blocks + self._notes, embedded, warnings=warnings)

    def _property(self, destination: str) -> list[str]:
        return [block.text for block in self._paragraphs[destination].take()]

    def _open(self) -> bool:
        self._groups.append(replace(self._groups[-1]))
        return True

    def _close(self) -> bool:
        if len(self._groups) <= 2:
            return False
        closed = self._groups.pop()
        if closed.destination == _NOTE != self._groups[-1].destination:
            self._end_paragraph(closed)
        elif closed.destination == "staticval" != self._groups[-1].destination:
            self._custom["".join(self._property("propname"))] = self._property("staticval")
        return True

    def _decode(self) -> None:
        font = self._groups[-1].font
        page = self._code_pages.get(self._default_font if font is None else font, self._code_page)
        self._text += self._bytes.decode(_codec(page), "replace")
        self._bytes.clear()

    def _emit(self) -> None:
        """Characters wait until a control word or a brace, since one may take several tokens."""
        self._to_skip = 0
        if not self._bytes and not self._text:
            return
        self._decode()
        group, text, self._text = self._groups[-1], clean_text(self._text), ""
        if group.destination == "stylesheet":
            self._style_names[group.style] += text
        elif group.destination != _SKIPPED:
            self._paragraphs[group.destination].add(text, group.look)

    def _control(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        word = _NOTE if word == "annotation" else word
        starred, self._starred = self._starred, word == "*"
        if word in _KEPT_APART and (group.destination != _SKIPPED or word != _NOTE):
            group.destination = word
            if word in _PROPERTIES:  # it may come twice: for old readers, and then in Unicode
                self._paragraphs.pop(word, None)
        elif _UNREAD.fullmatch(word) or (starred and word not in _READ_THOUGH_STARRED):
            group.destination = _SKIPPED
        elif word in _SIGNS:
            self._text += _SIGNS[word]
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph(group)
        elif word in ("cell", "row") and group.destination == _BODY:
            self._rows[-1][-1] += self._paragraphs[_BODY].take(*self._role(group))
            if word == "row":
                self._rows.append([])
            self._rows[-1].append([])
        else:
            _format(group, word, number)
            self._note_encoding(group, word, number or 0)

    def _note_encoding(self, group: _Group, word: str, number: int) -> None:
        if word == "ansicpg":
            self._code_page = number
        elif word == "mac":
            self._code_page = _MAC_ROMAN
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _CODE_PAGE_OF_CHARSET:
            self._code_pages[group.font] = _CODE_PAGE_OF_CHARSET[number]

    def _end_paragraph(self, group: _Group) -> None:
        if group.destination == _NOTE:
            self._notes += as_notes(self._paragraphs[_NOTE].take())
        elif group.destination == _BODY:
            blocks = self._paragraphs[_BODY].take(*self._role(group))
            if group.in_table:
                self._rows[-1][-1] += blocks
            else:
                self._blocks += table([cell for cell in row if cell] for row in self._rows) + blocks
                self._rows = [[[]]]

    def _role(self, group: _Group) -> tuple[Role | None, int]:
        role, level = style_role(self._style_names[group.style].strip(" ;"))
        if role is None and 0 <= group.outline < _BODY_OUTLINE_LEVEL:
            return Role.HEADING, group.outline + 1
        return role, level


def _format(group: _Group, word: str, number: int | None) -> None:
    match word:
        case "b":
            group.look = replace(group.look, bold=number != 0)
        case "i":
            group.look = replace(group.look, italic=number != 0)
        case "fs":
            group.look = replace(group.look, size=(number or 24) / 2)
        case "plain":
            group.look, group.font = Look(size=12.0), None
        case "pard":
            group.style, group.outline, group.in_table = 0, _BODY_OUTLINE_LEVEL, False
        case "intbl":
            group.in_table = True
        case "f":
            group.font = number
        case "s":
            group.style = number or 0
        case "outlinelevel":
            group.outline = number or 0
        case "uc":
            group.fallback_length = max(0, number or 0)


def _codec(code_page: int) -> str:
    try:
        return "mac-roman" if code_page == _MAC_ROMAN else codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return "cp1252"
