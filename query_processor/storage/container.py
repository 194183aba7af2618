"""The one file format of the store: named parts, each with a checksum.

    magic       8 bytes, "dlserver"
    kind        12 bytes of ASCII, padded with NUL: "segment", "manifest", …
    version     u32, of that kind's format
    table       its size (u32) and CRC-32 (u32), then JSON: {name: [offset, size, CRC-32]}
    parts       each on an 8-byte boundary; offsets count from the first
    padding     16 bytes, so that a kernel may load a whole word at any byte of any part

Numbers are little-endian. A part is checked when it is first read, so damage to one leaves the others usable.
"""

import mmap
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec
import numpy as np

from query_processor.storage.store import Store, StoreError

Parts = Mapping[str, bytes | memoryview]

_MAGIC = b"dlserver"
_HEADER = struct.Struct("<8s12sIII")
_PADDING = bytes(16)
_MAPPED_FROM = 1 << 18
"""A mapping holds a file descriptor, and a library has thousands of small files: those are read instead."""


@dataclass(frozen=True, slots=True)
class Format:
    kind: str
    version: int

    def write(self, store: Store, parts: Parts) -> str:
        return store.put(f"{self.kind}s", self._chunks(parts))

    def open(self, store: Store, key: str) -> "Container":
        with store.path(key).open("rb") as file:
            data: bytes | mmap.mmap = file.read(_MAPPED_FROM)
            if len(data) == _MAPPED_FROM:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return Container(self, key, memoryview(data))

    def _chunks(self, parts: Parts) -> Iterator[bytes | memoryview]:
        table, offset = {}, 0
        for name, part in parts.items():
            table[name] = (offset, len(part), zlib.crc32(part))
            offset += _aligned(len(part))
        encoded = msgspec.json.encode(table)
        header = _HEADER.pack(_MAGIC, self.kind.encode(), self.version, len(encoded), zlib.crc32(encoded))
        for chunk in (header + encoded, *parts.values()):
            yield chunk
            yield bytes(_aligned(len(chunk)) - len(chunk))
        yield _PADDING


class Container:
    def __init__(self, expected: Format, key: str, data: memoryview) -> None:
        self.key = key
        self.size = len(data)
        if len(data) < _HEADER.size + len(_PADDING):
            raise self._damaged("it is cut short")
        magic, kind, version, size, checksum = _HEADER.unpack_from(data)
        table = data[_HEADER.size : _HEADER.size + size]
        if magic != _MAGIC or kind.rstrip(b"\0") != expected.kind.encode() or zlib.crc32(table) != checksum:
            raise self._damaged("its header is wrong")
        if version > expected.version:
            raise StoreError(f"{key} has format version {version}, which needs a newer dlserver")
        self._table = msgspec.json.decode(table, type=dict[str, tuple[int, int, int]])
        self._data = data[_aligned(_HEADER.size + size) : -len(_PADDING)]
        self._checked: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._table

    def __getitem__(self, name: str) -> memoryview:
        offset, size, checksum = self._table[name]
        part = self._data[offset : offset + size]
        if name not in self._checked:
            if len(part) != size or zlib.crc32(part) != checksum:
                raise self._damaged(f"the checksum of {name} is wrong")
            self._checked.add(name)
        return part

    def address(self, name: str) -> int:
        """Where a part lies in memory, for as long as this container lives."""
        return int(np.frombuffer(self[name], np.uint8).ctypes.data)

    def sizes(self) -> dict[str, int]:
        return {name: size for name, (_, size, _) in self._table.items()}

    def _damaged(self, cause: str) -> StoreError:
        return StoreError(f"{self.key} is damaged: {cause}")


def _aligned(size: int) -> int:
    return -(-size // 8) * 8
