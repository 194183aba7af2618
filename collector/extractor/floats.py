"""Figures and tables: their captions, the text that is printed inside them, and the region that they cover."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

from collector.extractor import labels
from collector.extractor.hyphens import Unwrapper
from collector.extractor.passages import Passage, ends_sentence, is_prose, same_size
from collector.pages import Box, Font, Role
from query_processor.document import Kind

_CAPTION_KINDS = {Role.FIGURE_CAPTION: Kind.FIGURE, Role.TABLE_CAPTION: Kind.TABLE}
_SEPARATOR = re.compile(r"\s*(?:[.:：|—–-](?!\d)|\n|$)")
_CONTINUED = re.compile(r"\bcont(?:inued|inuation|inuação|\.|'?d\b)", re.IGNORECASE)
_SMALLEST_FIGURE = 25
"""In points of height."""


@dataclass(frozen=True, slots=True)
class Float:
    kind: Kind
    caption: str | None
    text: str
    passages: list[Passage]
    """Those of its caption and of its text."""
    region: Box | None = None

    def continues(self, previous: "Float") -> bool:
        """Whether it repeats the previous one's label, close by or with "continued"."""
        label, earlier = labels.CAPTION.match(self.caption or ""), labels.CAPTION.match(previous.caption or "")
        if not (label and earlier and self.kind is previous.kind and label["number"] == earlier["number"]):
            return False
        page, last_page = self.passages[0].page, previous.passages[-1].page
        close_by = page is not None and last_page is not None and page - last_page <= 1
        return close_by or bool(_CONTINUED.search(label.string))


def find_floats(passages: Sequence[Passage], body: Font, unwrap: Unwrapper) -> list[Float]:
    floats = list(_marked_floats([p for p in passages if not p.is_placed], body))
    placed = [passage for passage in passages if passage.is_placed]
    if placed:
        prose = [p.box for p in placed if is_prose(p, body) and len(p.lines) != 1] or [p.box for p in placed]
        area, column_width = Box.around(prose), median(box.width for box in prose)
        for _, on_page in groupby(placed, lambda passage: passage.page):
            floats += _PageFloats(list(on_page), body, area, column_width).find(unwrap)
    return sorted(floats, key=lambda found: found.passages[0].index)


def _caption_kind(passage: Passage, body: Font) -> Kind | None:
    """A caption opens with a label that is set off from what follows, unlike "Figure 2 shows"."""
    if passage.role:
        return _CAPTION_KINDS.get(passage.role)
    label = labels.CAPTION.match(passage.block.text)
    if not label:
        return None
    rest = passage.block.text[label.end() :]
    opening = rest.lstrip()[:1]
    runs = passage.lines[0].runs if passage.lines else ()
    styled = not same_size(passage.font, body) or (len(runs) > 1 and runs[0].font != runs[1].font) or passage.font.bold
    punctuated = _SEPARATOR.match(rest) and not (rest.startswith("\n") and opening.islower())
    titled = rest[:1].isspace() and not opening.islower() and (opening.isalpha() or styled)
    if punctuated or titled or (styled and re.match(r"\s+(?:[a-z]\W|[a-z]+[A-Z]|cont)", rest)):
        return Kind.FIGURE if label["figure"] else Kind.TABLE
    return None


def _marked_floats(passages: list[Passage], body: Font) -> Iterator[Float]:
    """Without places, a table is what the markup calls one, and its caption is the one next to it."""
    kinds = {passage: _caption_kind(passage, body) for passage in passages}
    taken: set[Passage] = set()
    for position, passage in enumerate(passages):
        if passage.role is Role.TABLE:
            neighbours = passages[max(position - 1, 0) : position + 2]
            captions = [p for p in neighbours if kinds[p] is Kind.TABLE and p not in taken][:1]
            taken.update(captions)
            yield Float(Kind.TABLE, captions[0].text if captions else None, passage.text, [*captions, passage])
    for passage, kind in kinds.items():
        if kind and passage not in taken:
            yield Float(kind, passage.text, "", [passage])


