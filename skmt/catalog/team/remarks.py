"""The labels and notes that users put on documents, and the history of those edits.

A remark's row is never changed but to name the edit that removed it, so every edit can be undone.
"""

import time
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from skmt.catalog.database import AMONG, Database, as_json

RemarkKind = Literal["label", "note"]
STAR = "starred"
"""A star is this label."""

_CONTENT = "kind, text, quote, prefix, suffix, author, created"
_LIVE = "removed IS NULL AND document IS NOT NULL"
_UNDONE_BY_REMOVING = f"r.added = e.id AND {_LIVE}"
_UNDONE_BY_ADDING = (
    "r.removed = e.id AND r.document IS NOT NULL AND NOT EXISTS (SELECT 1 FROM remarks o WHERE o.document = r.document"
    " AND o.removed IS NULL AND (o.kind, o.text) = (r.kind, r.text) AND (r.kind = 'label' OR o.created = r.created))"
)


class Quote(Struct, frozen=True):
    """A stretch of a text, with enough on each side to tell it from its like."""

    exact: str = ""
    prefix: str = ""
    suffix: str = ""


class Remark(Struct, frozen=True):
    id: int
    document: int
    kind: RemarkKind
    text: str
    quote: Quote | None
    """The passage that a note is about."""
    author: str
    created: float


class Edit(Struct, frozen=True):
    """One label or note was added to some documents, or removed from them."""

    id: int
    author: str
    created: float
    action: Literal["add", "remove"]
    kind: RemarkKind
    text: str
    documents: int
    document: int
    """The first of them."""
    can_undo: bool


class RemarkStore:
    """Any process may write these. Searches read them from here, so a change is seen at once."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def version(self) -> int:
        """Grows with each edit; 0 until the first."""
        return int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'remark_edits'") or 0)

    def on(self, documents: Sequence[int]) -> list[Remark]:
        return self._select(f"document {AMONG}", as_json(documents))

    def get(self, id: int) -> Remark | None:
        return next(iter(self._select("id = ?", id)), None)

    def texts(self, kind: RemarkKind) -> dict[str, list[int]]:
        """Each label or note, with the documents that have it."""
        rows = self._database.run(
            f"SELECT text, group_concat(DISTINCT document) FROM remarks WHERE kind = ? AND {_LIVE} GROUP BY text", kind
        )
        return {text: list(map(int, ids.split(","))) for text, ids in rows}

    def edits(self, limit: int, before: int | None = None) -> list[Edit]:
        """Newest first. An edit is left out while none of its documents exists."""
        concerned = "FROM remarks r WHERE (r.added = e.id OR r.removed = e.id) AND r.document IS NOT NULL"
        rows = self._database.run(
            "SELECT e.id, e.author, e.created, e.action, EXISTS (SELECT 1 FROM remarks r WHERE"
            f" {_UNDONE_BY_REMOVING}) OR EXISTS (SELECT 1 FROM remarks r WHERE {_UNDONE_BY_ADDING})"
            f" FROM remark_edits e WHERE e.id < ? AND EXISTS (SELECT 1 {concerned}) ORDER BY e.id DESC LIMIT ?",
            *(before or 2**62, limit),
        ).fetchall()
        summary = (
            "SELECT kind, text, count(DISTINCT document), min(document) FROM remarks"
            " WHERE (added = ?1 OR removed = ?1) AND document IS NOT NULL"
        )
        return [
            Edit(*row[:4], *self._database.run(summary, row[0]).fetchall()[0], bool(row[4]))  # type: ignore[call-arg]
            for row in rows
        ]

    def undoable(self, edit: int) -> tuple[list[int], list[int]]:
        """The remarks that undoing it would remove, and those that it would bring back. One list is empty."""
        select = "SELECT r.id FROM remark_edits e, remarks r WHERE e.id = ? AND "
        column = self._database.column
        return column(select + _UNDONE_BY_REMOVING, edit), column(select + _UNDONE_BY_ADDING, edit)

    def add(self, author: str, documents: Sequence[int], kind: RemarkKind, text: str, quote: Quote) -> int:
        """Here and below, the result is the edit's id."""
        with self._database.transaction():
            edit = self._begin(author, "add")
            self._database.run(
                f"INSERT INTO remarks (document, added, {_CONTENT}) SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM documents"
                f" WHERE id {AMONG}",
                *(edit, kind, text, quote.exact, quote.prefix, quote.suffix, author, time.time(), as_json(documents)),
            )
        return edit

    def remove(self, author: str, ids: Sequence[int]) -> int:
        with self._database.transaction():
            edit = self._begin(author, "remove")
            self._database.run(f"UPDATE remarks SET removed = ? WHERE id {AMONG} AND {_LIVE}", edit, as_json(ids))
        return edit

    def restore(self, author: str, ids: Sequence[int]) -> int:
        """They keep their first authors and times."""
        copied = f"document, anchor, origin, {_CONTENT}"
        with self._database.transaction():
            edit = self._begin(author, "add")
            self._database.run(
                f"INSERT INTO remarks (added, {copied}) SELECT ?, {copied} FROM remarks WHERE id {AMONG}",
                *(edit, as_json(ids)),
            )
        return edit

    def _begin(self, author: str, action: str) -> int:
        statement = "INSERT INTO remark_edits (author, created, action) VALUES (?, ?, ?) RETURNING id"
        return int(self._database.value(statement, author, time.time(), action))

    def _select(self, clause: str, *parameters: object) -> list[Remark]:
        rows = self._database.run(
            f"SELECT id, document, {_CONTENT} FROM remarks WHERE {clause} AND {_LIVE} ORDER BY created, id", *parameters
        )
        return [
            Remark(id, document, kind, text, Quote(exact, prefix, suffix) if exact else None, author, created)
            for id, document, kind, text, exact, prefix, suffix, author, created in rows
        ]
