"""A collection through the Python API, beside plain Whoosh and rdflib."""

from pathlib import Path
from statistics import median

import skmt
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
from benchmarks.search_speed import plain_whoosh

LARGEST_FOR_PEERS = 10_000
"""At ten times this size, rdflib needs gigabytes, and plain Whoosh longer than all else together."""


def in_python(home: Path, scratch: Path, *, peers: bool) -> Timings:
    with skmt.open(home) as collection:
        searcher, whoosh = collection.searcher, 0.0
        if peers and collection.catalog.count() <= LARGEST_FOR_PEERS:
            whoosh = median(plain_whoosh(collection, scratch / "plain", WORDS)) / 1000
        yield Timing("Search", "Python", typical(collection.search, WORDS), "plain Whoosh", whoosh)
        for feature, took in {
            "Search by meaning": typical(lambda word: collection.search(f"old {word}", mode="meaning"), WORDS),
            "A question": typical(collection.search, QUESTIONS),
            "Passages": typical(lambda text: collection.passages(f"and {text}"), QUESTIONS),
            "Tag tree of everything": seconds(lambda: collection.search("")),
            "Suggest": typical(collection.suggest, PREFIXES),
            "Map of 8 queries": seconds(lambda: searcher.clusters(QUERIES)),
            "Clouds": typical(searcher.clouds, QUERIES),
            "Similar documents": typical(searcher.similar, DOCUMENTS),
            "Entities": typical(collection.entities, WORDS),
            "Connections": typical(collection.connections, ENTITIES),
            "Network": typical(collection.network, WORDS),
            "A list of names": seconds(lambda: list(collection.batch(NAMES))),
            "Status": seconds(collection.status),
        }.items():
            yield Timing(feature, "Python", took)


def rdf_in_python(home: Path, *, peers: bool) -> Timings:
    with skmt.open(home) as collection:
        writing = querying = 0.0
        if peers and collection.catalog.count() <= LARGEST_FOR_PEERS:
            graph = collection.graph()
            writing = seconds(lambda: graph.serialize(format="n3", encoding="utf-8"))
            querying = seconds(lambda: list(graph.query(COMMONEST_TAGS)))
            graph.remove((None, None, None))  # Or the garbage collector would walk it during the other timings.
        yield Timing("Export as N3", "Python", seconds(lambda: sum(map(len, collection.export()))), "rdflib", writing)
        yield Timing("SPARQL", "Python", seconds(lambda: collection.sparql(COMMONEST_TAGS)), "rdflib", querying)
