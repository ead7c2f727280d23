"""The pages as plain HTML, with no script running."""

import shutil
from itertools import product
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skmt.catalog.places.sources import State
from skmt.collection.collection import Collection
from skmt.rdf.formats import FORMATS
from skmt.search.index.state import FOLDER
from tests.webui.clients import MARKUP, client_of

QUERIES = ["", "train", "is:wn:capital.n.03", "is:bank", "-owl", "a OR", '"', "(", "type:text", "date:9999..1", MARKUP]


def total(page):
    return int(page.select_one("#total").text.split()[0])


def titles(page):
    return sorted(each.text for each in page.select(".hit h3"))


@pytest.mark.parametrize(
    "search", ["/", "/?q=train&q=is:wn:animal.n.01&pick=any", "/?q=owl+hunts&q=a+train+to+a+city&mode=meaning&pick=any"]
)
def test_each_count_on_the_page_is_the_total_that_its_link_gives(owner, search):
    page = owner.page(search)
    values = page.select(".facet .value")[::6]
    assert len(values) > 3
    for value in values:
        count = int(value.select_one(".count").text)
        assert total(owner.page(value["href"])) == count
        assert total(owner.page(value.find_next_sibling(class_="exclude")["href"])) == total(page) - count
    for cluster in page.select(".cluster"):
        assert total(owner.page(cluster["href"])) == int(cluster.select_one("text").text)


def test_selections_on_the_map_add_up(owner):
    page = owner.page("/?q=train&q=is:wn:car.n.01&q=owl")
    assert total(page) == 0 and "Show the 3 that match any" in page.text
    for pick in ("q1", "c2"):
        page = owner.page(page.select_one(f"#list-{pick}")["href"])
    assert titles(page) == ["In the garage", "The owl"]
    assert [each.text for each in page.select(".node .share")] == ["1 / 2", "1 / 1", "1 / 1"]


def test_a_concept_leaves_the_box_as_a_chip_and_the_form_carries_it(owner):
    page = owner.page("/", q="is:wn:capital.n.03 museums")
    assert page.select_one(".chip").text.strip() == "capital (seat)"
    assert [each["value"] for each in page.select("form [name=q]")] == ["is:wn:capital.n.03", "museums"]
    assert titles(page) == ["By train to Paris"]


@pytest.mark.parametrize("query", ["capital", "Capital train", '"capital"', "is:capital", "(capital OR owl) -bank"])
def test_an_ambiguous_word_offers_its_senses_with_true_counts(owner, query):
    offers = owner.page("/", q=query).select(".senses a")
    assert offers
    for offer in offers:
        assert total(owner.page(offer["href"])) == int(offer.select_one(".count").text)


def test_a_misspelling_is_put_right_without_losing_the_chips(owner):
    page = owner.page("/?q=is:wn:capital.n.03&q=musuems&with=type:text")
    corrected = owner.page(page.select_one(".correction a")["href"])
    assert titles(corrected) == ["By train to Paris"]
    assert corrected.select_one(".chip") and corrected.select_one(".filter")
    assert corrected.select_one("#q")["value"] == "museums"


def test_more_queries_than_the_map_takes_all_still_count(owner):
    words = "the train from berlin reaches paris in morning has many".split()
    assert total(owner.page("/", q=words)) == 1
    assert total(owner.page("/", q=[*words[:-1], "owl", "many"])) == 0


def test_any_address_gives_a_page(owner):
    values = st.sampled_from([*QUERIES, "any", "c07", "q1", "meaning", "map", "2", "-1", "9" * 30]) | st.text(
        max_size=8
    )
    names = st.sampled_from(
        """q q q with without pick mode sort view page part why top algorithm text id document
        passage answer all copies""".split()
    )

    @given(
        st.sampled_from(["/", "/", "/documents/1", "/concept", "/workbench"]),
        st.lists(st.tuples(names, values), max_size=6),
    )
    def check(path, pairs):
        status = owner.get(path, query_string=pairs or None, headers={"Accept": "text/html"}).status_code
        assert status == 200 or (path in ("/concept", "/workbench") and status in (400, 404))

    check()


