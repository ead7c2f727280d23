"""What surrounds each word, as sums of word vectors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontology.store.tables import Array, run_starts
from ontology.text.vectors import DIMENSIONS, unit_rows
from skmt.tagger.candidates import Matches
from skmt.tagger.segments import sum_rows
from skmt.tagger.spelling import FUNCTION, WORD
from skmt.tagger.words import Words

NEIGHBOUR = 32
"""How many leading dimensions stand for the word on each side. Word vectors are made to be cut so."""
WIDTH = DIMENSIONS + 2 * NEIGHBOUR
PARTS = {"topic": slice(0, DIMENSIONS), "neighbours": slice(DIMENSIONS, WIDTH)}

_PASSAGE = 2
"""Sentences on each side."""
_NEARNESS = (1.0, 0.7, 0.4)
"""The weights of the words at each distance."""
_SHARES = (0.3, 0.3, 0.4)
"""Of the sentence, the passage and the document."""
_NEAR_SHARE = 0.4
_LEAST_LENGTH = 6.0
"""About that of a word such as "said". A context shorter than this says too little to be scaled up."""


@dataclass(frozen=True, slots=True, eq=False)
class Contexts:
    sentences: NDArray[np.float32]
    """Shape (sentences, 256)."""
    documents: NDArray[np.float32]
    """Shape (documents, 256)."""
    topics: NDArray[np.float32]
    """Shape (sentences, 256): the directions of the sentence, its passage and its document, blended."""


def contexts_of(words: Words) -> Contexts:
    content = np.flatnonzero(words.kinds & (WORD | FUNCTION) == WORD)
    owners = words.documents[run_starts(words.sentences)]
    vectors = words.vocabulary.vectors.values
    sentences = sum_rows(vectors, words.numbers[content], words.sentences[content], len(owners))
    documents = sum_rows(sentences, np.arange(len(owners)), owners, len(words.bodies))
    passages = sentences.copy()
    for distance in range(1, _PASSAGE + 1):
        together = (owners[distance:] == owners[:-distance])[:, None].astype(np.float32)
        passages[distance:] += sentences[:-distance] * together
        passages[:-distance] += sentences[distance:] * together
    topics = _scaled(sentences, _SHARES[0]) + _scaled(passages, _SHARES[1]) + _scaled(documents, _SHARES[2])[owners]
    return Contexts(sentences, documents, topics)


def surroundings(words: Words, contexts: Contexts, matches: Matches) -> NDArray[np.float32]:
    """Shape (matches, WIDTH): what the text is about at each match, then the word before it and the word after."""
    vectors = words.vocabulary.vectors.values
    reach = np.arange(1, len(_NEARNESS) + 1)
    places = np.hstack([matches.firsts[:, None] - reach, matches.ends[:, None] - 1 + reach])
    sentences = words.sentences[matches.firsts]
    inside = (words.sentences.take(places, mode="clip") == sentences[:, None]) & (places >= 0)
    inside &= places < len(words.numbers)
    around = vectors.take(words.numbers.take(places, mode="clip"), axis=0)  # (matches, 6, 256)
    weights = inside * np.array(_NEARNESS * 2, np.float32)
    near = (weights[:, None, :] @ around)[:, 0]

    result = np.empty((len(matches), WIDTH), np.float32)
    topics = contexts.topics.take(sentences, axis=0)
    topics += _scaled(near, _NEAR_SHARE)
    # The word itself is in all its contexts, and would favour whichever sense is described with it.
    own = vectors.take(words.numbers[matches.ends - 1], axis=0)
    own *= (_dots(topics, own) / np.maximum(_dots(own, own), np.float32(1e-6)))[:, None]
    np.subtract(topics, own, out=result[:, PARTS["topic"]])
    sides = slice(None, None, len(_NEARNESS))
    neighbours = unit_rows(around[:, sides, :NEIGHBOUR] * inside[:, sides, None])
    result[:, PARTS["neighbours"]] = neighbours.reshape(-1, 2 * NEIGHBOUR)
    return result


def _dots(left: Array, right: Array) -> Array:
    dots: Array = np.einsum("id,id->i", left, right)
    return dots


def _scaled(vectors: NDArray[np.float32], length: float) -> NDArray[np.float32]:
    factors: Array = length / np.sqrt(_dots(vectors, vectors) + _LEAST_LENGTH**2)
    scaled: NDArray[np.float32] = vectors * factors[:, None]
    return scaled
