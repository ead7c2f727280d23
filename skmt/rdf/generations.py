"""The RDF store's folder: numbered generations of an Oxigraph database, none of which changes once it has its name.

An update works on a copy made of hard links and then renames it. So a crash or a full disk loses only that update,
and a query can read its generation while the next is being written, which Oxigraph itself does not allow.
"""

import math
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from ontology.arrays.hashing import file_digest
from ontology.errors import SkmtError
from ontology.files import DRAFT, draft_in, own_entries, private_folder, replacing
from skmt.catalog.attachments.corrections import Block
from skmt.catalog.projection import DamagedProjectionError

_RECORD = "generation.json"
_NUMBER = "[0-9]+"
_PIN = r"[0-9]+\.[0-9a-f]{32}\.pin"


class BusyError(SkmtError):
    """The query cannot be answered now, but can be later."""


@dataclass(frozen=True, slots=True)
class Generation:
    number: int
    basis: str
    """Names all that the triples depend on besides documents and blocks. If that changes, the store starts afresh."""
    last_change: int
    sizes: dict[str, int]
    """Of each file, so that a missing or shortened one is noticed without opening the database."""
    blocks: tuple[Block, ...] = ()
    documents: int = 0
    """How many it has taken in, by the catalog's count."""
    entities: str = ""
    """Names the state of the catalog from which its entities were worked out."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of each file, for a check."""


class Generations:
    """All methods but `latest` need the lock."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "rdf"
        self._lock_path = home / "rdf.lock"
        self._inherited: dict[str, str] = {}
        """The digests of the table files that the draft began with."""

    @contextmanager
    def locked(self, deadline: float = math.inf, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """`waiting` is called now and then while another holds the lock."""
        lock = FileLock(self._lock_path)
        while not lock.is_locked:
            try:
                lock.acquire(0.2, poll_interval=0.01)
            except Timeout as error:
                if time.monotonic() > deadline:
                    raise BusyError("The RDF store is taking in the latest documents. Try again shortly.") from error
                waiting()
        try:
            yield
        finally:
            lock.release()

    def path(self, generation: Generation) -> Path:
        return self._folder / str(generation.number)

    def latest(self) -> Generation | None:
        number = self._highest_number()
        if not number:
            return None
        folder = self._folder / str(number)
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            generation = msgspec.json.decode((folder / _RECORD).read_bytes(), type=Generation)
            sizes = {name: (folder / name).stat().st_size for name in generation.sizes}
            if (generation.number, generation.sizes) == (number, sizes):
                return generation
        raise DamagedProjectionError("A file of the RDF store is missing or damaged.")

    @contextmanager
    def draft(self, parent: Generation | None) -> Iterator[Path]:
        """A folder that starts as a copy of `parent`. `seal` it, and it becomes the latest generation."""
        private_folder(self._folder)
        number = self._next_number()
        self.sweep()
        self._inherited = (
            {name: each for name, each in parent.digests.items() if name.endswith(".sst")} if parent else {}
        )
        with replacing(self._folder / str(number)) as draft:
            private_folder(draft)
            if parent:
                for name in parent.sizes:
                    _share(self.path(parent) / name, draft / name)
            yield draft
        self.sweep()

    def seal(
        self, draft: Path, basis: str, last_change: int, blocks: tuple[Block, ...], documents: int, entities: str = ""
    ) -> Generation:
        """Record what the draft holds. Its database must have been closed."""
        sizes = {file.name: file.stat().st_size for file in draft.iterdir() if not file.name.startswith("LO")}
        digests = {name: self._inherited.get(name) or file_digest(draft / name) for name in sizes}
        generation = Generation(self._next_number(), basis, last_change, sizes, blocks, documents, entities, digests)
        (draft / _RECORD).write_bytes(msgspec.json.encode(generation))
        return generation

    def pin(self, generation: Generation, until: ExitStack) -> None:
        """Keep a generation from being swept away while it is read. The pin of a dead process holds nothing."""
        path = self._folder / f"{generation.number}.{uuid.uuid4().hex}.pin"
        until.callback(path.unlink, missing_ok=True)
        until.enter_context(FileLock(path))

    def sweep(self) -> None:
        """Remove what crashes left behind, and the earlier generations that nobody reads."""
        kept = {str(self._highest_number())}
        for pin in own_entries(self._folder, _PIN):
            try:
                FileLock(pin).acquire(blocking=False).lock.release()
                pin.unlink(missing_ok=True)
            except Timeout:
                kept.add(pin.name.partition(".")[0])
        self._remove(kept)

    def erase(self) -> None:
        """Remove everything, even under a running query, which then starts again."""
        self._remove(set())
        for pin in own_entries(self._folder, _PIN):
            pin.unlink(missing_ok=True)

    def _remove(self, kept: set[str]) -> None:
        for folder in self._generations():
            if folder.name not in kept:
                folder.rename(draft_in(self._folder))  # Half deleted, it might no longer be known as the store's.
        for draft in own_entries(self._folder, DRAFT):
            shutil.rmtree(draft)

    def _generations(self) -> list[Path]:
        """A number alone could name a folder of the user's. A damaged generation still has one of these files."""
        numbered = own_entries(self._folder, _NUMBER)
        return [folder for folder in numbered if own_entries(folder, _RECORD, "IDENTITY", r"[0-9]+\.sst")]

    def _next_number(self) -> int:
        return 1 + max((int(path.name) for path in own_entries(self._folder, _NUMBER)), default=0)

    def _highest_number(self) -> int:
        return max((int(folder.name) for folder in self._generations()), default=0)


def _share(source: Path, target: Path) -> None:
    # RocksDB never rewrites a table file. The other files are small, and it does rewrite them.
    if source.suffix == ".sst":
        with suppress(OSError):  # FAT and some network drives have no hard links.
            os.link(source, target)
            return
    shutil.copyfile(source, target)
