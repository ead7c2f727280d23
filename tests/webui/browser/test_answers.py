"""Questions in the one search box, answered down to the passage and the page."""

import re
from importlib.resources import files

import pypdfium2
import pytest
from playwright.sync_api import expect

from indexer.commands.following import follow
from skmt.catalog.jobs import Progress
from tests.close_reading import require_models
from tests.driving import index, write
from tests.indexer.extraction.pdfs import pdf, typed
from tests.webui.browser.steps import click, search, texts, total, updating
from tests.webui.browser.still import still_server
from tests.webui.browser.test_owning import serious_violations

DULL = [f"Section {n} of this manual lists the parts that come in the box." for n in range(30)]
DESCALING = ["Limescale builds up in hard water.", "Descale the kettle with white vinegar once a month."]
QUESTION = "how often should I descale the kettle?"
FILES = {
    "kettle.pdf": pdf(typed(*DULL), typed(*DULL[:20]), typed(*DESCALING), typed(*DULL[5:]), title="Kettle manual"),
    "jobs.txt": "Work abroad\n\nThere are many jobs for nurses in Germany, and Germany pays them well.",
    "typo.txt": "A slip\n\nThe goverment has resigned.",
    **{f"{n}.txt": f"Grant {n}\n\nThe government pays for study {n} of the p53 protein." for n in range(12)},
}


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    require_models()
    root = tmp_path_factory.mktemp("answers")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SKMT_QUICK")
        collection, _ = index(root / "home", files("webui") / "data" / "demo", write(root / "files", FILES))
        follow(collection, [collection.catalog.jobs.queue("encode")], workers=1)
        with collection:
            yield collection


@pytest.fixture(scope="module")
def server(collection):
    with still_server(collection) as server:
        yield server


def test_the_page_says_how_it_read_the_query_and_offers_the_other_way(page):
    assert not page.get_by_role("radio").count()
    search(page, "what do owls eat?")
    expect(page.locator("#reading")).to_contain_text("Searched by meaning")
    assert "owl" in texts(page, ".hit h3")[0] and "voles" in texts(page, ".passage")[0] and texts(page, ".answering")
    assert not serious_violations(page)
    click(page, "#other-way")
    assert "by words." in page.inner_text("#reading") and total(page) == 0
    click(page, "#other-way")
    assert total(page) > 0 and "mode" not in page.url

    search(page, "owl")
    click(page, "#other-way")
    search(page, "owl")
    assert "by meaning." in page.inner_text("#reading")
    search(page, "bakery")
    assert "by words." in page.inner_text("#reading")
    search(page, "is:wn:owl.n.01")
    assert not page.locator("#reading").count()


def test_the_marked_sentence_is_the_one_that_answers(page):
    search(page, "how often do Tokyo trains come in the morning?")
    assert texts(page, ".answering")[0] == "At rush hour a train arrives every two or three minutes."
    assert "How Tokyo gets to work" not in " ".join(texts(page, ".passage"))


def test_the_closest_documents_are_set_apart_and_nothing_relevant_is_said_to_be_so(page):
    search(page, "owl diet")
    assert total(page) == 0 and page.inner_text("#closest").startswith("Nothing matches.")
    assert "owl" in texts(page, ".closest .hit h3")[0] and not texts(page, ".hits:not(.closest) .hit")
    search(page, "who won the chess olympiad in Manila?")
    expect(page.get_by_text("Nothing relevant was found")).to_be_visible()
    assert not page.locator(".hit, .facets, .explore, .views").count()


def test_a_passage_opens_in_its_document_and_the_pdf_at_its_page(page):
    search(page, QUESTION)
    assert texts(page, ".hit .answering")[0] == DESCALING[1]
    from_the_hit = page.get_by_role("link", name="p. 3").get_attribute("href")
    click(page, ".hit .passage")
    expect(page.locator("#passage")).to_be_in_viewport()
    assert "".join(texts(page, ".text .answering")).replace(" ", "") == DESCALING[1].replace(" ", "")
    assert page.evaluate("scrollY") > 0 and not serious_violations(page)

    link = page.get_by_role("link", name="Open the file", exact=True)
    assert link.get_attribute("href") == from_the_hit
    path, number = from_the_hit.split("#page=")
    sent = page.request.get(path)
    assert sent.headers["content-type"] == "application/pdf" and sent.headers["content-disposition"].startswith(
        "inline"
    )
    assert DESCALING[1] in pypdfium2.PdfDocument(sent.body())[int(number) - 1].get_textpage().get_text_bounded()

    page.get_by_text("Cite", exact=True).click()
    address = page.get_by_label("The passage's address").input_value()
    assert "kettle" not in address
    page.goto(address)
    expect(page.locator("#passage")).to_be_in_viewport()
    expect(page.locator("#passage")).to_contain_text("Descale")


def test_the_file_opens_at_the_page_of_the_current_match(page):
    page.goto("/?q=limescale+OR+%22section+29%22")
    page.goto(page.locator(".hit h3 a").first.evaluate("link => link.pathname") + "?q=limescale+OR+%22section+29%22")
    for number in 1, 3, 4:
        page.keyboard.press("n")
        assert page.get_by_role("link", name="Open the file", exact=True).get_attribute("href").endswith(f"={number}")


def test_a_spelling_is_offered_above_a_few_hits(page):
    search(page, "goverment")
    assert texts(page, ".hit h3") == ["A slip"]
    promised = int(page.inner_text(".correction .count").split()[0])
    click(page, ".correction a")
    assert total(page) == promised >= 12 and page.input_value("#q") == "government"


def test_autocomplete_knows_the_collection(page):
    page.fill("#q", "jobs in Germany")
    expect(page.get_by_role("option").first).to_contain_text(re.compile(r"^Germany \(.*\d documents?"))
    click(page, "[role=option]")
    assert [each.split(" (")[0] for each in texts(page, ".chip")] == ["jobs", "Germany"]
    assert texts(page, ".hits:not(.closest) h3") == ["Work abroad"]

    page.goto("/")
    page.fill("#q", "study p53")
    options = page.get_by_role("option").filter(has_text="12 documents").filter(has_text="p53")
    expect(options.first).to_contain_text("p53 protein")  # One of the collection's own concepts.
    with updating(page):
        options.filter(has_not_text="protein").first.click()
    assert total(page) == 12 and page.input_value("#q") == "study p53" and not texts(page, ".chip")


def test_autocomplete_stays_out_of_the_way_of_a_question(page):
    for text in "what do owl", "does the gover", "tell me about the jobs in Germ", "jobs in Germany?":
        page.fill("#q", "owl")
        expect(page.get_by_role("option").first).to_be_visible()
        page.fill("#q", text)
        expect(page.get_by_role("option")).to_have_count(0)


def test_the_close_reading_shows_its_progress_above_the_answers(page, collection):
    jobs = collection.catalog.jobs
    job = jobs.queue("encode")
    search(page, QUESTION)
    expect(page.locator("#close-reading")).to_be_visible()
    started = jobs.start(job)
    jobs.report(job, Progress(total=40, done=10))
    expect(page.locator("#close-reading")).to_contain_text("10 of 40")
    expect(page.locator("activity-light")).to_contain_text("Reading closely 10 of 40")
    jobs.finish(started, Progress(total=40, done=40))
    expect(page.locator("#close-reading")).to_be_hidden()
    expect(page.locator("#stale")).to_be_visible()
