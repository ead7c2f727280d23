"""Our reading of WordNet against NLTK's, and what the patch makes of it."""

import re

import numpy as np
import pytest

from ontology.layers.entry import Entry, Name
from ontology.store.layer_stack import add_layer
from ontology.store.loading import open_ontology
from ontology.text.tokens import name_words
from ontology.wordnet.database import concepts_by_offset, concepts_by_sense_key
from ontology.wordnet.nltk_reader import nltk_wordnet
from ontology.wordnet.patch import PATCH, read_patch


@pytest.fixture(scope="module")
def wordnet():
    return open_ontology(starter_pack=False)


def test_ids_links_and_counts_are_those_of_nltk(wordnet):
    reader, lexicon, patch = nltk_wordnet(), wordnet.lexicon, read_patch()
    assert len(wordnet) == wordnet.wordnet_size == 82_115
    for offset, concept in list(concepts_by_offset().items())[::23]:
        synset, key = reader.synset_from_pos_and_offset("n", offset), wordnet.id(concept)
        assert key == f"wn:{synset.name()}"
        assert concepts_by_sense_key()[synset.lemmas()[0].key()] == concept
        assert wordnet.named[concept] == bool(synset.instance_hypernyms())
        hypernyms = {f"wn:{each.name()}" for each in synset.hypernyms() + synset.instance_hypernyms()}
        kept = set() if key in patch.widened or key in patch.moved else hypernyms - set(patch.cuts.get(key, ()))
        assert kept <= set(map(wordnet.id, wordnet.parents[concept]))
        wholes = synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms()
        assert set(map(wordnet.id, wordnet.holonyms[concept])) == {f"wn:{each.name()}" for each in wholes}
    for word in "capital", "bank", "java", "Paris":
        senses = reader.lemmas(word, "n")
        assert list(map(wordnet.id, lexicon.senses_of(word))) == [f"wn:{each.synset().name()}" for each in senses]
        assert lexicon.counts[lexicon.senses.span(lexicon.phrase(word))].tolist() == [each.count() for each in senses]
    assert reader.synset("run.v.01").lemma_names() == ["run"]


def test_the_other_facts_of_a_synset(wordnet):
    paris, entity = wordnet.find("wn:paris.n.01"), wordnet.find("wn:entity.n.01")
    assert wordnet.links(paris) == ["http://wordnet-rdf.princeton.edu/wn30/08932568-n"]
    assert wordnet.gloss(wordnet.find("wn:capital.n.03")) == "a seat of government"
    assert wordnet.category[paris] == 15
    assert wordnet.information_content[[entity, paris]] == pytest.approx([0, 1], abs=1e-5)
    assert np.flatnonzero(wordnet.depth == 0).tolist() == [entity]
    assert wordnet.lexicon.irregular_plurals["mice"] == ["mouse"]


def test_the_patch_names_only_synsets_and_links_that_exist(wordnet):
    names = re.findall(r'"([^" ]+\.n\.\d\d)"', PATCH.read_text(encoding="utf-8"))
    assert [name for name in names if wordnet.find(f"wn:{name}") is None] == []
    for child, parents in read_patch().cuts.items():
        synset = nltk_wordnet().synset(child.removeprefix("wn:"))
        assert set(parents) <= {f"wn:{each.name()}" for each in synset.hypernyms() + synset.instance_hypernyms()}
    for child, parents in read_patch().links.items():
        assert set(parents) <= set(map(wordnet.id, wordnet.parents[wordnet.find(child)]))


