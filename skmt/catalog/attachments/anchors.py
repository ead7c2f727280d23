"""Keeps all that users have attached to a document with its text.

Each kind of attachment has a table, named in `KINDS`, with the columns `id`, `document` and `anchor`, as `corrections`
has. When a text leaves its document, its attachments are given an anchor, which remembers the text, until a document
is found for them. If that is only an older duplicate they keep the anchor too, and return when the original does.
"""

import time
from collections.abc import Sequence

from msgspec import Struct

from ontology.errors import NotFoundError
from skmt.catalog.attachments.recognising import LostText, Recogniser
from skmt.catalog.attachments.resemblance import resemblance, sketch_of
from skmt.catalog.changes import record_change
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.documents import no_such_document
from skmt.catalog.packing import unpack_text

KINDS = {"corrections": "action, concept, quote", "remarks": "added"}
"""Each table, with the columns in which two of a document's rows are equal if they say the same."""

_ALL = "(" + " UNION ALL ".join(f"SELECT document, anchor FROM {table}" for table in KINDS) + ")"
NEWEST_DOCUMENT = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'documents'), 0)"


class Anchor(Struct, frozen=True):
    """A document that is gone, and whose attachments have found no other."""

    id: int
    uri: str
    title: str
    successor: int | None
    """The document that has its address now, with another text."""


class Anchors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def unattached(self) -> list[Anchor]:
        rows = self._database.run(
            "SELECT a.id, a.uri, a.title, d.id FROM anchors a LEFT JOIN documents d USING (uri)"
            f" WHERE a.id IN (SELECT anchor FROM {_ALL} WHERE document IS NULL) ORDER BY a.id"
        )
        return [Anchor(*row) for row in rows]

    def attach(self, anchor: int, document: int) -> None:
        """Give all that a lost document had to another."""
        with self._database.transaction():
            if not self._database.value(f"SELECT 1 FROM {_ALL} WHERE anchor = ? AND document IS NULL", anchor):
                raise NotFoundError(f"Nothing is unattached under number {anchor}. It may have found its document.")
            if not self._database.value("SELECT 1 FROM documents WHERE id = ?", document):
                raise no_such_document(document)
            self._hand_over(anchor, document, for_good=True)
            self.tidy()

    def before_rewriting(self, document: int, packed_text: bytes) -> None:
        """For the writer. Attachments stay through a slight change; after any other, `follow` looks for their text."""
        if self._having([document]):
            stored = self._database.value("SELECT text FROM texts WHERE document = ?", document)
            old, new = (sketch_of(unpack_text(each)) for each in (stored, packed_text))
            # A scan has no text until its OCR.
            if old and not resemblance(old, new).is_close:
                self.release([document])

    def release(self, documents: Sequence[int]) -> None:
        """For the writer, while the documents still have their texts and their sources."""
        for document in self._having(documents):
            [(uri, title, content_hash, text, newest)] = self._database.run(
                "SELECT uri, title, content_hash, text, (SELECT max(newest_document) FROM listings JOIN sources"
                " ON sources.id = source WHERE item = d.item) FROM documents d JOIN texts ON document = id"
                " WHERE id = ?",
                document,
            )
            anchor = self._database.value(
                "INSERT INTO anchors (uri, title, content_hash, sketch, packed_size, newest_document, lost)"
                " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(uri, title, content_hash, sketch_of(unpack_text(text)), len(text), newest or 0, time.time()),
            )
            for table in KINDS:
                self._database.run(
                    f"UPDATE {table} SET document = NULL, anchor = ? WHERE document = ?", anchor, document
                )
            record_change(self._database, [document])

    def follow(self, source: int | None = None) -> None:
        """For the writer, when it has seen both ends of any rename: after a scan of `source`, or other work."""
        recogniser = Recogniser(self._database)
        for anchor in self._database.column("SELECT id FROM anchors ORDER BY id"):
            # Comparing takes time, during which others may write.
            row = self._database.run(f"SELECT {', '.join(LostText._fields)} FROM anchors WHERE id = ?", anchor)
            for lost in map(LostText._make, row.fetchall()):
                if found := recogniser.find(lost, has_stand_in=any(self._holders(anchor))):
                    with self._database.transaction():
                        self._hand_over(anchor, found.document, for_good=not found.is_stand_in)
        with self._database.transaction():
            self.tidy()
            seen = f"SET newest_document = {NEWEST_DOCUMENT} WHERE newest_document < {NEWEST_DOCUMENT}"
            self._database.run(f"UPDATE anchors {seen}")
            self._database.run(f"UPDATE sources {seen} AND id = ?", source)

    def purge(self) -> int:
        """Forget every lost text. Returns how many attachments go with them; those on a duplicate stay there."""
        with self._database.transaction():
            dropped = sum(self._database.run(f"DELETE FROM {each} WHERE document IS NULL").rowcount for each in KINDS)
            self._database.run("DELETE FROM anchors")
        return dropped

    def tidy(self) -> None:
        self._database.run(f"DELETE FROM anchors WHERE NOT EXISTS (SELECT 1 FROM {_ALL} WHERE anchor = anchors.id)")

    def _having(self, documents: Sequence[int]) -> list[int]:
        return self._database.column(f"SELECT DISTINCT document FROM {_ALL} WHERE document {AMONG}", as_json(documents))

    def _holders(self, anchor: int) -> list[int]:
        return self._database.column(f"SELECT document FROM {_ALL} WHERE anchor = ? AND document IS NOT NULL", anchor)

    def _hand_over(self, anchor: int, document: int, *, for_good: bool) -> None:
        record_change(self._database, [document, *self._holders(anchor)])
        for table, saying in KINDS.items():
            self._database.run(
                f"UPDATE {table} SET document = ?, anchor = iif(?, NULL, anchor) WHERE anchor = ?",
                *(document, for_good, anchor),
            )
            self._database.run(
                f"DELETE FROM {table} WHERE document = ?1 AND id NOT IN"
                f" (SELECT max(id) FROM {table} WHERE document = ?1 GROUP BY anchor, {saying})",
                document,
            )
