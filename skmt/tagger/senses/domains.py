"""How far each word, sense and class can be trusted in each domain: in a manual, a "shell" is no ammunition.

A document is a blend of the domains, by its vector. `training.tagger.confidence` fits both that and the weights.
"""

from functools import cache

import numpy as np

from ontology.arrays.hashing import extend
from ontology.arrays.segments import groups_of
from ontology.arrays.tables import HashIndex
from ontology.arrays.types import ConceptNumbers, Floats, Hashes, Vectors
from ontology.store.ontology import Ontology
from ontology.text.vectors import unit_rows
from skmt.tagger.models import hash_index, load_model
from skmt.tagger.senses.noun_classes import DIMENSIONS, classes_of, families_of

DOMAINS = ("everyday", "medicine", "science", "software")
_SCATTER = 0x9E3779B97F4A7C15


def directions_of(documents: Vectors) -> Vectors:
    return unit_rows(documents[:, :DIMENSIONS])


def domain_shares(documents: Vectors) -> Floats:
    """Shape (documents, domains). Each row adds up to 1."""
    model = load_model("confidence")
    powers = np.exp(np.vecdot(directions_of(documents)[:, None], model["domains"]) + model["domains.constants"])
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


def identities(word_hashes: Hashes, concepts: ConceptNumbers, ontology: Ontology) -> Hashes:
    """Shape (6, mentions): a key for each word in its sense, and for ever wider groups that it belongs to."""
    classes = classes_of(concepts, ontology)
    senses = np.where(concepts < ontology.wordnet_size, concepts, 0)  # Only WordNet's numbers last.
    groups = (
        extend(word_hashes, senses), word_hashes, senses, classes, families_of(classes), ontology.category[concepts],
    )  # fmt: skip
    return np.array([extend(extend(group, level), 0) * np.uint64(_SCATTER) for level, group in enumerate(groups)])


def leanings(word_hashes: Hashes, concepts: ConceptNumbers, ontology: Ontology) -> Floats:
    """Shape (mentions, domains): what being this word in this sense adds to the log odds that the sense is right."""
    examples, groups = groups_of(extend(word_hashes, concepts))
    keys = identities(word_hashes[examples], concepts[examples], ontology)
    index, weights = _weights()
    sums: Floats = weights.take(index.find(keys.ravel()).reshape(keys.shape), axis=0).sum(axis=0)
    return sums.take(groups, axis=0)


@cache
def _weights() -> tuple[HashIndex, Floats]:
    """The last row, of zeros, is for the keys that no example had."""
    model = load_model("confidence")
    return hash_index(model["identities"]), np.vstack([model["identities.weights"], np.zeros(len(DOMAINS), np.float32)])
