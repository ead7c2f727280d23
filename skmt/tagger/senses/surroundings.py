"""What the sense model sees of a noun's surroundings: their topic, and what a small network makes of six neighbours."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontology.arrays.tables import Tables
from ontology.arrays.types import Integers, Vectors
from ontology.text.vectors import leading
from skmt.tagger.matches import Matches
from skmt.tagger.text.contexts import Contexts, scales_to
from skmt.tagger.text.parts_of_speech import TAGS
from skmt.tagger.text.words import Words

TOPIC, NEIGHBOUR = 128, 32
"""How many leading dimensions stand for the topic, and for each neighbour. Word vectors are made to be cut so."""
UNITS = 96
WIDTH = TOPIC + UNITS
PARTS = {"topic": slice(0, TOPIC), "neighbours": slice(TOPIC, WIDTH)}

_NEARNESS = (1.0, 0.7, 0.4)
"""The weights in the topic of the words at each distance."""
_NEAR_SHARE = 0.4
_OUTSIDE = len(TAGS)
_PAIRS = (_OUTSIDE + 1) ** 2
PATTERNS = 3 * _PAIRS
_AT_ONCE = 256
"""Matches whose vectors fit in the processor's cache together."""


class Surroundings(NamedTuple):
    topics: Vectors
    """Shape (matches, TOPIC)."""
    neighbours: Vectors
    """Shape (matches, 6 * NEIGHBOUR): the directions of the three words before, nearest first, and the three after."""
    patterns: Integers
    """Shape (matches, 2): codes of the two parts of speech before, with the noun's number, and of the two after."""

    def encoded(self, network: Tables) -> Vectors:
        """Shape (matches, WIDTH)."""
        units = self.neighbours @ network["network.neighbours"]
        for side in self.patterns.T:
            units += network["network.patterns"].take(side, axis=0)
        return np.concatenate([self.topics, units.clip(0, np.inf, out=units)], axis=1)


def surroundings_in_blocks(words: Words, contexts: Contexts, matches: Matches) -> Iterator[Surroundings]:
    reach = np.arange(1, len(_NEARNESS) + 1)[:, None]
    places = np.vstack([matches.firsts - reach, matches.ends - 1 + reach])  # (6, matches)
    sentences, own = words.sentences[matches.firsts], words.numbers[matches.ends - 1]
    inside = (words.sentences.take(places, mode="clip") == sentences) & (places >= 0) & (places < len(words.numbers))
    tags = np.where(inside, words.pos.take(places, mode="clip"), np.int64(_OUTSIDE))
    plural = words.cache.hashes.values[own] != words.cache.singular_hashes.values[own]
    patterns = (tags[0::3] * (_OUTSIDE + 1) + tags[1::3]).T + _PAIRS * np.column_stack([plural, np.full(len(own), 2)])
    neighbours, inside = words.numbers.take(places.T, mode="clip"), inside.T.astype(np.float32, order="C")
    weights = inside * np.array(_NEARNESS * 2, np.float32)
    for start in range(0, len(matches), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        around = words.cache.vectors(neighbours[some], TOPIC)  # (some, 6, TOPIC)
        topic, word = leading(contexts.topics, sentences[some], TOPIC), words.cache.vectors(own[some], TOPIC)
        near = (weights[some, None] @ around)[:, 0]
        topic += near * scales_to(near, _NEAR_SHARE)[:, None]
        # The word itself is in all its contexts, and would favour whichever sense is described with it.
        word *= (np.vecdot(topic, word) / np.maximum(np.vecdot(word, word), np.float32(1e-6)))[:, None]
        topic -= word
        beside = around[..., :NEIGHBOUR]
        scales = inside[some] / np.maximum(np.sqrt(np.vecdot(beside, beside)), np.float32(1e-9))
        yield Surroundings(topic, (beside * scales[..., None]).reshape(len(topic), -1), patterns[some])
