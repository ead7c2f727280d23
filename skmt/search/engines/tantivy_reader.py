"""Searching the Tantivy index. Queries are built from objects: its parser gets negation wrong."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
import tantivy
from tantivy import Occur, Query

from skmt.collection.projection import DamagedProjectionError
from skmt.search import conditions as c
from skmt.search.engines.engine import Counts, Found, most_frequent, overlaps_by_counting
from skmt.search.results import Sort

_LEVELS = range(1, c.LEVELS + 1)
_DAMAGED = "A file of the search index is missing or damaged."
_READ_AT_ONCE = 1 << 22


def graded(concept: str, level: int) -> str:
    return f"{concept}|{level}"


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`.
        raise DamagedProjectionError(_DAMAGED) from error


def open_index(folder: Path) -> tantivy.Index:
    with _reporting_damage():
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        # Reading every byte would slow each start, so only files touched since the last commit are checked.
        _check_files(folder, since=(folder / "meta.json").stat().st_mtime_ns)
    return index


def _check_files(folder: Path, since: int) -> None:
    """Each file ends with JSON that holds the checksum of the rest, the length of that JSON and a magic number."""
    segments = {
        each["segment_id"].replace("-", "") for each in orjson.loads((folder / "meta.json").read_bytes())["segments"]
    }
    for path in folder.iterdir():
        if path.stem in segments and (status := path.stat()).st_mtime_ns > since:
            with path.open("rb") as file:
                file.seek(-8, 2)
                footer = int.from_bytes(file.read(4), "little")
                size = file.seek(status.st_size - 8 - footer)
                expected, checksum = orjson.loads(file.read(footer))["crc"], 0
                file.seek(0)
                for start in range(0, size, _READ_AT_ONCE):
                    checksum = zlib.crc32(file.read(min(_READ_AT_ONCE, size - start)), checksum)
            if checksum != expected:
                raise DamagedProjectionError(_DAMAGED)


class TantivyReader:
    def __init__(self, folder: Path) -> None:
        index = open_index(folder)
        self._folder, self._schema, self._searcher = folder, index.schema, index.searcher()

    def search(self, condition: c.Condition, limit: int, sort: Sort) -> Found:
        query, by_date = self._query(condition), sort != "relevance"
        order = tantivy.Order.Asc if sort == "oldest" else tantivy.Order.Desc
        limit = min(limit, self._searcher.num_docs + 1)
        with _reporting_damage():
            result: Any = self._searcher.search(query, limit, True, c.DATE if by_date else None, order=order)
            hits = result.hits
            ids: Any = self._searcher.fast_field_values(c.ID, [address for _, address in hits])
        return Found(result.count, ids, [0.0 if by_date else score for score, _ in hits])

    def count(self, condition: c.Condition) -> int:
        return self._count(self._query(condition))

    def facets(self, condition: c.Condition, limits: Mapping[str, int]) -> dict[str, Counts]:
        query = self._query(condition)
        found = self._aggregate(
            query, {field: {"size": limit, "segment_size": 2 * limit + 100} for field, limit in limits.items()}
        )
        # Each segment reports only its own most frequent terms, so the sums may fall short.
        unsure = {
            field: {"size": limits[field], "include": [bucket["key"] for bucket in result["buckets"]]}
            for field, result in found.items()
            if result["doc_count_error_upper_bound"] and self._searcher.num_segments > 1
        }
        if unsure:
            found |= self._aggregate(query, unsure)
        return {
            field: most_frequent([(each["key"], each["doc_count"]) for each in found[field]["buckets"]], limit)
            for field, limit in limits.items()
        }

    def overlaps(self, conditions: Sequence[c.Condition], within: c.Condition) -> dict[int, int]:
        return overlaps_by_counting(self, conditions, within)

    def frequency(self, field: str, term: str) -> int:
        terms = [graded(term, level) for level in _LEVELS] if field in c.CONCEPT_FIELDS else [term]
        with _reporting_damage():
            return sum(self._searcher.doc_freq(field, each) for each in terms)

    def vocabulary(self, field: str, prefix: str) -> Counts:
        with _reporting_damage():
            terms = self._searcher.terms_with_prefix(field, prefix)
        if field not in c.CONCEPT_FIELDS:
            return terms
        totals: Counter[str] = Counter()
        for term, frequency in terms:
            totals[term.rpartition("|")[0]] += frequency
        return list(totals.items())

    def verify(self) -> None:
        with _reporting_damage():
            _check_files(self._folder, since=-1)

    def _count(self, query: Query) -> int:
        with _reporting_damage():
            result: Any = self._searcher.search(query, 1, True, c.ID)
        return int(result.count)

    def _aggregate(self, query: Query, requests: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
        with _reporting_damage():
            return self._searcher.aggregate(
                query, {field: {"terms": {"field": field, **request}} for field, request in requests.items()}
            )

    def _query(self, condition: c.Condition) -> Query:
        match condition:
            case c.AllOf(parts):
                clauses = [(Occur.Must, self._query(part)) for part in parts if not isinstance(part, c.Not)]
                barred = [(Occur.MustNot, self._query(part.part)) for part in parts if isinstance(part, c.Not)]
                return Query.boolean_query((clauses or [(Occur.Must, _unscored(Query.all_query()))]) + barred)
            case c.AnyOf(parts):
                return Query.boolean_query([(Occur.Should, self._query(part)) for part in parts])
            case c.Not():
                return self._query(c.AllOf((condition,)))
            case c.Preferring(required, preferred):
                optional = [(Occur.Should, self._query(part)) for part in preferred]
                return Query.boolean_query([(Occur.Must, self._query(required)), *optional])
            case c.Concepts(field, ids, boost):
                levels = [
                    Query.const_score_query(
                        self._any(field, [graded(id, level) for id in ids]), boost * level / c.LEVELS
                    )
                    for level in _LEVELS
                ]
                return Query.disjunction_max_query(levels)
            case c.Term(field) | c.Phrase(field) if field in c.RANKED_FIELDS:
                query = self._leaf(condition)
                return query if condition.boost == 1 else Query.boost_query(query, condition.boost)
        return _unscored(self._leaf(condition))

    def _leaf(self, leaf: c.Term | c.Phrase | c.Near | c.Prefix | c.Between | c.Among) -> Query:
        match leaf:
            case c.Term(field, value):
                return Query.term_query(self._schema, field, value, "freq")
            case c.Phrase(field, values):
                return Query.phrase_query(self._schema, field, list(values))
            case c.Near(field, first, second, between):
                # Its slop takes terms in the wrong order too, but counts that as two steps.
                one, other = (
                    Query.phrase_query(self._schema, field, [*pair], between)
                    for pair in [(first, second), (second, first)]
                )
                return one.or_should_match(other)
            case c.Prefix(start):
                return Query.regex_query(
                    self._schema, c.FORMS, "".join(f"\\x{{{ord(each):x}}}" for each in start) + ".*"
                )
            case c.Between(field, low, high):
                if low > high:
                    return Query.empty_query()
                return Query.range_query(self._schema, field, tantivy.FieldType.Integer, low, high)
            case c.Among(ids):
                return self._any(c.ID, ids)

    def _any(self, field: str, values: Sequence[str] | Sequence[int]) -> Query:
        if len(values) == 1:
            return Query.term_query(self._schema, field, values[0], "basic")
        return Query.term_set_query(self._schema, field, list(values))


def _unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)
