"""Managing users: their names, roles, sources, tokens and invitations."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from ontology.errors import NotFoundError, SkmtError
from skmt.catalog.catalog import Catalog
from skmt.catalog.team.credentials import Kind
from skmt.catalog.team.users import LOCKED, Role, User, name_key
from skmt.collection.source_changes import SourceName, named_source

OWNER, GUEST = "owner", "guest"
"""What the holders of the two tokens are called, and so no user may be."""
_LONGEST_NAME = 100
_MARKS = "._-@+'’\\ "
_MOST_TOKENS = 100


@dataclass(frozen=True, slots=True)
class NewUser:
    id: int
    name: str
    token: str | None
    """For scripts. Like the invitation, it cannot be shown again."""
    invitation: str
    """The path below the server's address at which they choose a password. It works once."""


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str
    role: Role
    sources: tuple[str, ...] | None
    """The locations of those that they may see. None for all."""
    has_password: bool
    created: float
    is_locked: bool


class Accounts:
    """It checks no rights: whoever has the collection's folder is its owner."""

    def __init__(self, catalog: Catalog, admin: int | None = None) -> None:
        self._admin = admin
        self._catalog, self._users, self._credentials = catalog, catalog.users, catalog.credentials

    def managed_by(self, admin: User | None) -> "Accounts":
        """The invitations and tokens that an admin gets to pass on last only while they are one. None is the owner."""
        return Accounts(self._catalog, admin.id if admin else None)

    def add(self, name: str, role: Role, sources: Iterable[SourceName] | None = None, *, token: bool = True) -> NewUser:
        """Without `sources` they see all."""
        name = _checked_name(name)
        with self._catalog.transaction():
            if self._users.named(name):
                raise SkmtError(f"There is a user {name} already. Choose another name, or change that user.")
            user = self._users.add(name, _checked_role(role), self._source_ids(sources))
            return NewUser(user.id, name, self.make_token(user.id, "First") if token else None, self.invite(user.id))

    def all(self) -> list[Account]:
        with self._catalog.snapshot():
            return list(map(self._shown, self._users.all()))

    def change(self, user: int | str, role: Role, sources: Iterable[SourceName] | None) -> Account:
        """It holds from their next request on."""
        with self._catalog.transaction():
            id = self.known(user).id
            changed = self._users.set_rights(id, _checked_role(role), self._source_ids(sources))
            if changed.role != "admin" or changed.sources is not None:
                self._credentials.revoke_issued_by(id)
            return self._shown(changed)

    def remove(self, user: int | str) -> None:
        """Their sign-ins, tokens, saved searches and feeds end at once. What they added to documents stays."""
        self._users.remove(self.known(user).id)

    def invite(self, user: int | str) -> str:
        """Also for a forgotten password. Any earlier invitation stops working."""
        with self._catalog.transaction():
            id = self.known(user).id
            if self._users.password_hash(id) == LOCKED:
                self._users.set_password_hash(id, "")
            self._credentials.revoke_all(id, ["invitation"])
            return f"/invitation?key={self._credentials.issue(id, 'invitation', issuer=self._admin)}"

    def make_token(self, user: int | str, purpose: str) -> str:
        with self._catalog.transaction():
            id = self.known(user).id
            if sum(each.kind == "token" for each in self._credentials.of(id)) >= _MOST_TOKENS:
                raise SkmtError(f"A user may have {_MOST_TOKENS} tokens. Revoke one first.")
            return self._credentials.issue(id, "token", purpose, self._admin)

    def lock_out(self, user: int | str) -> None:
        """End their password, sign-ins, tokens, invitation and feeds. A new invitation lets them in again."""
        with self._catalog.transaction():
            id = self.known(user).id
            self._credentials.revoke_all(id, get_args(Kind))
            self._credentials.revoke_issued_by(id)
            self._users.set_password_hash(id, LOCKED)
            self._catalog.saved.of(id).close_feeds()

    def known(self, user: int | str) -> User:
        """By id or by name."""
        if found := self._users.get(user) if isinstance(user, int) else self._users.named(_encodable(user)):
            return found
        raise NotFoundError(f"There is no user {user}. `skmt user list` shows those that there are.")

    def _shown(self, user: User) -> Account:
        locations = None if user.sources is None else tuple(self._catalog.sources.locations(user.sources).values())
        return Account(user.id, user.name, user.role, locations, user.has_password, user.created, user.is_locked)

    def _source_ids(self, sources: Iterable[SourceName] | None) -> list[int] | None:
        if isinstance(sources, str | os.PathLike):
            sources = [sources]
        return None if sources is None else [named_source(self._catalog, each).id for each in sources]


def _encodable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _checked_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    is_plain = all(unicodedata.category(each)[0] in "LMN" or each in _MARKS for each in name)
    if not (is_plain and re.match(r"\w", name) and len(name) <= _LONGEST_NAME):
        raise SkmtError(
            f"A user's name starts with a letter or a digit, has at most {_LONGEST_NAME} characters, and no signs"
            " but . _ - @ + ' and \\."
        )
    if name_key(name) in (OWNER, GUEST):
        raise SkmtError(f"“{name}” stands for the holder of a token. Choose another name.")
    return name


def _checked_role(role: Role) -> Role:
    if role not in get_args(Role):
        raise SkmtError(f"There is no role {role}. Choose one of {', '.join(get_args(Role))}.")
    return role
