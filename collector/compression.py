"""Files under gzip, bzip2 or xz, and how far any packed file may grow."""

import bz2
import gzip
import lzma
import re
import zlib
from io import BufferedIOBase
from pathlib import Path

MAX_GROWTH = 200
"""Text packs to a fifth or a twentieth of its size; what unpacks to more than this many times is a bomb."""
ALWAYS_ALLOWED_BYTES = 256 * 2**20

UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
"""What reading a damaged stream raises."""

_BZIP2 = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")


def is_compressed(path: Path) -> bool:
    return _compression(path) is not None


def open_unpacked(path: Path) -> BufferedIOBase:
    """The file's bytes, through its compression if it has one."""
    compression = _compression(path)
    return compression(path) if compression else path.open("rb")


def unpacked_limit(path: Path) -> int:
    """The most bytes that may come out of the file."""
    return max(ALWAYS_ALLOWED_BYTES, MAX_GROWTH * path.stat().st_size)


def _compression(path: Path) -> type[gzip.GzipFile | bz2.BZ2File | lzma.LZMAFile] | None:
    with path.open("rb") as file:
        head = file.read(10)
    if head.startswith(b"\x1f\x8b"):
        return gzip.GzipFile
    if head.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile
    return bz2.BZ2File if _BZIP2.match(head) else None
