"""The catalog: its documents, the history of their changes, and the way to each of its other tables."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, closing
from pathlib import Path

import msgspec

from skmt.catalog.attachments.anchors import Anchors
from skmt.catalog.attachments.correcting import Naming, NoNaming
from skmt.catalog.database import Database
from skmt.catalog.database import create as create_database
from skmt.catalog.document_reader import DocumentReader
from skmt.catalog.documents import Changes
from skmt.catalog.entities.decisions import Decisions
from skmt.catalog.entities.name_lists import NameLists
from skmt.catalog.facts import Facts
from skmt.catalog.files.items import Items
from skmt.catalog.jobs import Jobs
from skmt.catalog.packing import unpack_subjects
from skmt.catalog.passages import Encodings
from skmt.catalog.places.disks import Disks
from skmt.catalog.places.moving import Mover
from skmt.catalog.saved import SavedSearches
from skmt.catalog.source_corrections import CORRECTED_BY_SOURCE
from skmt.catalog.team.credentials import Credentials
from skmt.catalog.team.users import Users
from skmt.catalog.team.visibility import RestrictedDatabase
from skmt.catalog.upkeep import Upkeep

FILE_NAME = "catalog.sqlite"


def create(home: Path) -> None:
    """Make an empty catalog, unless there is one."""
    create_database(home / FILE_NAME)


class Catalog(DocumentReader):
    """With `only`, it seems to hold just the sources that have those ids, and cannot be changed."""

    def __init__(self, home: Path, naming: Naming | None = None, only: Collection[int] | None = None) -> None:
        database = Database(home / FILE_NAME) if only is None else RestrictedDatabase(home / FILE_NAME, only)
        super().__init__(database, naming or NoNaming())
        self.sources, self.corrections = self._sources, self._corrections
        self.encodings = Encodings(database)
        self.source_corrections = self._source_corrections
        self.anchors = Anchors(database)
        self.disks = Disks(database)
        self.mover = Mover(database)
        self.decisions = Decisions(database)
        self.name_lists = NameLists(database)
        self.facts = Facts(database)
        self.items = Items(database)
        self.jobs = Jobs(database)
        self.saved = SavedSearches(database)
        self.upkeep = Upkeep(database)
        self.users, self.credentials = Users(database), Credentials(database)

    def transaction(self) -> AbstractContextManager[None]:
        """The calling thread's writes within this are made all or not at all."""
        return self._database.transaction()

    def close(self) -> None:
        """Close the calling thread's connection. The next use opens another."""
        self._database.close()

    def release(self) -> None:
        """Between a thread's tasks: if a full disk made it only read, let the next task try to write again."""
        if self._database.was_read_only:
            self.close()

    def outside_commits(self) -> int:
        """A number that changes whenever another thread or process has written."""
        return int(self._database.value("PRAGMA data_version"))

    def last_change(self) -> int:
        return int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)

    def last_change_until(self, number: int) -> int:
        return int(self._database.value("SELECT max(number) FROM changes WHERE number <= ?", number) or 0)

    def ids(self) -> list[int]:
        return self._database.column("SELECT id FROM documents")

    def changes(self, since: int, limit: int = 1000, until: int = 2**63 - 1) -> Changes:
        """The documents changed after change number `since`, each once. From 0, that is the whole collection."""
        rows = self._database.run(
            "SELECT number, document, uri, EXISTS (SELECT 1 FROM documents WHERE id = document) FROM changes"
            " WHERE number > ? AND number <= ? ORDER BY number LIMIT ?",
            *(since, until, limit),
        ).fetchall()
        return Changes(
            last=rows[-1][0] if rows else since,
            changed=tuple(document for _, document, _, present in rows if present),
            removed=tuple((document, uri) for _, document, uri, present in rows if not present),
        )

    def change_numbers(self, since: int, limit: int) -> list[int]:
        return self._database.column(
            "SELECT number FROM changes WHERE number > ? ORDER BY number LIMIT ?", since, limit
        )

    def count_changed(self, since: int) -> int:
        return int(self._database.value("SELECT count(*) FROM changes WHERE number > ?", since))

    def count_unchanged(self, since: int) -> int:
        return int(self._database.value("SELECT count(*) FROM changes WHERE number <= ?", since))

    def tagged(self, chosen: Callable[[str], bool], last_change: int) -> Iterator[int]:
        """The documents unchanged since then that have a chosen tag, or have a correction and so might."""
        rows = self._database.run(
            "SELECT document, tag_count, concepts, subjects,"
            f" document IN (SELECT document FROM corrections UNION {CORRECTED_BY_SOURCE})"
            " FROM annotations JOIN changes USING (document) WHERE number <= ?",
            last_change,
        )
        with closing(rows):
            for id, count, concepts, subjects, is_corrected in rows:
                if is_corrected or any(
                    map(chosen, (*msgspec.json.decode(concepts)[:count], *unpack_subjects(subjects).tags))
                ):
                    yield id