@pytest.mark.parametrize(
    ("ancestor", "inside", "outside"),
    [
        ("company.n.01", "corporation.n.01 airline.n.02 commercial_bank.n.01", "central_bank.n.01"),
        ("disease.n.01", "malaria.n.01 heart_disease.n.01 alzheimer's_disease.n.01 cancer.n.01", "injury.n.01"),
        ("metallic_element.n.01", "iron.n.01 steel.n.01 brass.n.01", "oxygen.n.01"),
        ("database.n.01", "relational_database.n.01", "list.n.01 calendar.n.02"),
        ("reasoning.n.01", "deduction.n.04", "foreign_policy.n.01"),
        ("material.n.01", "wood.n.01 leather.n.01", "protein.n.01 water.n.01"),
        ("chemical_element.n.01", "iron.n.01 gold.n.03", "steel.n.01"),
        ("president.n.03", "lincoln.n.01", "president.n.01"),
        ("animal.n.01", "dog.n.01 gorilla.n.01", "homo.n.02 world.n.08 person.n.01"),
        ("capital.n.03", "paris.n.01 tokyo.n.01 sarajevo.n.01", "mecca.n.01 capital.n.01"),
        ("state.n.04", "france.n.01 estonia.n.01", "texas.n.01 logrono.n.01"),
        ("food.n.01", "bread.n.01 apple.n.01 rice.n.01", "culture_medium.n.01"),
        ("fruit.n.01", "apple.n.01", "coffee_bean.n.01"),
        ("vehicle.n.01", "bus.n.01 train.n.01 car.n.01", "road.n.01"),
        ("drug.n.01", "aspirin.n.01 cocaine.n.01", "wine.n.01"),
        ("currency.n.01", "euro.n.01 yen.n.02", "meter.n.01"),
        ("person.n.01", "racer.n.01", "zeus.n.01"),
        ("container.n.01", "bottle.n.01 box.n.01", "car.n.01 bicycle.n.01"),
        ("european_country.n.01", "united_kingdom.n.01 russia.n.04 ukraine.n.01", "japan.n.02"),
        ("heart_attack.n.01", "myocardial_infarction.n.01", "heart_failure.n.01"),
        ("microbe.n.01", "bacteria.n.01 virus.n.01", "gene.n.01"),
        ("spacecraft.n.01", "satellite.n.01 space_probe.n.01", "airplane.n.01"),
    ],
)
def test_is_a_covers_what_people_expect(wordnet, ancestor, inside, outside):
    names = f"{inside} {outside}".split()
    below = [name for name in names if wordnet.is_a(wordnet.find(f"wn:{name}"), wordnet.find(f"wn:{ancestor}"))]
    assert below == inside.split()


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("capital.n.03", "capital (seat)"),
        ("paris.n.01", "Paris (national capital)"),
        ("racer.n.01", "racing driver (driver)"),
        ("einstein.n.01", "Albert Einstein (physicist)"),
        ("lincoln.n.01", "Abraham Lincoln (President of the United States)"),
        ("red.n.02", "Red River (river)"),
        ("bin_laden.n.01", "Osama bin Laden (person)"),
        ("thief.n.01", "thief (criminal)"),
    ],
)
def test_what_people_see(wordnet, name, shown):
    assert wordnet.concept(wordnet.find(f"wn:{name}")).shown == shown


@pytest.mark.parametrize("starter_pack", [False, True])
def test_labels_do_no_harm(starter_pack):
    ontology = open_ontology(starter_pack=starter_pack)
    has_parent = np.flatnonzero(np.diff(ontology.parents.offsets))
    shown = ontology.parents.values[ontology.parents.offsets[has_parent]]
    assert not ontology.stigmatising[shown[ontology.named[has_parent]]].any()
    assert not ontology.offensive[shown[~ontology.offensive[has_parent]]].any()
    assert not ontology.offensive[ontology.lexicon.senses.values].any()
    slurs = read_patch().slurs
    assert not any(slurs.anywhere & set(name_words(ontology.label(n))) for n in range(len(ontology)))
    assert [word for word in slurs.anywhere if ontology.lexicon.complete(f"{word} ")] == []


def test_a_slur_sense_goes_and_the_harmless_ones_stay(wordnet):
    assert "wn:paddy.n.01" not in map(wordnet.id, wordnet.lexicon.senses_of("paddy"))
    assert "wn:paddy.n.02" in map(wordnet.id, wordnet.lexicon.senses_of("paddy"))
    assert wordnet.synonyms(wordnet.find("wn:black.n.05")) == ["Black person", "Black"]
    assert wordnet.synonyms(wordnet.find("wn:paddy.n.01")) == []


def test_a_layer_cannot_bring_a_hidden_name_back(home):
    add_layer(home, "en", "wikipedia", [Entry("wn:dwarf.n.01", "dwarf", (Name("Midget", 3), Name("small adult", 3)))])
    ontology = open_ontology(home)
    synonyms = [name.lower() for name in ontology.synonyms(ontology.find("wn:dwarf.n.01"))]
    assert ("midget" in synonyms, "small adult" in synonyms) == (False, True)
