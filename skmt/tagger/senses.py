"""Which of WordNet's senses a common noun has: a linear ranker, trained by `training.word_senses`.

A sense's score is its own constant plus the dot product of its vector with the word's surroundings. Training folds
all it knows of a sense (gloss, relatives, tagged examples, Wikipedia's use of related words) into those two.
"""

import numpy as np

from ontology.store.hashing import extend
from ontology.store.lexicon import Lexicon
from ontology.store.tables import Array, HashIndex, Tables
from skmt.tagger.candidates import Candidates, Matches
from skmt.tagger.contexts import PARTS, Contexts, surroundings
from skmt.tagger.segments import groups_of, places_in, softmax
from skmt.tagger.words import Words

_AT_ONCE = 256
"""Matches whose vectors fit in the processor's cache together."""


def neighbour_hashes(words: Words, matches: Matches) -> tuple[Array, Array]:
    """The hashes of the words before and after each match, made to differ by side."""
    hashes, sentences = words.vocabulary.singular_hashes.values, words.sentences[matches.firsts]

    def side(places: Array, salt: int) -> Array:
        inside = (words.sentences.take(places, mode="clip") == sentences) & (places >= 0) & (places < len(words.gaps))
        return extend(hashes[words.numbers.take(places, mode="clip")] * inside, salt)

    return side(matches.firsts - 1, 1), side(matches.ends, 2)


def other_mentions(scores: Array, owners: Array, same_sense: Array) -> Array:
    """Shape (candidates, 3): what the word's other mentions in the document say. A word seldom changes its sense."""
    probabilities = softmax(scores, owners)
    count = np.bincount(same_sense)[same_sense]
    their_scores = np.bincount(same_sense, scores)[same_sense] - scores
    their_probabilities = np.bincount(same_sense, probabilities)[same_sense] - probabilities
    return np.column_stack([scores / (count + 1), their_scores / (count + 1), their_probabilities / count])


class SenseModel:
    """Has a row for each sense of each word that has several. Row 0 is for any other sense, and is all zeros."""

    def __init__(self, tables: Tables, lexicon: Lexicon) -> None:
        self._tables, self._collocations = tables, HashIndex(tables, "collocations")
        # Each byte holds two components of four bits.
        self._vectors = np.hstack([tables["vectors"] >> 4, (tables["vectors"] * np.int8(16)) >> 4])
        phrases = lexicon.lookup(tables["phrases"])
        known = np.flatnonzero(phrases >= 0)
        owners, senses = lexicon.senses.locate(phrases[known])
        self.rows = np.zeros(len(lexicon.senses.values), np.int32)
        """The row of each of the lexicon's senses."""
        self.rows[senses] = 1 + places_in(tables["senses"], known[owners] << 32 | lexicon.senses.values[senses])

    def features(self, words: Words, contexts: Contexts, candidates: Candidates) -> dict[str, Array]:
        """What each kind of evidence adds to each candidate's score."""
        tables, matches, owners = self._tables, candidates.matches, candidates.owners
        rows = self.rows[candidates.senses]
        plural_only = ~candidates.plural & (matches.singular >= 0)[owners]
        features = {"frequency": tables["constants"][rows, np.where(plural_only, 2, candidates.plural)]}
        features |= self._closeness(words, contexts, candidates, rows)
        for hashes in neighbour_hashes(words, matches):
            places = self._collocations.find(extend(hashes[owners], rows))
            features["neighbours"] += np.where(places < 0, 0, tables["collocations.weights"][places])

        own_weight, *weights = tables["blend"]
        scores = features["frequency"] + features["topic"] + features["neighbours"]
        _, same_sense = groups_of(words.documents[matches.firsts][owners] << 32 | rows)
        features["other mentions"] = other_mentions(scores, owners, same_sense) @ weights + (own_weight - 1) * scores
        return features

    def _closeness(self, words: Words, contexts: Contexts, candidates: Candidates, rows: Array) -> dict[str, Array]:
        dots = {name: np.empty(len(rows), np.float32) for name in PARTS}
        starts = range(0, len(candidates.matches), _AT_ONCE)
        edges = [*np.searchsorted(candidates.owners, starts).tolist(), len(rows)]
        for start, low, high in zip(starts, edges, edges[1:], strict=False):
            around = surroundings(words, contexts, candidates.matches[start : start + _AT_ONCE])
            around = around.take(candidates.owners[low:high] - start, axis=0)
            vectors = self._vectors.take(rows[low:high], axis=0).astype(np.float32)
            for name, part in PARTS.items():
                np.vecdot(around[:, part], vectors[:, part], out=dots[name][low:high])
        scales = self._tables["scales"].take(rows, axis=0).T
        return {name: dots[name] * scale for name, scale in zip(PARTS, scales, strict=True)}
