"""Numbers, umlauts, file names, typos and patterns: what people type finds what documents print."""

from hypothesis import given
from hypothesis import strategies as st

from tests.skmt.search.library import Paper, marked

FIAT, DECREE = "wiki:Fiat", "wn:decree.n.01"


def assert_found(library, cases):
    assert {query: library.found(query) for query in cases} == {query: set(own.split()) for query, own in cases.items()}


def test_a_number_is_found_however_it_is_grouped(library):
    library.add(
        phone="Call 0161 496 0000 today.",
        glued="Ring 02079460123, or pay to GB29NWBK60161331926819.",
        iban="Pay to DE89 3704 0044 0532 0130 00 now.",
        amount="It cost $3,400.25 in 1987, and 1,250,000 later.",
        plain="It cost 7800.50, then 1,987 more, then 34,002.5.",
        invoice="Invoice RE0088213 is due.",
        other="Invoice 10088213 is paid.",
    )
    assert_found(library, {
        "01614960000": "phone", "0161 496 0000": "phone", "0161-4960000": "phone", "01614960001": "",
        "020 7946 0123": "glued", '"020 7946 0123"': "glued", "GB29 NWBK 6016 1331 9268 19": "glued",
        "DE89370400440532013000": "iban", "3400.25": "amount", "3400,25": "amount", "1250000": "amount",
        "7,800.50": "plain", "1987": "amount", "1,987": "plain", "0088213": "invoice", "RE0088213": "invoice",
    })  # fmt: skip
    assert marked(library.searcher.search("0088213").hits[0]) == ["RE0088213"]
    assert marked(library.searcher.search("01614960000").hits[0]) == ["0161 496 0000"]


@given(st.lists(st.text("0123456789", min_size=2, max_size=5), min_size=3, max_size=5))
def test_any_grouping_of_a_code_is_found_without_its_spaces(automatic, groups):
    automatic.add(code=f"Account XY12 {' '.join(groups)} is open.")
    assert automatic.found("XY12" + "".join(groups)) == {"code"}


def test_marks_that_people_leave_out_are_not_needed(library):
    library.add(
        city="The treaty of Münster was signed by a poet.",
        spelled="Herr Mueller keeps a pot and a Feuerlöscher.",
        province="Munster is in Ireland.",
        hebrew="שָׁלוֹם עֲלֵיכֶם",
        arabic="زار أَحْمَد مدينة الإسكندرية",
    )
    assert_found(library, {
        "Muenster": "city", '"of muenster"': "city", "Munster": "city province", "Müller": "spelled", "poet": "city",
        "feuerloescher": "spelled", "שלום": "hebrew", "احمد": "arabic", "الاسكندرية": "arabic", "أحمد": "arabic",
    })  # fmt: skip
    assert marked(library.searcher.search("Muenster").hits[0]) == ["Münster"]


def test_a_file_is_found_by_the_words_of_its_name_and_its_folders(library):
    library.add({"GasBill2022.pdf": "Amount due.", "Car%20Insurance/scan1.pdf": "The policy ends.", "c": "A policy."})
    assert_found(library, {
        "gas bill": "GasBill2022.pdf", '"gas bill" 2022': "GasBill2022.pdf", "gasbill2022": "GasBill2022.pdf",
        "insurance policy": "Car%20Insurance/scan1.pdf", "papers": "",
    })  # fmt: skip


def test_near_spellings_and_endings(library):
    library.add(a="Mr Volchenko left.", b="Frau Woltchenko came.", c=Paper("Shevchenko scored.", author="Marchenko"))
    library.add(d="A volcano.")
    assert_found(library, {
        "Volchenko~": "a b", "Volchenko~1": "a", "*chenko": "a b c", "*chenko -*tchenko": "a c", "*olc*": "a d",
        "author:*archenko": "c", "*archenko": "", "*xyz": "", "qqqq~": "",
    })  # fmt: skip
    assert marked(library.searcher.search("Voltchenko~ came").hits[0]) == ["Woltchenko", "came"]


def test_a_typo_that_one_document_shares_points_to_the_common_spelling(library):
    library.add({f"{n}": f"The government drinks coffee, part {n}." for n in range(12)}, x="A goverment toffee.")
    results = library.searcher.search("goverment")
    assert (results.total, results.correction) == (1, "government")
    assert library.searcher.search("toffee").correction is None


def test_a_typo_in_a_question_is_read_as_meant_and_a_real_word_is_not(library):
    library.add(air="Ryanair orders planes.", other="The bakery orders flour in towels.")
    results = library.searcher.search("what is ryaniar doing?", mode="meaning")
    assert library.ranked("what is ryaniar doing?", mode="meaning")[0] == "air" and "ryanair" in results.notes[0]
    assert not library.searcher.search("who builds the towers?", mode="meaning").notes


def test_completions_know_the_collection_s_words_and_terms(library):
    library.add({f"{n}": Paper(f"The p53 pathway in study {n}.", terms=("p53 pathway",)) for n in range(3)}, x="p53")
    found = [(each.label, each.documents, each.query) for each in library.searcher.suggest("p53")]
    assert found[:2] == [("p53", 4, "p53"), ("p53 pathway", 3, '"p53 pathway"')]
    assert "study" not in [each.label for each in library.searcher.suggest("stud") if not each.id]


def test_a_capital_chooses_the_name(library):
    library.add(cars=Paper("Fiat sells cars.", {"Fiat": FIAT}), law=Paper("Ruled by fiat.", {"fiat": DECREE}))
    assert_found(library, {"is:Fiat": "cars", "is:fiat": "law", "is:Decree": "law"})


def test_a_name_means_what_the_collection_mostly_means_by_it(library):
    lender, guy = "wn:depository_financial_institution.n.01", "wn:guy.n.01"
    library.add(river=Paper("On the bank.", {"bank": "wn:bank.n.01"}), pet=Paper("A cat.", {"cat": "wn:cat.n.01"}))
    library.add({f"{n}": Paper(f"The guy at bank {n}.", {"bank": lender, "guy": guy}) for n in range(3)})
    assert_found(library, {"is:bank": "river"})
    library.add({"3": Paper("That guy owns two banks.", {"banks": lender, "guy": guy})})
    # A guy may be called a cat, but none is here.
    assert_found(library, {"is:bank": "0 1 2 3", "is:banks": "0 1 2 3", 'is:"bank (slope)"': "river", "is:cat": "pet"})


def test_keywords_side_by_side_come_first_and_the_count_stays(library):
    library.add(apart="Oil fell. The price rose.", beside="At last the oil price rose.", other="Coal is dear.")
    assert library.ranked("oil price") == ["beside", "apart"] == library.ranked("oil price", mode="words")[::-1]
