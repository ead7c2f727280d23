"""Which of WordNet's senses a common noun has: a linear ranker, trained by `training.tagger.word_senses`.

Training folds all it knows of a sense (gloss, relatives, tagged examples, Wikipedia's use of related words) into a
constant, one vector to compare with the word's surroundings, and a few clue words to look for in the document.
"""

from functools import reduce
from itertools import pairwise

import numpy as np

from ontology.arrays.hashing import extend
from ontology.arrays.segments import groups_of, places_in, softmax
from ontology.arrays.tables import Tables, run_starts, spans
from ontology.arrays.types import Floats, Hashes, Integers, Stored
from ontology.store.lexicon import Lexicon
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.models import hash_index
from skmt.tagger.senses.surroundings import PARTS, surroundings_in_blocks
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.contexts import Contexts
from skmt.tagger.text.words import Words

_DOCUMENTS_AT_ONCE = 16
"""Their table of clue words fits in the processor's cache."""
_BREVITY = 0.2
"""A clue says more in a short text, by the ratio of lengths to this power, as it does in a word's own sentence."""


def neighbour_hashes(words: Words, matches: Matches) -> tuple[Hashes, Hashes]:
    """The hashes of the words before and after each match, made to differ by side."""
    hashes = words.cache.singular_hashes.values
    before, after = (
        extend(hashes[words.numbers[places]] * inside, salt)
        for salt, (places, inside) in enumerate(words.beside(matches.firsts, matches.ends), 1)
    )
    return before, after


def collocation_hashes(neighbours: Hashes, rows: Integers) -> Hashes:
    """Extended twice, since an index goes by the leading bits, which adding a small number does not change."""
    return extend(extend(neighbours, rows), 0)


def other_mentions(scores: Floats, owners: Integers, same_sense: Integers) -> Floats:
    """Shape (candidates, 3): what the word's other mentions in the document say. A word seldom changes its sense."""
    probabilities = softmax(scores, owners)
    count = np.bincount(same_sense)[same_sense]
    their_scores = np.bincount(same_sense, scores)[same_sense] - scores
    their_probabilities = np.bincount(same_sense, probabilities)[same_sense] - probabilities
    return np.column_stack([scores / (count + 1), their_scores / (count + 1), their_probabilities / count])


def _slices(ordered: Integers, edges: range) -> list[slice]:
    return [slice(*pair) for pair in pairwise(ordered.searchsorted(edges).tolist())]


