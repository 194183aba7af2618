"""From a sheet's spans to a page's blocks, in reading order."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from collector.pages import Block, Box, Font, Line, Page
from collector.readers.pdf.lines import lines_of
from collector.readers.pdf.paragraphs import paragraphs_of
from collector.readers.pdf.spans import Sheet, Span, turned

_ASCENT, _DESCENT = 0.75, 0.2
_NARROWEST_COLUMN = 100
_MAX_DEPTH = 12


class _Paragraph(NamedTuple):
    drawn: int
    """Its place in the order in which the file draws the page."""
    box: Box
    """Without any part that sticks out into the next column."""
    lines: list[Line]


def lay_out(sheet: Sheet, number: int) -> Page:
    """The text that runs in the page's main direction comes first."""
    by_turn: dict[int, list[Span]] = defaultdict(list)
    for span in sheet.spans:
        by_turn[span.turn].append(span)
    blocks: list[Block] = []
    for turn, spans in sorted(by_turn.items(), key=lambda item: -sum(len(span.text) for span in item[1])):
        paragraphs = _placed(paragraphs_of(lines_of(spans)))
        blocks += (_block(paragraph, turn) for paragraph in _in_reading_order(paragraphs))
    return Page(number, tuple(blocks), sheet.width, sheet.height)


def _placed(groups: list[list[Line]]) -> list[_Paragraph]:
    boxes = [_box(lines) for lines in groups]
    solid = [box for box, lines in zip(boxes, groups, strict=True) if len(lines) > 2 and box.width > _NARROWEST_COLUMN]
    paragraphs = []
    for drawn, (box, lines) in enumerate(zip(boxes, groups, strict=True)):
        for other in solid:
            if (
                box.left + _NARROWEST_COLUMN < other.left < box.right
                and other.top < box.bottom
                and box.top < other.bottom
            ):
                box = replace(box, right=other.left - 1)
        paragraphs.append(_Paragraph(drawn, box, lines))
    return paragraphs


def _box(lines: list[Line]) -> Box:
    top = lines[0].baseline - _ASCENT * lines[0].font.size
    bottom = lines[-1].baseline + _DESCENT * lines[-1].font.size
    return Box(min(line.left for line in lines), top, max(line.right for line in lines), bottom)


def _block(paragraph: _Paragraph, turn: int) -> Block:
    weights: Counter[Font] = Counter()
    for line in paragraph.lines:
        weights[line.font] += len(line.text)
    font = max(weights, key=weights.__getitem__)
    return Block(
        "\n".join(line.text for line in paragraph.lines),
        size=font.size,
        bold=font.bold,
        italic=font.italic,
        box=turned(paragraph.box, turn),
        lines=tuple(paragraph.lines),
        turn=turn,
    )


def _in_reading_order(paragraphs: list[_Paragraph], depth: int = 0) -> list[_Paragraph]:
    """Cut into columns where a gutter runs all the way down, and otherwise into tiers; then order each part."""
    if len(paragraphs) > 1 and depth < _MAX_DEPTH:
        parts = _columns(paragraphs)
        if len(parts) == 1 or depth == 0:
            tiers = _tiers(paragraphs)
            parts = tiers if len(tiers) > 1 else parts
        if len(parts) > 1:
            return [paragraph for part in parts for paragraph in _in_reading_order(part, depth + 1)]
    return sorted(paragraphs, key=lambda paragraph: paragraph.drawn)


def _columns(paragraphs: list[_Paragraph]) -> list[list[_Paragraph]]:
    return _clusters(paragraphs, lambda box: (box.left, box.right))


def _tiers(paragraphs: list[_Paragraph]) -> list[list[_Paragraph]]:
    """Bands across the page. Those that share a gutter stay together, unless the file draws them one by one."""
    bands = _clusters(paragraphs, lambda box: (box.top, box.bottom))
    width = Box.around(paragraph.box for paragraph in paragraphs).width
    tiers = bands[:1]
    for band in bands[1:]:
        if _runs_on(tiers[-1], band, width):
            tiers[-1] += band
        else:
            tiers.append(band)
    return tiers


def _runs_on(tier: list[_Paragraph], band: list[_Paragraph], width: float) -> bool:
    columns = _columns(tier + band)
    if len(columns) == 1:  # one column may start higher than the other
        return max(paragraph.box.right for paragraph in columns[0]) - columns[0][0].box.left < 0.55 * width
    gutter = columns[1][0].box.left
    goes_back = any(p.box.left >= gutter for p in tier) and any(p.box.left < gutter for p in band)
    return not (goes_back and max(p.drawn for p in tier) < min(p.drawn for p in band))


def _clusters(paragraphs: list[_Paragraph], extent: Callable[[Box], tuple[float, float]]) -> list[list[_Paragraph]]:
    """Groups whose extents along one axis overlap, in the order of that axis."""
    clusters: list[list[_Paragraph]] = []
    reach = float("-inf")
    for (start, end), paragraph in sorted((extent(paragraph.box), paragraph) for paragraph in paragraphs):
        if start > reach or not clusters:
            clusters.append([])
        clusters[-1].append(paragraph)
        reach = max(reach, end)
    return clusters
