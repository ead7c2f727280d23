"""What subject indexing knows of a document: its stems, its runs of letters, and the vocabulary's labels in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays.segments import places_in
from ontology.arrays.tables import offsets_of
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Vectors
from ontology.social.terms import term_keys
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from skmt.analyses.classification.views import READ_FOR_SUBJECTS, Bag, letter_runs
from skmt.analyses.evidence import Evidence
from skmt.analyses.sentiment.tokens import excerpt, opinion_tokens
from skmt.tagger.subjects.aboutness import FEATURES
from skmt.tagger.subjects.finder import SubjectFindings

UNITS = ("stems", "letters")
MATCH_FEATURES = len(FEATURES) + 1
_OPENING = 300
"""Characters that stand in for a missing title."""
_MOST_MATCHES = 80


@dataclass(frozen=True, slots=True, eq=False)
class SubjectProfile:
    whole: dict[str, Bag]
    head: dict[str, Bag]
    """For each of `UNITS`: those of the title and the text, and those of the title alone."""
    vector: Vectors
    matched: ConceptNumbers
    matches: Floats
    """Shape (matched, MATCH_FEATURES): the untrained aboutness of each, and what went into it."""


def units_of(text: str, language: str) -> dict[str, Bag]:
    return {"stems": Bag.counted(term_keys(text, language)), "letters": letter_runs(opinion_tokens(text))}


def profiles_of(
    documents: Sequence[Evidence], found: SubjectFindings | None, ontology: Ontology
) -> list[SubjectProfile]:
    concepts: ConceptNumbers = np.zeros(0, np.int32)
    table = np.zeros((0, MATCH_FEATURES), np.float32)
    edges = np.zeros(len(documents) + 1, np.int64)
    if found and isinstance(ontology, Overlay):
        about = found.about
        order = np.lexsort((-about.weights, about.documents))
        concepts, edges = ontology.numbers[about.concepts[order]], offsets_of(about.documents, len(documents))
        table = np.column_stack([about.weights, *map(about.features.__getitem__, FEATURES)]).astype(np.float32)[order]
    profiles = []
    for document, (start, end) in zip(documents, pairwise(edges.tolist()), strict=True):
        given, language = document.text, document.annotation.language
        head, best = given.title or given.text[:_OPENING], slice(start, min(end, start + _MOST_MATCHES))
        whole = units_of(f"{head}\n{excerpt(given.text, READ_FOR_SUBJECTS)}", language)
        vector = document.annotation.vector.astype(np.float32)
        profiles.append(SubjectProfile(whole, units_of(head, language), vector, concepts[best], table[best]))
    return profiles


def matrix_of(bags: Sequence[Bag], keys: Integers) -> csr_array:
    """Shape (bags, keys). Other features are left out."""
    columns = places_in(keys, np.concatenate([keys[:0], *(bag.keys for bag in bags)]))
    values = np.concatenate([np.zeros(0, np.float32), *(bag.values for bag in bags)])
    owners, known = np.arange(len(bags)).repeat([len(bag.keys) for bag in bags]), columns >= 0
    return csr_array((values[known], columns[known], offsets_of(owners[known], len(bags))), (len(bags), len(keys)))
