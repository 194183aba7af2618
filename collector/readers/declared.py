"""The metadata that a file declares, as field values. What does not fit its field is left out, never refused."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from collector.licences import creative_commons
from collector.standard_numbers import isbn_in, issn_in
from collector.values import BadValueError, coerce
from query_processor.schema import BUILT_IN_FIELDS, OFFERED_FIELDS, YEAR, Schema, Value

_FIELDS = Schema((*BUILT_IN_FIELDS, *OFFERED_FIELDS)).by_name
_OFFERED_BY_KEY = {"license": "licence", "copyright": "rights", "contributors": "contributor"} | {
    field.name: field.name for field in OFFERED_FIELDS
}
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_NAME_SUFFIX = re.compile(r"Jr\.?|Sr\.?|II|III|IV")
_RANGE_DASH = re.compile(r" ?[-\u2010-\u2015]+ ?")
_LONGEST_SURNAME = 2


def declared(**given: str | Sequence[str] | None) -> dict[str, Value]:
    """By field name. Of several texts for a field that takes one, the first that fits is used."""
    fields: dict[str, Value] = {}
    for name, texts in given.items():
        lines = [" ".join(text.split()) for text in ([texts] if isinstance(texts, str) else texts or ())]
        if value := _value(name, lines):
            fields[name] = value
        if name == "date" and (year := _value(YEAR.name, lines)):
            fields[YEAR.name] = year
    return fields


def by_key(properties: Mapping[str, Sequence[str]], own_fields: Iterable[str]) -> dict[str, Value]:
    """The offered and own fields that have a property of their name. An own field gets its texts as they are."""
    texts = {_plain(key): tuple(values) for key, values in properties.items() if any(values)}
    offered = declared(**{name: texts[key] for key, name in _OFFERED_BY_KEY.items() if key in texts})
    return offered | {name: texts[_plain(name)] for name in own_fields if _plain(name) in texts}


def standard_numbers(identifiers: Sequence[str]) -> dict[str, Value]:
    """The ISBN and ISSN among identifiers of any kind."""
    return declared(isbn=[*filter(None, map(isbn_in, identifiers))], issn=[*filter(None, map(issn_in, identifiers))])


def page_range(first: Sequence[str], last: Sequence[str]) -> str:
    return "-".join(dict.fromkeys([*first[:1], *last[:1]])) if any(first) else ""


def _plain(key: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", key.lower()))


def _value(name: str, texts: list[str]) -> Value:
    if name in ("authors", "advisor"):
        return _distinct([person for text in texts for part in text.split(";") for person in _people(part)])
    if name == "keywords":
        separator = ";" if len(texts) > 1 or any(";" in text for text in texts) else ","
        return _distinct([keyword for text in texts for keyword in text.split(separator)])
    if name == "contributor":
        return _distinct([each for text in texts for part in text.split(";") for each in _contributors(part)])
    if name == "relation":
        return _distinct(texts)
    for text in texts:
        with suppress(BadValueError):
            if value := coerce(_FIELDS[name], _in_usual_form(name, text)):
                return value
    return None


def _in_usual_form(name: str, text: str) -> str | None:
    match name:
        case "doi":
            return doi[0] if (doi := _DOI.search(text)) else None
        case "isbn":
            return isbn_in(f"ISBN {text}")
        case "issn":
            return issn_in(f"ISSN {text}")
        case "licence":
            return creative_commons(text) or text
        case "page_range":
            return _RANGE_DASH.sub("-", text).strip("-")
    return text


def _contributors(text: str) -> list[str]:
    """Many are bodies, such as `University of Bath, Library`, whose names are not turned round."""
    return [text] if len(text.partition(",")[0].split()) > _LONGEST_SURNAME else _people(text)


def _distinct(texts: list[str]) -> Value:
    return coerce(_FIELDS["keywords"], list(dict.fromkeys(text.strip() for text in texts)))


def _people(text: str) -> list[str]:
    """`Lee, Ann` is one person, given as `Ann Lee`; `Ann Lee, Bo Chen, Cy Young` is three."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _NAME_SUFFIX.fullmatch(part)]
    names = [part for part in parts if part not in suffixes and not part[0].isdigit()]  # catalogues add a life's years
    if len(names) > 2:
        return names
    return [" ".join([*reversed(names), *suffixes])]
