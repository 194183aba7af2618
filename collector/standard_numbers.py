"""ISBNs and ISSNs in text. One whose check digit is wrong is passed over."""

import re

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
_QUALIFIER = r"[^\d]{0,24}?"  # as in "ISBN (paperback): "
_ISBN = re.compile(
    rf"ISBN(?:[- ]?1[03]\b)?{_QUALIFIER}(97[89](?:[- ]?\d){{10}}|\d(?:[- ]?\d){{8}}[- ]?[\dX])(?!\d)"
    r"|(?<![\w/.-])(97[89](?:-?\d){10})(?!\d)",
    re.IGNORECASE,
)
_ISSN = re.compile(
    rf"ISSN{_QUALIFIER}(\d{{4}} ?-? ?\d{{3}}[\dX])(?!\d)"
    r"|(?<![\w/.-])(\d{4}-\d{3}[\dX])/ ?[$©]",  # the start of a copyright clearance code
    re.IGNORECASE,
)


def isbn_in(text: str) -> str | None:
    """Without hyphens. One of ten digits must be labelled, or one number in eleven would pass for it."""
    return next(filter(_checks, _numbers(_ISBN, text)), None)


def issn_in(text: str) -> str | None:
    number = next(filter(_checks, _numbers(_ISSN, text)), None)
    return number and f"{number[:4]}-{number[4:]}"


def _numbers(pattern: re.Pattern[str], text: str) -> list[str]:
    return [re.sub("[- ]", "", "".join(groups)).upper() for groups in pattern.findall(text.translate(_DASHES))]


def _checks(number: str) -> bool:
    digits = [10 if digit == "X" else int(digit) for digit in number]
    if len(digits) == 13:
        return (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0
    return any(digits) and sum(weight * digit for weight, digit in enumerate(reversed(digits), 1)) % 11 == 0
