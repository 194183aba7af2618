"""Joining printed lines into running text."""

import re
from collections.abc import Iterable
from string import punctuation

_UNSPACED = r"\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\u0e00-\u0e7f"
_SEAMLESS_BREAK = re.compile(rf"\n(?:(?<=[{_UNSPACED}]\n)(?=[{_UNSPACED}])|(?<=\S[–—/]\n))")
_LONGEST_WORD = 40


class Unwrapper:
    """Decides on each hyphen at a line's end by how the document spells the word elsewhere."""

    def __init__(self, texts: Iterable[str]) -> None:
        tokens: set[str] = set()
        for text in texts:
            tokens.update(text.replace("-\n", "\0").lower().split())
        self._words = {token.strip(punctuation + "“”‘’") for token in tokens}

    def __call__(self, text: str) -> str:
        if "\n" in text:
            first, *others = re.split(r"[-‐\xad]\n", text)
            parts = [first]
            for part in others:
                parts += (self._joint(parts[-1], part), part)
            text = _SEAMLESS_BREAK.sub("", "".join(parts))
        return " ".join(text.split())

    def _joint(self, before: str, after: str) -> str:
        """What stands between two lines, the first of which ended in a hyphen."""
        if not before or before[-1].isspace():
            return "- "
        token = before[-_LONGEST_WORD:].split()[-1]
        head = re.split(r"\W", token)[-1]
        tail = re.split(r"\W", after[:_LONGEST_WORD])[0]
        if not (head.isalpha() and tail.isalpha()) or "/" in token or (tail[0].isupper() and not head.isupper()):
            return "-"
        head, tail = head.lower(), tail.lower()
        if head + tail in self._words:
            return ""
        if tail in ("and", "or"):
            return "- "
        both_are_words = min(len(head), len(tail)) > 3 and head in self._words and tail in self._words
        in_compound = tail in self._words and ("-" in token or after[len(tail) :].startswith("-"))
        return "-" if f"{head}-{tail}" in self._words or both_are_words or in_compound else ""
