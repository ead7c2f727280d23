"""How much phrases stand out in their documents: the evidence that tags and terms share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ontology.arrays.segments import groups_of, sums_of
from ontology.arrays.tables import spans
from ontology.arrays.types import Features, Floats, Hashes, Integers, Mask, Numbers, TokenIds, Vectors
from ontology.text.vectors import unit_rows
from skmt.tagger.text.batch import Names, ParsedBatch
from skmt.tagger.text.foreign_words import STOP, are_foreign, foreign_words
from skmt.tagger.text.traits import ASIDE, BURSTINESS, GERUND, LENGTH, NOUN_SHARE, RARITY
from skmt.tagger.text.words import BODY, Words

_DIMENSIONS = 128
"""The leading half of a word vector ranks phrases as well as the whole."""
_LONGEST_VECTOR = 16
"""A longer one is that of an unknown word, added up from its syllables."""
_SENTENCE, _ARTICLE = 20, 500
"""Usual lengths in tokens."""
_LONGEST_EXAMPLE = 3000
"""In tokens. The models saw hardly any longer text, and must not extrapolate."""
_SELDOM, _CONFIRMED = 0.25, 3
"""The share of a word's uses that are nouns, and how often a text must have the word to outweigh that."""
_AT_ONCE = 256
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True, eq=False)
class Salience:
    words: Words
    names: Names
    languages: Sequence[str]
    foreign: Mask
    """Shape (documents,): whether the language is known, and is not English."""
    foreign_classes: Integers
    """Shape (tokens,), like the next three: the constants in `foreign_words`; STOP in English documents."""
    roles: Integers
    """The bits in `traits`."""
    keys: Hashes
    """The same for a word and its plural within a document, and different in each document."""
    rows: Integers
    """Each token's row in the next two arrays. Row 0 is for function words, numbers and punctuation."""
    counts: Integers
    """How often each distinct word occurs in its document."""
    projections: Floats
    """Its vector's length along the document's direction."""
    openings: TokenIds
    """Shape (documents,), like the next: the body's first token."""
    sizes: Integers
    """How many tokens the body has, plus one."""
    running_keys: Hashes
    """Shape (tokens + 1,): the sum of the keys before each token."""
    vectors: Vectors
    """Shape (documents, 256)."""
    function_words: Floats
    """Shape (tokens,), like the next: their share in the token's sentence."""
    letterhead: Mask
    """Whether it only says who wrote to whom. It then counts for nothing, and is in no phrase."""

    @classmethod
    def of(cls, batch: ParsedBatch) -> Self:
        words, cache, languages = batch.words, batch.words.cache, batch.languages.codes
        hashes = cache.singular_hashes.values.take(words.numbers)
        foreign, classes = are_foreign(languages), np.full(len(hashes), STOP, np.int8)
        if foreign.any():
            abroad, hashes[abroad], classes[abroad] = foreign_words(words, languages)
        keys = hashes + words.documents.astype(np.uint64) * _SCATTER
        content = words.content
        examples, groups = groups_of(keys[content])
        rows = np.zeros(len(keys), np.int64)
        rows[content] = groups + 1
        tokens = content[examples]
        projections = _projections(words, tokens, unit_rows(batch.contexts.documents[:, :_DIMENSIONS]))
        openings = np.searchsorted(words.starts, words.bodies)
        sizes = np.searchsorted(words.documents, np.arange(len(openings)), "right") - openings + 1
        roles = cache.roles.values.take(words.numbers)
        shares, letterhead = batch.function_words, batch.letterhead
        roles[letterhead] |= ASIDE
        counts = np.append(1, np.bincount(groups[~letterhead[content]], minlength=len(examples)).clip(1))
        running = np.append(np.uint64(0), np.cumsum(keys))
        return cls(
            words, batch.names, languages, foreign, classes, roles, keys, rows,
            counts, np.append(0, projections), openings, sizes, running, batch.contexts.documents, shares, letterhead,
        )  # fmt: skip

    def seldom_nouns(self, tokens: TokenIds) -> Mask:
        """Whether each is mostly a verb, adjective or adverb, so that its reading as a noun is likely a mistake."""
        shares = self.words.cache.statistics.values[self.words.numbers[tokens], NOUN_SHARE]
        seldom: Mask = (shares < _SELDOM) & (self.roles[tokens] & GERUND == 0) & ~self.names.proper[tokens]
        return seldom & (self.counts[self.rows[tokens]] < _CONFIRMED)

    def phrase_keys(self, firsts: TokenIds, ends: TokenIds) -> Hashes:
        """The same for ranges of one document's tokens that have the same words, singular or plural, in any order."""
        return self.running_keys[ends] - self.running_keys[firsts]

    def of_wording(self, firsts: TokenIds, ends: TokenIds) -> Features:
        """What the words of each range of tokens say."""
        lengths = ends - firsts
        tokens, owners = spans(firsts, lengths), np.repeat(np.arange(len(firsts)), lengths)
        rows = self.rows[tokens]
        statistics = self.words.cache.statistics.values.take(self.words.numbers[tokens], axis=0)

        def total(values: Numbers) -> Floats:
            return sums_of(values, owners, len(firsts))

        # Words' vectors are nearly at right angles, which gives the length of their sum without adding them up.
        length = np.sqrt(total(statistics[:, LENGTH] ** 2)) + 1e-6
        return {
            "closeness": total(self.projections[rows]) / length,
            "substance": np.log1p(np.sqrt(total(np.minimum(statistics[:, LENGTH], _LONGEST_VECTOR) ** 2))),
            "rarity": total(statistics[:, RARITY]) / lengths,
            "burstiness": total(statistics[:, BURSTINESS]) / lengths,
            "word frequency": total(np.log(self.counts[rows])) / lengths,
        }

    def of_places(self, firsts: TokenIds, lasts: TokenIds, counts: Integers) -> Features:
        """What the number of a phrase's places says, and the first and the last of them."""
        documents = self.words.documents[firsts]
        openings = self.openings[documents]
        start = np.maximum(firsts - openings, 0)
        return {
            "frequency": np.log(counts),
            "text length": np.log1p(np.minimum(self.sizes[documents], _LONGEST_EXAMPLE) / _ARTICLE),
            "lateness": np.log1p(np.minimum(start, _LONGEST_EXAMPLE) / _SENTENCE),
            "spread": (np.maximum(lasts - openings, 0) - start) / self.sizes[documents],
            "title": self.words.fields[firsts] != BODY,
        }


def _projections(words: Words, tokens: TokenIds, directions: Vectors) -> Floats:
    """Shape (tokens,): the length of each one's vector along its document's direction."""
    documents = words.documents[tokens]
    lengths = np.empty(len(tokens), np.float32)
    for start in range(0, len(tokens), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        np.vecdot(words.vectors(tokens[some], _DIMENSIONS), directions.take(documents[some], axis=0), out=lengths[some])
    return lengths