class _PageFloats:
    """Shares a page out among its captions. A float fills the room that the running text leaves beside its caption."""

    def __init__(self, passages: list[Passage], body: Font, area: Box, column_width: float) -> None:
        self.passages, self.body, self.area, self.column_width = passages, body, area, column_width
        self.kinds = {passage: kind for passage in passages if (kind := _caption_kind(passage, body))}
        self.taken = set(self.kinds)

    def find(self, unwrap: Unwrapper) -> Iterator[Float]:
        captions = {passage: self._whole_caption(passage) for passage in self.kinds}
        # Tables go first: their extent shows in their text, and then bounds the figures.
        for first, kind in sorted(self.kinds.items(), key=lambda item: item[1] is Kind.FIGURE):
            caption = captions[first]
            box = Box.around(passage.box for passage in caption)
            region: Box | None
            if first.block.turn:
                inside, region = self._sideways(first)
            else:
                inside, region = self._table(box) if kind is Kind.TABLE else self._figure(box)
            self.taken.update(inside)
            heading = unwrap("\n".join(passage.block.text for passage in caption))
            text = "\n".join(passage.block.text for passage in inside)
            yield Float(kind, heading, text, caption + inside, region)

    def _whole_caption(self, first: Passage) -> list[Passage]:
        caption = [first]
        for passage in self.passages[self.passages.index(first) + 1 :]:
            last = caption[-1]
            bare_label = len(caption) == 1 and len(labels.CAPTION.sub("", first.text, count=1)) < 3
            gap = last.gap_to(passage) if not first.block.turn else 0 if bare_label else 9
            runs_on = gap < 0.6 and same_size(last.font, passage.font) and "\t" not in passage.block.text
            if self.kinds[first] is Kind.TABLE:
                runs_on = runs_on and not ends_sentence(last.text) and passage.font == last.font
            if passage in self.taken or not (runs_on or (bare_label and gap < 1.5)):
                break
            caption.append(passage)
        self.taken.update(caption)
        return caption

    def _sideways(self, caption: Passage) -> tuple[list[Passage], Box]:
        inside = [p for p in self.passages if p.block.turn == caption.block.turn and p not in self.taken]
        return inside, Box.around([self.area, caption.box, *(passage.box for passage in inside)])

    def _table(self, caption: Box) -> tuple[list[Passage], Box | None]:
        options = [self._cells(caption, downwards) for downwards in (True, False)]
        tabular = [cells for cells in options if len(cells) > 5 or any("\t" in cell.block.text for cell in cells)]
        if not tabular:
            return [], self._figure(caption, either_side=True)[1]
        cells = min(tabular, key=lambda cells: _distance(caption, cells[0].box))
        cells.sort(key=lambda cell: (round(cell.box.top), cell.box.left))
        around = Box.around(cell.box for cell in cells)
        return cells, Box(around.left - 6, around.top - 4, around.right + 6, around.bottom + 4)

    def _cells(self, caption: Box, downwards: bool) -> list[Passage]:
        """What follows on from a caption in one direction, up to running text or a wide gap."""
        if downwards:
            ahead = sorted((p for p in self.passages if p.box.top > caption.bottom - 2), key=lambda p: p.box.top)
        else:
            ahead = sorted((p for p in self.passages if p.box.bottom < caption.top + 2), key=lambda p: -p.box.bottom)
        column = self._column_of(caption)
        # A table may be wider than its caption's column, which shows only at its first full row.
        width = Box.around([column, *(cell.box for cell in self._run_of(ahead, column))])
        return self._run_of(ahead, replace(column, left=width.left, right=width.right))

    def _run_of(self, ahead: list[Passage], extent: Box) -> list[Passage]:
        cells: list[Passage] = []
        for passage in ahead:
            if passage.box.shared_width(extent) <= 0:
                continue
            too_far = _distance(extent, passage.box) > (2.5 if cells else 4) * (self.body.size or 10)
            if too_far or passage in self.taken or is_prose(passage, self.body) or self._heads_prose(passage):
                break
            cells.append(passage)
            extent = Box.around([extent, passage.box])
        return cells

    def _heads_prose(self, passage: Passage) -> bool:
        """Whether it may be a heading: a plain line over running text, or over another such line."""
        if passage.font.size < 0.9 * self.body.size or "\t" in passage.block.text[8:]:
            return False
        position = self.passages.index(passage)
        following = self.passages[position + 1 : position + 3]
        return any(
            is_prose(below, self.body) and passage.gap_to(below) < 1.6 + 2.5 * n for n, below in enumerate(following)
        )

    def _figure(self, caption: Box, either_side: bool = False) -> tuple[list[Passage], Box | None]:
        column = self._column_of(caption)
        walls = [p.box for p in self.passages if p.box.shared_width(column) > 5 and self._is_wall(p, column)]
        top = max((box.bottom for box in walls if box.bottom < caption.top + 2), default=self.area.top - 8)
        bottom = min((box.top for box in walls if box.top > caption.bottom - 2), default=self.area.bottom + 8)
        above = Box(column.left - 6, top + 2, column.right + 6, caption.top - 2)
        below = Box(column.left - 6, caption.bottom + 2, column.right + 6, bottom - 2)
        rooms = (below, above) if either_side and below.height > above.height else (above, below)
        region = next((room for room in rooms if room.height > _SMALLEST_FIGURE), None)
        if region is None:
            return [], None
        inside = [
            p
            for p in self.passages
            if p not in self.taken and region.top - 4 < p.box.top < region.bottom and p.box.shared_width(column) > 5
        ]
        return inside, Box.around([region, *(passage.box for passage in inside)])

    def _is_wall(self, passage: Passage, column: Box) -> bool:
        if passage in self.taken or is_prose(passage, self.body) or len(passage.text) > 400:
            return True
        flush = abs(passage.box.left - column.left) < 2 and passage.font.size > 0.9 * self.body.size
        return len(passage.text) > 5 and (flush or (passage.font == self.body and ends_sentence(passage.text)))

    def _column_of(self, caption: Box) -> Box:
        """The caption's box, widened to the column or columns in which it stands."""
        middle = (self.area.left + self.area.right) / 2
        beside = [p for p in self.kinds if _distance(caption, p.box) < 0 and p.box.shared_width(caption) < 0]
        left, right = self.area.left, self.area.right
        if beside or self.column_width < 0.6 * self.area.width:
            if caption.right < middle + 10:
                right = middle - 10
            elif caption.left > middle - 10:
                left = middle + 10
        return Box(min(left, caption.left), caption.top, max(right, caption.right), caption.bottom)


def _distance(one: Box, other: Box) -> float:
    """From top to bottom; negative where they stand side by side."""
    return max(other.top - one.bottom, one.top - other.bottom)
