"""Compounds are found by their parts, and concepts by their names in the collection's languages."""

import shutil

import pytest

from ontology.languages.bundle import load_bundle, plain
from ontology.languages.compounds import all_parts_of
from skmt.collection.collection import Collection
from skmt.search.planning.sentences import content_words
from tests.conftest import run_skmt
from tests.webui.clients import client_of

TEXTS = {
    "strom": "Die Stromrechnung ist in diesem Monat nicht gekommen, und wir warten noch auf sie.",
    "rechnung": "Die Rechnung ist in diesem Monat nicht gekommen, und wir warten noch auf sie.",
    "krieg": "Nach dem Ende des Weltkrieges war die Wirtschaft in Deutschland noch sehr schwach.",
    "amsel": "Die Amsel singt am Morgen auf dem Dach, und sie ist nicht zu überhören.",
    "fiets": "De fietsenwinkel is op zondag niet open, maar dat is voor ons geen probleem.",
    "merle": "Le pigeon est dans le jardin, et il ne mange pas avec les autres.",
    "owl": "The owl hunts in the forests of Germany, and it is seldom seen by day.",
}


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("texts"), tmp_path_factory.mktemp("home")
    for number, text in enumerate(TEXTS.values()):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    run_skmt("--home", home, "index", "--quick", folder)
    return Collection(home)


def found(collection, query):
    return [list(TEXTS)[int(hit.uri[-5])] for hit in collection.search(query).hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Rechnung", ["rechnung", "strom"]),
        ("rechnungen", ["rechnung", "strom"]),
        ("Strom", ["strom"]),
        ("Krieg Wirtschaft", ["krieg"]),
        ("winkel", ["fiets"]),
        ("Rechnung -Strom", ["rechnung"]),
        ('"Rechnung"', ["rechnung"]),
        ("Wirt", []),
        ("*rechnung", ["rechnung", "strom"]),
    ],
)
def test_a_part_finds_its_compounds_after_the_word_itself(collection, query, expected):
    hits = found(collection, query)
    assert (sorted(hits) if "*" in query else hits) == expected


def test_a_question_is_not_answered_by_its_function_words(collection):
    assert content_words("Wie backe ich einen Kuchen mit Äpfeln?") == [("backe",), ("kuchen",), ("apfeln",)]
    assert ("mit",) in content_words("Who founded the lab at MIT?")
    assert found(collection, "Wann ist die Rechnung für den Strom gekommen?")[0] in ("strom", "rechnung")


def test_the_compound_is_marked(collection):
    [hit] = collection.search("Strom").hits
    assert [hit.snippet[start:end] for start, end in hit.marks] == ["Stromrechnung"]


@pytest.mark.parametrize("query", ["is:bird", "is:Vogel", "is:Vögel", "is:oiseau", "is:oiseaux"])
def test_a_class_is_one_in_all_languages(collection, query):
    assert set(found(collection, query)) == {"amsel", "merle", "owl"}


def test_a_country_is_one_entity(collection):
    assert set(found(collection, "tag:Deutschland")) == set(found(collection, "tag:Germany")) == {"krieg", "owl"}


@pytest.mark.parametrize(("typed", "name"), [("Vog", "Vogel"), ("oise", "oiseau")])
def test_completions_are_in_the_language_typed(collection, typed, name):
    first = collection.suggest(typed)[0]
    assert (first.id, first.name, first.documents) == ("wn:bird.n.01", name, 3)


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Schulbuch", {"Schule", "Buch"}),
        ("Arbeitsvertrag", {"Arbeit", "Vertrag"}),
        ("Waschmaschine", {"Maschine"}),
        *((word, set()) for word in ("Mannschaft", "Hamburg", "Generation", "Verfahren", "ab" * 500)),
    ],
)
def test_only_true_compounds_are_split(word, parts):
    bundle = load_bundle("de")
    assert {bundle.lemmas[entry] for entry in all_parts_of(plain(word), bundle)} == parts


@pytest.mark.parametrize(
    ("accepted", "label"),
    [("de-AT,en;q=0.5", "Vogel"), ("it,fr;q=0.8", "oiseau"), ("en,de;q=0.9", "bird"), ("es", "bird"), ("*", "bird")],
)
def test_labels_are_in_the_readers_language_if_a_document_is(collection, accepted, label):
    client, headers = client_of(collection), {"Accept-Language": accepted}
    assert f"<title>{label} " in client.get("/concept?id=wn:bird.n.01", headers=headers).text
    assert f"<title>{label} " in client.get("/?q=is:wn:bird.n.01", headers=headers, follow_redirects=True).text
    [hit] = client.get("/api/search?q=Amsel+is:bird", headers=headers).json["hits"]
    assert label in [step["label"] for reason in hit["reasons"] for step in reason["path"]]


def test_the_setting_gives_everyone_one_language(collection, tmp_path):
    home = shutil.copytree(collection.home, tmp_path / "home")
    (home / "skmt.toml").write_text('[display]\nlanguage = "es"\n')
    assert "Alemania" in run_skmt("--home", home, "suggest", "Germany").stdout
