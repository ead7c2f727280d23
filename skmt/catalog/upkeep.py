"""Work on the catalog's file as a whole: checking, shrinking, purging, copying and replacing it."""

import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

from zstandard import ZstdError

from ontology.errors import SkmtError
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.long_texts import unpack_piece
from skmt.catalog.packing import unpack_text
from skmt.catalog.team.restoring import keep_revocations

_USERS_TABLES = ("users", "sources", "saved_searches", "corrections", "blocks", "entity_decisions")


class Upkeep:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enlarge_cache(self) -> None:
        """For the calling thread, if it writes much. A reader is faster with the system's cache alone."""
        self._database.run("PRAGMA cache_size = -8192")

    def is_blank(self) -> bool:
        return not any(self._database.value(f"SELECT 1 FROM {table} LIMIT 1") for table in _USERS_TABLES)

    def check(self) -> None:
        try:
            faults = self._database.column("PRAGMA integrity_check(3)")
            # SQLite checks its own structures, and not the values in them.
            with closing(self._database.run("SELECT text FROM texts")) as texts:
                for (text,) in texts:
                    unpack_text(text)
            with closing(self._database.run("SELECT piece FROM pieces")) as pieces:
                for (piece,) in pieces:
                    unpack_piece(piece)
        except sqlite3.OperationalError:
            raise
        except (sqlite3.DatabaseError, ZstdError, UnicodeError, MemoryError) as error:
            faults = [str(error)]
        if faults != ["ok"]:
            raise SkmtError(f"The catalog is damaged ({' '.join(faults)}). Restore a backup with --replace.")

    def shrink(self) -> None:
        self._database.connection.executescript("PRAGMA incremental_vacuum")

    def purge(self) -> None:
        """Erase what remains of removed documents. No projection may still need the records of their removal."""
        database = self._database
        with database.transaction():
            database.run("DELETE FROM corrections WHERE document IS NULL")
            database.run("DELETE FROM remarks WHERE document IS NULL OR removed IS NOT NULL")
            database.run("DELETE FROM changes WHERE document NOT IN (SELECT id FROM documents)")
            database.run("UPDATE jobs SET arguments = '[]' WHERE finished IS NOT NULL")
        # The file is rewritten by way of a copy that may be too large for memory.
        database.run("PRAGMA temp_store = FILE")
        try:
            database.run("VACUUM")
        finally:
            database.run("PRAGMA temp_store = MEMORY")
        if database.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise SkmtError("A long export is still reading the old catalog. Run `skmt purge` again when it has ended.")

    def begin_anew(self) -> None:
        """For a restored catalog: a new identity, and nothing of the work that was under way when it was saved."""
        self._database.run("UPDATE meta SET value = ? WHERE key = 'identity'", uuid.uuid4().hex)
        self._database.run("DELETE FROM meta WHERE key IN ('searchable', 'awaited', 'warning')")
        self._database.run("DELETE FROM jobs WHERE finished IS NULL")
        self._database.value("PRAGMA journal_mode = WAL")

    def replace_with(self, path: Path) -> None:
        """Become a copy of another catalog, all or nothing, keeping only the job that does so."""
        with closing(sqlite3.connect(path, isolation_level=None)) as saved:
            if not self.is_blank():
                # A feed's key that was revoked since the backup must not work again.
                keys = as_json(self._database.column("SELECT feed_key FROM saved_searches WHERE feed_key NOT NULL"))
                saved.execute(f"UPDATE saved_searches SET feed_key = NULL WHERE feed_key NOT {AMONG}", (keys,))
                keep_revocations(self._database, saved)
            for job in self._database.run("SELECT * FROM jobs WHERE kind = 'restore' AND state = 'running'"):
                saved.execute(f"INSERT OR REPLACE INTO jobs VALUES ({', '.join('?' * len(job))})", job)
            try:
                # Copying page by page into the open file, not replacing it, lets other processes go on reading.
                saved.backup(self._database.connection)
            except sqlite3.OperationalError:
                self._database.value("PRAGMA wal_checkpoint(TRUNCATE)")  # The abandoned pages may fill the disk.
                raise


def copy_catalog(path: Path, copy: Path) -> None:
    """A consistent copy even while the writer works, and one without the free pages that hold removed text.

    The catalog is not migrated first, since its disk may be full.
    """
    with closing(Database(path, migrating=False)) as database:
        database.run("VACUUM INTO ?", str(copy))
