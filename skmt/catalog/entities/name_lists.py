"""Saved lists of names or queries. A saved search refers to one as `list:KEY`, and takes it along when deleted."""

from collections.abc import Sequence

import msgspec

from skmt.catalog.database import Database, as_json


class NameLists:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, lines: Sequence[str]) -> str:
        """Returns its key, which cannot be guessed."""
        import secrets

        key = secrets.token_hex(8)
        self._database.run("INSERT INTO name_lists VALUES (?, ?)", key, as_json(lines))
        return key

    def get(self, key: str) -> list[str] | None:
        stored = self._database.value("SELECT lines FROM name_lists WHERE key = ?", key)
        return None if stored is None else msgspec.json.decode(stored, type=list[str])
