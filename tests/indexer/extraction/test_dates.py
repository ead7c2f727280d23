import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.extraction.dates import iso_date

FIFTH_OF_MARCH = [
    *("2024-03-05", "2024/3/5", "2024-03-05T23:30:00-08:00", "20240305", "D:20240305101500+01'00'", "2024年3月5日"),
    *("5.3.2024", "05.03.2024 10:15", "5 March 2024", "March 5th, 2024 at 10:15 pm", "5-MAR-2024", "5. März 2024"),
    *("Tue, 05 Mar 2024 10:15:00 +0100", "Tue Mar  5 10:15:00 2024", "5 de marzo de 2024", "2024:03:05 10:15:00"),
    *("1709640000", "1709640000000"),
]


@pytest.mark.parametrize("spelling", FIFTH_OF_MARCH)
def test_usual_spellings(spelling):
    assert iso_date(spelling) == "2024-03-05"


@pytest.mark.parametrize(
    "spelling", ["05/03/2024", "5-3-2024", "05/03/24", "2024-02-30", "soon", "", "0001-01-01", "1970-01-01T00:00:00Z"]
)
def test_no_date_is_guessed(spelling):
    assert iso_date(spelling) == ""


def test_slashes_are_read_when_only_one_order_fits():
    assert iso_date("13/03/2024") == iso_date("3/13/2024") == "2024-03-13"


def test_a_year_or_month_stands_for_its_first_day():
    assert iso_date("1970") == iso_date("January 1970") == iso_date("1970-01") == "1970-01-01"


@given(st.dates(datetime.date(1981, 1, 1), datetime.date(2100, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%c"]))
def test_written_dates_come_back(day, pattern):
    assert iso_date(day.strftime(pattern)) == day.isoformat()


@given(st.text("0123456789-/.: MayD"))
def test_the_result_is_a_date_or_nothing(spelling):
    found = iso_date(spelling)
    assert not found or datetime.date.fromisoformat(found).isoformat() == found
