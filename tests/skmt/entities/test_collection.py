"""Entities of a real collection, through Python, the commands, the API and the pages."""

import csv
import io
import json
from xml.etree import ElementTree

import pyoxigraph
import pytest

import skmt
from ontology.errors import SkmtError
from skmt.rdf.store import RdfStore
from skmt.search.entities.timeline import _main_years
from skmt.search.query import refine
from tests.conftest import run_skmt
from tests.driving import index, names, write
from tests.skmt.entities.conftest import FILES, mail
from tests.skmt.search.library import Library

BERNARD, HELGA, PETER = "person:bernard_vantreese", "person:helga_marwick", "person:peter_tarnovsky"
ANN, TOM = "person:ann_lindqvist", "person:tom_okafor"
HIS = ["appeal.txt", "trial.txt", "verdict.txt"]


def by_id(collection, query=""):
    return {each.id: each for each in collection.entities(query, limit=100)}


def labels(collection, query):
    rows = json.loads(collection.sparql(query).body)["results"]["bindings"]
    return sorted(each["x"]["value"] for each in rows)


def stored(collection):
    with RdfStore(collection).reading() as folder:
        return set(pyoxigraph.Store.read_only(str(folder)))


def exported(collection):
    return set(pyoxigraph.parse(b"".join(collection.export("nt")), pyoxigraph.RdfFormat.N_TRIPLES))


def test_every_engine_merges_and_counts_exactly(collection, engine):
    (collection.home / "skmt.toml").write_text(Library.settings)
    collection.catalog.facts.pinned_engine = engine
    collection._run([collection.catalog.jobs.queue("reindex")], 1)
    found = by_id(collection)
    assert {"Bernard J. Vantreese", "Bernie Vantreese"} <= set(found[BERNARD].variants)
    assert found["organization:quorvex"].documents == found["organization:international_widget_council"].documents == 2
    assert names(collection, f"is:{BERNARD}") == names(collection, 'tag:"Vantreese, Bernie"') == HIS
    assert names(collection, "correspondent:men*") == ["2.eml", "3.eml"]
    assert found["wn:paris.n.01"].kind == "place" and "person:olga_tarnovsky" in found
    for query in ("", "said", "type:email"):
        facets = collection.search(query).facets
        for value in (
            each for name in ("people", "organizations", "places", "correspondents") for each in facets.get(name, ())
        ):
            assert collection.searcher.count(refine(query, value.query)) == value.count
    for graph in (collection.network(), collection.network(relation="mail")):
        assert graph.edges and all(collection.searcher.count(each.query) == each.documents for each in graph.edges)


def test_an_entity_is_a_concept_in_hits_and_suggestions(collection):
    [hit] = collection.search(f"is:{BERNARD} jury").hits
    assert "Bernie Vantreese" in [hit.snippet[start:end] for start, end in hit.marks]
    assert BERNARD in [each.id for each in hit.tags] and "verdict.txt" in names(collection, f"tagged:{BERNARD}")
    assert "council.txt" in names(collection, "is:person") and "prices.txt" in names(collection, "is:organization")
    for prefix in ("Vantr", "bernard v", "Bernie"):
        assert (BERNARD, 3) in [(each.id, each.documents) for each in collection.suggest(prefix)]
    assert names(collection, "is:person:nobody_here") == []


def test_rare_names_do_not_push_a_common_one_out_of_the_suggestions(home, tmp_path):
    things = "The car, the cart, the carpet, the carrot, the card and the cargo were sold."
    people = ["Olga Carvosky"] * 3 + ["Helga Carwick", "Peter Carnovsky", "Gustav Carlgren", "Ann Cardqvist"]
    files = {f"{n}.txt": f"Day {n}\n\n{things} Then {name} said so." for n, name in enumerate(people)}
    with index(home, write(tmp_path / "files", files))[0] as collection:
        for limit in (4, 6, 8):
            assert "Olga Carvosky" in [each.label for each in collection.suggest("car", limit)]


