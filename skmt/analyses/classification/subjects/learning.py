"""Learns to weigh candidate headings, from each record judged as if the catalogue lacked it."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from ontology.arrays.hashing import word_hashes
from ontology.arrays.segments import among, sums_of
from ontology.arrays.types import Floats, Integers, Mask
from ontology.errors import SkmtError
from ontology.store.ontology import Ontology
from skmt.analyses.classification.records import LabelScore, Ranking, Scores
from skmt.analyses.classification.subjects.candidates import Catalogue, Pairs, Proposer
from skmt.analyses.classification.subjects.headings import Headings
from skmt.analyses.classification.subjects.memory import RecordMatrix
from skmt.analyses.classification.subjects.model import (
    MOST_SUGGESTIONS,
    Habits,
    HeadingNetwork,
    SubjectFacts,
    SubjectModel,
    leading,
    with_habits,
)
from skmt.analyses.classification.subjects.profiles import UNITS, SubjectProfile

_MOST_JUDGED = 5000
"""Records that teach the network. All are remembered."""
_FOLDS = 3
_RANKED = 5
_HIDDEN = 24
_STEPS, _BATCH = 2500, 512
_CAUTION = 100
"""The penalty on the weights, divided by the number of right pairs."""
_LABELS_SHOWN = 50


def learn_subjects(
    profiles: Sequence[SubjectProfile], assigned: Sequence[Sequence[int]], facts: SubjectFacts, ontology: Ontology
) -> tuple[SubjectModel, Scores]:
    """`assigned` has the places of each record's labels among those of `facts`."""
    units = {unit: RecordMatrix.of([each.whole[unit] for each in profiles]) for unit in UNITS}
    records = np.arange(len(assigned)).repeat([len(each) for each in assigned])
    vectors = np.array([each.vector for each in profiles], np.float16)
    catalogue = Catalogue(units, vectors, records, np.concatenate(assigned).astype(np.int32))
    headings = Headings(facts.labels, facts.concepts, facts.language, units, ontology)
    judged = np.random.default_rng(0).permutation(len(profiles))[:_MOST_JUDGED]
    pairs = Proposer(catalogue, headings).pairs([profiles[place] for place in judged], judged)
    right = among(judged[pairs.documents] << 32 | pairs.headings, records << 32 | catalogue.labels)
    if right.all() or not right.any():
        raise SkmtError("Nothing can be learned from these records. Add more, with labels that several of them share.")

    named, used = (sums_of(marks, pairs.headings, len(headings)) for marks in (pairs.named, pairs.named & right))
    features = with_habits(pairs, named[pairs.headings] - pairs.named, used[pairs.headings] - (pairs.named & right))
    held_out = np.zeros(len(right))
    for fold in (pairs.documents % _FOLDS == turn for turn in range(_FOLDS)):
        held_out[fold] = _fitted(features[~fold], right[~fold], _STEPS // 2).probabilities(features[fold])
    gold = [assigned[place] for place in judged]
    threshold = _threshold(pairs, held_out, right, sum(map(len, gold)))

    keys, firsts = np.unique(word_hashes(headings.texts[place] for place in named.nonzero()[0]), return_index=True)
    habits = Habits(keys, *(each[named > 0][firsts].astype(np.int32) for each in (named, used)))
    facts = SubjectFacts(facts.labels, facts.concepts, facts.language, threshold)
    model = SubjectModel(facts, catalogue, habits, _fitted(features, right, _STEPS))
    return model, _scores(pairs, held_out, right, gold, facts, len(profiles))


def _fitted(features: Floats, right: Mask, steps: int) -> HeadingNetwork:
    if right.all() or not right.any():
        return HeadingNetwork(np.zeros((features.shape[1], 1)), np.zeros(1), np.zeros(1), np.zeros(1))
    mean, spread = features.mean(axis=0), features.std(axis=0) + np.float32(0.05)
    batch = min(_BATCH, len(right))
    rounds = min(max(steps * batch // len(right), 3), 300)
    network = MLPClassifier(
        (_HIDDEN,), alpha=min(_CAUTION / right.sum(), 1), batch_size=batch, learning_rate_init=0.003,
        max_iter=rounds, n_iter_no_change=rounds, random_state=0,
    )  # fmt: skip
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((features - mean) / spread, right)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return HeadingNetwork(hidden / spread[:, None], hidden_bias - (mean / spread) @ hidden, output[:, 0], output_bias)


def _threshold(pairs: Pairs, scores: Floats, right: Mask, wanted: int) -> float:
    """The cut with the best F1 over all the records."""
    rows = leading(pairs.documents, scores, MOST_SUGGESTIONS)
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    best = int(np.argmax(np.cumsum(right[rows]) / (np.arange(1, len(rows) + 1) + wanted)))
    # A probability is never worth more than this, however clean the examples were.
    return round(min(float(scores[rows[best]]), 0.5), 3)


def _scores(
    pairs: Pairs, scores: Floats, right: Mask, gold: list[Sequence[int]], facts: SubjectFacts, size: int
) -> Scores:
    counts, sizes = np.bincount(np.concatenate(gold), minlength=len(facts.labels)), np.array(list(map(len, gold)))

    def by_label(values: Floats, threshold: float) -> Floats:
        """Shape (labels, 3): precision, recall and F1."""
        rows = leading(pairs.documents, values, MOST_SUGGESTIONS)
        rows = rows[values[rows] >= threshold]
        given, hits = (
            sums_of(marks, pairs.headings[rows], len(counts))[: len(counts)] for marks in (rows >= 0, right[rows])
        )
        shares: Floats = hits[:, None] / np.maximum(np.column_stack([given, counts, (given + counts) / 2]), 0.5)
        return shares

    top, firsts = (leading(pairs.documents, scores, count) for count in (_RANKED, 1))
    given, hits = (sums_of(marks, pairs.documents[top], len(gold)) for marks in (top >= 0, right[top]))
    shares = (hits / np.maximum(given, 1), hits / sizes, 2 * hits / (given + sizes))
    ranking = Ranking(len(facts.labels), sum(map(bool, facts.concepts)), *(round(float(s.mean()), 3) for s in shares))
    table = by_label(scores, facts.threshold)
    plain = by_label(pairs.by_words, _threshold(pairs, pairs.by_words, right, int(sizes.sum())))
    commonest: Integers = np.argsort(-counts, kind="stable")[:_LABELS_SHOWN]
    shown = tuple(LabelScore(facts.labels[n], int(counts[n]), *table[n].round(3).tolist()) for n in commonest)
    macro, words_macro = (round(float(each[counts > 0, 2].mean()), 3) for each in (table, plain))
    return Scores(size, _FOLDS, round(float(right[firsts].sum() / len(gold)), 3), macro, words_macro, shown, ranking)
