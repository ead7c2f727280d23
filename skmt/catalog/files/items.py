"""Which files and pages each source holds, and how they looked when they were last read."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from skmt.catalog.changes import record_change
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.document_writer import DocumentWriter
from skmt.catalog.files.recognised import Recognised
from skmt.catalog.files.withheld import Withheld

_LISTED = "FROM items JOIN listings ON item = id AND source = ?"
# "0" is the character after "/", so this is the address itself and everything below it.
WITHIN = "(uri = ?2 OR uri > ?2 || '/' AND uri < ?2 || '0')"


class Stamps(NamedTuple):
    """What an item is marked with when it has been read. It is read again once its stamp is neither of these."""

    read: str
    """Stands for the extractors."""
    failed: str
    """Stands for the extractors, the installed programs and the limits."""


class Notice(Struct, frozen=True):
    uri: str
    reason: str


class AwaitingOcr(NamedTuple):
    uri: str
    fingerprint: str
    name: str
    content_type: str
    modified: float | None
    data: bytes | None
    """The bytes of a download; a file is read from its place."""


class Fingerprints(Mapping[str, str]):
    """The items of one source, looked up as they are asked for, so that memory does not grow with the source."""

    def __init__(self, database: Database, source: int, stamps: Stamps) -> None:
        self._database, self._source, self._stamps = database, source, stamps

    def __getitem__(self, uri: str) -> str:
        fingerprint: str | None = self._database.value(
            f"SELECT iif(stamp IN (?, ?), fingerprint, '') {_LISTED} WHERE uri = ?", *self._stamps, self._source, uri
        )
        if fingerprint is None:
            raise KeyError(uri)
        return fingerprint

    def __iter__(self) -> Iterator[str]:
        return iter(self._database.column(f"SELECT uri {_LISTED}", self._source))

    def __len__(self) -> int:
        return int(self._database.value("SELECT count(*) FROM listings WHERE source = ?", self._source))


class Items:
    """Only the single writer changes them, inside a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.documents = DocumentWriter(database)
        self.withheld = Withheld(database)
        self.recognised = Recognised(database)

    def fingerprints(self, source: int, stamps: Stamps) -> Fingerprints:
        return Fingerprints(self._database, source, stamps)

    def ids(self, uris: Iterable[str]) -> dict[str, int]:
        return dict(self._database.run(f"SELECT uri, id FROM items WHERE uri {AMONG}", as_json(list(uris))))

    def current(self, uris: Iterable[str], stamps: Stamps) -> dict[str, str]:
        """The fingerprints of those items that are up to date, whichever source read them."""
        return dict(
            self._database.run(
                f"SELECT uri, fingerprint FROM items WHERE uri {AMONG} AND stamp IN (?, ?)",
                as_json(list(uris)),
                *stamps,
            )
        )

    def listed(self, source: int, within: Collection[str] = ()) -> Iterator[int]:
        """The items of a source, or those at and below some addresses."""
        if not within:
            yield from (item for (item,) in self._database.run("SELECT item FROM listings WHERE source = ?", source))
        for uri in within:
            yield from self._database.column(
                f"SELECT id FROM items CROSS JOIN listings ON item = id AND source = ?1 WHERE {WITHIN}", source, uri
            )

    def files(self, source: int) -> list[tuple[str, str]]:
        """The address of each of a source's items, with its fingerprint."""
        return self._database.run(f"SELECT uri, fingerprint {_LISTED}", source).fetchall()

    def enlist(self, source: int, uris: Collection[str]) -> dict[str, int]:
        """Record that the source holds these addresses, and return their items."""
        shared = self._database.column(
            f"SELECT id FROM items WHERE uri {AMONG}"
            " AND NOT EXISTS (SELECT 1 FROM listings WHERE item = id AND source = ?)",
            *(as_json(list(uris)), source),
        )
        self._database.run("INSERT OR IGNORE INTO items (uri) SELECT value FROM json_each(?)", as_json(list(uris)))
        items = self.ids(uris)
        self._database.run(
            "INSERT OR IGNORE INTO listings SELECT value, ? FROM json_each(?)", source, as_json(list(items.values()))
        )
        if shared:
            record_change(self._database, self.documents.of_items(shared))
        return items

    def delist(self, source: int, items: Sequence[int]) -> None:
        """Take items off a source. Those that no other source holds go, with their documents."""
        others = f"SELECT item FROM listings WHERE source != ? AND item {AMONG}"
        shared = set(self._database.column(others, source, as_json(items)))
        record_change(self._database, self.documents.of_items(shared))
        orphans = [item for item in items if item not in shared]
        self.documents.remove(self.documents.of_items(orphans))
        self._database.run(f"DELETE FROM listings WHERE source = ? AND item {AMONG}", source, as_json(items))
        self._database.run(f"DELETE FROM items WHERE id {AMONG}", as_json(orphans))

    def mark_read(self, marks: Sequence[tuple[str, str, int]]) -> None:
        """Each is a fingerprint, a stamp and an item. Until then, an interrupted item counts as changed."""
        self._database.run_many("UPDATE items SET fingerprint = ?, stamp = ? WHERE id = ?", marks)
        self._database.run(f"DELETE FROM awaiting_ocr WHERE item {AMONG}", as_json([mark[2] for mark in marks]))

    def outdate_failed(self) -> list[int]:
        """Have the next scan read the failed items again. Returns the sources that have a failure of any kind."""
        failed = "SELECT item FROM documents WHERE failure != ''"
        self._database.run(f"UPDATE items SET stamp = '' WHERE id IN ({failed})")
        return self._database.column(
            f"SELECT source FROM listings WHERE item IN ({failed}) UNION SELECT source FROM notices WHERE failed"
            " UNION SELECT id FROM sources WHERE state IN ('partial', 'offline', 'failed')"
        )

    def refresh(self, uri: str, fingerprint: str) -> None:
        self._database.run("UPDATE items SET fingerprint = ? WHERE uri = ?", fingerprint, uri)

    def bookmark(self, source: int) -> str:
        """Where the source's last scan stopped short, in the source's own terms."""
        return str(self._database.value("SELECT place FROM bookmarks WHERE source = ?", source) or "")

    def set_bookmark(self, source: int, place: str) -> None:
        self._database.run("INSERT OR REPLACE INTO bookmarks SELECT id, ? FROM sources WHERE id = ?", place, source)

    def await_ocr(self, item: int, entry: AwaitingOcr) -> None:
        self._database.run("INSERT INTO awaiting_ocr VALUES (?, ?, ?, ?, ?)", item, *entry[2:])

    def awaits_ocr(self, uri: str, fingerprint: str) -> bool:
        return bool(
            self._database.value(
                "SELECT 1 FROM items JOIN awaiting_ocr ON item = id WHERE uri = ? AND fingerprint = ?", uri, fingerprint
            )
        )

    def count_awaiting_ocr(self) -> int:
        return int(self._database.value("SELECT count(*) FROM awaiting_ocr"))

    def next_for_ocr(self, besides: Collection[str]) -> AwaitingOcr | None:
        rows = self._database.run(
            "SELECT uri, fingerprint, name, content_type, modified, data FROM awaiting_ocr JOIN items ON item = id"
            f" WHERE uri NOT {AMONG} LIMIT 1",
            as_json(list(besides)),
        ).fetchall()
        return AwaitingOcr(*rows[0]) if rows else None

    def counts(self) -> dict[int, int]:
        """How many items each source holds."""
        return dict(self._database.run("SELECT source, count(*) FROM listings GROUP BY source"))

    def failures(self, sources: Container[int | None] | None = None) -> tuple[Notice, ...]:
        """Those of these sources, or of all."""
        rows = self._database.run(
            "SELECT uri, failure, source FROM documents LEFT JOIN listings USING (item) WHERE failure != ''"
            " UNION SELECT uri, reason, source FROM notices WHERE failed ORDER BY 1, 2"
        )
        return tuple(dict.fromkeys(Notice(uri, why) for uri, why, own in rows if sources is None or own in sources))

    def skipped(self, source: int) -> tuple[Notice, ...]:
        """What the last scan of a source left out on purpose, and what was left out when its files were read."""
        rows = self._database.run(
            "SELECT uri, reason FROM notices WHERE source = ?1 AND NOT failed"
            " UNION SELECT uri, reason FROM withheld JOIN listings USING (item) WHERE source = ?1 AND reason != ''",
            source,
        )
        return tuple(Notice(*row) for row in rows)

    def replace_notices(self, source: int, within: Collection[str], notices: Iterable[tuple[str, bool, str]]) -> None:
        """Each notice is an address, whether it is a failure rather than a skip, and the reason."""
        if not within:
            self._database.run("DELETE FROM notices WHERE source = ?", source)
        self._database.run_many(
            f"DELETE FROM notices WHERE source = ?1 AND {WITHIN}", ((source, uri) for uri in within)
        )
        self._database.run_many(
            "INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?)", ((source, *notice) for notice in notices)
        )
