"""What a bundle says of each word of a batch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from ontology.arrays.segments import groups_of, shifted
from ontology.arrays.types import Integers, Mask, TokenIds
from ontology.languages.bundle import Bundle, plain, stem_of
from ontology.languages.compounds import parts_of
from ontology.store.ontology import Ontology
from skmt.tagger.text.foreign_words import without_elision
from skmt.tagger.text.spelling import CAPITALISED, CAPITALS
from skmt.tagger.text.words import Words

DETERMINER, PREPOSITION, MODIFIER, TITLE, STOP, DOUBTFUL, FALSE_NAME = (1 << bit for bit in range(7))
"""The word is in that list of the bundle's. These and the following are bits."""
AFTER_DETERMINER, AFTER_PREPOSITION, CAPITAL_INSIDE = 128, 256, 512
"""Of a token that starts with an elided word, as "l'Europe" does."""
COMMON, BY_HEAD = 1024, 2048
"""Its likeliest sense is no name; its senses are those of its last part."""
COGNATE = 4096
"""English spells its likeliest sense in the same way."""
STARTS_PHRASE, IN_PHRASE = 8192, 16384

NO_ENTRY = -1
_LONGEST_WORD = 100
SURER_THAN_HEAD = 0.6
"""A compound's guessed translation is often that of its first part."""


def _bits(lists: Mapping[int, Iterable[str]]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, words in lists.items():
        for word in words:
            bits[word] = bits.get(word, 0) | bit
    return bits


class Vocabulary:
    """Remembers the words that it has seen."""

    def __init__(self, bundle: Bundle, ontology: Ontology) -> None:
        self.bundle, self.ontology = bundle, ontology
        grammar, phrases = bundle.grammar, [key.split() for key in bundle.phrases]
        self._of_words = _bits(
            {
                MODIFIER: grammar.modifiers,
                TITLE: grammar.titles,
                STOP: bundle.stop_words,
                DOUBTFUL: bundle.doubtful,
                FALSE_NAME: bundle.false_names,
            }
        )
        self._of_tokens = _bits({DETERMINER: grammar.determiners, PREPOSITION: grammar.prepositions})
        self._of_elisions = _bits({AFTER_DETERMINER: grammar.determiners, AFTER_PREPOSITION: grammar.prepositions})
        starts, later = (words[0] for words in phrases), (word for words in phrases for word in words[1:])
        self._of_stems = _bits({STARTS_PHRASE: starts, IN_PHRASE: later})
        totals = np.append(0, bundle.priors.cumsum())[bundle.senses.offsets]
        self._trusts: list[float] = np.diff(totals).tolist()
        self.facts = lru_cache(200_000)(self._facts)
        self.stem = lru_cache(50_000)(lambda word: stem_of(plain(word), bundle.code))

    def _facts(self, written: str) -> tuple[int, int, int]:
        """Its entry, its bits, and the length of the elided word at its start."""
        bundle, bare = self.bundle, without_elision(written, self.bundle.code)
        word, elided = plain(bare), plain(written.removesuffix(bare)) if bare != written else ""
        whole = elided + word
        entry, bits = bundle.forms.get(bare, bundle.forms.get(word, NO_ENTRY)), 0
        trust = 0 if entry == NO_ENTRY else self._trusts[entry]
        may_be_noun = not (bundle.grammar.capitalises_nouns and bare.islower())
        if trust < SURER_THAN_HEAD and may_be_noun and (head := self.head_of(word)) != NO_ENTRY:
            entry, bits = head, BY_HEAD
        elif not trust:
            entry = NO_ENTRY
        if entry != NO_ENTRY:
            likeliest = bundle.concepts[bundle.senses.offsets[entry]]
            bits |= COMMON * (not self.ontology.named[likeliest])
            bits |= COGNATE * (
                not (bare.islower() or bits & BY_HEAD) and likeliest in self.ontology.lexicon.senses_of(bare)
            )
        bits |= self._of_words.get(word, 0) | self._of_tokens.get(whole, 0) | self._of_elisions.get(elided, 0)
        as_start = self._of_stems.get(stem_of(word, bundle.code), 0)
        as_later = self._of_stems.get(stem_of(whole, bundle.code), 0) if elided else as_start
        bits |= as_start & STARTS_PHRASE | as_later & IN_PHRASE
        return entry, bits | CAPITAL_INSIDE * (bare != written and bare[:1].isupper()), len(written) - len(bare)

    def head_of(self, word: str) -> int:
        """The entry of the longest ending of a compound that has senses, if they are a common noun's."""
        bundle = self.bundle
        while parts := parts_of(word, bundle):
            if len(senses := bundle.senses[parts[-1]]):
                return NO_ENTRY if self.ontology.named[senses[0]] else parts[-1]
            if len(head := plain(bundle.lemmas[parts[-1]])) >= len(word):
                break
            word = head
        return NO_ENTRY


@dataclass(frozen=True, slots=True, eq=False)
class LookedUp:
    """The arrays have the shape (tokens,). Those of other languages' documents have no entry and no bits."""

    vocabulary: Vocabulary
    words: Words
    entries: Integers
    bits: Integers
    elisions: Integers
    capital: Mask

    @classmethod
    def of(cls, tokens: TokenIds, words: Words, vocabulary: Vocabulary) -> Self:
        examples, groups = groups_of(words.numbers[tokens])
        texts = (words.cache.texts[number][:_LONGEST_WORD] for number in words.numbers[tokens[examples]].tolist())
        columns = np.zeros((3, len(words.numbers)), np.int64)
        columns[0] = NO_ENTRY
        columns[:, tokens] = np.array(list(map(vocabulary.facts, texts)), np.int64).reshape(-1, 3)[groups].T
        entries, bits, elisions = columns
        written = (words.cases == CAPITALISED) | (words.cases == CAPITALS)
        capital = np.where(elisions > 0, bits & CAPITAL_INSIDE > 0, written)
        return cls(vocabulary, words, entries, bits, elisions, capital)

    def are(self, bits: int) -> Mask:
        """Mark the tokens that have any of these bits."""
        return self.bits & bits > 0

    def follow(self, marks: Mask) -> Mask:
        """Mark the tokens that come after a marked one in its sentence."""
        following: Mask = shifted(marks, 1) & self.words.continues[:-1]
        return following

    @property
    def forced(self) -> Mask:
        """Any word would have a capital there."""
        marks: Mask = self.words.opening & (self.elisions == 0) | self.words.headline
        return marks

    @property
    def english_names(self) -> Mask:
        """English mostly writes the word with a capital."""
        marks: Mask = self.words.usage.capital > 3 * self.words.usage.lower + 2
        return marks
