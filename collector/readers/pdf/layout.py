"""From a sheet's spans to a page's blocks."""

from collections import defaultdict

from collector.pages import Block, Box, Font, Line, Page
from collector.readers.pdf.lines import lines_of
from collector.readers.pdf.order import reading_order
from collector.readers.pdf.paragraphs import paragraphs_of
from collector.readers.pdf.spans import Sheet, Span, turned

_ASCENT, _DESCENT = 0.75, 0.2
"""In ems: how far a line reaches above and below its baseline."""


def lay_out(sheet: Sheet, number: int) -> Page:
    """The text that runs in the page's main direction comes first."""
    by_turn: dict[int, list[Span]] = defaultdict(list)
    for span in sheet.spans:
        by_turn[span.turn].append(span)
    turns = list(by_turn)
    if len(turns) > 1:
        turns.sort(key=lambda turn: -sum(len(span.text) for span in by_turn[turn]))
    blocks: list[Block] = []
    for turn in turns:
        paragraphs = paragraphs_of(lines_of(by_turn[turn]))
        boxes = [_box(lines) for lines in paragraphs]
        blocks += (_block(paragraphs[position], boxes[position], turn) for position in reading_order(boxes))
    return Page(number, tuple(blocks), sheet.width, sheet.height)


def _box(lines: list[Line]) -> Box:
    top = lines[0].baseline - _ASCENT * lines[0].font.size
    bottom = lines[-1].baseline + _DESCENT * lines[-1].font.size
    return Box(min([line.left for line in lines]), top, max([line.right for line in lines]), bottom)


def _block(lines: list[Line], box: Box, turn: int) -> Block:
    weights: dict[Font, int] = {}
    for line in lines:
        weights[line.font] = weights.get(line.font, 0) + len(line.text)
    font = max(weights, key=weights.__getitem__)
    text = "\n".join([line.text for line in lines])
    return Block(
        text, size=font.size, bold=font.bold, italic=font.italic, box=turned(box, turn), lines=tuple(lines), turn=turn
    )
