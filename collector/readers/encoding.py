"""Bytes to text, in whatever encoding they came."""

import codecs
import re
from collections.abc import Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder
from pathlib import Path

from collector.extraction import UnreadableFileError

MAX_TEXT_BYTES = 256 * 2**20
"""For a file, or a part of one, that is read whole."""

_CHUNK_BYTES = 2**20
_SAMPLE_BYTES = 2**16
_BYTE_ORDER_MARKS = {  # UTF-32's begins with UTF-16's, so it goes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
_WESTERN = frozenset({"iso8859-1", "cp1252"})
_COMMON_LEGACY = (
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 iso8859-2 iso8859-5 iso8859-7 iso8859-15 "
    "koi8-r koi8-u cp866 cp850 mac-roman cp932 euc_jis_2004 gb18030 big5hkscs cp949"
)
_FEWEST_TELLING_BYTES = 5
"""Fewer bytes beyond ASCII are taken for Windows-1252, by far the likeliest."""
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_DEBRIS = re.compile("[\0\x1a]|\x1b\\[[0-9;]*m")
"""Padding, DOS's mark for the end of a file, and a terminal's colour codes."""
_JAPANESE_ESCAPE = re.compile(rb"\x1b\$[@B]")
_DECLARATION = re.compile(rb"""<(?:\?xml|meta)\s[^<>]*?(?:encoding|charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_STRAY_BYTES = "dlserver.stray_bytes"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """A byte that is not UTF-8, in text that otherwise is, was nearly always pasted in from Windows."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding != "utf-8":
        return "\ufffd", error.end
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_western)


def whole_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise UnreadableFileError(f"the file is over {MAX_TEXT_BYTES >> 20} MB, the limit for one document; split it")
    return path.read_bytes()


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, with `\\n` for line ends. What the bytes show counts for more than what the file `declared`."""
    text = data.decode(_evident_encoding(data) or _legacy_encoding(data, declared), _STRAY_BYTES)
    return _DEBRIS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def declared_encoding(markup: bytes) -> str | None:
    """What an XML declaration or an HTML `meta` tag says."""
    declaration = _DECLARATION.search(markup, 0, _SAMPLE_BYTES)
    return declaration[1].decode() if declaration else None


def preview(head: bytes) -> str | None:
    """The start of a text file, right as far as it is ASCII; None if the bytes are not text."""
    text = head.decode(_evident_encoding(head) or "latin-1", "replace")
    return None if len(_CONTROLS.findall(text)) > 1 + len(text) // 50 else text.replace("\r\n", "\n")


def text_chunks(stream: BufferedIOBase) -> Iterator[str]:
    """Like `decode`, a piece at a time. The first piece that is not plain ASCII settles the encoding."""
    line_ends = IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    while chunk := stream.read(_CHUNK_BYTES):
        if decoder is None and not (chunk.isascii() and _evident_encoding(chunk) == "utf-8"):
            chunk += stream.readline(_SAMPLE_BYTES)  # so as not to judge by half a character
            encoding = _evident_encoding(chunk) or _legacy_encoding(chunk, None)
            decoder = codecs.getincrementaldecoder(encoding)(_STRAY_BYTES)
        yield line_ends.decode(decoder.decode(chunk) if decoder else chunk.decode("ascii"))
    yield line_ends.decode(decoder.decode(b"", final=True) if decoder else "", final=True)


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if wide := _utf16_without_mark(data[:4096]):
        return wide
    if data.isascii():
        return "iso2022_jp_ext" if _JAPANESE_ESCAPE.search(data) else "utf-8"
    return "utf-8" if _is_mostly_utf8(_telling_lines(data)) else None


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return whole >= 2 * broken


def _utf16_without_mark(head: bytes) -> str | None:
    """Spaces, digits and Latin letters each have a zero byte, always on the same side."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(2, len(head) // 20, 10 * min(even, odd)):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _telling_lines(data: bytes) -> bytes:
    """A sample of the lines that are not ASCII: the others say nothing of the encoding."""
    sample = bytearray()
    for start in range(0, len(data), _SAMPLE_BYTES):
        sample += b"\n".join(line for line in data[start : start + _SAMPLE_BYTES].splitlines() if not line.isascii())
        if len(sample) >= _SAMPLE_BYTES:
            break
    return bytes(sample)


def _legacy_encoding(data: bytes, declared: str | None) -> str:
    if declared and (encoding := _fitting(declared, data)):
        return encoding
    sample = _telling_lines(data)
    if sum(byte > 0x7F for byte in sample) < _FEWEST_TELLING_BYTES:
        return "cp1252"
    import chardet

    guess = chardet.detect(sample, include_encodings=_COMMON_LEGACY.split(), prefer_superset=False, compat_names=False)
    return guess["encoding"] or "cp1252"


def _fitting(declared: str, data: bytes) -> str | None:
    """The declared encoding, widened as browsers do, unless the bytes belie it."""
    try:
        name = codecs.lookup(declared).name
        name = "cp1252" if name in _WESTERN else _SUPERSETS.get(name, name)
        text = _telling_lines(data).decode(name, "replace")
    except (LookupError, ValueError):
        return None
    fits = not name.startswith(("utf", "ascii")) and text.count("\ufffd") <= len(text) // 200
    return name if fits else None
