"""Cutting text into words, folded so that spellings which differ in case or accents are one word.

Documents and queries go through the same functions. No word is dropped: stop words are indexed too.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

MAX_WORD = 255
"""Characters; a longer word is known by its beginning."""

# TeX sets an accent as a character of its own, before the letter. PDF readers leave U+0002 and U+FFFE for a hyphen.
_LOOSE_ACCENTS = "¨´¯¸ˆˇ˘˙˚˛˜˝"
_INVISIBLE = "\x02\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff\ufffe"

# Scripts that put no space between words are indexed a character at a time, and searched as phrases.
_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ]&&[\p{L}\p{N}]]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}\p{{Nl}}\p{{M}}₀-₉]--[{_UNSPACED}ʼ]]"
_WORD = regex.compile(
    rf"""
      (?P<word>
          \.[Nn][Ee][Tt] (?!{_LETTER})
        | [A-Za-z]\# (?!{_LETTER})
        | {_LETTER}++ (?: (?: [{_LOOSE_ACCENTS}{_INVISIBLE}]++ | (?<=[0-9])\.(?=[0-9]) ) {_LETTER}++ )*+
          (?: (?<=[A-Za-z]) \+\+ )?
      )
      (?: ['’ʼ][Ss] (?!{_LETTER}) )?
    | (?P<sign> {_UNSPACED} [\p{{M}}\u1160-\u11ffﾞﾟ]* )
    """,
    regex.VERBOSE | regex.VERSION1,
)

# A word cut at the end of a line, unless it is a compound with hyphens of its own ("state-of-the-⏎art").
_LINE_BREAK = regex.compile(
    r"[-\u00ad\u2010\ufffe\x02] (?<=\p{L}.) (?<!\p{L}-\p{L}+-) [ \t]*\r?\n[ \t]* (?=\p{Ll}++(?!-\p{L}))",
    regex.VERBOSE | regex.VERSION1,
)
_MAY_BREAK = re.compile(r"[-\u00ad\u2010\ufffe\x02][ \t]*\r?\n")

# Accents and optional vowel signs go. Marks that spell the word stay: those of Indic scripts, and of й and ї.
_DROPPED = regex.compile(
    rf"[{_LOOSE_ACCENTS}{_INVISIBLE}\u0640\u0591-\u05bd\u05bf-\u05c2\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f]"
    r"|(?!(?<=и)\u0306|(?<=і)\u0308)[\u0300-\u036f]"
)
_WITHOUT_DECOMPOSITION = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ȷ": "j", "ŧ": "t", "þ": "th", "æ": "ae", "œ": "oe"}
)


def fold(text: str) -> str:
    """Text without case, accents or ligatures."""
    if text.isascii() and "\x02" not in text:
        return text.lower()
    # Loose accents go first, since normalising would turn each into a space and a mark.
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", _DROPPED.sub("", text)).casefold())
    return unicodedata.normalize("NFC", _DROPPED.sub("", text).translate(_WITHOUT_DECOMPOSITION))


@lru_cache(maxsize=1 << 16)
def _folded_word(written: str) -> str:
    return fold(written)[:MAX_WORD]


def mend(text: str) -> str:
    """Join the words that were hyphenated at the end of a line."""
    return _LINE_BREAK.sub("", text) if _MAY_BREAK.search(text) else text


def words(text: str) -> list[str]:
    """The folded words of a text, in order."""
    if text.isascii() and text.isalnum():
        return [text.lower()[:MAX_WORD]]
    return [folded for word, sign in _WORD.findall(mend(text)) if (folded := _folded_word(word or sign))]


def located_words(mended: str) -> Iterator[tuple[str, int, int]]:
    """Each folded word, with where it starts and ends."""
    for match in _WORD.finditer(mended):
        part = "word" if match["word"] else "sign"
        if folded := _folded_word(match[part]):
            yield folded, match.start(part), match.end(part)


def units(text: str) -> list[tuple[str, ...]]:
    """What a reader would call the words of a query: a run of Chinese characters, say, is one unit."""
    if text.isascii():
        return [(word,) for word in words(text)]
    found: list[list[str]] = []
    run_end = -1
    for match in _WORD.finditer(mend(text)):
        if folded := _folded_word(match["word"] or match["sign"]):
            if not (match["sign"] and match.start() == run_end):
                found.append([])
            found[-1].append(folded)
            run_end = match.end() if match["sign"] else -1
    return [tuple(unit) for unit in found]
