"""How the single writer changes the documents in the catalog."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple

from skmt.catalog.attachments.anchors import Anchors
from skmt.catalog.attachments.corrections import Corrections
from skmt.catalog.changes import record_change
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.packing import ANNOTATION_COLUMNS, PackedAnnotation, TextStamps

REMOVED_AT_ONCE = 2000
"""Items in one transaction, so that other processes never wait long to queue a job."""
_MOST_STALE = 700


class Description(NamedTuple):
    """A row of the table `documents`."""

    uri: str
    parent: str | None
    title: str
    author: str
    date: str
    modified: float | None
    type: str
    media_type: str
    size: int
    content_hash: str
    failure: str
    digest: bytes


class PackedDocument(NamedTuple):
    description: Description
    hints: str
    text: bytes
    annotation: PackedAnnotation | None
    """None leaves the document stale, and out of the projections, until it is tagged from its stored text."""


class StaleDocument(NamedTuple):
    id: int
    digest: bytes
    uri: str
    title: str
    type: str
    hints: str
    text: bytes
    annotation: PackedAnnotation | None
    """The stored one, if some of it is still current."""


def _marks(fields: Sequence[str]) -> str:
    return ", ".join("?" * len(fields))


_COLUMNS = ", ".join(Description._fields)
_INSERT = f"INSERT INTO documents (item, {_COLUMNS}) VALUES (?, {_marks(Description._fields)})"
_UPDATE = f"UPDATE documents SET ({_COLUMNS}) = ({_marks(Description._fields)}) WHERE id = ?"
_ANNOTATE = (
    f"INSERT OR REPLACE INTO annotations (document, {ANNOTATION_COLUMNS})"
    f" VALUES (?, {_marks(PackedAnnotation._fields[:-1])})"
)
_STAMPS = ", ".join(TextStamps._fields)
_OTHERWISE_STAMPED = [
    f"{same}{field} {side} ?{place}"
    for place, field, same in [
        (1, "tags_stamp", ""),
        (2, "words_stamp", "tags_stamp = ?1 AND "),
        (3, "labels_stamp", "tags_stamp = ?1 AND words_stamp = ?2 AND "),
        (4, "subjects_stamp", "tags_stamp = ?1 AND words_stamp = ?2 AND labels_stamp = ?3 AND "),
    ]
    for side in "<>"
]
"""Ranges rather than `!=`, so that SQLite uses the index, and finds at once that nothing is stale."""
_TELLING = ("tags_stamp", "words_stamp", "labels_stamp", "subjects")
"""Annotations of one text that agree in these agree in all but the stamp of their subjects."""
_STALE = " UNION ALL ".join(f"SELECT document, {_STAMPS} FROM annotations WHERE {each}" for each in _OTHERWISE_STAMPED)


class DocumentWriter:
    """Call these inside a transaction of the catalog's database."""

    def __init__(self, database: Database) -> None:
        self._database, self._anchors = database, Anchors(database)

    def store(self, documents: Sequence[tuple[int, PackedDocument]]) -> list[int]:
        """Add or replace documents, each given with its item, and return their ids."""
        uris = [document.description.uri for _, document in documents]
        rows = self._database.run(f"SELECT uri, id, digest, modified FROM documents WHERE uri {AMONG}", as_json(uris))
        known = {row[0]: row[1:] for row in rows}
        execute = self._database.connection.execute
        ids, changed = [], []
        for item, (description, hints, text, annotation) in documents:
            id, digest, modified = known.get(description.uri, (None, None, None))
            if id is None:
                id = execute(_INSERT, (item, *description)).lastrowid
                known[description.uri] = (id, None, None)
            elif digest != description.digest:
                self._anchors.before_rewriting(id, text)
                execute(_UPDATE, (*description, id))
                execute("DELETE FROM pieces WHERE document = ?", (id,))
            elif modified != description.modified and "#" not in description.uri:
                # The unchanged members of a mailbox that has grown keep their time, and cost the projections nothing.
                execute(_UPDATE, (*description, id))
                changed.append(id)
            ids.append(id)
            if digest == description.digest:
                continue
            execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", (id, hints, text))
            if annotation is None:
                execute("INSERT OR REPLACE INTO annotations (document) VALUES (?)", (id,))
            else:
                execute(_ANNOTATE, (id, *annotation[:-1]))
                if annotation.pieces:
                    self._store_pieces(id, annotation.pieces)
                changed.append(id)
        record_change(self._database, changed)
        return ids

    def remove(self, ids: Sequence[int]) -> None:
        self._anchors.release(ids)
        record_change(self._database, ids)
        self._database.run(f"DELETE FROM documents WHERE id {AMONG}", as_json(ids))

    def fail(self, id: int, reason: str) -> None:
        # Without its digest the document counts as changed when its file is read again.
        self._database.run("UPDATE documents SET failure = ?, digest = x'' WHERE id = ?", reason, id)
        record_change(self._database, [id])

    def of_items(self, items: Collection[int]) -> list[int]:
        return self._database.column(f"SELECT id FROM documents WHERE item {AMONG}", as_json(list(items)))

    def after(self, last: int) -> list[tuple[int, int, PackedDocument]]:
        """The next few documents by id, each with its id and item, and without its annotation."""
        rows = self._database.run(
            f"SELECT id, item, hints, text, {_COLUMNS} FROM documents JOIN texts ON document = id"
            " WHERE id > ? ORDER BY id LIMIT ?",
            *(last, _MOST_STALE),
        )
        return [
            (id, item, PackedDocument(Description(*row), hints, text, None)) for id, item, hints, text, *row in rows
        ]

    def count_stale(self, stamps: TextStamps) -> int:
        return int(self._database.value(f"SELECT count(*) FROM ({_STALE})", *stamps))

    def stale(self, stamps: TextStamps, besides: Collection[int], most_bytes: int) -> list[StaleDocument]:
        """Some documents that were not annotated under these stamps, with about `most_bytes` of packed text."""
        found: list[StaleDocument] = []
        candidates = self._database.run(f"{_STALE} LIMIT ?5", *stamps, len(besides) + _MOST_STALE)
        for id, tags_stamp, words_stamp, *_ in candidates.fetchall():
            if most_bytes > 0 and id not in besides:
                [row] = self._database.run(
                    "SELECT id, digest, uri, title, type, hints, text FROM documents JOIN texts ON document = id"
                    " WHERE id = ?",
                    id,
                )
                is_of_use = tags_stamp == stamps.tags_stamp or words_stamp == stamps.words_stamp
                annotation = self._annotation(id) if is_of_use else None
                found.append(StaleDocument._make((*row, annotation)))
                most_bytes -= len(row[-1])
        return found

    def _annotation(self, id: int) -> PackedAnnotation:
        [row] = self._database.run(f"SELECT {ANNOTATION_COLUMNS} FROM annotations WHERE document = ?", id)
        return PackedAnnotation(*row)

    def annotate(self, results: Sequence[tuple[int, bytes, PackedAnnotation]]) -> int:
        """Store new annotations, each with the id and digest of its document, unless that has changed meanwhile.

        Returns how many differ from the stored ones. A change of vocabularies gives most documents only a new stamp.
        """
        ids = as_json([id for id, _, _ in results])
        digests = dict(self._database.run(f"SELECT id, digest FROM documents WHERE id {AMONG}", ids))
        current = {id: annotation for id, digest, annotation in results if digests.get(id) == digest}
        stored = self._database.run(
            f"SELECT document, {', '.join(_TELLING)} FROM annotations WHERE document {AMONG}", ids
        )
        same = [
            id for id, *old in stored.fetchall() if id in current and tuple(old) == attrgetter(*_TELLING)(current[id])
        ]
        restamped = [(current.pop(id).subjects_stamp, id) for id in same]
        self._database.run_many("UPDATE annotations SET subjects_stamp = ? WHERE document = ?", restamped)
        self._database.run_many(_ANNOTATE, [(id, *annotation[:-1]) for id, annotation in current.items()])
        for id, annotation in current.items():
            if annotation.pieces:
                self._store_pieces(id, annotation.pieces)
        # A correction may name a concept that has come, gone or moved.
        record_change(self._database, [*current, *Corrections(self._database).of_documents(same)])
        return len(current)

    def _store_pieces(self, id: int, pieces: Sequence[bytes]) -> None:
        self._database.run("DELETE FROM pieces WHERE document = ?", id)
        self._database.run_many("INSERT INTO pieces VALUES (?, ?, ?)", ((id, *each) for each in enumerate(pieces)))
