"""What queries find, and in which order."""

from datetime import datetime

import pytest

from ontology.errors import SkmtError
from tests.skmt.search.library import ANIMAL, ASSETS, CAR, CAT, DOG, PARIS, POODLE, SEAT, TOKYO, Paper


def test_a_collection_without_an_index_is_empty(automatic):
    searcher = automatic.searcher
    assert searcher.search("is:capital oil*").total == searcher.search("why", mode="meaning").total == 0
    assert searcher.clusters(["a", "b"]).totals == (0, 0)
    assert searcher.clouds("").semantic == ()
    assert {each.documents for each in searcher.suggest("capit")} == {0}


def test_text_as_people_type_it(library):
    library.add(
        code="We write C++ daily.",
        vitamin="Take vitamin C daily.",
        mail="Write to ann@example.org, or see https://example.org/a?b=1 - it's free.",
        cafe='The CAFÉ in Japan sells a 12" pizza (large).',
        chinese="我们明天去北京大学参观。",
        thai="ฉันชอบกินข้าวผัด",
    )
    cases = {
        "C++": "code", "c": "vitamin", "write - daily": "code", "ann@example.org": "mail",
        "https://example.org/a?b=1": "mail", "cafe": "cafe", "Japan's café": "cafe", '12" pizza': "cafe",
        "(large": "cafe", "北京": "chinese", "学": "chinese", "北京大学": "chinese", "ข้าว": "thai",
    }  # fmt: skip
    assert {query: library.ranked(query) for query in cases} == {query: [name] for query, name in cases.items()}
    assert library.found("京北") == library.found("-") == library.found("???") == set()


def test_words_are_stemmed_in_each_document_s_language(library):
    library.add(de=Paper("Die Häuser stehen am Wasser.", language="de"), en="Houses stand by the Wat.")
    assert library.found("Haus") == library.found('"haus steht"  OR "häusern stehen"') == {"de"}
    assert library.found("housing") == {"en"}
    assert library.found("water") == set()


def test_a_document_is_found_by_its_name_and_title(library):
    library.add({"tax/Annual_Report%202020.pdf": Paper(), "box.zip#inner/budget.txt": Paper(title="Plans"), "c": "x"})
    assert library.found("annual report") == library.found("Annual_Report 2020.pdf") == {"tax/Annual_Report%202020.pdf"}
    assert library.found("budget") == library.found("planned") == {"box.zip#inner/budget.txt"}
    assert library.found("title:pla*") == library.found("title:=plans") == {"box.zip#inner/budget.txt"}
    assert library.found("title:=plan") == library.found("titl*") == set()


def test_a_phrase_stays_within_one_text(library):
    library.add(a=Paper("rate of oil", title="interest"), b="ends with interest", rate="rate first")
    assert library.found('"interest rate"') == set()


def test_fields(library):
    may = datetime(2024, 5, 31, 23, 59).timestamp()
    library.add(
        {
            "Tax%20Files/2020/a.docx": Paper("a", type="word", date="2020-03-01", modified=may, author="Ann O'Neil"),
            "old/Tax%20Files/b.txt": Paper("b", modified=may, language="de", source=2),
            "c": Paper("c", labels={"topic": ("Science", "Science/Biology"), "sentiment": ("positive",)}),
        }
    )
    cases = {
        'folder:"tax files"': "ab", 'folder:"/papers/Tax Files/"': "a", "folder:/old": "", "folder:tax": "",
        "type:word": "a", "type:DOCX": "a", "type:.txt": "b", "lang:German": "b", "lang:de-AT": "b",
        "source:/papers/": "ac", "source:example.org": "b", "source:nowhere": "", "author:o'neil": "a",
        "date:2024-05": "b", "modified:2024-05": "ab", "modified:>2024-05-31": "", "date:..2021": "a",
        "topic:biology": "c", "Sentiment:positive": "c", "genre:blog": "", "id:1,3": "ac",
    }  # fmt: skip
    found = {query: "".join(sorted(name.rpartition("/")[2][0] for name in library.found(query))) for query in cases}
    assert found == cases


def test_a_value_that_makes_no_sense_is_searched_as_text_and_explained(library):
    library.add(a="Release date: soon. It is quuxish.")
    for query, remedy in {"date:soon": "2024-05", "is:quuxish": "No concept"}.items():
        results = library.searcher.search(query)
        assert results.total == 1
        assert remedy in results.notes[0]


def test_concepts_by_id_and_by_name(library):
    library.add(
        paris=Paper("Paris in spring", {"Paris": PARIS}),
        tokyo=Paper("Tokyo at night", {"Tokyo": TOKYO}),
        money=Paper("raising capital", {"capital": ASSETS}),
        car=Paper("an automobile", {"automobile": CAR}),
    )
    for query in (f"is:{SEAT}", 'is:"capital (seat)"', 'is:"Capital (location)"', "is:capital.n.03"):
        assert library.found(query) == {"paris", "tokyo"}
    assert library.found(f"NOT is:{SEAT}") == {"money", "car"}
    assert library.found(f"tag:{SEAT}") == set()
    assert library.found("is:cars") == {"car"}


