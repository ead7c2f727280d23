"""A batch of texts as arrays of tokens, with their sentences and parts of speech."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontology.arrays.segments import groups_of, shifted
from ontology.arrays.types import Hashes, Integers, Mask, TokenIds, Vectors
from ontology.text.chunks import with_ascii_spaces
from skmt.tagger.annotation import Text
from skmt.tagger.text.parts_of_speech import NOUN, PROPN
from skmt.tagger.text.sentences import HYPHEN, NOTHING, SPACE, headline_words, opening_words, sentence_starts
from skmt.tagger.text.spelling import CAPITALS, FUNCTION, UNCASED, WORD
from skmt.tagger.text.usage import Usage, usage_of
from skmt.tagger.text.word_cache import WordCache

TITLE, KEYWORDS, BODY = range(3)

LOOKS = 4 * (UNCASED + 2)
"""How many values `Words.looks` has: a letter case or a headline, with or without a hyphen on each side."""

_APART = "\n\n"
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
"""Half of a surrogate pair, which JSON may carry and a stemmer refuses."""
# How far each kind of white space sets two words apart: 1 is a new line, and 2 or more a new paragraph or cell.
_DISTANCE = np.zeros(ord(" "), np.int8)
_DISTANCE[[ord(mark) for mark in "\n\v"]] = 1
_DISTANCE[[ord(mark) for mark in "\t\f"]] = 2


@dataclass(frozen=True, eq=False)
class Words:
    """Every array has the shape (tokens,), unless it says otherwise. Tokens are in the order of `text`."""

    text: str
    """Each document's title, keywords and body, one after another. `starts` and `ends` point into it."""
    bodies: Integers
    """Shape (documents,): where each body starts in `text`."""
    cache: WordCache
    numbers: Integers
    """Rows of the cache's columns. A headline's capitals are numbered as the lower-case word."""
    starts: Integers
    ends: Integers
    lengths: Integers
    documents: Integers
    fields: Integers
    """TITLE, KEYWORDS or BODY."""
    sentences: Integers
    """Numbered through the batch."""
    continues: Mask
    """It is in the same sentence as the token before it. One longer, so that a range's end may index it."""
    gaps: Integers
    """What stands before the token: one of the constants in `sentences`."""
    kinds: Integers
    cases: Integers
    """The bits and constants in `spelling`, for the token as written."""
    headline: Mask
    opening: Mask
    """In a headline, or first in a sentence, a capital letter does not mark a name."""
    looks: Integers
    pos: Integers
    """One of the constants in `parts_of_speech`."""
    nouns: Mask
    """It is a common or a proper noun."""
    content: TokenIds
    """The positions of the words other than function words."""

    @cached_property
    def usage(self) -> Usage:
        return usage_of(self.numbers, self.cache)

    @cached_property
    def keys(self) -> Hashes:
        """The same number for the same word in the same document, whatever its case."""
        return self.cache.hashes.values[self.numbers] + self.documents.astype(np.uint64)

    def beside(self, firsts: TokenIds, ends: TokenIds) -> list[tuple[TokenIds, Mask]]:
        """The tokens before and then those after some ranges, each with whether it is in the same sentence."""
        before, after = np.maximum(firsts - 1, 0), np.minimum(ends, len(self.numbers) - 1)
        return [(before, self.continues.take(firsts)), (after, self.continues.take(ends))]

    def away(self, tokens: TokenIds, step: int) -> tuple[TokenIds, Mask]:
        """The tokens so many places on, each with whether it is there and in the same document."""
        others = (tokens + step).clip(0, len(self.numbers) - 1)
        return others, (others == tokens + step) & (self.documents[others] == self.documents[tokens])

    def hashes(self, tokens: TokenIds | list[TokenIds]) -> Hashes:
        """Of these tokens' words, as the lexicon knows them."""
        return self.cache.hashes.values[self.numbers[tokens]]

    def vectors(self, tokens: TokenIds, width: int) -> Vectors:
        return self.cache.vectors(self.numbers[tokens], width)

    def written(self, firsts: TokenIds, ends: TokenIds) -> list[str]:
        """The text of each range of tokens, with its white space made single spaces."""
        ranges = zip(self.starts[firsts].tolist(), self.ends[ends - 1].tolist(), strict=True)
        return [" ".join(self.text[start:end].split()) for start, end in ranges]


def read_words(texts: Sequence[Text], cache: WordCache) -> Words:
    parts = [part for text in texts for part in (text.title, _APART.join(text.keywords), text.text)]
    part_starts = np.cumsum([0, *(len(part) + len(_APART) for part in parts)])[:-1]
    joined = _whole_characters(_APART.join(parts))
    numbers, starts, ends, gaps = _tokens(with_ascii_spaces(joined), cache)
    sizes = np.diff(np.searchsorted(starts, part_starts), append=len(starts))
    documents, fields = (each.repeat(sizes) for each in np.divmod(np.arange(len(parts)), 3))
    kinds, cases = cache.kinds.values[numbers], cache.cases.values[numbers]

    firsts = sentence_starts(kinds, cases, gaps, starts, ends, documents)
    sentences = np.cumsum(firsts) - 1
    headline = headline_words(kinds, cases, sentences)
    if len(shouted := np.flatnonzero(headline & (cases == CAPITALS))):
        examples, groups = groups_of(numbers[shouted])
        lowered = [cache.texts[number].lower() for number in numbers[shouted[examples]].tolist()]
        numbers[shouted] = cache.numbers(lowered)[groups]

    hyphened = gaps == HYPHEN
    looks = 4 * np.where(headline, UNCASED + 1, cases) + np.int8(2) * hyphened + shifted(hyphened, -1)
    settled = cache.pos_model.settled(cache.pos_rows.values.take(numbers), looks, kinds)
    pos = cache.pos_model.tag(settled, cache.pos_vectors.values, numbers, looks, sentences)
    opening = opening_words(kinds, gaps, firsts)
    nouns, content = (pos == NOUN) | (pos == PROPN), np.flatnonzero(kinds & (WORD | FUNCTION) == WORD)
    return Words(
        joined, part_starts[BODY::3], cache, numbers, starts, ends, ends - starts, documents, fields, sentences,
        np.append(~firsts, False), gaps, kinds, cases, headline, opening, looks, pos, nouns, content,
    )  # fmt: skip


def _whole_characters(text: str) -> str:
    try:
        text.encode()  # Far faster than the pattern.
    except UnicodeEncodeError:
        return _HALF_CHARACTER.sub("\ufffd", text)
    return text


def _tokens(text: str, cache: WordCache) -> tuple[Integers, Integers, Integers, Integers]:
    """Each token's word, start, end and gap."""
    chunk_starts, counts, tokens = cache.tokenize(text)
    offsets = np.repeat(chunk_starts, counts)
    numbers, starts, ends = tokens[:, 0].astype(np.int64), tokens[:, 1] + offsets, tokens[:, 2] + offsets

    gaps = np.where(tokens[:, 3], np.int8(HYPHEN), np.int8(NOTHING))
    codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    breaks = np.flatnonzero(codes < len(_DISTANCE))
    following = np.searchsorted(chunk_starts, breaks)
    distances = np.bincount(following, _DISTANCE[codes[breaks]], len(counts) + 1)[:-1]
    distances[:1] = 2
    gaps[np.cumsum(counts) - counts] = np.int8(SPACE) + (distances > 0) + (distances > 1)  # or LINE, or PARAGRAPH
    return numbers, starts, ends, gaps
