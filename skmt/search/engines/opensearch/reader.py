"""Searching an index on an OpenSearch cluster. It sees the latest commit, not the one at which it was opened."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from ontology.errors import SkmtError
from skmt.search import conditions as c
from skmt.search.engines.engine import Counts, Found, Reader, ReplacedIndexError
from skmt.search.engines.opensearch.cluster import LONG_SECONDS, cluster_of
from skmt.search.engines.opensearch.names import home_of, index_of
from skmt.search.engines.opensearch.queries import Query, matching, scoring
from skmt.search.results import Sort
from skmt.settings import Settings

PAGE = 10_000
"""The most hits that a cluster gives in one answer."""
SPARE_TERMS = 500
"""How many more of a facet's terms than wanted each shard names."""
_FIRST_TERMS = 25
_WHOLE = "allow_partial_search_results=false"
_ORDERS = {
    "relevance": {"_score": "desc"},
    "newest": {c.DATE: {"order": "desc", "missing": 0}},
    "oldest": {c.DATE: {"order": "asc", "missing": c.GREATEST}},
}


class OpenSearchReader(Reader):
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._index = folder, index_of(folder)
        self._cluster = cluster_of(home_of(folder), settings.opensearch)
        self._frequency = lru_cache(50_000)(lambda field, term: self.count(c.Term(field, term)))

    def search(self, condition: c.Condition, limit: int, sort: Sort) -> Found:
        ranked = sort == "relevance"
        body: Query = {
            "query": scoring(condition) if ranked else matching(condition),
            "sort": [_ORDERS[sort], {c.ID: "asc"}],
            "size": min(limit, PAGE),
            "stored_fields": "_none_",
            "track_total_hits": True,
        }
        # Scores must come from the statistics of all shards, or a document's rank would depend on its shard.
        options = f"{_WHOLE}&filter_path=hits.total,hits.hits.sort" + "&search_type=dfs_query_then_fetch" * ranked
        # Copies of a shard differ in their statistics, so one page after another should come from the same ones.
        answer = self._ask("POST", f"/{self._index}/_search?{options}&preference={self._index}", body)["hits"]
        total, keys = answer["total"]["value"], [hit["sort"] for hit in answer.get("hits", ())]
        if len(keys) < min(limit, total):
            total, keys = self._paged(body, options, limit)
        return Found(total, [id for _, id in keys], [score if ranked else 0.0 for score, _ in keys])

    def count(self, condition: c.Condition) -> int:
        return int(self._summary({"query": matching(condition), "track_total_hits": True})["hits"]["total"]["value"])

    def counts(self, conditions: Sequence[c.Condition], within: c.Condition) -> list[int]:
        asked = {"each": {"filters": {"filters": list(map(matching, conditions))}}}
        return [each["doc_count"] for each in self._aggregated(within, asked)["each"]["buckets"]] if conditions else []

    def facets(self, condition: c.Condition, limits: Mapping[str, int]) -> dict[str, Counts]:
        asked = {
            field: {"terms": {"field": field, "size": limit, "shard_size": 2 * limit + SPARE_TERMS}}
            for field, limit in limits.items()
        }
        found = self._aggregated(condition, asked)
        # A shard leaves out its rarer terms, and so some of their documents. Counting the winners again is exact.
        if unsure := {
            field: {"terms": asked[field]["terms"] | {"include": [bucket["key"] for bucket in facet["buckets"]]}}
            for field, facet in found.items()
            if facet["doc_count_error_upper_bound"]
        }:
            found |= self._aggregated(condition, unsure)
        return {field: [(each["key"], each["doc_count"]) for each in found[field]["buckets"]] for field in limits}

    def overlaps(self, conditions: Sequence[c.Condition], within: c.Condition) -> dict[int, int]:
        """Each condition splits the documents of the one before into those that match it and the others."""
        splits: Query = {}
        for condition in reversed(conditions):
            halves = {"filters": {"in": matching(condition)}, "other_bucket_key": "out"}
            splits = {"split": {"filters": halves, "aggs": splits}}
        groups = {0: self._aggregated(c.all_of(within, c.any_of(*conditions)), splits)}
        for place in range(len(conditions)):
            groups = {
                bits | (side == "in") << place: half
                for bits, group in groups.items()
                for side, half in group["split"]["buckets"].items()
                if half["doc_count"]
            }
        return {bits: group["doc_count"] for bits, group in groups.items() if bits}

    def frequency(self, field: str, term: str) -> int:
        return self._frequency(field, term)

    def frequencies(self, field: str, terms: Collection[str]) -> dict[str, int]:
        counting = ({"size": 0, "track_total_hits": True, "query": matching(c.Term(field, term))} for term in terms)
        lines = b"".join(b"{}\n%b\n" % msgspec.json.encode(body) for body in counting)
        answers = self._ask("POST", f"/{self._index}/_msearch", lines)["responses"] if lines else []
        # Asked for alone, one that failed is tried again, or raises the right error.
        return {
            term: answer["hits"]["total"]["value"] if _is_whole(answer) else self.frequency(field, term)
            for term, answer in zip(terms, answers, strict=True)
        }

    def vocabulary(self, field: str, prefix: str, within: c.Condition = c.EVERYTHING) -> Counts:
        """With no query, the cluster walks its sorted terms instead of all documents."""
        chosen = {} if within == c.EVERYTHING else {"query": matching(within)}
        counts: Counts = []
        after, size = (_just_before(prefix), _FIRST_TERMS) if prefix else ("", PAGE)
        while True:
            walk = {"sources": [{"term": {"terms": {"field": field}}}], "after": {"term": after}, "size": size}
            buckets = self._summary(chosen | {"aggs": {"walk": {"composite": walk}}})["aggregations"]["walk"]["buckets"]
            page = [(bucket["key"]["term"], bucket["doc_count"]) for bucket in buckets]
            counts += [pair for pair in page if pair[0].startswith(prefix)]
            if len(page) < size or not page[-1][0].startswith(prefix):
                return counts
            after, size = page[-1][0], min(4 * size, PAGE)

    def verify(self) -> None:
        """The cluster checks its own files. This fails unless every shard answers."""
        self.count(c.EVERYTHING)

    def _paged(self, body: Query, options: str, limit: int) -> tuple[int, list[Any]]:
        keys: list[Any] = []
        with self._point_in_time() as point:
            body = body | {"pit": point}
            answer = self._ask("POST", f"/_search?{options}", body)["hits"]
            total = answer["total"]["value"]
            while page := answer.get("hits"):
                keys += [hit["sort"] for hit in page]
                if len(keys) >= min(limit, total):
                    break
                body |= {"search_after": keys[-1], "size": min(limit - len(keys), PAGE), "track_total_hits": False}
                answer = self._ask("POST", f"/_search?{options}", body).get("hits", {})
        return total, keys

    @contextmanager
    def _point_in_time(self) -> Iterator[Query]:
        options = f"keep_alive=2m&allow_partial_pit_creation=false&preference={self._index}"
        id = self._ask("POST", f"/{self._index}/_search/point_in_time?{options}")["pit_id"]
        try:
            yield {"id": id, "keep_alive": "2m"}
        finally:
            with suppress(SkmtError):
                self._cluster.ask("DELETE", "/_search/point_in_time", {"pit_id": [id]}, tries=1)

    def _aggregated(self, condition: c.Condition, aggregations: Query) -> Any:
        return self._summary({"query": matching(condition), "aggs": aggregations}).get("aggregations", {})

    def _summary(self, body: Query) -> Any:
        return self._ask("POST", f"/{self._index}/_search?{_WHOLE}", {"size": 0, "track_total_hits": False} | body)

    def _ask(self, method: str, path: str, body: Query | bytes | None = None) -> Any:
        try:
            return self._cluster.ask(method, path, body, seconds=LONG_SECONDS)
        except SkmtError as error:
            # A rebuild removes the old index's folder, and then the index.
            if not self._folder.is_dir():
                raise ReplacedIndexError("The search index has just been replaced. Try again.") from error
            raise


def _just_before(term: str) -> str:
    """A walk starts after a term, and should take in this one. Surrogates cannot be sent, and no term has a null."""
    last = ord(term[-1]) - 1
    return f"{term[:-1]}{chr(0xD7FF if last == 0xDFFF else max(last, 0))}\U0010ffff"


def _is_whole(answer: Any) -> bool:
    return "error" not in answer and answer["_shards"]["successful"] == answer["_shards"]["total"]
