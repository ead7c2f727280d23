"""The documents of a result set over time: by their own dates, or by the dates that they name."""

import calendar
from itertools import accumulate
from typing import Literal

from skmt.search import conditions as c
from skmt.search.answers.facets import MOST_BARS, Facet, histogram
from skmt.search.entities.listing import selected
from skmt.search.planning.filters import named_dates
from skmt.search.query import clause
from skmt.search.results import FacetValue, Mode
from skmt.search.view import View

Dating = Literal["date", "mentions"]
_ALL = 100_000
_STRAY = 0.03
"""The share of dates at each end that may be left out, so that a few wrong ones do not squeeze the rest into a bar."""


def timeline(view: View, query: str = "", by: Dating = "date", mode: Mode = "auto") -> Facet:
    """In order, with its gaps. A document counts in each period that it names. Stray years share a bar at each end."""
    condition = selected(view, query, mode)
    if by == "date":
        labels = view.reader.facets(condition, {c.LABEL: _ALL})[c.LABEL]
        counts = {label[5:]: n for label, n in labels if label.startswith("year:")}
    else:
        counts = dict(view.reader.facets(condition, {c.DATES: _ALL})[c.DATES])
    if not counts:
        return ()
    years = {int(key): count for key, count in sorted(counts.items()) if "-" not in key}
    first, last = _main_years(years)
    if by == "date":
        within = c.all_of(condition, selected(view, clause(by, f"{first:04}..{last:04}")))
        bars = histogram(view, within, {str(year): n for year, n in years.items() if first <= year <= last})
    else:
        bars = _named_periods(view, condition, counts, first, last)

    def rest(key: str, label: str) -> Facet:
        count = view.reader.count(c.all_of(condition, selected(view, clause(by, key))))
        return (FacetValue(key, label, count, clause(by, key)),)

    before = rest(f"..{first - 1:04}", f"Before {first}") if min(years) < first else ()
    return before + bars + (rest(f"{last + 1:04}..", f"After {last}") if max(years) > last else ())


def _main_years(years: dict[int, int]) -> tuple[int, int]:
    """The first and last, without strays at an end where they would stretch the span by more than its length."""
    total, order = sum(years.values()), list(years)
    first = next(year for year, n in zip(order, accumulate(years.values()), strict=True) if n > _STRAY * total)
    last = next(year for year, n in zip(order, accumulate(years.values()), strict=True) if n >= (1 - _STRAY) * total)
    reach = last - first + 1
    return (first if first - order[0] > reach else order[0]), (last if order[-1] - last > reach else order[-1])


def _named_periods(view: View, condition: c.Condition, counts: dict[str, int], first: int, last: int) -> Facet:
    if last - first < MOST_BARS // 12 and any(len(each) > 4 for each in counts):
        months = [(year, month) for year in range(first, last + 1) for month in range(1, 13)]
        periods = {f"{year}-{month:02}": f"{calendar.month_abbr[month]} {year}" for year, month in months}
    elif last - first < MOST_BARS:
        periods = {str(year): str(year) for year in range(first, last + 1)}
    else:
        step = next(step for step in (5, 10, 50) if last // step - first // step < MOST_BARS)
        starts = range(first // step * step, last + 1, step)
        ranges = [(max(year, first), min(year + step - 1, last)) for year in starts]
        periods = {f"{low}..{high}": f"{low}–{high}" for low, high in ranges}
        spans = [named_dates(view, (low * 10_000 + 101, high * 10_000 + 1231)) for low, high in ranges]
        counts = dict(zip(periods, view.reader.counts(spans, condition), strict=True))
    return tuple(FacetValue(key, label, counts.get(key, 0), clause("mentions", key)) for key, label in periods.items())
