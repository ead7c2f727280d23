"""The concepts that a foreign noun may mean, and what speaks for each: lexicons, dictionaries, spelling, an encoder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz import fuzz, process
from scipy.sparse import csr_array, diags_array

from ontology.arrays.segments import highest_of, places_within, sums_of
from ontology.arrays.types import ConceptNumbers, Features, Floats, Integers
from ontology.text.tokens import fold
from training.languages.dictionaries import partners, translations
from training.languages.encoding import WordEncoder
from training.languages.english_words import EnglishWords, linked, matrix_of, places_of, row_shares
from training.languages.nouns import Nouns

_MOST_CANDIDATES, _NEAREST = 20, 3
_RAREST_ENGLISH = 2.4
_SAMPLE_STEP, _CROWD_RANK, _LEAST_CROWD = 16, 12, 0.62
"""Words that the encoder does not know lie in a crowd. A cosine counts only as far as it is above that of the word
which has this rank among a sample of English ones."""
_TEMPERATURE = 0.1
_PERSON = 18
_AT_ONCE = 2000


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """A row for each lemma and concept, in the order of the lemmas."""

    lemmas: Integers
    concepts: ConceptNumbers
    features: Features


@dataclass(frozen=True, slots=True, eq=False)
class Meanings:
    """What is known of the words of a language that serves as a stepping stone."""

    places: Mapping[str, int]
    concepts: csr_array
    english: csr_array
    """Shapes (words, concepts) and (words, English words). A row adds up to 1 at most."""


def listed_in(nouns: Nouns, size: int) -> csr_array:
    """Shape (lemmas, concepts): how many lexicons have the pair."""
    rows = enumerate(nouns.listed.get(lemma, {}) for lemma in nouns.lemmas)
    return matrix_of([(row, *pair) for row, counts in rows for pair in counts.items()], (len(nouns.lemmas), size))


class Witnesses:
    def __init__(self, english: EnglishWords, encoder: WordEncoder) -> None:
        self._english, self._encoder = english, encoder
        self._common = np.flatnonzero(english.zipfs >= _RAREST_ENGLISH)
        self._vectors = encoder.vectors([english.words[place] for place in self._common])
        self._crowds = _crowds(self._vectors @ self._vectors[::_SAMPLE_STEP].T)
        self._folded = np.array([fold(word) for word in english.words], object)
        self._through_english = cache(self._translated)

    def evidence(self, nouns: Nouns, bundled: Mapping[str, Meanings]) -> Evidence:
        """`bundled` has what is known so far of the languages that get bundles, by FreeDict's codes."""
        english, (vectors, crowds, nearest) = self._english, self._encoded(nouns)
        listed = listed_in(nouns, english.wordnet.wordnet_size)
        alike = linked(
            {each: {fold(each): 1, each: 1} for each in nouns.lemmas}, places_of(nouns.lemmas), english.places
        )
        direct, related = (list(self._steps(nouns, bundled, of_bundles)) for of_bundles in (False, True))
        words = _total([each for _, each in direct + related])
        agreed = row_shares(_total([each.sqrt() for _, each in direct + related]).power(3))
        sources = {
            "listed": listed,
            "share of the listed": row_shares(listed),
            "by definitions": _total([each for each, _ in direct]),
            "by other bundles": _total([each for each, _ in related]),
            "by translations": _total([each for _, each in direct]) @ english.senses,
            "by agreed translations": agreed @ english.senses,
            "by the encoder": nearest @ english.senses,
            "by spelling": alike @ english.senses,
        }
        rows, concepts = self._candidates(_total(list(map(row_shares, sources.values()))) + listed / 8, nouns)
        features = {name: np.log(matrix[rows, concepts] + 0.01) / 3 for name, matrix in sources.items()}
        features["languages"] = np.sum([np.sqrt(each[rows, concepts]) for each, _ in direct + related], axis=0) / 2
        features["synonyms"] = np.log1p((words.sqrt() @ english.senses.sign())[rows, concepts])
        features |= self._of_wordings(rows, concepts, nouns, vectors, crowds)
        named, titled = english.wordnet.named[concepts], np.array([not each.islower() for each in nouns.lemmas])[rows]
        features |= {
            "uses": np.log(english.concept_uses[concepts]) / 3,
            "name": named & titled,
            "name in lower case": named & ~titled,
            "any listed": (listed.sum(axis=1) > 0)[rows],
            "any translation": np.log1p(words.sum(axis=1))[rows],
        }
        return Evidence(rows, concepts, features)

    def _steps(
        self, nouns: Nouns, bundled: Mapping[str, Meanings], of_bundles: bool
    ) -> Iterator[tuple[csr_array, csr_array]]:
        """Through each other language: the lemmas' concepts, and their English words."""
        own, rows = nouns.recipe.freedict, places_of(nouns.lemmas)
        for other in partners(own):
            if (other in bundled) == of_bundles:
                theirs = bundled.get(other) or self._through_english(other)
                steps = row_shares(linked(translations(own, other), rows, theirs.places).power(2))
                yield steps @ theirs.concepts, steps @ theirs.english

    def _translated(self, language: str) -> Meanings:
        table = translations(language, "eng")
        places = places_of(["", *table])
        words = row_shares(linked(table, places, self._english.places).power(2))
        return Meanings(places, self._english.defined(language, places), words)

    def _encoded(self, nouns: Nouns) -> tuple[Floats, Floats, csr_array]:
        """Each lemma's vector, which is zeros for a rare one; its crowd; and its nearest English words."""
        common = np.flatnonzero([nouns.frequency(lemma) >= nouns.recipe.rarest for lemma in nouns.lemmas])
        vectors, crowds = np.zeros((len(nouns.lemmas), self._vectors.shape[1]), np.float32), np.ones(len(nouns.lemmas))
        vectors[common], cells = self._encoder.vectors([nouns.lemmas[row] for row in common]), []
        for rows in np.array_split(common, len(common) // _AT_ONCE + 1):
            cosines = vectors[rows] @ self._vectors.T  # (rows, English words)
            crowds[rows] = _crowds(cosines[:, ::_SAMPLE_STEP])
            for _ in range(_NEAREST):
                best = cosines.argmax(axis=1)
                margins = cosines[np.arange(len(rows)), best] - np.maximum(crowds[rows], self._crowds[best])
                cosines[np.arange(len(rows)), best] = 0
                cells += [each for each in zip(rows, self._common[best], margins, strict=True) if each[2] > 0.1]
        return vectors, crowds, matrix_of(cells, (len(nouns.lemmas), len(self._english.words)))

    def _candidates(self, support: csr_array, nouns: Nouns) -> tuple[Integers, ConceptNumbers]:
        wordnet, cells = self._english.wordnet, support.tocoo()
        # Which Bush or Smith is meant is for the name linker to say.
        surname = wordnet.named[cells.col] & (wordnet.category[cells.col] == _PERSON)
        surname &= np.array([" " not in lemma for lemma in nouns.lemmas])[cells.row]
        order = np.lexsort((-cells.data, cells.row))
        order = order[~(wordnet.offensive[cells.col] | surname)[order] & (cells.data[order] > 0.02)]
        order = order[places_within(cells.row[order]) < _MOST_CANDIDATES]
        return cells.row[order].astype(np.int64), cells.col[order].astype(np.int64)

    def _of_wordings(
        self, rows: Integers, concepts: ConceptNumbers, nouns: Nouns, vectors: Floats, crowds: Floats
    ) -> Features:
        """How like each lemma the concept's English words are: by the encoder, in spelling, and in frequency."""
        english = self._english
        pairs = csr_array(english.senses.T)[concepts].tocoo()  # (candidates, English words)
        lemmas, words, owners = rows[pairs.row], pairs.col, pairs.row
        places = np.minimum(self._common.searchsorted(words), len(self._common) - 1)
        parts = np.array_split(np.arange(len(words)), len(words) // _AT_ONCE + 1)
        cosines = np.concatenate([np.vecdot(vectors[lemmas[some]], self._vectors[places[some]]) for some in parts])
        margins = (cosines - np.maximum(crowds[lemmas], self._crowds[places])).clip(0) * (self._common[places] == words)
        folded = np.array([fold(lemma) for lemma in nouns.lemmas], object)
        spelling = (process.cpdist(folded[lemmas], self._folded[words], scorer=fuzz.ratio) / 50 - 1).clip(0)
        uses = pairs.data * 10 ** (english.zipfs[words] / 2 - 2)
        own = np.array([nouns.frequency(lemma) if " " not in lemma else 2.5 for lemma in nouns.lemmas])[rows]
        gaps = np.log10(sums_of(pairs.data * 10 ** english.zipfs[words], owners, len(rows))) - own
        return {
            "margin": 3 * highest_of(margins, owners, len(rows)),
            "uses, by margin": np.log(sums_of(uses * np.exp(margins / _TEMPERATURE), owners, len(rows))) / 3,
            "spelling": highest_of(spelling, owners, len(rows)),
            "uses, by spelling": np.log(sums_of(pairs.data * spelling**2, owners, len(rows)) + 0.01) / 3,
            "rarer than the lemma": (-gaps).clip(0, 3) / 2,
            "commoner than the lemma": gaps.clip(0, 3) / 2,
        }


def first_meanings(nouns: Nouns, english: EnglishWords) -> Meanings:
    """By the lexicons alone."""
    listed = listed_in(nouns, english.wordnet.wordnet_size).power(2) @ diags_array(np.sqrt(english.concept_uses))
    return Meanings(places_of(nouns.lemmas), concepts := row_shares(listed), concepts @ english.wordings)


def _total(matrices: list[csr_array]) -> csr_array:
    return sum(matrices[1:], matrices[0])


def _crowds(cosines: Floats) -> Floats:
    """Shape (words,), from their cosines with the sample."""
    return np.maximum(np.partition(cosines, -_CROWD_RANK, axis=1)[:, -_CROWD_RANK], _LEAST_CROWD)
