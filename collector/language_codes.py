"""Names and tags of languages, turned into ISO 639 codes."""

import re
from functools import lru_cache

NO_LANGUAGE = frozenset({"und", "mul", "mis", "zxx", "unknown", "other", "none", "n/a"})
"""What catalogues write where a document has no one language."""

_ALIASES = {  # everyday and native names, and withdrawn codes, that ISO 639 does not list
    "bahasa indonesia": "id", "čeština": "cs", "dansk": "da", "deutsch": "de", "espanol": "es", "español": "es",
    "farsi": "fa", "francais": "fr", "français": "fr", "greek": "el", "italiano": "it", "iw": "he", "magyar": "hu",
    "mandarin": "zh", "nederlands": "nl", "norsk": "no", "polski": "pl", "portugues": "pt", "português": "pt",
    "română": "ro", "suomi": "fi", "svenska": "sv", "türkçe": "tr", "ελληνικά": "el", "русский": "ru",
    "українська": "uk", "עברית": "he", "العربية": "ar", "हिन्दी": "hi", "中文": "zh", "日本語": "ja", "한국어": "ko",
}  # fmt: skip
_TAG = re.compile(r"([a-z]{2,3})(?:[-_.@][\w.@-]+)?")


@lru_cache(maxsize=1024)
def language_code(text: str) -> str | None:
    """`de` for `de-AT`, `ger` or `German`; three letters for a language without a two-letter code; else None."""
    name = text.partition("(")[0].strip().lower()
    tag = _TAG.fullmatch(name)
    if tag:
        name = tag[1]
    if name in NO_LANGUAGE:
        return None
    return _ALIASES.get(name) or _look_up(name if tag else name.title())


def tesseract_code(code: str) -> str:
    """The name of Tesseract's data for a language: ISO 639-2/T, but for Chinese."""
    from iso639 import Lang, is_language

    if code == "zh":
        return "chi_sim"
    return str(Lang(code).pt2t or code) if is_language(code) else code


def _look_up(name: str) -> str | None:
    from iso639 import Lang, is_language

    if not is_language(name):
        return None
    language = Lang(name)
    family = language.macro()  # Mandarin has no two-letter code, but Chinese has
    return str(language.pt1 or (family and family.pt1) or language.pt3 or language.pt5)
