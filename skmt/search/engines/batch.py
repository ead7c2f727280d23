"""Documents as engines take them in: for each field, the terms of many documents in a few arrays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise

import numpy as np
from msgspec import Struct

from ontology.arrays.tables import Ragged
from ontology.arrays.types import Integers, Mask
from skmt.search.conditions import LEVELS


def numbered(lists: Iterable[Iterable[str]]) -> tuple[list[str], Integers]:
    """The distinct values of these lists, and the place among them of each value in turn."""
    places: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, chain.from_iterable(lists)), np.int32)
    return list(places), codes


def renumbered(numbers: Integers) -> tuple[Integers, Integers]:
    """Like `np.unique` with its inverse, without the sorting."""
    present = np.zeros(numbers.max(initial=0) + 1, bool)
    present[numbers] = True
    distinct = np.flatnonzero(present)
    places = np.empty(len(present), np.int32)
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(numbers)


def offsets_from(lengths: Iterable[int]) -> Integers:
    return np.cumsum([0, *lengths], dtype=np.int64)


def graded(concept: str, level: int) -> str:
    return f"{concept}|{level}"


class Column(Struct, frozen=True):
    """One field. Only in the sequence fields can a document have a term twice."""

    terms: Sequence[str]
    codes: Ragged
    """For each document, the places of its terms in `terms`."""
    levels: Integers | None = None
    """In the concept fields, parallel to `codes.values`."""

    @staticmethod
    def of(rows: Sequence[Sequence[str]]) -> "Column":
        terms, codes = numbered(rows)
        return Column(terms, Ragged(offsets_from(map(len, rows)), codes))

    @staticmethod
    def joined(columns: Sequence["Column"]) -> "Column":
        terms, places = numbered(column.terms for column in columns)
        starts = offsets_from(len(column.terms) for column in columns)
        codes = [places[start:].take(column.codes.values) for start, column in zip(starts, columns, strict=False)]
        lengths = np.concatenate([[0], *(np.diff(column.codes.offsets) for column in columns)])
        levels = [column.levels for column in columns if column.levels is not None]
        return Column(
            terms, Ragged(lengths.cumsum(), np.concatenate(codes)), np.concatenate(levels) if levels else None
        )

    def only(self, kept: Mask) -> "Column":
        lengths = np.diff(self.codes.offsets)
        slots = np.repeat(kept, lengths)
        codes = Ragged(np.append(0, lengths[kept].cumsum()), self.codes.values[slots])
        return Column(self.terms, codes, None if self.levels is None else self.levels[slots])

    def with_levels(self) -> "Column":
        """For engines that keep no weight with a posting: a concept has a term for each level."""
        if self.levels is None:
            return self
        pairs, codes = renumbered(self.codes.values * np.int64(LEVELS + 1) + self.levels)
        places, levels = np.divmod(pairs, LEVELS + 1)
        endings = np.array([graded("", level) for level in range(LEVELS + 1)], object)
        terms = np.array(self.terms, object).take(places) + endings.take(levels)
        return Column(terms.tolist(), Ragged(self.codes.offsets, codes))

    def rows(self) -> Iterator[list[str]]:
        """Each document's terms."""
        running = np.array(self.terms, object).take(self.codes.values).tolist()
        return (running[start:end] for start, end in pairwise(self.codes.offsets.tolist()))


class Batch(Struct, frozen=True):
    columns: Mapping[str, Column]
    """One for each of `conditions.TERM_FIELDS`."""
    numbers: Mapping[str, Integers]
    """One for each of `conditions.NUMBER_FIELDS`, with a value for each document."""

    @property
    def size(self) -> int:
        return sum(len(column.codes.values) for column in self.columns.values())

    @staticmethod
    def joined(batches: Sequence["Batch"]) -> "Batch":
        if len(batches) == 1:
            return batches[0]
        return Batch(
            {field: Column.joined([batch.columns[field] for batch in batches]) for field in batches[0].columns},
            {field: np.concatenate([batch.numbers[field] for batch in batches]) for field in batches[0].numbers},
        )

    def only(self, kept: Mask) -> "Batch":
        """The documents at which a mask is true."""
        if kept.all():
            return self
        return Batch(
            {field: column.only(kept) for field, column in self.columns.items()},
            {field: values[kept] for field, values in self.numbers.items()},
        )
