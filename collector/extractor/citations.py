"""Parsing one reference. Nearly every style gives the authors first, then perhaps the year, and then the title."""

import regex

from collector.extraction import Reference
from collector.extractor.imprint import dois_in
from collector.extractor.names import PARTICLE, PARTICLES
from collector.extractor.reference_list import KEY, MARKER

_PARTICLE = rf"(?:(?i:{PARTICLES})[ -]|[dl][’'])"
_WORD = r"\p{Lu}[\p{L}\p{M}’']++(?:[-‐‑] ?[\p{L}\p{M}’']++)*+"
_FAMILY = rf"{_PARTICLE}{{0,2}}{_WORD}(?: {_PARTICLE}{{0,2}}{_WORD}){{0,2}}?"
_SUFFIX = r"(?:,? (?:Jr|Sr|II|III|2nd|3rd)\b\.?)?"
_DOTTED = r"\p{Lu}[hu]?(?:-\p{L})?\.(?: ?-? ?\p{Lu}\.|-\p{Ll}\.){0,4}"
_BARE = r"\p{Lu}(?:[-‐‑ ]?\p{Lu}){0,3}(?![\p{L}’'])"
_GIVEN = rf"(?:{_WORD}|{_DOTTED})(?: (?:{_WORD}|{_DOTTED}|\p{{Lu}}\b)){{0,2}}"
_NAME_END = r"(?=[,;:.(]| (?:and|&|et|und|y|e|\(|\d{4})| ?$)"
_INITIALS = rf"{_DOTTED}(?:{_BARE}(?=[,;]))?|{_BARE}{_NAME_END}"
_TRAILING_PARTICLE = r"(?: (?:de|da|van|von)(?: de[nr])?\b\.?(?=[,;]))?"
_FORMS = {
    "Doe JA": rf"(?P<family>{_FAMILY}) (?P<given>{_BARE}){_SUFFIX}{_NAME_END}",
    "Doe, J. A.": rf"(?P<family>{_FAMILY}),? (?P<given>{_INITIALS}){_TRAILING_PARTICLE}{_SUFFIX}",
    "J. A. Doe": rf"(?P<given>{_DOTTED}|{_BARE}) ?(?P<family>{_FAMILY}){_SUFFIX}{_NAME_END}",
    "Jane Doe": rf"(?P<given>{_GIVEN}) (?P<family>{_FAMILY}){_SUFFIX}{_NAME_END}",
    "Doe, Jane": rf"(?P<family>{_FAMILY}), (?P<given>{_GIVEN})(?:(?<=\.)|{_NAME_END})",
}
_AND = r"(?:[,;]? (?:and|&|und|et|y|e|…|\. \. \.) |[,;] ?)"
_OTHERS = r"(?:[,;]? (?:et\.? al\b\.?|and others))?(?:,? \(?[Ee]d(?:itor)?s?\b\.?\)?)?"


def _name_list(first: str, others: str) -> regex.Pattern[str]:
    return regex.compile(rf"{_FORMS[first]}(?:{_AND}{_FORMS[others]})*+{_OTHERS}")


