"""The abstract: what follows its label, or else the paragraph that stands between the byline and the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from collector.extractor import labels
from collector.extractor.findings import DECLARED, GUESSED, LABELLED, LIKELY, Finding
from collector.extractor.hyphens import Unwrapper
from collector.extractor.names import is_byline
from collector.extractor.numbering import number_of, unnumbered
from collector.extractor.passages import Passage, ends_sentence, folded, running_text, same_size
from collector.pages import Font, Role

_LONGEST = 6000
_SHORTEST = 25
_LOOK_AHEAD = 30
_AFTERWORD = re.compile(
    r"©|\(c\) ?\d{4}|copyright\b|(?:\d{4} |ams |msc ?)?(?:mathematics )?subject class|jel\b|pacs\b|ccs concepts"
    r"|categories and subject|general terms|acm reference|doi\b|https?:|(?:how )?to cite|cit(?:e|ation)\b|received\b"
    r"|abbreviations|subjects?\b:?\s[A-Z]|electronic supplementary|[*∗†]",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Abstract:
    text: Finding[str]
    label: Passage | None = None
    """The passage that holds nothing but its label."""


def find_abstract(
    opening: Sequence[Passage], head: Sequence[Passage], body: Font, declared: str, unwrap: Unwrapper
) -> Abstract | None:
    """`head` holds the title and the byline, and `declared` is the abstract in the file's metadata."""
    if marked := [passage for passage in opening if passage.role is Role.ABSTRACT]:
        before = opening[max(opening.index(marked[0]) - 1, 0)]
        is_label = labels.ABSTRACT.fullmatch(before.text) and before not in marked
        return Abstract(_finding(marked, DECLARED, unwrap), before if is_label else None)
    if labelled := list(_labelled(opening, body, unwrap)):
        # Of abstracts in several languages, take the one in the title's.
        title_words = {word for passage in head[:1] for word in passage.text.lower().split()}
        return max(
            labelled, key=lambda found: 2 * len(title_words & {*found.text.value.lower().split()}) > len(title_words)
        )
    wanted = folded(declared)
    if len(wanted) >= _SHORTEST and (same := [p for p in opening if len(p.text) > 40 and folded(p.text) in wanted]):
        return Abstract(_finding(same, DECLARED, unwrap))
    unlabelled = _unlabelled(opening, head[-1], body, unwrap) if head else None
    return Abstract(unlabelled) if unlabelled else None


def _labelled(opening: Sequence[Passage], body: Font, unwrap: Unwrapper) -> Iterator[Abstract]:
    for position, passage in enumerate(opening):
        if _is_label(passage):
            alone = bool(labels.ABSTRACT.fullmatch(passage.text))
            found = _finding(_extent(_under(passage, opening) if alone else opening[position:]), LABELLED, unwrap)
            if alone and _is_first_section(passage, found.passages, opening, body):
                yield Abstract(Finding(found.value, GUESSED))
            elif len(found.value) >= _SHORTEST:
                yield Abstract(found, passage if alone else None)
        elif labels.OPENING.match(unnumbered(passage.text)) and not _has_label_above(passage, opening[position:]):
            return  # the text has begun, so a "Summary" from here on is one of its sections


def _has_label_above(heading: Passage, later: Sequence[Passage]) -> bool:
    """An abstract in the right column comes after the start of the text in the left one."""
    return any(p.page == heading.page and p.box.top < heading.box.top and _is_label(p) for p in later)


def _is_first_section(label: Passage, text: Sequence[Passage], opening: Sequence[Passage], body: Font) -> bool:
    """A "Summary" in the body's type that no introduction follows serves as an abstract, but stays a section."""
    in_body_type = bool(text) and text[0].font == body
    return folded(label.text) == "summary" and in_body_type and not _is_closed(text[-1], opening)


def _is_closed(last: Passage, opening: Sequence[Passage]) -> bool:
    """Whether keywords or an introduction follow, as they follow an abstract."""
    sequel = [unnumbered(passage.text) for passage in opening[opening.index(last) + 1 :][:8]]
    return any(labels.KEYWORDS.match(text) or labels.OPENING.match(text) for text in sequel)


def _is_label(passage: Passage) -> bool:
    label = labels.ABSTRACT.match(passage.text)
    if not label:
        return False
    rest = passage.text[label.end() :]
    first_run = passage.lines[0].runs[0].text if passage.lines else passage.block.text.partition("\n")[0]
    set_off = not label[0].rstrip()[-1].isalpha() or labels.ABSTRACT.fullmatch(first_run) or label[0].isupper()
    return not rest or bool(set_off or (len(rest) > 200 and rest[0].isupper()))


def _under(label: Passage, opening: Sequence[Passage]) -> Sequence[Passage]:
    """The passages from the one that stands beside or under a label, which need not come next in reading order."""
    following = opening[opening.index(label) + 1 :]
    if any(
        label.is_placed and abs(p.box.top - label.box.top) < 5 and 0 <= p.box.left - label.box.right < 80
        for p in following[:1]
    ):
        return following
    following = following[next((n for n, p in enumerate(following[:_LOOK_AHEAD]) if label.gap_to(p) < 4), 0) :]
    # A thesis repeats its title, author and degree between the label and the text.
    preamble = list(takewhile(lambda p: p.page == label.page and _is_display_line(p), following[:15]))
    text = following[len(preamble) :]
    return (
        text if label.is_placed and text and text[0].page == label.page and not number_of(text[0].text) else following
    )


