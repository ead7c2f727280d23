"""Disk, time, memory and search speed by engine, for collections of given numbers of short documents.

python -m benchmarks.sizing [SIZE ...] [--tantivy-only]

Each collection is indexed once, on Tantivy, and then moved from engine to engine by `skmt reindex`.
OpenSearch is measured if SKMT_OPENSEARCH names its conda environment.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec
import numpy as np
import psutil

from benchmarks import nodes
from benchmarks.harness import CORPORA, SKMT, corpus_texts, measure, print_table
from benchmarks.search_speed import query_mix
from skmt.catalog.catalog import FILE_NAME
from skmt.collection.collection import Collection
from skmt.search.engines.opensearch.names import alias_of

LARGEST_FOR_WHOOSH = 100_000
SEARCH_SECONDS = 25
"""The queries come in random order, and stop after this time."""
_COLUMNS = [
    "Engine",
    "Catalog, bytes each",
    "Index, bytes each",
    "Seconds",
    "Peak MB",
    "Check, s",
    "Queries",
    "Median, ms",
    "p95, ms",
]
_NODE_OPTIONS = ("-Xms2g", "-Xmx2g")
_SENTENCE = re.compile(r"(?<=[.!?] )[A-Z][^.!?]{95,150}[a-z]\.(?= )")


def write_source(path: Path, size: int) -> float:
    """Each document is two sentences drawn from one article or news story. Returns their mean number of words."""
    texts = (" ".join(text.split()) for name in CORPORA for text in corpus_texts(name))
    groups = [sentences for sentences in map(_SENTENCE.findall, texts) if len(sentences) > 1]
    chance, words = random.Random(0), 0
    with path.open("wb") as lines:
        # By their number of pairs, so that few documents are alike.
        for id, group in enumerate(chance.choices(groups, [len(each) * (len(each) - 1) for each in groups], k=size)):
            text = " ".join(chance.sample(group, 2))
            day = f"{chance.randint(1990, 2025)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            lines.write(msgspec.json.encode({"id": id, "date": day, "text": text}) + b"\n")
            words += text.count(" ") + 1
    return words / size


def _bytes(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern) if path.is_file())


def _search_columns(home: Path) -> list[str]:
    """Ten hits with snippets and all facets, through the Python API."""
    with Collection(home) as collection:
        mix = query_mix(collection)
        requests = [(query, "meaning" if kind == "Meaning mode" else "words") for kind in mix for query in mix[kind]]
        random.Random(0).shuffle(requests)
        collection.search("warmng")
        collection.search("warming up", mode="meaning")
        times, deadline = [], time.perf_counter() + SEARCH_SECONDS
        for query, mode in requests:
            if (start := time.perf_counter()) < deadline:
                collection.search(query, mode=mode)
                times.append(1000 * (time.perf_counter() - start))
    return [f"{len(times)}", *(f"{each:,.0f}" for each in np.percentile(times, [50, 95]))]


def engine_rows(home: Path, source: Path, size: int, further_engines: list[str]) -> Iterator[list[str]]:
    for engine in ("tantivy", *further_engines):
        with ExitStack() as stack:
            node = stack.enter_context(nodes.running_node(_NODE_OPTIONS)) if engine == "opensearch" else None
            if node:
                (home / "skmt.toml").write_text(f'[opensearch]\naddresses = ["{node.address}"]\nreplicas = 0\n')
            command = ["reindex"] if engine in further_engines else ["index", source]
            cost = measure(SKMT, "--home", home, *command, "--engine", engine)
            searching = [f"{measure(SKMT, '--home', home, 'check').seconds:.1f}", *_search_columns(home)]
            stored, memory = _bytes(home / "index", "**/*"), f"{cost.megabytes:,.0f}"
            if node:
                node.ask("POST", f"/{alias_of(home)}/_flush")
                stored = node.ask("GET", f"/{alias_of(home)}/_stats")["_all"]["primaries"]["store"]["size_in_bytes"]
                memory += f" + {psutil.Process(node.process.pid).memory_info().rss / 1e6:,.0f} (node)"
        disk = (f"{each / size:,.0f}" for each in (_bytes(home, f"{FILE_NAME}*"), stored))
        yield [engine, *disk, f"`{command[0]}` {cost.seconds:,.1f}", memory, *searching]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000], metavar="SIZE", help="At least 1000.")
    parser.add_argument("--tantivy-only", action="store_true")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        # OpenSearch is last, since its node is gone afterwards.
        engines = ["whoosh"] * (size <= LARGEST_FOR_WHOOSH) + ["opensearch"] * bool(nodes.INSTALLATION)
        with tempfile.TemporaryDirectory() as scratch:
            home, source = Path(scratch, "home"), Path(scratch, "documents.jsonl")
            words = write_source(source, size)
            print(f"{size:,} documents of {words:.0f} words, {source.stat().st_size / size:.0f} bytes each\n")
            print_table(_COLUMNS, engine_rows(home, source, size, [] if arguments.tantivy_only else engines))


if __name__ == "__main__":
    main()
