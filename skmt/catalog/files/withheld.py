"""What was left out of the files that were read, and so whose originals only the owner may have."""

from collections.abc import Collection, Iterable, Sequence

from skmt.catalog.database import AMONG, Database, as_json


class Withheld:
    """Only the single writer changes it, inside a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __contains__(self, uri: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM withheld WHERE uri = ?", uri))

    @property
    def screened(self) -> str:
        """The version of the extractors whose rules for secrets have been applied to all stored texts."""
        return str(self._database.value("SELECT value FROM meta WHERE key = 'screened'") or "")

    def mark_screened(self, version: str) -> None:
        self._database.run("INSERT OR REPLACE INTO meta VALUES ('screened', ?)", version)

    def add(self, entries: Iterable[tuple[int, str, str]]) -> None:
        """Each is an item, an address in it, and the reason if all that lies there was left out."""
        self._database.run_many("INSERT OR REPLACE INTO withheld (item, uri, reason) VALUES (?, ?, ?)", entries)

    def add_all_of(self, item: int) -> None:
        self._database.run("INSERT OR IGNORE INTO withheld SELECT uri, item, '' FROM documents WHERE item = ?", item)

    def clear(self, items: Collection[int]) -> None:
        self._database.run(f"DELETE FROM withheld WHERE item {AMONG}", as_json(list(items)))

    def apply_patterns(self, source: int, patterns: Sequence[str]) -> None:
        """If the source's exclude patterns have changed, have its archives and mails read again."""
        applied = self._database.value("SELECT patterns FROM member_patterns WHERE source = ?", source)
        if (applied or as_json([])) == as_json(patterns):
            return
        self._database.run("INSERT OR REPLACE INTO member_patterns VALUES (?, ?)", source, as_json(patterns))
        self._database.run(
            "UPDATE items SET stamp = '' WHERE id IN (SELECT item FROM listings WHERE source = ?)"
            " AND id IN (SELECT item FROM documents WHERE parent IS NOT NULL UNION SELECT item FROM withheld)",
            source,
        )
