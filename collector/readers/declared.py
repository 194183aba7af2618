"""The metadata that a file declares, as field values. What does not fit its field is left out, never refused."""

import re
from collections.abc import Sequence
from contextlib import suppress

from collector.values import BadValueError, coerce
from query_processor.schema import YEAR, Schema, Value

_FIELDS = Schema().by_name
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_NAME_SUFFIX = re.compile(r"Jr\.?|Sr\.?|II|III|IV")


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


def _value(name: str, texts: list[str]) -> Value:
    if name in ("authors", "advisor"):
        return _distinct([person for text in texts for part in text.split(";") for person in _people(part)])
    if name == "keywords":
        separator = ";" if len(texts) > 1 or any(";" in text for text in texts) else ","
        return _distinct([keyword for text in texts for keyword in text.split(separator)])
    if name == "doi":
        texts = [doi[0] for text in texts if (doi := _DOI.search(text))]
    for text in texts:
        with suppress(BadValueError):
            if value := coerce(_FIELDS[name], text):
                return value
    return None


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
