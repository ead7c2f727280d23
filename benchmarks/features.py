"""Time every feature through each interface that has it, by the size of the collection.

python -m benchmarks.features [SIZE ...]

The documents are a random sample of Simple English Wikipedia, one to a file. The engine is left to choose itself.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import msgspec

import skmt
from benchmarks.harness import SKMT, measure, print_table, write_folder
from benchmarks.search_speed import write_simplewiki
from benchmarks.serving import serving

Timings = Iterator[tuple[str, float]]

QUERIES = ["river", "music", "is:wn:city.n.01", "war", "is:wn:animal.n.01", "football", "film", "is:wn:person.n.01"]
_TAGS = "SELECT ?tag (COUNT(*) AS ?n) { ?d dcterms:subject ?tag } GROUP BY ?tag ORDER BY DESC(?n) LIMIT 10"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def typical(action: Callable[[str], object]) -> float:
    """The median over the queries, none of which has been asked in this way before."""
    return median(seconds(partial(action, query)) for query in QUERIES)


def in_python(home: Path) -> Timings:
    with skmt.open(home) as collection:
        searcher = collection.searcher
        yield "Python: search, with facets and tag tree", typical(collection.search)
        yield "Python: search by meaning", typical(lambda query: collection.search(f"old {query}", mode="meaning"))
        yield "Python: suggest", typical(lambda query: collection.suggest(query.removeprefix("is:wn:")[:3]))
        yield "Python: map of 8 queries", seconds(lambda: searcher.clusters(QUERIES))
        yield "Python: clouds", typical(searcher.clouds)
        yield "Python: similar documents", typical(lambda query: searcher.similar(QUERIES.index(query) + 1))


def over_http(home: Path) -> Timings:
    with serving(home) as server:

        def ask(path: str, method: str = "GET", **options: object) -> None:
            server.request(method, path, **options).raise_for_status()

        def correct(query: str) -> None:
            correction = {"document": QUERIES.index(query) + 1, "action": "add", "concept": "wn:dog.n.01"}
            ask("/api/corrections", "POST", json=correction)

        time.sleep(2)
        server.wait_until_idle()
        yield "HTTP: search", typical(lambda query: ask("/api/search", params={"q": query}))
        yield "HTTP: map of 8 queries", seconds(lambda: ask("/api/clusters", params={"q": QUERIES}))
        yield "HTTP: SPARQL, the commonest tags", seconds(lambda: ask("/sparql", params={"query": _TAGS}))
        yield "Page: search, all panels", typical(lambda query: ask("/", params={"q": f"{query} -the"}))
        yield "Page: map of 8 queries", seconds(lambda: ask("/", params={"q": QUERIES, "pick": "any"}))
        yield "Page: a document", typical(lambda query: ask(f"/documents/{QUERIES.index(query) + 1}"))
        yield "HTTP: a correction, until searchable", typical(correct)


def timings(scratch: Path, texts: list[str]) -> Timings:
    home, folder = scratch / "home", write_folder(scratch / "files", texts)
    (scratch / "own.csv").write_text("label\nstub article\n")

    def commands(listed: dict[str, list[object]]) -> Timings:
        for name, arguments in listed.items():
            yield f"Command: {name}", measure(SKMT, "--home", home, *arguments).seconds

    yield from commands(
        {
            "index": ["index", folder],
            "index, nothing changed": ["index"],
            "status": ["status"],
            "search": ["search", "river"],
            "suggest": ["suggest", "capit"],
            "export": ["export"],
            "first SPARQL query, which loads the store": ["sparql", "ASK {}"],
            "check": ["check"],
            "backup": ["backup", scratch / "backup.zip"],
        }
    )
    yield from in_python(home)
    yield from over_http(home)
    yield from commands(
        {
            "reindex": ["reindex"],
            "add a vocabulary, and re-tag": ["ontology", "add", "csv", scratch / "own.csv"],
            "remove the source": ["source", "remove", folder],
            "purge": ["purge"],
            "restore": ["restore", scratch / "backup.zip", "--replace"],
        }
    )


def main() -> None:
    sizes = [int(each) for each in sys.argv[1:]] or [100, 10_000, 100_000]
    with tempfile.TemporaryDirectory() as scratch, write_simplewiki(Path(scratch, "all.jsonl")).open("rb") as lines:
        texts = [msgspec.json.decode(line)["text"] for line in lines]
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(dict(timings(Path(scratch), random.Random(0).sample(texts, size))))
    rows = ([name, *(f"{column[name]:.3f}" for column in columns)] for name in columns[0])
    print_table(["Seconds", *(f"{size:,} documents" for size in sizes)], rows)


if __name__ == "__main__":
    main()
