"""Fit the model by which the tagger keeps or drops a common noun: `python -m training.tagger.confidence`.

The verdicts are in data/: judged-mentions.txt, judged-senses.txt and headlines.txt. The figures printed are for the
mentions that were judged in their places, cross-validated by text.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from ontology.arrays.segments import best_of
from ontology.arrays.types import Floats, Hashes, Integers, Mask, Numbers, Vectors
from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Text
from skmt.tagger.models import MODELS
from skmt.tagger.senses.confidence import LEAST_CONFIDENCE, LEAST_SENSE, evidence, head_words
from skmt.tagger.senses.domains import DOMAINS, directions_of, identities
from skmt.tagger.tagger import Tagger
from training.datasets.varied_texts import data_lines, text_key, varied_texts
from training.softmax import matrix

_MARKS = {"+": 0.95, "?": 0.55, "-": 0.05}
_OF_EACH, _IN_GENERAL = 4, 0.7
"""How many examples a verdict on a word in general gives, and what each weighs beside one judged in its place."""
_LOOSENESS = 0.04
_ANY_SENSE = ""
_BATCH = 200
_ALONE, _LONGEST_SENTENCE = 4, 150
"""One mention in so many is also seen in its sentence alone, to teach what little a short text can show."""
_SCALES = (4.0, 3.0, 3.0, 2.0, 2.0, 2.0)
"""For each row of `identities`. The larger, the less its weights are held to zero."""
_SHARED = 0.75
"""The same, for the part of a weight that all domains share."""


@dataclass(frozen=True, slots=True)
class Examples:
    """A row for each mention that was judged in its place, and for a few of each word and sense judged in general."""

    names: list[str]
    features: Floats
    identities: Hashes
    directions: Vectors
    """Of the documents."""
    texts: Integers
    right: Floats
    """The probability."""
    in_place: Mask


@dataclass(frozen=True, slots=True)
class Verdicts:
    in_place: dict[tuple[int, int, str], bool]
    """By text, offset and concept."""
    in_general: dict[tuple[str, str, str], float]
    """By domain, word and concept."""


def domain_of(kind: str) -> str:
    return kind if kind in DOMAINS else DOMAINS[0]


def judged() -> tuple[dict[int, tuple[str, Text]], Verdicts]:
    """The texts by key, each with its kind, and the verdicts."""
    texts, lines = varied_texts(), map(str.split, data_lines("judged-mentions.txt"))
    in_place = {(int(text, 16), int(start), id): verdict == "+" for text, start, id, verdict in lines}
    for line in data_lines("headlines.txt"):
        before, mark, rest = re.split(r"(?<= )([-+])", line)
        text = Text(before + rest)
        texts[text_key(text)], in_place[text_key(text), len(before), _ANY_SENSE] = ("news", text), mark == "+"
    in_general = {
        (domain, word, id): _MARKS[mark]
        for word, id, marks in map(str.split, data_lines("judged-senses.txt"))
        for domain, mark in zip(DOMAINS, marks, strict=True)
        if mark in _MARKS
    }
    return texts, Verdicts(in_place, in_general)


def examples_of(texts: dict[int, tuple[str, Text]], verdicts: Verdicts, tagger: Tagger) -> Examples:
    places = sorted({(key, start) for key, start, _ in verdicts.in_place if key in texts})
    excerpts = [(key, 0, texts[key][1]) for key in sorted(texts)]
    excerpts += [(key, *_sentence(texts[key][1].text, start)) for key, start in places[::_ALONE] if start >= 0]
    ontology, parts, seen = tagger.ontology, [], defaultdict[tuple[str, str, str], set[int]](set)

    def verdict(key: int, start: int, id: str, word: str) -> tuple[float, bool]:
        """NaN if there is none. A word and sense give an example in each of a few texts."""
        if (
            own := verdicts.in_place.get((key, start, id), verdicts.in_place.get((key, start, _ANY_SENSE)))
        ) is not None:
            return own, True
        domain = domain_of(texts[key][0])
        use = next(filter(verdicts.in_general.__contains__, ((domain, w, id) for w in (word, word[:-1]))), None)
        if use is None or key in seen[use] or len(seen[use]) == _OF_EACH:
            return np.nan, False
        seen[use].add(key)
        return verdicts.in_general[use], False

    for first in range(0, len(excerpts), _BATCH):
        batch, shifts, read = zip(*excerpts[first : first + _BATCH], strict=True)
        parsed, found, scores = tagger.score(read)
        probabilities, words = scores.probabilities, parsed.words
        rows = best_of(probabilities, found.owners)
        rows = rows[~ontology.named[found.concepts[rows]] & (probabilities[rows] >= LEAST_SENSE)]
        features = evidence(found, scores, rows, parsed, ontology)
        matches, concepts = found.matches[found.owners[rows]], found.concepts[rows]
        documents = words.documents[matches.firsts]
        owners, starts = np.take(batch, documents), matches.start_offsets + (shifts - words.bodies)[documents]
        written = map(str.lower, words.written(matches.firsts, matches.ends))
        said = np.array(list(map(verdict, owners.tolist(), starts.tolist(), ontology.ids(concepts), written)), float)
        columns = (
            np.column_stack(list(features.values())),
            identities(head_words(matches, words), concepts, ontology).T,
            directions_of(parsed.contexts.documents)[documents],
            owners,
            said[:, 0],
            said[:, 1] > 0,
        )
        parts.append([column[~np.isnan(said[:, 0])] for column in columns])
    return Examples(list(features), *map(np.concatenate, zip(*parts, strict=True)))


def _sentence(text: str, place: int) -> tuple[int, Text]:
    start = max(text.rfind(". ", 0, place), text.rfind("\n", 0, place), place - _LONGEST_SENTENCE) + 1
    return start, Text(text[start:place] + re.split(r"(?<=\.) |\n", text[place:][:_LONGEST_SENTENCE])[0])


def fitted(table: sparse.csr_array, right: Floats, weights: Floats) -> LogisticRegression:
    """A verdict that is a probability counts in part as right, and in part as wrong."""
    shares = np.append(right * weights, (1 - right) * weights)
    rows = np.flatnonzero(shares)
    model = LogisticRegression(C=_LOOSENESS, solver="newton-cg", tol=3e-4)
    return model.fit(table[rows % len(right)], rows < len(right), shares[rows])


def report(table: sparse.csr_array, examples: Examples, weights: Floats, kinds: NDArray[np.str_]) -> None:
    sureness = np.zeros(len(weights))
    for seen, unseen in GroupKFold(3).split(table, groups=examples.texts):
        sureness[unseen] = fitted(table[seen], examples.right[seen], weights[seen]).predict_proba(table[unseen])[:, 1]
    for kind in np.unique(kinds):
        rows = (kinds == kind) & examples.in_place
        right, kept = examples.right[rows] > 0, sureness[rows] >= LEAST_CONFIDENCE
        print(
            f"{kind}: {right.mean():.1%} of {len(right):,} are right, AUC {roc_auc_score(right, sureness[rows]):.3f}. "
            f"Of those kept {right[kept].mean():.1%} are, and they are {kept[right].mean():.1%} of the right ones."
        )


def fit(examples: Examples, kind_of_text: dict[int, str]) -> dict[str, Numbers]:
    kinds, count = np.array([kind_of_text[key] for key in examples.texts.tolist()]), len(examples.right)
    _, once = np.unique(examples.texts, return_index=True)
    blender = LogisticRegression(C=5, max_iter=500).fit(examples.directions[once], list(map(domain_of, kinds[once])))
    shares = blender.predict_proba(examples.directions)

    # The table's columns: the features, then the keys for all domains, then the keys for each, then spare ones.
    keys, columns = np.unique(examples.identities, return_inverse=True)
    scales, size = np.tile(_SCALES, count), len(examples.names)
    present = matrix(np.arange(count).repeat(len(_SCALES)), columns.ravel(), (count, len(keys)), scales)
    mean, spread = examples.features.mean(axis=0), examples.features.std(axis=0) + 0.05
    blocks = [_SHARED * present, *(present.multiply(share[:, None]) for share in shares.T)]
    # A verdict in general knows nothing of the place, and would wear down the factors of the signs that do.
    scaled, in_place = 2 * (examples.features - mean) / spread, examples.in_place[:, None]
    apart = np.column_stack([scaled, np.full(count, 10)]) * ~in_place
    table = sparse.hstack([sparse.csr_array(scaled * in_place), *blocks, sparse.csr_array(apart)]).tocsr()
    importance = np.where(examples.in_place, 1, _IN_GENERAL)
    report(table, examples, importance, kinds)

    model = fitted(table, examples.right, importance)
    factors = 2 * model.coef_[0, :size] / spread
    shared, *own = model.coef_[0, size : -apart.shape[1]].reshape(len(blocks), -1)
    weights = (np.array(own) + _SHARED * shared).T * present.max(axis=0).toarray().reshape(-1, 1)
    tables = {"constant": model.intercept_[0] - factors @ mean, **dict(zip(examples.names, factors, strict=True))}
    print(", ".join(f"{name} {value:.2f}" for name, value in tables.items()))
    tables |= {"domains": blender.coef_.astype(np.float32), "domains.constants": blender.intercept_.astype(np.float32)}
    return tables | {"identities": keys, "identities.weights": weights.astype(np.float16)}


def main() -> None:
    texts, verdicts = judged()
    examples = examples_of(texts, verdicts, Tagger(open_ontology()))
    tables = fit(examples, {key: kind for key, (kind, _) in texts.items()})
    np.savez(MODELS / "confidence.npz", allow_pickle=False, **tables)


if __name__ == "__main__":
    main()
