"""A user's vocabularies in a collection: what they add, what they leave alone, and what they cost."""

import pytest
import rdflib
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rdflib import SKOS, Literal, URIRef

import skmt
from ontology.layers.entry import Entry, Name, Parent
from ontology.layers.statements import SAME_NAME
from ontology.store.layer_stack import add_layer, list_layers, remove_layer

TEXTS = {
    "match": "France beat Wales at rugby, and the football season ended. The sport drew large crowds to the stadium.",
    "flood": "Floods hit the valley after heavy rain. The flood ruined houses, and the river banks gave way.",
    "bank": "The bank raised interest rates. Oil prices rose, and banks in Paris lent less money to car makers.",
    "bird": "A falcon caught a mouse in the field. The bird then flew over the sedan that stood by the road.",
}
WORDS = [
    "France",
    "rugby",
    "football",
    "sport",
    "flood",
    "river banks",
    "bank",
    "interest",
    "oil prices",
    "oil",
    "bird",
]
PREFIXES = """@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."""
THESAURUS = f"""{PREFIXES}
:disasters a skos:Concept ; skos:prefLabel "Natural disasters"@en, "Catastrophe naturelle"@fr .
:floods a skos:Concept ; skos:prefLabel "Floods"@en, "Inondation"@fr ; skos:altLabel "Flooding"@en-gb ;
    skos:scopeNote "Rivers that overflow onto land."@en ; skos:broader :disasters ;
    skos:exactMatch <http://dbpedia.org/resource/Paris> .
:Raptor a owl:Class ; rdfs:label "Raptor" .
:Falcon a owl:Class ; rdfs:label "Falcon"@en ; rdfs:subClassOf :Raptor .
"""


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for name, text in TEXTS.items():
        (folder / f"{name}.txt").write_text(text)
    with skmt.open(tmp_path_factory.mktemp("home")) as collection:
        collection.add_source(folder)
        collection.update(workers=1)
        yield collection


@pytest.fixture
def collection(indexed):
    yield indexed
    for layer in list_layers(indexed.home):
        remove_layer(indexed.home, layer.name)


def add(collection, path, content, **options):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return collection.add_vocabulary(path, **options)


def found(collection, query):
    return {hit.uri.rpartition("/")[2].removesuffix(".txt") for hit in collection.search(query, mode="words").hits}


def test_a_vocabulary_takes_no_hit_from_another_concept(collection, tmp_path):
    ontology, catalog = collection.ontology, collection.catalog
    bodies = catalog.bodies(next(catalog.id_batches())).values()
    numbers = ontology.find_all([id for body in bodies for id in body.annotation.concepts])
    numbers = numbers[numbers >= 0]  # The others are the collection's own concepts.
    ids = set(ontology.ids(numbers)) | set(ontology.ids(ontology.parents.gather(numbers)[1]))
    values = [*sorted(ids)[::2], *(word for word in [*WORDS, "car"] if len(ontology.lexicon.senses_of(word)))]
    queries = [f'{field}:"{value}"' for field in ("is", "about") for value in values]
    before = {query: found(collection, query) for query in queries}
    assert sum(map(bool, before.values())) > 40
    spelled = st.builds(lambda word, case: case(word), st.sampled_from(WORDS), st.sampled_from([str, str.title]))
    parents = st.sampled_from(["", "ours", "wn:vehicle.n.01", *WORDS])
    rows = st.tuples(spelled, spelled, parents, st.sampled_from(["", "", "", "wn:car.n.01"]))

    @settings(max_examples=3, deadline=None, derandomize=True, phases=[Phase.generate])
    @given(st.lists(rows, min_size=5, max_size=12, unique_by=lambda row: row[0].lower()))
    def check(table):
        add(
            collection,
            tmp_path / "terms.csv",
            "\n".join(map(",".join, [("label", "synonyms", "parent", "id"), *table])),
        )
        assert not {query for query, hits in before.items() if hits - found(collection, query)}

    check()


def test_one_vocabulary_takes_no_hit_from_another(collection, tmp_path):
    add(collection, tmp_path / "fuels.csv", "label\noil\n")
    add(collection, tmp_path / "markets.csv", "label\noil\noil prices\n")
    assert found(collection, "about:urn:skmt:vocabulary:fuels:oil") == {"bank"}
    assert found(collection, "is:urn:skmt:vocabulary:markets:oil_prices") == {"bank"}
    assert not found(collection, "is:urn:skmt:vocabulary:markets:oil")


