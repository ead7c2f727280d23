"""A term that the ontology lacks becomes a concept of the collection, in whatever order the documents come."""

import json

import pytest

from skmt.tagger.coinages import spelled_out
from tests.driving import index, write
from tests.webui.clients import client_of

ID = "term:rudder_actuator_motor"
TEXTS = {
    "a.md": "# Rudder actuator motors\n\nThe rudder actuator motor (RAM) turns a screw in the tail. When the "
    "rudder actuator motor overheats, the pilot cuts its current. Mechanics replace the rudder actuator motor.",
    "b.txt": "The crew wrote that the RAM was noisy after landing, and asked for coffee.",
    "c.txt": "Ann saw a ram at the harbour, where she watched the boats and the gulls all afternoon.",
}


def names(collection, query):
    return sorted(hit.uri.rpartition("/")[2] for hit in collection.search(query).hits)


@pytest.mark.parametrize("order", ["abc", "cba"])
def test_it_is_found_by_its_words_and_its_abbreviation_and_stands_under_its_head(tmp_path, home, order):
    for letter in order:
        added = {name: text for name, text in TEXTS.items() if name[0] == letter}
        collection, _ = index(home, write(tmp_path / "notes", added))
        if letter != order[-1]:
            collection.close()
    with collection:
        for query in f"is:{ID}", 'tag:"rudder actuator motors"', "is:RAM":
            assert {"a.md", "b.txt"} <= set(names(collection, query))
        assert names(collection, f"tagged:{ID}") == ["a.md"]
        [offered] = [each for each in collection.suggest("rudder act") if each.id == ID]
        assert (offered.label, offered.parent, offered.gloss) == ("rudder actuator motor", "motor", "also called RAM")
        ask = f"""ASK {{ ?document dcterms:subject ?term .
            ?term skos:notation "{ID}" ; skos:altLabel "RAM"@en ; skos:broader/skos:prefLabel "motor"@en }}"""
        assert json.loads(collection.sparql(ask).body)["boolean"]


def test_it_has_a_page_and_can_be_removed_or_blocked(tmp_path, home):
    collection, _ = index(home, write(tmp_path / "notes", TEXTS))
    with collection:
        owner, [hit] = client_of(collection), collection.search(f"tagged:{ID}").hits
        assert "rudder actuator motor" in [tag.label for tag in hit.tags]
        assert "overheats" in owner.get(f"/concept?id={ID}", follow_redirects=True).text
        described = f'ASK {{ ?term skos:notation "{ID}" }}'
        made = collection.correct(hit.id, "remove", ID)
        assert names(collection, f"tagged:{ID}") == []
        assert not json.loads(collection.sparql(described).body)["boolean"]
        owner.delete(f"/api/corrections/{made.id}")
        assert json.loads(collection.sparql(described).body)["boolean"]
        assert owner.post("/api/blocks", json={"concept": ID}).status_code < 300
        assert names(collection, f"is:{ID}") == []
        assert not json.loads(collection.sparql(described).body)["boolean"]


@pytest.mark.parametrize(
    ("short", "text", "long"),
    [
        ("DRM", "It opens the Direct Rendering Manager (DRM) first.", "direct rendering manager"),
        ("MTCT", "Rates of mother-to-child transmission (MTCT) fell.", "mother-to-child transmission"),
        ("NYC", "She moved there last spring (NYC).", None),
    ],
)
def test_a_long_form_has_the_abbreviation_s_letters(short, text, long):
    assert spelled_out(short, [text]) == long
