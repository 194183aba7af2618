"""An extraction as the JSON object that `dlserver extract` prints."""

from dataclasses import asdict
from typing import Any

from collector.extraction import Extraction
from query_processor.document import Element, Kind

_ALWAYS_SHOWN: dict[str, tuple[()] | None] = {
    "title": None,
    "authors": (),
    "year": None,
    "abstract": None,
    "keywords": (),
    "doi": None,
    "publisher": None,
    "language": None,
    "pages": None,
}


def describe(extraction: Extraction) -> dict[str, Any]:
    fields = _ALWAYS_SHOWN | {
        name: value for name, value in extraction.fields.items() if value is not None or name not in _ALWAYS_SHOWN
    }
    elements = extraction.elements or ()
    return {
        **{name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()},
        "sections": [_section(e) for e in elements if e.kind in (Kind.CHAPTER, Kind.SECTION) and e.heading],
        "figures": [_captioned(e) for e in elements if e.kind is Kind.FIGURE and e.heading],
        "tables": [_captioned(e) for e in elements if e.kind is Kind.TABLE and e.heading],
        "references": [asdict(cited) | {"authors": list(cited.authors)} for cited in extraction.references],
        "confidence": {name: round(confidence, 2) for name, confidence in extraction.confidence.items()},
        "warnings": list(extraction.warnings),
    }


def _section(element: Element) -> dict[str, Any]:
    return {
        "heading": element.heading,
        "level": element.level,
        "first_page": element.first_page,
        "last_page": element.last_page,
    }


def _captioned(element: Element) -> dict[str, Any]:
    return {"caption": element.heading, "page": element.first_page}
