"""Which language a text is in, by its script and its stop words.

A wrong answer gives a document the wrong stemmer, while no answer gives it the library's. So when in doubt, None.
"""

import re
from collections import Counter, defaultdict
from functools import cache

import regex

from query_processor.analysis.languages import STOP_LANGUAGES, stop_words
from query_processor.analysis.words import fold

_WINDOW = 160
"""Characters. A text is judged by a few windows of it, however long it is."""
_DOCUMENT_VOTES = 15

_LANGUAGE_OF_SCRIPT = {
    "Hangul": "ko", "Greek": "el", "Hebrew": "he", "Thai": "th", "Armenian": "hy", "Georgian": "ka", "Tamil": "ta",
    "Bengali": "bn", "Telugu": "te", "Kannada": "kn", "Malayalam": "ml", "Gujarati": "gu", "Gurmukhi": "pa",
    "Khmer": "km", "Lao": "lo", "Myanmar": "my", "Sinhala": "si",
}  # fmt: skip
_TELLING_SIGNS: dict[str, dict[str | None, str]] = {
    # For a script that several languages share, the first pattern that occurs decides.
    "Han": {"ja": "[ぁ-ゖァ-ヺ]", "ko": "[가-힣]", "zh": "[一-鿿]{2}.*[一-鿿]{2}"},
    "Arabic": {"ur": "[ٹڈڑںے]", None: "[ټځډړږښڼۆۇېۋێڕڵ]", "fa": "[پچژگکی]", "ar": "[ةيكى]"},
    "Devanagari": {"hi": r"(?:है|हैं|और|में|नहीं)\s", "ne": r"(?:छ|छन्|पनि|लागि)[\s।]", "mr": "आहे|आणि"},
    "Cyrillic": {
        None: "[әғқңөұүһҳӣӯ]",
        "be": "ў",
        "uk": "[їєґ]|^[^ыэё]*і[^ыэё]*$",
        "mk": "[ѓќѕ]",
        "sr": "[ђћ]",
        "ru": r"^[^іјљњ]*(?:[ыэё]|ь[^о]|(?:ие|ии|ая|ое|ого|ой|тся)\b[^ъ]*\b(?:для|что|это|из|его)\b)",
        "bg": r"ъ[бвгдзклмнпрстч]",
    },
}
_SCRIPTS = ("Latin", *_TELLING_SIGNS, *_LANGUAGE_OF_SCRIPT)
_LETTERS_PER_SIGN = {"Han": 3, "Hangul": 2}
_FEWEST_LETTERS = 8
_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u3040-\ud7ff]")
_LETTERS_WITHOUT_STOP_LIST = re.compile("[ăąāćčďđēėęěīįķļľłńņňřśșțţťūůųźżơưĉĝŝŭðþ·]")
"""Of Polish, Czech, Romanian and others, whose short words would pass for those of a language that has a list."""
_CATALAN_LETTERS = re.compile("[àèòç]")
_FEWEST_WORDS = 8
_PUNCTUATION = ".,;:!?()\"'«»“”„’¿¡"

_ENGLISH_TOO = {
    "ad", "al", "alt", "ben", "bin", "bis", "come", "con", "dan", "den", "die", "dig", "dir", "dog", "door", "end",
    "era", "est", "et", "fine", "for", "ha", "hat", "hem", "hit", "hun", "man", "mange", "men", "met", "min", "mine",
    "mod", "non", "om", "op", "os", "over", "par", "pas", "per", "pro", "sea", "sin", "sine", "so", "son", "sono",
    "sur", "ten", "till", "tot", "um", "us", "van", "var", "via", "vi", "vs", "war", "was", "will",
}  # fmt: skip
"""Stop words of other languages that English text and source code also use."""


def detect(text: str) -> tuple[str, float] | None:
    """The ISO 639-1 code and a confidence from 0 to 1; None when unsure."""
    sample = (text if len(text) <= 3 * _WINDOW else " ".join(_windows(text, 3, _WINDOW))).lower()
    if sample.isascii():
        return _by_stop_words(sample)
    script = _main_script(sample) if _BEYOND_LATIN.search(sample) else "Latin"
    if script != "Latin":
        return _by_script(script, sample) if script else None
    return None if len(_LETTERS_WITHOUT_STOP_LIST.findall(sample)) > len(sample) / 100 else _by_stop_words(sample)


