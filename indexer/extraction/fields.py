"""Metadata from named fields, as people write them in JSON records and front matter."""

from collections.abc import Mapping, Sequence
from typing import Any

from indexer.extraction.dates import iso_date
from indexer.extraction.reading import Findings

_TITLE = ("title", "headline", "subject", "name")
_AUTHOR = ("author", "authors", "creator", "creators", "byline")
_DATE = ("date", "published", "datepublished", "publishedat", "publishdate", "publisheddate", "publicationdate")
_OTHER_DATES = ("pubdate", "issued", "created", "createdat", "timestamp", "year")
_LANGUAGE = ("language", "lang")
_KEYWORDS = ("keywords", "tags", "subjects")
_SUMMARY = ("subtitle", "abstract", "summary", "description")


def by_plain_name(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields under names that ignore case and separators: `Publish_Date` is `publishdate`."""
    return {name.lower().replace("_", "").replace("-", "").replace(" ", ""): value for name, value in fields.items()}


def is_metadata(name: str) -> bool:
    return name in _TITLE + _AUTHOR + _DATE + _OTHER_DATES + _LANGUAGE + _KEYWORDS + _SUMMARY


def first_field(fields: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    """The values of the first of these fields that has any."""
    for name in names:
        if name in fields and (values := _strings(fields[name])):
            return values
    return []


def findings_from_fields(fields: Mapping[str, Any], *, text: str, title: str = "") -> Findings:
    """`title` is used when the fields have none. A summary that the text lacks is put before it."""
    fields = by_plain_name(fields)
    summaries = ["\n\n".join(_strings(fields[name])) for name in _SUMMARY if name in fields]
    dates = (iso_date(date) for name in _DATE + _OTHER_DATES for date in _strings(fields.get(name)))
    return Findings(
        text="\n\n".join([*(summary for summary in summaries if summary not in text), text]),
        title=" ".join(first_field(fields, _TITLE)) or title,
        author="; ".join(first_field(fields, _AUTHOR)),
        date=next(filter(None, dates), ""),
        language="".join(first_field(fields, _LANGUAGE)[:1]),
        keywords=first_field(fields, _KEYWORDS),
    )


def _strings(value: Any) -> list[str]:
    if value is None:
        return []
    values = value if isinstance(value, list) else [value]
    values = [_named_value(each) if isinstance(each, dict) else each for each in values]
    # A value that differs from itself is NaN, which pandas writes for an empty cell.
    return [_spelled(each) for each in values if type(each) in (str, int, float) and each == each and str(each).strip()]


def _spelled(value: str | float) -> str:
    # pandas turns a column of ids or years into floats as soon as one cell is empty.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _named_value(fields: dict[str, Any]) -> Any:
    """What an object such as an author or a MongoDB id stands for."""
    return next((fields[name] for name in ("name", "text", "rendered", "$oid", "$date") if name in fields), None)
