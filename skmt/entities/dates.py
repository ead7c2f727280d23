"""The dates that a text names, and the one with which a letter or a news story opens."""

import calendar
import re
from collections.abc import Iterator
from typing import NamedTuple

_NAMES = """
january jan januar janvier enero; february feb februar février febrero; march mar märz mars marzo;
april apr avril abril; may mai mayo; june jun juni juin junio; july jul juli juillet julio; august aug août agosto;
september sep sept septembre septiembre; october oct oktober okt octobre octubre; november nov novembre noviembre;
december dec dezember dez décembre diciembre
"""
_MONTHS = {name: number for number, names in enumerate(_NAMES.split(";"), 1) for name in names.split()}
_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})\.?"
_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_YEAR = re.compile(r"[12](?<![\w$£€¥#][12])\d{3}(?!\d|[.,]\d|%)")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_ISO = re.compile(r"([-/])(\d\d)(?:\1(\d\d))?(?![\d/-])")
_BEFORE = re.compile(
    rf"""\b(?: (?:(?P<day>\d\d?){_ORDINAL}[\s-]+(?:(?:day\s+)?of\s+|de\s+)?)? {_MONTH}
               (?:\s+(?P<later_day>\d\d?){_ORDINAL})? (?:,\s*|[\s-]+) (?:(?:of|de)\s+)?
             | (?<![./-])(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)(?P=mark)
         )$""",
    re.VERBOSE | re.IGNORECASE,
)
_CUE = re.compile(r"\b(?:in|since|from|until|till|by|year|between|before|after|seit|jahre?|en|depuis)\s+$", re.I)
_NO_YEAR_BEFORE = re.compile(r"(?:\d[-.,:]|\b(?:no|nr|room|suite|box|ext|page|pp?|[A-Z]{2}\d*)\.?[ -]?|[$£€¥#] )$")
_NO_YEAR_AFTER = re.compile(
    r"[a-z]|-\d{3}(?!\d)|\s*(?:(?:k?m|kg|mw|gw|mln|dlrs|pct|hrs|gmt|est|edt|cet|usd|eur|ft)\b|dollars|euros|pounds|"
    r"tonnes|tons|people|employees|workers|units|shares|miles|metres|meters|words|hours|barrels)|"
    r" (?:[A-Z]\w* ){1,2}(?:St|Street|Ave|Avenue|Road|Rd|Blvd)\b",
)
_REACH = 36
_HEAD_CHARACTERS, _HEAD_LINES = 1200, 20
_OPENING = re.compile(
    r"[\s*_#]*(?:(?:date[d]?|datum|published|posted)\s*:?[\s*]*|(?:[^\W\d_]+\.?[ -]?){1,4}+,\s*(?:den |le |am )?){0,2}"
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day )?",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"[\s*_.]*$|\s*(?:\([\w /]{2,20}\))?\s*(?:[—–]|--?\s)")
_SHORTEST_LETTER = 40


class NamedDate(NamedTuple):
    start: int
    end: int
    value: str
    """YYYY, YYYY-MM or YYYY-MM-DD."""


def dates_in(text: str, language: str = "en") -> Iterator[NamedDate]:
    """Of 3/4/2019 in English only the year is sure. A day without a year is not taken."""
    for match in _YEAR.finditer(text):
        (start, end), year = match.span(), int(match[0])
        before = text[max(start - _REACH, 0) : start]
        if year > 2199:
            continue
        iso = _ISO.match(text, end)
        # 2007-08 is two years more often than it is a month.
        if iso and (iso[3] or int(iso[2]) != (year + 1) % 100) and (value := _value(year, iso[2], iso[3])):
            yield NamedDate(start, iso.end(), value)
        elif (lead := _lead(before)) and (value := _dated(year, lead, language)):
            yield NamedDate(start - len(lead[0]), end, value)
        elif not _NO_YEAR_AFTER.match(text, end) and (
            _CUE.search(before[-10:]) or (1900 <= year < 2040 and not _NO_YEAR_BEFORE.search(before[-8:]))
        ):
            yield NamedDate(start, end, match[0])


def _lead(before: str) -> re.Match[str] | None:
    # The pattern is slow, and most years follow no month.
    may_match = before[-2:-1].isdigit() or not _MONTHS.keys().isdisjoint(_LETTERS.findall(before.lower()))
    return _BEFORE.search(before) if may_match else None


def _dated(year: int, lead: re.Match[str], language: str) -> str:
    if lead["month"]:
        return _value(year, _MONTHS.get(lead["month"].lower(), 0), lead["later_day"] or lead["day"])
    day, month = int(lead["first"]), int(lead["second"])
    if lead["mark"] != "." and language in ("en", "und") and day != month:
        if max(day, month) <= 12:
            return str(year)
        month, day = sorted([day, month])
    return _value(year, month, day)


def _value(year: int, month: int | str, day: int | str | None) -> str:
    """Empty if the calendar has no such date."""
    if not 1 <= int(month) <= 12 or (day is not None and not 1 <= int(day) <= calendar.monthrange(year, int(month))[1]):
        return ""
    return f"{year}-{int(month):02}" + ("" if day is None else f"-{int(day):02}")


def dateline(text: str) -> str:
    """The one day near the top that has a line to itself, perhaps after a place, or that opens a news story."""
    head, found = text[:_HEAD_CHARACTERS], set()
    for start, end, value in dates_in(head, "und") if len(text) >= _SHORTEST_LETTER else ():
        if len(value) == len("YYYY-MM-DD") and sum(map(bool, head[:start].split("\n"))) <= _HEAD_LINES:
            line = head.rfind("\n", 0, start) + 1
            if _OPENING.fullmatch(head, line, start) and _CLOSING.match(text[end : end + 40].partition("\n")[0]):
                found.add(value)
    return found.pop() if len(found) == 1 else ""
