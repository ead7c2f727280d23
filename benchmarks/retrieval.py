"""Search quality: nDCG@10 with no mode given, and the precision of picking a sense against typing the word.

`--peer PYTHON` adds txtai, which that interpreter must have. Sets may be named; by default all are run.
"""

import argparse
import csv
import json
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import SKMT, Cost, measure, print_table
from ontology.text.vectors import word_vectors
from skmt.catalog.places.addresses import member_names
from skmt.collection.collection import Collection
from skmt.search.index.terms import forms_of
from skmt.search.planning.sentences import content_words
from skmt.search.query import clause
from skmt.search.results import Mode
from training.datasets import EVALUATION, json_lines

SETS = ("scifact", "cranfield", "cacm", "npl", "dbpedia")
CLOSELY = {"SKMT_QUICK": "0"}
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))


def indexed(name: str, scratch: Path) -> tuple[Collection, Cost]:
    """After the quick reading."""
    cost = measure(SKMT, "--home", scratch / name, "index", EVALUATION / f"retrieval-{name}/corpus.jsonl.xz")
    return Collection(scratch / name), cost


def run_peer(python: str, peer: str, given: Path, scratch: Path) -> tuple[dict[str, Any], Cost]:
    cost = measure(python, "-I", Path(__file__).with_name("retrieval_peers.py"), peer, given, scratch / "peer.json")
    return json.loads((scratch / "peer.json").read_text()), cost


def ids_of(collection: Collection) -> dict[str, int]:
    """By the name that each document has in its set."""
    documents = collection.catalog.documents(collection.searcher.matching_ids(""))
    return {member_names(each.uri)[0]: each.id for each in documents if member_names(each.uri)}


def judged(name: str, collection: Collection, file: str = "qrels.tsv") -> dict[str, set[int]]:
    """For each query's id, the documents that are relevant to it."""
    ids, relevant = ids_of(collection), defaultdict(set)
    with (EVALUATION / f"retrieval-{name}" / file).open() as lines:
        for query, document, gain in list(csv.reader(lines, delimiter="\t"))[1:]:
            if int(gain) > 0:
                relevant[query].add(ids[document])
    return relevant


def questions(name: str) -> dict[str, str]:
    return {each["_id"]: each["text"] for each in json_lines(EVALUATION / f"retrieval-{name}/queries.jsonl.xz")}


def ndcg(rankings: Mapping[str, Sequence[int]], relevant: Mapping[str, set[int]]) -> float:
    """The mean over the judged queries, with binary gains."""
    gained = (_DISCOUNTS[: len(rankings[id])] @ np.isin(rankings[id], list(each)) for id, each in relevant.items())
    best = (_DISCOUNTS[: len(each)].sum() for each in relevant.values())
    return float(np.mean([found / ideal for found, ideal in zip(gained, best, strict=True)]))


def first_pages(collection: Collection, queries: Mapping[str, str], mode: Mode = "auto") -> dict[str, list[int]]:
    search = partial(collection.searcher.search, mode=mode, facets=False)
    return {id: [hit.id for hit in search(query).hits] for id, query in queries.items()}


def ranking_row(name: str, scratch: Path, peer: tuple[dict[str, Any], Cost] | None) -> list[float]:
    collection, quick = indexed(name, scratch)
    relevant = judged(name, collection)
    texts = {id: text for id, text in questions(name).items() if id in relevant}
    any_word = {id: " OR ".join(word[0] for word in content_words(text)) for id, text in texts.items()}
    row = [ndcg(first_pages(collection, any_word, "words"), relevant), ndcg(first_pages(collection, texts), relevant)]
    close = measure(SKMT, "--home", collection.home, "index", env=CLOSELY)
    row += [ndcg(first_pages(collection, texts), relevant), quick.cpu_seconds + close.cpu_seconds]
    row.append(max(quick.megabytes, close.megabytes))
    if peer:
        ids, (result, cost) = ids_of(collection), peer
        for run in (result["vectors"], result["hybrid"]):
            row.append(ndcg({query: [ids[each] for each in run[query]] for query in relevant}, relevant))
        row += [result["cpu_seconds"], cost.megabytes]
    return row


def sense_rows(collection: Collection) -> list[list[object]]:
    """The person who picks is simulated: of the senses offered for the word, each of AMBIENT's descriptions takes the
    closest by word vectors, if that sense is closest to this description in turn. No judgement is used for that."""
    searcher, ontology, gains = collection.searcher, collection.ontology, judged("ambient", collection)
    by_word = defaultdict(list)
    for each in json_lines(EVALUATION / "retrieval-ambient/queries.jsonl.xz"):
        by_word[each["metadata"]["ambiguous_query"]].append(each)
    typed, picked = [], []
    for word, meanings in by_word.items():
        senses = [
            sense
            for sense in ontology.lexicon.senses_of(word).tolist()
            if searcher.count(clause("is", ontology.id(sense)))
        ]
        if not senses:
            continue
        shown = [f"{ontology.concept(sense).shown} {ontology.gloss(sense)}" for sense in senses]
        texts = [
            " ".join(form for form in forms_of(text) if form not in forms_of(word))
            for text in [*shown, *(each["text"] for each in meanings)]
        ]
        vectors = word_vectors().texts(texts)
        closeness = vectors[: len(senses)] @ vectors[len(senses) :].T
        for row, column in enumerate(closeness.argmax(1)):
            if closeness[:, column].argmax() == row and (relevant := gains.get(meanings[column]["_id"])):
                typing = f'"{word}"'
                typed.append(_quality(searcher.matching_ids(typing), relevant))
                picked.append(
                    _quality(searcher.matching_ids(f"{typing} {clause('is', ontology.id(senses[row]))}"), relevant)
                )
    return [
        [name, len(scores), *(f"{mean:.3f}" for mean in np.mean(scores, axis=0))]
        for name, scores in {"Typing the word": typed, "Then picking the sense": picked}.items()
    ]


def _quality(ranked: list[int], relevant: set[int]) -> tuple[float, float, float]:
    right = [id in relevant for id in ranked]
    return sum(right) / max(len(right), 1), sum(right[:10]) / max(len(right[:10]), 1), sum(right) / len(relevant)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*SETS, "ambient"])
    parser.add_argument("--peer")
    arguments = parser.parse_args()
    measure(SKMT, "models", "fetch")
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: EVALUATION / f"retrieval-{name}" for name in arguments.sets if name in SETS}
        txtai = partial(run_peer, arguments.peer, "txtai", scratch=Path(scratch))
        peers = {name: txtai(folder) if arguments.peer else None for name, folder in folders.items()}
        # Each set gets a new process, with nothing remembered of the last.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            rows = {name: pool.submit(ranking_row, name, Path(scratch), peers[name]).result() for name in folders}
        header = ["nDCG@10", "BM25", "Quick reading only", "SKMT", "CPU seconds", "MB"]
        header += ["txtai", "txtai, hybrid", "CPU seconds", "MB"] * bool(arguments.peer)
        if rows:
            rows["Mean"] = np.mean(list(rows.values()), axis=0).tolist()
            shown = ([name, *(f"{each:.3f}" if each <= 1 else round(each) for each in rows[name])] for name in rows)
            print_table(header, shown)
        if "ambient" in arguments.sets:
            header = ["AMBIENT", "Senses", "Precision", "Precision of the first 10", "Recall"]
            print_table(header, sense_rows(indexed("ambient", Path(scratch))[0]))


if __name__ == "__main__":
    main()
