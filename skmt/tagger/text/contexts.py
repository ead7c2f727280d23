"""What surrounds each word, as sums of word vectors."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays.types import Floats, Vectors
from ontology.text.vectors import sum_rows
from skmt.tagger.text.words import Words

_PASSAGE = 2
"""Sentences on each side."""
_SHARES = (0.3, 0.3, 0.4)
"""Of the sentence, the passage and the document."""
_LEAST_LENGTH = 6.0
"""About that of a word such as "said". A context shorter than this says too little to be scaled up."""
_AT_ONCE = 128
"""Sentences whose vectors fit in the processor's cache together."""


@dataclass(frozen=True, slots=True, eq=False)
class Contexts:
    documents: Vectors
    """Shape (documents, 256)."""
    topics: Vectors
    """Shape (sentences, 256): the directions of the sentence, its passage and its document, blended."""


def contexts_of(words: Words) -> Contexts:
    content = words.content
    owners = words.documents.compress(~words.continues[:-1])
    sentences = words.cache.sums(words.numbers[content], words.sentences[content], len(owners))
    documents = sum_rows(sentences, np.arange(len(owners)), owners, len(words.bodies))
    of_documents, topics = _scaled(documents, _SHARES[2]), np.empty_like(sentences)
    places = np.arange(len(owners))[:, None] + np.arange(-_PASSAGE, _PASSAGE + 1)  # (sentences, 5)
    together = (owners.take(places, mode="clip") == owners[:, None]) & (places >= 0) & (places < len(owners))
    weights = together.astype(np.float32)[:, None, :]
    for start in range(0, len(owners), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        passages = (weights[some] @ sentences.take(places[some], axis=0, mode="clip"))[:, 0]
        np.add(_scaled(sentences[some], _SHARES[0]), _scaled(passages, _SHARES[1]), out=topics[some])
        topics[some] += of_documents.take(owners[some], axis=0)
    return Contexts(documents, topics)


def scales_to(vectors: Vectors, length: float) -> Floats:
    """The factor that gives each row this length, or less if the row is too short to say much."""
    factors: Floats = length / np.sqrt(np.vecdot(vectors, vectors) + _LEAST_LENGTH**2)
    return factors


def _scaled(vectors: Vectors, length: float) -> Vectors:
    return vectors * scales_to(vectors, length)[:, None]