def test_markup_in_files_names_and_queries_stays_text(owner):
    id = owner.id_of("zebra")
    owner.post("/api/saved", json={"name": MARKUP, "query": MARKUP})
    owner.post("/api/corrections", json={"document": id, "action": "sense", "concept": "wn:owl.n.01", "quote": MARKUP})
    pages = [
        owner.page(path)
        for path in ("/?q=zebra", f"/documents/{id}", f"/workbench?document={id}", "/saved", "/corrections")
    ]
    pages += [owner.page("/", q=[MARKUP, "x"], without=MARKUP), owner.page("/concept", 404, id=MARKUP)]
    for page in pages:
        assert MARKUP in page.text and not page.select("img, [onerror], body script")


def test_a_long_text_opens_at_its_first_match_and_its_parts_make_the_whole(owner):
    id = owner.id_of("lighthouse")
    page = owner.page(f"/documents/{id}?q=lighthouse")
    assert page.select_one(".text mark").text == "lighthouse" and "Part 3 of 3" in page.text
    parts = [owner.page(f"/documents/{id}?part={part}").select_one(".text").text for part in (1, 2, 3)]
    assert "".join(parts) == owner.json(f"/api/documents/{id}/text")["text"]
    onward = owner.page(f"/documents/{id}?q=walk+OR+lighthouse").select_one('[data-jump="1"]')["href"]
    assert dict(parse_qsl(urlsplit(onward).query))["part"] == "3" and onward.endswith("#match-2")


def test_a_concept_page_shows_its_neighbours_and_documents(owner):
    page = owner.page("/concept?id=wn:car.n.01")
    side = {each.h2.text.split()[0]: each.text for each in page.select(".side section")}
    assert "motor vehicle" in side["Broader"] and "taxi" in side["Narrower"] and "garage" in side["In"]
    assert "automobile" in page.article.text and titles(page) == ["In the garage"]
    assert page.select_one(".side a[rel=noreferrer]")["href"].startswith("http")


def test_the_workbench_has_a_field_for_each_of_the_taggers_options(owner):
    options = owner.json("/api/openapi.json")["components"]["schemas"]["Options"]["properties"]
    assert {each["name"] for each in owner.page("/workbench").select("form [name]")} >= options.keys()
    shown = [len(owner.page(f"/workbench?top={top}").select("#tags .weighted li")) for top in (1, 2)]
    assert shown == [1, 2]
    assert "Nothing to tag" in owner.page("/workbench?text=").text


def test_failures_are_listed_with_their_reasons(owner):
    [failure] = owner.json("/api/status")["failures"]
    listed = owner.page("/sources").select_one("#failures").text
    assert "broken.pdf" in listed and failure["reason"] in listed


def test_a_damaged_index_is_rebuilt_behind_the_page(collection, home):
    shutil.rmtree(home / FOLDER)
    assert total(client_of(Collection(home)).page("/?q=train")) == 2


def test_two_senses_of_a_word_are_told_apart(owner):
    for id, concept in product(map(owner.id_of, ["owl", "zebra"]), ["wn:capital.n.01", "wn:capital.n.03"]):
        owner.post("/api/corrections", json={"document": id, "action": "add", "concept": concept})
    page = owner.page("/?q=owl+OR+zebra+OR+giraffe")
    for shown in ".cloud.semantic text", ".hit .tag":
        assert {"capital (assets)", "capital (seat)"} <= {each.text for each in page.select(shown)}


def test_a_saved_search_names_what_it_leaves_out(owner):
    owner.post("/api/saved", json={"name": "Trains", "query": "train -tagged:wn:car.n.01 -type:pdf -owl"})
    shown = [each.text for each in owner.page("/saved").select(".tag")]
    assert shown == ["train -owl", "not tagged car (motor vehicle)", "not pdf (type)"]


def test_the_workbench_opens_on_a_word_that_was_tagged(owner):
    assert "means" in owner.page("/workbench").select_one("#why h2").text


def test_every_state_of_a_source_has_a_name(owner, collection):
    [source] = collection.catalog.sources.all()
    for state in get_args(State):
        collection.catalog.sources.set_state(source.id, state)
        assert owner.page("/sources").select_one(f".badge.state-{state}").text


def test_results_download_in_every_format(owner):
    links = [each["href"] for each in owner.page("/?q=owl").select(".toolbar a[download]")]
    assert {dict(parse_qsl(urlsplit(link).query))["format"] for link in links} == {"csv", "json", *FORMATS}
    assert all("The owl" in owner.get(link).text for link in links)
