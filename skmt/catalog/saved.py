"""Saved searches, and the keys that open their feeds."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from skmt.catalog.database import Database, as_json

Mode = Literal["auto", "words", "meaning"]
"""How a query is read."""
_COLUMNS = "id, name, query, mode, feed_key, page"


class SavedSearch(Struct, frozen=True):
    id: int
    name: str
    query: str
    mode: Mode
    feed_key: str | None
    """Whoever has it can read this search's feed, and nothing else. None if there is no feed."""
    page: str = ""
    """The query string of the search page from which it was saved, with its chips, filters and selection."""


class SavedSearches:
    """Those of one user, or of the owner."""

    def __init__(self, database: Database, user: int | None = None) -> None:
        self._database, self._user = database, user

    def of(self, user: int | None) -> "SavedSearches":
        return SavedSearches(self._database, user)

    def add(self, name: str, query: str, mode: Mode, page: str = "") -> SavedSearch:
        """Saving a search again under its name gives the entry that it has."""
        with self._database.transaction():
            if same := self._select("AND name = ? AND query = ? AND mode = ?", name, query, mode):
                return same[0]
            statement = "INSERT INTO saved_searches (name, query, mode, page, user) VALUES (?, ?, ?, ?, ?) RETURNING id"
            id = self._database.value(statement, name, query, mode, page, self._user)
            return SavedSearch(id, name, query, mode, None, page)

    def all(self) -> list[SavedSearch]:
        return self._select("ORDER BY name COLLATE NOCASE, id")

    def get(self, id: int) -> SavedSearch | None:
        return next(iter(self._select("AND id = ?", id)), None)

    def with_feed_key(self, key: str) -> tuple[SavedSearch, int | None] | None:
        """Whoever's it is, and with the id of that user."""
        rows = self._database.run(f"SELECT {_COLUMNS}, user FROM saved_searches WHERE feed_key = ?", key).fetchall()
        return (SavedSearch(*rows[0][:-1]), rows[0][-1]) if rows else None

    def remove(self, id: int) -> None:
        self._database.run("DELETE FROM saved_searches WHERE id = ? AND user IS ?", id, self._user)

    def rewrite_all(self, rewritten: Callable[[str], str]) -> None:
        """Change the queries of every user."""
        for id, query in self._database.run("SELECT id, query FROM saved_searches").fetchall():
            self._database.run("UPDATE saved_searches SET query = ? WHERE id = ?", rewritten(query), id)

    def open_feed(self, id: int) -> None:
        """Give the search a key, unless it has one: somebody may be following that."""
        import secrets

        statement = "UPDATE saved_searches SET feed_key = ? WHERE id = ? AND user IS ? AND feed_key IS NULL"
        self._database.run(statement, secrets.token_urlsafe(24), id, self._user)

    def close_feed(self, id: int) -> None:
        self._database.run("UPDATE saved_searches SET feed_key = NULL WHERE id = ? AND user IS ?", id, self._user)

    def close_feeds(self) -> None:
        self._database.run("UPDATE saved_searches SET feed_key = NULL WHERE user IS ?", self._user)

    def latest(self, documents: Sequence[int], limit: int) -> list[int]:
        """For a feed: those of the documents that were added or edited last, the last first."""
        return self._database.column(
            "SELECT value FROM json_each(?) LEFT JOIN edits ON document = value"
            " ORDER BY coalesce(newest, value) DESC, coalesce(number, 0) DESC LIMIT ?",
            *(as_json(documents), limit),
        )

    def _select(self, clause: str, *parameters: object) -> list[SavedSearch]:
        statement = f"SELECT {_COLUMNS} FROM saved_searches WHERE user IS ? {clause}"
        return [SavedSearch(*row) for row in self._database.run(statement, self._user, *parameters)]