def test_a_removed_document_leaves_no_variant_and_others_are_not_tagged_again(home, tmp_path):
    folder = write(tmp_path / "files", {name: FILES[name] for name in HIS})
    with index(home, folder)[0] as collection:
        before, query = collection.catalog.last_change(), "SELECT ?x { ?e a skmt:Entity; skos:altLabel ?x }"
        assert "Bernie Vantreese" in labels(collection, query)
        (folder / "verdict.txt").unlink()
        write(folder, {"wife.txt": "A sale\n\nKristie Vantreese said that she sold the house."})
        index(home)[0].close()
        assert collection.catalog.count_changed(before) == 2
        assert "Bernie Vantreese" not in [*by_id(collection)[BERNARD].variants, *labels(collection, query)]
        # Mr Vantreese could now be either.
        assert names(collection, f"is:{BERNARD}") == ["trial.txt"] and stored(collection) == exported(collection)


def test_decisions_apply_everywhere_and_are_backed_up(collection, tmp_path):
    changes, mentioning = collection.entity_changes, "SELECT ?x { ?x skmt:mentions/skos:prefLabel 'The Boss' }"
    changes.rename(BERNARD, "The Boss")
    assert len(labels(collection, mentioning)) == 3
    merged = changes.merge("Olga Tarnovsky", BERNARD)
    assert by_id(collection)[BERNARD].documents == len(labels(collection, mentioning)) == 4
    changes.undo(merged.id)
    apart = changes.split(BERNARD, "Bernie Vantreese")
    assert names(collection, f"is:{apart}") == ["verdict.txt"] and stored(collection) == exported(collection)
    changes.merge("organization:quorvex", "wiki:Enron")
    pilot = changes.split(PETER, query="pilot")
    run_skmt("backup", tmp_path / "saved.zip")
    run_skmt("--home", tmp_path / "other", "restore", tmp_path / "saved.zip")
    with skmt.open(tmp_path / "other") as restored:
        assert names(restored, "is:wiki:Enron") == HIS[1:] and by_id(restored)[BERNARD].label == "The Boss"
        assert names(restored, f"is:{pilot}") == ["pilot.txt"] and by_id(restored)[PETER].documents == 2
    for refused in (lambda: changes.split(HELGA, query="*"), lambda: changes.merge(HELGA, "wn:dog.n.01")):
        with pytest.raises(SkmtError):
            refused()


def test_the_name_that_the_user_gave_finds_an_entity(collection, owner):
    collection.entity_changes.rename(ANN, "First Source")
    for field in ("is", "names", "from"):
        assert names(collection, f'{field}:"first source"') == names(collection, f"{field}:{ANN}") != []
    assert owner.json("/api/connections", id="First Source")
    assert owner.post("/api/batch/counts", json={"lines": ["First Source"]}).json[0]["documents"]
    collection.entity_changes.rename(ANN, "Second Source")
    assert names(collection, 'from:"First Source"') == []


def test_a_variant_finds_its_entity_although_it_is_a_famous_namesakes_name(home, tmp_path):
    sender, body = "Steven J Kean <sk@example.org>", "I will come at {}.\n\nOn Monday, Tom wrote:\n> Ask Steve Kean."
    files = {f"{n}.eml": mail(n, sender, "tom@example.org", "A visit", body.format(n)) for n in (1, 2, 3)}
    story = "Football\n\nThe Blackburn Rovers football manager Steve Kean lost a Premier League match."
    with index(home, write(tmp_path / "files", files | {"match.txt": story}))[0] as collection:
        collection.entity_changes.split("wiki:Steve_Kean", "Steven J Kean")
        assert names(collection, "is:wiki:Steve_Kean") == ["match.txt"]
        assert names(collection, 'from:"Steve Kean"') == names(collection, 'is:"Steve Kean"') == list(files)
        assert [each.label for each in collection.searcher.parts('is:"Steve Kean"')] == ["Steven J Kean"]


def test_a_surname_with_its_capital_is_not_a_rare_noun(home, tmp_path):
    files = {f"{n}.txt": f"Chairman Oskar Lay met the board on day {n}. Mr Lay said nothing." for n in range(4)}
    files["song.txt"] = "The singer sang an old ballad, a sad song, to the guitar."
    with index(home, write(tmp_path / "files", files))[0] as collection:
        assert names(collection, "is:Lay") == list(files)[:4]
        assert names(collection, "is:lay") == names(collection, "is:Ballad") == ["song.txt"]


