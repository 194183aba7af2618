"""The numbers of headings, and which of a document's numbered lines count on from each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_CHINESE = "一二三四五六七八九十"
_DIVISION = re.compile(
    r"(?:(?P<part>part|book|teil|partie|parte)|(?P<appendix>appendix|anhang|annexe?|anexo)"
    r"|chapter|kapitel|chapitre|cap[ií]tulo|capitolo|hoofdstuk|глава)"
    rf"\s+(?P<count>\d{{1,3}}|(?-i:[IVXL]+|[A-Z])|{'|'.join(_SPELLED)})\b(?!\.\d)[\s.:—–-]*"
    rf"|第\s*(?P<chinese>[\d{_CHINESE}]{{1,3}})\s*[章节節]\s*",
    re.IGNORECASE,
)
_DECIMAL = re.compile(
    r"§? ?(?P<first>\d{1,2}|[A-Z](?=\.\d))(?P<others>(?:\. ?\d{1,2}(?![^\W_]{2}))*)(?:[.)]? \|? ?|\.(?=[^\W\d]))"
)
_LETTERED = re.compile(r"(?:(?P<roman>[IVX]{1,5})\.|(?P<letter>[A-Z])\.) ")
_LOOK_BACK = 60


@dataclass(frozen=True, slots=True)
class Number:
    parts: tuple[int, ...]
    """Letters count from 101, as appendices come after the numbered sections."""
    length: int
    """Of its text, with the space after it."""
    scheme: str = "decimal"
    """Or `roman`, `letter`, `part`, `chapter`, `appendix`."""

    @property
    def is_named(self) -> bool:
        return self.scheme in ("part", "chapter", "appendix")


def number_of(heading: str) -> Number | None:
    if match := _DIVISION.match(heading):
        scheme = "part" if match["part"] else "appendix" if match["appendix"] else "chapter"
        return Number((_value(match["count"] or match["chinese"], scheme != "appendix"),), match.end(), scheme)
    if match := _DECIMAL.match(heading):
        parts = (_value(match["first"], roman=False), *map(int, re.findall(r"\d+", match["others"])))
        return Number(parts, match.end())
    if match := _LETTERED.match(heading):
        scheme = "roman" if match["roman"] else "letter"
        return Number((_value(match[scheme], scheme == "roman"),), match.end(), scheme)
    return None


def unnumbered(heading: str) -> str:
    number = number_of(heading)
    return heading[number.length :] if number else heading


def _value(count: str, roman: bool) -> int:
    if count.isdecimal():
        return int(count)
    if count.lower() in _SPELLED:
        return _SPELLED.index(count.lower()) + 1
    if roman and set(count) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in count]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    if count[0] in _CHINESE:
        return sum(_CHINESE.find(digit) + 1 for digit in count)
    return 101 + ord(count[0]) - ord("A")


def longest_count(numbers: Sequence[Number], weights: Sequence[float]) -> set[int]:
    """The positions of the heaviest subsequence in which each number can follow the one before."""
    best: list[tuple[float, int | None]] = []
    for position, (number, weight) in enumerate(zip(numbers, weights, strict=True)):
        earlier = range(position - 1, max(position - _LOOK_BACK, 0) - 1, -1)
        followed = (other for other in earlier if _can_follow(numbers[other].parts, number.parts))
        before = max(followed, key=lambda other: best[other][0], default=None)
        best.append((weight + (0 if before is None else best[before][0]), before))
    chain: set[int] = set()
    last = max(range(len(best)), key=lambda position: best[position][0], default=None)
    while last is not None:
        chain.add(last)
        last = best[last][1]
    return chain


def _can_follow(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """Allows for one heading that was missed in between."""
    for depth, part in enumerate(after):
        old = before[depth] if depth < len(before) else 0
        if part != old:
            steps_on = 0 < part - old <= 2 or (part == 101 and old < 100)
            return steps_on and all(deeper <= 1 for deeper in after[depth + 1 :])
    return False
