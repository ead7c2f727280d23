"""Fit the coefficients that rank terms and tags: `python -m training.keyphrases`.

Both models are logistic regressions on the training parts of Inspec (abstracts, indexed by professionals) and KPCrowd
(news, marked by a crowd), which count equally. The crowd marked five times as many phrases, so it gets a constant of
its own. Most of those are single words, picked out of longer phrases, so only its others are examples of terms.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.store.tables import Array
from skmt.tagger.candidates import Mentions
from skmt.tagger.models import MODELS
from skmt.tagger.salience import Salience
from skmt.tagger.tagger import Tagger
from skmt.tagger.terms import distinct_phrases, occurrences
from skmt.tagger.weighting import subjects_of
from training.keyphrase_sets import Example, keyphrase_examples, stemmed

BATCH = 50


@dataclass(frozen=True, slots=True)
class Sample:
    features: dict[str, Array]
    right: Array

    def only(self, wanted: Array) -> "Sample":
        return Sample({name: values[wanted] for name, values in self.features.items()}, self.right[wanted])


def term_sample(batch: list[Example], salience: Salience, mentions: Mentions) -> Sample:
    phrases = distinct_phrases(salience, *occurrences(salience, mentions))
    quoted = zip(phrases.documents.tolist(), salience.words.written(phrases.firsts, phrases.ends), strict=True)
    return Sample(phrases.features, np.array([stemmed(text) in batch[at].gold for at, text in quoted]))


def tag_sample(batch: list[Example], salience: Salience, mentions: Mentions, ontology: Ontology) -> Sample:
    """Few key phrases are concepts, so a concept is right if one of its mentions is part of one."""
    gold = ["|".join(f" {phrase} " for phrase in example.gold) for example in batch]
    written = salience.words.written(mentions.matches.firsts, mentions.matches.ends)
    marked = [f" {stemmed(text)} " in gold[at] for at, text in zip(mentions.documents.tolist(), written, strict=True)]
    subjects = subjects_of(salience, mentions, mentions.scores, ontology)
    return Sample(subjects.features, np.bincount(subjects.rows, marked) > 0).only(subjects.fit)


def samples(tagger: Tagger, name: str) -> Iterator[tuple[Sample, Sample]]:
    examples = keyphrase_examples(name, "train")
    for start in range(0, len(examples), BATCH):
        batch = examples[start : start + BATCH]
        found = tagger.analyse([example.text for example in batch])
        salience = Salience.of(found.words, found.capitals, found.contexts, found.languages)
        yield term_sample(batch, salience, found.mentions), tag_sample(batch, salience, found.mentions, tagger.ontology)


def fit(name: str, indexers: list[Sample], crowd: list[Sample]) -> None:
    names, both = list(indexers[0].features), indexers + crowd
    right = np.concatenate([sample.right for sample in both])
    of_crowd = np.arange(len(right)) >= sum(len(sample.right) for sample in indexers)
    table = np.column_stack([*(np.concatenate([sample.features[each] for sample in both]) for each in names), of_crowd])
    balance = np.where(of_crowd, (~of_crowd).sum() / of_crowd.sum(), 1)
    model = LogisticRegression(solver="newton-cholesky").fit(table, right, balance)
    fitted = {"constant": model.intercept_[0], **dict(zip(names, model.coef_[0], strict=False))}
    np.savez(MODELS / f"{name}.npz", allow_pickle=False, **fitted)
    print(f"{name}:", ", ".join(f"{feature} {value:.2f}" for feature, value in fitted.items()))


def main() -> None:
    tagger = Tagger(open_ontology())
    indexers, crowd = list(samples(tagger, "inspec")), list(samples(tagger, "kpcrowd"))
    fit("terms", [terms for terms, _ in indexers], [terms.only(~terms.features["one word"]) for terms, _ in crowd])
    fit("tags", [tags for _, tags in indexers], [tags for _, tags in crowd])


if __name__ == "__main__":
    main()
