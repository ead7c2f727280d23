"""WordNet's nouns as sparse matrices, and what the dictionaries with English say of other languages' words."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from ontology.arrays.hashing import word_hashes
from ontology.arrays.segments import softmax
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH
from ontology.text.vectors import unit_rows, word_vectors
from ontology.wordnet.database import read_synsets
from skmt.tagger.tagger import Tagger
from skmt.tagger.text.traits import NOUN_SHARE, statistics_of
from training.languages.dictionaries import NOUN, PAIRS, senses_in
from training.languages.modern_uses import modern_uses
from training.languages.nouns import english_uses, zipf

_GLOSS_WEIGHT = 14
"""Log odds for a whole unit of cosine between a dictionary's definition and a gloss."""
_DATED, _MODERN = 0.4, 0.1 / 1000
"""The weights of SemCor's counts and of `modern_uses`. Together they come to about the size of SemCor."""


def places_of(words: Iterable[str]) -> dict[str, int]:
    return {word: place for place, word in enumerate(words)}


def matrix_of(cells: Sequence[tuple[int, int, float]], shape: tuple[int, int]) -> csr_array:
    """From rows, columns and values. The values of one cell add up."""
    rows, columns, values = np.array(cells).reshape(-1, 3).T
    return csr_array((values.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def linked(table: Mapping[str, Mapping[str, float]], rows: Mapping[str, int], columns: Mapping[str, int]) -> csr_array:
    cells = [
        (row, columns[other], weight)
        for word, row in rows.items()
        for other, weight in table.get(word, {}).items()
        if other in columns
    ]
    return matrix_of(cells, (len(rows), len(columns)))


def row_shares(matrix: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-9)) @ matrix)


class EnglishWords:
    def __init__(self, wordnet: Ontology, tagger: Tagger) -> None:
        self.wordnet, modern = wordnet, modern_uses(tagger)
        uses: dict[str, dict[int, float]] = defaultdict(dict)
        for concept, synset in enumerate(read_synsets(frozenset())):
            for lemma in synset.lemmas:
                word = lemma.text.replace("_", " ")
                today = _MODERN * modern[tagger.ontology.lexicon.phrase(word) or 0, concept]
                uses[word][concept] = _DATED * lemma.count + today + 2 / lemma.rank**1.5
        self.words, self.places = list(uses), places_of(uses)
        cells = [(row, concept, count) for row, counts in enumerate(uses.values()) for concept, count in counts.items()]
        counts = matrix_of(cells, (len(uses), wordnet.wordnet_size))
        self.senses = row_shares(counts)
        """Shape (words, concepts): the share of each word's uses that each sense has."""
        self.wordings = row_shares(csr_array(counts.T))
        """Shape (concepts, words): likewise, how each concept is put."""
        self.concept_uses = counts.sum(axis=0)
        as_noun = statistics_of(word_hashes(self.words), np.zeros((len(uses), 1)))[:, NOUN_SHARE]
        self.zipfs = np.array([_zipf(word, sum(counts.values())) for word, counts in uses.items()])
        self.zipfs += np.log10(np.maximum(as_noun, 0.05))

    def defined(self, language: str, words: Mapping[str, int]) -> csr_array:
        """Shape (words, concepts): the senses whose glosses are like the English definitions that a word translates."""
        pair = f"eng-{language}"
        senses = [each for each in senses_in(pair) if each.word_class == NOUN] if pair in PAIRS else []
        senses = [each for each in senses if each.word in self.places and any(map(words.get, each.translations))]
        if not senses:
            return matrix_of([], (len(words), self.wordnet.wordnet_size))
        shares = self.senses[[self.places[each.word] for each in senses]].tocoo()
        definitions = word_vectors().texts([each.definition for each in senses])
        cosines = np.vecdot(definitions[shares.row], unit_rows(self.wordnet.vectors(shares.col)))
        shares.data = softmax(np.log(shares.data) / 2 + _GLOSS_WEIGHT * cosines, shares.row)
        cells = [
            (words[word], column, place**-0.5)
            for column, each in enumerate(senses)
            for place, word in enumerate(each.translations, 1)
            if word in words
        ]
        return row_shares(matrix_of(cells, (len(words), len(senses))) @ shares.tocsr())


def _zipf(word: str, uses: float) -> float:
    """A phrase's is guessed from its uses, and a name gets little of the frequency of a word spelled like it."""
    if not word.isalpha():
        return 2.0 + 1.2 * math.log10(max(uses, 1))
    lower, capital = english_uses(word)
    share = ((lower if word.islower() else capital) + 1) / (lower + capital + 2)
    return max(zipf(word, ENGLISH), 1.5) + math.log10(share)
