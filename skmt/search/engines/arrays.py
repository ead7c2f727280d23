"""What the two local engines keep in memory-mapped arrays: dictionaries of terms, in segments that are merged."""

from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np
import xxhash

from ontology.arrays.container import Compiled, open_compiled
from ontology.arrays.tables import Ragged, Strings, Tables
from ontology.arrays.types import Integers, Stored
from skmt.catalog.projection import DamagedProjectionError
from skmt.search.engines.batch import Column, offsets_from, renumbered

DAMAGED = "A file of the search index is missing or damaged."
_LANDMARKS, _FEW_LOOKUPS = 2048, 30
_FEW_TERMS = 40
TERMS_IN_MEMORY = 8_000_000
"""How many a writer gathers before it makes a segment of them."""

_MOST_SEGMENTS = 6
_Segment = TypeVar("_Segment")


def open_segment(folder: Path) -> Compiled:
    if (compiled := open_compiled(folder)) is None:
        raise DamagedProjectionError(DAMAGED)
    return compiled


def verify_segment(compiled: Compiled) -> None:
    """Read every byte, which opening does only if the file's time or size has changed."""
    memory = next(iter(compiled.tables.values())).base
    if not isinstance(memory, memoryview) or xxhash.xxh3_64_hexdigest(memory) != compiled.digest:
        raise DamagedProjectionError(DAMAGED)


def worth_merging(sizes: Mapping[_Segment, tuple[int, int]], large: int = TERMS_IN_MEMORY) -> list[_Segment]:
    """Given how many terms each segment has in live documents and in all: those with many deleted ones and, when
    there are too many segments, the smallest of similar size. Large ones stay, which bounds a merge's memory."""
    chosen = [segment for segment, (live, stored) in sizes.items() if 3 * live < 2 * stored]
    small = [segment for segment, (live, _) in sizes.items() if segment not in chosen and live < large]
    if len(small) >= _MOST_SEGMENTS:
        gathered = 0
        for place, segment in enumerate(sorted(small, key=sizes.__getitem__)):
            if place >= 2 and sizes[segment][0] > 2 * gathered:
                break
            chosen.append(segment)
            gathered += sizes[segment][0]
    return chosen


def sorted_terms(column: Column) -> tuple[list[bytes], Ragged]:
    """The terms that are in use, in order, and the column's codes as places among them."""
    used, codes = renumbered(column.codes.values)
    encoded = list(map(str.encode, map(column.terms.__getitem__, used.tolist())))
    order = sorted(range(len(encoded)), key=encoded.__getitem__)
    ranks = np.empty(len(order), np.uint16 if len(order) <= 1 << 16 else np.uint32)
    ranks[order] = np.arange(len(order))
    return list(map(encoded.__getitem__, order)), Ragged(column.codes.offsets, ranks.take(codes))


class Dictionary:
    """One field of a segment. Its terms stand in *slots*, document after document."""

    def __init__(self, tables: Tables, field: str) -> None:
        self.terms = Strings(tables, f"{field}.terms")
        self.starts = tables[f"{field}.starts"]
        """The first slot of each document, and the number of slots."""
        self.frequencies = tables[f"{field}.frequencies"]
        """How many documents have each term."""
        self._bounds, self._bytes = tables[f"{field}.terms.offsets"], tables[f"{field}.terms.values"]
        # Some terms are kept as strings, which spares most steps of a bisection, once that has proved worth it.
        self._stride, self._lookups = len(self) // _LANDMARKS + 1, 0
        self._landmarks: list[str] = []

    @staticmethod
    def tables(terms: list[bytes], codes: Ragged, frequencies: Integers) -> dict[str, Stored]:
        return {
            "terms.offsets": offsets_from(map(len, terms)),
            "terms.values": np.frombuffer(b"".join(terms), np.uint8),
            "starts": codes.offsets.astype(np.uint32),
            "frequencies": frequencies.astype(np.uint32),
        }

    def __len__(self) -> int:
        return len(self.frequencies)

    def place(self, term: str) -> int:
        """Where a term is, or would be, among the sorted terms."""
        size = len(self)
        if not (landmarks := self._landmarks):
            self._lookups += 1
            if self._lookups == _FEW_LOOKUPS:
                self._landmarks = self.terms.take(np.arange(0, size, self._stride))
            return bisect_left(range(size), term, key=self.terms.__getitem__)
        end = bisect_left(landmarks, term) * self._stride
        return bisect_left(range(size), term, max(end - self._stride, 0), min(end, size), key=self.terms.__getitem__)

    def starting(self, prefix: str) -> slice:
        start, beyond = self.place(prefix), prefix + "\U0010ffff"
        near = start + _FEW_TERMS
        end = near if near < len(self) and self.terms[near] >= beyond else len(self)
        return slice(start, bisect_left(range(len(self)), beyond, start, end, key=self.terms.__getitem__))

    def terms_in(self, places: slice) -> list[str]:
        if places.stop - places.start < _FEW_TERMS:
            return list(map(self.terms.__getitem__, range(places.start, places.stop)))
        bounds = self._bounds[places.start : places.stop + 1]
        # No UTF-8 text has this byte, so one call can decode all the terms.
        separated = np.insert(self._bytes[bounds[0] : bounds[-1]], bounds[1:] - bounds[0], 0xFF)
        return separated.tobytes().decode(errors="surrogateescape").split("\udcff")[:-1]
