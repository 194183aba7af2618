"""Grouping lines into paragraphs: first into stacks of evenly spaced lines in one type, which are then cut."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from collector.pages import Line

_SEARCH_DEPTH = 3
"""How many of the latest stacks a line may continue: more than one, for pages drawn across their columns."""

_NUMBERED = re.compile(r"\d\d?(?:\.\d\d?)*(?:\.|(?<=\.\d))\s+[A-Z]")
_SENTENCE_ENDS = tuple(".!?:。！？”)")


def paragraphs_of(lines: list[Line]) -> list[list[Line]]:
    return [paragraph for stack in _stacks(lines) for paragraph in _cut(stack)]


def _stacks(lines: list[Line]) -> list[list[Line]]:
    leadings = _leadings(lines)
    stacks: list[list[Line]] = []
    for line in lines:
        for stack in stacks[: -_SEARCH_DEPTH - 1 : -1]:
            if _continues(stack, line, leadings.get(line.font.size, 1.45 * line.font.size)):
                stack.append(line)
                break
        else:
            stacks.append([line])
    return stacks


def _leadings(lines: list[Line]) -> dict[float, float]:
    """For each font size with enough running text, the usual distance between baselines."""
    steps = Counter(
        (line.font.size, round(step * 2) / 2)
        for above, line in pairwise(lines)
        if line.font.size == above.font.size
        and 0.9 * line.font.size < (step := line.baseline - above.baseline) < 2.6 * line.font.size
        and len(above.text) > 30
        and not above.text.endswith(_SENTENCE_ENDS)
    )
    return {size: step for (size, step), count in reversed(steps.most_common()) if count >= 3}


def _continues(stack: list[Line], line: Line, leading: float) -> bool:
    above = stack[-1]
    size = line.font.size
    step = line.baseline - above.baseline
    if len(stack) > 1:
        leading = max(min(leading, above.baseline - stack[-2].baseline), size)
    in_mid_sentence = line.text[0].islower() and not above.text.endswith(_SENTENCE_ENDS)
    if not 0.5 * size < step < max(leading + 0.22 * size, 1.6 * size * in_mid_sentence):
        return False
    return line.left < above.right and above.left < line.right and _in_one_type(above, line)


def _in_one_type(above: Line, line: Line) -> bool:
    """Whether the type runs on from one line to the next, as it does not between a heading and its text."""
    if above.font == line.font:
        return not (line.font.bold and above.text.isupper() and line.text[1:2].islower())
    if abs(above.font.size - line.font.size) > 0.04 * line.font.size:
        return above.runs[-1].font == line.runs[0].font and len(above.runs) > 1
    fonts_above = {run.font.name for run in above.runs if len(run.text) > 3 or run is above.runs[-1]}
    if line.font.name in fonts_above and len(above.text) > 0.8 * len(line.text):
        return True
    return above.runs[-1].font == line.runs[0].font or line.text[0].islower() or above.text.endswith(("-", ","))


def _cut(stack: list[Line]) -> Iterator[list[Line]]:
    """Cut after a line that ends early, and before one that starts as a paragraph does."""
    right = max(line.right for line in stack)
    start = 0
    if not _is_centred(stack):
        for index, (above, line) in enumerate(pairwise(stack), 1):
            below = stack[index + 1] if index + 1 < len(stack) else None
            indented = index - start > 1 and _is_indented(above, line, below)
            if indented or _ends_early(above, line, right) or _opens_with_label(stack[start], above, line):
                yield stack[start:index]
                start = index
    yield stack[start:]


def _is_centred(stack: list[Line]) -> bool:
    middles = [(line.left + line.right) / 2 for line in stack]
    return max(middles) - min(middles) < stack[0].font.size / 3


def _ends_early(above: Line, line: Line, right: float) -> bool:
    """Whether the next line's first word would have fitted in with ease."""
    if line.text[0].islower() and not above.text.endswith(_SENTENCE_ENDS):
        return False
    first_word = min(len(line.text.split(maxsplit=1)[0]), 20) / len(line.text) * (line.right - line.left)
    return right - above.right > first_word + 1.5 * line.font.size


def _opens_with_label(first: Line, above: Line, line: Line) -> bool:
    """A word in bold after a full stop, or a number like the one that the paragraph opened with."""
    if line.runs[0].font.bold and not above.runs[-1].font.bold and above.text.endswith("."):
        return line.text[0].isupper() and len(line.runs[0].text) > 5
    return bool(_NUMBERED.match(line.text) and _NUMBERED.match(first.text))


def _is_indented(above: Line, line: Line, below: Line | None) -> bool:
    indent = 0.6 * line.font.size
    return (
        line.left - above.left > indent
        and above.text.endswith(_SENTENCE_ENDS)
        and (below is None or line.left - below.left > indent)
    )
