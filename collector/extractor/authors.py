"""The byline: the names that stand next to the title, all in one font."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from collector.extractor import labels
from collector.extractor.findings import DECLARED, GUESSED, LIKELY, Finding
from collector.extractor.names import is_name, pieces_of, written
from collector.extractor.passages import Passage, ends_sentence, folded
from collector.pages import Font, Role, Run

_NOT_AUTHORS = re.compile(
    r"supervis|advis[oe]r|committee|edit(?:ed|ors?)\b|reviewe|examiner|approved|betreuer", re.IGNORECASE
)
_OPEN_END = re.compile(r"(?:[,;&·•]|\band)\s*$")
_MAX_PASSAGES = 60
_LONGEST_BYLINE = 20_000


@dataclass(frozen=True, slots=True, eq=False)
class _Row:
    passage: Passage
    text: str
    """With commas in place of raised marks."""
    font: Font
    is_first: bool

    @property
    def is_address(self) -> bool:
        return bool(labels.ORGANISATION.search(self.text))


def find_authors(
    page: Sequence[Passage], title: Sequence[Passage], declared: Sequence[str]
) -> Finding[tuple[str, ...]] | None:
    """`declared` are the names that the file's metadata gives."""
    bylines = (_byline(zone(page, title), declared) for zone in (_below, _above, _beside))
    found = next(filter(None, bylines), None)
    if found and found.confidence == GUESSED and not _expects_a_byline(page):
        found = None
    printed = folded(" ".join(passage.text for passage in page[:_MAX_PASSAGES])) if declared else ""
    borne_out = tuple(name for name in declared if is_name(name) and folded(name) in printed)
    if found and borne_out and {*map(folded, borne_out)} <= {*map(folded, found.value)}:
        return Finding(found.value, DECLARED, found.passages)
    if borne_out and (not found or len(borne_out) >= len(found.value)):
        return Finding(borne_out, LIKELY)
    return found


def _expects_a_byline(page: Sequence[Passage]) -> bool:
    """Two capitalised words are as likely a heading as a name, except on a title page or above an abstract."""
    is_title_page = page[0].is_placed and sum(len(passage.text) for passage in page) < 700
    return is_title_page or any(labels.ABSTRACT.match(passage.text) for passage in page)


def _below(page: Sequence[Passage], title: Sequence[Passage]) -> list[Passage]:
    """From the title down to the abstract or the first paragraph."""
    if not title:
        return []
    last = title[-1]
    if last.is_placed:
        under = (p for p in page if p.box.top > last.box.top and p.block.turn == last.block.turn and p not in title)
        left = min(passage.box.left for passage in title)
        beside_margin = [p for p in under if p.box.right > left or p.font.size > 0.55 * last.font.size]
        following = sorted(beside_margin, key=lambda passage: (round(passage.box.top / 4), passage.box.left))
    else:
        following = [passage for passage in page if passage.index > last.index][:6]
    zone: list[Passage] = []
    for passage in following[:_MAX_PASSAGES]:
        opens_text = labels.ABSTRACT.match(passage.text) or labels.OPENING.match(passage.text.lstrip("1I. "))
        if opens_text or _is_paragraph(passage) or passage.role is Role.HEADING:
            break
        zone.append(passage)
    return zone


def _above(page: Sequence[Passage], title: Sequence[Passage]) -> list[Passage]:
    return [p for p in page if title and p not in title and p.gap_to(title[0]) < 8][-2:]


def _beside(page: Sequence[Passage], title: Sequence[Passage]) -> list[Passage]:
    """A side bar to the left of the title."""
    level = [p for first in title[:1] for p in page if p.box.right < first.box.left and p.box.top < first.box.top + 400]
    return level[:_MAX_PASSAGES]


def _is_paragraph(passage: Passage) -> bool:
    words = passage.text.split()
    is_unspaced = len(passage.text) > 100 and len(passage.text) > 25 * len(words)
    if is_unspaced or len(passage.text) > _LONGEST_BYLINE:
        return True
    return len(words) > 40 and _is_running(passage.text)


def _is_running(text: str) -> bool:
    words = text.split()
    return sum(word.islower() for word in words) > 0.6 * len(words)


def _rows(zone: Sequence[Passage]) -> Iterator[_Row]:
    for passage in zone:
        if not passage.lines:
            for position, text in enumerate(passage.block.text.splitlines()):
                yield _Row(passage, text, passage.font, position == 0)
        for position, line in enumerate(passage.lines):
            lettered = (run.font for run in line.runs if not run.raised and any(map(str.isalpha, run.text)))
            font = next(lettered, line.font)
            marks = [run for run in line.runs if run.raised or ("@" not in line.text and _is_icon(run, font))]
            text = "".join(" , " if run in marks else run.text for run in line.runs)
            yield _Row(passage, text, font, position == 0)


