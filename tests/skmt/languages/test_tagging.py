"""Texts in other languages get the concepts that English ones do, and no English namesakes."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.languages.bundle import bundled_languages, compounding_languages, load_bundle
from ontology.store.loading import open_ontology
from skmt.analyses.evidence import Evidence
from skmt.analyses.topics import TopicAnalysis
from skmt.tagger.annotation import NAME_KINDS, Span, Text
from skmt.tagger.tagger import Tagger
from tests.conftest import run_skmt

GERMAN = (
    "Die Amsel ist ein Vogel, der in den Gärten und Wäldern von Europa lebt. Sie frisst Würmer und Insekten, und das "
    "Weibchen legt die Eier in ein Nest, das es auf einem Baum aus Gras und Moos gebaut hat."
)
ENGLISH = (
    "The central bank raised the interest rate on Monday, and the price of oil fell as a result of that. The minister "
    "said that the economy would recover, but that it was too early to say when this would be."
)


@pytest.fixture(scope="module")
def tagger():
    return Tagger(open_ontology())


def meanings(tagger, text, **given):
    [annotation] = tagger.annotate([Text(text, **given)])
    return {text[start:end]: annotation.concepts[place] for start, end, place, _ in annotation.mentions.tolist()}


@pytest.mark.parametrize(
    ("code", "text", "country", "dog"),
    [
        ("de", "In Deutschland spielen die Kinder mit den Hunden, und das ist nicht neu.", "Deutschland", "Hunden"),
        ("fr", "Dans le sud de l'Allemagne, les enfants jouent avec des chiens et sont gais.", "Allemagne", "chiens"),
        ("es", "En el sur de Alemania los niños juegan con los perros y no se cansan.", "Alemania", "perros"),
        ("it", "Nel sud della Germania i bambini giocano con i cani e non sono stanchi.", "Germania", "cani"),
        ("nl", "In Duitsland spelen de kinderen met de honden en dat is niet nieuw.", "Duitsland", "honden"),
        ("pt", "No sul da Alemanha as crianças brincam com os cães e não se cansam.", "Alemanha", "cães"),
    ],
)
def test_every_language_has_the_same_concepts(tagger, code, text, country, dog):
    found = meanings(tagger, text)
    assert tagger.annotate([Text(text)])[0].language == code
    assert (found[country], found[dog]) == ("wn:germany.n.01", "wn:dog.n.01")


def test_ordinary_words_are_no_english_names(tagger):
    text = "Im Jahr 1990 war der Handel des Landes mit Europa noch gering. Handel ist für die Stadt nicht wichtig."
    [annotation] = tagger.annotate([Text(text)])
    named = [id for id in annotation.concepts if tagger.ontology.named[tagger.ontology.find(id)]]
    assert named == ["wn:europe.n.01"]
    assert [text[start:end] for start, end, *_ in annotation.names.tolist()] == ["Europa"]
    assert "war" not in meanings(tagger, text)


def test_a_language_without_a_bundle_keeps_only_true_names(tagger):
    found = meanings(tagger, "Handel är viktigt för Europa, och det är inte bara i Stockholm som man har sett det.")
    assert found == {"Europa": "wn:europe.n.01", "Stockholm": "wn:stockholm.n.01"}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Gestern hat Herr Vogel die Rede gehalten, und Vogel war mit sich sehr zufrieden.", "Vogel"),
        ("Gestern hat Helmut Kohl die Rede gehalten, und er war mit sich sehr zufrieden.", "Kohl"),
        ("Elle porte une robe et il est dans la maison avec les enfants.", "porte"),
        ("Elle porte une robe et il est dans la maison avec les enfants.", "est"),
    ],
)
def test_surnames_and_verbs_are_no_nouns(tagger, text, word):
    found = meanings(tagger, text)
    assert found and word not in found


def names(tagger, text):
    [annotation] = tagger.annotate([Text(text)])
    return {text[start:end]: NAME_KINDS[kind] for start, end, kind, _ in annotation.names.tolist()}


@pytest.mark.parametrize(
    "frame",
    [
        "Die Rechnung für den Umbau hat {} gestern in {} an die {} geschickt, und das war nicht zu früh.",
        "La facture des travaux a été envoyée par {} à {} pour la société {} et elle est dans les délais.",
        "La factura de las obras fue enviada por {} en {} a la empresa {} y no es muy alta.",
        "La fattura dei lavori è stata inviata da {} a {} per la società {} e non è molto alta.",
        "De rekening voor het werk is door {} in {} aan de firma {} gestuurd en dat is niet te vroeg.",
        "A fatura das obras foi enviada por {} em {} para a empresa {} e não é muito alta.",
    ],
)
def test_names_that_no_list_has_are_found(tagger, frame):
    written = person, _, firm = ["Karin Vellmer", "Hannover", "Brandtner GmbH"]
    found = names(tagger, frame.format(*written))
    # Without a model of the language, a town's kind is a guess.
    assert list(found) == written and (found[person], found[firm]) == ("person", "organization")


def test_a_known_name_has_the_kind_that_the_bundle_gives(tagger):
    text = "La seda fue llevada por los mercaderes de China a Sudamérica, y de allí pasó a Ámsterdam y a la costa."
    assert names(tagger, text) == dict.fromkeys(["China", "Sudamérica", "Ámsterdam"], "place")


def test_a_new_compound_is_a_kind_of_its_head(tagger):
    assert meanings(tagger, "Der Nachbarshund ist nicht in dem Garten.")["Nachbarshund"] == "wn:dog.n.01"


@pytest.mark.parametrize(
    ("text", "word", "id"),
    [
        ("Die Wirtschaft ist in Russland nicht gewachsen.", "Russland", "wn:russia.n.04"),
        ("L'économie de la Russie est dans une crise.", "Russie", "wn:russia.n.04"),
        ("La economía de Rusia ha crecido mucho en los últimos años.", "Rusia", "wn:russia.n.04"),
        ("Das Handelsdefizit ist auch in diesem Jahr nicht gesunken.", "Handelsdefizit", "wn:trade_deficit.n.01"),
        ("Im Wald stehen viele alte Eichen, die nicht gefällt werden.", "Eichen", "wn:oak.n.02"),
        ("Der Islam ist in diesem Land nicht die einzige Religion.", "Islam", "wn:islam.n.02"),
    ],
)
def test_a_noun_has_its_whole_sense_of_today(tagger, text, word, id):
    assert meanings(tagger, text)[word] == id


def test_a_title_says_what_a_text_is_about(tagger):
    text = "Der Verein hat einen Garten mit einem Teich, und die Kinder sind dort oft mit dem Hund und der Katze."
    firsts = [tagger.annotate([Text(text, title)])[0].tags[0] for title in ("Unser Teich", "Unsere Katze")]
    assert firsts == ["wn:pond.n.01", "wn:cat.n.01"]


def test_the_other_nouns_choose_the_sense(tagger):
    animal = "Die Katze jagt die Maus, und auch die Eule, der Fuchs und die Ratte sind auf dem Feld."
    device = "Der Computer hat eine Tastatur, einen Bildschirm, einen Drucker und eine Maus mit Kabel und Software."
    assert [meanings(tagger, text)["Maus"] for text in (animal, device)] == ["wn:mouse.n.01", "wn:mouse.n.04"]


def test_german_has_tags_terms_and_a_topic(tagger):
    [annotation] = tagger.annotate([text := Text(GERMAN)])
    assert {"wn:blackbird.n.02", "wn:bird.n.01"} <= set(annotation.tags) and "Amsel" in annotation.terms
    [[topic, *_]] = TopicAnalysis(None, tagger.ontology).topics([Evidence(text, annotation)])
    assert topic.label in ("Nature", "Science")


def test_a_text_that_changes_language_is_read_part_by_part(tagger):
    text = f"{ENGLISH}\n\n{GERMAN}\n\n{ENGLISH}"
    found = meanings(tagger, text)
    assert (found["Amsel"], found["Europa"]) == ("wn:blackbird.n.02", "wn:europe.n.01")
    assert found["interest rate"] == "wn:interest_rate.n.01"
    assert tagger.annotate([Text(text)])[0].language == "en"


def test_explanations_show_the_bundles_senses(tagger):
    choices = {choice.text: choice for choice in tagger.explain(Text(GERMAN))}
    assert choices["Europa"].candidates[0].id == "wn:europe.n.01" and choices["Europa"].kept


def test_a_stated_language_overrides_detection_and_holds_for_spans():
    records = [
        {"text": "Gift", "language": "de-AT"},
        {"text": "chats", "language": "FR", "spans": [{"start": 0, "end": 5, "lemma": "chat"}]},
        {"text": "Gift", "language": "Klingon"},
    ]
    done = run_skmt("tag", "--jsonl", "-", input="\n".join(map(json.dumps, records)), status=1)
    german, french, refused = map(json.loads, done.stdout.splitlines())
    assert (german["language"], german["mentions"][0]["label"]) == ("de", "poison")
    assert (french["language"], french["mentions"][0]["id"]) == ("fr", "wn:cat.n.01")
    assert "is no language" in refused["error"]


PIECES = [*"der Hund Europa Herr Vogel l'eau de la taux chômage , . - 7 Im Jahr New York the 東京 Ü".split(), "\n\n"]
TEXTS = st.builds(
    Text,
    st.lists(st.sampled_from(PIECES), max_size=20).map(" ".join),
    st.sampled_from(["", "Der Hund"]),
    language=st.sampled_from([None, "de", "fr", "sv", "zh", "en"]),
)


@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_an_annotation_is_well_formed_and_independent_of_its_batch(tagger, texts):
    for text, together in zip(texts, tagger.annotate(texts), strict=True):
        [alone] = tagger.annotate([text])
        assert (set(alone.concepts), alone.names.tolist()) == (set(together.concepts), together.names.tolist())
        bounds = [bound for start, end, *_ in alone.mentions.tolist() for bound in (start, end)]
        assert bounds == sorted(bounds) and max(bounds, default=0) <= len(text.text)


def test_spans_that_no_bundle_knows_get_nothing(tagger):
    assert meanings(tagger, "Xqzw und", spans=(Span(0, 4), Span(4, 5)), language="de") == {}


def test_the_list_of_compounding_languages_agrees_with_the_bundles():
    assert compounding_languages() == {code for code in bundled_languages() if load_bundle(code).grammar.links}


def test_english_loads_no_bundle():
    works = "Die Proklamation des Kaisers (1877), Bildnis der Mutter (1880), Abend am Meer, Haus im Moor. " * 3
    text = f"{ENGLISH * 4}\n\n{works}\n\nJan van Galen, Piet van der Berg, Kees van het Hof, Anna van de Wal."
    program = f"""import skmt, ontology.languages.bundle as b
assert skmt.analyze({text!r}).topics and not b.load_bundle.cache_info().currsize"""
    subprocess.run([sys.executable, "-c", program], check=True)
