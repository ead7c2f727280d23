"""What surrounds each word, as sums of word vectors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontology.store.tables import run_starts
from skmt.tagger.segments import sum_rows
from skmt.tagger.spelling import FUNCTION, WORD
from skmt.tagger.words import Words


@dataclass(frozen=True, slots=True, eq=False)
class Contexts:
    sentences: NDArray[np.float32]
    """Shape (sentences, 256)."""
    documents: NDArray[np.float32]
    """Shape (documents, 256)."""


def contexts_of(words: Words) -> Contexts:
    content = np.flatnonzero(words.kinds & (WORD | FUNCTION) == WORD)
    documents = words.documents[run_starts(words.sentences)]
    vectors = words.vocabulary.vectors.values
    sentences = sum_rows(vectors, words.numbers[content], words.sentences[content], len(documents))
    return Contexts(sentences, sum_rows(sentences, np.arange(len(documents)), documents, len(words.bodies)))
