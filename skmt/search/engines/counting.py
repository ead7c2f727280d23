"""Facets and overlaps, counted from masks of the matching documents and a sparse table of documents by terms."""

from collections.abc import Iterable, Sequence

import numpy as np
import xxhash

from ontology.store.tables import Array, Ragged, Tables, run_starts, spans
from skmt.search.batch import Column
from skmt.search.engines.arrays import Dictionary
from skmt.search.engines.engine import Counts, most_frequent


class FacetField(Dictionary):
    def __init__(self, tables: Tables, field: str) -> None:
        super().__init__(tables, field)
        self._codes, self.hashes, self._by_hash, self._sorted_hashes = (
            tables[f"{field}.{name}"] for name in ("codes", "hashes", "by_hash", "sorted_hashes")
        )

    @staticmethod
    def further_tables(terms: list[bytes], codes: Array) -> dict[str, Array]:
        """Hashes tell which terms of different segments are the same."""
        hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, terms), np.uint64)
        order = np.argsort(hashes).astype(np.uint32)
        return {"codes": codes, "hashes": hashes, "by_hash": order, "sorted_hashes": hashes[order]}

    def column(self) -> Column:
        terms = self.terms_in(slice(0, len(self.frequencies)))
        return Column(terms, Ragged(self.starts.astype(np.int64), self._codes))

    def counts(self, chosen: Array) -> Array:
        """For each term, how many of the documents in a mask have it."""
        if 2 * np.count_nonzero(chosen) > len(chosen):
            return self.frequencies - self.counts(~chosen)
        rows = np.flatnonzero(chosen)
        starts = self.starts[rows].astype(np.int64)
        codes = self._codes.take(spans(starts, self.starts[rows + 1] - starts))
        return np.bincount(codes, minlength=len(self.frequencies))

    def places_of(self, hashes: Array) -> tuple[Array, Array]:
        """Which of these hashes the segment has, and the places of their terms."""
        near = self._sorted_hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        which = np.flatnonzero(self._sorted_hashes[near] == hashes)
        return which, self._by_hash[near[which]]


def count_facet(segments: Sequence[FacetField], masks: Sequence[Array], limit: int) -> Counts:
    counted = [
        (each, each.counts(mask)) for each, mask in zip(segments, masks, strict=True) if len(each.hashes) and mask.any()
    ]
    if not counted:
        return []
    # The best terms of one segment set a bar. A term that reaches it in all has its share of that in some segment.
    bar = max(_bar(counts, limit) for _, counts in counted)
    hashes = np.sort(np.concatenate([each.hashes[counts >= -(-bar // len(counted))] for each, counts in counted]))
    hashes = hashes[run_starts(hashes)]
    totals, located = np.zeros(len(hashes), np.int64), [each.places_of(hashes) for each, _ in counted]
    for (_, counts), (which, places) in zip(counted, located, strict=True):
        totals[which] += counts[places]
    bar = _bar(totals, limit)
    found: dict[int, tuple[str, int]] = {}
    for (each, _), (which, places) in zip(counted, located, strict=True):
        # A segment's terms are sorted, so of those that tie for the last place only its first can win.
        tied = np.flatnonzero(totals[which] == bar)
        best = np.append(np.flatnonzero(totals[which] > bar), tied[np.argsort(places[tied])[:limit]])
        for key, place, total in zip(
            *(array.tolist() for array in (which[best], places[best], totals[which[best]])), strict=True
        ):
            if key not in found:
                found[key] = each.terms[place], total
    return most_frequent(list(found.values()), limit)


def _bar(counts: Array, limit: int) -> int:
    """The count that the last of the best `limit` has."""
    repeated = counts[np.flatnonzero(counts > 1)]
    return int(np.sort(repeated.astype(np.int32))[-limit]) if len(repeated) >= limit else 1


def count_overlaps(masks: Iterable[Array], within: Array) -> dict[int, int]:
    combinations = np.zeros(len(within), np.int64)
    for bit, mask in enumerate(masks):
        combinations |= mask << bit
    counts = np.bincount(combinations[within]).tolist()
    return {combination: count for combination, count in enumerate(counts) if combination and count}