def test_a_mail_without_a_subject_is_titled_by_its_first_words(home, tmp_path):
    body = "----- Forwarded by Ann Lee -----\n\nThe ferry leaves at noon, and the harbour closes an hour later."
    box = "From ann Mon Jan  5 10:00:00 2004\n" + mail(1, "ann@example.org", "tom@example.org", "", body)
    with index(home, write(tmp_path / "files", {"inbox.mbox": box}))[0] as collection:
        [hit] = collection.search("ferry").hits
        assert hit.title == "Forwarded by Ann Lee The ferry leaves at noon, and the …"


def test_connections_and_their_passages(collection, owner):
    found = json.loads(run_skmt("connections", BERNARD, "--json").stdout)
    assert [(each["id"], each["documents"]) for each in found[:2]] == [(HELGA, 2), ("organization:quorvex", 2)]
    for document in owner.json("/api/mentions", id=BERNARD, other=HELGA)["documents"]:
        marked = " ".join(each["text"][a:b] for each in document["contexts"] for a, b in each["marks"])
        assert "Marwick" in marked and "Vantreese" in marked
    assert owner.get("/api/connections?id=person:nobody").status_code == 404


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_a_network_is_exported(collection, owner, format):
    collection.entity_changes.rename(HELGA, '<H & "M">')
    root = ElementTree.fromstring(owner.get(f"/api/network/download?format={format}&q=jury").data)
    assert len(root.findall(".//{*}node")) == len(root.findall(".//{*}edge")) == 3
    assert '<H & "M">' in [*root.itertext(), *(each.get("label") for each in root.iter())]


