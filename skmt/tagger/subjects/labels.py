"""Finds a vocabulary's labels in text: English ones by their spellings, and others by their words' dictionary forms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ontology.arrays.hashing import extend, phrase_hash, word_hash, word_hashes
from ontology.arrays.segments import distinct, groups_of
from ontology.arrays.tables import Ragged, offsets_of
from ontology.arrays.types import Hashes, Integers, Mask, TokenIds
from ontology.store.lexicon import Lexicon
from ontology.store.overlay import StatedLabel
from ontology.text.lemmas import has_lemmas, lemma_of
from ontology.text.normal_forms import normalize
from ontology.text.plurals import regular_singulars
from ontology.text.tokens import token_key, tokenize
from skmt.tagger.matches import Columns
from skmt.tagger.models import hash_index
from skmt.tagger.text.foreign_words import without_elision
from skmt.tagger.text.spelling import NUMBER, UNCASED, WORD, case_of
from skmt.tagger.text.words import Words

QUALIFIER = re.compile(r"\s+(\([^()]+\)|<[^<>]+>)$")
_LONGEST_ENDING = 3
_LONGEST_WORD, _MOST_WORDS = 100, 40


@dataclass(frozen=True, slots=True, eq=False)
class LabelMatches(Columns):
    """Ranges of tokens, each with one concept that has it as a label. Every array has the shape (matches,)."""

    firsts: TokenIds
    ends: TokenIds
    concepts: Integers
    """As the labels' owner numbers them."""
    preferred: Mask
    """It is the concept's label, and no synonym."""
    cases: Integers
    """How the vocabulary writes it: one of the constants in `spelling`."""


def spelled_matches(words: Words, lexicon: Lexicon) -> LabelMatches:
    """Where the lexicon's names stand, or their English plurals."""
    cache, numbers = words.cache, words.numbers
    # The general lexicon chose each word's singular, and cannot choose for a word that it lacks.
    plurals = distinct(numbers.compress(cache.hashes.values[numbers] != cache.singular_hashes.values[numbers]))
    others = cache.singular_hashes.values.copy()
    others[plurals] = [_other_singular(cache.keys[number], cache.singulars[number]) for number in plurals.tolist()]
    keys = cache.hashes.values[numbers]
    endings = [keys, cache.singular_hashes.values[numbers], others[numbers]]
    firsts, ends, phrases = _phrases(words, np.arange(len(keys)), keys, endings, lexicon)
    owners, senses = lexicon.senses.locate(phrases)
    concepts, preferred = lexicon.senses.values[senses], lexicon.counts[senses] > 0
    return LabelMatches(firsts[owners], ends[owners], concepts, preferred, lexicon.cases[senses])


@lru_cache(50_000)
def _other_singular(plural: str, chosen: str) -> int:
    """The word "zorbies" is taken for the plural of "zorbie", but may be that of "zorby" too."""
    is_guess = chosen == plural[:-1] and plural.endswith(("ies", "ses", "xes", "ches", "shes"))
    return word_hash(regular_singulars(plural)[-1] if is_guess else chosen)


class InflectedLabels:
    """Labels in one language, which match in any inflection of their words."""

    def __init__(self, wordings: Iterable[StatedLabel], language: str) -> None:
        self._language = language
        rows, beginnings = [], set[int]()
        for concept, text, preferred in wordings:
            bare = QUALIFIER.sub("", normalize("NFC", text).strip())
            keys = [_key(token, language) for token in tokenize(bare)[:_MOST_WORDS]]
            beginnings.update(phrase_hash(keys[:length]) for length in range(1, len(keys)))
            rows.append((phrase_hash(keys), concept, preferred, case_of(bare) % UNCASED))
        hashes, self._concepts, self._preferred, self._cases = np.array(sorted(rows), np.uint64).reshape(-1, 4).T
        phrases, owners = np.unique(hashes, return_inverse=True)
        self._rows = Ragged(offsets_of(owners, len(phrases)), self._concepts.astype(np.int32))
        self.lookup = hash_index(phrases).find
        self._beginnings = hash_index(np.array(sorted(beginnings), np.uint64))

    def continues(self, hashes: Hashes) -> Mask:
        return self._beginnings.find(hashes) >= 0

    def matches(self, words: Words, tokens: TokenIds) -> LabelMatches:
        """`tokens` are those of whole documents."""
        examples, groups = groups_of(words.numbers[tokens])
        texts = (words.cache.texts[number] for number in words.numbers[tokens[examples]].tolist())
        keys = np.zeros(len(words.numbers), np.uint64)
        keys[tokens] = word_hashes(_key(text[:_LONGEST_WORD], self._language) for text in texts)[groups]
        firsts, ends, phrases = _phrases(words, tokens, keys, [keys], self)
        owners, rows = self._rows.locate(phrases)
        concepts, cases = self._rows.values[rows], self._cases[rows].astype(np.uint8)
        return LabelMatches(firsts[owners], ends[owners], concepts, self._preferred[rows] > 0, cases)


@lru_cache(200_000)
def _key(token: str, language: str) -> str:
    """Accents are kept, as they tell "marché" from "marche"."""
    word = without_elision(token, language).replace("’", "'")
    if not word.isalpha():
        return token_key(word)
    lemma = lemma_of(word, language) if has_lemmas(language) else word
    # "Été" is also a form of "être", and "Waren" of "sein". Only a shorter ending is trusted.
    is_near = token_key(word).startswith(token_key(lemma)[: max(len(lemma) - _LONGEST_ENDING, _LONGEST_ENDING)])
    return (lemma if is_near and len(lemma) <= len(word) else word).casefold()


def _phrases(
    words: Words, tokens: TokenIds, keys: Hashes, endings: Sequence[Hashes], index: Lexicon | InflectedLabels
) -> tuple[TokenIds, TokenIds, Integers]:
    """The first token, the end and the number of each listed phrase. Its last word has the first ending that fits."""
    firsts = tokens.compress(words.kinds[tokens] & (WORD | NUMBER) > 0)
    so_far, length, found = np.zeros(len(firsts), np.uint64), 0, [(firsts[:0], firsts[:0], firsts[:0])]
    while len(firsts):
        lasts, length = firsts + length, length + 1
        grown = extend(so_far, keys[lasts])
        phrases = index.lookup(grown)
        for ending in endings[1:]:
            open_ = np.flatnonzero((phrases < 0) & (ending[lasts] != keys[lasts]))
            phrases[open_] = index.lookup(extend(so_far[open_], ending[lasts[open_]]))
        known = np.flatnonzero(phrases >= 0)
        found.append((firsts[known], firsts[known] + length, phrases[known]))
        longer = np.flatnonzero(index.continues(grown) & words.continues[lasts + 1])
        firsts, so_far = firsts[longer], grown[longer]
    starts, ends, numbers = map(np.concatenate, zip(*found, strict=True))
    return starts, ends, numbers
