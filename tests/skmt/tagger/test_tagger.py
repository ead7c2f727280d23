"""What holds for any text: sound offsets, independence of the batch, and bounded memory."""

import copy
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skmt.tagger.annotation import Span, Text
from skmt.tagger.stages import Linking
from skmt.tagger.tagger import Tagger
from skmt.tagger.text import sections, word_cache
from skmt.tagger.text.batch import Names

PIECES = """The the a of in and Mr. J. Inc. Corp Co U.S. US WHO ( ) , . " 's - & bank banks Bank BANK river loan
    Paris Club Barack Obama John Smith President Apple apple ice cream New York said 12 東京 der und ist 😀""".split()
texts = st.builds(
    "".join,
    st.lists(st.builds(str.__add__, st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", "", "\n", "\n\n"]))),
)
STORY = "The bank in Paris raised its interest rate. Barack Obama ate an apple by the river.\n\n"


def same(left, right):
    return (
        (left.language, set(left.concepts)) == (right.language, set(right.concepts))
        and [(start, end, left.concepts[each]) for start, end, each, _ in left.mentions.tolist()]
        == [(start, end, right.concepts[each]) for start, end, each, _ in right.mentions.tolist()]
        and np.allclose(left.mentions["score"], right.mentions["score"], atol=1e-4)
    )


@given(st.lists(st.builds(Text, texts, texts), max_size=4))
def test_a_result_is_sound_and_does_not_depend_on_its_batch(tagger, batch):
    for text, annotation in zip(batch, tagger.annotate(batch), strict=True):
        assert same(annotation, tagger.annotate([text])[0])
        edges = [edge for start, end, _, _ in annotation.mentions.tolist() for edge in (start, end)]
        assert edges == sorted(edges) and all(edge <= len(text.text) for edge in edges)
        assert ((annotation.mentions["score"] > 0) & (annotation.mentions["score"] <= 1)).all()
        assert len(set(annotation.concepts)) == len(annotation.weights)


def test_no_text_sees_the_last_words_of_the_one_before_or_the_first_of_the_next(tagger):
    edges = [
        *("We went around", "the clock struck", "They crossed a sea", "Of course.", "He is ex-Leeds", "Steady"),
        *("They made the tender", "Banks fell", "de Gaulle spoke", "We saw the Minister", "Hudson Zorvik met Hudson"),
        *("It was so.", "” Apple trees grow", "The Bank of", "England"),
        *("Birmingham,", "Ann came", "Va is warm", "Pretax", "profit fell"),
        *("He spoke with Morgan Jay Lee Ann Stanley today.", "Shares of Morgan Stanley fell."),
    ]
    alone = {text: tagger.annotate([Text(text)])[0] for text in edges}
    batch = list(chain.from_iterable(product(edges, repeat=2)))
    annotations = tagger.annotate(list(map(Text, batch)))
    assert {text for text, each in zip(batch, annotations, strict=True) if not same(each, alone[text])} == set()


@given(texts, st.lists(st.tuples(st.integers(0, 60), st.integers(1, 12))))
def test_any_spans_may_be_given(tagger, text, ranges):
    spans = tuple(Span(start, start + length) for start, length in ranges if start + length <= len(text))
    _, annotation, _ = tagger.annotate([Text(STORY), Text(text, spans=spans), Text("", spans=())])
    assert {Span(start, end) for start, end, _, _ in annotation.mentions.tolist()} <= set(spans)


@pytest.mark.parametrize("text", ["", " \n", "?!", "\0\ud800"])
def test_a_text_without_words(tagger, text):
    annotation = tagger.annotate([Text(text)])[0]
    assert (annotation.language, annotation.concepts, annotation.terms) == ("und", (), ())
    assert not annotation.vector.any()


@pytest.mark.parametrize("language", ["en", "de"])
def test_an_empty_span_is_no_mention(tagger, language):
    assert not len(tagger.annotate([Text("Die Bank", spans=(Span(6, 6, "Bank"),), language=language)])[0].mentions)


@pytest.mark.parametrize("language", ["de", "ru"])
def test_half_a_surrogate_pair_in_another_language(tagger, language):
    text = "Der Strom \ud800 ist auf http://a.de/x\udc00y nicht teuer in Berlin."
    annotation = tagger.annotate([Text(text, language=language)])[0]
    assert "Berlin" in [text[start:end] for start, end, _, _ in annotation.mentions.tolist()]


def test_the_title_and_keywords_give_concepts_but_no_mentions(tagger):
    annotation = tagger.annotate([Text("It erupted near Tokyo.", "A volcano", ("lava",))])[0]
    assert {"wn:lava.n.01", "wn:tokyo.n.01"} <= set(annotation.concepts)
    assert annotation.mentions[["start", "end"]].tolist() == [(16, 21)]


def test_a_table_with_english_headings_is_english(tagger):
    assert tagger.annotate([Text("QUARTERLY DIVIDEND\nRecord date 20 April\nprior 12 cts\nloss 4")])[0].language == "en"


def test_a_long_text_is_tagged_to_its_end(tagger):
    text = STORY * 3000
    annotation = tagger.annotate([Text(text)])[0]
    obama = annotation.mentions[annotation.mentions["concept"] == annotation.concepts.index("wiki:Barack_Obama")]
    assert [text[start:end] for start, end, _, _ in obama.tolist()] == ["Barack Obama"] * 3000
    spans = tuple(Span(start, start + 4) for start in range(4, len(text), len(STORY)))
    assert tagger.annotate([Text(text, spans=spans)])[0].mentions["start"].tolist() == [span.start for span in spans]


def empty_cache(ontology, pos_model):
    return word_cache.WordCache(ontology.lexicon, pos_model)


@pytest.mark.parametrize(
    "unit", ["river bank loan ", "12.5\t{}\n", "x{0} = f(a[{0}]);\n", "x", "(A.", "Aa ", "東京{}", "New York "]
)
def test_memory_does_not_grow_with_the_length(tagger, monkeypatch, unit):
    monkeypatch.setattr(sections, "SECTION", 4000)
    monkeypatch.setattr("skmt.tagger.tagger.BATCH_CHARACTERS", 4000)
    monkeypatch.setattr(word_cache, "_MOST_WORDS", 500)
    monkeypatch.setattr("skmt.tagger.text.reader.stored_cache", empty_cache)
    monkeypatch.setattr("skmt.tagger.text.reader._WORTH_LOADING", 1)
    small, peaks = Tagger(tagger.ontology), []
    for size in (12_000, 48_000):
        text = "".join(unit.format(number) for number in range(size))[:size]
        tracemalloc.start()
        small.annotate([Text(text)])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0] + 1_000_000


def test_threads_may_share_a_tagger_while_its_cache_is_renewed(tagger, monkeypatch):
    batch = [Text(f"{STORY}Item{number} came.") for number in range(24)]
    expected = tagger.annotate(batch)
    monkeypatch.setattr(word_cache, "_MOST_WORDS", 22)
    monkeypatch.setattr("skmt.tagger.text.reader.stored_cache", empty_cache)
    with ThreadPoolExecutor(4) as pool:
        assert all(map(same, expected, pool.map(lambda text: tagger.annotate([text])[0], batch)))


def test_the_name_finder_the_senses_and_the_linker_can_be_replaced(tagger):
    class NoNames:
        def find(self, words, languages, contexts, phrases):
            none, nowhere = np.zeros(0, int), np.zeros(len(words.numbers) + 1, bool)
            return Names(none, none, none, np.zeros((0, 4)), nowhere[1:], nowhere, nowhere[1:], nowhere[1:])

    class LastSense:
        def features(self, candidates, batch):
            return {"order": 9.0 * np.arange(len(candidates.owners))}

    class NoLinks:
        def link(self, candidates, nouns, batch):
            return Linking(np.zeros(len(candidates.owners)), np.ones(len(nouns)), {})

    def concepts(**stages):
        other = copy.copy(tagger)
        vars(other).update(stages)
        return other.annotate([Text("They flew from Nice to see a bank about a loan.")])[0].concepts

    city, bank = "wn:nice.n.01", "wn:depository_financial_institution.n.01"
    assert {city, bank} <= set(concepts())
    assert city not in concepts(name_finder=NoNames()) + concepts(linker=NoLinks())
    assert bank not in concepts(senses=LastSense())
