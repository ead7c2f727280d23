"""How many documents the single writer can take on OpenSearch, if any number of workers feed it.

python -m benchmarks.writer_ceiling [DOCUMENTS]

Some texts of 500 words are tagged once. The writer then unpickles and stores them under ever new addresses, as fast as
it can, and keeps the index up: alone, and with the processes that it starts. It needs SKMT_OPENSEARCH.
"""

import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import nodes
from benchmarks.harness import corpus_texts, print_table, write_folder
from skmt.catalog.document_writer import PackedDocument
from skmt.collection.collection import Collection
from skmt.collection.writer import Writer
from skmt.process import tune_process
from skmt.search.index import projection

_TEXTS, _WORDS, _IN_A_TASK = 500, 500, 50


def _tagged(scratch: Path) -> list[PackedDocument]:
    texts = [" ".join(words[:_WORDS]) for text in corpus_texts("wikispeedia") if len(words := text.split()) > _WORDS]
    with Collection(scratch / "tagged") as collection:
        collection.add_source(write_folder(scratch / "texts", texts[:_TEXTS]))
        collection.update(quick=True)
        documents = collection.catalog.items.documents
        return [each._replace(annotation=documents._annotation(id)) for id, _, each in documents.after(0)]


def _tasks(documents: list[PackedDocument], count: int) -> Iterator[bytes]:
    for start in range(0, count, _IN_A_TASK):
        chosen = ((number, documents[number % len(documents)]) for number in range(start, start + _IN_A_TASK))
        yield pickle.dumps(
            [each._replace(description=each.description._replace(uri=f"file:///a/{number}")) for number, each in chosen]
        )


def _take_in(collection: Collection, writer: Writer, tasks: list[bytes]) -> None:
    catalog = collection.catalog
    catalog._database.run("INSERT INTO items (id, uri) VALUES (1, 'file:///a')")
    for task in tasks:
        with catalog.transaction():
            catalog.items.documents.store([(1, each) for each in pickle.loads(task)])
        writer.advance()
    writer.publish()


def _rates(count: int, work: Callable[[], None]) -> list[str]:
    before, start = os.times(), time.perf_counter()
    work()
    user, system, *children = (after - former for after, former in zip(os.times()[:4], before, strict=False))
    others = f"{count / sum(children):,.0f}" if sum(children) else ""
    return [f"{count / (user + system):,.0f}", others, f"{count / (time.perf_counter() - start):,.0f}"]


def _rows(home: Path, node: nodes.Node, tasks: list[bytes], *, is_alone: bool) -> Iterator[list[str]]:
    home.mkdir()
    (home / "skmt.toml").write_text(f'[opensearch]\naddresses = ["{node.address}"]\nreplicas = 0\n')
    many, name = (10**9, "alone") if is_alone else (projection.MANY_CHANGES, "with other processes")
    with Collection(home) as collection, patch.object(projection, "MANY_CHANGES", many):
        collection.catalog.facts.pinned_engine, count = "opensearch", len(tasks) * _IN_A_TASK
        writer = Writer(collection)
        writer.publish()
        yield [f"Indexing, {name}", *_rates(count, partial(_take_in, collection, writer, tasks))]
        assert collection.searcher.count("") == count
        yield [f"A rebuild, {name}", *_rates(count, writer.index.rebuild)]
        writer.close()


def main() -> None:
    tune_process()
    with tempfile.TemporaryDirectory() as name, nodes.running_node(("-Xms1g", "-Xmx1g")) as node:
        tasks = list(_tasks(_tagged(Path(name)), int(sys.argv[1]) if sys.argv[1:] else 5000))
        print_table(
            ["Documents", "A CPU second of the writer", "A CPU second of the others", "A second"],
            (row for alone in (True, False) for row in _rows(Path(name, f"{alone}"), node, tasks, is_alone=alone)),
        )


if __name__ == "__main__":
    main()
