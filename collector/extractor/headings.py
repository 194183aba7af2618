"""Deciding which candidates are headings, and how they nest.

One line proves little. Evidence is gathered for the whole document (its outline, numbers that count on, well-known
names, text that follows), and what is learnt about one heading holds for the others in its style.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from collector.extractor import labels
from collector.extractor.candidates import Candidate, Style, find_candidates
from collector.extractor.hyphens import Unwrapper
from collector.extractor.numbering import longest_count, number_of, unnumbered
from collector.extractor.passages import Passage, ends_sentence, folded
from collector.pages import Bookmark, Font, Role


@dataclass(frozen=True, slots=True)
class Heading:
    passages: tuple[Passage, ...]
    text: str
    level: int
    rest: str = ""
    """The paragraph that it runs into."""
    is_outermost: bool = False
    """Whether it is at the top level, or has only a part above it."""

    @property
    def opens_references(self) -> bool:
        return bool(labels.REFERENCES.match(unnumbered(self.text)))


def find_headings(
    passages: Sequence[Passage], body: Font, outline: Sequence[Bookmark], start: int, unwrap: Unwrapper
) -> list[Heading]:
    """Before the passage whose index is `start`, only the markup or a well-known name makes a heading."""
    if any(passage.role is Role.HEADING for passage in passages):
        return _nested([heading for passage in passages if (heading := _marked(passage))])
    candidates = [
        candidate
        for candidate in find_candidates(passages, body, unwrap)
        if candidate.passages[0].index >= start or (candidate.is_well_known and not candidate.rest)
    ]
    bookmarked = _bookmarked(candidates, outline)
    vouched_for = _counted(candidates) | bookmarked.keys()
    chosen = _outside_back_matter(_chosen(candidates, body, vouched_for, has_outline=len(bookmarked) >= 5), vouched_for)
    depths = _depths(chosen, bookmarked)
    return _nested([Heading(c.passages, c.text, depths[c], c.rest) for c in chosen])


def _marked(passage: Passage) -> Heading | None:
    if passage.role is Role.HEADING:
        return Heading((passage,), passage.text, passage.block.level or 1)
    if not passage.role and labels.REFERENCES.match(passage.text):
        return Heading((passage,), passage.text, 1)
    return None


def _bookmarked(candidates: list[Candidate], outline: Sequence[Bookmark]) -> dict[Candidate, int]:
    """The candidates that the outline names, with their levels in it."""
    by_words: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        for key in {folded(candidate.words), folded(candidate.text)}:
            by_words[key].append(candidate)
    levels: dict[Candidate, int] = {}
    for bookmark in outline:
        title = " ".join(bookmark.title.split())
        namesakes = by_words.get(folded(title)) or by_words.get(folded(unnumbered(title)), [])
        near = [
            candidate
            for candidate in namesakes
            if candidate not in levels
            and (not bookmark.page or 0 <= (candidate.passages[0].page or 0) - bookmark.page <= 1)
        ]
        if near:
            levels[max(near, key=lambda candidate: (candidate.stands_out, candidate.style.size))] = bookmark.level
    return levels


def _counted(candidates: list[Candidate]) -> set[Candidate]:
    """The numbered candidates that count on from each other."""
    counted: set[Candidate] = set()
    plain = not any(candidate.stands_out and candidate.number for candidate in candidates)
    for schemes in (("decimal", "chapter", "appendix"), ("roman",), ("part",)):
        numbered = [
            (c, c.number) for c in candidates if c.number and c.number.scheme in schemes and _may_count(c, plain)
        ]
        weights = [1 + c.stands_out + c.leads_text + c.style.size / 10 for c, _ in numbered]
        chain = longest_count([number for _, number in numbered], weights)
        members = [numbered[position][0] for position in chain]
        if len(members) > 1 and sum(member.leads_text for member in members) >= len(members) / 3:
            counted.update(members)
    return counted


def _may_count(candidate: Candidate, plain: bool) -> bool:
    """In the body's type, a line with a single number is an item of a list, unless the document knows no other type."""
    if candidate.stands_out or not candidate.number:
        return candidate.stands_out
    if len(candidate.number.parts) > 1 or candidate.number.is_named:
        return not ends_sentence(candidate.text) or len(candidate.text) < 80
    return plain and len(candidate.text) < 80 and not candidate.text.endswith((".", ":"))


