"""The cache of everything that depends on a word alone, kept in columns so that a batch is looked up at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ontology.store.hashing import word_hashes
from ontology.store.lexicon import Lexicon
from ontology.store.tables import Array, spans
from ontology.text.plurals import regular_singulars
from ontology.text.tokens import TOKEN, token_key
from ontology.text.vectors import DIMENSIONS, word_vectors
from skmt.tagger.speech import SpeechModel
from skmt.tagger.spelling import WORD, case_of, kind_of
from skmt.tagger.traits import STATISTICS, roles_of, statistics_of

_MOST_WORDS = 120_000
_MOST_TOKENS = 1_000_000
_MOST_CHARACTERS = 8_000_000


class _Column:
    """An array that grows at its end."""

    def __init__(self, dtype: DTypeLike, *width: int) -> None:
        self._room = np.empty((1024, *width), dtype)
        self.values = self._room[:0]

    def add(self, rows: Array | Sequence[Any]) -> None:
        start, end = len(self.values), len(self.values) + len(rows)
        if end > len(self._room):
            # Memory that is never written costs nothing, so few large steps are better than many small ones.
            self._room = np.empty((max(end, 8 * start), *self._room.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = rows
        self.values = self._room[:end]


class _Numbering(dict[str, int]):
    """Numbers strings as they come, and lists the ones that have not been dealt with."""

    def __init__(self) -> None:
        self.new: list[str] = []

    def __missing__(self, text: str) -> int:
        self.new.append(text)
        self[text] = number = len(self)
        return number

    def of(self, texts: Sequence[str]) -> Array:
        return np.fromiter(map(self.__getitem__, texts), np.int64, len(texts))

    def take_new(self) -> list[str]:
        new, self.new = self.new, []
        return new


class Vocabulary:
    """Numbers each distinct token, as written. The numbers mean nothing outside this object."""

    def __init__(self, lexicon: Lexicon, speech: SpeechModel) -> None:
        self._lexicon, self.speech = lexicon, speech
        self._words, self._chunks, self._characters = _Numbering(), _Numbering(), 0
        self._chunk_rows = _Column(np.int64, 2)  # where its tokens start, and how many they are
        self._chunk_tokens = _Column(np.int64, 3)  # word, start and end within the chunk
        self.texts: list[str] = []
        self.keys: list[str] = []
        """How the lexicon spells each word."""
        self.singulars: list[str] = []
        """The key of the singular that the word would have as a noun, or its own."""
        self.hashes, self.singular_hashes = _Column(np.uint64), _Column(np.uint64)
        self.cases, self.kinds = _Column(np.int8), _Column(np.int16)
        self.vectors = _Column(np.float32, DIMENSIONS)
        self.speech_vectors = _Column(np.float32, speech.width)
        self.roles, self.statistics = _Column(np.uint8), _Column(np.float32, STATISTICS)
        """What `traits` says of each word."""

    @property
    def full(self) -> bool:
        return (
            len(self._words) > _MOST_WORDS
            or len(self._chunk_tokens.values) > _MOST_TOKENS
            or self._characters > _MOST_CHARACTERS
        )

    def numbers(self, tokens: Sequence[str]) -> Array:
        numbers = self._words.of(tokens)
        if self._words.new:
            self._add_words(self._words.take_new())
        return numbers

    def tokenize(self, chunks: list[str]) -> tuple[Array, Array]:
        """Split the pieces between white space: how many tokens each has, and every token's word, start and end."""
        numbers = self._chunks.of(chunks)
        if self._chunks.new:
            self._add_chunks(self._chunks.take_new())
        starts, counts = self._chunk_rows.values.take(numbers, axis=0).T
        return counts, self._chunk_tokens.values.take(spans(starts, counts), axis=0)

    def _add_chunks(self, chunks: list[str]) -> None:
        tokens: list[str] = []
        starts: list[int] = []
        firsts = []
        for chunk in chunks:
            firsts.append(len(tokens))
            if chunk.isalnum() and chunk.isascii():
                tokens.append(chunk)
                starts.append(0)
            else:
                for match in TOKEN.finditer(chunk):
                    tokens.append(match[0])
                    starts.append(match.start())
        self._characters += sum(map(len, chunks))
        counts = np.diff(firsts, append=len(tokens))
        self._chunk_rows.add(np.column_stack([np.add(firsts, len(self._chunk_tokens.values)), counts]))
        ends = np.add(starts, np.fromiter(map(len, tokens), np.int64, len(tokens)))
        self._chunk_tokens.add(np.column_stack([self.numbers(tokens), starts, ends]))

    def _add_words(self, tokens: list[str]) -> None:
        keys = list(map(token_key, tokens))
        kinds = list(map(kind_of, tokens, keys))
        singulars = self._singulars(keys)
        vectors = word_vectors().words([t.rstrip(".") if k & WORD else "" for t, k in zip(tokens, kinds, strict=True)])
        self.texts += tokens
        self.keys += keys
        self.singulars += singulars
        self.hashes.add(word_hashes(keys))
        self.singular_hashes.add(word_hashes(singulars))
        self.cases.add(list(map(case_of, tokens)))
        self.kinds.add(kinds)
        self.vectors.add(vectors)
        self.speech_vectors.add(self.speech.embed(keys, vectors))
        self.roles.add(list(map(roles_of, keys, singulars)))
        self.statistics.add(statistics_of(self.singular_hashes.values[-len(keys) :], vectors))

    def _singulars(self, keys: list[str]) -> list[str]:
        """Where spelling allows several ("bases", "leaves"), take the commonest noun."""
        irregular = self._lexicon.irregular_plurals
        options = [
            (place, singular)
            for place, key in enumerate(keys)
            for singular in (*irregular.get(key, ()), *regular_singulars(key))
        ]
        phrases = self._lexicon.lookup(word_hashes(singular for _, singular in options))
        known = np.flatnonzero(phrases >= 0)
        owners, senses = self._lexicon.senses.locate(phrases[known])
        common = (self._lexicon.counts[senses] + 1.0) * np.where(self._lexicon.cases[senses] == 0, 1, 1e-6)
        uses = np.bincount(known[owners], common, len(options))
        singulars = list(keys)
        for option in np.argsort(-uses, kind="stable")[::-1].tolist():
            place, singulars[place] = options[option]
        return singulars
