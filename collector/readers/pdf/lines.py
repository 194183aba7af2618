"""Joining spans into lines."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from collector.pages import Font, Line, Run
from collector.readers.pdf.spans import ACCENTS, Span, accented

_SPACE, _TAB = 0.17, 0.95
"""In ems: the gaps from which on spans are parted by a space, and by a tab."""

_COLUMN_LINES, _COLUMN_EMS = 6, 12
"""So many lines with a gap at one place, and so much text on either side of it, are two columns."""

_LOOSE_ACCENT = re.compile(r"([a-zA-Zı]?)([´ˆ˜¯˘˙¨˚˝ˇ¸˛]|(?<=[a-zA-Z])`(?=[a-zı]))([a-zA-Zı]?)")
_VOWELS = frozenset("aeiouyıAEIOU")
_PRESENTATION_FORMS = re.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u200b\ufeff\ufffd-\uffff]")
_NEEDS_MENDING = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f`´ˆ˜¯˘˙¨˚˝ˇ¸˛\xad\u200b\u2011\u2f00-\u2fd5\ud800-\uffff]")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def lines_of(spans: list[Span]) -> list[Line]:
    """The lines of spans that all have one turn, in the order in which they are drawn."""
    lines = map(_line, _split_at_gutters(list(_rows(_forwards(_without_line_numbers(spans))))))
    return [line for line in lines if line.text]


def _without_line_numbers(spans: list[Span]) -> list[Span]:
    """A manuscript's line numbers stand left of all its text, and count up evenly."""
    numbers = [span for span in spans if len(span.text) < 6 and span.text.strip().isdecimal()]
    if len(numbers) < 6:
        return spans
    words = [span for span in spans if len(span.text) > 3 and not span.text.strip().isdecimal()]
    margin = min((span.left for span in words if len(span.text) > 7), default=0.0)
    numbers = sorted((span for span in numbers if span.right < margin - 4), key=lambda span: span.baseline)
    steps = [int(below.text) - int(above.text) for above, below in pairwise(numbers)]
    line_count = len({round(span.baseline) for span in words})
    tiny = all(span.font.size < 6.5 for span in numbers)
    if steps.count(5) > max(4, 0.7 * len(steps)) or steps.count(1) > (4 if tiny else max(12, 0.7 * line_count)):
        dropped = set(numbers)
        return [span for span in spans if span not in dropped]
    return spans


def _forwards(spans: list[Span]) -> list[Span]:
    """pdfium may list rotated text from its end."""
    if spans[0].turn == 0:
        return spans
    places = [(round(span.baseline), span.left) for span in spans]
    if sum(after < before for before, after in pairwise(places)) <= 0.6 * (len(spans) - 1):
        return spans
    return sorted(spans, key=lambda span: (round(span.baseline), span.left))


def _rows(spans: list[Span]) -> Iterator[list[Span]]:
    """Spans that follow each other at one height. The largest so far sets the height, so that indices stay in."""
    row, anchor = spans[:1], spans[0]
    for previous, span in pairwise(spans):
        size = max(anchor.font.size, span.font.size)
        level = abs(span.baseline - anchor.baseline) < 0.6 * size
        onward = span.left > previous.left - 2 * size or _RIGHT_TO_LEFT.search(previous.text + span.text)
        initial = anchor.font.size > 2 * span.font.size and len(row) == 1 and len(anchor.text.strip()) == 1
        if initial and 0 <= anchor.baseline - span.baseline < size and abs(span.left - anchor.right) < size / 2:
            row[0] = anchor = anchor._replace(font=span.font, baseline=span.baseline, right=span.left)
        elif not (level and onward):
            yield row
            row, anchor = [], span
        elif span.font.size > anchor.font.size:
            anchor = span
        row.append(span)
    yield row


