"""A collection under `skmt serve`: the HTTP API, and the pages until Chromium has loaded them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.features.timing import (
    COMMONEST_TAGS,
    DOCUMENTS,
    ENTITIES,
    NAMES,
    PREFIXES,
    QUERIES,
    QUESTIONS,
    WORDS,
    Timing,
    Timings,
    seconds,
    typical,
)
from benchmarks.serving import Server, chromium, serving


class Client:
    def __init__(self, server: Server) -> None:
        self.server = server

    def get(self, path: str, **parameters: Any) -> None:
        self.server.request("GET", path, params=parameters).raise_for_status()

    def post(self, path: str, **body: Any) -> None:
        self.server.request("POST", path, json=body).raise_for_status()

    def delete(self, path: str, **parameters: Any) -> None:
        """Returns when the work that it queued is done."""
        self.server.request("DELETE", path, params=parameters).raise_for_status()
        self.server.wait_until_idle()


@contextmanager
def client_of(home: Path) -> Iterator[Client]:
    with serving(home) as server:
        time.sleep(2)  # The daemon starts, and scans each source once.
        server.wait_until_idle()
        yield Client(server)


def over_http(client: Client) -> Timings:
    get, post = client.get, client.post
    for feature, took in {
        "Search": typical(lambda word: get("/api/search", q=word), WORDS),
        "Search by meaning": typical(lambda word: get("/api/search", q=f"old {word}", mode="meaning"), WORDS),
        "A question": typical(lambda text: get("/api/search", q=text), QUESTIONS),
        "Passages": typical(lambda text: get("/api/passages", q=f"and {text}"), QUESTIONS),
        "Entities": typical(lambda word: get("/api/entities", q=word), WORDS),
        "Connections": typical(lambda id: get("/api/connections", id=id), ENTITIES),
        "Mentions": typical(lambda id: get("/api/mentions", id=id), ENTITIES),
        "Network": typical(lambda word: get("/api/network", q=word), WORDS),
        "Timeline": typical(lambda word: get("/api/timeline", q=word, by="mentions"), WORDS),
        "A list of names": seconds(lambda: post("/api/batch", lines=NAMES)),
        "Label all results": typical(lambda word: post("/api/labels", label="to verify", q=word), WORDS),
        "Search by label": typical(lambda word: get("/api/search", q=f'label:"to verify" {word}'), WORDS),
        "Tag tree of everything": seconds(lambda: get("/api/search")),
        "Suggest": typical(lambda prefix: get("/api/suggest", q=prefix), PREFIXES),
        "Map of 8 queries": seconds(lambda: get("/api/clusters", q=QUERIES)),
        "Clouds": typical(lambda query: get("/api/clouds", q=query), QUERIES),
        "Similar documents": typical(lambda id: get(f"/api/documents/{id}/similar"), DOCUMENTS),
        "A document": typical(lambda id: get(f"/api/documents/{id}/text"), DOCUMENTS),
        "Related concepts": typical(lambda word: get("/api/related-concepts", q=word), WORDS),
        "Status": seconds(lambda: get("/api/status")),
        "Results as CSV": typical(lambda word: get("/api/download", q=word), WORDS),
        "A correction, until searchable": typical(
            lambda id: post("/api/corrections", document=id, action="add", concept="wn:dog.n.01"), DOCUMENTS
        ),
    }.items():
        yield Timing(feature, "HTTP", took)


def rdf_over_http(client: Client) -> Timings:
    get, post = client.get, client.post
    while client.server.request("GET", "/sparql", params={"query": "ASK {}"}).status_code == 503:
        pass  # A rebuild has erased the store.
    for feature, took in {
        "Export as N3": seconds(lambda: get("/api/download", format="n3")),
        "SPARQL": seconds(lambda: get("/sparql", query=COMMONEST_TAGS)),
        "A block, until SPARQL follows": seconds(
            lambda: (post("/api/blocks", concept="wn:river.n.01"), get("/sparql", query="ASK {}"))
        ),
    }.items():
        yield Timing(feature, "HTTP", took)


def in_the_page(server: Server) -> Timings:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})

        def load(path: str, **parameters: object) -> None:
            response = page.goto(f"{server.root}{path}?{urlencode(parameters, doseq=True)}")
            assert response and response.ok

        page.goto(server.link("/?q=warming"))
        for feature, took in {
            "Search": typical(lambda word: load("/", q=f"{word} -warming"), WORDS),
            "Search by meaning": typical(lambda word: load("/", q=f"new {word}", mode="meaning"), WORDS),
            "Tag tree of everything": seconds(lambda: load("/", q="-warming")),
            "Map of 8 queries": seconds(lambda: load("/", q=[*QUERIES[1:], "king"], pick="any")),
            "A document": typical(lambda id: load(f"/documents/{id + len(DOCUMENTS)}"), DOCUMENTS),
            "A question": typical(lambda text: load("/", q=f"so {text}"), QUESTIONS),
            "Entities": typical(lambda word: load("/who", q=f"{word} -warming"), WORDS),
            "Network": typical(lambda word: load("/who", q=f"{word} -warming", view="network"), WORDS),
            "An entity": typical(lambda id: load("/entity", id=id), ENTITIES),
            "Status": seconds(lambda: load("/sources")),
        }.items():
            yield Timing(feature, "page", took)


def undoing(client: Client, *, retagged: bool) -> Timings:
    """Takes back what the commands added, and last of all the source."""
    for feature, path, parameters in [
        ("Re-label for a classifier", "/api/classifiers/applied", {"name": "desk"}),
        ("Re-tag for a vocabulary", "/api/vocabularies", {"name": "own"}),
        ("Remove the source", "/api/sources/1", {}),
    ][0 if retagged else -1 :]:
        start = time.perf_counter()
        client.delete(path, **parameters)
        yield Timing(feature, "HTTP", time.perf_counter() - start)
