"""The array structures of a compiled ontology: ragged tables, strings and hash indexes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontology.arrays.types import Hashes, Integers, Mask, Numbers, Stored

Tables = Mapping[str, Stored]

_FEW = 64
"""Hashes that are found sooner by bisection than by steps from the directory."""


def spans(starts: Integers, lengths: Integers) -> NDArray[np.int64]:
    """The positions of several ranges, one range after another."""
    ends = lengths.cumsum(dtype=np.int64)
    shifts: NDArray[np.int64] = (starts - (ends - lengths)).repeat(lengths)
    return shifts + np.arange(ends[-1] if len(ends) else 0)


def offsets_of(owners: Integers, size: int) -> NDArray[np.int64]:
    """Where each row starts, once values are ordered by their owners."""
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=size))])


def run_starts(ordered: Numbers) -> Mask:
    """Mark the first of each run of equal values."""
    starts = np.empty(len(ordered), bool)
    starts[:1], starts[1:] = True, ordered[1:] != ordered[:-1]
    return starts


def first_of_pairs(left: Integers, right: Integers) -> NDArray[np.int64]:
    """Where each distinct pair of 32-bit numbers first stands, in the original order."""
    keys = left.astype(np.int64) << 32 | right
    order = np.argsort(keys, kind="stable")
    return np.sort(order[run_starts(keys[order])])


@dataclass(frozen=True, slots=True)
class Ragged:
    """Rows of different lengths: row n is `values[offsets[n] : offsets[n + 1]]`."""

    offsets: Integers
    values: Stored

    @classmethod
    def stored(cls, tables: Tables, name: str) -> Self:
        return cls(tables[f"{name}.offsets"], tables[f"{name}.values"])

    @classmethod
    def grouped(cls, owners: Integers, values: Stored, size: int) -> Self:
        """Put each value in its owner's row, keeping their order."""
        return cls(offsets_of(owners, size), values[np.argsort(owners, kind="stable")])

    def tables(self, name: str) -> dict[str, Stored]:
        return {f"{name}.offsets": self.offsets, f"{name}.values": self.values}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: SupportsIndex) -> Stored:
        return self.values[self.span(row)]

    def span(self, row: SupportsIndex) -> slice:
        """Where a row stands in `values` and in any array parallel to it."""
        return slice(self.offsets[row], self.offsets[row.__index__() + 1])

    def owners(self) -> NDArray[np.int32]:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def locate(self, rows: ArrayLike) -> tuple[Integers, Integers]:
        """For all the values of these rows: which of `rows` each belongs to, and its position in `values`."""
        numbers = np.asarray(rows, np.int64)
        starts = self.offsets[numbers]
        lengths = self.offsets[numbers + 1] - starts
        return np.arange(len(numbers)).repeat(lengths), spans(starts, lengths)

    def gather(self, rows: ArrayLike) -> tuple[Integers, Stored]:
        """For all the values of these rows: which of `rows` each belongs to, and the value."""
        owners, positions = self.locate(rows)
        return owners, self.values[positions]


class Strings:
    """A ragged table of UTF-8 bytes, read as text."""

    def __init__(self, tables: Tables, name: str) -> None:
        self._offsets = tables[f"{name}.offsets"].data
        self._bytes = tables[f"{name}.values"].data

    def __getitem__(self, row: SupportsIndex) -> str:
        return str(self._bytes[self._offsets[row] : self._offsets[row.__index__() + 1]], "utf-8")

    def take(self, rows: Integers) -> list[str]:
        offsets, data = np.asarray(self._offsets), self._bytes
        bounds = zip(offsets.take(rows).tolist(), offsets[1:].take(rows).tolist(), strict=True)
        return [data[start:end].tobytes().decode() for start, end in bounds]


class HashIndex:
    """Sorted 64-bit hashes with a directory of their leading bits, so a look-up costs about two memory reads."""

    def __init__(self, tables: Tables, name: str) -> None:
        self._hashes, self._directory = tables[f"{name}.hashes"], tables[f"{name}.directory"]
        self._shift = np.uint64(65 - len(self._directory).bit_length())

    @staticmethod
    def tables(name: str, ordered: Hashes) -> dict[str, Stored]:
        bits = max(len(ordered).bit_length(), 1)
        buckets = (ordered >> np.uint64(64 - bits)).astype(np.int64)
        return {
            # The greatest hash closes the list, so that every scan ends.
            f"{name}.hashes": np.append(ordered, np.uint64(2**64 - 1)),
            f"{name}.directory": offsets_of(buckets, 1 << bits)[:-1].astype(np.int32),
        }

    def find(self, hashes: ArrayLike) -> NDArray[np.int32]:
        """The place of each hash, or -1."""
        wanted = np.array(hashes, np.uint64, copy=None, ndmin=1)
        places = self._hashes.searchsorted(wanted).astype(np.int32) if len(wanted) <= _FEW else self._step(wanted)
        found = self._hashes.take(places)
        known: NDArray[np.int32] = (places + 1) * ((found == wanted) & (places < len(self._hashes) - 1)) - 1
        return known

    def _step(self, wanted: Hashes) -> Integers:
        """The place of the first hash that is not below each."""
        places = self._directory.take((wanted >> self._shift).view(np.int64))
        behind = (self._hashes.take(places) < wanted).nonzero()[0]
        while len(behind) > _FEW:
            places[behind] = further = places[behind] + 1
            behind = behind.compress(self._hashes.take(further) < wanted[behind])
        places[behind] = self._hashes.searchsorted(wanted[behind])
        return places

    def find_one(self, wanted: int) -> int | None:
        hashes = self._hashes.data
        place = int(self._directory[wanted >> int(self._shift)])
        while hashes[place] < wanted:
            place += 1
        return place if hashes[place] == wanted and place < len(hashes) - 1 else None
