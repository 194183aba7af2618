"""Spans from pdfminer.six: thirty times as slow as pdfium, but it knows other encodings and forgives other damage."""

import logging
import math
import re
from collections.abc import Container, Iterator
from pathlib import Path

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTItem
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from collector.pages import Box
from collector.readers.pdf.spans import Sheet, Span, font_named, turned

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class _Aggregator(PDFPageAggregator):
    def handle_undefined_char(self, font: PDFFont, cid: int) -> str:
        return "\ufffd"


def read_sheets(path: Path, only: Container[int] | None = None) -> Iterator[tuple[int, Sheet]]:
    """Each page's index and sheet; `only` names the indices that are wanted."""
    resources = PDFResourceManager()
    device = _Aggregator(resources)
    interpreter = PDFPageInterpreter(resources, device)
    with path.open("rb") as file:
        for index, page in enumerate(PDFPage.get_pages(file)):
            if only is None or index in only:
                interpreter.process_page(page)
                layout = device.get_result()
                spans = [_span(character, layout.height) for character in _characters(layout)]
                yield index, Sheet(layout.width, layout.height, _joined(_in_logical_order(spans)))


def _characters(item: LTItem) -> Iterator[LTChar]:
    if isinstance(item, LTChar):
        yield item
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _characters(child)


def _span(character: LTChar, page_height: float) -> Span:
    a, b, _, _, x, y = character.matrix
    turn = round(math.atan2(-b, a) / (math.pi / 2)) % 4
    if turn == 0 and character.adv < 0:  # vertical writing advances downwards
        turn = 1
    box = turned(Box(character.x0, page_height - character.y1, character.x1, page_height - character.y0), -turn)
    origin = turned(Box(x, page_height - y, x, page_height - y), -turn)
    font = font_named(str(character.fontname), max(round(box.height, 1), 1.0))
    return Span(character.get_text(), font, box.left, box.right, origin.top, turn)


def _joined(characters: list[Span]) -> list[Span]:
    """Characters that touch, in one font on one baseline, make one span."""
    spans: list[Span] = []
    for character in characters:
        last = spans[-1] if spans else None
        alike = last and (last.font, last.turn) == (character.font, character.turn)
        if last and alike and abs(last.baseline - character.baseline) + abs(last.right - character.left) < 1:
            spans[-1] = last._replace(text=last.text + character.text, right=character.right)
        else:
            spans.append(character)
    return spans


def _in_logical_order(spans: list[Span]) -> list[Span]:
    """Reverse each stretch of Arabic or Hebrew letters that is drawn from left to right."""
    ordered: list[Span] = []
    stretch: list[Span] = []
    for span in spans:
        belongs = _RIGHT_TO_LEFT.match(span.text) or (stretch and span.text.isspace())
        if stretch and not (belongs and span.left > stretch[-1].left and abs(span.baseline - stretch[-1].baseline) < 1):
            ordered += reversed(stretch)
            stretch = []
        (stretch if belongs else ordered).append(span)
    return ordered + stretch[::-1]
