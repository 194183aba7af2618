"""Where and when a document was published, from the small print around its text: DOI, date, venue and publisher."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from collector.dates import BadDateError, iso_date
from collector.extractor.findings import DECLARED, GUESSED, LABELLED, LIKELY, Finding

_DOI = re.compile(r"(?<![\d.])10\.\s?\d{4,9}\s?/\s?(?:[^\s\"“”]|(?<=[./_-])\s(?=[^\sA-Z]*\d|[a-z]+\.\s?\d))+")
_YEAR = r"(?<![\d/.])(?<!\d[–-])(?P<year>1[89]\d\d|20\d\d)(?![\d/]|[–-]\d{3}|\.\d)"
_MONTH = r"[^\W\d]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:del? )?\d{{4}}|{_MONTH} {_DAY}, ?\d{{4}}|{_MONTH},? \d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
)
_PUBLISHED = re.compile(
    r"\b(?:publi(?:shed|cado|é|cation(?: date)?)|available online|issued|dated?)\b(?: online| on)*:?\s*", re.IGNORECASE
)
_HISTORY = re.compile(
    r"(?:rece[ib]+|submi|revis|accept|aceit|acept|aprov|download|access|retriev)\w*[^©]{0,32}$", re.IGNORECASE
)
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright|\bc\b|ª)[^.]{0,30}$", re.IGNORECASE)
_YEARS_OF_COPYRIGHT = re.compile(r"(?:©|[Cc]opyright)[ ©(c)]*(?:\d{4} ?[,–-] ?)+(?=\d{4})")
_SOURCE = re.compile(
    r"\b(?:vol(?:ume)?|proceedings|conference|journal|issue|pp)\b|\d\s?\(\d+\)|\d ?: ?e?\d|\d–\d", re.IGNORECASE
)
_NAME = r"[A-Z][\w&.’'-]*(?: (?:(?:of|and|for|the|on|in|&|de) )*[A-Z][\w&’'-]*){0,7}"
_FIRM = r"(?:[A-Z][\w&-]* ){0,4}(?:Press|Publish\w+|Verlag|Ltd|Inc|IEEE|ACM|B\.V|Society|Association)\b"
_PUBLISHERS = (
    re.compile(rf"(?:[Pp]ublished by|[Pp]ublisher:|[Ll]icensee) (?:the )?({_NAME})"),
    re.compile(rf"(?:©|[Cc]opyright)[^.]{{0,12}}?\d{{4}},? (?:by )?({_FIRM}(?: (?:of|for)(?: [A-Z]\w+)+)?)"),
    re.compile(r"^((?:[A-Z][\w&-]* ){1,4}(?:Press|Publishing|Publishers|Verlag))$"),
)
_VOLUME = (
    r"\(?\d{4}\)?[;,:\s]+(?:Vol\.? ?)?\d|\d+ ?(?:\(\d|: ?e?\d|, ?\d)|[Vv]ol(?:ume|\.)? ?\d"
    r"|https?://(?:dx\.)?doi|DOI"
)
_NO_VENUE = re.compile(
    r"(?:fig|tab|chapter|appendix|page|draft|version|created|received)|(?-i:[A-Z]\. )(?=[A-Z]\.|\w+\d)", re.IGNORECASE
)
_PERIODICAL = r"Journal\b|Transactions|Annals|Revista|Zeitschrift"
_NO_NAME = re.compile(r"Journal|(?i:vol(?:ume)?|no|issue)\.?|.* (?:as|at|by|from|in|of|on|see|to|under|via)")
"""A label by itself, or the start of a sentence."""
_RAISED_ORDINAL = re.compile(r"(?<=\d) (?=(?:st|nd|rd|th)\b)")
_FULL_STOP = re.compile(r"(?:(?<=\w{5})|(?<=[A-Z]{2}))\.(?: .*)?")
"""After a word that is no abbreviation."""
_VENUES = (
    re.compile(rf"(Proceedings of (?:the )?(?:\d+ ?(?:st|nd|rd|th)? )?{_NAME})"),
    re.compile(rf"((?:{_NAME}: An? |The )?(?:(?!The )[A-Z][\w&]* ){{0,4}}(?={_PERIODICAL}){_NAME})"),
    re.compile(rf"^(?:\d+\s+)?(?:.* et al\.,? )?([A-Z][^\d|:;()]{{3,70}}?)[\s,|]+(?:{_VOLUME})"),
)


def imprint_fields(
    small_print: list[str], running_heads: list[str], declared_doi: str
) -> dict[str, Finding[str] | None]:
    texts = small_print + running_heads
    return {
        "doi": _doi(texts, declared_doi),
        "date": _date(texts),
        "publisher": _publisher(texts),
        "venue": _venue_in_heads(small_print, running_heads) or _venue(running_heads + small_print),
    }


def dois_in(text: str) -> list[str]:
    """Also those that the end of a line has broken."""
    return [_trimmed("".join(match[0].split())) for match in _DOI.finditer(text)]


def _trimmed(doi: str) -> str:
    doi = doi.rstrip(".,;:")
    for opening, closing in ("()", "[]", "<>"):
        if doi.count(closing) > doi.count(opening):
            doi = doi[: doi.rindex(closing)].rstrip(".,;:")
    return doi


def _doi(small_print: Sequence[str], declared: str) -> Finding[str] | None:
    """The DOI that is printed most often. One that is part of a sentence or a citation counts for less."""
    votes: Counter[str] = Counter()
    for text in small_print:
        for doi in dois_in(text):
            votes[doi] += 2 if len(text) < len(doi) + 40 else 1
    for doi in dois_in(declared):
        if doi.lower() in map(str.lower, votes):
            return Finding(doi, DECLARED)
    if not votes:
        return None
    doi, count = votes.most_common(1)[0]
    return Finding(doi, LABELLED if count > 1 else LIKELY if len(votes) == 1 else GUESSED)


def _date(small_print: Sequence[str]) -> Finding[str] | None:
    """The year that the citation line, the date of publication and the copyright agree on, with its day if printed."""
    votes: Counter[str] = Counter()
    days: list[str] = []
    for text in dict.fromkeys(small_print):
        text = _YEARS_OF_COPYRIGHT.sub("© ", _DOI.sub("", text))
        for match in re.finditer(_YEAR, text):
            if int(match["year"]) <= date.today().year + 1:
                votes[match["year"]] += _weight(text, match.start())
        starts = [label.end() for label in _PUBLISHED.finditer(text)]
        printed = [_DATE.match(text, start) for start in starts] + [_DATE.fullmatch(text)]
        days += filter(None, (_iso(match[0]) for match in printed if match))
    if not votes:
        return None
    year = max(votes, key=lambda year: (votes[year], year))
    clear = votes[year] > 0.6 * votes.total()
    confidence = LABELLED if clear and votes[year] >= 6 else LIKELY if votes[year] >= 4 else GUESSED
    return Finding(next((day for day in days if day.startswith(year)), year), confidence)


def _weight(text: str, position: int) -> int:
    before = text[max(position - 50, 0) : position]
    published = [label.end() for label in _PUBLISHED.finditer(before)]
    history = _HISTORY.search(before)
    if published and not _HISTORY.search(before[published[-1] :]):
        return 5
    if _COPYRIGHT.search(before):
        return 4
    if history:
        return 0 if re.match("(?i)download|access|retriev", history[0]) else 1
    return 6 if _SOURCE.search(text[max(position - 80, 0) : position + 40]) else 3 if len(text) < 60 else 1


def _iso(printed: str) -> str | None:
    with suppress(BadDateError):
        return iso_date(printed)
    return None


def _publisher(small_print: Sequence[str]) -> Finding[str] | None:
    found = _first_match(_PUBLISHERS, small_print)
    return found and Finding(_FULL_STOP.sub("", found.value), found.confidence)


def _venue_in_heads(small_print: Sequence[str], running_heads: Sequence[str]) -> Finding[str] | None:
    """A running head that the first page prints before a volume's number."""
    before_volumes = [part.rstrip(" ,|") for part in re.split(r"\bVol(?:ume|\.)? ?\d", " ".join(small_print))[:-1]]
    for head in dict.fromkeys(head.strip("0123456789 ") for head in running_heads):
        if " " in head and any(part.endswith(head) for part in before_volumes):
            return Finding(head, LIKELY)
    return None


def _venue(small_print: Sequence[str]) -> Finding[str] | None:
    """From a line that also has a year or a DOI, as the line has that cites the document itself."""
    dated = (text for text in small_print if re.search(_YEAR, text) or "10." in text or len(text) < 70)
    return _first_match(_VENUES, [_DATE.sub(_year_alone, text) for text in dated if not _NO_VENUE.match(text)])


def _year_alone(printed: re.Match[str]) -> str:
    return f" ({printed[0][-4:]})" if _iso(printed[0]) else printed[0]


def _first_match(patterns: Sequence[re.Pattern[str]], texts: Sequence[str]) -> Finding[str] | None:
    """The patterns go from the surest to the least sure."""
    for pattern in patterns:
        for text in texts:
            if (match := pattern.search(text)) and not _NO_NAME.fullmatch(name := match[1].strip(" ,")):
                return Finding(_RAISED_ORDINAL.sub("", name), GUESSED if pattern is patterns[-1] else LIKELY)
    return None