class SenseModel:
    """Has a row for each sense of each word that has several. Row 0 is for any other sense, and is all zeros."""

    def __init__(self, tables: Tables, lexicon: Lexicon) -> None:
        def by_row(name: str, dtype: type) -> Stored:
            return np.insert(tables[f"sense.{name}"].astype(dtype), 0, 0, axis=0)

        self._tables = tables
        self._collocations, self._clue_words = hash_index(tables["collocations"]), hash_index(tables["clue_words"])
        self._constants, self._by_chance = by_row("constants", np.float32), by_row("clues_by_chance", np.float32)
        clue_counts, has_vector = by_row("clue_counts", np.uint8), by_row("has_vector", bool)
        # Shape (rows, most clues). What fills up a row has no weight.
        listed = np.arange(clue_counts.max(), dtype=np.uint8) < clue_counts[:, None]
        self._clue_rows, self._clue_weights = np.zeros(listed.shape, np.uint16), np.zeros(listed.shape, np.uint8)
        self._clue_rows[listed], self._clue_weights[listed] = tables["clues"], tables["clues.weights"]
        self._vector_rows = np.where(has_vector, np.cumsum(has_vector) - 1, -1)
        # Each byte holds two components of four bits.
        self._vectors = np.hstack([tables["vectors"], tables["vectors"] * np.int8(16)])
        self._vectors >>= 4

        phrases = lexicon.lookup(tables["phrases"])
        known = np.flatnonzero(phrases >= 0)
        owners, senses = lexicon.senses.locate(phrases[known])
        keys = tables["sense.phrases"].astype(np.int64) << 32 | tables["sense.concepts"]
        self._rows = np.zeros(len(lexicon.senses.values), np.int32)
        self._rows[senses] = 1 + places_in(keys, known[owners] << 32 | lexicon.senses.values[senses])

    def features(self, candidates: Candidates, batch: ParsedBatch) -> dict[str, Floats]:
        tables, words, matches, owners = self._tables, batch.words, candidates.matches, candidates.owners
        rows, documents = self._rows[candidates.senses], words.documents[matches.firsts][owners]
        plural_only = ~candidates.plural & (matches.singular >= 0)[owners]
        features = {"frequency": self._constants.ravel().take(3 * rows + candidates.plural + np.int8(2) * plural_only)}
        features |= self._closeness(words, batch.contexts, candidates, rows)
        for hashes in neighbour_hashes(words, matches):
            places = self._collocations.find(collocation_hashes(hashes[owners], rows))
            seen = np.flatnonzero(places >= 0)
            features["neighbours"][seen] += tables["collocations.weights"][places[seen]]
        examples, same_sense = groups_of(documents << 32 | rows)
        features["clue words"] = self._clues(words, rows[examples], documents[examples])[same_sense]

        own_weight, *weights = tables["blend"]
        scores = reduce(np.add, features.values())
        features["other mentions"] = other_mentions(scores, owners, same_sense) @ weights + (own_weight - 1) * scores
        return features

    def _closeness(self, words: Words, contexts: Contexts, candidates: Candidates, rows: Integers) -> dict[str, Floats]:
        compared = np.flatnonzero(self._vector_rows[rows] >= 0)
        owners, rows = candidates.owners[compared], self._vector_rows[rows[compared]]
        dots = self._dots(words, contexts, candidates.matches, owners, rows)
        features, rivals = dict[str, Floats](), np.bincount(candidates.owners)
        for name, values in zip(PARTS, dots * self._tables["vectors.scales"].take(rows, axis=0).T, strict=True):
            # The vectors are differences from one sense's. Scores about the mean are easier to read.
            features[name] = -(np.bincount(owners, values, len(rivals)) / rivals)[candidates.owners]
            features[name][compared] += values
        return features

    def _dots(self, words: Words, contexts: Contexts, matches: Matches, owners: Integers, rows: Integers) -> Floats:
        """Shape (parts, rows): the product of each row's vector and the surroundings of its owner."""
        # Matches with equally many vectors are taken together, so that their surroundings need not be repeated.
        firsts = np.flatnonzero(run_starts(owners))
        counts = np.diff(firsts, append=len(owners))
        order = np.argsort(counts << 32 | rows[firsts])
        firsts, counts = firsts[order], counts[order]
        places = spans(firsts, counts)
        rows, dots = rows[places], np.empty((len(PARTS), len(rows)), np.float32)
        changes, bounds, done = np.flatnonzero(run_starts(counts)).tolist(), [0, *counts.cumsum().tolist()], 0
        for block in surroundings_in_blocks(words, contexts, matches[owners[firsts]]):
            around = block.encoded(self._tables)
            around -= self._tables["mean"]
            last = done + len(around)
            for start, end in pairwise([done, *(change for change in changes if done < change < last), last]):
                some, theirs = slice(bounds[start], bounds[end]), around[start - done : end - done, :, None]
                # Shape (matches, vectors of each, WIDTH).
                vectors = self._vectors.take(rows[some].reshape(end - start, -1), axis=0).astype(np.float32)
                for number, part in enumerate(PARTS.values()):
                    dots[number, some] = (vectors[..., part] @ theirs[:, part]).ravel()
            done = last
        unsorted = np.empty_like(dots)
        for source, target in zip(dots, unsorted, strict=True):
            target[places] = source
        return unsorted

    def _clues(self, words: Words, rows: Integers, documents: Integers) -> Floats:
        """For each sense and its document, in order: the weight of its clues there, less what chance would bring."""
        tables, content = self._tables, words.content
        found = words.cache.looked_up(self._clue_words.find, singular=True).take(words.numbers[content])
        known, size = np.flatnonzero(found >= 0), len(tables["clue_words"])
        found, holders = found[known], words.documents[content[known]]
        weights, distinct = np.empty(len(rows), np.float32), list[int]()
        edges = range(0, len(words.bodies) + _DOCUMENTS_AT_ONCE, _DOCUMENTS_AT_ONCE)
        for first, there, some in zip(edges, _slices(holders, edges), _slices(documents, edges), strict=False):
            present = np.zeros((min(_DOCUMENTS_AT_ONCE, len(words.bodies) - first), size), bool)
            present[holders[there] - first, found[there]] = True
            distinct += (int(np.count_nonzero(row)) for row in present)
            cells = self._clue_rows.take(rows[some], axis=0).astype(np.int64)  # (some, most clues)
            cells += (documents[some, None] - first) * size
            hits = self._clue_weights.take(rows[some], axis=0) * present.view(np.uint8).ravel().take(cells)
            weights[some] = hits.astype(np.float32) @ np.ones(hits.shape[1], np.float32)
        weights *= tables["clues.step"]
        lengths = ((np.array(distinct) + 5) / tables["clue_words.usual_count"])[documents]
        evidence: Floats = (weights - self._by_chance[rows] * lengths) * lengths**-_BREVITY
        return evidence
