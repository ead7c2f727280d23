"""The speed and the memory of the RDF export beside rdflib's, and what the RDF store costs.

The collection is the tagged Reuters stories, repeated under other addresses to reach 100,000 documents.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import SKMT, corpus_texts, measure, print_table
from skmt.collection.collection import Collection
from skmt.collection.packing import Hints, PackedAnalysis, pack_text
from skmt.collection.writing import Description, DocumentWriter, PackedDocument
from skmt.rdf.examples import EXAMPLES
from skmt.rdf.export import export, graph
from skmt.rdf.formats import FORMATS
from skmt.rdf.sparql import sparql
from skmt.rdf.store import RdfStore
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger

STORIES = 10_000
COPIES = 10
# The peak that the kernel recorded: sampling could miss it, and a child's `ru_maxrss` starts at its parent's.
_EXPORT_WITH_PEAK = """
import sys
from skmt.cli import cli
cli(sys.argv[1:], standalone_mode=False)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def tagged_stories(collection: Collection) -> list[PackedDocument]:
    texts = corpus_texts("reuters")[:STORIES]
    annotations = Tagger(collection.ontology).annotate([Text(text) for text in texts])
    return [
        PackedDocument(
            Description("", None, text.partition("\n")[0], "", "", 5e8, "text", "text/plain", len(text), "", "", b""),
            Hints().pack(),
            pack_text(text),
            PackedAnalysis.of("", annotation, {}, b""),
        )
        for text, annotation in zip(texts, annotations, strict=True)
    ]


def add(collection: Collection, stories: Sequence[PackedDocument], folder: object, digest: bytes = b"") -> None:
    documents = []
    for number, story in enumerate(stories):
        description = story.description._replace(uri=f"file:///reuters/{folder}/{number:05}.txt", digest=digest)
        documents.append((1, story._replace(description=description)))
    with collection.catalog.database.transaction():
        collection.catalog.database.run("INSERT OR IGNORE INTO items (id, uri) VALUES (1, '')")
        DocumentWriter(collection.catalog).store(documents)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def export_speeds(collection: Collection) -> None:
    def write(format: str) -> int:
        return sum(map(len, export(collection, format)))

    in_memory = graph(collection)
    peer = len(in_memory) / seconds(partial(in_memory.serialize, format="n3", encoding="utf-8"))
    count = len(in_memory)
    del in_memory
    rates = {f"SKMT, {format}, from the catalog": count / seconds(partial(write, format)) for format in FORMATS}
    rows = [
        (name, f"{rate:,.0f}", f"{rate / peer:.1f}")
        for name, rate in {"rdflib, n3, from memory": peer, **rates}.items()
    ]
    print_table([f"Writing {count:,} triples", "Triples a CPU second", "Times rdflib"], rows)


def costs(collection: Collection, stories: Sequence[PackedDocument]) -> list[str]:
    home = ["--home", str(collection.home)]
    output = str(collection.home / "export.n3")
    peak = subprocess.check_output([sys.executable, "-c", _EXPORT_WITH_PEAK, *home, "export", "-o", output])
    store = RdfStore(collection)
    store.generations.erase()
    load = measure(SKMT, *home, "sparql", "ASK {}")
    disk = sum(path.stat().st_size for path in (collection.home / "rdf").rglob("*") if path.is_file())
    add(collection, stories[1:2], 0, str(time.time()).encode())
    change = seconds(store.catch_up, time.perf_counter)
    queries = [seconds(partial(sparql, collection, query), time.perf_counter) for _, query in EXAMPLES[:2]]
    memory = [f"{int(peak) / 1000:.0f} MB", f"{load.seconds:.1f} s", f"{load.megabytes:.0f} MB", f"{disk / 1e6:.0f} MB"]
    return [f"{collection.catalog.count():,}", *memory, *(f"{each:.2f} s" for each in (change, *queries))]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Collection(Path(folder)) as collection:
        stories = tagged_stories(collection)
        add(collection, stories, 0)
        export_speeds(collection)
        rows = [costs(collection, stories)]
        for copy in range(1, COPIES):
            add(collection, stories, copy)
        rows.append(costs(collection, stories))
    header = [
        "Documents",
        "Export: memory",
        "Store: load",
        "memory",
        "disk",
        "one change",
        "Commonest tags",
        "Path query",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