def detect_document(text: str) -> tuple[str, float] | None:
    """Like `detect`, but by a vote over the whole text, whose abstract or references may be in another language."""
    count = min(_DOCUMENT_VOTES, len(text) // (3 * _WINDOW))
    if count < 3:
        return detect(text)
    votes = Counter(found[0] for window in _windows(text, count, 3 * _WINDOW) if (found := detect(window)))
    for language, won in votes.most_common(1):
        if 2 * won > votes.total() and 3 * won >= count:
            return language, min(0.99, won / votes.total())
    return None


def _windows(text: str, count: int, width: int) -> list[str]:
    """Evenly spread, and without the words that their edges cut."""
    starts = (len(text) * n // count for n in range(count))
    windows = (text[start : start + width] for start in starts)
    return [window[window.find(" ", 0, 20) + 1 : max(window.rfind(" ", -20), 0) or None] for window in windows]


@cache
def _script_runs() -> regex.Pattern[str]:
    letters = {script: rf"\p{{{script}}}" for script in _SCRIPTS} | {"Han": r"\p{Han}\p{Hiragana}\p{Katakana}"}
    return regex.compile("|".join(f"(?P<{script}>[{signs}]+)" for script, signs in letters.items()))


def _main_script(sample: str) -> str | None:
    letters: Counter[str] = Counter()
    for run in _script_runs().finditer(sample):
        script = str(run.lastgroup)
        if len(run[0]) > 1 or script in _LETTERS_PER_SIGN:  # a letter by itself is a symbol
            letters[script] += len(run[0]) * _LETTERS_PER_SIGN.get(script, 1)
    for script, count in letters.most_common(1):
        if count >= _FEWEST_LETTERS and count > 0.6 * letters.total():
            return script
    return None


def _by_script(script: str, sample: str) -> tuple[str, float] | None:
    if script in _LANGUAGE_OF_SCRIPT:
        return _LANGUAGE_OF_SCRIPT[script], 0.95
    for language, signs in _TELLING_SIGNS[script].items():
        if re.search(signs, sample, re.DOTALL):
            return (language, 0.9) if language else None
    return None


@cache
def _languages_of_stop_word() -> dict[str, list[str]]:
    """Apart from English, whose words and look-alikes count for no other language."""
    languages = defaultdict(list)
    for language in STOP_LANGUAGES:
        for word in stop_words(language) - stop_words("en") - _ENGLISH_TOO:
            if len(word) > 1:
                languages[word].append(language)
    return dict(languages)


@cache
def _only_english() -> frozenset[str]:
    others = (stop_words(language) for language in STOP_LANGUAGES if language != "en")
    return frozenset(word for word in stop_words("en").difference(*others) if len(word) > 1) | {"of"}


def _by_stop_words(sample: str) -> tuple[str, float] | None:
    tokens = sample.split()  # not the index's words: `de_init` and `un-set` hold no stop word
    english = len(_only_english().intersection(tokens))
    if english >= 4 and 10 * english >= len(tokens):
        return "en", _confidence(english)
    words = [token.strip(_PUNCTUATION) for token in (tokens if sample.isascii() else fold(sample).split())]
    languages = _languages_of_stop_word()
    found = languages.keys() & words
    if len(found) <= english / 2:
        return ("en", _confidence(english)) if english >= 2 else None
    (language, best), (_, second), *_ = [*Counter(x for word in found for x in languages[word]).most_common(2), ("", 0)]
    occurrences = sum(language in languages[word] for word in words if word in found)
    if best < 4 + 3 * english or best < max(second + 2, 1.25 * second) or occurrences < 0.17 * len(words):
        return None
    if len(words) < _FEWEST_WORDS or (language == "es" and _CATALAN_LETTERS.search(sample)):
        return None
    return language, _confidence(best - second + 1)


def _confidence(evidence: int) -> float:
    return min(0.99, 1 - 0.55**evidence)
