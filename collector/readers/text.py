"""Plain text: paragraphs between blank lines, and headings that are underlined."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from collector.pages import Block, Reading, Role
from collector.readers.encoding import decode, whole_file
from collector.readers.flow import plain_block, unpaged, with_title
from collector.readers.options import ReadOptions

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\f")
_RULE = re.compile(r"([=~^*#+_-])\1{2,}")
_BROKEN_WORD = re.compile(r"(?<![\w-])([^\W\d_]{2,})-\n([^\W\d_]{2,})(?![\w-])")
_COMPOUND = re.compile(r"\b\w+-\w+")
_WIDEST_WRAPPED_LINE = 130


def read(path: Path, options: ReadOptions) -> Reading:
    text = decode(whole_file(path))
    compounds = set(_COMPOUND.findall(text))
    underlines: list[tuple[str, bool]] = []
    blocks: list[Block] = []
    for paragraph in _PARAGRAPH_BREAK.split(text):
        lines = [line.strip() for line in paragraph.strip().split("\n")]
        if heading := _underlined(lines):
            title, underline, lines = heading
            if underline not in underlines:  # each new manner of underlining is a level deeper
                underlines.append(underline)
            blocks += plain_block(title, Role.HEADING, underlines.index(underline) + 1)
        for wrapped in _paragraphs(lines):
            blocks += plain_block(_mend_hyphens(wrapped, compounds))
    return unpaged(with_title(blocks), {})


def _underlined(lines: list[str]) -> tuple[str, tuple[str, bool], list[str]] | None:
    """The heading that the lines start with, how it is ruled, and the lines after it."""
    overlined = bool(_RULE.fullmatch(lines[0]))
    if len(lines) < 2 + overlined:
        return None
    title, rule, *rest = lines[overlined:]
    if not _RULE.fullmatch(rule) or 2 * len(rule) < len(title) or not any(map(str.isalpha, title)):
        return None
    return title, (rule[0], overlined), rest


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Wrapped lines are joined. A line that ends well short of the others, or that was never wrapped, ends one."""
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    width = median(map(len, lines)) if lines else 0
    start = 0
    for end, line in enumerate(lines, 1):
        is_wrapped = width / 2 <= len(line) <= _WIDEST_WRAPPED_LINE
        if end == len(lines) or not (is_wrapped or _BROKEN_WORD.search(f"{line[-80:]}\n{lines[end][:80]}")):
            yield "\n".join(lines[start:end])
            start = end


def _mend_hyphens(text: str, compounds: set[str]) -> str:
    def mended(broken: re.Match[str]) -> str:
        hyphenated = f"{broken[1]}-{broken[2]}"
        return hyphenated if hyphenated in compounds or not broken[2].islower() else broken[1] + broken[2]

    return re.sub(r"(?<=\w-)\n", "", _BROKEN_WORD.sub(mended, text)) if "-\n" in text else text
