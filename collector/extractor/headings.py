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
    counted = _counted(candidates)
    chosen = _outside_back_matter(_chosen(candidates, body, bookmarked, counted), counted | bookmarked.keys())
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


def _chosen(
    candidates: list[Candidate], body: Font, bookmarked: dict[Candidate, int], counted: set[Candidate]
) -> list[Candidate]:
    sure = {c for c in counted | bookmarked.keys() if c.style.size >= 0.82 * body.size}
    sure |= {c for c in candidates if _is_sure_by_name(c, body)}
    by_style: dict[Style, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if candidate.stands_out:
            by_style[candidate.style].append(candidate)
    # A heading may lead straight into another, so go backwards.
    leading = set(sure)
    openings: set[int] = set()
    for candidate in reversed(candidates):
        if candidate.leads_text or candidate in sure or candidate.passages[-1].index + 1 in openings:
            leading.add(candidate)
            if candidate.stands_out or candidate in sure:
                openings.add(candidate.passages[0].index)
    has_outline = len(bookmarked) >= 5
    chosen = set(sure)
    for style, members in by_style.items():
        proven = [member for member in members if member in sure]
        if style.size < 0.85 * body.size:
            continue
        if len(proven) >= max(len(members) / 4, 1):
            all_numbered = (
                len(proven) > 2
                and all(member.number or member.is_well_known for member in proven)
                and any(m.number for m in proven)
            )
            emphatic = style.own_line and style.size > 1.1 * body.size
            chosen.update(
                m
                for m in members
                if (m in leading or emphatic)
                and (m.number or emphatic or not all_numbered or labels.BACK_MATTER.match(m.text))
            )
        elif _is_heading_style(style, members, leading, body, has_outline):
            chosen.update(member for member in members if member in leading)
    return [candidate for candidate in candidates if candidate in chosen]


def _is_sure_by_name(candidate: Candidate, body: Font) -> bool:
    if labels.REFERENCES.match(candidate.words):
        return candidate.style.own_line and (candidate.stands_out or not candidate.text.endswith("."))
    visible = candidate.stands_out or not body.name
    named = candidate.is_well_known or bool(candidate.number and candidate.number.is_named and candidate.stands_out)
    return (
        named
        and visible
        and candidate.style.own_line
        and candidate.style.size >= 0.85 * body.size
        and (candidate.leads_text or candidate.style.bold or candidate.style.size > body.size)
    )


def _is_heading_style(
    style: Style, members: list[Candidate], leading: set[Candidate], body: Font, has_outline: bool
) -> bool:
    """For a style of which no member is proven: whether its members behave like headings."""
    good = [
        member
        for member in members
        if member in leading and not (style.own_line and ends_sentence(member.text) and not style.bold)
    ]
    if len(good) < 0.6 * len(members) or len({member.text for member in good}) < len(good) / 2:
        return False
    if not style.own_line:
        return not has_outline and len(good) >= 3
    return len(good) >= 2 or style.bold or style.size > 1.1 * body.size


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
    top = max(min(of_style.values(), default=1), 1)
    outermost = [c for c in chosen if labels.REFERENCES.match(c.text) and c.style.size <= chosen[0].style.size]
    is_one_list = len(outermost) == 1
    return {c: top if is_one_list and c in outermost else stated.get(c, of_style[c.style]) for c in chosen}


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
