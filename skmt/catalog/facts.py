"""The small facts about a collection through which its writer and its readers keep in step."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from skmt.catalog.database import Database

PAUSED = "Indexing is paused:"
"""How a warning starts when not even the catalog keeps up with the sources."""
_UNTOLD = f"{PAUSED} the catalog cannot be written. Check that its disk has room, and your quota there."

T = TypeVar("T", int, str)


class _Fact(Generic[T]):
    """A row of the table `meta`, under the attribute's name."""

    def __init__(self, kind: Callable[..., T]) -> None:
        self._kind: Callable[..., T] = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name.lstrip("_")

    def __get__(self, facts: "Facts", owner: type) -> T:
        stored = facts._database.value("SELECT value FROM meta WHERE key = ?", self._key)
        return self._kind(stored) if stored else self._kind()

    def __set__(self, facts: "Facts", value: T) -> None:
        # Any write wakes the daemon, and needs room on the disk.
        if value != self.__get__(facts, Facts):
            facts._database.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", self._key, str(value))


class Facts:
    identity = _Fact(str)
    """New for each new or restored catalog. A projection that recorded another one must be rebuilt."""
    pinned_engine = _Fact(str)
    """Empty if the engine follows the collection's size."""
    searchable = _Fact(int)
    """The last change that searches see; 0 until an index has been published."""
    awaited = _Fact(int)
    """The last change that some process is waiting to see."""
    _warning = _Fact(str)
    encoding_stamp = _Fact(str)
    """The versions by which the stored passages were cut and encoded."""
    foreign_stamp = _Fact(str)
    """The multilingual encoder's version, if it has read all the encoded documents that are not in English."""
    encoded = _Fact(int)
    """The last encoding that the vector index holds."""
    model_warning = _Fact(str)
    """Why the close reading last stopped short, if it did."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._paused = database.path.with_name(".indexing-paused")
        self._asked = database.path.with_name(".asked-in-another-language")

    @property
    def was_asked_in_another_language(self) -> bool:
        return self._asked.exists()

    def note_question_in_another_language(self) -> None:
        """In a file, since a search must not wait for the writer."""
        with suppress(OSError):
            self._asked.touch(0o600)

    @property
    def warning(self) -> str:
        """Why the projections are behind the catalog, if something keeps them so."""
        return _UNTOLD if self._paused.exists() else self._warning

    @warning.setter
    def warning(self, reason: str) -> None:
        try:
            self._warning = reason
        except sqlite3.OperationalError:
            # A full disk still takes an empty file.
            with suppress(OSError):
                self._paused.touch(0o600)
            if not reason:
                raise
        else:
            self._paused.unlink(missing_ok=True)