def _is_icon(run: Run, font: Font) -> bool:
    """An envelope or an identifier's logo, drawn with a letter or two of another font."""
    letters = run.text.strip()
    return letters.isalpha() and len(letters) < 3 and run.font.name != font.name and run.font.size < 0.8 * font.size


def _byline(zone: Sequence[Passage], declared: Sequence[str]) -> Finding[tuple[str, ...]] | None:
    rows = list(_rows(zone))
    openers = [row for row in rows if _opens_with_names(row) and not _follows_a_role(row, rows)]
    if not openers:
        return None
    known = {folded(name) for name in declared}
    surest = max(openers[:3], key=lambda row: _evidence(row, known))
    peers = [row for row in rows if _same_type(row.font, surest.font)]
    addresses_look_alike = not surest.font.name or any(row.is_address and row not in openers for row in peers)
    lines: list[_Row] = []
    for position, row in enumerate(rows):
        opens = row in openers and (row.is_first or not addresses_look_alike or not lines)
        runs_on = lines and lines[-1] is rows[position - 1] and _is_unfinished(lines[-1]) and _holds_names(row)
        if row in peers and (opens or runs_on):
            lines.append(row)
    names = tuple(dict.fromkeys(written(name) for name in _names(lines)))
    below = rows[rows.index(openers[0]) :]
    has_address = any("@" in row.text or (row.is_address and not _is_running(row.text)) for row in below)
    confidence = LIKELY if has_address or _evidence(surest, known) else GUESSED
    return Finding(names, confidence, tuple(dict.fromkeys(row.passage for row in lines))) if names else None


def _follows_a_role(row: _Row, rows: list[_Row]) -> bool:
    """Whether it comes under a word such as "Supervisors" or "Edited by"."""
    roles = (other.passage for other in rows[: rows.index(row)] if _NOT_AUTHORS.search(other.text))
    return any(role is row.passage or role.gap_to(row.passage) < 12 or not role.is_placed for role in roles)


def _is_unfinished(row: _Row) -> bool:
    return bool(_OPEN_END.search(row.text)) or (len(pieces_of(row.text)) > 1 and not row.is_address)


def _same_type(one: Font, other: Font) -> bool:
    return one._replace(size=0) == other._replace(size=0) and abs(one.size - other.size) < (0.3 if one.name else 2)


def _opens_with_names(row: _Row) -> bool:
    pieces = pieces_of(row.text)
    if not pieces or not is_name(pieces[0], lenient=len(pieces) > 2) or _NOT_AUTHORS.search(row.text):
        return False
    if row.is_address:
        return is_name(pieces[0]) and row.is_first and not row.text.lstrip().startswith(",")
    return sum(map(is_name, pieces)) >= len(pieces) / 2 and not (ends_sentence(row.text) and len(row.text.split()) > 30)


def _holds_names(row: _Row) -> bool:
    pieces = pieces_of(row.text)
    return not row.is_address and sum(is_name(piece, lenient=True) for piece in pieces) >= max(len(pieces) / 2, 1)


def _evidence(row: _Row, known: set[str]) -> int:
    """What tells a byline from a subtitle in capitalised words."""
    pieces = pieces_of(row.text)
    has_marks = row.text.rstrip().endswith(",") or len(pieces) > 1 or re.search(r"\b[A-Z]\.? |\b[Bb]y ", row.text)
    return 2 * any(folded(piece) in known for piece in pieces) + bool(has_marks and row.is_first and not row.is_address)


def _names(lines: list[_Row]) -> Iterator[str]:
    """A line's end parts two names, unless that leaves half a name on either side."""
    pieces: list[str] = []
    is_open = False
    for row in lines:
        new = pieces_of(row.text)
        if new and new[0].isupper() and (row.is_address or not all(map(is_name, new))):  # NAME, Firm, Country
            new = list(takewhile(str.isupper, new))
        if row.is_address:
            new = list(takewhile(is_name, new))
        starts_with_name = bool(new) and row.text.lstrip().startswith(new[0].split()[0])
        if is_open and pieces and starts_with_name and not (is_name(pieces[-1]) and is_name(new[0])):
            new[0] = f"{pieces.pop()} {new[0]}"
        pieces += new
        is_open = (
            new[-1:] == pieces_of(row.text)[-1:]
            and not _OPEN_END.search(row.text)
            and not row.text.rstrip()[-1:].isdigit()
        )
    return (piece for piece in pieces if is_name(piece, lenient=" " in piece and len(pieces) > 1))
