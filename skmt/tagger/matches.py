"""The mentions of a batch: first with all the senses that each might have, then with the one chosen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from ontology.arrays.segments import counts_between
from ontology.arrays.tables import Ragged, offsets_of, run_starts, spans
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Mask, Numbers, TokenIds
from ontology.store.lexicon import Lexicon


class Columns:
    """For a data class with slots, whose fields are arrays of one length."""

    __slots__: ClassVar[tuple[str, ...]] = ()

    def __getitem__(self, which: Mask | Integers | slice) -> Self:
        if not isinstance(which, slice) and which.dtype == bool:
            which = which.nonzero()[0]  # Once, and not for each array.
        return type(self)(*[getattr(self, name)[which] for name in self.__slots__])

    @classmethod
    def of_all(cls, parts: Sequence[Self]) -> Self:
        return cls(*[np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__])


@dataclass(frozen=True, slots=True, eq=False)
class Matches(Columns):
    """Ranges of tokens that the lexicon knows. Every array has the shape (matches,)."""

    firsts: TokenIds
    ends: TokenIds
    """The first token, and the one after the last."""
    exact: Integers
    singular: Integers
    """The lexicon's phrase for the words as they stand and with the last one made singular, or -1."""
    start_offsets: Integers
    end_offsets: Integers
    """Into `Words.text`."""
    name_lengths: Integers
    """How many words the phrase has. "Exxon Corp" may match a name of one, and "Obama" stand for one of two."""

    def __len__(self) -> int:
        return len(self.firsts)

    def joined(self, others: Self) -> Self:
        return self.of_all([self, others]) if len(others) else self

    @property
    def phrases(self) -> Integers:
        """One number for a phrase and its plural."""
        return np.where(self.singular >= 0, self.singular, self.exact)


def longest_first(matches: Matches, favoured: Integers, size: int) -> Mask:
    """Mark matches that do not overlap. The longer wins, then the more favoured (0 to 3), then the right one."""
    lengths = matches.ends - matches.firsts
    priorities = (4 * lengths + favoured) * size + matches.firsts
    chosen, taken = np.zeros(len(matches), bool), np.zeros(size, bool)
    undecided = np.flatnonzero(lengths > 1)
    while len(undecided):
        tokens = spans(matches.firsts[undecided], lengths[undecided])
        owners = np.repeat(undecided, lengths[undecided])
        highest = np.zeros(size, np.int64)
        np.maximum.at(highest, tokens, priorities[owners])
        beaten = np.bincount(owners, highest[tokens] > priorities[owners], len(matches)) > 0
        chosen[undecided[~beaten[undecided]]] = True
        taken[tokens[chosen[owners]]] = True
        undecided = undecided[counts_between(taken, matches.firsts[undecided], matches.ends[undecided]) == 0]
    marks: Mask = chosen | ((lengths == 1) & ~taken[matches.firsts])
    return marks


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    """Each match has at least one sense. The arrays have the shape (candidates,)."""

    matches: Matches
    owners: Integers
    """The match that the sense belongs to: 0, 1, 2... in order."""
    senses: Integers
    """Positions in the lexicon's tables of senses: `counts`, `ranks`, `cases` and so on."""
    concepts: ConceptNumbers
    plural: Mask
    """Whether the sense is of the singular of what is written."""

    @classmethod
    def of(cls, matches: Matches, lexicon: Lexicon) -> Self:
        phrases = np.column_stack([matches.singular, matches.exact]).ravel()
        present = np.flatnonzero(phrases >= 0)
        rows, senses = lexicon.senses.locate(phrases[present])
        slots = present[rows]
        return cls(matches, slots >> 1, senses, lexicon.senses.values[senses], slots & 1 == 0)

    def keep(self, wanted: Mask) -> Self:
        """Only the marked senses, and only the matches that still have one."""
        kept = np.flatnonzero(wanted)
        owners = self.owners[kept]
        starts = run_starts(owners)
        matches = self.matches[owners.compress(starts)]
        return type(self)(matches, np.cumsum(starts) - 1, self.senses[kept], self.concepts[kept], self.plural[kept])

    def lent_to(self, matches: Matches, lenders: Integers) -> Self:
        """Other matches, each with the senses of one of these."""
        owners, rows = Ragged(offsets_of(self.owners, len(self.matches)), self.senses).locate(lenders)
        return type(self)(matches, owners, self.senses[rows], self.concepts[rows], self.plural[rows])

    def merged(self, others: Self) -> Self:
        """Both sets of matches, in text order."""
        if not len(others.matches):
            return self
        both = type(self)(
            self.matches.joined(others.matches),
            np.concatenate([self.owners, others.owners + len(self.matches)]),
            *[np.concatenate([getattr(self, name), getattr(others, name)]) for name in self.__slots__[2:]],
        )
        order = np.argsort(both.matches.firsts, kind="stable")
        return both.lent_to(both.matches[order], order)

    def any(self, marks: Mask) -> Mask:
        """Shape (matches,): whether any of the match's senses is marked."""
        found = np.zeros(len(self.matches), bool)
        found[self.owners.compress(marks)] = True
        return found


@dataclass(frozen=True, slots=True, eq=False)
class Scoring:
    """What an algorithm makes of the candidates. The arrays have the shape (candidates,)."""

    probabilities: Floats
    """A match's add up to 1, or to less if it may mean something that the ontology lacks."""
    evidence: Sequence[tuple[Mask, Mapping[str, Numbers]]]
    """Marks on some of the candidates, with what each feature added to their scores."""

    def of_feature(self, name: str) -> Floats:
        """What the first feature of this name added, or 0 for the candidates that it says nothing of."""
        added = np.zeros(len(self.probabilities), np.float32)
        for marks, features in self.evidence:
            if name in features:
                added[marks] = features[name]
                break
        return added

    def by_kind(self) -> dict[str, Floats]:
        """What each kind of evidence added. A feature's kind is its name up to any colon."""
        sums: dict[str, Floats] = defaultdict(lambda: np.zeros(len(self.probabilities), np.float32))
        for marks, features in self.evidence:
            for name, values in features.items():
                sums[name.partition(":")[0]][marks] += values
        return sums


@dataclass(frozen=True, slots=True, eq=False)
class Mentions:
    """Matches with their chosen senses, in text order. The arrays have the shape (mentions,)."""

    matches: Matches
    documents: Integers
    concepts: ConceptNumbers
    scores: Floats

    def keep(self, wanted: Mask) -> Self:
        kept = np.flatnonzero(wanted)
        return type(self)(self.matches[kept], self.documents[kept], self.concepts[kept], self.scores[kept])
