"""How layers extend, merge and rank concepts."""

import numpy as np
import pytest

from ontology.layers import block
from ontology.layers.entry import Entry, Name, Parent
from ontology.store.concept import Case, Concept, Origin

GENERAL, USER = Origin.GENERAL, Origin.USER


def entity(key, label, *parents, names=(), **fields):
    return Entry(key, label, (Name(label, 1), *names), tuple(Parent(p, "category") for p in parents), True, **fields)


def ids(ontology, numbers):
    return [ontology.id(number) for number in numbers]


def test_an_entry_becomes_a_concept(stacked):
    poe = entity("wiki:Poe", "Poe", "wn:writer", "wn:unknown", aliases=("wd:Q1",), related=("wiki:B", "wiki:X"))
    ontology = stacked((GENERAL, [poe, entity("wiki:B", "Baltimore", "wn:city")]))
    number = ontology.find("wd:Q1")
    assert ontology.concept(number) == Concept("wiki:Poe", "Poe", "writer")
    assert ids(ontology, ontology.ancestors[number]) == ["wn:writer", "wn:person", "wn:entity"]
    assert ids(ontology, ontology.related[number]) == ["wiki:B"]
    assert ontology.parent_sources(number) == ["category"]
    assert (ontology.depth[number], ontology.origin[number]) == (3, GENERAL)
    assert ontology.category[number] == ontology.category[ontology.find("wn:writer")]
    assert ontology.links(number) == [
        "https://en.wikipedia.org/wiki/Poe",
        "http://dbpedia.org/resource/Poe",
        "http://www.wikidata.org/entity/Q1",
    ]
    assert ontology.find_all(["wd:Q1", "wd:Q2"]).tolist() == [number, -1]


def test_an_entry_with_a_known_alias_extends_that_concept(stacked):
    first = entity("wiki:Poe", "Poe", "wn:writer", aliases=("wd:Q1",))
    second = entity("simplewiki:E._Poe", "E. Poe", "wn:person", aliases=("wd:Q1",), popularity=0.5)
    ontology = stacked((GENERAL, [first]), (GENERAL, [second]))
    number = ontology.find("simplewiki:E._Poe")
    assert ontology.id(number) == "wiki:Poe"
    assert ontology.synonyms(number) == ["Poe", "E. Poe"]
    assert ids(ontology, ontology.parents[number]) == ["wn:writer", "wn:person"]
    assert ontology.popularity[number] == 0.5


def test_an_entry_that_names_two_concepts_merges_them_and_every_id_still_resolves(stacked):
    lower = [
        entity("wiki:Film", "Film", "wn:entity"),
        entity("simplewiki:Movie", "Movie", "wn:city"),
        entity("wiki:Jaws", "Jaws", "simplewiki:Movie"),
    ]
    ontology = stacked(
        (GENERAL, lower), (GENERAL, [entity("wd:Q2", "film", aliases=("simplewiki:Movie", "wiki:Film"))])
    )
    film = ontology.find("wiki:Film")
    assert ontology.find("simplewiki:Movie") == ontology.find("wd:Q2") == film
    assert ontology.lexicon.senses_of("movie").tolist() == [film]
    assert ontology.concept(ontology.find("wiki:Jaws")).parent == "Film"


def test_wordnet_concepts_are_neither_merged_nor_moved(stacked):
    entry = Entry("wiki:Town", "town", (), (Parent("wn:person", "category"),), aliases=("wn:city", "wn:writer"))
    ontology = stacked((GENERAL, [entry]))
    assert ontology.id(ontology.find("wiki:Town")) == "wn:city"
    assert ontology.id(ontology.find("wn:writer")) == "wn:writer"
    assert ids(ontology, ontology.parents[ontology.find("wn:city")]) == ["wn:entity"]


def test_senses_are_ranked_own_then_wordnet_then_by_count(stacked):
    general = [Entry(f"wiki:{count}", "City", (Name("City", count),), named=True) for count in (2, 900, 30)]
    ontology = stacked((GENERAL, general), (USER, [Entry("urn:city", "CITY")]))
    lexicon = ontology.lexicon
    span = lexicon.senses.span(lexicon.phrase("city"))
    assert ids(ontology, lexicon.senses_of("city")) == ["urn:city", "wn:city", "wiki:900", "wiki:30", "wiki:2"]
    assert lexicon.counts[span].tolist() == [5, 900, 30, 2]
    assert lexicon.cases[span].tolist() == [Case.LOWER, *[Case.CAPITALISED] * 3]


