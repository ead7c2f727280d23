"""A foreign document's tags. Each concept's English label stands for its words, of which no statistics are at hand."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays.hashing import word_hashes
from ontology.arrays.segments import groups_of, highest_of, places_within, shares_of_highest
from ontology.arrays.types import ConceptNumbers, Features, Integers, TokenIds
from ontology.store.ontology import Ontology
from ontology.text.tokens import fold
from ontology.text.vectors import sum_rows, unit_rows
from skmt.tagger.foreign.english import label_vectors
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.selection import best_first, frequent_enough, leading, shortlist_size
from skmt.tagger.keyphrases.tag_filter import of_filtered_kind, worth_showing
from skmt.tagger.keyphrases.weighting import ConceptWeights
from skmt.tagger.matches import Mentions
from skmt.tagger.models import fitted_weights
from skmt.tagger.options import Options
from skmt.tagger.text.traits import BURSTINESS, LENGTH, RARITY, statistics_of

_LEAST_CERTAINTY = 0.4
_KINDS = {"artifact": 6, "cognition": 9, "communication": 10, "location": 15, "person": 18}
"""By WordNet's lexicographer file."""
_TELLING = np.array([0.45, 0.6, 0.65])
"""The least weight of a document's first tag, its second, and the others."""
_UNFIT_SHARE, _LEAST_WEIGHT = 0.3, 0.001


@dataclass(frozen=True, slots=True, eq=False)
class ForeignSubjects:
    """Each concept of each document, in the order of their numbers. The arrays have the shape (concepts,)."""

    documents: Integers
    concepts: ConceptNumbers
    firsts: TokenIds
    counts: Integers
    features: Features
    rows: Integers
    """Shape (mentions,): each mention's row."""


def foreign_weights(salience: Salience, mentions: Mentions, ontology: Ontology, options: Options) -> ConceptWeights:
    """A weight is the probability of being right and telling, by the model that `training.languages.tags` fits."""
    found = foreign_subjects(salience, mentions, ontology, favour_title=options.privilege)
    documents, concepts = found.documents, found.concepts
    fit = (found.features["certainty"] >= _LEAST_CERTAINTY) & ~of_filtered_kind(concepts, ontology)
    weights = np.maximum(np.where(fit, 1, _UNFIT_SHARE) * fitted_weights("foreign-tags", found.features), _LEAST_WEIGHT)

    order = best_first(documents, weights, found.firsts)
    fit &= frequent_enough(documents, found.counts, found.features["title"] > 0, options) & (weights >= _TELLING[0])
    best = leading(order[fit[order]], documents, shortlist_size(options))
    best = best[worth_showing(documents[best], concepts[best], concepts[best], np.ones(len(best)), ontology)]
    best = best[weights[best] >= _TELLING.take(places_within(documents[best]), mode="clip")]
    tags = np.zeros(len(order), bool)
    tags[leading(best, documents, options.top)] = True
    order = order[np.argsort(2 * documents + ~tags[order], kind="stable")]
    return ConceptWeights(documents, concepts[order], weights[order], tags[order], np.argsort(order)[found.rows])


def foreign_subjects(
    salience: Salience, mentions: Mentions, ontology: Ontology, *, favour_title: bool = True
) -> ForeignSubjects:
    firsts, lengths = mentions.matches.firsts, mentions.matches.name_lengths
    examples, rows = groups_of(mentions.documents << 32 | mentions.concepts)
    documents, concepts, counts = mentions.documents[examples], mentions.concepts[examples], np.bincount(rows)
    features = salience.of_places(firsts[examples], highest_of(firsts, rows, len(examples)), counts)
    title, named, kinds = (features["title"] > 0) & favour_title, ontology.named[concepts], ontology.category[concepts]
    whole = np.bincount(rows, lengths) > 0  # And not just the head of compounds.
    features |= _of_labels(documents, concepts, counts, ontology) | {
        "title": title,
        "share of the title": title / np.bincount(documents, title)[documents].clip(1),
        "name in the title": title & named,
        "whole in the title": title & (lengths[examples] > 0),
        "once": counts == 1,
        "share of the commonest": shares_of_highest(counts, documents),
        "certainty": highest_of(mentions.scores, rows, len(examples)),
        "whole word": whole,
        "phrase": (lengths[examples] > 1) & ~named,
        "named": named,
        "name once": named & (counts == 1),
        **{name: (kinds == kind) & ~named for name, kind in _KINDS.items()},
    }
    return ForeignSubjects(documents, concepts, firsts[examples], counts, features, rows)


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
