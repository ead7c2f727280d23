"""How much a document is about each of its concepts, and which of them are its tags."""

from dataclasses import dataclass

import numpy as np

from ontology.store.ontology import Ontology
from ontology.store.tables import Array
from skmt.tagger.candidates import Candidates, Mentions
from skmt.tagger.contexts import Contexts
from skmt.tagger.options import Options
from skmt.tagger.segments import groups_of
from skmt.tagger.words import Words


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """One row for each concept of each document: by document, then the tags, best first, then the others."""

    documents: Array
    concepts: Array
    weights: Array
    """Above 0 and up to 1."""
    tags: Array
    """Whether the concept is one of the document's tags."""
    rows: Array
    """Shape (mentions,): each mention's row."""


def weigh(
    words: Words, contexts: Contexts, candidates: Candidates, mentions: Mentions, ontology: Ontology, options: Options
) -> Weights:
    examples, rows = groups_of(mentions.documents << 32 | mentions.concepts)
    documents, concepts = mentions.documents[examples], mentions.concepts[examples]
    strength = np.bincount(rows, mentions.scores) * (0.1 + ontology.information_content[concepts])
    weights = strength / (strength + 1)
    order = np.lexsort((-weights, documents))
    places = np.arange(len(order)) - np.searchsorted(documents, documents)
    return Weights(documents, concepts[order], weights[order], places < options.top, np.argsort(order)[rows])
