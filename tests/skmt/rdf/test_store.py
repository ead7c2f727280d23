import subprocess
import sys
import time

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.layers.entry import Entry, Name, Parent
from ontology.store.layer_stack import add_layer, remove_layer
from skmt.collection.collection import Collection
from skmt.rdf import store as store_module
from skmt.rdf import updating
from skmt.rdf.documents import Describer
from skmt.rdf.generations import BusyError
from skmt.rdf.projection import RdfProjection
from skmt.rdf.sparql import sparql
from skmt.rdf.store import RdfStore
from skmt.rdf.updating import StoreUpdate
from tests.conftest import run_skmt
from tests.skmt.rdf.shelf import CAR, DOG, PARIS, TOKYO, Shelf

CONCEPTS = st.sampled_from([PARIS, TOKYO, CAR, DOG, "wn:city.n.01", "wn:entity.n.01"])
URIS = st.sampled_from(["file:///a", "file:///a#b", "file:///c%20(d).", "https://example.org/[e]"])
STEPS = st.one_of(
    st.tuples(st.just("put"), URIS, st.lists(CONCEPTS, unique=True), st.text(max_size=5)),
    st.tuples(st.just("remove"), URIS),
    st.tuples(st.just("correct"), URIS, st.sampled_from(["add", "remove", "sense"]), CONCEPTS),
    st.tuples(st.just("undo")),
    st.tuples(st.just("block"), CONCEPTS, st.booleans()),
    st.tuples(st.just("unblock"), CONCEPTS),
)
COUNT = "SELECT (COUNT(*) AS ?n) { ?document dcterms:title ?title }"


def counted(shelf):
    return int(sparql(shelf.collection, COUNT, table_type="text/csv").body.split()[1])


def files(home):
    return [path for path in (home / "rdf").rglob("*") if path.is_file()]


def take(shelf, step):
    corrections = shelf.catalog.corrections
    match step:
        case "put", uri, tags, title:
            shelf.put(uri, tags, title=title, terms=[title])
        case "remove", uri:
            shelf.remove(uri)
        case "correct", uri, action, concept if shelf.catalog.find(uri):
            corrections.add(shelf.catalog.find(uri), action, concept, "words")
        case ("undo",) if corrections.all():
            corrections.undo(corrections.all()[0].id)
        case "block", concept, branch:
            corrections.block(concept, branch=branch)
        case "unblock", concept:
            corrections.unblock(concept)


@settings(max_examples=12)
@given(st.lists(st.lists(STEPS, min_size=1, max_size=6), min_size=2, max_size=5))
def test_the_store_and_the_export_agree_after_any_changes(tmp_path_factory, rounds):
    with Collection(tmp_path_factory.mktemp("home")) as collection:
        shelf = Shelf(collection)
        shelf.fill(12)  # Enough that the store is mended, not loaded afresh.
        shelf.put("file:///a", [PARIS, DOG])
        for steps in [[], *rounds]:
            for step in steps:
                take(shelf, step)
            assert shelf.stored() == shelf.exported()


def test_removing_the_documents_removes_every_triple(shelf, monkeypatch):
    monkeypatch.setattr(store_module, "_BATCH", 120)
    monkeypatch.setattr(updating, "_FEWEST_IN_BULK", 100)
    shelf.fill(250)
    assert shelf.stored() == shelf.exported() != set()
    for number in range(250):
        shelf.remove(f"file:///many/{number}.txt")
    assert shelf.stored() == set()


def test_a_block_rewrites_only_the_documents_that_it_touches(shelf, monkeypatch):
    shelf.fill(30)
    shelf.put("file:///a", [DOG, PARIS])
    shelf.stored()
    described, describe = [], Describer.document
    monkeypatch.setattr(Describer, "document", lambda self, each: described.append(each.uri) or describe(self, each))
    corrections = shelf.catalog.corrections
    for change, expected in [
        (lambda: corrections.block("wn:animal.n.01", branch=True), ["file:///a"]),
        (lambda: corrections.block("wn:city.n.01"), []),
        (lambda: corrections.block("wn:municipality.n.01"), []),
        (lambda: corrections.unblock("wn:city.n.01"), []),
        (lambda: corrections.unblock("wn:animal.n.01"), ["file:///a"]),
    ]:
        described.clear()
        change()
        assert not RdfStore(shelf.collection).is_current()
        stored = shelf.stored()
        assert described == expected
        assert stored == shelf.exported()
    monkeypatch.setattr(store_module, "_MOST_REWRITTEN", 5)
    corrections.block(PARIS)
    assert shelf.stored() == shelf.exported()


def test_a_mostly_outdated_store_is_loaded_afresh(shelf, monkeypatch):
    shelf.fill(30)
    shelf.stored()
    for number in range(20):
        shelf.remove(f"file:///many/{number}.txt")
    loaded, apply = [], StoreUpdate.apply
    monkeypatch.setattr(StoreUpdate, "apply", lambda self, gone, new: loaded.append(len(new)) or apply(self, gone, new))
    assert shelf.stored() == shelf.exported()
    assert loaded == [10]


def test_the_ontology_is_followed_and_a_page_may_also_be_a_concept(shelf, home):
    iri = "https://example.org/tea"
    shelf.put("file:///a", [iri])
    shelf.put(iri, [PARIS])
    without = shelf.stored()
    add_layer(home, "own", "skos", [Entry(iri, "tea", (Name("tea"),), (Parent(CAR, "test"),))])
    assert shelf.stored() == shelf.exported() > without
    shelf.put(iri, [DOG])
    assert shelf.stored() == shelf.exported()
    shelf.put("file:///a")
    assert shelf.stored() == shelf.exported()
    shelf.put("file:///a", [iri])
    shelf.put(iri, [PARIS])
    remove_layer(home, "own")
    assert shelf.stored() == without