def _split_at_gutters(rows: list[list[Span]]) -> list[list[Span]]:
    """Part the columns of a page that is drawn straight across them."""
    gaps = [
        (before.right, after.left)
        for row in rows
        for before, after in pairwise(row)
        if after.left - before.right > _TAB * after.font.size
        and min(before.right - row[0].left, row[-1].right - after.left) > _COLUMN_EMS * after.font.size
        and _is_running_text(row)
    ]
    if len(gaps) < _COLUMN_LINES:
        return rows
    count, gutter = max((sum(left < end - 2 < right for left, right in gaps), end - 2) for _, end in gaps)
    if count < _COLUMN_LINES:
        return rows
    parts = []
    for row in rows:
        cuts = (n for n, (before, after) in enumerate(pairwise(row), 1) if before.right + 4 < gutter < after.left)
        cut = next(cuts, 0)
        parts += [row[:cut], row[cut:]] if cut else [row]
    return parts


def _is_running_text(row: list[Span]) -> bool:
    return sum(after.left - before.right > _TAB * after.font.size for before, after in pairwise(row)) <= 2


def _line(row: list[Span]) -> Line:
    if len(row) == 1:
        text, font, left, right, baseline, _ = row[0]
        text = _mended(text).strip()
        return Line(text, (Run(text, font),), font, left, right, baseline)
    weights: dict[Font, int] = {}
    for span in row:
        weights[span.font] = weights.get(span.font, 0) + len(span.text)
    font = max(weights, key=weights.__getitem__)
    # Small capitals are set as capitals of two sizes: the larger is the line's own.
    if len(weights) == 2 and all(other.name == font.name for other in weights) and _is_in_capitals(row):
        font = max(weights)
    baseline = next(span.baseline for span in row if span.font == font)
    runs = _runs(row, font, baseline)
    text = "".join([run.text for run in runs])
    if _NEEDS_MENDING.search(text):
        runs = tuple(Run(_mended(run.text), run.font, run.raised) for run in runs)
        text = "".join([run.text for run in runs])
    return Line(text.strip(), runs, font, min([span.left for span in row]), max([span.right for span in row]), baseline)


def _is_in_capitals(row: list[Span]) -> bool:
    return "".join(span.text for span in row).isupper()


def _runs(row: list[Span], main: Font, main_baseline: float) -> tuple[Run, ...]:
    runs: list[Run] = []
    previous = row[0]
    for span in row:
        text, font, left, right, baseline, _ = span
        gap = (left - previous.right if left >= previous.left else previous.left - right) / max(main.size, font.size)
        if not runs:
            text = text.lstrip()
        elif gap > _TAB:
            text = "\t" + text.lstrip()
        elif gap > _SPACE and not text.startswith(" ") and not runs[-1].text.endswith(" "):
            text = " " + text
        raised = font.size < 0.9 * main.size and main_baseline - baseline > 0.15 * main.size
        if runs and (((last := runs[-1]).font == font and last.raised == raised) or last.text[-1:] in ACCENTS):
            runs[-1] = Run(last.text + text, last.font, last.raised)
        else:
            runs.append(Run(text, font, raised))
        previous = span
    return tuple(runs)


def _mended(text: str) -> str:
    """Text as it is meant: ligatures spelled out, accents on their letters, and nothing unprintable."""
    if not _NEEDS_MENDING.search(text):
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = text.replace("\u2011", "-")
    text = _LOOSE_ACCENT.sub(_with_accent, text)
    return _UNPRINTABLE.sub("", re.sub("\xad$", "-", text).replace("\xad", ""))


def _with_accent(match: re.Match[str]) -> str:
    """TeX draws an accent before its letter, and other programs after it. Most accents belong on a vowel."""
    before, accent, after = match.groups()
    on_before, on_after = accented(before, accent), accented(after, accent)
    backwards = before == "ı" or (before in _VOWELS and after not in _VOWELS and accent not in "ˇ˘¸˙")
    if on_before and (backwards or not on_after):
        return on_before + after
    return before + (on_after or after) if before or after else accent
