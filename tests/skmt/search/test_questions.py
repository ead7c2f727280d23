"""Questions and loose keywords, with the models and without, on every engine."""

from dataclasses import replace

import pytest

from indexer.pipeline.close_reading import CloseReading, has_close_reading_to_do
from skmt.encoder.models import ENGLISH_MODELS, MODELS, MULTILINGUAL_ENCODER
from skmt.search.planning.sentences import is_sentence
from skmt.search.query import refine
from skmt.search.vectors.projection import VectorProjection
from tests.close_reading import require_models
from tests.skmt.search.library import Paper, flattened

FILLER = "".join(
    f"Section {n}\n\n{f'The committee noted item {n} of the agenda and adjourned. ' * 9}\n\n" for n in range(6)
)
ANSWER = "To reset the router, hold its rear button for ten seconds."
PAPERS = {
    "order": Paper("Ryanair is buying fifty new planes. The airline will pay Boeing in cash.", date="2020-01-05"),
    "jets": Paper("Lufthansa has ordered twenty Airbus jets to renew its fleet.", type="pdf", date="2021-03-01"),
    "cake": Paper("A new cake: whisk the eggs with sugar, fold in the flour and bake for an hour."),
    "match": Paper("The football match ended in a draw after extra time."),
    "manual": Paper(f"{FILLER}Faults\n\nA red light is normal. {ANSWER} Then wait.", pages=(0, len(FILLER))),
}
PLANES = "which airline is buying new planes?"


def read_closely(library):
    require_models()
    reading = CloseReading(library.collection, None)
    while not reading.done:
        reading.look()
        for part in task.run() if (task := reading.next_task()) else ():
            reading.receive(task, part)
    VectorProjection(library.collection).publish()


@pytest.fixture(params=["quick", "close"])
def papers(library, request):
    library.add(PAPERS)
    if request.param == "close":
        read_closely(library)
    return library


def test_sentences_are_told_from_keywords():
    sentences = [
        "owls eat?",
        "why owls hoot",
        "effect of caffeine on sleep",
        "Frost raised coffee prices.",
        "猫は何を食べますか？",
    ]
    keywords = [
        "owl",
        "owl?",
        "Bank of New York",
        "oil price opec quota saudi",
        "the who",
        "Acme Inc.",
        "東京大学",
        "what is it?",
    ]
    assert [each for each in sentences + keywords if is_sentence(each)] == sentences


def test_only_the_relevant_documents_are_results_and_their_facets_are_exact(papers):
    results = papers.searcher.search(PLANES)
    assert (results.mode, results.hits[0].uri) == ("meaning", "file:///papers/order")
    assert papers.found(PLANES) <= {"order", "jets"}
    assert results.total == len(results.hits) == papers.searcher.count(PLANES)
    for value in (each for values in results.facets.values() for each in flattened(values) if each.count):
        assert papers.searcher.count(refine(PLANES, value.query)) == value.count
        assert papers.searcher.count(refine(PLANES, value.query, exclude=True)) == results.total - value.count
    nothing = papers.searcher.search("how do black holes form?")
    assert (nothing.total, nothing.hits, papers.searcher.passages("how do black holes form?").passages) == (0, (), ())


def test_a_hit_has_the_answering_passage_with_its_sentence_and_page(papers):
    question = "how do I reset the router?"
    [hit] = papers.searcher.search(question).hits
    assert hit.snippet.startswith(ANSWER)
    for passage in (hit.passages[0], papers.searcher.passages(question, limit=1).passages[0]):
        assert (passage.document, passage.page, hit.page) == (hit.id, 2, 2)
        assert PAPERS["manual"].text[passage.start : passage.end] == passage.text
        assert passage.text[slice(*passage.answer)] == ANSWER
    [passage] = papers.searcher.search("router").hits[0].passages
    assert [passage.text[start:end] for start, end in passage.marks] == ["router"]


def test_the_closest_follow_loose_keywords_but_not_operators(papers):
    results = papers.searcher.search("airline planes leasing")
    assert (results.total, results.mode, results.facets) == (0, "words", {})
    assert results.hits[0].uri.endswith("order")
    assert all(hit.closest for hit in results.hits)
    assert not papers.searcher.search("airline planes").hits[0].closest
    assert not papers.searcher.search("airline planes leasing", mode="words").hits
    assert not papers.searcher.search('"airline planes" leasing').hits
    assert not papers.searcher.search("xqzzyk").hits


def test_the_closest_to_a_typo_are_those_of_the_word_that_was_meant(papers):
    results = papers.searcher.search("lufhtansa")
    assert (results.total, results.correction) == (0, "lufthansa")
    assert (results.hits[0].uri, results.hits[0].closest) == ("file:///papers/jets", True)


def test_the_closest_follow_a_sentence_whose_quoted_phrase_nothing_has(papers):
    results = papers.searcher.search('which airline is buying "brand new" planes?')
    assert (results.total, results.hits[0].uri, results.hits[0].closest) == (0, "file:///papers/order", True)


def test_one_shared_word_does_not_make_a_document_relevant(papers):
    for question in ("how old was the football coach when he died?", "who invented the sugar cube in Moravia?"):
        assert papers.searcher.count(question) == 0


