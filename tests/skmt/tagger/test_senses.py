"""Common nouns: phrases, plurals and the choice of sense."""

import re

import pytest

from benchmarks.harness import corpus_texts
from benchmarks.word_senses import answers
from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Span, Text
from skmt.tagger.options import Options
from skmt.tagger.tagger import Tagger
from training.datasets.senseval import senseval_documents


@pytest.mark.parametrize(
    ("text", "word", "concept"),
    [
        ("The bank raised its rate on loans and deposits.", "bank", "wn:depository_financial_institution.n.01"),
        ("We fished from the muddy bank of the river.", "bank", "wn:bank.n.01"),
        ("The plant will close, and its workers will lose their jobs.", "plant", "wn:plant.n.01"),
        ("The plant has green leaves and yellow flowers.", "plant", "wn:plant.n.02"),
        ("I moved the mouse and clicked a button on the computer screen.", "mouse", "wn:mouse.n.04"),
        ("The cat caught a mouse in the barn.", "mouse", "wn:mouse.n.01"),
        ("Rebels advanced on the capital, and the government fled the city.", "capital", "wn:capital.n.03"),
        ("She sold her automobile.", "automobile", "wn:car.n.01"),
        ("Two geese flew over the churches.", "geese", "wn:goose.n.01"),
        ("They eat ice-creams in summer.", "ice-creams", "wn:ice_cream.n.01"),
        ("It imports both coal and natural\n  gas by sea.", "natural\n  gas", "wn:natural_gas.n.01"),
        ("Prices rose by 3 per cent.", "per cent", "wn:percentage.n.01"),
        ("COPPER EXPORTS FALL SHARPLY", "COPPER", "wn:copper.n.01"),
    ],
)
def test_sense(meanings, text, word, concept):
    assert meanings(text).get(word) == concept


@pytest.mark.parametrize(
    "text",
    [
        "The bank plans to raise new capital through a share issue.",
        "ACME TO RAISE CAPITAL\n  Acme Corp said it will sell stock to increase its capital by 50 mln dlrs.",
        "The fund is managed by Smithers Capital in the state.",
        "Start the word with a capital letter.",
    ],
)
def test_money_is_no_seat_of_government(found_by, text):
    assert found_by("wn:capital.n.03", text) == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("They will book it.", "book"),
        ("It is in there.", "in"),
        ('He left. "In May," she said.', "In"),
        ("Forty-five minutes passed.", "Forty-five"),
        ("Automatic updates are on.", "Automatic"),
        ("Union Carbide Corp <UK> made an offer.", "UK"),
    ],
)
def test_other_parts_of_speech_get_no_sense(meanings, text, word):
    assert word not in meanings(text)


def test_doubt_between_a_plant_and_its_fruit_is_forgiven(meanings):
    assert meanings("Farmers sold wheat.")["wheat"].startswith("wn:wheat.")


def test_a_phrase_does_not_cross_a_sentence_or_a_cell(meanings):
    assert "wn:ice_cream.n.01" not in meanings("We bought ice\n\ncream is sold out. ice\tcream").values()


def test_slurs_are_never_chosen(tagger):
    ontology = tagger.ontology
    annotation = tagger.annotate([Text("He called the Chinese man a chink. Light came through a chink in the wall.")])[
        0
    ]
    assert not ontology.offensive[ontology.find_all(annotation.concepts)].any()


def test_given_spans_are_all_answered_as_nouns_and_no_others(tagger):
    text = "They book rooms, run and xqzt with mice."
    spans = (Span(35, 39, "mouse"), Span(5, 9), Span(17, 20, "run"), Span(25, 29))
    annotation = tagger.annotate([Text(text, spans=spans)])[0]
    assert [text[start:end] for start, end, _, _ in annotation.mentions.tolist()] == ["book", "run", "mice"]
    assert tagger.annotate([Text(text, spans=())])[0].concepts == ()


def test_the_explanation_has_the_chosen_sense_first_with_its_reasons(tagger):
    text = Text("We fished from the muddy bank of the river.")
    choice = next(choice for choice in tagger.explain(text) if choice.text == "bank")
    assert choice.kept and choice.candidates[0].id == "wn:bank.n.01"
    assert sum(each.probability for each in choice.candidates) == pytest.approx(1, abs=0.01)
    totals = [sum(each.features.values()) for each in choice.candidates[:4]]
    assert totals == sorted(totals, reverse=True)
    assert {"frequency", "topic", "clue words"} <= choice.candidates[0].features.keys()


def test_the_model_fits_the_ontology_and_beats_the_first_sense(data, tagger):
    documents = list(senseval_documents("senseval2"))
    first_sense = Tagger(open_ontology(starter_pack=False), Options(algorithm="rank"))
    learned, first = (
        sum(right for document in documents for right, _ in answers(each, document)[1])
        for each in (tagger, first_sense)
    )
    assert learned > first + 50


def test_capitals_in_real_news(data, found_by):
    stories = corpus_texts("reuters")[::8]
    naming = [text for text in stories if re.search(r"\bin (Paris|Tokyo)\b", text)]
    raising = [text for text in stories if re.search(r"\b(raise|equity|working|share) capital\b", text)]
    assert len(naming) > 5 and len(raising) > 5
    assert all({"Paris", "Tokyo"} & set(found_by("wn:capital.n.03", text)) for text in naming)
    assert not any("capital" in found_by("wn:capital.n.03", text) for text in raising)


@pytest.mark.parametrize("spelling", ["Organization", "Organisation"])
def test_a_name_that_is_listed_in_two_spellings_is_one_mention(tagger, spelling):
    text = f"Ministers met the World Trade {spelling} on Monday. They spoke of Obama and Putin."
    mentions = tagger.annotate([Text(text)])[0].mentions.tolist()
    assert [text[start:end] for start, end, _, _ in mentions].count(f"World Trade {spelling}") == 1
