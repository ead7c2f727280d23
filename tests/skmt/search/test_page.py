"""What comes with the matches: snippets, reasons, paging, facets, senses, suggestions and clouds."""

from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.errors import SkmtError
from skmt.search.query import refine
from tests.skmt.search.library import (
    ANIMAL,
    ASSETS,
    CAR,
    CAT,
    DOG,
    PARIS,
    POODLE,
    SEAT,
    TOKYO,
    Paper,
    flattened,
    marked,
)  # fmt: skip

CAPITALS = {
    "paris": Paper("Paris is a capital", {"Paris": PARIS, "capital": SEAT}),
    "tokyo": Paper("Tokyo at night", {"Tokyo": TOKYO}),
    "money": Paper("raising capital at night", {"capital": ASSETS}),
}


def test_a_late_match_is_shown_with_its_page(automatic):
    filler = "Naïve 😀 oil filler text.\n" * 3000
    text = f"{filler}The   Interest\nrates rose in Paris. {filler}"
    [id] = automatic.add(a=Paper(text, {"Paris": PARIS}, title="On interest rates", pages=(0, 100, len(filler) + 99)))
    [hit] = automatic.searcher.search(f'"interest rate" is:{SEAT} -absent').hits
    assert marked(hit) == ["Interest rates", "Paris"]
    assert "The Interest rates rose in Paris." in hit.snippet
    assert (hit.page, hit.title_marks) == (2, ((3, 17),))
    assert [concept.label for concept in hit.reasons[0].path] == ["Paris", "national capital", "capital"]
    found = automatic.searcher.marked(id, "rose OR intere*")
    assert [text[start:end] for start, end in found.ranges()] == ["Interest", "rose"]


def test_a_concept_without_a_mention_is_marked_by_its_name(automatic):
    automatic.add(a=Paper("A night in Tokyo, Japan", {"elsewhere": TOKYO}, title="Tokyo"))
    [hit] = automatic.searcher.search(f"is:{SEAT}").hits
    assert (marked(hit), hit.title_marks, len(hit.reasons)) == (["Tokyo"], ((0, 5),), 1)


def test_only_what_matched_is_marked(automatic):
    automatic.add(a="A man met Manning in C++ class, at 北京大学; the men left.")
    cases = {"=Manning": ["Manning"], "c++ cla*": ["C++", "class"], "北京 (met OR -left)": ["met", "北京"]}
    assert {query: marked(automatic.searcher.search(query).hits[0]) for query in cases} == cases


@pytest.mark.parametrize(
    ("text", "query", "snippet"),
    [
        ("Paris  oil\n\nThe oil was sold.", "oil", "The oil was sold."),
        ("\n# Paris oil\r\n- It was sold.", "oil", "- It was sold."),
        ("Paris oil\n=========\n\n  It was sold.", "", "It was sold."),
        ("Paris oil\nIt was sold.", f"is:{SEAT}", "Paris oil It was sold."),
        ("Paris oil was sold.\nAll of it.", "oil", "Paris oil was sold. All of it."),
        ("Paris oil\n", "oil", "Paris oil"),
    ],
)
def test_a_snippet_does_not_repeat_the_title(automatic, text, query, snippet):
    automatic.add(a=Paper(text, {"Paris": PARIS}, title="Paris oil"))
    assert automatic.searcher.search(query).hits[0].snippet == snippet


@given(st.lists(st.sampled_from(["oil", "Oils", " ", "\n\n", ". ", " é😀 ", " " + "x" * 90 + " "]), max_size=60))
def test_marks_always_fit_the_snippet(automatic, pieces):
    automatic.add(a=" ".join([*pieces, "oil"]))
    [hit] = automatic.searcher.search("oil", facets=False).hits
    assert marked(hit)
    assert set(marked(hit)) <= {"oil", "Oils"}
    assert "\n" not in hit.snippet
    assert len(hit.snippet) < 300


@pytest.mark.parametrize(("mode", "sort"), [("words", "relevance"), ("meaning", "relevance"), ("words", "oldest")])
def test_pages_list_each_text_once(library, mode, sort):
    library.add({f"copy{number}": "oil oil" for number in range(50)} | {f"n{n}": f"oil well {n}" for n in range(12)})
    pages = [library.searcher.search("oil", mode=mode, sort=sort, limit=5, offset=offset) for offset in (0, 5, 10, 15)]
    hits = [hit for page in pages for hit in page.hits]
    assert [len(page.hits) for page in pages] == [5, 5, 3, 0]
    assert len({hit.snippet for hit in hits}) == pages[2].distinct == 13
    assert sum(1 + hit.duplicate_count for hit in hits) == pages[0].total == 62


