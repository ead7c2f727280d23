"""Which names are one entity, apart from any tagger or index."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.store.loading import open_ontology
from skmt.catalog.entities.roster import Envelope, NameGroup, Roster
from skmt.entities import clustering
from skmt.entities.directory import Directory
from skmt.entities.keys import key_of, parsed
from skmt.entities.mail import correspondent_key
from skmt.entities.naming import roster_of
from skmt.entities.short_forms import Sighting, fullest_forms
from skmt.tagger.annotation import MENTION, NAME, NAME_KINDS, UNLINKED, Annotation

P, C = "person", "organization"


def directory_of(kind, names, concepts={}):  # noqa: B006
    groups = (
        NameGroup(str(key_of(kind, each)), concepts.get(each, ""), (each,), (), (), 0, False, "") for each in names
    )
    return Directory.of([Roster((each,)) for each in groups], open_ontology(), ())


STANDARDS, ISO = "wiki:International_Organization_for_Standardization", "organization:iso"


def iso_directory(definitions, *more):
    guessed = NameGroup(ISO, STANDARDS, ("ISO",), (), (), 0, False, "")
    defined = NameGroup("organization:island_sheep_office", "", ("Island Sheep Office",), (ISO,), (), 0, False, "")
    groups = [guessed] * 9 + [defined] * definitions + list(more)
    return Directory.of([Roster((each,)) for each in groups], open_ontology(), ())


def test_an_acronym_means_what_the_collection_spells_out():
    entity = iso_directory(3).find(STANDARDS)
    assert entity.label == "Island Sheep Office" and STANDARDS in entity.referents and "ISO" in entity.spellings
    assert iso_directory(3).find("organization:island_sheep_office").referents == entity.referents


def test_an_acronym_keeps_its_famous_meaning_if_that_is_spelled_out_too_or_the_other_seldom():
    name = "International Organization for Standardization"
    in_full = NameGroup(str(key_of(C, name)), STANDARDS, (name,), (), (), 0, False, "")
    assert iso_directory(2).find(STANDARDS).id == iso_directory(3, in_full).find(STANDARDS).id == STANDARDS


def test_an_acronym_may_have_an_ampersand():
    full, short = key_of(C, "Zorn Valley Gas & Electric"), key_of(C, "ZVG&E")
    assert fullest_forms({full: Sighting(0, False, False), short: Sighting(50, True, False)})[short] == full


def test_a_header_address_is_that_of_the_one_person_whom_it_fits():
    text = "Regards, James D. Quorn"
    names = np.array([(9, len(text), NAME_KINDS.index(P), UNLINKED)], NAME)
    annotation = Annotation("en", (), np.zeros(0), 0, np.zeros(0, MENTION), (), np.zeros(0), names)
    envelope = Envelope((("", "d..quorn@example.org"),), (("", "a.quorn@example.org"),))
    roster = roster_of(text, "", annotation, envelope, [(0, len(text))])
    roles = {each.key: each.role for each in roster.namings}
    assert roles == {"person:james_d_quorn": "from", "address:a.quorn@example.org": "to"}
    assert Directory.of([roster], open_ontology(), ()).find("address:d..quorn@example.org").label == "James D. Quorn"


def test_correspondents_without_addresses_stay_apart():
    assert str(correspondent_key("Ann Lee@Sales", "")) == "address:annlee@sales"


@pytest.mark.parametrize("id", ["person:james__quorn", "person:_quorn", "person:", "organization:_"])
def test_a_malformed_id_is_nobody_s(id):
    assert directory_of(P, ["James D. Quorn"]).find(id) is None


def test_people_who_differ_only_in_their_middle_names_are_not_compared_in_pairs(monkeypatch):
    names, compared = [f"John {''.join(each)} Quorn" for each in product("bdf", "aio", "lmnr", "aio", "gt")], []
    same_person = clustering.same_person
    monkeypatch.setattr(clustering, "same_person", lambda *pair: compared.append(pair) or same_person(*pair))
    assert directory_of(P, names).find("person:jon_balag_quorn").spellings == ("John balag Quorn",)
    assert len(compared) < 2 * len(names)


def test_a_group_is_found_where_documents_leave_that_word_out():
    directory = directory_of(C, ["BT", "Capital"])
    assert [each.id for each in directory.named("BT Group plc")] == ["organization:bt"]
    assert directory.named("Capital Group") == []


def test_a_bare_name_is_the_known_group_that_another_document_names():
    directory = directory_of(C, ["BT", "British Telecom"], {"British Telecom": "wiki:BT_Group"})
    assert directory.find("organization:bt").id == "wiki:BT_Group"
    assert directory.find("wiki:BT_Group").keys == ("organization:bt",)


def ids(kind, names):
    directory = directory_of(kind, names)
    return {name: directory.find(str(key_of(kind, name))).id for name in names}


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (P, ["Mr Ebbers", "Bernard J. Ebbers", "Ebbers, Bernie", "BERNARD EBBERS", "B. Ebbers", "Ebbers's"]),
        (P, ["Jürgen Müller", "Juergen Mueller", "Jurgen Muller"]),
        (P, ["Mikhail Khodorkovsky", "Михаил Ходорковский", "Michail Chodorkowski"]),
        (P, ["Stephen O'Hara", "Steve O’Hara", "Steven OHara Jr."]),
        (C, ["Quorvex Ltd", "Quorvex Limited", "QUORVEX LTD.", "Quorvex", "The Quorvex Co Ltd"]),
        (C, ["BT", "BT Group", "BT Group plc"]),
        (C, ["Hale & Dorr S.A.", "Hale and Dorr SA"]),
        (C, ["Zyntrex", "Zyntrex Oil Co"]),
    ],
)
def test_variants_merge(kind, names):
    assert len(set(ids(kind, names).values())) == 1


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (P, ["John Smith", "Jane Smith", "Smith", "J. Smith"]),
        (P, ["John A. Smith", "John B. Smith", "John Smith"]),
        (P, ["Martin King Jr.", "Martin King Sr."]),
        (P, ["Bernard Ebbers", "Mrs Ebbers"]),
        (P, ["Robert Hale", "Bill Hale"]),
        (P, ["Christine Hale", "Christopher Hale"]),
        (P, ["Alexander Hale", "Alexandra Hale"]),
        (C, ["Apex Ltd", "Apex GmbH", "Apex"]),
        (C, ["Continental", "Continental Gummi AG"]),
        (C, ["Zyntrex Oil Co", "Zyntrex Steel Co", "Zyntrex"]),
    ],
)
def test_namesakes_stay_apart(kind, names):
    assert len(set(ids(kind, names).values())) == len(names)


_NAMES = [
    f"{given} {surname}" for given in ("Mr", "J.", "John", "Jack", "John A.", "Jane") for surname in ("Roe", "Rowe")
]


@given(
    st.lists(st.sampled_from(_NAMES), max_size=14).flatmap(lambda each: st.tuples(st.just(each), st.permutations(each)))
)
def test_the_order_of_documents_changes_nothing_and_each_id_finds_its_entity(orders):
    found = ids(P, orders[0])
    directory = directory_of(P, orders[1])
    assert found == ids(P, orders[1])
    assert all(directory.find(id).id == id for id in found.values())


def test_an_id_outlasts_the_variant_that_gave_it():
    old = ids(P, ["Bernie Ebbers"])["Bernie Ebbers"]
    assert directory_of(P, ["Bernard J. Ebbers"]).find(old).id == "person:bernard_ebbers"
    assert directory_of(P, ["Ebbers"]).find(old) is None


def test_an_unlinked_variant_joins_the_concept_of_its_own_kind_only():
    enron = directory_of(C, ["Enron Corp", "Enron", "Enron"], {"Enron Corp": "wiki:Enron"})
    airline = directory_of(C, ["Piedmont Inc", "Piedmont"], {"Piedmont Inc": "wn:piedmont.n.03"})
    assert enron.find("organization:enron").id == "wiki:Enron"
    assert airline.find("organization:piedmont").id == "organization:piedmont"


@given(st.sampled_from([P, C, "place"]), st.text(max_size=30))
def test_any_text_gives_a_key_that_reads_back_or_none(kind, text):
    key = key_of(kind, text)
    assert key is None or parsed(str(key)) == key


def test_a_short_form_needs_one_fuller_name_in_its_document():
    names = [(P, "Ann Roe"), (P, "Tom Roe"), (P, "Roe"), (P, "Ann"), (C, "Zyntrex Oil Co"), (P, "Zyntrex")]
    seen = {key_of(*each): Sighting(place, False, False) for place, each in enumerate(names)}
    resolved = {str(short): str(full) for short, full in fullest_forms(seen).items() if short != full}
    assert resolved == {"person:ann": "person:ann_roe", "person:zyntrex": "organization:zyntrex_oil.co"}


@pytest.mark.parametrize(
    ("name", "address", "key"),
    [
        ("Roe, Ann", "ar@example.org", "person:ann_roe"),
        ("", "Ann.B.Roe@example.org", "person:ann_b_roe"),
        ("", "a.roe@example.org", "address:a.roe@example.org"),
        ("Customer Support", "sales.team@example.org", "address:sales.team@example.org"),
        ("Apex Ltd", "x@example.org", "organization:apex.ltd"),
    ],
)
def test_who_a_correspondent_is(name, address, key):
    assert str(correspondent_key(name, address)) == key


_WORDS = st.sampled_from(["Union", "Corp", "Bank", "Jeff", "Roe", "Mrs", "UB", "a@b.org", "Jr.", "of"])


@given(st.lists(st.tuples(st.lists(_WORDS, min_size=1, max_size=3).map(" ".join), st.integers(0, 3)), max_size=8))
def test_any_names_give_a_roster_whose_keys_all_resolve(names):
    text, records = "", []
    for name, kind in names:
        records.append((len(text), len(text) + len(name), kind, UNLINKED))
        text += f"{name}; "
    annotation = Annotation("en", (), np.zeros(0), 0, np.zeros(0, MENTION), (), np.zeros(256), np.array(records, NAME))
    roster = roster_of(text, "", annotation, None, [(0, len(text))])
    directory = Directory.of([roster], open_ontology(), ())
    assert all(each.key in directory.find(each.key).keys for each in roster.namings)
