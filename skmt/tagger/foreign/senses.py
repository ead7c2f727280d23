"""Chooses among a foreign noun's senses: by the bundle's shares, and by the English vector of its document."""

import numpy as np

from ontology.arrays.segments import best_of, groups_of, softmax, sums_of
from ontology.arrays.types import Floats, Integers
from ontology.store.ontology import Ontology
from ontology.text.vectors import sum_rows
from skmt.tagger.foreign.english import label_vectors
from skmt.tagger.matches import Candidates, Scoring

_TOPIC_WEIGHT = 12
"""Log odds for a whole unit of cosine."""
_LEAST_LENGTH = 12.0
"""A context that is shorter than one telling word says too little to be scaled up."""


def scored(found: Candidates, priors: Floats, documents: Integers, ontology: Ontology, *, by_topic: bool) -> Scoring:
    """`documents` has the shape (matches,). A word has one sense in a document."""
    evidence = {"sense frequency": np.log(priors)}
    if by_topic and len(priors):
        evidence["topic"] = _TOPIC_WEIGHT * _closeness(found, priors, documents, ontology)
    trust = sums_of(priors, found.owners)[found.owners]
    probabilities = trust * softmax(np.sum(list(evidence.values()), axis=0), found.owners) if len(priors) else priors
    return Scoring(probabilities, [(np.ones(len(priors), bool), evidence)])


def _closeness(found: Candidates, priors: Floats, documents: Integers, ontology: Ontology) -> Floats:
    """Shape (candidates,): each one's cosine with the likeliest senses of its document's other words."""
    likeliest = found.concepts[best_of(priors, found.owners)]
    examples, words = groups_of(documents.astype(np.int64) << 32 | likeliest)
    vectors = label_vectors(likeliest[examples], ontology) * np.sqrt(np.bincount(words), dtype=np.float32)[:, None]
    order = np.argsort(documents[examples], kind="stable")
    wholes = sum_rows(vectors.astype(np.float32), order, documents[examples[order]], int(documents.max()) + 1)

    sizes = np.bincount(found.owners)
    rows = np.flatnonzero(sizes[found.owners] > 1)
    pairs, same = groups_of(words[found.owners[rows]].astype(np.int64) << 32 | found.concepts[rows])
    owners = words[found.owners[rows[pairs]]]
    contexts = wholes[documents[examples[owners]]] - vectors[owners]
    lengths = np.sqrt(np.vecdot(contexts, contexts) + _LEAST_LENGTH**2)
    closeness = np.zeros(len(priors))
    closeness[rows] = (np.vecdot(contexts, ontology.vectors(found.concepts[rows[pairs]])) / lengths)[same]
    return closeness