_NAME_LISTS = (*(_name_list(form, form) for form in _FORMS), _name_list("Doe, Jane", "Jane Doe"))
_YEAR = r"(?P<year>1[5-9]\d\d|20\d\d)[a-z]?"
_DATED = regex.compile(
    rf"[\s.,:;]*+(?:\((?:{_YEAR}|n\.d\.|in press)[^()]{{0,25}}\)|{_YEAR}(?=[.,:;]| \p{{Lu}}))[\s.,:;]*"
)
_YEARS = regex.compile(rf"(?<![\w/.–-]){_YEAR}(?![\w/]|[–-]\d|\.\d)")
_QUOTED = regex.compile(
    r"(?:[“„\"«]|‘‘|``)(.{8,}?)(?:[”“\"»]|’’|'')(?:(?<=[,.?!].{1,2})|(?=[,.;]| in\b| \())|‘(.{8,}?)’(?=[,.])"
)
_ABBREVIATION = r"\b(?:vs|[Ss]t|[Dd]r|[Nn]o|cv|var|subsp|U\.S|e\.g|i\.e)"
_TITLE_END = regex.compile(
    # A full stop before a capital, a number or an address...
    rf"(?<!{_ABBREVIATION})\.(?= [\p{{Lu}}\d]|\p{{Lu}}\p{{Ll}}|$| (?:https?:|www|doi|in\b|[a-z]+[A-Z]|\(\d))"
    # ...a question mark before what looks like a journal...
    r"|(?<=[?!])(?= \p{Lu}[^.?]{0,60}[.,]? ?\(?\d| (?:\p{Lu}\w*\.? ){1,2}\p{Lu}\w*\.| In\b)"
    # ...or what can only come after a title.
    r"|,? https?:|, (?:in:|In:?) | \(\d{4}\)|\[[A-Z]{1,2}(?:/OL)?\]"
)
_SOURCE_AFTER_COMMA = regex.compile(r", (?=(?:in )?\p{Lu}[^,]*(?:$|,? \(?\d|, (?:vol|pp|no)\b))")
_BODY_AS_AUTHOR = regex.compile(r"[^.:]{2,120}?(?<!\b\p{Lu})[.:] (?=.{12})")
_MORE_NAMES = regex.compile(r"[,;] [^.:]*?(?:\b\p{Lu}{1,3}|et al|Group|Consortium)[.:] ")
_WORDS = regex.compile(r"\W?\p{L}.{15}")
_LONGEST = 3000


def parse_reference(entry: str) -> Reference:
    marker = MARKER.match(entry) or KEY.match(entry)
    text = entry[marker.end() :] if marker else entry
    authors, rest = _split_authors(text[:_LONGEST])
    dated = _DATED.match(rest)
    title = _title(rest[dated.end() :] if dated else rest.lstrip(" .,:;"), by_commas=rest.startswith(",") and not dated)
    years = [dated["year"]] if dated and dated["year"] else _YEARS.findall(rest.replace(title or "\0", ""))
    year = int(years[0]) if years else None
    return Reference(text, title, authors, year, next(iter(dois_in(text)), None))


def _split_authors(text: str) -> tuple[tuple[str, ...], str]:
    """The authors in the form that explains most of the text, and what follows them."""
    matches = [match for pattern in _NAME_LISTS if (match := pattern.match(text))]
    best = max(matches, key=lambda match: match.end(), default=None)
    authors = tuple(map("{} {}".format, best.captures("given"), best.captures("family"))) if best else ()
    end = best.end() if best else 0
    if _DATED.match(text, end):
        return authors, text[end:]
    # A name out of the ordinary, or a body's, stops the list short. The year may still show where the list ends.
    year = _YEARS.search(text, end)
    if year and _are_names(text[end : year.start()], bool(authors)):
        start = year.start() - (text[year.start() - 1] == "(")
        if (dated := _DATED.match(text, start)) and _WORDS.match(text, dated.end()):
            return authors or (text[:start].strip(" .,"),), text[start:]
    if best and (others := _MORE_NAMES.match(text, end)) and _are_names(others[0], after_names=True):
        return authors, text[others.end() :]
    if not best and not _QUOTED.match(text) and (body := _BODY_AS_AUTHOR.match(text)):
        return (body[0].strip(" .:"),), text[body.end() :]
    return authors, text[end:]


def _are_names(text: str, after_names: bool) -> bool:
    """Whether there is nothing of a title in the text."""
    if after_names and regex.match(r"[.:]? \p{Lu}", text):
        return False
    plain_words = [word for word in regex.findall(r"\b\p{Ll}{4,}\b", text) if not PARTICLE.fullmatch(word)]
    return len(plain_words) < 2 and not regex.search(r"\p{Ll}{3}\. \p{Lu}\p{Ll}|[“\"]", text)


def _title(text: str, by_commas: bool) -> str | None:
    if quoted := _QUOTED.match(text):
        return str(quoted[1] or quoted[2]).strip(" ,.")
    end = _TITLE_END.search(text, 3)
    title = text[: end.start()] if end else text
    if by_commas and (source := _SOURCE_AFTER_COMMA.search(title)):
        title = title[: source.start()]
    title = title.strip(" ,.;")
    is_source = (
        regex.fullmatch(r"\p{Lu}\p{L}{0,6}", title)
        and end
        and regex.match(r"\. (?:\p{Lu}\w*\.|\d)", text[end.start() :])
    )
    return title if regex.search(r"\p{L}{2}", title) and not is_source and not title.startswith("http") else None
