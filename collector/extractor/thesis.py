"""What the title page of a thesis adds: degree, advisors and institution."""

import re
from collections.abc import Iterator, Sequence

from collector.extractor.findings import LABELLED, LIKELY, Finding
from collector.extractor.names import is_name, pieces_of, written
from collector.extractor.passages import Passage
from query_processor.schema import Value

_THESIS = re.compile(
    r"\b(?:thesis|dissertation|degree of|thèse|tesis?|tese|(?:master|bachelor|diplom)arbeit|proefschrift)\b|学位论文",
    re.IGNORECASE,
)
_SUBJECT = (
    r"(?:philosophy|(?:applied )?sciences?|(?:fine )?arts|engineering|education|laws?|medicine|technology|music"
    r"|business administration|public health)"
)
_DEGREES = (
    re.compile(rf"\b(?:doctor|master|bachelor)s? (?:of|in) {_SUBJECT}", re.IGNORECASE),
    re.compile(r"\b(?:Ph\.? ?D\b\.?|[MB]\.? ?Sc\b\.?|Dr\.(?:-Ing\.| rer\. nat\.| phil\.))|[博硕]士"),
    re.compile(
        r"\b(?:doctor(?:al|ate)?|docteur|doktor|doutor|mestre|master|bachelor|diplom)(?=\b|arbeit|s\b)", re.IGNORECASE
    ),
)
_ADVISOR = re.compile(
    r"\b(?:(?:co-?)?(?:supervis|advis)(?:[oe]rs?(?:\(s\))?|ed by)|under the (?:supervision|direction|guidance) of"
    r"|major professor|betreuer(?:in)?|directeur de thèse|dirigée par|orientadora?|promotor|relatore)\b\W*"
    r"|(?:指导教师|导师)\W*",
    re.IGNORECASE,
)
_INSTITUTION = re.compile(
    r"(?:(?!(?i:the|of|at|to|in)\b)[A-ZÉ][\w.’'-]* ){0,3}"
    r"(?i:universi[td]\w+|institute? of technology|polytechnic|hochschule)"
    r"(?: (?:(?i:of|at|de|di|do|zu|degli|studi|the) )*[A-ZÉ][\w’'-]*)*"
    r"|[\u4e00-\u9fff]{2,10}大学"
)


def thesis_fields(title_pages: Sequence[Passage]) -> dict[str, Finding[Value]]:
    """Nothing, unless the pages say that they open a thesis."""
    short = [passage for passage in title_pages if len(passage.text) < 400]
    text = " ".join(passage.text for passage in short)
    degree = next((match[0] for pattern in _DEGREES if (match := pattern.search(text))), None)
    if not degree or not _THESIS.search(text):
        return {}
    rows = [" ".join(row.split()) for passage in short for row in passage.block.text.splitlines()]
    fields: dict[str, Finding[Value]] = {"degree": Finding(_in_title_case(degree), LABELLED)}
    if advisors := tuple(dict.fromkeys(_advisors(rows))):
        fields["advisor"] = Finding(advisors, LIKELY)
    mentions = (match[0] for match in map(_INSTITUTION.search, rows) if match)
    if institutions := [name for name in mentions if " " in name or name.endswith("大学")]:
        fields["institution"] = Finding(_in_title_case(institutions[0]), LIKELY)
    return fields


def _advisors(rows: list[str]) -> Iterator[str]:
    """The names after the label, before it ("Jane Doe, Advisor"), or on the lines under it."""
    for position, row in enumerate(rows):
        if label := _ADVISOR.search(row):
            names = _names(row[label.end() :]) or _names(row[: label.start()])
            if not names:
                for below in rows[position + 1 : position + 4]:
                    if not _names(below) or ":" in below:
                        break
                    names += _names(below)
            yield from names


def _names(text: str) -> list[str]:
    return [written(piece) for piece in pieces_of(text) if is_name(piece)]


def _in_title_case(text: str) -> str:
    if not text.isupper() or " " not in text:
        return text
    return " ".join(word.lower() if word in ("OF", "IN", "AT", "DE", "THE") else word.title() for word in text.split())