def _is_display_line(passage: Passage) -> bool:
    is_sentence = ends_sentence(passage.text) and len(passage.text) > 60
    is_part = labels.ABSTRACT_PART.match(passage.text) or labels.KEYWORDS.match(unnumbered(passage.text))
    return len(passage.text) < 200 and not is_sentence and not is_part and not number_of(passage.text)


def _extent(following: Sequence[Passage]) -> list[Passage]:
    """The first passage and those that carry it on, past any footnotes and side bars in between."""
    taken = list(following[:1])
    structured = any(labels.ABSTRACT_PART.match(_without_label(first.text)) for first in taken)
    for position, passage in enumerate(following[1:], 1):
        last = taken[-1]
        too_far = last not in following[max(position - _LOOK_AHEAD, 0) : position]
        if too_far or sum(len(p.text) for p in taken) > _LONGEST or labels.KEYWORDS.match(passage.text):
            break
        adjacent = not passage.is_placed or last.gap_to(passage) < 2.2
        complete = ends_sentence(last.text)
        if _is_next_subheading(passage, taken) or labels.ABSTRACT_PART.fullmatch(last.text):
            taken.append(passage)
        elif _is_heading(passage, last) or (complete and _AFTERWORD.match(passage.text)):
            if adjacent or (complete and passage.font.size > 0.96 * last.font.size):
                break
        elif _carries_on(last, passage, adjacent, structured):
            taken.append(passage)
        elif adjacent and complete and not structured:
            break
    return taken


def _is_next_subheading(passage: Passage, taken: Sequence[Passage]) -> bool:
    """In an abstract whose parts are headed "Background", "Methods" and so on, on lines of their own."""
    return (
        all(labels.ABSTRACT_PART.fullmatch(heading.text) for heading in (taken[0], passage))
        and passage.font == taken[0].font
        and not labels.OPENING.match(passage.text)
        and all(folded(passage.text) != folded(other.text) for other in taken)
    )


def _is_heading(passage: Passage, last: Passage) -> bool:
    if passage.role is Role.HEADING or _is_label(passage) or labels.CONTENTS.match(passage.text):
        return True
    if len(passage.text) > 100:
        return False
    styled = passage.font.bold > last.font.bold or passage.font.size > 1.04 * last.font.size or passage.text.isupper()
    unplaced_title = not passage.is_placed and not ends_sentence(passage.text)
    numbered = number_of(passage.text) and not ends_sentence(passage.text)
    return bool(styled or unplaced_title or numbered or labels.OPENING.match(passage.text))


def _carries_on(last: Passage, passage: Passage, adjacent: bool, structured: bool) -> bool:
    if not same_size(last.font, passage.font):
        return False
    if structured and labels.ABSTRACT_PART.match(passage.text):
        return True
    if adjacent:
        aligned = passage.box.left > last.box.left - 2.5 * last.font.size or not ends_sentence(last.text)
        alike = last.font.name == passage.font.name or len(passage.lines) < 3 or len(last.lines) < 3
        spaced_out = last.is_placed and last.gap_to(passage) > 1.4 and len(passage.lines) < 3
        return aligned and ((alike and not spaced_out) or not ends_sentence(last.text))
    return not ends_sentence(last.text) and last.font == passage.font and len(last.text) > 60


def _unlabelled(opening: Sequence[Passage], after: Passage, body: Font, unwrap: Unwrapper) -> Finding[str] | None:
    """The first paragraph under the byline, if its type or what follows it sets it off from the text."""
    below = (passage for passage in opening if after.gap_to(passage) < float("inf"))
    before_the_text = takewhile(lambda passage: not _opens_the_text(passage, body), below)
    first = next((p for p in before_the_text if _reads_like_an_abstract(p) and p.font.size > 0.75 * body.size), None)
    if first is None:
        return None
    extent = _extent(opening[opening.index(first) :])
    if _is_closed(extent[-1], opening):
        return _finding(extent, LIKELY, unwrap)
    in_body_type = same_size(first.font, body) and first.font._replace(size=body.size) == body
    return None if in_body_type or not first.text[0].isalnum() else _finding(extent, GUESSED, unwrap)


def _opens_the_text(passage: Passage, body: Font) -> bool:
    is_heading = passage.font.size > 1.15 * body.size and len(passage.text) < 40 and "@" not in passage.text
    return bool(labels.OPENING.match(unnumbered(passage.text)) or (is_heading and not is_byline(passage.text)))


def _reads_like_an_abstract(passage: Passage) -> bool:
    words = passage.text.split()
    if labels.ABSTRACT_PART.match(passage.text):
        return len(words) > 10
    is_long = len(words) > 40 or (len(words) > 18 and ends_sentence(passage.text))
    is_running = sum(word.islower() for word in words) > 0.6 * len(words)
    return is_long and is_running and not labels.SMALL_PRINT.search(passage.text[:100])


def _without_label(text: str) -> str:
    label = labels.ABSTRACT.match(text)
    return text[label.end() :] if label else text


def _finding(passages: Sequence[Passage], confidence: float, unwrap: Unwrapper) -> Finding[str]:
    first = [replace(p, text=_without_label(p.text) if _is_label(p) else p.text) for p in passages[:1]]
    return Finding(running_text((p for p in [*first, *passages[1:]] if p.text), unwrap), confidence, tuple(passages))
