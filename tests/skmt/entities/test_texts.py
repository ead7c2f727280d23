"""Dates in a text, and what a mail only quotes."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.errors import SkmtError
from skmt.entities.dates import dateline, dates_in
from skmt.entities.quoting import divided, own_spans
from skmt.search.entities.batch import list_lines
from skmt.search.planning.lines import checked_lines

LETTER = "\n\nDear Sir,\n\nThank you for the apples, which arrived safely."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on 3 March 2019, or March 4th, 2019", "2019-03-03 2019-03-04"),
        ("the 1st of Sept. 1939 and 05-Jan-2001", "1939-09-01 2001-01-05"),
        ("am 3. März 2019, le 1er août 2020, 5 de mayo de 1862", "2019-03-03 2020-08-01 1862-05-05"),
        ("2019-03-05T10:00, 2019-03, 31.12.1999, 12/31/1999", "2019-03-05 2019-03 1999-12-31 1999-12-31"),
        ("on 3/4/2019, and on 30 February 2019", "2019 2019"),
        ("in 1492, the 1986 profit, the 2007-08 season, May 1987", "1492 1986 2007 1987-05"),
        ("$2000, 1999.50, 2,000, 1987 tonnes, room 2010, 555-1999, 19870, 1400 Smith Street, A2019", ""),
    ],
)
def test_dates_are_read_as_precisely_as_they_are_sure(text, expected):
    assert [each.value for each in dates_in(text)] == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Apex Ltd\n1 High Street\n\nMarch 3, 2019" + LETTER, "2019-03-03"),
        ("Berlin, den 14.02.1998" + LETTER, "1998-02-14"),
        ("Memo\nDate: Monday, 4 March 2019" + LETTER, "2019-03-04"),
        ("LONDON, March 3, 1987 (Reuters) - Prices of tin rose sharply today.", "1987-03-03"),
        ("The war began on 1 September 1939." + LETTER, ""),
        ("Born: 3 March 1950" + LETTER, ""),
        ("3 March 2019\n4 March 2019" + LETTER, ""),
        ("03/04/2019" + LETTER, ""),
    ],
)
def test_only_a_plain_dateline_dates_a_text(text, expected):
    assert dateline(text) == expected


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Yes.\n\nOn Monday, Ann wrote:\n> Is it?\n\nAnd no.\n> Or not?", "Yes. And no."),
        ("Yes.\n-----Original Message-----\nFrom: Ann\nSubject: It\n\nIs it?", "Yes."),
        ("Yes.\n\nFrom: Ann\nSent: Monday\nTo: Tom\n\nIs it?", "Yes."),
        ("Yes.\n\nAnn Roe\n05/04/2001 06:00 PM\nTo: Tom\nSubject: It\n\nIs it?", "Yes."),
        ("Yes.\n-- \nAnn Roe, Apex Ltd", "Yes."),
        ("Yes.\n\nKind regards,\nAnn Roe\nApex Ltd\n", "Yes."),
        ("Yes.\n\nThis e-mail is confidential, and is for its addressee.", "Yes."),
        ("FYI\n---------- Forwarded message ----------\nFrom: Ann\nSubject: It\n\nIs it?", "FYI Is it?"),
        ("Thanks,\nthe figures were right.", "Thanks, the figures were right."),
    ],
)
def test_the_senders_own_words(text, own):
    assert divided(text, own_spans(text))[0].split() == own.split()


def test_a_long_chain_of_empty_forwards_takes_linear_time():
    text, before = "-- Forwarded by e\nSubject: d\n\n" * 20_000 + "Is it?", time.process_time()
    assert divided(text, own_spans(text))[0].split() == ["Is", "it?"]
    assert time.process_time() - before < 3


_PIECES = ["> a", "b", "", "-- ", "Thanks", "From: c", "Subject: d", "-- Forwarded by e", "On Monday, f wrote:"]


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("\n".join))
def test_each_character_keeps_its_place_in_one_of_the_two_parts(text):
    own, rest = (part.ljust(len(text)) for part in divided(text, own_spans(text)))
    assert [(first + second).strip() for first, second in zip(own, rest, strict=True)] == list(map(str.strip, text))


@pytest.mark.parametrize(
    "table",
    [
        'Ann Lee\n"Okafor, Tom"\n',
        'Ann Lee,\n"Okafor, Tom",\n',
        'name\nAnn Lee\n"Okafor, Tom"\n',
        "Name\nAnn\xa0Lee\nOkafor, Tom\n",
        'id,name,born\n1,Ann Lee,1970\n2,"Okafor, Tom",1980\n',
        'Sanctions\n\n"Full name";"Born"\r\n"Ann Lee";"1970"\r\nOkafor, Tom;1980\r\n',
        "born\tname\n1970\tAnn Lee\n1980\tOkafor, Tom\n",
    ],
)
def test_a_table_gives_its_names(table):
    assert checked_lines(list_lines(table.encode(), "list.csv")) == ["Ann Lee", "Okafor, Tom"]


@pytest.mark.parametrize(
    ("text", "file"), [("Ann Lee,1970", "a.csv"), ("Ann Lee;1970", "a.csv"), ("Ann Lee\t1970", "")]
)
def test_columns_without_a_heading_are_refused(text, file):
    with pytest.raises(SkmtError, match=r"Ann Lee.*several columns"):
        checked_lines(list_lines(text.encode(), file))
