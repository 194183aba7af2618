"""Dates as people and programs spell them, turned into ISO 8601."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone

_MONTH_NAMES = (  # English, German, French, Spanish, Italian, Portuguese and Dutch, without accents
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|del)\b|[年月日]")
_TIME = re.compile(
    r"(?:t|\s)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?\s?(?P<half>[ap]m)?\s?"
    r"(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?$"
)
_LONGEST = 80
_NOT_A_DATE = "is not a date; write it as 2020-05-17, 2020-05 or 2020"


class BadDateError(Exception):
    """The message completes a sentence that begins with the text."""


def iso_date(text: str) -> str:
    """The date as far as the text gives it. A time is moved to UTC, and taken as UTC if it names no zone."""
    if len(text) > _LONGEST:
        raise BadDateError(_NOT_A_DATE)
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.lower().strip()) if not unicodedata.combining(c))
    clock = _TIME.search(plain)
    try:
        parts = _year_month_day(plain[: clock.start()] if clock else plain)
        day = date(*(*parts, 1, 1)[:3])
        if clock and len(parts) == 3:
            return datetime.combine(day, _time(clock)).astimezone(UTC).isoformat().replace("+00:00", "Z")
    except (ValueError, OverflowError):
        raise BadDateError(_NOT_A_DATE) from None
    return "-".join(day.isoformat().split("-")[: len(parts)])


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    zone = timezone(-offset if clock["sign"] == "-" else offset)
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)


def _year_month_day(text: str) -> tuple[int, ...]:
    text = _FILLER.sub(" ", _WEEKDAY.sub("", text))
    if re.fullmatch(r"\d{8}", text):
        return int(text[:4]), int(text[4:6]), int(text[6:])
    numbers, names = re.findall(r"\d+", text), re.findall(r"[^\W\d]+", text)
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) <= 2]
    if not years and len(rest) + len(names) == 3 and (not names or _month(names[0])):
        raise BadDateError("lacks a four-digit year; write it as 2020-05-17")
    if len(years) != 1 or len(rest) != len(numbers) - 1 or len(names) > 1 or len(names) + len(rest) > 2:
        raise BadDateError(_NOT_A_DATE)
    year = int(years[0])
    if names:
        return year, _month(names[0]), *rest
    if len(rest) < 2 or numbers[0] == years[0]:
        return year, *rest
    return year, *_month_and_day(year, rest[0], rest[1], dotted="." in text)


def _month(name: str) -> int:
    months = {number for full, number in _MONTHS.items() if len(name) >= 3 and full.startswith(name)}
    if len(months) != 1:
        raise BadDateError(_NOT_A_DATE)
    return months.pop()


def _month_and_day(year: int, first: int, second: int, dotted: bool) -> tuple[int, int]:
    if second > 12:
        return first, second
    if first > 12 or first == second or dotted:  # those who write dates with dots put the day first
        return second, first
    raise BadDateError(
        f"is ambiguous; write {year}-{first:02}-{second:02} or {year}-{second:02}-{first:02} (year, month, day)"
    )
