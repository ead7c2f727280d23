"""The catalogued records as a model remembers them, and which of them a new document is like."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays.segments import places_in
from ontology.arrays.types import Floats, Integers
from ontology.text.vectors import unit_rows
from skmt.analyses.classification.subjects.profiles import matrix_of
from skmt.analyses.classification.views import Bag

_MOST_FEATURES = 400
"""Of one document: the most telling."""


@dataclass(frozen=True, eq=False)
class RecordMatrix:
    """The records in one kind of unit, by TF-IDF."""

    keys: Integers
    rarities: Floats
    """Shape (keys + 1,). The last is for units that no record has."""
    offsets: Integers
    columns: Integers
    values: Floats

    @classmethod
    def of(cls, bags: Sequence[Bag]) -> Self:
        keys, counts = np.unique(np.concatenate([bag.keys for bag in bags]), return_counts=True)
        # A unit of one record counts as unknown, as it will be when that record is held out.
        keys, counts = keys[counts > 1], counts[counts > 1]
        rarities = np.log((len(bags) + 2) / np.append(counts, 1), dtype=np.float32)
        rows = _weighted(bags, keys, rarities)
        return cls(keys, rarities, rows.indptr, rows.indices.astype(np.int32), rows.data.astype(np.float16))

    @cached_property
    def _by_key(self) -> csr_array:
        shape = len(self.offsets) - 1, len(self.keys)
        return csr_array((self.values.astype(np.float32), self.columns, self.offsets), shape).T.tocsr()

    def rarity(self, keys: Integers) -> Floats:
        return self.rarities[places_in(self.keys, keys)]

    def likeness(self, bags: Sequence[Bag]) -> Floats:
        """Shape (bags, records): cosines."""
        cosines: Floats = (_weighted(bags, self.keys, self.rarities) @ self._by_key).toarray()
        return cosines


def _weighted(bags: Sequence[Bag], keys: Integers, rarities: Floats) -> csr_array:
    telling = []
    for bag in bags:
        values = bag.values * rarities[places_in(keys, bag.keys)]
        best = np.sort(np.argsort(-values, kind="stable")[:_MOST_FEATURES])
        telling.append(Bag(bag.keys[best], unit_rows(values[best].astype(np.float32))))
    return matrix_of(telling, keys)
