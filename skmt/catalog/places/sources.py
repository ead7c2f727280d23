"""The folders, files and sites that a collection follows."""

import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from ontology.errors import SkmtError
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.places.addresses import file_path, readable, without_secrets
from skmt.catalog.places.schedule import NEVER, next_due

WEB_SEARCH = "websearch:"
_SITE_ROOT = re.compile(r"https?://[^/?]+/?")
"""The same address with and without its slash."""
State = Literal["new", "indexing", "interrupted", "ok", "partial", "offline", "failed", "removing"]
"""`partial`: a disk below the source is away."""


@dataclass(frozen=True, slots=True)
class SourceOptions:
    include: tuple[str, ...] = ()
    """If given, only what matches one of these patterns (written as in .gitignore) is indexed."""
    exclude: tuple[str, ...] = ()
    hidden: bool = False
    """Index hidden files and folders too."""
    depth: int = 3
    """How many links to follow from a site's start page; 0 is that page alone."""
    max_pages: int = 10_000

    def without_patterns(self) -> "SourceOptions":
        return replace(self, include=(), exclude=())


class StoredSource(Struct, frozen=True):
    id: int
    address: str
    """A `file:` or `http(s)` address, or `websearch:` and a phrase. It may hold a password: show `location`."""
    options: SourceOptions
    schedule: str
    due: float | None
    state: State
    message: str

    @property
    def path(self) -> str | None:
        return file_path(self.address)

    @property
    def location(self) -> str:
        return _location(self.address)


def _location(address: str) -> str:
    if address.startswith("file:"):
        return readable(address)
    if address.startswith(WEB_SEARCH):
        return address
    return without_secrets(address)


def address_of(location: str) -> str:
    """The address for a source as a person typed it."""
    if not location.strip() or "\0" in location:
        raise SkmtError("Give a folder, a file or a web address.")
    if location.startswith(WEB_SEARCH):
        return location
    if location.strip().lower().startswith(("http://", "https://")):
        try:
            parts = urlsplit(location.strip())
            if parts.hostname and parts.port != 0:
                return parts._replace(fragment="").geturl()
        except ValueError:
            pass
        raise SkmtError(f"{location} is not a valid web address. Check its host name and port.")
    return Path(os.path.realpath(os.path.expanduser(file_path(location) or location))).as_uri()


def _default_schedule(address: str) -> str:
    return "1h" if address.startswith("file:") else NEVER if address.startswith(WEB_SEARCH) else "1d"


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, location: str, *, schedule: str | None = None, options: SourceOptions | None = None) -> StoredSource:
        """Add a source, due at once. If it is already there, change only what is given."""
        address = address_of(location)
        with self._database.transaction():
            if (known := self.find(location)) is None:
                self.check_place(address)
            schedule = schedule or (known.schedule if known else _default_schedule(address))
            options = options or (known.options if known else SourceOptions())
            due = next_due(schedule, time.time())
            if known is None or known.state == "removing" or options != known.options:
                due = time.time()
            elif schedule == known.schedule or known.state == "new":
                due = known.due
            id = self._database.value(
                "INSERT INTO sources (address, options, schedule, due) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " (options, schedule, due) = (excluded.options, excluded.schedule, excluded.due),"
                " state = iif(state = 'removing', 'new', state) RETURNING id",
                *(known.address if known else address, as_json(options), schedule, due),
            )
            return self._select("WHERE id = ?", id)[0]

    def check_place(self, address: str) -> None:
        path = file_path(address)
        if path == os.path.realpath(self._database.path.parent):
            raise SkmtError(f"{readable(address)} is the collection's own folder. Keep the documents in another.")
        if path is not None and not (os.path.isdir(path) or os.path.isfile(path)):
            raise SkmtError(f"There is no folder or file {readable(address)}. A web address starts with https://.")

    def change(self, id: int, options: SourceOptions) -> None:
        """For the writer, before a scan."""
        self._database.run("UPDATE sources SET options = ? WHERE id = ?", as_json(options), id)

    def all(self) -> list[StoredSource]:
        return self._select("ORDER BY id")

    def get(self, id: int) -> StoredSource | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def find(self, location: str) -> StoredSource | None:
        """By what was typed to add it, or by its location as shown."""
        address = address_of(location)
        found = self.at(address)
        if not found and _SITE_ROOT.fullmatch(address):
            found = self.at(address[:-1] if address.endswith("/") else f"{address}/")
        # A path that exists stands for itself, which spares `skmt index *.pdf` a pass over all sources for each file.
        if found or os.path.exists(location):
            return found
        return next((self.get(id) for id, shown in self.locations().items() if shown == location), None)

    def at(self, address: str) -> StoredSource | None:
        return next(iter(self._select("WHERE address = ?", address)), None)

    def locations(self, ids: Collection[int] | None = None) -> dict[int, str]:
        """Of these sources, or of all."""
        select = "SELECT id, address FROM sources"
        rows = self._database.run(*([select] if ids is None else [f"{select} WHERE id {AMONG}", as_json(list(ids))]))
        return {id: _location(address) for id, address in rows}

    def due(self, now: float) -> list[StoredSource]:
        return self._select("WHERE due <= ? AND state != 'removing' ORDER BY due", now)

    def postpone(self, id: int, due: float | None) -> None:
        self._database.run("UPDATE sources SET due = ? WHERE id = ?", due, id)

    def set_state(self, id: int, state: State, message: str = "") -> None:
        self._database.run(
            "UPDATE sources SET state = ?, message = ? WHERE id = ? AND state != 'removing'", state, message, id
        )

    def delete(self, id: int) -> None:
        """For the writer, once the source holds no items."""
        self._database.run("DELETE FROM jobs WHERE source = ? AND kind = 'scan'", id)
        self._database.run("DELETE FROM sources WHERE id = ?", id)

    def mark_interrupted(self) -> None:
        """For a new writer: no scan is under way, whatever the last one recorded."""
        self._database.run("UPDATE sources SET state = 'interrupted' WHERE state = 'indexing'")

    def _select(self, clause: str, *parameters: object) -> list[StoredSource]:
        rows = self._database.run(
            f"SELECT id, address, options, schedule, due, state, message FROM sources {clause}", *parameters
        )
        return [StoredSource(*row[:2], msgspec.json.decode(row[2], type=SourceOptions), *row[3:]) for row in rows]  # type: ignore[call-arg]
