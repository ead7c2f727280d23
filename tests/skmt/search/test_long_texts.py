"""A long text, which is read in pieces, gives the answers that reading it whole would."""

import random

import numpy as np
import pytest

from ontology.errors import NotFoundError, SkmtError
from skmt.catalog import long_texts, postings
from skmt.catalog.catalog import Catalog
from skmt.catalog.long_texts import LongText
from skmt.catalog.passages import EncodedPassages
from skmt.encoder.passages import passages_of
from skmt.search.answers.marking import Marked
from skmt.search.entities.contexts import mentions, spans_of
from skmt.search.index import abridging, concordance
from skmt.search.index.abridging import abridged
from skmt.search.index.terms import forms_of
from skmt.search.planning.planner import marks_of
from skmt.search.query import parse
from tests.skmt.search.library import ANIMAL, CAT, CITY, DOG, PARIS, POODLE, Paper, marked

WORDS = "the pump pumps pumped dying die poodle cat Paris Zürich C++ RE0088213 88213 10.0.7 7.10 東京 都 a1 a2".split()
SENSES = {"poodle": POODLE, "cat": CAT, "Paris": PARIS, "walrus": "wn:walrus.n.01"}
LAST = "At last a walrus blocked the pump at 10.7.7.10 for good."
QUERIES = [
    *"pump dying zurich c++ 0088213 88213 東京 pum* a* pamp~ walrus absent 10.7.7.10".split(),
    *('"the pump"', '"pumps"', '"pump pump"', '"7 10 the"', '"the pump" pump cat', f"is:{ANIMAL} cat", f"is:{CITY}"),
]


def text_of(seed):
    chance, ending = random.Random(seed), f"{'Nothing else happened. ' * 20}\n\n{LAST}"
    return "".join(chance.choice(WORDS) + chance.choice([" ", " ", ", ", "\n", ".\n\n"]) for _ in range(4000)) + ending


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(long_texts, "_LONG", 20_000)
    monkeypatch.setattr(postings, "_TERMS_IN_A_PAGE", 3)
    for module in (long_texts, concordance):
        monkeypatch.setattr(module, "PART_LENGTH", 701)


def whole(library, id, query):
    view = library.searcher.view()
    [document] = library.catalog.documents([id])
    return Marked(view, document, library.catalog.bodies([id])[id], marks_of(view, parse(query), "words"))


@pytest.mark.parametrize(("seed", "language"), [(0, "en"), (1, "de")])
def test_the_matches_are_those_of_the_whole_text(automatic, seed, language):
    [id] = automatic.add(log=Paper(text_of(seed), SENSES, title="The pump", language=language))
    for query in QUERIES:
        expected, found = whole(automatic, id, query), automatic.searcher.marked(id, query, mode="words")
        assert isinstance(found.text, LongText)
        assert found.ranges() == expected.ranges() and found.ranges(9000, 9900) == expected.ranges(9000, 9900), query
        if query != "東京":  # Matches that touch are one on the page.
            assert list(found.starts()) == expected.starts(), query
        assert {each.path for each in found.reasons()} == {each.path for each in expected.reasons()}, query


def test_a_slice_is_that_of_the_text(automatic):
    [id] = automatic.add(log=(text := text_of(0)))
    stored, chance = automatic.catalog.contents([id])[id].text(), random.Random(0)
    bounds = [0, 701, 1402, len(text), len(text) + 5000, *chance.sample(range(len(text)), 10)]
    assert len(stored) == len(text) and all(stored[a:b] == text[a:b] for a in bounds for b in bounds)


def test_a_hit_shows_the_place_and_the_page_that_have_all_the_words(automatic):
    text = text_of(0)
    automatic.add(log=Paper(text, SENSES, pages=(0, 5000, 15_000, len(text) - 3000)))
    for query, marks in [("pump walrus", ["walrus", "pump"]), ('"10.7.7.10"', ["10.7.7.10"])]:
        [hit] = automatic.searcher.search(query, mode="words").hits
        [passage] = hit.passages
        assert marked(hit)[-len(marks) :] == marks and hit.page == passage.page == 4
        assert passage.text == text[passage.start : passage.end] and passage.text.endswith(LAST)


def test_words_that_are_far_apart_are_all_reasons(automatic):
    automatic.add(log="A heron came first. " + text_of(0))
    [hit] = automatic.searcher.search("heron walrus", mode="words").hits
    assert {each.text for each in hit.reasons} == {"heron", "walrus"}


