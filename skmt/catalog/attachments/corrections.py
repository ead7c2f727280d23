"""The user's corrections to documents, and the concepts blocked everywhere."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from ontology.errors import SkmtError
from skmt.catalog.attachments.anchors import Anchors
from skmt.catalog.changes import record_change
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.documents import no_such_document

Action = Literal["add", "remove", "sense"]
_SELECT = "SELECT id, document, action, concept, quote, author, created FROM corrections"
_SAYING = "(document, action, concept, quote)"


@dataclass(frozen=True, slots=True)
class Correction:
    """`add` makes the concept a tag; `remove` takes it off the document, as a tag and as a meaning of its words;
    `sense` makes it the meaning of `quote`, in all its forms, throughout the document."""

    id: int
    document: int
    action: Action
    concept: str
    quote: str
    author: str = field(default="owner", compare=False)
    created: float | None = field(default=None, compare=False)
    """None if release 0.2.0 made it."""


class Block(Struct, frozen=True):
    concept: str
    branch: bool
    """Everything below the concept is blocked too."""


class LooseCorrection(Struct, frozen=True):
    """One that has no document at present."""

    id: int
    action: Action
    concept: str
    quote: str


class Unattached(Struct, frozen=True):
    """A document that is gone or has another text now, and the corrections that it had."""

    id: int
    uri: str
    title: str
    successor: int | None
    """The document that has its address now."""
    corrections: tuple[LooseCorrection, ...]


class Corrections:
    """Any process may write these: they are small, and the writer projects them as it does other changes."""

    def __init__(self, database: Database) -> None:
        self._database, self._anchors = database, Anchors(database)

    def add(self, document: int, action: Action, concept: str, quote: str = "", author: str = "owner") -> Correction:
        """One that the document has already is returned, or made the latest if another may have overruled it."""
        quote = " ".join(quote.split()) if action == "sense" else ""
        if action == "sense" and not quote:
            raise SkmtError("Give the words whose sense is to be changed.")
        saying = (document, action, concept, quote)
        with self._database.transaction():
            if not self._database.value("SELECT 1 FROM documents WHERE id = ?", document):
                raise no_such_document(document)
            for earlier in reversed(self.of_documents([document]).get(document, [])):
                if earlier == Correction(earlier.id, *saying):
                    return earlier
                if earlier.concept == concept or earlier.action == action == "sense":
                    break
            self._database.run(f"DELETE FROM corrections WHERE {_SAYING} = (?, ?, ?, ?)", *saying)
            made = (*saying, author, time.time())
            id = self._database.value(
                "INSERT INTO corrections (document, action, concept, quote, author, created)"
                " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                *made,
            )
            record_change(self._database, [document])
        return Correction(id, *made)

    def undo(self, id: int) -> bool:
        """Attached or not. If the document holds the same for a duplicate that is away, that goes too."""
        with self._database.transaction():
            documents = self._database.column(
                f"DELETE FROM corrections WHERE id = ?1 OR {_SAYING} ="
                " (SELECT document, action, concept, quote FROM corrections WHERE id = ?1) RETURNING document",
                id,
            )
            record_change(self._database, documents)
            self._anchors.tidy()
        return bool(documents)

    def all(self) -> list[Correction]:
        return [Correction(*row) for row in self._database.run(f"{_SELECT} WHERE document IS NOT NULL ORDER BY id")]

    def of_documents(self, ids: Sequence[int]) -> dict[int, list[Correction]]:
        """For each of the documents that has corrections, those in the order they were made."""
        found = defaultdict(list)
        for row in self._database.run(f"{_SELECT} WHERE document {AMONG} ORDER BY id", as_json(ids)):
            found[row[1]].append(Correction(*row))
        return dict(found)

    def unattached(self) -> list[Unattached]:
        loose = defaultdict(list)
        with self._database.transaction(write=False):
            for anchor, *row in self._database.run(
                "SELECT anchor, id, action, concept, quote FROM corrections WHERE document IS NULL ORDER BY id"
            ):
                loose[anchor].append(LooseCorrection(*row))
            anchors = self._anchors.unattached()
        return [Unattached(each.id, each.uri, each.title, each.successor, tuple(loose[each.id])) for each in anchors]

    def blocks(self) -> tuple[Block, ...]:
        rows = self._database.run("SELECT concept, branch FROM blocks ORDER BY concept")
        return tuple(Block(concept, bool(branch)) for concept, branch in rows)

    def block(self, concept: str, *, branch: bool = False) -> None:
        self._database.run("INSERT OR REPLACE INTO blocks VALUES (?, ?)", concept, branch)

    def unblock(self, concept: str) -> bool:
        return bool(self._database.run("DELETE FROM blocks WHERE concept = ?", concept).rowcount)
