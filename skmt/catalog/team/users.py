"""Accounts: each has a name, a role, and all sources or some."""

import time
import unicodedata
from collections.abc import Collection
from typing import Literal

import msgspec
from msgspec import Struct

from skmt.catalog.database import AMONG, Database, as_json

Role = Literal["reader", "editor", "admin"]
LOCKED = "!"
"""In place of the password's hash, for a user who is locked out."""


class User(Struct, frozen=True):
    id: int
    name: str
    role: Role
    sources: tuple[int, ...] | None
    """The ids of those that they may see. None for all, also those that are added later."""
    has_password: bool
    created: float
    is_locked: bool
    """Until their next invitation. Not even a proxy may let them in."""


def name_key(name: str) -> str:
    """Names that differ only in case or spacing are one."""
    return " ".join(unicodedata.normalize("NFC", name).lower().split())


class Users:
    """Any process may write these."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, role: Role, sources: Collection[int] | None) -> User:
        with self._database.transaction():
            statement = "INSERT INTO users (name, name_key, role, created) VALUES (?, ?, ?, ?) RETURNING id"
            id = self._database.value(statement, name, name_key(name), role, time.time())
            return self.set_rights(id, role, sources)

    def set_rights(self, id: int, role: Role, sources: Collection[int] | None) -> User:
        with self._database.transaction():
            self._database.run("UPDATE users SET role = ?, sees_all = ? WHERE id = ?", role, sources is None, id)
            self._database.run("DELETE FROM grants WHERE user = ?", id)
            self._database.run(
                f"INSERT INTO grants SELECT ?, id FROM sources WHERE id {AMONG}", id, as_json(list(sources or ()))
            )
            return self._select("WHERE id = ?", id)[0]

    def remove(self, id: int) -> None:
        """Their credentials, saved searches and feeds go too."""
        self._database.run("DELETE FROM users WHERE id = ?", id)

    def exist(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM users LIMIT 1"))

    def all(self) -> list[User]:
        return self._select("ORDER BY name_key")

    def get(self, id: int) -> User | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def named(self, name: str) -> User | None:
        return next(iter(self._select("WHERE name_key = ?", name_key(name))), None)

    def password_hash(self, id: int) -> str:
        """Empty until they have chosen one, or `LOCKED`."""
        return str(self._database.value("SELECT password_hash FROM users WHERE id = ?", id) or "")

    def set_password_hash(self, id: int, hashed: str) -> None:
        self._database.run("UPDATE users SET password_hash = ? WHERE id = ?", hashed, id)

    def _select(self, clause: str, *parameters: object) -> list[User]:
        rows = self._database.run(
            "SELECT id, name, role, sees_all, (SELECT json_group_array(source) FROM grants WHERE user = users.id),"
            f" password_hash, created FROM users {clause}",
            *parameters,
        )
        return [
            User(
                *(id, name, role, None if sees_all else tuple(sorted(msgspec.json.decode(granted)))),
                has_password=hashed not in ("", LOCKED),
                created=created,
                is_locked=hashed == LOCKED,
            )
            for id, name, role, sees_all, granted, hashed, created in rows
        ]
