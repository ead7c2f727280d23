"""The last step of a restore, in which drafts take the places of files. After a kill, the next process finishes it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ontology.errors import SkmtError
from ontology.files import delete, replacing
from skmt.catalog.catalog import FILE_NAME, Catalog

_JOURNAL, _LOCK = ".takeover.json", ".takeover.lock"


class Takeover(Struct, frozen=True):
    """Paths are relative to the collection's folder."""

    identity: str
    """Of the restored catalog. Once the collection has it, there is no way back."""
    renames: list[tuple[str, str]]
    outdated: list[str]


@contextmanager
def journalled(home: Path, takeover: Takeover) -> Iterator[None]:
    """The block makes the drafts, and then puts the catalog in place."""
    from filelock import FileLock

    with FileLock(home / _LOCK):
        with replacing(home / _JOURNAL, private=True) as draft:
            draft.write_bytes(msgspec.json.encode(takeover))
        try:
            yield
        except BaseException:
            _conclude(home, takeover, is_committed=_identity(home) == takeover.identity)
            raise
        _conclude(home, takeover, is_committed=True)


def resume(home: Path) -> None:
    """Finish or take back what a killed restore has left."""
    if not (home / _JOURNAL).exists():
        return
    from filelock import FileLock, Timeout

    with suppress(Timeout, FileNotFoundError, msgspec.DecodeError), FileLock(home / _LOCK, blocking=False):
        takeover = msgspec.json.decode((home / _JOURNAL).read_bytes(), type=Takeover)
        if identity := _identity(home):
            _conclude(home, takeover, is_committed=identity == takeover.identity)


def _identity(home: Path) -> str:
    """Empty if the catalog cannot be read."""
    if (home / FILE_NAME).exists():
        with suppress(SkmtError, sqlite3.DatabaseError, OSError), closing(Catalog(home)) as catalog:
            return catalog.facts.identity
    return ""


def _conclude(home: Path, takeover: Takeover, *, is_committed: bool) -> None:
    for draft, path in takeover.renames:
        # A compiled folder is named for its content, and another process may have made it meanwhile.
        if is_committed and (home / draft).exists() and not (home / path).is_dir():
            (home / draft).replace(home / path)
        delete(home / draft)
    for path in takeover.outdated if is_committed else ():
        delete(home / path)
        if (folder := (home / path).parent).suffix == ".vectors":
            with suppress(OSError):
                folder.rmdir()
    delete(home / _JOURNAL)
