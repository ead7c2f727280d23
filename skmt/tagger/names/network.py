"""The name finder's network, run with NumPy. `training.names.network` is the same one in PyTorch.

Each word gets a short vector, once. A first layer reads a window of those around each token that may be in a name.
Each later layer adds what the layer before it saw at the tokens on both sides, and at the word's other places in the
document, which is how "Ebbers" learns from "Bernard Ebbers".
"""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from ontology.arrays.segments import distinct
from ontology.arrays.tables import Tables
from ontology.arrays.types import Floats, Integers, Mask, Vectors
from ontology.store.ontology import Ontology
from skmt.tagger.models import hash_index
from skmt.tagger.names.inputs import TokenInputs, WordInputs, word_inputs
from skmt.tagger.text.word_cache import WordCache
from skmt.tagger.text.words import Words

NO_NAME, STARTS = 4, 5
"""The network's outputs: one for each of `NAME_KINDS`, these, and whether a name starts at the token."""
SIDE, SHARED = 32, 16
"""How many of a token's first units its neighbours see, and how many of its last ones the word's other places do."""
LATER_LAYERS = ("second", "third")

_AT_ONCE = 512
"""Tokens whose layers fit in the processor's cache together."""


class NameNetwork:
    def __init__(self, model: Tables, ontology: Ontology) -> None:
        self._model = {
            name: each.astype(np.float32) if each.dtype == np.float16 else each for name, each in model.items()
        }
        self._index, self._ontology = hash_index(model["words"]), ontology
        self._embedded: WeakKeyDictionary[WordCache, tuple[Vectors, Mask]] = WeakKeyDictionary()
        self._embedding = threading.Lock()

    def scores(self, inputs: TokenInputs, words: Words, topics: Vectors) -> Floats:
        """Shape (judged, 6)."""
        states = self._first_layer(inputs, words, topics)
        for layer in LATER_LAYERS:
            self._add_layer(states, inputs, self._model[f"{layer}.weight"], self._model[f"{layer}.bias"])
        scores: Floats = states[1:] @ self._model["output.weight"] + self._model["output.bias"]
        return scores

    def _first_layer(self, inputs: TokenInputs, words: Words, topics: Vectors) -> Vectors:
        """Shape (1 + judged, units), of which the first row has zeros."""
        model, numbers = self._model, words.numbers[inputs.near]
        table = self._word_vectors(numbers, words.cache)
        tokens = np.zeros((1 + len(numbers), table.shape[1]), np.float32)
        for some in _blocks(len(numbers), 4 * _AT_ONCE):
            rows = table.take(numbers[some], axis=0, out=tokens[1:][some], mode="clip")
            rows += model["layouts"].take(inputs.layouts[some], axis=0)
            rows += model["roles"].take(inputs.roles[some], axis=0)
        biases = (topics @ model["topic.weight"] + model["first.bias"])[:, None] + model["echoes"]
        biases, bias_rows = biases.reshape(-1, biases.shape[2]), words.documents[inputs.judged] * biases.shape[1]
        bias_rows += inputs.echoes
        states, zeros = np.zeros((1 + len(bias_rows), biases.shape[1]), np.float32), self._zeros()
        for some in _blocks(len(bias_rows), _AT_ONCE):
            windows = tokens.take(inputs.windows[some], axis=0)
            units = np.matmul(windows.reshape(len(windows), -1), model["first.weight"], out=states[1:][some])
            units += biases.take(bias_rows[some], axis=0)
            np.maximum(units, zeros[: len(units)], out=units)
        return states

    def _add_layer(self, states: Vectors, inputs: TokenInputs, weight: Floats, bias: Floats) -> None:
        width, zeros = states.shape[1], self._zeros()
        shown, own = states[:, :SIDE].copy(), states[1:]
        highest = np.zeros((inputs.same_word.max(initial=0) + 1, SHARED), np.float32)
        cells = inputs.same_word[:, None] * SHARED + np.arange(SHARED)
        np.maximum.at(highest.ravel(), cells.ravel(), own[:, -SHARED:].ravel())
        # The bias is the same for all, so it rides on a column of ones.
        highest, of_word = (
            np.column_stack([highest, np.ones(len(highest), np.float32)]),
            np.vstack([weight[-SHARED:], bias]),
        )
        for some in _blocks(len(own), _AT_ONCE):
            units = own[some] @ weight[:width]
            units += shown.take(inputs.sides[some], axis=0).reshape(len(units), -1) @ weight[width:-SHARED]
            units += highest.take(inputs.same_word[some], axis=0) @ of_word
            own[some] += np.maximum(units, zeros[: len(units)], out=units)

    def _zeros(self) -> Floats:
        """NumPy compares two arrays of one shape several times faster than an array and a number."""
        return np.zeros((_AT_ONCE, len(self._model["first.bias"])), np.float32)

    def _word_vectors(self, numbers: Integers, cache: WordCache) -> Vectors:
        """A row for each word of the cache, of which at least these are filled in."""
        with self._embedding:
            table, filled = self._embedded.get(cache) or (self._model["layouts"][:0], np.zeros(0, bool))
            if (missing := len(cache.texts) - len(filled)) > 0:
                room = missing + len(cache.texts) // 2
                table, filled = np.pad(table, ((0, room), (0, 0))), np.pad(filled, (0, room))
                self._embedded[cache] = table, filled
            if len(new := distinct(numbers[~filled[numbers]])):
                table[new] = self._embed(word_inputs(new, cache, self._model, self._index, self._ontology))
                filled[new] = True
            return table

    def _embed(self, inputs: WordInputs) -> Vectors:
        model = self._model
        hidden = np.hstack([inputs.vectors, inputs.spelling, inputs.listed]) @ model["word_hidden.weight"]
        hidden += model["word_hidden.bias"]
        embedded: Vectors = np.maximum(hidden, 0, out=hidden) @ model["word_output.weight"]
        embedded += model["common_words"][inputs.rows] + model["affixes"].take(inputs.affixes.T, axis=0).sum(axis=0)
        return embedded


def _blocks(size: int, length: int) -> list[slice]:
    return [slice(start, start + length) for start in range(0, size, length)]
