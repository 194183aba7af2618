"""Word's binary DOC. Word 6 to 2003 are read here; antiword gets older files, and those that we fail on."""

import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import olefile

from collector.extraction import UnreadableFileError
from collector.pages import Block, Reading
from collector.readers.declared import declared
from collector.readers.encoding import decode
from collector.readers.flow import NEEDS_PASSWORD, Paragraph, as_notes, plain_block, style_role, table, unpaged
from collector.readers.options import ReadOptions
from collector.readers.programs import ANTIWORD
from collector.readers.word_binary import Stretch, WordFile
from query_processor.schema import Value

_DAMAGED = "the file is damaged: it is not a whole Word document"
_BODY_STORIES, _NOTE_STORIES = (0, 6), (1, 4, 5)
_MARK = re.compile("([\r\x07\x0c\x13\x14\x15])")
_CELL_END, _FIELD_START, _FIELD_RESULT, _FIELD_END = "\x07", "\x13", "\x14", "\x15"
_UNBREAKABLE_HYPHEN = "\x1e"
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE = 1
_PROPERTIES = {"title": 2, "authors": 4, "keywords": 5}


def read(path: Path, options: ReadOptions) -> Reading:
    with path.open("rb") as file:
        if not olefile.isOleFile(file):
            return _read_with_antiword(path)
        with suppress(OSError, ValueError, IndexError, struct.error), olefile.OleFileIO(file) as container:
            return _read_container(container)
    if ANTIWORD.installed:
        return _read_with_antiword(path)
    raise UnreadableFileError(_DAMAGED)


def _read_container(container: "olefile.OleFileIO[str]") -> Reading:
    if container.exists("EncryptedPackage"):  # a locked DOCX
        raise UnreadableFileError(NEEDS_PASSWORD)
    if not container.exists("WordDocument"):
        raise UnreadableFileError("unsupported format: an Office file that is not from Word; export it as PDF")
    word = WordFile(container.openstream("WordDocument").read())
    if word.encrypted:
        raise UnreadableFileError(NEEDS_PASSWORD)
    stretches = list(word.stretches(container.openstream(word.table_stream).read()))
    body = _blocks(stretch for stretch in stretches if stretch.story in _BODY_STORIES)
    notes = _blocks(stretch for stretch in stretches if stretch.story in _NOTE_STORIES)
    return unpaged(body + as_notes(notes), _properties(container))


def _blocks(stretches: Iterable[Stretch]) -> list[Block]:
    blocks: list[Block] = []
    rows: list[list[list[Block]]] = [[[]]]
    paragraph = Paragraph()
    in_instruction: list[bool] = []  # for each open field: whether we are before its result
    for stretch in stretches:
        for piece in _MARK.split(stretch.text):
            if piece == _FIELD_START:
                in_instruction.append(True)
            elif piece in (_FIELD_RESULT, _FIELD_END):
                in_instruction[-1:] = [False] if piece == _FIELD_RESULT else []
            elif not _MARK.match(piece):
                paragraph.add("" if any(in_instruction) else piece.replace(_UNBREAKABLE_HYPHEN, "-"), stretch.look)
            elif stretch.ends_row:
                rows[-1].pop()
                rows.append([[]])
            elif stretch.in_table:
                rows[-1][-1] += paragraph.take(*style_role(stretch.style))
                rows[-1] += [[]] if piece == _CELL_END else []
            else:
                blocks += table(rows) + paragraph.take(*style_role(stretch.style))
                rows = [[[]]]
    return blocks + table(rows) + paragraph.take()


def _properties(container: "olefile.OleFileIO[str]") -> dict[str, Value]:
    summary = container.getproperties(_SUMMARY) if container.exists(_SUMMARY) else {}
    number = summary.get(_CODE_PAGE)
    code_page = f"cp{number % 0x10000}" if isinstance(number, int) else None
    texts = {name: summary.get(key) for name, key in _PROPERTIES.items()}
    return declared(**{name: decode(text, code_page) for name, text in texts.items() if isinstance(text, bytes)})


def _read_with_antiword(path: Path) -> Reading:
    run = ANTIWORD.run("-m", "UTF-8.txt", "-w", "0", path.absolute())
    if run.returncode:
        raise UnreadableFileError(NEEDS_PASSWORD if b"Encrypted" in run.stderr else _DAMAGED)
    lines = run.stdout.decode(errors="replace").replace("[pic]", "").splitlines()
    return unpaged([block for line in lines for block in plain_block(line)], {})