def _chosen(candidates: list[Candidate], body: Font, vouched_for: set[Candidate], has_outline: bool) -> list[Candidate]:
    sure = {c for c in candidates if _is_sure_by_name(c, body) or (c in vouched_for and not _is_small(c.style, body))}
    leading = _leading_to_text(candidates, sure)
    by_style: dict[Style, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if candidate.stands_out and not _is_small(candidate.style, body):
            by_style[candidate.style].append(candidate)
    chosen = set(sure)
    for style, members in by_style.items():
        proven = [member for member in members if member in sure]
        behaving = [member for member in members if member in leading]
        is_large = style.own_line and style.size > 1.1 * body.size
        if len(proven) >= min(len(members) / 4, 10):
            chosen.update(members if is_large else _like_the_proven(behaving, proven))
        elif (style.own_line or not has_outline) and _is_heading_style(style, members, behaving, is_large):
            chosen.update(behaving)
    return [candidate for candidate in candidates if candidate in chosen]


def _is_small(style: Style, body: Font) -> bool:
    return style.size < 0.85 * body.size


def _leading_to_text(candidates: list[Candidate], sure: set[Candidate]) -> set[Candidate]:
    """Those that running text follows, at once or after further headings."""
    leading: set[Candidate] = set()
    openings: set[int] = set()
    for candidate in reversed(candidates):
        if candidate.leads_text or candidate in sure or candidate.passages[-1].index + 1 in openings:
            leading.add(candidate)
            if candidate.stands_out or candidate in sure:
                openings.add(candidate.passages[0].index)
    return leading


def _like_the_proven(members: list[Candidate], proven: list[Candidate]) -> list[Candidate]:
    """Where a style's headings are numbered, a line without a number is mere emphasis, except in the back matter."""
    numbered = [heading for heading in proven if heading.number]
    if len(numbered) < 2 or not all(heading.number or heading.is_well_known for heading in proven):
        return members
    return [member for member in members if member.number or labels.BACK_MATTER.match(member.text)]


def _is_sure_by_name(candidate: Candidate, body: Font) -> bool:
    style, number = candidate.style, candidate.number
    if not style.own_line:
        return False
    if labels.REFERENCES.match(candidate.words):
        return candidate.stands_out or not candidate.text.endswith(".")
    if candidate.stands_out:
        named = candidate.is_well_known or (number is not None and number.is_named)
        return named and not _is_small(style, body) and (candidate.leads_text or style.bold or style.size > body.size)
    return candidate.is_well_known and candidate.leads_text and not body.name


def _is_heading_style(style: Style, members: list[Candidate], behaving: list[Candidate], is_large: bool) -> bool:
    """For a style with few proven members: whether most lead to text, are no sentences and differ from each other."""
    good = [member for member in behaving if style.bold or not ends_sentence(member.text)]
    if len(good) < 0.6 * len(members) or len({member.text for member in good}) < len(good) / 2:
        return False
    return len(good) >= (3 if not style.own_line else 1 if style.bold or is_large else 2)


def _outside_back_matter(chosen: list[Candidate], proven: set[Candidate]) -> list[Candidate]:
    """References and credits are full of short lines in other types. Only a peer of their heading ends them."""
    kept: list[Candidate] = []
    opener: Candidate | None = None
    for candidate in chosen:
        is_peer = opener is None or candidate.style >= opener.style or labels.BACK_MATTER.match(candidate.words)
        if is_peer or (candidate in proven and candidate.number and candidate.stands_out):
            kept.append(candidate)
            opens_list = labels.REFERENCES.match(candidate.words) or labels.CREDITS.match(candidate.words)
            opener = candidate if opens_list else None
    return kept


def _depths(chosen: list[Candidate], bookmarked: dict[Candidate, int]) -> dict[Candidate, int]:
    """A heading's depth is its number's, or else its style's. A style lies one below the next more prominent one."""
    roman = any(c.number and c.number.scheme == "roman" for c in chosen)
    stated = {c: depth for c in chosen if (depth := _numbered_depth(c, roman)) is not None}
    if len(bookmarked) > len(stated) and len(set(bookmarked.values())) > 1:
        top = min(bookmarked.values())
        stated = {candidate: level - top + 1 for candidate, level in bookmarked.items()}
    votes: dict[Style, Counter[int]] = defaultdict(Counter)
    for candidate in chosen:
        votes[candidate.style].update([stated[candidate]] if candidate in stated else [])
    of_style: dict[Style, int] = {}
    for style in sorted(votes, reverse=True):
        of_style[style] = votes[style].most_common(1)[0][0] if votes[style] else max(of_style.values(), default=0) + 1
    depths = {candidate: stated.get(candidate, of_style[candidate.style]) for candidate in chosen}
    lists = [candidate for candidate in chosen if labels.REFERENCES.match(candidate.text)]
    if len(lists) == 1:  # the whole document's, however modestly it is headed
        depths[lists[0]] = min(depths.values())
    return depths


def _numbered_depth(candidate: Candidate, among_roman: bool) -> int | None:
    number = candidate.number
    if number is None or (number.scheme == "letter" and not among_roman):
        return None
    if number.is_named or number.scheme == "roman":
        return 0 if number.scheme == "part" else 1
    if among_roman and len(number.parts) == 1:
        return 2 if number.scheme == "letter" else 3
    return len(number.parts)


def _nested(headings: list[Heading]) -> list[Heading]:
    """With levels that start at 1 and skip none."""
    above: list[Heading] = []
    nested = []
    for heading in headings:
        while above and above[-1].level >= heading.level:
            above.pop()
        is_outermost = all((number := number_of(parent.text)) and number.scheme == "part" for parent in above)
        above.append(heading)
        nested.append(replace(heading, level=len(above), is_outermost=is_outermost))
    return nested