def test_only_duplicates_that_match_are_listed(library):
    library.add(a=Paper("same", type="pdf"), b=Paper("same", type="pdf"), c="same", empty="", void="")
    [hit] = library.searcher.search("type:pdf").hits
    assert {hit.uri, *(each.uri for each in hit.duplicates)} == {"file:///papers/a", "file:///papers/b"}
    assert len(library.searcher.search("empty OR void").hits) == 2


@pytest.mark.parametrize(
    ("days", "bars"),
    [
        (["2024-02-28", "2024-03-01"], {"2024-02-28": 1, "2024-02-29": 0, "2024-03-01": 1}),
        (["2023-12-01", "2024-02-10", "2024-02-11"], {"2023-12": 1, "2024-01": 0, "2024-02": 2}),
        (["2020-01-01", "2024-12-31"], {"2020": 1, "2021": 0, "2022": 0, "2023": 0, "2024": 1}),
    ],
)
def test_the_histogram_takes_the_unit_that_fits(automatic, days, bars):
    automatic.add({day: Paper(day, date=day) for day in days})
    assert {bar.value: bar.count for bar in automatic.searcher.search("").facets["date"]} == bars


def test_a_histogram_of_centuries_has_few_bars(automatic):
    automatic.add({day: Paper(day, date=day) for day in ["0850-01-01", "1969-07-20", "2024-01-01"]})
    bars = automatic.searcher.search("").facets["date"]
    assert len(bars) <= 48
    assert [automatic.searcher.count(bar.query) for bar in bars] == [bar.count for bar in bars]


def test_rare_values_are_counted_exactly_across_segments(library):
    """In each segment but the last, `shared` is rarer than hundreds of other terms."""
    for part in range(3):
        terms = tuple(f"term {part} {number}" for number in range(300))
        library.add({f"{part}-{copy}": Paper(terms=terms + ("shared",) * (copy == 0)) for copy in range(2)})
    library.add({f"last-{copy}": Paper(terms=("shared",)) for copy in range(3)})
    first = library.searcher.search("").facets["terms"][0]
    assert (first.value, first.count) == ("shared", 6)


def test_the_tree_starts_with_what_people_understand(automatic):
    tags = [DOG, POODLE, CAT, CAT, PARIS, TOKYO, CAR]
    automatic.add({f"{number}": Paper(f"x {number}", {"x": tag}) for number, tag in enumerate(tags)})
    tree = automatic.searcher.search("").facets["tree"]
    assert (tree[0].value, tree[0].count) == (ANIMAL, 4)
    assert {value.label: value.count for value in flattened(tree)}.items() >= {"dog": 2, "cat": 2, "car": 1}.items()
    assert not {"entity", "object", "organism", "carnivore"} & {value.label for value in flattened(tree)}


def test_the_tree_shows_no_two_branches_alike(automatic):
    tags = ["wn:substance.n.01", "wn:substance.n.07", "wn:substance.n.07"]
    automatic.add({f"{number}": Paper(f"x {number}", {"x": tag}) for number, tag in enumerate(tags)})
    shown = [(value.label, value.parent) for value in automatic.searcher.search("").facets["tree"]]
    assert shown.count(("substance", "matter")) == 1


def test_nothing_is_like_a_document_without_text(automatic):
    empty, *_ = automatic.add(a=Paper(title="oil inbox"), b="oil prices", c="oil inbox news")
    assert automatic.searcher.similar(empty) == []


def test_an_ambiguous_word_offers_its_senses(library):
    library.add(CAPITALS)
    [choice] = library.searcher.search("capital -raising").senses
    assert (choice.text, choice.chosen) == ("capital", None)
    assert [(sense.id, sense.documents) for sense in choice.senses] == [(SEAT, 2)]
    assert library.found(choice.senses[0].query) == {"paris", "tokyo"}


