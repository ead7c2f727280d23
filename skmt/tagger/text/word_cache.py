"""The cache of everything that depends on a word alone, kept in columns so that a batch is looked up at once."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ontology.arrays.hashing import word_hashes
from ontology.arrays.tables import Tables, spans
from ontology.arrays.types import Hashes, Integers, Item, Vectors
from ontology.store.lexicon import Lexicon
from ontology.text.chunks import Chunks, Numbering
from ontology.text.plurals import regular_singulars
from ontology.text.tokens import token_key, token_pattern
from ontology.text.vectors import DIMENSIONS, leading, sum_rows, word_vectors
from skmt.tagger.text.parts_of_speech import PartOfSpeechModel
from skmt.tagger.text.spelling import WORD, case_of, kind_of
from skmt.tagger.text.traits import STATISTICS, roles_of, statistics_of

_MOST_WORDS = 90_000
_MOST_TOKENS = 1_000_000
_MOST_CHARACTERS = 8_000_000
_FIRST_ROOM, _ROOM = 2000, 110_000
"""Rows. Memory that is never written costs nothing, and copying a large column to grow it does."""
_VECTOR_STEPS = np.float32(256)
"""To a unit. Vectors are kept as whole numbers of them, in 16 bits."""
_MOST_STEPS = np.iinfo(np.int16).max
_LISTS = ("chunks", "texts", "keys", "singulars")


class _Column:
    """An array that grows at its end."""

    def __init__(self, room: int, dtype: DTypeLike, *width: int) -> None:
        self._room = np.empty((room, *width), dtype)
        self.values = self._room[:0]

    def add(self, rows: NDArray[np.generic] | Sequence[Any]) -> None:
        start, end = len(self.values), len(self.values) + len(rows)
        if end > len(self._room):
            self._room = np.empty((max(end, 2 * start), *self._room.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = rows
        self.values = self._room[:end]


class WordCache:
    """Numbers each distinct token, as written. The numbers mean nothing outside this object."""

    def __init__(self, lexicon: Lexicon, pos_model: PartOfSpeechModel, known: Tables | None = None) -> None:
        """`known` is what `tables` gave for the same lexicon and model."""
        self._lexicon, self.pos_model = lexicon, pos_model
        lists = (known[name].tobytes().decode().split("\n") if known else [] for name in _LISTS)
        chunks, self.texts, self.keys, self.singulars = lists
        """How each word is written, how the lexicon spells it, and the same for its singular if it can be a plural."""
        self._words, self._chunks, self._characters = Numbering(self.texts), Chunks(chunks), 0
        column = partial(_Column, _ROOM if known else _FIRST_ROOM)
        self._chunk_rows = column(np.int32, 2)  # where its tokens start, and how many they are
        self._chunk_tokens = column(np.int32, 4)  # word, start, end, and whether a hyphen stands before it
        self.hashes, self.singular_hashes = column(np.uint64), column(np.uint64)
        self.cases, self.kinds = column(np.int8), column(np.int16)
        self._steps = column(np.int16, DIMENSIONS)
        self.pos_rows, self.pos_vectors = column(np.int32), column(np.float32, pos_model.width)
        self.roles, self.statistics = column(np.uint8), column(np.float32, STATISTICS)
        """What `traits` says of each word."""
        if known:
            for name, each in self._columns().items():
                each.add(known[name].reshape(-1, *each.values.shape[1:]))
        self._answers: dict[tuple[object, bool], _Column] = {}
        self._answering = threading.Lock()
        self.number_of_the = int(self.numbers(["the"])[0])

    @property
    def full(self) -> bool:
        return (
            len(self._words) > _MOST_WORDS
            or len(self._chunk_tokens.values) > _MOST_TOKENS
            or self._characters > _MOST_CHARACTERS
        )

    def tables(self) -> Tables:
        lists = zip(_LISTS, (list(self._chunks), self.texts, self.keys, self.singulars), strict=True)
        texts = {name: np.frombuffer("\n".join(lines).encode(), np.uint8) for name, lines in lists}
        return texts | {name: column.values for name, column in self._columns().items()}

    def vectors(self, numbers: Integers, width: int = DIMENSIONS) -> Vectors:
        """The leading components of each word's vector. `width` divides their number."""
        vectors: Vectors = leading(self._steps.values, numbers, width) * (1 / _VECTOR_STEPS)
        return vectors

    def sums(self, numbers: Integers, owners: Integers, size: int) -> Vectors:
        """Shape (size, 256): the sum of each owner's words. Owners are in order."""
        sums = sum_rows(self._steps.values, numbers, owners, size)
        sums *= 1 / _VECTOR_STEPS
        return sums

    def numbers(self, tokens: Sequence[str]) -> Integers:
        numbers = self._words.of(tokens)
        if new := self._words.take_new():
            self._add_words(new)
        return numbers

    def looked_up(self, find: Callable[[Hashes], NDArray[Item]], *, singular: bool = False) -> NDArray[Item]:
        """Shape (words,): what `find` says of each word's hash, or its singular's. It is asked once for each."""
        with self._answering:
            hashes = (self.singular_hashes if singular else self.hashes).values
            if (answers := self._answers.get((find, singular))) is None:
                answers = self._answers[find, singular] = _Column(_FIRST_ROOM, find(hashes[:0]).dtype)
            if len(answers.values) < len(hashes):
                answers.add(find(hashes[len(answers.values) :]))
            return answers.values

    def tokenize(self, text: str) -> tuple[Integers, Integers, Integers]:
        """Where each piece between white space starts, how many tokens it has, and a row for each of those."""
        offsets, numbers = self._chunks.split(text)
        if new := self._chunks.take_new():
            self._add_chunks(new)
        starts, counts = self._chunk_rows.values.take(numbers, axis=0).T.astype(np.int64, order="C")
        return offsets, counts, self._chunk_tokens.values.take(spans(starts, counts), axis=0)

    def _columns(self) -> dict[str, _Column]:
        return {name: value for name, value in vars(self).items() if isinstance(value, _Column)}

    def _add_chunks(self, chunks: list[str]) -> None:
        parts = token_pattern().split(" ".join(chunks))  # A gap, a token, a gap...
        part_lengths = np.fromiter(map(len, parts), np.int64, len(parts))
        edges = part_lengths.cumsum()
        starts, ends = edges[:-1:2], edges[1::2]
        lengths = np.fromiter(map(len, chunks), np.int64, len(chunks)) + 1
        offsets = lengths.cumsum() - lengths
        firsts = starts.searchsorted(offsets)
        counts = np.diff(firsts, append=len(starts))
        offsets = offsets.repeat(counts)
        self._characters += int(edges[-1])
        self._chunk_rows.add(np.column_stack([firsts + len(self._chunk_tokens.values), counts]))
        columns = [self.numbers(parts[1::2]), starts - offsets, ends - offsets, part_lengths[:-1:2] > 0]
        self._chunk_tokens.add(np.column_stack(columns))

    def _add_words(self, tokens: list[str]) -> None:
        keys = list(map(token_key, tokens))
        kinds = list(map(kind_of, tokens, keys))
        singulars = self._singulars(keys)
        vectors = word_vectors().words([t.rstrip(".") if k & WORD else "" for t, k in zip(tokens, kinds, strict=True)])
        self._steps.add(steps := np.rint(vectors * _VECTOR_STEPS).clip(-_MOST_STEPS, _MOST_STEPS))
        vectors = steps / _VECTOR_STEPS
        self.texts += tokens
        self.keys += keys
        self.singulars += singulars
        self.hashes.add(hashes := word_hashes(keys))
        plurals = list(compress(count(), map(ne, keys, singulars)))
        hashes[plurals] = word_hashes(map(singulars.__getitem__, plurals))
        self.singular_hashes.add(hashes)
        self.cases.add(list(map(case_of, tokens)))
        self.kinds.add(kinds)
        features = self.pos_model.features(keys)
        self.pos_rows.add(features[:, 0])
        self.pos_vectors.add(self.pos_model.embed(features, vectors))
        self.roles.add(list(map(roles_of, keys, singulars)))
        self.statistics.add(statistics_of(hashes, vectors))

    def _singulars(self, keys: list[str]) -> list[str]:
        """Where spelling allows several ("bases", "leaves"), take the commonest noun."""
        irregular = self._lexicon.irregular_plurals
        options = [
            (place, singular)
            for place, key in enumerate(keys)
            if key.endswith(("s", "men")) or key in irregular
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
