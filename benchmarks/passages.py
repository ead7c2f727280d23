"""Questions over long documents: how often the answer is in the first passages, and in the sentence that is marked.

Sets may be named. `--every N` asks only every Nth question.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import SKMT, measure, print_table
from benchmarks.retrieval import CLOSELY, ids_of
from skmt.collection.collection import Collection
from skmt.search.results import Passage
from training.datasets import EVALUATION, json_lines

SETS = {
    "xquad": ("questions-xquad/en.jsonl.xz", slice(None)),
    "xquad-de": ("questions-xquad/de.jsonl.xz", slice(None)),
    "xquad-es": ("questions-xquad/es.jsonl.xz", slice(None)),
    # The weights were chosen on questions about the other half of the articles.
    "covid": ("questions-covid/dev.jsonl.xz", slice(1, None, 2)),
}
_TRANSLATIONS = {"xquad": ["xquad-de"], "xquad-de": ["xquad"], "xquad-es": ["xquad"]}
"""The sets whose wording of the same questions is asked too."""


def indexed(name: str, scratch: Path) -> Collection:
    records = [{"_id": each["id"], "title": each["title"], "text": each["text"]} for each in _articles(name)]
    (scratch / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    measure(SKMT, "--home", scratch / name, "index", scratch / f"{name}.jsonl")
    return Collection(scratch / name)


def _articles(name: str) -> list[dict[str, Any]]:
    return list(json_lines(EVALUATION / SETS[name][0]))


def shares(name: str, asked_in: str, collection: Collection, every: int) -> list[object]:
    """An answer counts only if all of it is in the passage, at the place where the set has it."""
    ids, outcomes = ids_of(collection), []
    asked = [(each, question) for each in _articles(name)[SETS[name][1]] for question in each["questions"]][::every]
    wordings = {question["id"]: question["text"] for each in _articles(asked_in) for question in each["questions"]}
    for article, question in asked:
        id = ids[article["id"]]
        stored = collection.catalog.bodies([id])[id].text()
        start, end = (_place(stored, article["text"], question[edge]) for edge in ("start", "end"))
        found = collection.passages(wordings[question["id"]], limit=5).passages
        right = [each.document == id and _has(stored, each, start, end) for each in found]
        marked = found[0].answer if any(right[:1]) else None
        is_marked = marked is not None and _squeezed(stored[: found[0].start + marked[1]]) > start
        is_marked = is_marked and marked is not None and _squeezed(stored[: found[0].start + marked[0]]) < end
        outcomes.append([any(right[:1]), any(right), is_marked, not found])
    return [len(asked), *(f"{share:.3f}" for share in np.mean(outcomes, axis=0))]


def _squeezed(text: str) -> int:
    """Places are counted in letters and digits, which extraction leaves as they are."""
    return sum(map(str.isalnum, text))


def _place(stored: str, original: str, offset: int) -> int:
    return _squeezed(original[:offset]) + _squeezed(stored) - _squeezed(original)


def _has(stored: str, passage: Passage, start: int, end: int) -> bool:
    return _squeezed(stored[: passage.start]) <= start and end <= _squeezed(stored[: passage.end])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--every", type=int, default=1)
    arguments, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets:
            collection = indexed(name, Path(scratch))
            rows.append([f"{name}, quick reading only", *shares(name, name, collection, arguments.every)])
            measure(SKMT, "--home", collection.home, "index", env=CLOSELY)
            for asked_in in (name, *_TRANSLATIONS.get(name, ())):
                rows.append([f"{name}, asked from {asked_in}", *shares(name, asked_in, collection, arguments.every)])
    print_table(["Answer found", "Questions", "First passage", "First five", "Marked sentence", "No result"], rows)


if __name__ == "__main__":
    main()
