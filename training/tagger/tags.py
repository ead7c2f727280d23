"""Fit the models of how much a document is about a concept or a term: `python -m training.tagger.tags`.

A logistic model weighs every concept, and a small network ranks the best of them with the terms. The examples are in
data/judged-tags.txt. The figures printed are for texts that the network has not seen.
"""

from dataclasses import replace
from warnings import catch_warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from sklearn.neural_network import MLPClassifier

from ontology.arrays.types import Features, Floats, Integers, Mask, Numbers, Vectors
from ontology.store.loading import open_ontology
from skmt.tagger.keyphrases.ranking import coined_ids, tellingness
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.terms import significant_terms
from skmt.tagger.keyphrases.weighting import contenders, subjects_of
from skmt.tagger.models import MODELS, load_model
from skmt.tagger.tagger import Tagger
from training.datasets.varied_texts import data_lines, varied_texts

_NETWORKS, _HIDDEN, _DECAY, _STEPS = 3, 12, 55.0, 80
"""The mean of a few small networks is one wider network, and steadier."""


def logistic(features: Features, rows: Integers, right: Mask) -> dict[str, Numbers]:
    table = np.column_stack(list(features.values()))[rows]
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.05
    model = LogisticRegression(C=0.1, solver="newton-cholesky").fit((table - mean) / spread, right)
    factors = model.coef_[0] / spread
    return {"constant": model.intercept_[0] - factors @ mean, **dict(zip(features, factors, strict=True))}


def network(table: Vectors, right: Mask) -> dict[str, Numbers]:
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.2
    with catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = [
            MLPClassifier([_HIDDEN], solver="lbfgs", alpha=_DECAY, max_iter=_STEPS, random_state=seed).fit(
                (table - mean) / spread, right
            )
            for seed in range(_NETWORKS)
        ]
    hidden = np.hstack([each.coefs_[0] for each in fitted]) / spread[:, None]
    return {
        "hidden": hidden,
        "hidden.constants": np.concatenate([each.intercepts_[0] for each in fitted]) - mean @ hidden,
        "output": np.concatenate([each.coefs_[1][:, 0] for each in fitted]) / _NETWORKS,
        "output.constant": np.mean([each.intercepts_[1] for each in fitted]),
    }


def report(table: Vectors, right: Mask, keys: Integers, kinds: list[str], shown: Mask) -> None:
    weights: Floats = np.zeros(len(right))
    for seen, unseen in GroupKFold(3).split(table, right, keys):
        weights[unseen] = tellingness(table[unseen], network(table[seen], right[seen]))
    for kind in sorted(set(kinds)):
        rows = shown & (np.array(kinds) == kind)
        kept = {least: right[rows & (weights >= least)] for least in (0.5, 0.6, 0.7, 0.8)}
        texts = len(set(keys[rows].tolist()))
        shares = (f"from {least}, {each.mean():.0%} of {len(each) / texts:.1f}" for least, each in kept.items())
        print(f"{kind}: AUC {roc_auc_score(right[rows], weights[rows]):.3f}. Right, of tags a text:", "; ".join(shares))


def judged_tags(name: str = "judged-tags.txt") -> dict[int, dict[str, bool]]:
    lines = map(str.split, data_lines(name))
    return {int(key, 16): {each[1:]: each[0] == "+" for each in judged} for key, *judged in lines}


def main() -> None:
    verdicts, known, tagger = judged_tags(), varied_texts(), Tagger(open_ontology())
    ontology, options = tagger.ontology, tagger.options
    originals = [(key, known[key][1]) for key in sorted(verdicts.keys() & known.keys())]
    # Many files repeat their title as their first line.
    headed = [(key, replace(text, text=f"{text.title}\n\n{text.text}")) for key, text in originals if text.title]
    keys, texts = zip(*originals, *headed, strict=True)
    found = tagger.disambiguate(texts)
    salience, mentions = Salience.of(found.batch), found.mentions
    terms = significant_terms(salience, mentions, options)

    def judged(documents: Integers, ids: list[str]) -> tuple[Integers, Mask]:
        said = [verdicts[keys[document]].get(id) for document, id in zip(documents.tolist(), ids, strict=True)]
        rows = np.flatnonzero([verdict is not None for verdict in said])
        return rows, np.array(said)[rows].astype(bool)

    subjects = subjects_of(salience, mentions, mentions.scores, terms, ontology)
    tables = logistic(subjects.features, *judged(subjects.documents, ontology.ids(subjects.concepts)))
    np.savez(MODELS / "tags.npz", allow_pickle=False, **tables)
    load_model.cache_clear()

    contest = contenders(salience, found.candidates, mentions, terms, ontology, options)
    documents, new = salience.words.documents[contest.firsts], slice(len(contest.best), None)
    ids = ontology.ids(contest.found.concepts[contest.best])
    rows, right = judged(
        documents, ids + coined_ids(salience, contest.firsts[new], contest.ends[new], ontology.lexicon)
    )
    owners, table = np.take(keys, documents[rows]), contest.evidence[rows].astype(float)
    report(table, right, owners, [known[key][0] for key in owners.tolist()], documents[rows] < len(originals))
    np.savez(MODELS / "tags.npz", allow_pickle=False, **tables, **network(table, right))


if __name__ == "__main__":
    main()
