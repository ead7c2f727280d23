"""Parts of speech: a small network over a window of five words, trained by `training.parts_of_speech`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontology.store.tables import Array, Tables
from ontology.text.vectors import unit_rows
from skmt.tagger.spelling import NUMBER, POSSESSIVE, WORD

TAGS = ("NOUN", "PROPN", "ADJ", "VERB", "AUX", "ADV", "DET", "PRON", "ADP", "CCONJ", "NUM", "PART", "PUNCT", "X")
"""Universal Dependencies' names. Subordinating conjunctions count as ADP."""
NOUN, PROPN, ADJ, VERB, AUX, ADV, DET, PRON, ADP, CCONJ, NUM, PART, PUNCT, X = range(len(TAGS))

REACH = 2
"""How many words on each side are looked at."""

_WINDOW = np.arange(-REACH, REACH + 1)
_AT_ONCE = 512
"""Windows that fit in the processor's cache together."""
_DIGITS = str.maketrans("123456789", "0" * 9)


def spelling_features(key: str) -> tuple[str, str, str, str, str]:
    if key.isalpha():
        return key, "-" + key[-1:], "-" + key[-2:], "-" + key[-3:], "-" + key[-4:]
    shape = key[:12].translate(_DIGITS)
    return shape, "-" + shape[-1:], "-" + shape[-2:], "^" + shape[:1], "^other"


def window_places(sentences: Array) -> Array:
    """Where each token stands once sentences are set apart by empty places, so that no window spans two."""
    places: Array = np.arange(len(sentences)) + REACH * (sentences + 1)
    return places


class SpeechModel:
    def __init__(self, tables: Tables) -> None:
        names = tables["features"].tobytes().decode().split("\n")
        self._features = dict(zip(names, range(1, len(names) + 1), strict=True))
        self._embeddings = tables["embeddings"]  # Row 0 stands for a feature that training never saw.
        self._tables = tables
        self.width: int = self._embeddings.shape[1]

    def features(self, keys: Sequence[str]) -> Array:
        """Shape (words, 5): rows of the table of embeddings."""
        number = self._features.get
        return np.array([number(name, 0) for key in keys for name in spelling_features(key)], np.int64).reshape(-1, 5)

    def embed(self, keys: Sequence[str], vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        """Shape (words, width): all that the network needs to know of a word out of context."""
        spelling = self._embeddings.take(self.features(keys).T, axis=0).astype(np.float32).sum(axis=0)
        embedded: NDArray[np.float32] = spelling + unit_rows(vectors) @ self._tables["projection"]
        return embedded

    def tag(self, embedded: NDArray[np.float32], looks: Array, sentences: Array, kinds: Array) -> NDArray[np.int8]:
        """Each token's part of speech, given its word's embedding, its case and hyphens, its sentence and its kind."""
        tables, places = self._tables, window_places(sentences)
        rows = np.zeros((len(looks) + 1, self.width), np.float32)  # The last is for the empty places.
        np.add(embedded, tables["looks"].take(looks, axis=0), out=rows[:-1])
        row_at = np.full(places.max(initial=0) + REACH + 1, len(looks))
        row_at[places] = np.arange(len(looks))
        tags = np.where(kinds & NUMBER, np.int8(NUM), np.int8(PUNCT))
        words = np.flatnonzero(kinds & (WORD | POSSESSIVE))
        for start in range(0, len(words), _AT_ONCE):
            some = words[start : start + _AT_ONCE]
            windows = rows.take(row_at.take(places[some, None] + _WINDOW), axis=0)
            hidden = windows.reshape(len(some), -1) @ tables["hidden"]
            hidden += tables["hidden_bias"]
            tags[some] = (np.maximum(hidden, 0, out=hidden) @ tables["output"]).argmax(axis=1)
        return tags
