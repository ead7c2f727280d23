"""Holds a dump's entries and links on disk until the whole has been read and the links can be counted."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from ontology.arrays.hashing import word_hash
from ontology.layers.entry import Entry, Name, Parent
from ontology.layers.vectors import quantised

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -65536;
    CREATE TABLE entry (page INTEGER, fields BLOB, vector BLOB);
    CREATE TABLE redirect (page INTEGER PRIMARY KEY, target INTEGER, target_id TEXT);
    CREATE TABLE title (target INTEGER, text TEXT);
    CREATE TABLE link (target INTEGER, anchor TEXT, count INTEGER);
"""
_COUNT = """
    CREATE TABLE name (target INTEGER, text TEXT, count INTEGER, is_title, PRIMARY KEY (target, text)) WITHOUT ROWID;
    INSERT INTO name SELECT target, text, sum(count), max(is_title) FROM (
        SELECT coalesce(redirect.target, link.target) AS target, anchor AS text, count, 0 AS is_title
        FROM link LEFT JOIN redirect ON redirect.page = link.target
        UNION ALL SELECT target, text, 0, 1 FROM title
    ) GROUP BY target, text;
    DROP TABLE link;
"""


@dataclass(frozen=True, slots=True)
class BatchRows:
    """What a worker found in one batch, ready to insert."""

    pages: int
    entries: list[tuple[int, bytes, bytes]] = field(default_factory=list)
    redirects: list[tuple[int, int, str]] = field(default_factory=list)
    titles: list[tuple[int, str]] = field(default_factory=list)
    links: list[tuple[int, str, int]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class LinkText:
    text: str
    count: int
    """How many articles link with this text."""
    is_title: bool
    """It is the title of a redirect or of a disambiguation page."""


def page_key(id: str) -> int:
    """A page's id as one of SQLite's signed integers."""
    return word_hash(id) >> 1


def entry_row(page: str, entry: Entry) -> tuple[int, bytes, bytes]:
    names = [name.text for name in entry.names]
    parents = [(parent.id, parent.source) for parent in entry.parents]
    fields = (
        entry.id,
        entry.label,
        names,
        parents,
        entry.named,
        entry.popularity,
        entry.gloss,
        entry.aliases,
        entry.related,
    )
    return (
        page_key(page),
        msgspec.json.encode(fields),
        b"" if entry.vector is None else quantised(entry.vector[None]).tobytes(),
    )


class Workspace:
    def __init__(self) -> None:
        # An empty name gives a temporary database, which spills to disk and vanishes even if the process is killed.
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self.size = 0

    def close(self) -> None:
        self._database.close()

    def add(self, rows: BatchRows) -> None:
        with self._database as database:
            database.executemany("INSERT INTO entry VALUES (?, ?, ?)", rows.entries)
            database.executemany("INSERT OR IGNORE INTO redirect VALUES (?, ?, ?)", rows.redirects)
            database.executemany("INSERT INTO title VALUES (?, ?)", rows.titles)
            database.executemany("INSERT INTO link VALUES (?, ?, ?)", rows.links)
        self.size += len(rows.entries)

    def entries(self) -> Iterator[tuple[Entry, list[LinkText]]]:
        """Each entry, with its links followed through redirects, and the texts that lead to it, commonest first."""
        self._database.executescript(_COUNT)
        for page, fields, vector in self._database.execute("SELECT * FROM entry"):
            id, label, names, parents, named, popularity, gloss, aliases, related = msgspec.json.decode(fields)
            entry = Entry(
                id,
                label,
                tuple(map(Name, names)),
                tuple(Parent(*parent) for parent in parents),
                named,
                popularity,
                gloss,
                tuple(aliases),
                self._followed(related),
                np.frombuffer(vector, np.int8).astype(np.float32) if vector else None,
            )
            query = "SELECT text, count, is_title FROM name WHERE target = ? ORDER BY count DESC, text"
            yield entry, [LinkText(*row) for row in self._database.execute(query, (page,))]

    def _followed(self, ids: Sequence[str]) -> tuple[str, ...]:
        keys = [page_key(id) for id in ids]
        query = f"SELECT page, target_id FROM redirect WHERE page IN ({','.join('?' * len(keys))})"
        targets = dict(self._database.execute(query, keys))
        return tuple(dict.fromkeys(map(targets.get, keys, ids)))
