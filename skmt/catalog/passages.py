"""What the close reading has found: each document's passages with their vectors, and which documents still wait.

Passages are filed under a hash of all that went into them, their *content*, so a copy or a renamed file shares them.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ontology.arrays.types import Floats, Integers
from ontology.text.vectors import unit_rows
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.packing import Hints

FOREIGN = "FROM annotations WHERE language NOT IN ('en', 'und')"
"""As the index `foreign_annotations` spells it."""
_LEVELS = 127


class EncodedPassages(Struct, frozen=True, eq=False, dict=True):
    spans: Integers
    """Shape (passages, 2): where each starts and ends in the text."""
    levels: Integers
    """Shape (passages, width): the vectors' directions, a byte for each dimension."""

    @cached_property
    def vectors(self) -> Floats:
        return unit_rows(self.levels.astype(np.float32))


class Unencoded(NamedTuple):
    id: int
    digest: bytes
    content_hash: str
    hints: Hints
    text: bytes
    is_foreign: bool


def pack_vectors(vectors: Floats) -> bytes:
    scales = _LEVELS / np.abs(vectors).max(axis=1, keepdims=True)
    packed: bytes = np.round(vectors * scales).astype(np.int8).tobytes()
    return packed


def read_passages(database: Database, ids: Sequence[int]) -> dict[int, EncodedPassages]:
    rows = database.run(
        f"SELECT document, part, spans, vectors FROM encodings JOIN passages USING (content) WHERE document {AMONG}",
        as_json(ids),
    )
    parts = defaultdict(list)
    for id, *part in rows:
        parts[id].append(part)
    found = {}
    for id, own in parts.items():
        _, spans, vectors = zip(*sorted(own), strict=True)
        bounds = np.frombuffer(b"".join(spans), "<u4").reshape(-1, 2).astype(np.int64)
        found[id] = EncodedPassages(bounds, np.frombuffer(b"".join(vectors), np.int8).reshape(len(bounds), -1))
    return found


class Encodings:
    """For the writer. Triggers withdraw the encoding of a document that changes or goes, and queue new texts."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def count_waiting(self) -> int:
        return int(self._database.value("SELECT count(*) FROM unencoded"))

    def any_waiting(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM unencoded LIMIT 1"))

    def any_loose(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM loose_passages LIMIT 1"))

    def next_waiting(self, besides: Collection[int]) -> Unencoded | None:
        """The newest."""
        ids = self._database.column("SELECT document FROM unencoded ORDER BY time DESC LIMIT ?", len(besides) + 1)
        if (id := next((id for id in ids if id not in besides), None)) is None:
            return None
        [(digest, content_hash, hints, text)] = self._database.run(
            "SELECT digest, content_hash, hints, text FROM documents JOIN texts ON document = id WHERE id = ?", id
        )
        is_foreign = bool(self._database.value(f"SELECT 1 {FOREIGN} AND document = ?", id))
        return Unencoded(id, digest, content_hash, Hints.unpack(hints), text, is_foreign)

    def stored_parts(self, content: bytes) -> set[int]:
        return set(self._database.column("SELECT part FROM passages WHERE content = ?", content))

    def store(self, content: bytes, part: int, spans: Sequence[tuple[int, int]], vectors: bytes) -> None:
        bounds = np.array(spans, "<u4").tobytes()
        self._database.run("INSERT OR IGNORE INTO passages VALUES (?, ?, ?, ?)", content, part, bounds, vectors)
        self._database.run("INSERT OR IGNORE INTO loose_passages VALUES (?)", content)

    def complete(self, id: int, digest: bytes, content: bytes, parts: int) -> bool:
        """False if the document has changed, or a purge has taken some parts. It then goes on waiting."""
        is_unchanged = self._database.value("SELECT digest = ? FROM documents WHERE id = ?", digest, id)
        if not is_unchanged or len(self.stored_parts(content)) < parts:
            return False
        self._database.run("DELETE FROM unencoded WHERE document = ?", id)
        self._database.run("DELETE FROM loose_passages WHERE content = ?", content)
        self._database.run("INSERT OR REPLACE INTO encodings (document, content) VALUES (?, ?)", id, content)
        return True

    def outdate(self) -> None:
        """Make every document wait again."""
        self._database.run("INSERT OR IGNORE INTO unencoded SELECT id, time FROM document_times")
        self._database.run("INSERT OR IGNORE INTO loose_passages SELECT content FROM passages")
        self._database.run("INSERT OR REPLACE INTO encodings (document) SELECT document FROM encodings")

    def outdate_foreign(self) -> None:
        """Make the documents that are not in English wait again."""
        foreign = f"(SELECT document {FOREIGN})"
        self._database.run(f"INSERT OR IGNORE INTO unencoded SELECT id, time FROM document_times WHERE id IN {foreign}")
        self._database.run(f"DELETE FROM encodings WHERE content IS NOT NULL AND document IN {foreign}")

    def sweep(self) -> None:
        """Delete the passages that no document has. Until then, a renamed file finds them again."""
        with self._database.transaction():
            self._database.run(
                "DELETE FROM passages WHERE content IN (SELECT content FROM loose_passages AS loose"
                " WHERE NOT EXISTS (SELECT 1 FROM encodings WHERE encodings.content = loose.content))"
            )
            self._database.run("DELETE FROM loose_passages")

    def forget_withdrawals(self) -> None:
        """No vector index may still need them."""
        self._database.run("DELETE FROM encodings WHERE content IS NULL")

    def last_number(self) -> int:
        return int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'encodings'") or 0)

    def since(self, number: int, limit: int) -> list[tuple[int, int, int]]:
        """The encodings made or withdrawn after that one: each's number, its document, and how many passages it has."""
        return self._database.run(
            "SELECT number, document, (SELECT coalesce(sum(length(spans)), 0) / 8 FROM passages"
            " WHERE passages.content = encodings.content) FROM encodings WHERE number > ? ORDER BY number LIMIT ?",
            number,
            limit,
        ).fetchall()
