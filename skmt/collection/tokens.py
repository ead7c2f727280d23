"""The owner's token and the read-only one, each in a private file of the collection."""

import hmac
import os
import secrets
from pathlib import Path
from typing import Literal

from ontology.files import replacing


class SharedToken:
    def __init__(self, home: Path) -> None:
        self._file = home / "share-token"

    def read(self) -> str | None:
        """None until the owner shares the collection."""
        return _read(self._file)

    def renew(self) -> str:
        """Make a read-only token. The one before it stops working."""
        return _renew(self._file)

    def revoke(self) -> None:
        self._file.unlink(missing_ok=True)


class Tokens:
    def __init__(self, home: Path) -> None:
        self.shared = SharedToken(home)
        self.owner = os.environ.get("SKMT_TOKEN", "").strip() or _read(home / "token") or _first(home / "token")
        self._tickets: dict[str, str] = {}

    def ticket(self) -> str:
        """Stands for the owner's token once. It is for a browser's command line, which other users can read."""
        ticket = secrets.token_urlsafe(24)
        self._tickets[ticket] = self.owner
        return ticket

    def redeemed(self, given: str) -> str:
        return self._tickets.pop(given, given)

    def role(self, token: str) -> Literal["owner", "guest"] | None:
        if _same(token, self.owner):
            return "owner"
        return "guest" if _same(token, self.shared.read()) else None


def _same(given: str, token: str | None) -> bool:
    return bool(token) and hmac.compare_digest(given.encode(errors="replace"), str(token).encode(errors="replace"))


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8-sig").strip() or None
    except FileNotFoundError:
        return None


def _first(path: Path) -> str:
    """On a full disk it lasts for this run alone, so that the collection can still be searched."""
    try:
        return _renew(path)
    except OSError:
        return secrets.token_urlsafe(24)


def _renew(path: Path) -> str:
    token = secrets.token_urlsafe(24)
    with replacing(path, private=True) as draft:
        draft.write_text(token + "\n", encoding="utf-8")
    return token
