"""Vectors and topics from a dump that the user adds."""

import json
import shutil

import pytest

import skmt
from indexer.commands.wikipedia import add_knowledge_base
from ontology.social.loading import own_spaces
from ontology.store.layer_stack import list_layers, remove_layer
from skmt.analyses.labelling import labelling_version
from skmt.collection.assets import asset_files
from tests.driving import index, names, write
from tests.ontology.social.wikis import ARTICLES, MATCH, PARENTS, dump


def add(home, content, name="wiki.xml"):
    return add_knowledge_base(home, "wikipedia", str(write(home.parent, {name: content}) / name))


@pytest.fixture(scope="module")
def added(tmp_path_factory):
    home = tmp_path_factory.mktemp("german") / "home"
    add(home, dump())
    return home


@pytest.fixture
def german(added, home):
    return shutil.copytree(added, home)


def test_topics_and_cloud_come_from_walking_the_hierarchy_with_its_cycles(added):
    report = skmt.analyze(MATCH, home=added)
    assert [(topic.label, topic.specific[0].label) for topic in report.topics] == [("Sport", "Ballspiel")]
    assert report.cloud.articles[0].label == "Fußball"
    assert report.cloud.categories[0].label == "Ballspiel"
    assert "Sport" in [each.label for each in report.cloud.broader]


def test_other_texts_are_not_forced_into_the_wiki(added):
    assert not skmt.analyze("Danke für die Nachricht, wir sehen uns dann am Dienstag in der Halle.", home=added).topics
    assert (
        skmt.analyze("The cellist played a concerto with the orchestra.", home=added).topics[0].label == "Entertainment"
    )


def test_relatedness_uses_the_wiki_that_knows_the_words(added):
    assert skmt.related("Rudel", "Raubtiere", method="wsr", home=added) > 0.8
    assert skmt.related("Rudel", "Raubtiere", home=added) > skmt.related("Rudel", "Raubtiere", language="de")
    assert skmt.related("Rudel", "Saiten", home=added) < 0.2
    assert skmt.related("wolf", "predator", home=added) == skmt.related("wolf", "predator")


def test_the_facet_follows_the_layer_and_its_files_go_with_it(german, tmp_path):
    collection, _ = index(german, write(tmp_path / "files", {"spiel.txt": MATCH}))
    assert names(collection, "topic:Sport/Ballspiel") == ["spiel.txt"]
    assert any(path.parent.suffix == ".vectors" for path in asset_files(german))
    remove_layer(german, list_layers(german)[0].name)
    assert names(index(german)[0], "topic:Sport/Ballspiel") == []
    assert not list(german.rglob("*.vectors"))


def test_a_dump_that_differs_only_in_its_hierarchy_replaces_the_topics(german):
    before = labelling_version(german)
    add(german, dump(parents=PARENTS | {"Ballspiel": ["Spiel"], "Spiel": ["Alles"]}))
    assert labelling_version(german) != before
    assert skmt.analyze(MATCH, home=german).topics[0].label == "Spiel"
    assert len(list(german.rglob("*.vectors"))) == 1


def test_a_broken_dump_leaves_the_old_vectors(german):
    with pytest.raises(skmt.SkmtError):
        add(german, dump()[:-400])
    assert skmt.analyze(MATCH, home=german).topics[0].label == "Sport"


def test_damaged_vectors_are_named_and_can_be_removed(german):
    next(german.rglob("*.vectors/arrays.bin")).write_bytes(b"damaged")
    with pytest.raises(skmt.SkmtError, match="Add it again, or remove it"):
        skmt.analyze(MATCH, home=german)
    remove_layer(german, list_layers(german)[0].name)
    assert skmt.analyze(MATCH, home=german).topics == skmt.analyze(MATCH, home=german / "none").topics


def test_records_without_a_language_or_categories_still_give_a_cloud(home):
    records = (
        {"title": title, "text": f"Das ist ein Wort, und es wird nicht oft benutzt. {text}"}
        for title, (text, _) in ARTICLES.items()
    )
    add(home, "\n".join(map(json.dumps, records)), "wiki.jsonl")
    assert [space.language for space in own_spaces(home)] == ["de"]
    report = skmt.analyze(MATCH, home=home)
    assert (report.topics[0].label, report.cloud.articles[0].label) == ("Sport", "Fußball")


def test_a_real_wiki_in_a_language_that_is_not_detected(data, home):
    add_knowledge_base(home, "wikipedia", str(data / "knowledge/mediawiki-xml/ltgwiki-2017-complete.xml.bz2"))
    [topic] = skmt.analyze("Mozuo upe iztak nu azara i ītak Daugovā. Upis garums irā 30 km.", home=home).topics
    assert (topic.label, topic.specific[0].label) == ("Doba", "Latgolys upis")
