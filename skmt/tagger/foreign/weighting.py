"""A foreign document's tags. Each concept's English label stands for its words, of which no statistics are at hand."""

import numpy as np

from ontology.arrays.hashing import word_hashes
from ontology.arrays.segments import groups_of, highest_of, places_within
from ontology.arrays.types import ConceptNumbers, Features, Integers
from ontology.store.ontology import Ontology
from ontology.text.tokens import fold
from ontology.text.vectors import sum_rows, unit_rows
from skmt.tagger.foreign.english import label_vectors
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.selection import best_first, frequent_enough, leading, shortlist_size
from skmt.tagger.keyphrases.tag_filter import of_filtered_kind, worth_showing
from skmt.tagger.keyphrases.weighting import ConceptWeights
from skmt.tagger.matches import Mentions
from skmt.tagger.options import Options
from skmt.tagger.text.traits import BURSTINESS, LENGTH, RARITY, statistics_of

_LEAST_CERTAINTY, _TITLE_BONUS, _ARTIFACT = 0.4, 0.3, 6
_TELLING = np.array([0.5, 0.68, 0.75])
"""The least weight of a document's first tag, its second, and the others."""
_UNFIT_SHARE, _LEAST_WEIGHT = 0.3, 0.001
_CONSTANT = -15.52
_FACTORS = {
    "closeness": 3.95, "topic": 5.06, "rarity": 2.12, "burstiness": 3.05, "substance": 3.35, "lateness": -0.68,
    "once": -0.45, "certainty": 1.24, "whole word": 1.33, "artifact": -0.66,
}  # fmt: skip
"""Log odds of being right and telling, by a logistic model of model-labelled German and French tags."""


def foreign_weights(salience: Salience, mentions: Mentions, ontology: Ontology, options: Options) -> ConceptWeights:
    firsts = mentions.matches.firsts
    examples, rows = groups_of(mentions.documents << 32 | mentions.concepts)
    documents, concepts, counts = mentions.documents[examples], mentions.concepts[examples], np.bincount(rows)
    features = salience.of_places(firsts[examples], highest_of(firsts, rows, len(examples)), counts)
    features |= _of_labels(documents, concepts, counts, ontology) | {
        "once": counts == 1,
        "certainty": highest_of(mentions.scores, rows, len(examples)),
        "whole word": np.bincount(rows, mentions.matches.name_lengths) > 0,  # And not just the head of compounds.
        "artifact": ontology.category[concepts] == _ARTIFACT,
    }
    in_title = features["title"] > 0
    fit = (features["certainty"] >= _LEAST_CERTAINTY) & ~of_filtered_kind(concepts, ontology)
    odds = _CONSTANT + np.sum([factor * features[name] for name, factor in _FACTORS.items()], axis=0)
    odds += _TITLE_BONUS * (in_title & options.privilege)
    weights = np.maximum(np.where(fit, 1, _UNFIT_SHARE) / (1 + np.exp(-odds)), _LEAST_WEIGHT)

    order = best_first(documents, weights, firsts[examples])
    fit &= frequent_enough(documents, counts, in_title, options) & (weights >= _TELLING[0])
    best = leading(order[fit[order]], documents, shortlist_size(options))
    best = best[worth_showing(documents[best], concepts[best], concepts[best], np.ones(len(best)), ontology)]
    best = best[weights[best] >= _TELLING.take(places_within(documents[best]), mode="clip")]
    tags = np.zeros(len(order), bool)
    tags[leading(best, documents, options.top)] = True
    order = order[np.argsort(2 * documents + ~tags[order], kind="stable")]
    return ConceptWeights(documents, concepts[order], weights[order], tags[order], np.argsort(order)[rows])


def _of_labels(documents: Integers, concepts: ConceptNumbers, counts: Integers, ontology: Ontology) -> Features:
    """What `Salience.of_wording` would say of the document in English. The rows are in the order of the documents."""
    vectors = label_vectors(concepts, ontology).astype(np.float32)
    size = int(documents.max(initial=0)) + 1
    totals = vectors * counts.astype(np.float32)[:, None]
    wholes = sum_rows(totals, np.arange(len(vectors)), documents, size)
    numbers, places = np.unique(concepts, return_inverse=True)
    heads = word_hashes(fold(label.rpartition(" ")[2]) for label in ontology.labels(numbers))
    statistics = statistics_of(heads[places], vectors)
    return {
        "closeness": np.vecdot(vectors, unit_rows(wholes)[documents]) / (statistics[:, LENGTH] + 1e-6),
        # A wrong sense's gloss seldom has to do with the rest of the text.
        "topic": np.vecdot(ontology.vectors(numbers)[places], unit_rows(wholes[documents] - totals)),
        "substance": np.log1p(statistics[:, LENGTH]),
        "rarity": statistics[:, RARITY],
        "burstiness": statistics[:, BURSTINESS],
    }