def test_a_stigmatising_class_is_never_inferred(stacked):
    entries = [
        entity("wiki:A", "A", "wn:thief"),
        entity("wiki:B", "B", "wn:criminal", "wn:writer"),
        entity("wiki:C", "C", "wiki:Robber"),
        Entry("wiki:Robber", "robber", parents=(Parent("wn:thief", "category"),)),
    ]
    ontology = stacked((GENERAL, entries))
    numbers = ontology.find_all(["wiki:A", "wiki:B", "wiki:C"])
    assert [ontology.concept(number).parent for number in numbers] == ["person", "writer", "person"]
    assert not ontology.stigmatising[ontology.ancestors.gather(numbers)[1]].any()
    assert ontology.concept(ontology.find("wiki:Robber")).parent == "thief"


def test_a_stigmatising_class_that_the_user_states_is_kept_but_not_shown(stacked):
    ontology = stacked((USER, [entity("urn:a", "A", "wn:thief")]))
    assert ids(ontology, ontology.parents[ontology.find("urn:a")]) == ["wn:person", "wn:thief"]


def test_slurs_from_a_layer_are_not_shown_or_suggested(stacked):
    entries = [
        Entry("wiki:Slur", "wog"),
        entity("wiki:Poles", "Poles", names=[Name("Polack", 9)]),
        entity("wiki:Rio", "Río Negro"),
    ]
    ontology = stacked((GENERAL, entries))
    assert ontology.label(ontology.find("wiki:Slur")) == "offensive term"
    assert not len(ontology.lexicon.senses_of("wog"))
    assert ontology.synonyms(ontology.find("wiki:Poles")) == ["Poles"]
    assert ontology.lexicon.complete("polack") == ontology.lexicon.complete("wog") == []
    assert ids(ontology, ontology.lexicon.complete("rio n")) == ["wiki:Rio"]


def test_vectors_come_from_the_entry_or_else_from_its_words(stacked):
    given = entity("wiki:A", "A", vector=np.array([3, 4], np.float32))
    ontology = stacked((GENERAL, [given]), (USER, [Entry("urn:town", "town", gloss="a small city")]))
    town, short, city, writer = ontology.vectors(ontology.find_all(["urn:town", "wiki:A", "wn:city", "wn:writer"]))
    assert short[:3] == pytest.approx([0.6, 0.8, 0], abs=0.02)
    assert town @ city > 0.5 > town @ writer


def test_the_version_follows_the_content(stacked):
    versions = [stacked((GENERAL, [entity("wiki:A", label)])).version for label in "AAB"]
    assert versions[0] == versions[1] != versions[2]


def test_only_a_general_entry_without_a_label_makes_a_class_a_name(stacked):
    general = [Entry("wn:city", "", named=True), Entry("wn:writer", "writer", named=True)]
    ontology = stacked((GENERAL, general), (USER, [Entry("wn:thief", "", named=True)]))
    assert ids(ontology, np.flatnonzero(ontology.named)) == ["wn:city"]


def test_vectors_are_stored_once_and_keep_their_concepts_through_stages(stacked, monkeypatch):
    monkeypatch.setattr(block, "_BLOCK_SIZE", 5)
    random = np.random.default_rng(0)
    choices = [random.integers(-6, 7, width).astype(np.float32) for width in (64, 128, 200, 256)]
    for vector in choices:
        vector[0] = 7  # Such vectors need no rounding.
    vectors = [choices[each] for each in random.integers(0, 4, 60)]
    entries = [entity(f"wiki:{n}", f"N{n}", vector=vector) for n, vector in enumerate(vectors)]
    ontology, plain = stacked((GENERAL, entries[:30]), (GENERAL, entries[30:])), stacked()
    expected = [np.pad(vector, (0, 256 - len(vector))) / np.linalg.norm(vector) for vector in vectors]
    assert np.allclose(ontology.vectors(ontology.find_all([each.id for each in entries])), expected, atol=1e-6)
    assert np.array_equal(ontology.vectors(range(len(plain))), plain.vectors(range(len(plain))))
    assert ontology._tables["vectors.halves"].size <= plain._tables["vectors.halves"].size + 2 * 7 * 64


def test_a_label_that_is_no_name_is_shown_but_not_found(stacked):
    entry = Entry("wiki:A", "Mercury (planet)", (Name("Mercury"), Name("."), Name("x" * 300)))
    ontology = stacked((GENERAL, [entry]), (GENERAL, [entity("wiki:B", "B")]))
    assert ontology.synonyms(ontology.find("wiki:A")) == ["Mercury (planet)", "Mercury"]
    assert not len(ontology.lexicon.senses_of("Mercury (planet)")) and ontology.lexicon.complete("offensive") == []
