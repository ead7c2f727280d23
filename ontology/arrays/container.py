"""A compiled folder on disk: named arrays in one memory-mapped file, and a manifest that vouches for it."""

import mmap
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
import xxhash
from msgspec import Struct

from ontology.arrays.tables import Tables
from ontology.arrays.types import Stored

if sys.platform != "win32":
    import fcntl

FORMAT = 1
_ARRAYS = "arrays.bin"
_MANIFEST = "manifest.json"


class Compiled(Struct, frozen=True):
    folder: Path
    digest: str
    tables: Tables
    facts: Mapping[str, Any]
    """What is too small or irregular for an array."""


class ContainerWriter:
    """Takes arrays one at a time, so that each can be freed as soon as it is made."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.digest = xxhash.xxh3_64()
        self.layout: dict[str, tuple[str, int, int]] = {}
        self.facts: dict[str, Any] = {}

    def add(self, tables: Tables) -> None:
        for name, array in tables.items():
            self.stream(name, array.dtype.str, [array])

    def stream(self, name: str, dtype: str, parts: Iterable[Stored]) -> None:
        self._write(np.zeros(-self._file.tell() % 64, np.uint8))
        start = self._file.tell()
        count = sum(self._write(np.ascontiguousarray(part, dtype).ravel()) for part in parts)
        self.layout[name] = dtype, start, count

    def _write(self, array: Stored) -> int:
        self._file.write(array.data)
        self.digest.update(array.data)
        return array.size


@contextmanager
def writing(folder: Path) -> Iterator[ContainerWriter]:
    folder.mkdir(exist_ok=True)
    with (folder / _ARRAYS).open("wb") as file:
        writer = ContainerWriter(file)
        yield writer
        file.flush()
        os.fsync(file.fileno())
    status = (folder / _ARRAYS).stat()
    manifest = {
        "format": FORMAT,
        "digest": writer.digest.hexdigest(),
        "stamp": [status.st_size, status.st_mtime_ns],
        "layout": writer.layout,
        "facts": writer.facts,
    }
    body = msgspec.json.encode(manifest)
    (folder / _MANIFEST).write_bytes(msgspec.json.encode([xxhash.xxh3_64_hexdigest(body), msgspec.Raw(body)]))


def open_compiled(folder: Path) -> Compiled | None:
    """Map a folder's arrays, or give None if it is missing or damaged."""
    try:
        checksum, manifest = msgspec.json.decode((folder / _MANIFEST).read_bytes())
        if checksum != xxhash.xxh3_64_hexdigest(msgspec.json.encode(manifest)) or manifest["format"] != FORMAT:
            return None
        with (folder / _ARRAYS).open("rb") as file:
            if sys.platform != "win32":
                # The map inherits this lock, which tells `is_in_use` to spare the folder.
                with suppress(OSError):
                    fcntl.flock(file, fcntl.LOCK_SH)
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            status = os.fstat(file.fileno())
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return None
    # Reading every byte would slow each start, so only a file that was touched since it was written is checked.
    if [status.st_size, status.st_mtime_ns] != manifest["stamp"]:
        if xxhash.xxh3_64_hexdigest(memory) != manifest["digest"]:
            return None
        with suppress(OSError):
            os.utime(folder / _ARRAYS, ns=(status.st_atime_ns, manifest["stamp"][1]))
    tables = {
        name: np.frombuffer(memory, dtype, count, start) for name, (dtype, start, count) in manifest["layout"].items()
    }
    return Compiled(folder, manifest["digest"], tables, manifest["facts"])


def is_in_use(folder: Path) -> bool:
    """Whether any process has the folder's arrays mapped. Windows itself refuses to move such a folder."""
    if sys.platform != "win32":
        try:
            with (folder / _ARRAYS).open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False
