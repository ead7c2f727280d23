"""Dates as files spell them, to YYYY-MM-DD."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache

_YEAR_FIRST = re.compile(r"(?:D:)?(\d{4})(?:\s?[-/.:年]\s?(\d\d?)\s?[-/.:月]\s?(\d\d?)(?!\d)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)\s?([-/.])\s?(\d\d?)\s?\2\s?(\d{4})(?!\d)")
_YEAR_MONTH = re.compile(r"(\d{4})(?:[-/](\d\d?))?")
_TIMESTAMP = re.compile(r"(\d{9}|1\d{9})(?:\d{3}|\.\d+)?")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s?(?:[ap]m)?\s?(?:[+-]\d\d:?\d\d)?")
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart mrz",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_PLACEHOLDERS = {"1601-01-01", "1899-12-30", "1899-12-31", "1904-01-01", "1970-01-01", "1980-01-01"}
"""Day zero of common clocks, which programs write, with a time of day, when they know no date."""


def iso_date(spelling: str) -> str:
    """Empty if there is no date or two readings of it. A bare year or month stands for its first day."""
    spelling = spelling.strip()[:100]
    with suppress(ValueError):
        if bare := _YEAR_MONTH.fullmatch(spelling):
            return _checked(date(int(bare[1]), int(bare[2] or 1), 1))
        day = _checked(_parse(spelling))
        return "" if day in _PLACEHOLDERS and (":" in spelling or spelling.isdigit()) else day
    return ""


def _checked(day: date) -> str:
    return day.isoformat() if 1000 <= day.year < 2200 else ""


def _parse(spelling: str) -> date:
    if stamp := _TIMESTAMP.fullmatch(spelling):
        return datetime.fromtimestamp(int(stamp[1]), UTC).date()
    if found := _YEAR_FIRST.match(spelling):
        return date(*(int(part) for part in found.groups() if part))
    if found := _YEAR_LAST.search(spelling):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        # Every country that writes dots puts the day first.
        if found[2] == "." or first > 12 or first == second:
            return date(year, second, first)
        if second > 12:
            return date(year, first, second)
        raise ValueError("day and month could be either way round")
    return _parse_words(_CLOCK.sub(" ", spelling.lower()))


def _parse_words(spelling: str) -> date:
    months = [_months()[word] for word in re.findall(r"[^\W\d_]+", spelling) if word in _months()]
    numbers = re.findall(r"\d+", spelling)
    years = [int(number) for number in numbers if len(number) == 4]
    days = [int(number) for number in numbers if len(number) <= 2]
    if not months or len(years) != 1 or len(days) > 1:
        raise ValueError("not one date")
    # A weekday comes before the month, and "mar." is Tuesday in French and Spanish.
    return date(years[0], months[-1], days[0] if days else 1)


@cache
def _months() -> dict[str, int]:
    """Names, and their abbreviations to three and four letters."""
    months = {
        name[:length]: number
        for number, names in enumerate(_MONTH_NAMES, 1)
        for name in names.split()
        for length in (3, 4, None)
    }
    del months["jui"]  # juin or juillet
    return months
