"""The conditions for fields that only select documents: source, type, date, size, folder and the labels."""

import os

from ontology.text.tokens import fold
from skmt.search import conditions as c
from skmt.search.index.values import LANGUAGES, Interval, date_interval, folder_terms, size_interval, term_key
from skmt.search.planning.mail import mail_condition
from skmt.search.planning.remarks import label_condition, note_condition
from skmt.search.query import MAIL_FIELDS
from skmt.search.view import View

SPELLINGS = {
    **dict.fromkeys(("date", "modified", "mentions"), "Write a date as 2024, 2024-05, 2024-05-31, >2020 or 2020..2024"),
    "thread": "Write a mail's number, as in thread:12",
    "has": "Write has:attachment",
    "size": "Write a size as >1MB, <=500KB or 10KB..2MB",
    "id": "Write documents' numbers as 12 or 12,40",
}
"""For the fields whose values can be malformed."""


def filter_condition(view: View, field: str, value: str) -> c.Condition | None:
    """None if the value makes no sense for the field."""
    if field in MAIL_FIELDS:
        return mail_condition(view, field, value)
    match field:
        case "mentions":
            interval = date_interval(value.strip())
            return named_dates(view, interval) if interval else None
        case "has":
            return c.Term(c.LABEL, "has:attachment") if value.lower() in ("attachment", "attachments") else None
        case "date" | "modified" | "size":
            interval = (size_interval if field == "size" else date_interval)(value.strip())
            return c.Between(field, *interval) if interval else None
        case "id":
            ids = value.split(",")
            return c.Among(tuple(map(int, ids))) if all(id.isdecimal() and len(id) < 19 for id in ids) else None
        case "label":
            return label_condition(view, value)
        case "note":
            return note_condition(view, value)
        case "term":
            return c.Term(c.TERM, term_key(value))
        case "folder":
            terms = folder_terms(_expanded(value.partition("://")[2] or value))
            return c.Phrase(c.FOLDER, tuple(terms)) if terms[1:] else c.Term(c.FOLDER, "".join(terms))
    return c.any_of(*(c.Term(c.LABEL, label) for label in _labels(view, field, value)))


def named_dates(view: View, interval: Interval) -> c.Condition:
    """The years, months and days that lie wholly within it, each by its broadest term."""
    low, high = interval
    shared_start = str(low // 10_000) if low // 10_000 == high // 10_000 else ""
    periods = ((term, date_interval(term)) for term, _ in view.reader.vocabulary(c.DATES, shared_start))
    inside = {term for term, period in periods if period and low <= period[0] and period[1] <= high}
    return c.any_of(*(c.Term(c.DATES, term) for term in sorted(inside) if term[:-3] not in inside))


def _labels(view: View, field: str, value: str) -> list[str]:
    """The value itself if the collection has it, else those that the person may have meant."""
    known, wanted = view.index.labels(field), fold(value.strip())
    found = [value] if value in known else [each for each in known if fold(each) == wanted]
    if found or not wanted:
        return [f"{field}:{each}" for each in found]
    if field == "type":
        return [f"extension:{wanted.lstrip('*.')}"]
    if field == "lang":
        language = wanted.replace("_", "-").partition("-")[0]
        found = [code for code in known if language in (code, fold(LANGUAGES.get(code, "")))]
    elif field == "source":
        path = os.path.normpath(_expanded(value))
        found = [each for each in known if each == path] or [each for each in known if wanted.rstrip("/") in fold(each)]
    else:
        found = [each for each in known if fold(each.rpartition("/")[2]) == wanted]
    return [f"{field}:{each}" for each in found]


def _expanded(path: str) -> str:
    return os.path.expanduser("~") + path[1:] if path == "~" or path.startswith(("~/", "~\\")) else path
