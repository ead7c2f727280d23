"""Which of WordNet's senses a common noun has: a linear ranker, trained by `training.word_senses`.

Training folds all it knows of a sense (gloss, relatives, tagged examples, Wikipedia's use of related words) into a
constant, one vector to compare with the word's surroundings, and a few clue words to look for in the document.
"""

import numpy as np

from ontology.store.hashing import extend
from ontology.store.lexicon import Lexicon
from ontology.store.tables import Array, Tables, spans
from skmt.tagger.candidates import Candidates, Matches
from skmt.tagger.contexts import PARTS, Contexts, surroundings
from skmt.tagger.models import hash_index
from skmt.tagger.segments import groups_of, places_in, softmax
from skmt.tagger.spelling import FUNCTION, WORD
from skmt.tagger.words import Words

_AT_ONCE = 512
"""Matches whose vectors fit in the processor's cache together."""
_BREVITY = 0.2
"""A clue says more in a short text, by the ratio of lengths to this power, as it does in a word's own sentence."""


def neighbour_hashes(words: Words, matches: Matches) -> tuple[Array, Array]:
    """The hashes of the words before and after each match, made to differ by side."""
    hashes = words.vocabulary.singular_hashes.values
    before, after = (
        extend(hashes[words.numbers[places]] * inside, salt)
        for salt, (places, inside) in enumerate(words.beside(matches.firsts, matches.ends), 1)
    )
    return before, after


def collocation_hashes(neighbours: Array, rows: Array) -> Array:
    """Extended twice, since an index goes by the leading bits, which adding a small number does not change."""
    return extend(extend(neighbours, rows), 0)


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
        def by_row(name: str, dtype: type) -> Array:
            return np.insert(tables[f"sense.{name}"].astype(dtype), 0, 0, axis=0)

        self._tables = tables
        self._collocations, self._clue_words = hash_index(tables["collocations"]), hash_index(tables["clue_words"])
        self._constants, self._by_chance = by_row("constants", np.float32), by_row("clues_by_chance", np.float32)
        self._clue_counts, has_vector = by_row("clue_counts", np.int64), by_row("has_vector", bool)
        self._clue_starts = np.cumsum(self._clue_counts) - self._clue_counts
        self._vector_rows = np.where(has_vector, np.cumsum(has_vector) - 1, -1)
        # Each byte holds two components of four bits.
        self._vectors = np.hstack([tables["vectors"] >> 4, (tables["vectors"] * np.int8(16)) >> 4])

        phrases = lexicon.lookup(tables["phrases"])
        known = np.flatnonzero(phrases >= 0)
        owners, senses = lexicon.senses.locate(phrases[known])
        keys = tables["sense.phrases"].astype(np.int64) << 32 | tables["sense.concepts"]
        self._rows = np.zeros(len(lexicon.senses.values), np.int32)
        self._rows[senses] = 1 + places_in(keys, known[owners] << 32 | lexicon.senses.values[senses])

    def features(self, words: Words, contexts: Contexts, candidates: Candidates) -> dict[str, Array]:
        """What each kind of evidence adds to each candidate's score."""
        tables, matches, owners = self._tables, candidates.matches, candidates.owners
        rows, documents = self._rows[candidates.senses], words.documents[matches.firsts][owners]
        plural_only = ~candidates.plural & (matches.singular >= 0)[owners]
        features = {"frequency": self._constants[rows, np.where(plural_only, 2, candidates.plural)]}
        features |= self._closeness(words, contexts, candidates, rows)
        for hashes in neighbour_hashes(words, matches):
            places = self._collocations.find(collocation_hashes(hashes[owners], rows))
            seen = np.flatnonzero(places >= 0)
            features["neighbours"][seen] += tables["collocations.weights"][places[seen]]
        examples, same_sense = groups_of(documents << 32 | rows)
        features["clue words"] = self._clues(words, rows[examples], documents[examples])[same_sense]

        own_weight, *weights = tables["blend"]
        scores = np.sum(list(features.values()), axis=0)
        features["other mentions"] = other_mentions(scores, owners, same_sense) @ weights + (own_weight - 1) * scores
        return features

    def _closeness(self, words: Words, contexts: Contexts, candidates: Candidates, rows: Array) -> dict[str, Array]:
        compared = np.flatnonzero(self._vector_rows[rows] >= 0)
        owners, rows = candidates.owners[compared], self._vector_rows[rows[compared]]
        dots = np.empty((len(PARTS), len(rows)), np.float32)
        starts = range(0, len(candidates.matches), _AT_ONCE)
        edges = [*np.searchsorted(owners, starts).tolist(), len(rows)]
        for start, low, high in zip(starts, edges, edges[1:], strict=False):
            around = surroundings(words, contexts, candidates.matches[start : start + _AT_ONCE])
            around -= self._tables["mean"]
            around = around.take(owners[low:high] - start, axis=0)
            vectors = self._vectors.take(rows[low:high], axis=0).astype(np.float32)
            for dot, part in zip(dots, PARTS.values(), strict=True):
                np.vecdot(around[:, part], vectors[:, part], out=dot[low:high])
        features, rivals = {}, np.bincount(candidates.owners)
        for name, values in zip(PARTS, dots * self._tables["vectors.scales"].take(rows, axis=0).T, strict=True):
            # The vectors are differences from one sense's. Scores about the mean are easier to read.
            features[name] = -(np.bincount(owners, values, len(rivals)) / rivals)[candidates.owners]
            features[name][compared] += values
        return features

    def _clues(self, words: Words, rows: Array, documents: Array) -> Array:
        """For pairs of a sense and a document: the weight of its clues that are there, less what chance would bring."""
        tables, content = self._tables, np.flatnonzero(words.kinds & (WORD | FUNCTION) == WORD)
        found = self._clue_words.find(words.vocabulary.singular_hashes.values[words.numbers[content]])
        content, found = content[found >= 0], found[found >= 0]
        # Number the batch's clue words from 1, so that a table of documents by words stays small.
        columns = np.zeros(len(tables["clue_words"]), np.int32)
        columns[found] = 1
        columns *= np.cumsum(columns, dtype=np.int32)
        present = np.zeros((len(words.bodies), columns.max() + 1), bool)
        present[words.documents[content], columns[found]] = True

        counts = self._clue_counts[rows]
        places = spans(self._clue_starts[rows], counts)
        cells = columns.take(tables["clues"].take(places))
        cells += np.repeat((documents * present.shape[1]).astype(np.int32), counts)
        hits = np.flatnonzero(present.ravel().take(cells))
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), counts).take(hits)
        weights = np.bincount(owners, tables["clues.weights"][places[hits]], len(rows)) * tables["clues.step"]
        lengths = ((np.count_nonzero(present, axis=1) + 5) / tables["clue_words.usual_count"])[documents]
        evidence: Array = (weights - self._by_chance[rows] * lengths) * lengths**-_BREVITY
        return evidence