def test_a_small_vocabulary_costs_little_and_touches_only_its_documents(collection, tmp_path):
    def changed_by(content):
        last = collection.catalog.last_change()
        add(collection, tmp_path / "ours.csv", f"label,synonyms,parent,id\n{content}")
        documents = collection.catalog.documents(collection.catalog.changes(last, 100).changed)
        return {document.uri.rpartition("/")[2].removesuffix(".txt") for document in documents}

    collection.update(workers=1)
    assert changed_by("falcon,,pets\n") == {"bird"}
    assert sum(file.stat().st_size for file in collection.ontology.folder.iterdir()) < 100_000
    assert changed_by("falcon,,pets\nrugby,,games\n") == {"match"}
    assert changed_by("falcon,,games\nrugby,,games\n") >= {"bird"}
    assert found(collection, "is:urn:skmt:vocabulary:ours:games") == {"bird", "match"}
    # A general concept can be put under one of the user's, with all that is below it.
    add(collection, tmp_path / "ours.csv", "label,synonyms,parent,id\ncar,stadium,zorb fleet,wn:car.n.01\n")
    assert found(collection, 'is:"zorb fleet"') == found(collection, "is:wn:car.n.01") >= {"bird", "match"}
    assert not found(collection, "is:urn:skmt:vocabulary:ours:games")


def test_only_an_earlier_version_is_replaced(collection, tmp_path):
    def names():
        return [layer.name for layer in list_layers(collection.home)]

    add(collection, tmp_path / "terms.csv", "label\nzorb\nblip\n")
    added = add(collection, tmp_path / "terms.ttl", THESAURUS)
    assert (names(), added.replaced) == (["terms", "terms-2"], False)
    assert "terms holds other concepts and was kept" in added.notes[0]
    assert add(collection, tmp_path / "new" / "terms.ttl", THESAURUS.replace("ing", "s")).layer.name == "terms-2"
    assert add(collection, tmp_path / "new" / "terms.csv", "label\nquux\n").layer.name == "terms-3"
    assert add(collection, tmp_path / "terms.csv", "label\nall new\n").replaced
    assert add(collection, tmp_path / "other.csv", "label\nflim\n", name="terms-3").replaced
    assert names() == ["terms", "terms-2", "terms-3"]


def test_a_correction_holds_for_a_subject_and_a_subject_leaves_a_correction_alone(collection, tmp_path):
    add(collection, tmp_path / "markets.csv", "label\noil prices\ninterest rates\n")
    [hit] = collection.search("is:urn:skmt:vocabulary:markets:oil_prices").hits
    corrections = collection.catalog.corrections
    made = [corrections.add(hit.id, "remove", "urn:skmt:vocabulary:markets:interest_rates")]
    made.append(corrections.add(hit.id, "sense", "wn:oil.n.02", "Oil"))
    collection.settle()
    assert not found(collection, "is:urn:skmt:vocabulary:markets:interest_rates")
    assert found(collection, "is:wn:oil.n.02 is:urn:skmt:vocabulary:markets:oil_prices") == {"bank"}
    for correction in made:
        corrections.undo(correction.id)


def theirs(graph):
    return {triple for triple in graph if triple[0].startswith("http://example.org/")}


def test_the_export_says_of_a_publishers_concept_what_they_said(collection, tmp_path):
    add(collection, tmp_path / "theirs.ttl", THESAURUS)
    exported, flood = collection.graph(), URIRef("http://example.org/floods")
    assert theirs(exported) == set(rdflib.Graph().parse(data=THESAURUS))
    assert (flood, SKOS.prefLabel, Literal("Inondation", "fr")) in exported
    assert (URIRef("urn:skmt:wn:flood.n.01"), SKOS.closeMatch, flood) in exported
    assert set(rdflib.Graph().parse(data=collection.sparql("CONSTRUCT WHERE { ?s ?p ?o }").body)) == set(exported)


def test_the_export_invents_nothing_about_a_layer_of_format_1(collection):
    names, parents = (Name("Floods"), Name("flood")), (Parent("http://example.org/d", "old"),)
    entries = [
        Entry("http://example.org/f", "Floods", names, (*parents, Parent("wn:flood.n.01", SAME_NAME)), gloss="Water."),
        Entry("http://example.org/d", "Disasters"),
    ]
    add_layer(collection.home, "old", "skos", entries)
    collection.update(workers=1)
    said = {(predicate, str(value)) for _, predicate, value in theirs(collection.graph())}
    shown = URIRef("urn:skmt:terms:shownAs")
    assert said == {
        (rdflib.RDF.type, str(SKOS.Concept)),
        (SKOS.broader, "http://example.org/d"),
        (shown, "Floods"),
        (shown, "Disasters"),
    }


def test_a_concept_is_asked_for_by_its_label_in_any_language_of_the_collection(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "en.txt").write_text(TEXTS["flood"])
    (folder / "fr.txt").write_text("Les inondations ont détruit les maisons de la vallée, et la pluie ne cesse pas.")
    with skmt.open(tmp_path / "home") as collection:
        collection.add_source(folder)
        collection.update(workers=1)
        add(collection, tmp_path / "risks.ttl", THESAURUS)
        for name in ("Natural disasters", "Catastrophe naturelle", "catastrophe NATURELLE"):
            assert found(collection, f'is:"{name}"') == {"en", "fr"}
        offered = {each.id: each.name for each in collection.searcher.suggest("catastrophe nat")}
        assert offered["http://example.org/disasters"] == "Catastrophe naturelle"
