"""The secrets that stand for a user: scripts' tokens, browsers' sign-ins and invitations. Only hashes are stored."""

import time
from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.facts import Facts

Kind = Literal["token", "sign-in", "invitation"]
LIFETIMES: dict[Kind, int] = {"sign-in": 30 * 86400, "invitation": 7 * 86400}
_LIVE = "(expires IS NULL OR expires > ?)"


class Credential(Struct, frozen=True):
    id: int
    kind: Kind
    name: str
    """What a token is for, or which browser signed in."""
    created: float
    expires: float | None


class Credentials:
    """Any process may write these."""

    def __init__(self, database: Database) -> None:
        self._database, self._facts = database, Facts(database)

    def issue(self, user: int, kind: Kind, name: str = "", issuer: int | None = None) -> str:
        """The secret, which cannot be had again."""
        import secrets  # It loads OpenSSL, which a search starts faster without.

        secret, now = secrets.token_hex(24), time.time()
        expires = now + LIFETIMES[kind] if kind in LIFETIMES else None
        with self._database.transaction():
            self._database.run(f"DELETE FROM credentials WHERE NOT {_LIVE}", now)
            self._database.run(
                "INSERT INTO credentials (user, kind, hash, name, created, expires, issuer)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(user, kind, self._hash(secret, kind), name, now, expires, issuer),
            )
        return secret

    def holder(self, secret: str, kind: Kind) -> int | None:
        found: int | None = self._database.value(
            f"SELECT user FROM credentials WHERE hash = ? AND kind = ? AND {_LIVE}",
            *(self._hash(secret, kind), kind, time.time()),
        )
        return found

    def of(self, user: int) -> list[Credential]:
        rows = self._database.run(
            f"SELECT id, kind, name, created, expires FROM credentials WHERE user = ? AND {_LIVE} ORDER BY id",
            *(user, time.time()),
        )
        return [Credential(*row) for row in rows]

    def revoke(self, user: int, id: int) -> bool:
        return bool(self._database.run("DELETE FROM credentials WHERE user = ? AND id = ?", user, id).rowcount)

    def revoke_all(self, user: int, kinds: Collection[Kind]) -> None:
        self._database.run(f"DELETE FROM credentials WHERE user = ? AND kind {AMONG}", user, as_json(list(kinds)))

    def revoke_issued_by(self, admin: int) -> None:
        self._database.run("DELETE FROM credentials WHERE issuer = ?", admin)

    def revoke_secret(self, secret: str, kind: Kind) -> None:
        if self.holder(secret, kind):
            self._database.run("DELETE FROM credentials WHERE hash = ?", self._hash(secret, kind))

    def _hash(self, secret: str, kind: Kind) -> bytes:
        """A fast hash does for 192 random bits. With the identity in it, a restore revives no sign-in or invitation."""
        import hashlib

        salt = "" if kind == "token" else self._facts.identity
        return hashlib.sha256(f"{kind}:{salt}:{secret}".encode(errors="replace")).digest()
