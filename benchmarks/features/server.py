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
    PREFIXES,
    QUERIES,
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
        "Tag tree of everything": seconds(lambda: get("/api/search")),
        "Suggest": typical(lambda prefix: get("/api/suggest", q=prefix), PREFIXES),
        "Map of 8 queries": seconds(lambda: get("/api/clusters", q=QUERIES)),
        "Clouds": typical(lambda query: get("/api/clouds", q=query), QUERIES),
        "Similar documents": typical(lambda id: get(f"/api/documents/{id}/similar"), DOCUMENTS),
        "A document": typical(lambda id: get(f"/api/documents/{id}/text"), DOCUMENTS),
        "Related concepts": typical(lambda word: get("/api/related-concepts", q=word), WORDS),
        "Status": seconds(lambda: get("/api/status")),
        "Results as CSV": typical(lambda word: get("/api/download", q=word), WORDS),
        "Export as N3": seconds(lambda: get("/api/download", format="n3")),
        "SPARQL": seconds(lambda: get("/sparql", query=COMMONEST_TAGS)),
        "A correction, until searchable": typical(
            lambda id: post("/api/corrections", document=id, action="add", concept="wn:dog.n.01"), DOCUMENTS
        ),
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
            "Status": seconds(lambda: load("/sources")),
        }.items():
            yield Timing(feature, "page", took)


def undoing(client: Client) -> Timings:
    """Takes back what the commands added, and last of all the source."""
    for feature, path, parameters in [
        ("Re-label for a classifier", "/api/classifiers/applied", {"name": "desk"}),
        ("Re-tag for a vocabulary", "/api/vocabularies", {"name": "own"}),
        ("Remove the source", "/api/sources/1", {}),
    ]:
        start = time.perf_counter()
        client.delete(path, **parameters)
        yield Timing(feature, "HTTP", time.perf_counter() - start)