def test_corrections_apply(automatic):
    [id] = automatic.add(log=Paper(text_of(0), SENSES))
    for correction in [("remove", CAT, ""), ("add", DOG, ""), ("sense", CAT, "pump")]:
        automatic.catalog.corrections.add(id, *correction)
        assert automatic.searcher.marked(id, f"is:{ANIMAL}").ranges() == whole(automatic, id, f"is:{ANIMAL}").ranges()
        [document] = automatic.catalog.documents([id])
        assert tuple(tag.id for tag in document.tags) == automatic.catalog.bodies([id])[id].annotation.tags


def test_a_removed_concept_has_no_places(automatic):
    [id] = automatic.add(log=Paper(text_of(0), SENSES))
    assert len(spans_of(automatic.catalog.contents([id])[id], [PARIS])) > 100
    automatic.catalog.corrections.add(id, "remove", PARIS)
    assert not len(spans_of(automatic.catalog.contents([id])[id], [PARIS]))


def test_the_pieces_go_with_their_text(automatic):
    [id] = automatic.add(log=text_of(0))
    former = automatic.catalog.contents([id])[id]
    automatic.add(log=text_of(1))
    with pytest.raises(NotFoundError, match="just been changed"):
        former[:10]
    assert not Catalog(automatic.collection.home, only=[2]).contents([id])
    automatic.add(log="Now it is short.")
    assert automatic.catalog.contents([id])[id].text() == "Now it is short."


def test_a_damaged_piece_is_noticed(automatic):
    automatic.add(log=text_of(0))
    automatic.catalog._database.run("UPDATE pieces SET piece = substr(piece, 1, 40) WHERE number = 7")
    with pytest.raises(SkmtError, match="damaged"):
        automatic.catalog.upkeep.check()


def test_a_question_is_answered_from_anywhere_in_the_text(automatic, monkeypatch):
    monkeypatch.setattr(abridging, "_STRETCHES", 2)
    text = text_of(0).replace(", ", ". The heron nests by the lake. ", 1)
    automatic.add(log=Paper(text, pages=(0, 5000, len(text) - 100)))
    for question, answer, page in [
        ("what blocked the pump at last?", LAST, 3),
        ("where does the heron nest?", "lake", 1),
    ]:
        [passage] = automatic.searcher.passages(question, limit=1).passages
        assert passage.text == text[passage.start : passage.end] and passage.page == page
        assert answer in passage.text[slice(*passage.answer)]
        assert answer in automatic.searcher.search(question).hits[0].snippet


def test_an_abridged_text_keeps_the_passage_with_the_nearest_vector(automatic, monkeypatch):
    monkeypatch.setattr(abridging, "_STRETCHES", 1)
    [id] = automatic.add(log=(text := text_of(0)))
    spans = np.array(list(passages_of(text)))
    encoded = EncodedPassages(spans, np.eye(len(spans), dtype=np.int8))
    wording, kept, seams = abridged(automatic.catalog.long_texts([id])[id], encoded, [["walrus"]], encoded.vectors[7])
    numbers = kept.levels.argmax(axis=1)
    assert numbers[0] == 7 and numbers[-1] == len(spans) - 1 and len(numbers) < 6
    for (start, end), number in zip(kept.spans.tolist(), numbers, strict=True):
        assert list(seams.placed(start, end)) == spans[number].tolist()
        assert wording.text()[start:end] == text[slice(*spans[number])]


@pytest.mark.parametrize(("filler", "word"), [("東京都の天気です。", "海象"), ("1 2 3. ", "walrus")])
def test_an_abridged_text_has_whole_passages_however_short_its_words(automatic, filler, word):
    [id] = automatic.add(log=(text := f"{filler * 2000}{word} {filler * 2000}end"))
    spans = np.array(list(passages_of(text)))
    encoded = EncodedPassages(spans, np.eye(len(spans), dtype=np.int8))
    long = automatic.catalog.long_texts([id])[id]
    wording, kept, _ = abridged(long, encoded, [forms_of(word)], encoded.vectors[0])
    passages = [wording.text()[start:end] for start, end in kept.spans.tolist()]
    assert any(word in each for each in passages)
    assert forms_of(" ".join(passages)) == forms_of(wording.text())


def test_mentions_and_a_list_give_the_contexts_of_the_whole_text(automatic):
    def answers():
        lines = ["walrus", "Paris", "10.7.7.10"]
        found = automatic.searcher.read(lambda view: mentions(view, PARIS, contexts=500))
        return found, list(automatic.collection.batch(lines))

    automatic.add(log=Paper(text_of(0), SENSES))
    in_pieces = answers()
    automatic.catalog._database.run("DELETE FROM pieces")
    assert in_pieces == answers() and len(in_pieces[0].documents[0].contexts) > 20
