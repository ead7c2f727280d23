"""Fit the coefficients that rank terms: `python -m training.tagger.keyphrases`.

The model is a logistic regression on data/judged-tags.txt, in which a phrase is right if it is a right tag or the
words of one. Terms are longer than tags, so five factors then adjust it to the training parts of Inspec (abstracts,
indexed by professionals) and KPCrowd (news, marked by a crowd), which count equally. The crowd marked five times as
many phrases, so it gets a constant of its own. It marked nearly every name, and mostly word by word, so its examples
are the common phrases of several words. Each counts twice: as right if it was marked whole, and if all its words were.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from ontology.arrays.segments import among
from ontology.arrays.types import Features, Integers, Mask, Numbers
from ontology.store.loading import open_ontology
from skmt.tagger.keyphrases.ranking import coined_ids
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.terms import distinct_phrases, occurrences
from skmt.tagger.matches import Mentions
from skmt.tagger.models import MODELS
from skmt.tagger.tagger import Tagger
from training.datasets.keyphrase_sets import Example, keyphrase_examples, stemmed
from training.datasets.varied_texts import varied_texts
from training.tagger.tags import judged_tags, logistic

BATCH = 50
_ADJUSTED = ("one word", "text length", "frequency", "substance")


@dataclass(frozen=True, slots=True)
class Sample:
    features: Features
    right: Mask

    def only(self, wanted: Mask) -> "Sample":
        return Sample({name: values[wanted] for name, values in self.features.items()}, self.right[wanted])


def term_samples(batch: list[Example], salience: Salience, mentions: Mentions, *, of_crowd: bool) -> list[Sample]:
    phrases = distinct_phrases(salience, *occurrences(salience, mentions))
    written = map(stemmed, salience.words.written(phrases.firsts, phrases.ends))
    quoted, features = list(zip(phrases.documents.tolist(), written, strict=True)), phrases.features
    whole = Sample(features, np.array([text in batch[at].gold for at, text in quoted]))
    if not of_crowd:
        return [whole]
    marked = [set(" ".join(example.gold).split()) for example in batch]
    by_words = Sample(features, np.array([marked[at].issuperset(text.split()) for at, text in quoted]))
    return [sample.only(~features["one word"] & ~features["name"]) for sample in (whole, by_words)]


def samples(tagger: Tagger, name: str) -> list[Sample]:
    examples, result = keyphrase_examples(name, "train"), list[Sample]()
    for start in range(0, len(examples), BATCH):
        batch = examples[start : start + BATCH]
        found = tagger.disambiguate([example.text for example in batch])
        result += term_samples(batch, Salience.of(found.batch), found.mentions, of_crowd=name == "kpcrowd")
    return result


def own_fit(tagger: Tagger) -> dict[str, Numbers]:
    verdicts, texts = judged_tags(), varied_texts()
    keys = sorted(verdicts.keys() & texts.keys())
    found = tagger.disambiguate([texts[key][1] for key in keys])
    salience, mentions = Salience.of(found.batch), found.mentions
    phrases = distinct_phrases(salience, *occurrences(salience, mentions))

    def are_right(documents: Integers, ids: list[str]) -> Mask:
        return np.array([verdicts[keys[at]].get(id, False) for at, id in zip(documents.tolist(), ids, strict=True)])

    tags = mentions.matches[are_right(mentions.documents, tagger.ontology.ids(mentions.concepts))]
    right = are_right(phrases.documents, coined_ids(salience, phrases.firsts, phrases.ends, tagger.ontology.lexicon))
    right |= among(salience.phrase_keys(phrases.firsts, phrases.ends), salience.phrase_keys(tags.firsts, tags.ends))
    return logistic(phrases.features, np.arange(len(right)), right)


def adjusted(own: dict[str, Numbers], indexers: list[Sample], crowd: list[Sample]) -> dict[str, Numbers]:
    both = indexers + crowd
    features = {name: np.concatenate([sample.features[name] for sample in both]) for name in both[0].features}
    right = np.concatenate([sample.right for sample in both])
    of_crowd = np.arange(len(right)) >= sum(len(sample.right) for sample in indexers)
    odds = np.sum([own[name] * values for name, values in features.items()], axis=0)
    table = np.column_stack([odds, *(features[name] for name in _ADJUSTED), of_crowd])
    balance = np.where(of_crowd, (~of_crowd).sum() / of_crowd.sum(), 1)
    model = LogisticRegression(solver="newton-cholesky").fit(table, right, balance)
    scale, added = model.coef_[0, 0], dict(zip(_ADJUSTED, model.coef_[0, 1:], strict=False))
    return {"constant": model.intercept_[0], **{name: scale * own[name] + added.get(name, 0) for name in features}}


def main() -> None:
    tagger = Tagger(open_ontology())
    fitted = adjusted(own_fit(tagger), samples(tagger, "inspec"), samples(tagger, "kpcrowd"))
    np.savez(MODELS / "terms.npz", allow_pickle=False, **fitted)
    print(", ".join(f"{feature} {value:.2f}" for feature, value in fitted.items()))


if __name__ == "__main__":
    main()
