"""`skmt ontology`, as a user runs it."""

import functools
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.conftest import run_skmt


def output(*arguments):
    return json.loads(run_skmt(*arguments, "--json").stdout)


def test_show():
    capital, unknown = output("ontology", "show", "wn:capital.n.03", "wn:nothing.n.99")
    assert (capital["id"], capital["label"], capital["parent"], unknown) == ("wn:capital.n.03", "capital", "seat", None)
    assert capital["ancestors"][0] == "wn:seat.n.05"
    assert capital["parents"] == [{"id": "wn:seat.n.05", "source": "WordNet"}]
    assert capital["synonyms"][0] == "capital"
    assert "http://wordnet-rdf.princeton.edu/wn30/08518505-n" in capital["links"]
    assert "capital (seat)  wn:capital.n.03" in run_skmt("ontology", "show", "capital").stdout


def test_a_vocabulary_is_tagged_suggested_and_searched_until_it_is_removed(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text("The team shipped the new Falcon to all of its customers in March.")
    (tmp_path / "notes" / "b.txt").write_text("Two zorb valves were replaced during the night.")
    (tmp_path / "parts.csv").write_text("label,synonyms,parent\nFalcon,,our range\nzorb valve,,our range\n")
    everything = "is:urn:skmt:vocabulary:parts:our_range"
    run_skmt("index", tmp_path / "notes", "--workers", 1)

    assert "Added parts (csv, 3 concepts)" in run_skmt("ontology", "add", "csv", tmp_path / "parts.csv").stdout
    assert output("search", everything)["total"] == 2
    suggestion = output("suggest", "zorb")[0]
    assert (suggestion["label"], suggestion["documents"]) == ("zorb valve", 1)

    run_skmt("ontology", "remove", "parts.csv")
    assert output("ontology", "list") == []
    assert output("ontology", "show", everything.removeprefix("is:")) == [None]


def test_a_vocabulary_from_an_address_and_a_broken_one(tmp_path):
    (tmp_path / "good.ttl").write_text('<urn:a> <http://www.w3.org/2004/02/skos/core#prefLabel> "zorb" .')
    (tmp_path / "bad.ttl").write_text("<urn:a> <urn:b> ")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run_skmt("ontology", "add", "skos", f"http://127.0.0.1:{server.server_port}/good.ttl")
        server.shutdown()
    failed = run_skmt("ontology", "add", "skos", tmp_path / "bad.ttl", "--name", "good", status=1)
    assert failed.stderr.startswith("Error: bad.ttl: the file is cut off")
    assert output("ontology", "list") == [{"name": "good", "kind": "skos", "concepts": 1}]