def test_a_reader_keeps_its_view_while_the_store_moves_on(shelf, home):
    shelf.put("file:///a", [PARIS])
    before = shelf.exported()
    with RdfStore(shelf.collection).reading() as folder:
        for tag in CAR, DOG:
            shelf.put("file:///a", [tag])
            assert shelf.stored() == shelf.exported()
        assert set(pyoxigraph.Store.read_only(str(folder))) == before
    shelf.remove("file:///a")
    shelf.stored()
    assert len(list((home / "rdf").iterdir())) == 1


def test_many_small_updates_leave_few_files(shelf, home):
    shelf.fill(100)
    for number in range(30):
        shelf.put("file:///a", [(CAR, DOG)[number % 2]], title=str(number))
        with RdfStore(shelf.collection).reading():
            assert len(files(home)) < 100
    assert shelf.stored() == shelf.exported()


def test_a_slow_catch_up_is_announced_and_resumed(shelf, monkeypatch):
    monkeypatch.setattr(store_module, "_BATCH", 10)
    shelf.fill(25)
    for left in 15, 5:
        with pytest.raises(BusyError, match=f"{left} documents"):
            sparql(shelf.collection, COUNT, wait=0)
    assert b'"25"' in sparql(shelf.collection, COUNT, wait=0).body
    with RdfStore(shelf.collection).generations.locked(), pytest.raises(BusyError):
        sparql(shelf.collection, COUNT, wait=0)


@pytest.mark.parametrize("pattern", ["*.sst", "MANIFEST*", "generation.json"])
@pytest.mark.parametrize("damage", ["removed", "overwritten"])
def test_damage_is_reported_by_a_check_and_repaired_by_a_query(shelf, home, pattern, damage):
    shelf.fill(120)
    projection = RdfProjection(shelf.collection)
    assert projection.differences() == [] and files(home) == []
    assert counted(shelf) == 120 and projection.differences() == []
    for path in (home / "rdf").rglob(pattern):
        path.unlink() if damage == "removed" else path.write_bytes(b"\xff" * path.stat().st_size)
    assert projection.differences()
    assert counted(shelf) == 120
    assert projection.differences() == []


def test_damage_met_by_an_update_is_repaired(shelf, home):
    shelf.fill(120)
    shelf.stored()
    for path in (home / "rdf").rglob("*.sst"):
        path.write_bytes(b"\xff" * path.stat().st_size)
    shelf.remove("file:///many/1.txt")
    assert shelf.stored() == shelf.exported()


def test_a_check_notices_a_change_that_the_store_missed(shelf):
    shelf.put("file:///a", [PARIS])
    shelf.stored()
    shelf.catalog._database.run("UPDATE documents SET title = 'Other'")
    assert len(RdfProjection(shelf.collection).differences()) == 1


def test_a_check_notices_one_wrong_byte_and_a_lost_removal_but_lets_the_store_be_behind(shelf, home):
    projection = RdfProjection(shelf.collection)
    shelf.fill(120)
    shelf.stored()
    shelf.remove("file:///many/1.txt")
    shelf.put("file:///many/2.txt", [PARIS])
    shelf.put("file:///new", [DOG])
    assert projection.differences() == []
    shelf.stored()
    assert projection.differences() == []
    shelf.remove("file:///new")
    shelf.catalog._database.run("DELETE FROM changes WHERE uri = 'file:///new'")
    assert projection.differences() == ["Documents that the RDF store has otherwise than the catalog: 1."]
    with min((home / "rdf").rglob("*.sst")).open("r+b") as table:
        table.write(bytes([table.peek()[0] ^ 1]))
    assert projection.differences() == ["A file of the RDF store is damaged."]


def test_a_rebuild_leaves_no_old_file(shelf, home):
    shelf.put("file:///secret", [PARIS])
    with RdfStore(shelf.collection).reading():
        shelf.remove("file:///secret")
        RdfProjection(shelf.collection).rebuild()
        assert files(home) == []
    assert counted(shelf) == 0


def test_a_killed_loader_leaves_nothing_behind(shelf, home):
    shelf.put("file:///a", [DOG])
    shelf.stored()
    shelf.fill(3000)
    with subprocess.Popen([sys.executable, "-m", "skmt.rdf.loader", home]) as loader:
        while loader.poll() is None and not list((home / "rdf").glob(".draft-*/CURRENT")):
            time.sleep(0.002)
        loader.kill()
    assert RdfProjection(shelf.collection).differences() == []
    assert len(list((home / "rdf").iterdir())) == 1


def test_a_full_disk_is_one_line_and_loses_nothing(shelf):
    resource = pytest.importorskip("resource")
    shelf.put("file:///a", [DOG])
    shelf.stored()
    shelf.fill(1500)
    done = run_skmt(
        "sparql", COUNT, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2)
    )
    assert "free space" in done.stderr and done.stderr.count("\n") == 1
    assert counted(shelf) == 1501


def test_an_idle_writer_loads_the_store(shelf):
    shelf.put("file:///a", [DOG])
    projection, store = RdfProjection(shelf.collection), RdfStore(shelf.collection)
    assert not store.is_current()
    deadline = time.monotonic() + 120
    while not store.is_current() and time.monotonic() < deadline:
        projection.idle()
        time.sleep(0.05)
    projection.close()
    assert store.is_current()