def test_json_goes_to_the_file_that_is_named(collection, tmp_path):
    (tmp_path / "list.txt").write_text("Quorvex Limited")
    for arguments in ["network"], ["batch", tmp_path / "list.txt"]:
        assert not run_skmt(*arguments, "--json", "-o", tmp_path / "out.json").stdout
        assert "Quorvex" in str(json.loads((tmp_path / "out.json").read_text()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_checked(collection, tmp_path, encoding):
    lines = '"Vantreese, Bernard"\r\n\r\nNobody Vantreese\r\n=pilot\r\nQuorvex Limited \r\nwalrus type:email\r\n'
    (tmp_path / "list.txt").write_bytes(lines.encode(encoding))
    rows = list(csv.DictReader(io.StringIO(run_skmt("batch", tmp_path / "list.txt").stdout)))
    assert list(rows[0]) == ["query", "uri", "title", "page", "context"]
    found = [each["uri"].rpartition("/")[2] for each in rows]
    assert [sorted(found[:3]), found[3:5], sorted(found[5:7]), found[7:]] == [
        HIS,
        ["", "pilot.txt"],
        HIS[1:],
        ["2.eml"],
    ]
    assert all("Vantreese" in each["context"] for each in rows[:3]) and rows[4]["query"] == "'=pilot"


def test_a_name_in_a_list_may_have_a_number_a_nickname_or_a_remark(owner):
    expected = {
        **dict.fromkeys(["1. Bernard Vantreese", "12) Bernard Vantreese", 'Bernard "Bernie" Vantreese'], 3),
        **dict.fromkeys(["Quorvex Limited (in liquidation)", "2. International Widget Council (Geneva)"], 2),
        **dict.fromkeys(["3. pilot OR sugar", 'Helga "wept" Marwick OR sugar'], 2),
        **dict.fromkeys(["4. Nobody Vantreese (Paris)", "trial (sugar)", "5."], 0),
    }
    counts = owner.post("/api/batch/counts", json={"lines": list(expected)}).json
    assert {each["query"]: each["documents"] for each in counts} == expected


def test_a_saved_list_has_a_feed_and_too_long_a_list_is_refused(collection, owner):
    saved = owner.post("/api/lists", json={"name": "Watched", "lines": ["Bernard Vantreese", "apples"]}).json
    key = owner.post(f"/api/saved/{saved['id']}/feed").json["feed_key"]
    assert owner.get(f"/feeds/{key}.atom").text.count("<entry>") == 4
    owner.delete(f"/api/saved/{saved['id']}")
    assert collection.catalog.name_list(saved["query"].removeprefix("list:")) is None
    assert "10,000" in owner.post("/api/batch", json={"lines": list(map(str, range(10_001)))}).json["error"]


def test_a_saved_list_follows_the_labels_that_it_asks_for(collection, owner):
    query = collection.save_list("Urgent", ["label:urgent"]).query
    assert names(collection, query) == []
    owner.post("/api/labels", json={"q": "=pilot", "label": "urgent"})
    assert names(collection, query) == ["pilot.txt"]


def test_mail_is_found_by_its_parties_and_threads(collection):
    first = collection.searcher.matching_ids("poor")[0]
    expected = {
        **dict.fromkeys(["from:lindqvist", 'from:"Lindqvist, Ann"', f"from:{ANN}", "from:ALQ@example.org"], "14"),
        **dict.fromkeys([f"to:{ANN}", "to:menon", "to:example.com"], "2"),
        **dict.fromkeys(["from:lindq*", "from:Ann*", "from:alq@exam*"], "14"),
        **dict.fromkeys(["from:*@example.com", "from:raj.m*"], "3"),
        **dict.fromkeys(["to:okafor@example.org", "from:tom.m*"], ""),
        "has:attachment": "4",
        f"correspondent:{TOM}": "1234",
        f"thread:{first}": "123",
    }
    assert {query: "".join(each[0] for each in names(collection, query)) for query in expected} == expected


def test_a_value_that_means_nothing_gets_a_note(collection):
    assert "has:attachment" in collection.search("has:enclosure").notes[0]
    assert "Nobody Vanzyl" in collection.search('names:"Nobody Vanzyl"').notes[0]


def test_what_a_mail_quotes_is_found_but_gives_no_tag_or_connection(collection):
    [hit] = collection.search("is:walrus").hits
    assert "wheat" in [each.label for each in hit.tags] and "walrus" not in [each.label for each in hit.tags]
    assert names(collection, "is:person:gustav_brannigan") == ["2.eml"]
    assert {each.id for each in collection.connections(TOM)} == {ANN, "person:raj_menon"}


def test_dates_in_the_text(collection, owner):
    assert names(collection, "mentions:2019-03") == ["trial.txt"]
    assert names(collection, "mentions:1980..1989") == ["verdict.txt"]
    assert names(collection, "mentions:>2019-03-03") == ["appeal.txt"]
    assert names(collection, "date:1998-02-14") == ["letter.txt"]
    bars = [each for each in owner.json("/api/timeline", by="mentions") if each["count"]]
    assert [(each["label"], collection.searcher.count(each["query"])) for each in bars] == [
        (year, 1) for year in ("1984", "1998", "2019", "2020")
    ]


def test_stray_years_do_not_squeeze_a_timeline():
    assert _main_years({1979: 13, 1999: 144, 2000: 600, 2001: 945, 2027: 1}) == (1999, 2001)
    assert _main_years({1998: 1, 1999: 144, 2000: 600, 2001: 945}) == (1998, 2001)


def test_the_pages(owner):
    assert "Helga Marwick" in owner.page("/who").text and owner.page("/who", view="timeline").select(".timeline a")
    for view in ("network", "mail"):
        assert owner.page(owner.page("/who", view=view).select_one("a.tie")["href"]).select(".mentions blockquote")
    assert len(owner.page("/entity", id=BERNARD).select(".mentions h3")) == 3
    assert "Tom Okafor" in owner.page("/entity", id=ANN).select_one(".side").text
    assert {each["id"]: each["documents"] for each in owner.json("/api/correspondents", id=ANN)} == {TOM: 3}
    first = owner.page(f"/documents/{owner.id_of('poor')}")
    assert "3 mails" in first.text and "2 Mar 2021" in [each.text for each in first.select(".similar time")]
    form = {"lines": "Helga Marwick", "file": (io.BytesIO(b"<b>x</b>"), "list.txt")}
    assert "1 of 2 lines" in owner.post("/lists/checked", data=form).text
    assert owner.post("/lists/matches", data={"lines": "Helga Marwick"}).text.count("file:") == 2


def test_a_user_sees_the_variants_of_their_own_sources_only(home, tmp_path):
    sources = [write(tmp_path / name, {name: FILES[name]}) for name in ("appeal.txt", "trial.txt")]
    with index(home, *sources)[0] as collection:
        collection.entity_changes.merge(HELGA, BERNARD)
        part = collection.portion((1,)).searcher
        seen = repr([part.search(""), part.suggest("Bern"), part.suggest("Vantr"), part.search(f"is:{HELGA}").hits])
        assert "Vantreese" in seen and "Bernard J" not in seen and "Marwick" not in seen
