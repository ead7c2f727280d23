"""Searching the Whoosh index: Whoosh's queries select the documents, and arrays score and count them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from whoosh import matching, query
from whoosh.reading import SegmentReader
from whoosh.searching import Searcher

from ontology.arrays.types import Floats, Integers, Item, Mask
from skmt.search import conditions as c
from skmt.search.engines.arrays import verify_segment
from skmt.search.engines.batch import offsets_from
from skmt.search.engines.counting import BitmapReader, count_facets, count_overlaps
from skmt.search.engines.engine import Counts, Found
from skmt.search.engines.whoosh.codec import Storage, live_rows, read_contents
from skmt.search.engines.whoosh.segment import SegmentArrays
from skmt.search.results import Sort


class _Rows(query.Query):  # type: ignore[misc]
    """Documents that arrays have found faster than Whoosh would, as for a phrase."""

    def __init__(self, rows: Integers) -> None:
        self._rows = rows

    def estimate_size(self, ixreader: SegmentReader) -> int:
        return len(self._rows)

    def matcher(self, searcher: Searcher, context: Any = None) -> matching.Matcher:
        return matching.ListMatcher(self._rows.tolist())


# All the matches are needed, for the facets. Whoosh lists an intersection's through sets, but steps through the others.
class _Union(matching.UnionMatcher):  # type: ignore[misc]
    def all_ids(self) -> Iterator[int]:
        return iter({*self.a.all_ids(), *self.b.all_ids()})


class _Intersection(matching.IntersectionMatcher):  # type: ignore[misc]
    def _find_first(self) -> None:
        """Listing all the matches needs no first one."""


class _Or(query.Or):  # type: ignore[misc]
    def _matcher(self, subs: list[query.Query], searcher: Searcher, context: Any) -> matching.Matcher:
        return self._tree_matcher(subs, _Union, searcher, context, None)


class _And(query.And):  # type: ignore[misc]
    def _matcher(self, subs: list[query.Query], searcher: Searcher, context: Any) -> matching.Matcher:
        return self._tree_matcher(subs, _Intersection, searcher, context, None)


class _SegmentPart:
    """One segment."""

    def __init__(self, arrays: SegmentArrays, searcher: Searcher, live: Mask) -> None:
        self.arrays, self._searcher, self._live = arrays, searcher, live

    def matches(self, condition: c.Condition) -> Mask:
        """A mask of the documents."""
        mask = np.zeros(len(self.arrays), bool)
        mask[np.fromiter(self._searcher.docs_for_query(self._query(condition)), np.int64)] = True
        return mask & self._live

    def _query(self, condition: c.Condition) -> query.Query:
        match condition:
            case c.Term(field, value):
                return query.Term(field, value)
            case c.AllOf(parts):
                return _And(list(map(self._query, parts))) if parts else _Rows(np.arange(len(self.arrays)))
            case c.AnyOf(parts):
                return _Or(list(map(self._query, parts)))
            case c.Not(part):
                return _Rows(np.flatnonzero(~self.matches(part)))
            case c.Preferring(required):
                return self._query(required)
        return _Rows(self.arrays.postings(condition)[0])


class WhooshReader(BitmapReader):
    """Arrays here have a value for each document of each segment, deleted or not."""

    def __init__(self, folder: Path) -> None:
        storage = Storage(folder)
        contents = read_contents(storage)
        self._parts = [
            _SegmentPart(storage.arrays(each), Searcher(SegmentReader(storage, contents.schema, each)), live_rows(each))
            for each in contents.segments
        ]
        self._starts = offsets_from(len(part.arrays) for part in self._parts)
        self._ids, self._dates = (
            _joined([part.arrays.numbers[name] for part in self._parts]) for name in (c.ID, c.DATE)
        )
        # One page asks about the same documents several times.
        self._matches: Callable[[c.Condition], Mask] = lru_cache(32)(self._find)
        self._bitmap = lru_cache(1024)(self._find_bitmap)

    def search(self, condition: c.Condition, limit: int, sort: Sort) -> Found:
        rows = np.flatnonzero(self._matches(condition))
        scores = np.zeros(len(self._ids))
        if sort == "relevance":
            self._score(condition, scores)
            keys = -scores[rows]
        else:
            keys = np.where(self._dates[rows] > 0, self._dates[rows] * (1 if sort == "oldest" else -1), c.GREATEST)
        near = np.flatnonzero(keys <= np.partition(keys, limit)[limit]) if limit < len(keys) else np.arange(len(keys))
        best = rows[near[np.lexsort((self._ids[rows[near]], keys[near]))[:limit]]]
        return Found(len(rows), self._ids[best].tolist(), scores[best].tolist())

    def count(self, condition: c.Condition) -> int:
        return int(np.count_nonzero(self._matches(condition)))

    def facets(self, condition: c.Condition, limits: Mapping[str, int]) -> dict[str, Counts]:
        mask = self._matches(condition)
        masks = [mask[start:end] for start, end in pairwise(self._starts)]
        return count_facets([part.arrays.facets for part in self._parts], masks, limits)

    def overlaps(self, conditions: Sequence[c.Condition], within: c.Condition) -> dict[int, int]:
        return count_overlaps(map(self._matches, conditions), self._matches(within))

    def frequency(self, field: str, term: str) -> int:
        return sum(part.arrays.fields[field].frequency(term) for part in self._parts)

    def vocabulary(self, field: str, prefix: str, within: c.Condition = c.EVERYTHING) -> Counts:
        totals: Counter[str] = Counter()
        mask = None if within == c.EVERYTHING else self._matches(within)
        for part, (start, end) in zip(self._parts, pairwise(self._starts), strict=True):
            stored = part.arrays.fields[field]
            places = stored.starting(prefix)
            frequencies = stored.frequencies[places] if mask is None else stored.counted(places, mask[start:end])
            totals.update(dict(zip(stored.terms_in(places), frequencies.tolist(), strict=True)))
        return list((totals if mask is None else +totals).items())

    def verify(self) -> None:
        for part in self._parts:
            verify_segment(part.arrays.compiled)

    def _find_bitmap(self, condition: c.Condition) -> NDArray[np.uint8]:
        """A page asks for the terms of dozens of entities, which the arrays list far faster than Whoosh would."""
        parts = condition.parts if isinstance(condition, c.AnyOf) else (condition,)
        if len(terms := [each for each in parts if isinstance(each, c.Term)]) < len(parts):
            return np.packbits(self._matches(condition))
        mask = np.zeros(len(self._ids), bool)
        for part, start in zip(self._parts, self._starts, strict=False):
            for term in terms:
                mask[start + part.arrays.fields[term.field].rows_of(term.value)] = True
        return np.packbits(mask & self._matches(c.EVERYTHING))

    def _find(self, condition: c.Condition) -> Mask:
        if isinstance(condition, c.AllOf) and any(isinstance(part, c.Not | c.AnyOf) for part in condition.parts):
            # Such parts are the costly ones, and the queries for a word's senses have them in common.
            return reduce(np.logical_and, map(self._matches, condition.parts))
        if isinstance(condition, c.Not):
            return self._matches(c.EVERYTHING) & ~self._matches(condition.part)
        return _joined([part.matches(condition) for part in self._parts]).astype(bool)

    def _score(self, condition: c.Condition, scores: Floats) -> None:
        """Add each leaf's score to the documents that have it."""
        match condition:
            case c.AllOf(parts) | c.AnyOf(parts):
                for part in parts:
                    self._score(part, scores)
            case c.Preferring(required, preferred):
                self._score(c.AllOf((required, *preferred)), scores)
            case c.Concepts():
                rows, levels = self._postings(condition)
                scores[rows] += condition.boost / c.LEVELS * levels
            case c.Term(field) | c.Phrase(field) if field in c.RANKED_FIELDS:
                rows, counts = self._postings(condition)
                if len(rows):
                    frequencies = (
                        [len(rows)]
                        if isinstance(condition, c.Term)
                        else [self.frequency(field, value) for value in condition.values]
                    )
                    idf = sum(c.rarity(each, len(scores)) for each in frequencies)
                    lengths = _joined([part.arrays.fields[field].lengths for part in self._parts])
                    weights = c.saturated(counts, lengths[rows] / lengths.mean())
                    scores[rows] += condition.boost * idf * c.GREATEST_SCORE * weights

    def _postings(self, leaf: c.Leaf) -> tuple[Integers, Integers]:
        found = [part.arrays.postings(leaf) for part in self._parts]
        rows = [rows + start for (rows, _), start in zip(found, self._starts, strict=False)]
        return _joined(rows), _joined([counts for _, counts in found])


def _joined(arrays: list[NDArray[Item]]) -> NDArray[Item]:
    return np.concatenate(arrays) if arrays else np.zeros(0, np.int64)
