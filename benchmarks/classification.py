"""Dewey main classes of library records, with and without enrichment, from all examples and from ten a class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.harness import print_table
from benchmarks.labelled import Labelled
from training.datasets import EVALUATION

_FEW, _DRAWS = 10, 5
_PLAIN = ("words", "letters", "title")


def _macro_f1s(train: Labelled, test: Labelled) -> list[float]:
    peer = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(train.texts, train.labels)
    guesses = [peer.predict(test.texts), *(train.guesses(test, views) for views in (["words"], _PLAIN, train.bags))]
    return [f1_score(test.labels, each, average="macro") for each in guesses]


def _few(labels: Sequence[str], seed: int) -> list[int]:
    random, given = np.random.default_rng(seed), np.array(labels)
    return [row for name in sorted(set(labels)) for row in random.permutation(np.flatnonzero(given == name))[:_FEW]]


def _rows(language: str, folder: Path) -> list[list[str]]:
    train, test = (Labelled.read(folder / f"{language}-{part}.jsonl.xz") for part in ("train", "test"))
    few = np.mean([_macro_f1s(train.part(_few(train.labels, seed)), test) for seed in range(_DRAWS)], axis=0)
    scores = {f"all {len(train.labels):,}": _macro_f1s(train, test), f"{_FEW} a class, mean of {_DRAWS} draws": few}
    return [[language, name, *(f"{score:.3f}" for score in each)] for name, each in scores.items()]


def main() -> None:
    header = ["Macro F1", "Examples", "TF-IDF and SVM", "SKMT: stems", "with runs of letters", "with enrichment"]
    print_table(header, (row for language in ("en", "de") for row in _rows(language, EVALUATION / "topics-ddc")))


if __name__ == "__main__":
    main()
