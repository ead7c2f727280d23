"""What people do with the pages over days: saving, coming back, long texts, keyboards and phones."""

import os
from importlib.resources import files
from itertools import combinations

import feedparser
import pytest
from playwright.sync_api import expect

from tests.driving import index, write
from tests.webui.browser.steps import click, search, texts, total, updating
from tests.webui.browser.still import still_server

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
ROAD = "The road goes on over the hill, and the day is long.\n\n" * 600
FILES = {
    "long.txt": f"A long walk\n\nA beacon.\n\n{ROAD * 2}The helicopter saw a beacon.\n\n{ROAD[:3000]}The last beacon.",
    "gone.txt": "Soon gone\n\nA note on walruses.",
    **{f"{job}.txt": f"At work\n\nThe {job} Peter Tarnovsky said that he was glad." for job in ("dentist", "pilot")},
    "old.txt": "An old note\n\nNothing yet.",
    **{f"copies/{n:02}.txt": "A circular\n\nThe ferry leaves at noon." for n in range(14)},
    **{f"ferry/{n:02}.txt": f"Ferry {n}\n\nThe ferry number {n} leaves later than the others." for n in range(36)},
    **{f"ferry/z{n}.txt": "Late\n\nThe ferry " + "waits and " * 40 for n in range(5)},
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("in-use")


@pytest.fixture(scope="module")
def collection(root):
    small = [write(root / f"shelf-{n}", {"a.txt": f"Shelf {n} holds oil."}) for n in range(8)]
    collection, _ = index(root / "home", files("webui") / "data" / "demo", write(root / "files", FILES), *small)
    with collection:
        yield collection


@pytest.fixture(scope="module")
def server(collection):
    with still_server(collection) as server:
        yield server


@pytest.fixture(autouse=True)
def nothing_saved(collection):
    for each in collection.catalog.saved.all():
        collection.catalog.saved.remove(each.id)


def document_path(server, query):
    return f"/documents/{server.request('GET', '/api/search', params={'q': query}).json()['hits'][0]['id']}"


def shown(page):
    parts = (".chip", ".filter", ".tick.on", "#total", ".hit h3")
    return [page.input_value("#q"), *(texts(page, each) for each in parts)]


def save(page):
    page.get_by_text("Save", exact=True).click()
    name = page.get_by_label("Name").input_value()
    click(page, "text=Save this search")
    return name


def test_a_saved_search_opens_as_it_was_saved(page):
    page.goto("/?q=is:wn:animal.n.01&q=water&pick=c0&with=type:markdown&without=tagged:wn:owl.n.01&sort=newest")
    before = shown(page)
    assert total(page) > 0
    assert save(page) == "animal without water, markdown, not tagged owl"
    page.get_by_role("link", name="Saved").last.click()
    click(page, ".source h2 a")
    assert shown(page) == before and page.inner_text("#sort") == "Newest first"


def test_a_search_that_was_saved_as_a_query_alone_opens_with_chips(page, collection):
    query = "is:wn:animal.n.01 type:markdown -tagged:wn:owl.n.01 (is:wn:tree.n.01 OR is:wn:river.n.01) the"
    collection.catalog.saved.add("Old", query, "words")
    page.goto("/saved")
    click(page, ".source h2 a")
    assert total(page) == collection.searcher.count(query, mode="words") > 0
    assert page.input_value("#q") == "the" and "wn:" not in page.inner_text(".ask")
    assert len(texts(page, ".chip")) == len(texts(page, ".filter")) == 2


def test_a_stale_tab_makes_no_second_entry_and_no_second_feed(page, open_page, server):
    tabs = page, open_page(server)
    for tab in tabs:
        tab.goto("/?q=owl")
    for tab in tabs:
        save(tab)
    for tab in tabs:
        tab.goto("/saved")
        assert texts(tab, ".source h2") == ["owl"]
    addresses = set()
    for tab in tabs:
        click(tab, "text=Make a feed")
        addresses.add(tab.locator(".copyable input").input_value())
    [address] = addresses
    assert feedparser.parse(address).entries


def test_an_old_file_that_comes_to_match_enters_the_feed(page, root):
    page.goto("/?q=ferry+OR+hovercraft")
    save(page)
    page.goto("/saved")
    click(page, "text=Make a feed")
    address = page.locator(".copyable input").input_value()
    before = feedparser.parse(address)
    assert not before.bozo and before.version == "atom10" and "An old note" not in str(before.entries)

    write(root / "files", {"ferry/a-new.txt": "Newer\n\nA ferry.", "old.txt": "An old note\n\nThe hovercraft is back."})
    os.utime(root / "files/ferry/00.txt", (1_600_000_000, 1_600_000_000))
    index(root / "home", root / "files")[0].close()
    entries = feedparser.parse(address).entries
    assert {each.title for each in entries[:2]} == {"An old note", "Newer"}
    page.goto(next(each.link for each in entries if each.title == "An old note"))
    expect(page.locator(".text")).to_contain_text("hovercraft")


def test_the_selection_stays_until_the_queries_change(page):
    page.goto("/?q=is:wn:animal.n.01&q=water")
    click(page, "#list-q0")
    before = shown(page)
    click(page, ".ask .button.primary")
    assert shown(page) == before and texts(page, ".tick.on")
    search(page, "river")
    assert not texts(page, ".tick.on")


def test_every_copy_can_be_reached_and_the_pager_promises_only_what_there_is(page):
    page.goto("/?q=circular")
    page.get_by_text("13 duplicates").click()
    click(page, "text=and 3 more")
    expect(page.locator("#copies")).to_be_in_viewport()
    assert len(set(texts(page, "#copies li"))) == 13

    page.goto("/?q=ferry")
    said = [page.inner_text(".pager span")]
    while page.locator("[rel=next]").count():
        click(page, "[rel=next]")
        assert texts(page, ".hit")
        said.append(page.inner_text(".pager span"))
    assert said == ["Page 1", "Page 2", "Page 3", "Page 4 of 4"]


def test_each_chip_of_a_concept_says_what_it_does(page):
    page.goto("/?" + "&".join(f"q={field}:wn:animal.n.01" for field in ("is", "tag", "about", "tagged")))
    expected = ["animal", "exactly animal", "about animal", "tagged animal"]
    assert [each.split(" (")[0] for each in texts(page, ".chip")] == texts(page, ".node text:not(.share)") == expected
    assert len({each.get_attribute("title") for each in page.locator(".chip").all()}) == 4


def test_the_map_is_legible_and_owns_up_to_the_sources_that_it_leaves_out(page):
    page.get_by_text("and 2 more").click()
    click(page, "#other-sources a")
    assert total(page) == 1
    page.goto("/?q=oil&q=ill&q=WWW+MMM+WWW+MMM+WWW")
    overlaps = page.locator(".node text:not(.share)").evaluate_all("""labels => labels.flatMap(label =>
        [...label.textContent].slice(1)
            .map((_, n) => label.getEndPositionOfChar(n).x - label.getStartPositionOfChar(n + 1).x))""")
    assert max(overlaps) < 0.1


def test_no_facet_or_panel_is_shown_that_has_nothing_to_say(page):
    page.goto("/?q=ferry")
    assert page.locator(".facet").count() and not page.locator(".facet-type, .facet-source, .map .drawing").count()
    page.goto("/?q=walruses")
    assert total(page) == 1 and not page.locator(".facets, .explore, .views, #sort").count()


def test_the_keyboard_reaches_the_facets_at_once_and_stays_there(page):
    page.goto("/?q=the")
    page.locator(".ask .button.primary").focus()
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#facets")).to_be_focused()
    for link in ".facet-tree .value", ".facet-terms .exclude":
        page.goto("/?q=the")
        page.locator(link).first.focus()
        with updating(page):
            page.keyboard.press("Enter")
        expect(page.locator("#facets :focus, #facets:focus")).to_be_in_viewport()


def test_on_a_phone_a_search_from_the_filters_shows_its_results(open_page, server):
    page = open_page(server, **PHONE)
    click(page, "#view-filters")
    expect(page.locator("#results")).to_be_hidden()
    search(page, "ferry")
    expect(page.locator(".hit").first).to_be_visible()


def test_the_matches_of_a_long_text_form_one_ring(page, server):
    path = document_path(server, "beacon")
    page.goto(f"{path}?q=beacon")
    for key, match in zip("nnnnpp", [1, 2, 3, 1, 3, 2], strict=True):
        page.keyboard.press(key)
        expect(page.locator("[data-position]")).to_have_text(f"Match {match} of 3")
        expect(page.locator("mark.current")).to_be_in_viewport()
    for key, match in ("n", 2), ("p", 1):
        page.goto(f"{path}?q=beacon&part=2")
        page.keyboard.press(key)
        expect(page.locator("[data-position]")).to_have_text(f"Match {match} of 3")


def test_a_correction_keeps_the_place_and_the_match(page, server):
    page.goto(f"{document_path(server, 'beacon')}?q=beacon&part=3#match-2")
    page.keyboard.press("n")
    page.locator('.mention:text-is("helicopter")').click()
    page.locator(".popover .danger").first.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    click(page, ".popover .danger")
    assert page.evaluate("scrollY") == place > 0
    expect(page.locator("[data-position]")).to_have_text("Match 3 of 3")


def test_a_file_that_is_gone_gives_the_reason_and_the_stored_text(open_page, server, root):
    page = open_page(server, refusals=1)
    page.goto(document_path(server, "walruses"))
    (root / "files/gone.txt").rename(root / "gone.txt")
    try:
        click(page, "text=Open the file")
    finally:
        (root / "gone.txt").rename(root / "files/gone.txt")
    expect(page.get_by_role("alert").last).to_contain_text("moved or removed")
    expect(page.locator(".text")).to_contain_text("A note on walruses.")


def test_a_concept_blocked_without_its_branch_says_that_narrower_ones_match(page):
    page.goto("/concept?id=wn:animal.n.01")
    page.get_by_text("Block", exact=True).click()
    click(page, "text=everywhere")
    assert "below it still match" in page.inner_text("article .notice") and texts(page, ".hit")
    click(page, "text=Lift the block")


def test_narrower_concepts_come_with_counts_and_all_can_be_reached(page, server):
    page.goto("/concept?id=wn:person.n.01")
    counts = list(map(int, texts(page, "#narrower .rows .count")))
    assert len(counts) > 3 and counts == sorted(counts, reverse=True) and counts[-1] > 0
    expected = int(page.inner_text("#narrower h2 .count").replace(",", ""))
    click(page, "#narrower .rows a")
    expect(page.get_by_text(f"Explore {counts[0]} document")).to_be_visible()
    page.goto("/concept?id=wn:person.n.01&all=1")
    assert page.inner_text("#narrower .pager span") == f"Page 1 of {-(-expected // 500)}" and expected > 2000
    page.goto(f"/concept?id=wn:person.n.01&all={-(-expected // 500)}")
    assert len(texts(page, "#narrower li")) == (expected - 1) % 500 + 1


def test_the_workbench_keeps_the_word_that_is_examined(page):
    page.goto("/workbench")
    click(page, '.mention:text-is("train")')
    with updating(page):
        page.select_option("#algorithm", index=1)
    click(page, "#graph-3d")
    assert page.inner_text("#why h2 q") == "train"


def test_the_workbench_tags_only_what_was_pasted_and_keeps_a_long_text(page):
    page.goto("/workbench")
    text = "The pilot landed the helicopter on the glacier. " * 150
    page.fill("#text", text)
    click(page, "#tag")
    assert not {"harvest", "river"} & set(page.inner_text("#tags").split())
    click(page, "#tags .weighted a")
    page.go_back()
    expect(page.locator("#text")).to_have_value(text)
    page.fill("#text", "An owl.")
    click(page, "#tag")
    page.go_back()
    expect(page.locator("#text")).to_have_value(text)


def test_on_a_phone_the_workbench_brings_its_answer_into_view(open_page, server):
    page = open_page(server, **PHONE)
    page.goto("/workbench")
    click(page, "#tag")
    expect(page.locator("#annotated")).to_be_in_viewport()
    with updating(page):
        page.locator(".mention").first.tap()
    expect(page.locator("#why h2")).to_be_in_viewport()


def test_tags_without_parents_stand_apart_in_three_dimensions(page, server):
    table = b"label,broader\nZorblax,\nQuuxium,\nVexillon,Zorblax\n"
    assert server.request("POST", "/api/vocabularies?file_name=odd.csv", data=table).ok
    page.goto("/workbench?text=Zorblax+and+Quuxium.&graph=3d")
    assert page.locator(".point[data-level='0']").count() > 1
    boxes = [each.bounding_box() for each in page.locator(".point circle").all()]
    assert len(boxes) > 1 and all(abs(a["x"] - b["x"]) + abs(a["y"] - b["y"]) > 40 for a, b in combinations(boxes, 2))


def test_a_tie_between_senses_is_explained(page):
    page.goto("/workbench?text=The+bank.&algorithm=sum")
    expect(page.locator("#tie")).to_contain_text("lists first")


def test_sparql_takes_an_id_as_shown_and_names_a_plain_mistake(open_page, server):
    page = open_page(server, refusals=1)
    page.goto("/query")
    page.get_by_label("Query").fill("SELECT (STR(wiki:Mary_Poppins_(film)) AS ?id) {}")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer td")).to_have_text("urn:skmt:wiki:Mary_Poppins_(film)")
    page.get_by_label("Query").fill('SELECT * { ?d dcterms:title ?t FILTER(CONTAINS(?t, "service") }')
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer .bad")).to_contain_text("not valid SPARQL")


def test_the_whole_link_serves_as_the_token(open_page, server):
    page = open_page(server, refusals=1)
    page.goto("/sharing")
    click(page, "text=Make a read-only link")
    link = page.get_by_label("Read-only link").input_value()
    expect(page.get_by_text("on this machine only")).to_be_visible()
    page.goto("about:blank")
    page.context.clear_cookies()
    page.goto("/?q=owl")
    page.fill("#token", f" {link} ")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Read-only", exact=True)).to_be_visible()
    assert page.input_value("#q") == "owl"


def test_the_warning_comes_and_goes_without_a_reload(page, collection):
    for warning in "Indexing is paused: the disk is full.", "":
        collection.catalog.facts.warning = warning
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.locator("#warning")).to_have_text(warning)
        expect(page.locator("#warning")).to_be_visible(visible=bool(warning))


def test_a_split_opens_the_new_entity_on_a_phone(open_page, server):
    page = open_page(server, **PHONE)
    page.goto("/entity?id=person:peter_tarnovsky")
    heading = page.get_by_role("heading", name="Timeline").bounding_box()
    assert heading["width"] > 2 * heading["height"]
    page.locator("summary", has_text="Split").click()
    page.get_by_placeholder("A search").fill("pilot")
    click(page, "button:text('Split off')")
    assert texts(page, ".facts code") == ["person:peter_tarnovsky@2"] and "pilot" in page.inner_text(".mentions")
