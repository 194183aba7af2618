"""Telling people's names from other words, and writing them as "Given Family"."""

import re
import unicodedata

from collector.extractor import labels

PARTICLES = (
    "al|bin|binti|da|dal|das|de|degli|dei|del|della|den|der|des|di|do|dos|du|e|el|ibn|la|le|ten|ter|van|von|y|zu"
)
PARTICLE = re.compile(PARTICLES)
_NEVER_IN_NAMES = re.compile(
    r"\b(?:about|and|at|by|for|from|how|in|is|of|on|our|the|this|using|we|what|with"
    r"|abstract|article|authors?|book|chapter|contents|guide|introduction|keywords|manual|manuscript|paper|report|title"
    r"|accepted|draft|edit(?:ed|ion|ors?)|original|published|received|review|revised|submitted|version|copyright"
    r"|conference|issue|journal|press|proceedings|series|volume|access|open|e-?mail|anonymous|section|summary"
    r"|committee|degree|dissertation|doctor|master|philosophy|professor|program(?:me)?|academic|year|address|box|supervisor|thesis"
    r"|director|executive|manager|president|lecturer|candidate|corresponding"
    r"|analysis|based|computer|data|information|learning|mathematics|physics|software|statistics|systems?|technical"
    r"|international|national|new|united|states|january|february|july|september|october|november|december)\b(?!-)",
    re.IGNORECASE,
)
_INTRODUCTIONS = r"(?:written |prepared |submitted |presented )?by|von|par|por|authors?(?=:)"
_HONORIFICS = r"prof(?:essor)?|dr|mr|mrs|ms|sir|ing|assoc|habil"
_TITLES = re.compile(rf"^(?:(?:{_INTRODUCTIONS}|{_HONORIFICS})\b[.:-]*\s*)+(?=\S+ \S)", re.IGNORECASE)
_DEGREE = re.compile(
    r"Ph\.? ?D\.?|M\.?D\.?|[BMD]\.?Sc?\.?|MPH|MBA|MBBS|[BM]DS|DDS|DVM|DPhil|PharmD|RN|FRC[A-Z]+|MRC[A-Z]+"
    r"|(?i:(?:senior |student |life )?(?:member|fellow)|ieee)"
)
_TRAILING_DEGREES = re.compile(rf"(?:\s+(?:{_DEGREE.pattern}))+$")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_BODY = re.compile(r"(?:[A-Z\d][\w-]* ){1,6}(?:Group|Consortium|Collaboration|Team|Investigators|Project)")
_EAST_ASIAN = re.compile(r"[\u4e00-\u9fff]{1,2} ?[\u4e00-\u9fff]{1,2}|[\uac00-\ud7a3]{2,4}")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:(?:[-‐‑'’]|\.-?)[^\W\d_]+)*\.?")
_ADDRESSES = re.compile(r"\{[^}]*\}\s*@\S+|(?<!\S)(?:\S+ @ |\S* ?@)\S+|https?://\S+|\([^()]*\)|<[^<>]*>")
_SEPARATORS = re.compile(r"[,;，、&·•|\t\d*∗⁎†‡§¶#⋆✉\ue000-\uf8ff´¨]+|(?:^|\s)(?:and|AND|und|et)(?:\s|$)")


def pieces_of(byline: str) -> list[str]:
    """The parts of a line of authors that could each be a name, without marks, degrees or addresses."""
    pieces: list[str] = []
    for part in _SEPARATORS.split(_ADDRESSES.sub(",", unicodedata.normalize("NFC", byline))):
        piece = _TRAILING_DEGREES.sub("", _TITLES.sub("", " ".join(part.split()))).strip(" -–:")
        if pieces and _SUFFIX.fullmatch(piece):
            pieces[-1] += f" {piece}"
        elif sum(map(str.isalpha, piece)) > 1 and not _DEGREE.fullmatch(piece):
            pieces.append(piece)
    return pieces


def is_name(piece: str, *, lenient: bool = False) -> bool:
    """`lenient` is for the company of other names, where one may be a single word or lack a capital."""
    if _EAST_ASIAN.fullmatch(piece) or _BODY.fullmatch(piece):
        return not labels.ORGANISATION.search(piece) and not labels.ABSTRACT.fullmatch(piece)
    words = piece.split()
    if (
        piece.lower() == piece
        or not (1 if lenient else 2) <= len(words) <= 7
        or not all(map(_NAME_WORD.fullmatch, words))
    ):
        return False
    if labels.ORGANISATION.search(piece) or _NEVER_IN_NAMES.search(piece):
        return False
    proper = [word for word in words if not PARTICLE.fullmatch(word)]
    uncapitalised = sum(word.islower() for word in proper)
    return (
        0 < len(proper) <= 5
        and not re.search(r"\w{5}\. ", piece)
        and uncapitalised <= (lenient and len(proper) == 2)
        and len(words[-1].rstrip(".")) > 1
    )


def is_byline(line: str) -> bool:
    pieces = pieces_of(line)
    return sum(map(is_name, pieces)) > len(pieces) / 2


def written(name: str) -> str:
    """With capitals only where they belong."""

    def cased(word: str) -> str:
        if name.isupper() and PARTICLE.fullmatch(word.lower()) and not name.startswith(word):
            return word.lower()
        is_initials = "." in word or (len(word) < 3 and not (name.isupper() and set(word) & set("AEIOU")))
        return word.title() if word.isupper() and not is_initials and not _SUFFIX.fullmatch(word) else word

    return " ".join(map(cased, name.removesuffix(".").split()))


def names_in(entry: str) -> list[str]:
    """The people in one entry of a file's metadata: "Doe, Jane", "Jane Doe and John Roe", "Doe, J.; Roe, J."."""
    names: list[str] = []
    for part in re.split(r";| and | & ", entry):
        pieces = [piece.strip() for piece in part.split(",") if piece.strip()]
        if len(pieces) == 2 and _SUFFIX.fullmatch(pieces[1]):
            pieces = [" ".join(pieces)]
        elif len(pieces) == 2 and not all(map(is_name, pieces)):
            pieces = [f"{pieces[1]} {pieces[0]}"]
        names += pieces
    return names