def test_an_ambiguous_name_takes_the_likeliest_sense_and_offers_the_others(library):
    library.add(CAPITALS)
    results = library.searcher.search("is:capital")
    assert (results.total, results.senses[0].chosen) == (1, ASSETS)
    assert [(sense.id, sense.documents) for sense in results.senses[0].senses] == [(ASSETS, 1), (SEAT, 2)]


def test_a_concept_typed_as_it_is_shown_or_misspelt_is_offered(automatic):
    automatic.add(CAPITALS)
    for mode in ("words", "meaning"):
        [choice] = automatic.searcher.search("Capital  (seat)", mode=mode).senses
        assert [(sense.query, sense.documents) for sense in choice.senses] == [(f"is:{SEAT}", 2)]
    assert automatic.searcher.search("is:captial night").correction == "is:capital night"


def test_suggestions_put_what_the_collection_has_first(library):
    library.add(CAPITALS, car=Paper("a car", {"car": CAR}), gone=Paper("Tokyo", {"Tokyo": TOKYO}))
    library.remove("gone")
    suggest = library.searcher.suggest
    assert [(each.id, each.parent, each.documents) for each in suggest("CAPITÁL", 2)] == [
        (SEAT, "seat", 2),
        (ASSETS, "assets", 1),
    ]
    assert "wn:national_capital.n.01" in [each.id for each in suggest("capit") if each.documents]
    assert suggest("capit")[-1].documents == 0
    assert [(each.id, each.name) for each in suggest("automob", 1)] == [(CAR, "automobile")]


def test_a_block_applies_at_once_everywhere_and_can_be_undone(library):
    library.add(CAPITALS, both=Paper("Tokyo and Paris", {"Tokyo": TOKYO, "Paris": PARIS}))
    library.catalog.corrections.block(TOKYO)
    searcher = library.searcher
    results = searcher.search(f"is:{SEAT}")
    assert library.found(f"is:{SEAT}") == {"paris", "both"}
    assert "Tokyo" not in [mark for hit in results.hits for mark in marked(hit)]
    assert TOKYO not in repr([results, searcher.clouds(""), searcher.suggest("tok"), searcher.search("tokyo")])
    assert searcher.suggest("capital", 1)[0].documents == 2
    library.catalog.corrections.unblock(TOKYO)
    assert library.found(f"is:{SEAT}") == {"paris", "both", "tokyo"}


def test_spelling_is_corrected_only_when_that_finds_something(library):
    library.add(a="Inflation worries the government.", b="Coffee prices.")
    cases = {
        "inflaton Goverment type:text": "inflation government type:text", '"ocffee prices"': '"coffee prices"',
        "xoffee": "coffee", "inflaton coffee": None, "zzzzzz": None, "inflation": None,
    }  # fmt: skip
    assert {query: library.searcher.search(query).correction for query in cases} == cases


def test_clouds_put_tags_that_share_documents_together(library):
    pets = Paper("", {"a": DOG, "b": CAT}, terms=("leash", "litter"))
    cities = Paper("", {"a": PARIS, "b": TOKYO}, terms=("metro",))
    library.add(a=pets, b=pets, c=pets, d=cities, e=cities)
    clouds = library.searcher.clouds("")
    at = {tag.value: (tag.x, tag.y) for tag in clouds.semantic}
    assert 0 < dist(at[DOG], at[CAT]) < dist(at[DOG], at[PARIS]) / 2
    assert [(tag.value, tag.weight) for tag in clouds.keyword] == [("leash", 1), ("litter", 1), ("metro", 0)]
    for tag in clouds.semantic + clouds.keyword:
        assert 0 <= min(tag.x, tag.y) <= max(tag.x, tag.y) <= 1
        assert library.searcher.count(refine("", tag.query)) == tag.count


def test_parts_name_their_concepts(automatic):
    parts = automatic.searcher.parts(f'-is:{SEAT} "oil price" type:pdf')
    assert [(part.field, part.label, part.negated) for part in parts] == [
        ("is", "capital", True),
        ("", '"oil price"', False),
        ("type", "pdf", False),
    ]
    assert parts[0].concept.parent == "seat"


def test_wrong_arguments_are_refused_plainly(automatic):
    searcher = automatic.searcher
    for wrong in ({"mode": "vibes"}, {"sort": "size"}, {"limit": -1}):
        with pytest.raises(SkmtError):
            searcher.search("a", **wrong)
    with pytest.raises(SkmtError, match="at most 8"):
        searcher.clusters(["a"] * 9)