def test_vectors_find_what_shares_no_word_and_waiting_documents_are_found_too(library):
    library.add(PAPERS)
    read_closely(library)
    assert library.ranked("who purchased aircraft? type:pdf") == ["jets"]
    jets = library.catalog.find("file:///papers/jets")
    assert library.searcher.similar(jets)[0].uri.endswith("order")
    library.add(late="Bees make honey from nectar.", cake="The cake is gone.")
    library.remove("jets")
    assert library.ranked("how do bees make honey?") == ["late"]
    assert "jets" not in library.found("who purchased aircraft?")
    assert not library.searcher.passages("how long do I bake the eggs and flour?").passages[1:]


def test_every_word_of_a_long_sentence_counts(automatic):
    automatic.add(PAPERS)
    unknown = " ".join(f"w{number}x" for number in range(300))
    assert "most telling" in automatic.searcher.search(f"{unknown} football").notes[0]
    marks = automatic.searcher.marked(automatic.catalog.find("file:///papers/match"), f"{unknown} football").ranges()
    assert marks == [(4, 12)]


def test_copies_in_other_formats_share_a_hit_but_invoices_from_one_template_do_not(automatic):
    manual = " ".join(PAPERS[name].text for name in ("order", "jets", "cake", "match"))
    automatic.add(
        md=Paper(f"# Guide\n\n{manual}", type="markdown"),
        html=Paper(f"Guide\n{manual}\nHome Contact", type="html"),
        first=Paper(f"Invoice 17 {FILLER}{ANSWER} {manual}", type="pdf"),
        second=Paper(f"Invoice 18 {FILLER}{ANSWER} {manual}", type="word"),
    )
    results = automatic.searcher.search("guide")
    assert (results.total, results.distinct, results.hits[0].duplicate_count) == (2, 1, 1)
    assert len(automatic.searcher.search("invoice").hits) == 2


def test_records_with_one_short_text_and_different_titles_are_not_copies(automatic):
    titles = {"one": "Sorting", "two": "Parsing", "copy": "Parsing"}
    automatic.add({name: Paper("Smith, J.", title=title) for name, title in titles.items()})
    hits = automatic.searcher.search("smith").hits
    assert sorted((hit.title, hit.duplicate_count) for hit in hits) == [("Parsing", 1), ("Sorting", 0)]


OWL = "Die Schleiereule jagt in der Nacht. Sie frisst vor allem Mäuse und Ratten. Ihr Nest baut sie in einer Scheune."


def test_questions_cross_languages_and_the_model_is_asked_for_only_then(automatic, monkeypatch):
    collection, german = automatic.collection, "Welche Fluggesellschaft kauft die neuen Flugzeuge und wie zahlt sie?"
    automatic.add(PAPERS)
    read_closely(automatic)
    before = automatic.searcher.search(PLANES).hits
    assert collection.needed_models() == ENGLISH_MODELS
    with monkeypatch.context() as missing:
        absent = replace(MULTILINGUAL_ENCODER, revision="missing")
        missing.setattr("skmt.search.ranking.question.MULTILINGUAL_ENCODER", absent)
        assert "skmt models fetch" in automatic.searcher.search(german).notes[0]
    assert collection.needed_models() == MODELS

    require_models(MODELS)
    automatic.add(owl=Paper(OWL, language="de"))
    read_closely(automatic)
    monkeypatch.delenv("SKMT_QUICK")
    assert not has_close_reading_to_do(collection)
    assert automatic.ranked(german)[0] == "order"
    assert [hit.uri for hit in automatic.searcher.search(PLANES).hits] == [hit.uri for hit in before]
    for asked in ("what do barn owls eat?", "Was fressen Eulen?", "¿Qué comen las lechuzas en la noche?"):
        assert automatic.ranked(asked) == ["owl"]
    assert automatic.searcher.search("what do barn owls eat?").hits[0].snippet.startswith("Sie frisst")


def test_in_a_mixed_collection_only_words_have_closest_documents(automatic):
    require_models(MODELS)
    automatic.add(PAPERS, owl=Paper(OWL, language="de"), short=Paper("Übersicht", language="de"))
    read_closely(automatic)
    for string in ("Kowalczyk", "RE0088213", "qwrtzp xkcdv"):
        assert not automatic.searcher.search(string).hits
    for word, paper in {"Fluggesellschaft": "order", "Fußballspiel": "match", "футбольный матч": "match"}.items():
        assert automatic.searcher.search(word).hits[0].uri == f"file:///papers/{paper}"


def test_a_foreign_document_is_read_again_once_its_model_has_come(automatic, monkeypatch):
    require_models(MODELS)
    [owl] = automatic.add(owl=Paper(OWL, language="de"))
    assert automatic.collection.needed_models() == MODELS
    with monkeypatch.context() as missing:
        missing.setattr(automatic.collection, "needed_models", lambda: ENGLISH_MODELS)
        read_closely(automatic)
    stand_in = automatic.catalog.passages([owl])[owl].vectors[0]
    monkeypatch.delenv("SKMT_QUICK")
    assert has_close_reading_to_do(automatic.collection)
    read_closely(automatic)
    assert automatic.catalog.passages([owl])[owl].vectors[0] @ stand_in < 0.5
    assert VectorProjection(automatic.collection).differences() == []
