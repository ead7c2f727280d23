"""The speed and the memory of the RDF export beside rdflib's, and what the RDF store costs.

The collection is the tagged Reuters stories, repeated under other addresses to reach 100,000 documents.
With `--large-store`, the store is measured at that size too.
"""

import gc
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

    gc.disable()  # Collections over a graph of this size would be a large part of rdflib's time.
    in_memory = graph(collection)
    peer = len(in_memory) / seconds(partial(in_memory.serialize, format="n3", encoding="utf-8"))
    count = len(in_memory)
    del in_memory
    gc.enable()
    gc.collect()
    rates = {f"SKMT, {format}, from the catalog": count / seconds(partial(write, format)) for format in FORMATS}
    rows = [
        (name, f"{rate:,.0f}", f"{rate / peer:.1f}")
        for name, rate in {"rdflib, n3, from memory": peer, **rates}.items()
    ]
    print_table([f"Writing {count:,} triples", "Triples a CPU second", "Times rdflib"], rows)


def export_megabytes(collection: Collection) -> str:
    arguments = ["--home", str(collection.home), "export", "-o", str(collection.home / "export.n3")]
    return f"{int(subprocess.check_output([sys.executable, '-c', _EXPORT_WITH_PEAK, *arguments])) / 1000:.0f} MB"


def store_costs(collection: Collection, stories: Sequence[PackedDocument]) -> None:
    store = RdfStore(collection)
    store.generations.erase()
    load = measure(SKMT, "--home", collection.home, "sparql", "ASK {}")
    disk = sum(path.stat().st_size for path in (collection.home / "rdf").rglob("*") if path.is_file())
    add(collection, stories[:1], 0, str(time.time()).encode())
    steps = {"Taking in one change": store.catch_up}
    steps |= {f"Query: {title}": partial(sparql, collection, query) for title, query in EXAMPLES[:2]}
    rows = [("Loading", f"{load.seconds:.1f} s, {load.megabytes:.0f} MB"), ("On disk", f"{disk / 1e6:.0f} MB")]
    rows += [(name, f"{seconds(step, time.perf_counter):.2f} s") for name, step in steps.items()]
    print_table([f"The store of {collection.catalog.count():,} documents", "Cost"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Collection(Path(folder)) as collection:
        stories = tagged_stories(collection)
        add(collection, stories, 0)
        export_speeds(collection)
        store_costs(collection, stories)
        small = export_megabytes(collection)
        for copy in range(1, COPIES):
            add(collection, stories, copy)
        rows = [(f"{STORIES:,}", small), (f"{STORIES * COPIES:,}", export_megabytes(collection))]
        print_table(["Documents", "Peak memory of `skmt export`"], rows)
        if "--large-store" in sys.argv:
            store_costs(collection, stories)


if __name__ == "__main__":
    main()