def test_the_title_counts_more_and_concepts_rank_by_weight(library):
    library.add(
        body=Paper("coffee and other goods", {"goods": PARIS}, weight=0.3, title="news"),
        title=Paper("news and other goods", {"goods": TOKYO}, weight=0.05, title="coffee"),
        most=Paper("nothing but goods", {"goods": TOKYO}, weight=1.0),
    )
    assert library.ranked("coffee") == library.ranked("coff*") == ["title", "body"]
    assert library.ranked(f"is:{SEAT}") == library.ranked(f"about:{SEAT}") == ["most", "body", "title"]


def test_equally_strong_concepts_come_by_address_on_every_page(library):
    names = [f"paper{number:02}" for number in range(25)]
    for some in (names[:12:-1], names[12::-1]):
        library.add({name: Paper(f"goods of {name}", {"goods": PARIS}) for name in some})
    pages = [library.searcher.search(f"is:{SEAT}", limit=10, offset=offset).hits for offset in (0, 10, 20)]
    assert [hit.uri.rpartition("/")[2] for page in pages for hit in page] == names


def test_a_sense_that_the_rest_of_the_collection_lacks_ranks_last_until_those_documents_go(library):
    library.add(
        program=Paper("Run cat on the file.", {"cat": CAT}),
        pet=Paper("A poodle barked.", {"poodle": POODLE}, weight=0.3),
    )
    assert library.ranked(f"is:{ANIMAL}") == ["program", "pet"]

    manuals = {f"manual{number}": f"Pipe cat into less {number} times." for number in range(8)}
    library.add(manuals)
    assert library.ranked(f"is:{ANIMAL}") == ["pet", "program"]
    assert [hit.uri[-3:] for hit in library.searcher.search(f"is:{ANIMAL}", limit=1).hits] == ["pet"]

    library.remove(*manuals)
    assert library.ranked(f"is:{ANIMAL}") == ["program", "pet"]


def test_a_rare_sense_that_is_asked_for_keeps_its_place(library):
    library.add({f"bank{number}": Paper(f"It has capital of {number}.", {"capital": ASSETS}) for number in range(8)})
    library.add(
        seat=Paper("They moved the capital.", {"capital": SEAT}), trip=Paper("In Paris.", {"Paris": PARIS}, weight=0.5)
    )
    assert library.ranked(f"is:{SEAT}") == ["seat", "trip"]


def test_a_sure_mention_in_passing_comes_before_a_doubtful_one_at_the_centre(library):
    library.add(
        doubtful=Paper("dog one", {"dog": DOG}, weight=0.9, score=0.66),
        passing=Paper("dog two", {"dog": DOG}, weight=0.2, score=0.95),
        central=Paper("dog three", {"dog": DOG}, weight=0.9, score=0.95),
    )
    assert library.ranked(f"is:{DOG}") == ["central", "passing", "doubtful"]


def test_sorting_by_date_puts_the_undated_last(library):
    library.add(none="x", old=Paper("x x", date="1999-01-01"), new=Paper("x y", modified=1.7e9))
    assert library.ranked("x", sort="newest") == library.ranked("") == ["new", "old", "none"]
    assert library.ranked("x", sort="oldest") == ["old", "new", "none"]


@pytest.mark.parametrize("mode", ["words", "meaning"])
def test_a_rare_filter_is_applied_before_the_results_are_cut(library, mode):
    papers = {f"{number}": Paper(f"oil oil {number}") for number in range(400)}
    library.add(papers, rare=Paper("oil " + "filler " * 100, type="pdf"))
    assert [hit.uri for hit in library.searcher.search("oil type:pdf", mode=mode).hits] == ["file:///papers/rare"]


def test_meaning_mode_needs_no_word_but_keeps_phrases_and_exclusions(library):
    library.add(
        crop="Frost destroyed the coffee harvest in Brazil, and bean prices rose.",
        table="The coffee table has a glass top.",
        tea="The tea harvest was good.",
        other="Parliament met on Monday.",
    )
    question = "what harmed the coffee harvest?"
    assert library.ranked(question, mode="words") == []
    assert library.ranked(question)[0] == "crop"
    assert "other" not in library.found("harvest (of coffee)", mode="meaning") >= {"crop", "tea"}
    assert library.found("harvest +(Brazil)", mode="meaning") == {"crop"}
    assert library.found(f"{question} -tea") == library.found(question) - {"tea"}
    assert library.found(f'{question} "glass top"') == {"table"}


def test_similar_documents_leave_out_the_document_and_its_copies(library):
    text = "Frost destroyed the coffee harvest in Brazil."
    ids = library.add(
        a=text, copy=text, near="Drought cut the coffee harvest of Brazil.", far="Brazil won the match.", empty=""
    )
    assert [hit.id for hit in library.searcher.similar(ids[0])] == ids[2:4]
    assert library.searcher.similar(ids[4]) == []
    with pytest.raises(SkmtError, match="no document 99"):
        library.searcher.similar(99)


def test_a_word_is_near_itself_only_where_it_is_repeated(library):
    library.add(
        once=Paper("The price of oil rose.", title="Oil"),
        twice="They traded oil for oils.",
        apart="Oil is dearer than any other oil.",
        thrice=Paper("Oil, oil and more oil.", title="Oil for oil"),
    )
    assert library.found('"oil oil"~1') == {"twice", "thrice"}
    assert library.found('"oil oil"~5') == {"twice", "apart", "thrice"}
    assert library.found('"oil oil oil"~2') == library.found('title:"oil oil"~1') == {"thrice"}
