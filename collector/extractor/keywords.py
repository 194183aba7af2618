"""The authors' keywords."""

import re
from collections.abc import Sequence

from collector.extractor import labels
from collector.extractor.findings import LABELLED, LIKELY, Finding
from collector.extractor.hyphens import Unwrapper
from collector.extractor.passages import Passage, folded, same_size

_SEPARATORS = (
    r"[;；]",
    r"[·•∙⋅|]",
    r"\s[–—]\s",
    r"[,，、](?![^()]*\))",
    r"\s[./-]\s",
    r"\.\s(?![a-z])",
    r"\t",
    r"(?<=[\u4e00-\u9fff]) ",
)
"""The first of these that a list holds is its separator."""
_ONE_A_LINE = re.compile(r"(?:.*-\n|.{28,}\n(?=[a-z(]))*.+")
_CLASSIFICATION = re.compile(r"\n(?:JEL|PACS|MSC|AMS|\d{4} M)")
_LONGEST_KEYWORD = 120
_MAX_KEYWORDS = 40


def find_keywords(
    opening: Sequence[Passage], abstract: Sequence[Passage], declared: Sequence[str], unwrap: Unwrapper
) -> Finding[tuple[str, ...]] | None:
    """Of lists in several languages, the one that follows the abstract. `declared` are those in the file's metadata."""
    start = abstract[0].index if abstract else 0
    for position, passage in sorted(enumerate(opening), key=lambda item: item[1].index < start):
        label = labels.KEYWORDS.match(passage.block.text)
        if label and not (passage.text[0].islower() and ":" not in label[0]):
            listing = _listing(passage, opening[position + 1 : position + 12], label.end())
            text = "\n".join(p.block.text for p in listing)[label.end() :].strip()
            if keywords := _split(text, unwrap):
                return Finding(keywords, LABELLED, listing)
    keywords = _split(";".join(declared), unwrap)
    printed = folded(" ".join(passage.text for passage in opening)) if keywords else ""
    return Finding(keywords, LIKELY) if keywords and all(folded(word) in printed for word in keywords) else None


def _listing(first: Passage, following: Sequence[Passage], label_length: int) -> tuple[Passage, ...]:
    listing = [first]
    for passage in following:
        last = listing[-1]
        if last is first and not first.block.text[label_length:].strip():
            if first.is_placed and first.gap_to(passage) > 2.5:
                continue
        elif last.gap_to(passage) > 0.6 or not same_size(last.font, passage.font) or _opens_another_list(last, passage):
            break
        listing.append(passage)
    return tuple(listing)


def _opens_another_list(last: Passage, passage: Passage) -> bool:
    return (
        (last.text.endswith(".") and not last.text.endswith(" ."))
        or ":" in passage.text[:40]
        or passage.font.bold > last.font.bold
    )


def _split(text: str, unwrap: Unwrapper) -> tuple[str, ...]:
    text = re.sub(r" ([-.])\n", r" \1 ", _CLASSIFICATION.split(text[: _MAX_KEYWORDS * _LONGEST_KEYWORD])[0])
    separator = next(filter(lambda pattern: re.search(pattern, text), _SEPARATORS), None)
    parts = re.split(separator, text) if separator else _ONE_A_LINE.findall(text)
    keywords = (unwrap(part).strip(" .。:;,").removeprefix("and ") for part in parts)
    return tuple(dict.fromkeys(word for word in keywords if 0 < len(word) <= _LONGEST_KEYWORD))[:_MAX_KEYWORDS]
