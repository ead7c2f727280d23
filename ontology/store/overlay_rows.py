"""A large ragged table with a few values added, read without copying it."""

from functools import cached_property
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ontology.arrays.tables import Ragged, offsets_of, spans
from ontology.arrays.types import Integers, Stored


class AddedRows(Ragged):
    """Each row is that of `base`, if it has one, and then the added values."""

    _base: Ragged
    _size: int
    _owners: Integers
    """The row of each added value, in order."""
    _added: Stored

    def __init__(self, base: Ragged, size: int, owners: Integers, added: Stored) -> None:
        vars(self).update(_base=base, _size=size, _owners=owners, _added=added)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, row: SupportsIndex) -> Stored:
        start, end = self._owners.searchsorted(np.array([row, row.__index__() + 1], self._owners.dtype))
        if row.__index__() >= len(self._base):
            return self._added[start:end]
        return np.concatenate([self._base[row], self._added[start:end]]) if end > start else self._base[row]

    def gather(self, rows: ArrayLike) -> tuple[Integers, Stored]:
        numbers = np.asarray(rows, self._owners.dtype)
        in_base = np.flatnonzero(numbers < len(self._base))
        which, values = self._base.gather(numbers[in_base])
        starts = self._owners.searchsorted(numbers)
        lengths = self._owners.searchsorted(numbers, "right") - starts
        owners = np.concatenate([in_base[which], np.arange(len(numbers)).repeat(lengths)])
        order = np.argsort(owners, kind="stable")
        return owners[order], np.concatenate([values, self._added[spans(starts, lengths)]])[order]

    # The whole arrays are copies, so each is made only if it is asked for.

    @cached_property
    def offsets(self) -> Integers:
        base = self._base.offsets
        return np.pad(base, (0, self._size + 1 - len(base)), "edge") + offsets_of(self._owners, self._size)

    @cached_property
    def values(self) -> Stored:
        return np.insert(self._base.values, self._base.offsets.take(self._owners + 1, mode="clip"), self._added)
