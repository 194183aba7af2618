"""The list of authors that a reference opens with, in each of the forms that citation styles use."""

import regex

from collector.extractor.names import PARTICLES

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
    "Jane Doe": rf"(?P<given>{_GIVEN}) (?!{_BARE})(?P<family>{_FAMILY}){_SUFFIX}{_NAME_END}",
    "Doe, Jane": rf"(?P<family>{_FAMILY}), (?P<given>{_DOTTED}|(?={_WORD}){_GIVEN})(?:(?<=\.)|{_NAME_END})",
}
_JOURNAL = r"J\. \p{Lu}\p{Ll}+\. (?:\d|\p{Lu}\p{Ll}{1,7}\. )"
_AND = rf"(?:[,;]? (?:and|&|und|et|y|e|…|\. \. \.) |[,;] ?(?! ?{_JOURNAL}))"
_OTHERS = r"(?:[,;]? (?:et\.? al\b\.?|and others))?(?:,? \(?[Ee]d(?:itor)?s?\b\.?\)?)?"


def _name_list(first: str, others: str, before: str = "", after: str = "") -> regex.Pattern[str]:
    return regex.compile(rf"{before}{_FORMS[first]}(?:{_AND}{_FORMS[others]})*+{_OTHERS}{after}")


_NAME_LISTS = (
    *(_name_list(form, form, before=rf"(?={_WORD})" if form == "Jane Doe" else "") for form in _FORMS),
    _name_list("Doe, Jane", "Jane Doe"),
    # After names with initials, a comma and two capitalised words are a title, unless the list clearly ends there.
    _name_list("Jane Doe", "Jane Doe", before=rf"(?={_DOTTED})", after=r"(?=[.:]| \()"),
)


def leading_names(text: str) -> tuple[tuple[str, ...], int]:
    """The names as "Given Family", in the form that explains most of the text, and where they end."""
    matches = [match for pattern in _NAME_LISTS if (match := pattern.match(text))]
    best = max(matches, key=lambda match: match.end(), default=None)
    if best is None:
        return (), 0
    names = zip(best.captures("given"), best.captures("family"), strict=True)
    return tuple(f"{given} {family}" for given, family in names), best.end()
