"""The OpenSearch engine, for collections that need a cluster. An index's own folder stays empty."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from skmt.search import conditions as c
from skmt.search.engines.batch import Batch
from skmt.search.engines.opensearch.cluster import LONG_SECONDS, PASSING, attempts, cluster_of
from skmt.search.engines.opensearch.names import CLAIM, alias_of, claim, home_of, index_of
from skmt.search.engines.opensearch.queries import graded_field
from skmt.search.engines.opensearch.reader import OpenSearchReader
from skmt.settings import Settings

_BYTES_IN_A_REQUEST = 5_000_000
_TRIES = 8
_LONGEST_TERM = 8000
"""In characters. Lucene refuses a document that has a term of more than 32,766 bytes."""


def create(folder: Path, settings: Settings) -> None:
    home = home_of(folder)
    cluster = cluster_of(home, settings.opensearch)
    keyword = {"type": "keyword", "ignore_above": _LONGEST_TERM}
    fields = (
        dict.fromkeys(c.TERM_FIELDS, keyword)
        | {
            field: {"type": "text", "analyzer": "ready", "norms": field in c.RANKED_FIELDS}
            | {"fielddata": field in (c.FROM, c.TO)}  # Their words are listed, to find those that start alike.
            for field in c.SEQUENCE_FIELDS
        }
        | {graded_field(field): keyword | {"doc_values": False} for field in c.CONCEPT_FIELDS}
        | {field: {"type": "long"} for field in c.NUMBER_FIELDS}
    )
    options = {
        "number_of_shards": settings.opensearch.shards,
        "number_of_replicas": settings.opensearch.replicas,
        "refresh_interval": -1,
        "max_terms_count": 2**31 - 1,
        "analysis": {
            "analyzer": {"ready": {"tokenizer": "spaces"}},
            "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": _LONGEST_TERM}},
        },
    }
    # The catalog has the documents, so the cluster keeps only their terms.
    mappings = {"dynamic": "strict", "_source": {"enabled": False}, "properties": fields}
    # A collection that never reached the cluster has nothing to delete there later.
    cluster.ask("GET", "/skmt-none*/_alias")
    claim(home)
    index = index_of(folder)
    body = {"settings": options, "mappings": mappings, "aliases": {_door(index): {}}}
    cluster.ask("PUT", f"/{index}", body, seconds=LONG_SECONDS)


def open_reader(folder: Path, settings: Settings) -> OpenSearchReader:
    return OpenSearchReader(folder, settings)


def open_writer(folder: Path, settings: Settings) -> "OpenSearchWriter":
    return OpenSearchWriter(folder, settings)


def keep_only(home: Path, settings: Settings, in_use: Path | None, unfinished: Path | None) -> None:
    """Point the collection's alias at the index in use and delete its other indices, in one step."""
    cluster, alias = cluster_of(home, settings.opensearch), alias_of(home)
    kept = {index_of(folder) for folder in (in_use, unfinished) if folder}
    present = cluster.ask("GET", f"/{alias}-*/_alias")
    actions: list[object] = [{"remove_index": {"index": index}} for index in present.keys() - kept]
    if in_use and alias not in present.get(index := index_of(in_use), {}).get("aliases", ()):
        actions.append({"add": {"index": index, "alias": alias}})
    if actions:
        cluster.ask("POST", "/_aliases", {"actions": actions}, seconds=LONG_SECONDS)
    if not kept:
        (home / CLAIM).unlink()


def _door(index: str) -> str:
    """Writes go through an alias, or else the cluster would replace a deleted index by an empty one unnoticed."""
    return f"{index}-write"


class OpenSearchWriter:
    """What was sent cannot be dropped. It stays unseen until the next commit, and replaying it does no harm."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._cluster = cluster_of(home_of(folder), settings.opensearch)
        self._index = index_of(folder)
        self._doomed: set[int] = set()
        self._in_touch = False
        self._get_in_touch()

    def delete(self, ids: Sequence[int]) -> None:
        """Adding a document replaces it, so only those that are not added next need a request."""
        self._get_in_touch()
        self._send_deletions()
        self._doomed = set(ids)

    def add(self, batch: Batch) -> None:
        self._doomed.difference_update(batch.numbers[c.ID].tolist())
        self._send(_additions(batch))

    def commit(self) -> None:
        self._get_in_touch()
        self._send_deletions()
        self._in_touch = False
        for last in attempts(_TRIES):
            shards = self._cluster.ask("POST", f"/{self._index}/_refresh", seconds=LONG_SECONDS)["_shards"]
            if shards["successful"] and not shards["failed"]:
                break
            if last:
                raise self._cluster.unavailable("has lost a part of the index. Start its missing nodes")
        self._in_touch = True

    def is_outgrown(self) -> bool:
        return False

    def close(self) -> None:
        self._doomed, self._in_touch = set(), False

    def _get_in_touch(self) -> None:
        """After a failure, a small request goes first, so that a hanging cluster holds up the indexing only briefly."""
        if not self._in_touch:
            self._cluster.ask("GET", f"/{self._index}/_alias", tries=2)
            self._in_touch = True

    def _send_deletions(self) -> None:
        self._send(b'{"delete":{"_id":"%d"}}\n' % id for id in self._doomed)
        self._doomed = set()

    def _send(self, operations: Iterator[bytes]) -> None:
        self._in_touch = False
        group: list[bytes] = []
        size = 0
        for operation in operations:
            if group and size + len(operation) > _BYTES_IN_A_REQUEST:
                self._bulk(group)
                group, size = [], 0
            group.append(operation)
            size += len(operation)
        if group:
            self._bulk(group)
        self._in_touch = True

    def _bulk(self, operations: list[bytes]) -> None:
        """The request as a whole succeeds even if its items fail. Those that may yet succeed are sent again."""
        path = f"/{_door(self._index)}/_bulk?require_alias=true&timeout=5s&filter_path=items.*._id,items.*.status"
        for last in attempts(_TRIES):
            answer = self._cluster.ask(
                "POST", f"{path},items.*.error", b"".join(operations), seconds=LONG_SECONDS, tries=_TRIES
            )
            results = [result for item in answer["items"] for result in item.values()]
            failed = [pair for pair in zip(operations, results, strict=True) if "error" in pair[1]]
            if not failed:
                return
            for _, result in failed:
                if last or result["status"] not in PASSING:
                    raise self._cluster.refusal(result["status"], result["error"], f"document {result['_id']}")
            operations = [operation for operation, _ in failed]


def _additions(batch: Batch) -> Iterator[bytes]:
    fields = (
        {
            field: map(" ".join, column.rows()) if field in c.SEQUENCE_FIELDS else column.rows()
            for field, column in batch.columns.items()
        }
        | {graded_field(field): batch.columns[field].with_levels().rows() for field in c.CONCEPT_FIELDS}
        | {field: values.tolist() for field, values in batch.numbers.items()}
    )
    for values in zip(*fields.values(), strict=True):
        document = dict(zip(fields, values, strict=True))
        document[c.DATE] = document[c.DATE] or None
        yield b'{"index":{"_id":"%d"}}\n%b\n' % (document[c.ID], msgspec.json.encode(document))
