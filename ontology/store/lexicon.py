"""Finds concepts by name: whole phrases in batches for the tagger, and prefixes for suggestions."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontology.arrays.hashing import phrase_hash
from ontology.arrays.tables import HashIndex, Ragged, Tables, run_starts
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Numbers
from ontology.text.tokens import name_words

KEY_BYTES = 8
"""The rows of the completion tables are ordered by so many bytes of their text."""
_FEW_ROWS = 32
FAME_STEPS = 1000
"""To one unit of fame, which is stored in 16 bits."""


class Lexicon:
    """Offensive senses are not in it, so nothing that goes through it can choose or suggest one."""

    def __init__(self, tables: Tables, irregular_plurals: Mapping[str, Sequence[str]]) -> None:
        self._tables = tables
        self._phrases, self._beginnings = HashIndex(tables, "phrases"), HashIndex(tables, "beginnings")
        self.senses = Ragged.stored(tables, "senses")
        """Each phrase's concepts: the user's, then WordNet's by rank, then the others by count."""
        self.counts = tables["senses.counts"]
        """Parallel to `senses.values`, like the next four: WordNet's tag count if it has the sense, else `anchors`."""
        self.anchors = tables["senses.anchors"]
        """How often the layers saw the phrase mean the concept."""
        self.ranks = tables["senses.ranks"]
        """WordNet's sense rank, from 1; 0 if only a layer gives the concept this name."""
        self.cases = tables["senses.cases"]
        """The name's `Case`; the lowest, if the concept has it in several."""
        self.own = tables["senses.own"]
        """Whether the user's vocabulary gives the concept this name."""
        self.irregular_plurals = irregular_plurals
        """The singulars of each irregular plural, all folded."""

    def lookup(self, hashes: ArrayLike) -> NDArray[np.int32]:
        """The number of each phrase, or -1."""
        return self._phrases.find(hashes)

    def continues(self, hashes: ArrayLike) -> NDArray[np.bool_]:
        """Whether a longer phrase starts with each of these."""
        return self._beginnings.find(hashes) >= 0

    def phrase(self, name: str) -> int | None:
        """The number of the phrase that a name is filed under, whatever its case and accents."""
        return self._phrases.find_one(phrase_hash(name_words(name)))

    def senses_of(self, name: str) -> Integers:
        phrase = self.phrase(name)
        return self.senses.values[:0] if phrase is None else self.senses[phrase]

    def complete(self, prefix: str, limit: int = 10, *, among: Numbers | None = None) -> list[int]:
        """The concepts with a name, or a later word of one, that starts so: exact names first, then the best known.

        `among` has a value for each concept, such as its number of documents. Concepts at zero are left out, and
        higher values come earlier.
        """
        rows = self._starting(_typed(prefix))
        concepts, fame = self._tables["completion.concepts"][rows], self._tables["completion.fame"][rows]
        exact = self.exactly(prefix)
        if among is not None:
            weights = among[concepts]
            present = np.flatnonzero(weights)
            concepts, fame = concepts[present], fame[present] / np.float32(3 * FAME_STEPS)
            fame += np.log1p(weights[present], dtype=np.float32)
            exact = exact[among[exact] > 0]
            exact = exact[np.argsort(-among[exact].astype(np.float64), kind="stable")]
        return list(dict.fromkeys([*exact.tolist(), *_best(concepts, fame, limit)]))[:limit]

    def matching(self, prefix: str) -> ConceptNumbers:
        """All the concepts that `complete` could give, in the order of their numbers."""
        concepts = np.sort(self._tables["completion.concepts"][self._starting(_typed(prefix))])
        return concepts[run_starts(concepts)]

    def exactly(self, name: str) -> ConceptNumbers:
        """The senses that may be shown for a whole name. One letter, or two in lower case, are only a start."""
        if len(name) < (2 if name.isupper() else 3):
            return self.senses.values[:0]
        senses = self.senses_of(name)
        shown = self._tables["completion.concepts"][self._starting(_typed(f"{name} ") + b"\n")]
        return senses.compress((senses[:, None] == shown).any(axis=1))

    def _starting(self, start: bytes) -> slice | Integers:
        """The rows of the completion tables whose text starts with these bytes."""
        if not start:
            return slice(0)
        positions, text = self._tables["completion.positions"], self._tables["completion.text"]
        head = (start[:KEY_BYTES],)
        read = partial(struct.Struct(f"{len(head[0])}s").unpack_from, text.data)
        low = bisect_left(positions.data, head, key=read)
        high = bisect_right(positions.data, head, low, key=read)
        if len(start) <= KEY_BYTES:
            return slice(low, high)
        rows, place = np.arange(low, high), KEY_BYTES
        while len(rows) > _FEW_ROWS and place < len(start):
            rows = rows[text.take(positions[rows] + np.int64(place), mode="clip") == start[place]]
            place += 1
        if place < len(start):
            whole = text.data
            return rows.compress([whole[at : at + len(start)] == start for at in positions[rows].tolist()])
        return rows


def _typed(prefix: str) -> bytes:
    """A prefix as names are folded. A space at its end asks for a whole word."""
    words = " ".join(name_words(prefix))
    return (words + " " if words and prefix[-1].isspace() else words).encode(errors="replace")


def _best(concepts: ConceptNumbers, fame: Integers | Floats, limit: int) -> list[int]:
    """The `limit` most famous distinct concepts, or more, without sorting the many that are far behind."""
    wanted = 4 * max(limit, 1)
    while True:
        # At least `wanted` values reach a bar that is set by a sample.
        sample = fame[:: max(1, len(fame) // (wanted * 256))]
        bar = np.partition(sample, -wanted)[-wanted] if len(sample) > wanted else -np.inf
        top = np.flatnonzero(fame >= bar)
        best = list(dict.fromkeys(concepts[top[np.argsort(-fame[top], kind="stable")][:wanted]].tolist()))
        if len(best) >= limit or wanted >= len(fame):
            return best
        wanted *= 8
