"""Creative Commons licences under one name each, such as `CC BY-NC 4.0`, so that they can be counted and faceted."""

import re

_TERMS = {"NC": "nc|non-? ?commercial", "ND": "nd|no-? ?deriv[a-z]*(?: works)?", "SA": "sa|share-? ?alike"}
_GAP = r"[\s\u2010-\u2015,_-]*"
_CONDITIONS = rf"(?P<terms>(?:{_GAP}(?:{'|'.join(_TERMS.values())})\b)*)"
_VERSION = r"(?:(?:[\s/(,_-]|licen[sc]e|international|public|version|v){0,12}(?P<version>[1-4]\.[05]))?"
_ATTRIBUTION = re.compile(
    rf"(?:creativecommons\.org/ ?licenses/ ?by|\bCC{_GAP}BY|creative commons\W{{1,3}}(?:licen[sc]e\W{{1,3}})?"
    rf"(?:attribution|BY))\b{_CONDITIONS}{_VERSION}",
    re.IGNORECASE,
)
_ZERO = re.compile(r"creativecommons\.org/publicdomain/zero|\bCC-?0\b|creative commons zero", re.IGNORECASE)


def creative_commons(text: str) -> str | None:
    """The first licence that `text` names, by address, code or full name; the version may come with a later mention."""
    mentions = [(_code(found["terms"]), found["version"]) for found in _ATTRIBUTION.finditer(text)]
    if not mentions:
        return "CC0 1.0" if _ZERO.search(text) else None
    first = mentions[0][0]
    return next((f"{code} {version}" for code, version in mentions if code == first and version), first)


def _code(terms: str) -> str:
    present = [code for code, pattern in _TERMS.items() if re.search(rf"(?:{pattern})\b", terms, re.IGNORECASE)]
    return "-".join(["CC BY", *present])
