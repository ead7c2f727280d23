import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import rdflib
import requests
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from werkzeug.serving import make_server

from skmt.collection.collection import Collection
from tests.skmt.rdf.shelf import CAR, PARIS, TOKYO, Shelf
from webui.app import create_app
from webui.sparql import MOST_AT_ONCE

TOKEN = "a-token-for-the-sparql-tests"
OWNER = {"Authorization": f"Bearer {TOKEN}"}
CAPITALS = """PREFIX dcterms: <http://purl.org/dc/terms/> PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
SELECT DISTINCT ?d { ?d dcterms:subject/skos:broader* <urn:skmt:wn:capital.n.03> } ORDER BY ?d"""
EXPECTED = ["file:///paris", "file:///tokyo"]

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib", "ignore::DeprecationWarning:SPARQLWrapper")


@pytest.fixture
def endpoint(home, monkeypatch):
    monkeypatch.setenv("SKMT_TOKEN", TOKEN)
    collection = Collection(home)
    for name, tag in ("paris", PARIS), ("tokyo", TOKYO), ("car", CAR):
        Shelf(collection).put(f"file:///{name}", [tag], title="Café")
    server = make_server("127.0.0.1", 0, create_app(collection), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    yield f"http://127.0.0.1:{server.port}/sparql"
    server.shutdown()


def test_sparqlwrapper(endpoint):
    client = SPARQLWrapper.SPARQLWrapper(endpoint, returnFormat=SPARQLWrapper.JSON)
    client.addCustomHttpHeader("Authorization", OWNER["Authorization"])
    client.setQuery(CAPITALS)
    for method, body in ("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly"):
        client.setMethod(method)
        client.setRequestMethod(body)
        assert [row["d"]["value"] for row in client.queryAndConvert()["results"]["bindings"]] == EXPECTED
    client.setQuery('CONSTRUCT WHERE { ?d dcterms:title "Café" }')
    for format in SPARQLWrapper.XML, SPARQLWrapper.JSONLD:
        client.setReturnFormat(format)
        assert len(client.queryAndConvert()) == 3


def test_rdflib_store(endpoint):
    graph = rdflib.Graph(SPARQLStore(endpoint, headers=OWNER))
    assert [str(row.d) for row in graph.query(CAPITALS)] == EXPECTED
    assert graph.value(rdflib.URIRef("file:///car"), rdflib.DCTERMS.title) == rdflib.Literal("Café")


def test_content_negotiation(endpoint):
    for query, accept, expected in [
        (CAPITALS, None, "application/sparql-results+json"),
        (CAPITALS, "text/csv;charset=utf-8, */*;q=0.1", "text/csv"),
        (CAPITALS, "application/json;q=0.5, application/xml", "application/sparql-results+xml"),
        ("DESCRIBE wn:car.n.01", "application/sparql-results+json, text/turtle", "text/turtle"),
        ("DESCRIBE wn:car.n.01", "application/n-triples", "application/n-triples"),
    ]:
        response = requests.get(endpoint, {"query": query}, headers=OWNER | {"Accept": accept})
        assert (response.status_code, response.headers["Content-Type"].partition(";")[0]) == (200, expected)
    assert requests.get(endpoint, {"query": CAPITALS}, headers=OWNER | {"Accept": "image/png"}).status_code == 406


def test_refusals(endpoint):
    assert requests.get(endpoint, {"query": CAPITALS}).status_code == 401
    for body, headers, words in [
        ({"update": "DROP ALL"}, {}, "read-only"),
        ("DROP ALL", {"Content-Type": "application/sparql-update"}, "read-only"),
        ({"query": "DROP ALL"}, {}, "read-only"),
        ({"query": "SELECT"}, {}, "not valid"),
        ({"query": [CAPITALS, CAPITALS]}, {}, "one query"),
        ({}, {}, "one query"),
        ({"query": CAPITALS, "default-graph-uri": "urn:x:other"}, {}, "one graph"),
    ]:
        response = requests.post(endpoint, body, headers=OWNER | headers)
        assert response.status_code == 400 and words in response.json()["error"]


def test_runaway_queries_stall_nothing_else(endpoint, home):
    def ask(query):
        return requests.get(endpoint, {"query": query}, headers=OWNER)

    def evaluators():
        return [child for child in psutil.Process().children() if "skmt.rdf.evaluator" in child.cmdline()]

    runaway = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    with ThreadPoolExecutor(MOST_AT_ONCE) as pool:
        running = [pool.submit(ask, runaway) for _ in range(MOST_AT_ONCE)]
        while len(evaluators()) < MOST_AT_ONCE and not any(each.done() for each in running):
            time.sleep(0.02)
        assert ask(CAPITALS).status_code == 503
        assert requests.get(endpoint.replace("sparql", "api/status"), headers=OWNER).json()["documents"] == 3
        shelf = Shelf(Collection(home))
        shelf.remove("file:///tokyo")
        assert shelf.stored() == shelf.exported()
        assert not any(each.done() for each in running)
        for child in evaluators():
            child.kill()
    assert [each.result().status_code for each in running] == [422] * MOST_AT_ONCE
    assert len(ask(CAPITALS).json()["results"]["bindings"]) == 1
