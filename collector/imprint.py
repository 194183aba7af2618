"""What a work prints about itself on its first pages: its ISBN, ISSN, licence and report number."""

import re
from collections.abc import Iterator
from itertools import takewhile

from collector.extractor import labels
from collector.licences import creative_commons
from collector.pages import Block, Reading, Role
from collector.standard_numbers import isbn_in, issn_in

_PAGES, _PAGES_OF_A_BOOK, _BOOK = 2, 6, 25
_UNPAGED_BLOCKS = 40
_LONGEST_BLOCK = 3_000
_SMALL_PRINT = 300

_PLAIN = str.maketrans("\t\xa0\u2010\u2011", "  --")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z]{3})")
_RIGHTS = re.compile(r"©|\bcopyright\b|rights reserved|\bpermission to\b|\bpublished by\b", re.IGNORECASE)
_CITATION = re.compile(r"^\W*\[\d+\]|\bet al\b|\bsee(?! front)\b|\bcf\.|\breview of\b", re.IGNORECASE)
_GRANT = re.compile(
    r"©|\b(?:this|the present) (?:\w+ ){0,3}(?:article|work|paper|book|thesis|report|document|publication|version)\b"
    r".{0,200}\bunder\b|^\W*(?:licen[sc]ed?|distributed|published|released|copyright)\b|\bopen[ -]access article\b",
    re.IGNORECASE,
)
_BADGE = 80
"""A block as short as this that names a licence says nothing else."""
_REPORT = re.compile(
    r"""^(?:[A-Z][\w&-]*,?[ ]){0,6}?
    (?i: (?P<kind> (?:tech(?:nical|\.)?|research|internal)[ ]?(?:report|rep\.|memo(?:randum)?|note)
                 | (?:working|discussion)[ ]paper ) | report )
    (?P<label> ,?\s?(?i:number|no\b\.?|nr\b\.?|\#) )? [:,]?\s*
    (?P<number> (?:[A-Z]{2,}[ ])? (?=[\w./-]*\d) [A-Z\d][\w./-]{0,40} ) (?<![./-]) (?![./-]*\w|[ ][a-z])""",
    re.VERBOSE | re.MULTILINE,
)
_YEAR = re.compile(r"(?:[A-Z]+ )?(?:19|20)\d\d(?:[-/](?:19|20)\d\d)?")


def printed_fields(reading: Reading) -> dict[str, str]:
    """By field name. The first that is printed counts."""
    fields: dict[str, str] = {}
    for block in _opening(reading):
        lines = _BROKEN_WORD.sub("", block.text[:_LONGEST_BLOCK].translate(_PLAIN))
        fields = {name: value for name, value in _found_in(lines) if value} | fields
    return fields


def _opening(reading: Reading) -> Iterator[Block]:
    """Up to the references, whose numbers are those of other works."""
    pages = reading.pages[: _PAGES_OF_A_BOOK if len(reading.pages) > _BOOK else _PAGES]
    blocks = (block for page in pages for block in page.blocks[: _UNPAGED_BLOCKS if page.number is None else None])
    return takewhile(lambda block: block.role is not Role.REFERENCE and not labels.REFERENCES.match(block.text), blocks)


def _found_in(lines: str) -> Iterator[tuple[str, str | None]]:
    """Running text and citations speak of other works, so only small print and notices of rights are read."""
    text = " ".join(lines.replace("-\n", "-").split())
    if len(text) <= _BADGE or _GRANT.search(text) or (len(text) <= _SMALL_PRINT and _RIGHTS.search(text)):
        yield "licence", creative_commons(text)
    is_small_print = len(text) <= _SMALL_PRINT and not _CITATION.search(text)
    if is_small_print or _RIGHTS.search(text):
        yield "isbn", isbn_in(text)
        yield "issn", issn_in(text)
    if is_small_print:
        yield "report_number", _report_number(lines)


def _report_number(lines: str) -> str | None:
    for found in _REPORT.finditer(lines):
        if found["label"] or (found["kind"] and not _YEAR.fullmatch(found["number"])):
            return found["number"]
    return None
