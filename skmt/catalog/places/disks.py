"""Which disks held a local source's files, as the evidence for telling deleted files from absent ones."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from skmt.catalog.database import Database
from skmt.catalog.files.items import WITHIN


class Disk(NamedTuple):
    """A source's root, or a mount point below it, as it was when its files were last there."""

    uri: str
    identity: str = ""
    """Of the file system. Empty if it was never seen."""
    inode: str = ""
    state: Literal["present", "absent", "given up"] = "present"
    last_item: int = 2**62
    """Files that came later were not on it."""


class Disks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, source: int) -> dict[str, Disk]:
        rows = self._database.run(f"SELECT {', '.join(Disk._fields)} FROM disks WHERE source = ?", source)
        return {row[0]: Disk(*row) for row in rows}

    def record(self, source: int, disks: Iterable[Disk]) -> None:
        with self._database.transaction():
            self._database.run("DELETE FROM disks WHERE source = ?", source)
            self._database.run_many("INSERT INTO disks VALUES (?, ?, ?, ?, ?, ?)", ((source, *each) for each in disks))

    def give_up(self, source: int) -> bool:
        """Have the next scan take what is absent for deleted. False if nothing is absent."""
        update = "UPDATE disks SET state = 'given up' WHERE source = ? AND state != 'present'"
        return bool(self._database.run(update, source).rowcount)

    def files(self, source: int, disk: Disk) -> Iterator[tuple[int, str]]:
        """The items that the source has at or below the disk's place, with their addresses."""
        yield from self._database.run(
            f"SELECT id, uri FROM items CROSS JOIN listings ON item = id AND source = ?1 WHERE {WITHIN} AND +id <= ?3",
            *(source, disk.uri.removesuffix("/"), disk.last_item),
        )

    def last_item(self) -> int:
        return int(self._database.value("SELECT max(id) FROM items") or 0)
