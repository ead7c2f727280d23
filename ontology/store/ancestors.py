"""Each concept's ancestors. Concepts with the same parent share one list, and most have only one parent."""

from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ontology.arrays.tables import Ragged, Tables, offsets_of
from ontology.arrays.types import ConceptNumbers, Integers, Stored


class Ancestors:
    """Reads like a `Ragged` table. A list has the nearest first, and not the concept itself."""

    def __init__(self, rows: Integers, lists: Ragged, distances: Integers) -> None:
        self.rows, self.lists, self.values = rows, lists, lists.values
        """`rows` has each concept's row of `lists`."""
        self.distances = distances
        """Parallel to `values`: the least number of steps up, from 1."""
        self._rows, self._offsets = rows.data, lists.offsets.data  # These give one number sooner than arrays do.

    @classmethod
    def stored(cls, tables: Tables) -> Self:
        return cls(tables["ancestors.rows"], Ragged.stored(tables, "ancestors"), tables["ancestors.distances"])

    def tables(self) -> dict[str, Stored]:
        return self.lists.tables("ancestors") | {"ancestors.rows": self.rows, "ancestors.distances": self.distances}

    def __getitem__(self, concept: SupportsIndex) -> Stored:
        return self.values[self.span(concept)]

    def span(self, concept: SupportsIndex) -> slice:
        row = self._rows[concept]
        return slice(self._offsets[row], self._offsets[row + 1])

    def locate(self, concepts: ArrayLike) -> tuple[Integers, Integers]:
        return self.lists.locate(self.rows.take(np.asarray(concepts, np.int64)))

    def gather(self, concepts: ArrayLike) -> tuple[Integers, Stored]:
        return self.lists.gather(self.rows.take(np.asarray(concepts, np.int64)))

    def descendants(self, concept: int) -> ConceptNumbers:
        return np.flatnonzero(np.isin(self.rows, self.lists.owners()[self.values == concept]))

    def extended(self, size: int, owners: ConceptNumbers, values: ConceptNumbers, distances: Integers) -> Self:
        """For `size` concepts, with more ancestors at the end of some lists."""
        changed = np.union1d(owners, np.arange(len(self.rows), size))
        which, places = self.locate(changed[changed < len(self.rows)])
        which = np.append(which, changed.searchsorted(owners))
        order, rows = np.argsort(which, kind="stable"), np.resize(self.rows, size)
        rows[changed] = len(self.lists) + np.arange(len(changed))
        offsets = np.append(self.lists.offsets, len(self.values) + offsets_of(which, len(changed))[1:])
        values, distances = (
            np.append(old, np.append(old[places], new)[order])
            for old, new in ((self.values, values), (self.distances, distances))
        )
        return type(self)(rows, Ragged(offsets, values), distances)
