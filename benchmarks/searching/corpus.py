"""The benchmark's texts: the sections of Debian's linux-doc-6.1, and the entries of dict-gcide."""

import gzip
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

KERNEL_DOCS = Path("/usr/share/doc/linux-doc-6.1/html/_sources")
DICTIONARY = Path("/usr/share/dictd/gcide")

_HEADING = re.compile(r"^(\S[^\n]*)\n([=~^*#+\"'`.-])\2{2,}[ \t]*$", re.MULTILINE)
_DIGITS = {digit: value for value, digit in enumerate(f"{string.ascii_uppercase}{string.ascii_lowercase}0123456789+/")}


@dataclass(frozen=True, slots=True)
class Text:
    title: str
    body: str


def real_texts() -> list[Text]:
    if not (KERNEL_DOCS.exists() and DICTIONARY.with_suffix(".index").exists()):
        raise SystemExit("The texts are missing. Get them with: apt-get install linux-doc-6.1 dict-gcide")
    return [*_kernel_sections(), *_dictionary_entries()]


def _kernel_sections() -> Iterator[Text]:
    for path in sorted(KERNEL_DOCS.rglob("*.txt")):
        _, *pieces = _HEADING.split(path.read_text(errors="replace"))
        for heading, body in zip(pieces[::3], pieces[2::3], strict=True):
            if re.search(r"\w", body):
                yield Text(heading.strip(), body.strip())


def _dictionary_entries() -> Iterator[Text]:
    data = gzip.decompress(DICTIONARY.with_suffix(".dict.dz").read_bytes())
    headwords: dict[tuple[int, int], str] = {}
    for line in DICTIONARY.with_suffix(".index").read_text(errors="replace").splitlines():
        word, offset, size = line.split("\t")
        headwords.setdefault((_number(offset), _number(size)), word)
    for (offset, size), word in sorted(headwords.items()):
        yield Text(word, data[offset : offset + size].decode(errors="replace").strip())


def _number(digits: str) -> int:
    return sum(_DIGITS[digit] * 64**place for place, digit in enumerate(reversed(digits)))
