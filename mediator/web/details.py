"""A document's fields as its page lists them."""

from dataclasses import dataclass
from urllib.parse import quote

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from mediator.catalog.values import PUBLIC
from mediator.formats import cell_text
from mediator.web.visit import Row

_SHOWN_ELSEWHERE = ("id", "title", "authors", "abstract", "keywords", "class", "class_confidence")
_LABELS = {
    "identifier": _("Identifier"),
    "year": _("Year"),
    "date": _("Date"),
    "doi": _("DOI"),
    "publisher": _("Publisher"),
    "venue": _("Published in"),
    "degree": _("Degree"),
    "advisor": _("Advisor"),
    "institution": _("Institution"),
    "language": _("Language"),
    "pages": _("Pages"),
    "format": _("Format"),
    "filename": _("File name"),
    "added": _("Added"),
    "access": _("Record open to"),
    "file_access": _("File open to"),
    "embargo_until": _("Embargo until"),
}


@dataclass(frozen=True, slots=True)
class Detail:
    label: str
    text: str
    url: str | None = None


def details_of(document: Row) -> list[Detail]:
    """Those that have a value, with the manager's own fields under their names."""
    return [
        Detail(
            str(_LABELS.get(name) or name.replace("_", " ").capitalize()),
            _text(name, cell_text(value)),
            doi_url(value) if name == "doi" else None,
        )
        for name, value in document.items()
        if value is not None and name not in _SHOWN_ELSEWHERE and not _goes_without_saying(name, document)
    ]


def doi_url(doi: str) -> str:
    return f"https://doi.org/{quote(doi)}"


def _goes_without_saying(name: str, document: Row) -> bool:
    if name in ("access", "file_access"):
        return bool(document[name] == PUBLIC)
    return name == "year" and document["date"] is not None


def _text(name: str, text: str) -> str:
    match name:
        case "added":
            return text.partition("T")[0]
        case "format":
            return text.upper()
        case "language":
            return _language_name(text)
    return text


def _language_name(code: str) -> str:
    from iso639 import Lang, is_language

    return gettext(Lang(code).name) if is_language(code) else code
