"""What the shipped pack must hold."""

import numpy as np
import pytest

from ontology.layers.file import read_layer
from ontology.store.loading import STARTER_PACK, open_ontology


@pytest.fixture(scope="module")
def ontology():
    return open_ontology()


def test_its_size(ontology):
    assert len(ontology) - ontology.wordnet_size > 100_000
    assert STARTER_PACK.stat().st_size < 19_000_000


@pytest.mark.parametrize(
    ("id", "ancestor"),
    [
        ("wiki:Barack_Obama", "wn:president.n.03"),
        ("wiki:Barack_Obama", "wn:senator.n.01"),
        ("wiki:Apple_Inc.", "wn:company.n.01"),
        ("wiki:Ferrari", "wn:company.n.01"),
        ("wiki:Michael_Schumacher", "wn:racer.n.01"),
        ("name:Kharkiv_Oblast", "wn:administrative_district.n.01"),
        ("wiki:Smartphone", "wn:telephone.n.01"),
        ("wiki:Python_(programming_language)", "wn:programming_language.n.01"),
    ],
)
def test_well_known_entities_have_their_classes(ontology, id, ancestor):
    assert ontology.is_a(ontology.find(id), ontology.find(ancestor))


@pytest.mark.parametrize(
    ("alias", "id"),
    [
        ("wiki:Dog", "wn:dog.n.01"),
        ("wiki:Paris", "wn:paris.n.01"),
        ("wd:Q90", "wn:paris.n.01"),
        ("wd:Q312", "wiki:Apple_Inc."),
    ],
)
def test_other_ids_resolve(ontology, alias, id):
    assert ontology.id(ontology.find(alias)) == id


@pytest.mark.parametrize(("name", "id"), [("Apple", "wiki:Apple_Inc."), ("Obama", "wiki:Barack_Obama")])
def test_a_short_name_leads_to_its_best_known_bearer(ontology, name, id):
    named = [each for each in ontology.lexicon.senses_of(name) if ontology.named[each]]
    assert ontology.id(max(named, key=ontology.popularity.__getitem__)) == id


def test_a_body_that_wordnet_files_as_a_class_is_named(ontology):
    assert ontology.named[ontology.find("wn:north_atlantic_treaty_organization.n.01")]
    assert not ontology.named[ontology.find("wn:central_bank.n.01")]


def test_an_article_about_a_slur_is_never_a_tag(ontology):
    assert ontology.find("simplewiki:Negro") not in ontology.lexicon.senses_of("Negro").tolist()


def test_it_has_no_sentence_no_list_and_no_harmful_class():
    wordnet = open_ontology(starter_pack=False)
    parents, ids = set(), []
    for entry in read_layer(STARTER_PACK):
        assert not entry.gloss
        assert ":List_of_" not in entry.id
        parents.update(entry.parents if entry.named else ())
        ids += (entry.id, *entry.aliases)
    assert len(ids) == len(set(ids))
    assert all(parent.source for parent in parents)
    concepts = wordnet.find_all([parent.id for parent in parents])
    assert not np.any((concepts < 0) | wordnet.stigmatising[concepts] | wordnet.offensive[concepts])
