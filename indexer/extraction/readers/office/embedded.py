"""The files that are embedded in Office documents as OLE objects."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from olefile import OleFileIO, isOleFile

from indexer.extraction.compound_files import CompoundFile
from indexer.extraction.reading import FileJob, Member

_WHOLE_FILES = ("CONTENTS", "Package", "package_stream")
_PACKAGED = "\x01Ole10Native"
_NAMES = re.compile(rb".{6}([^\0]{0,500})\0[^\0]{0,1000}\0.{8}[^\0]{0,1000}\0.{4}", re.DOTALL)
"""What the Packager puts before a file: its label, where it came from, and where it is to be unpacked."""
_FORMULA = "Equation Native"


def embedded_object(name: str, data: bytes, job: FileJob) -> Iterator[Member]:
    """The file in an object's wrapping, or else the object itself. A formula is no file."""
    if data and isOleFile(io.BytesIO(data)):
        with CompoundFile(io.BytesIO(data)) as compound:
            if compound.exists(_FORMULA):
                return
            if member := wrapped_file(compound, [], name, job):
                yield member
                return
    yield Member(name, partial(io.BytesIO, data), len(data))


def wrapped_file(compound: OleFileIO, storage: list[str], name: str, job: FileJob) -> Member | None:
    for stream in (*_WHOLE_FILES, _PACKAGED):
        if compound.exists(path := [*storage, stream]):
            job.spend(compound.get_size(path))
            opened: IO[bytes] = compound.openstream(path)
            data = opened.read()
            if stream == _PACKAGED and (names := _NAMES.match(data)):
                length = int.from_bytes(names[0][-4:], "little")
                name, data = names[1].decode("cp1252", "replace") or name, data[names.end() :][:length]
            return Member(name, partial(io.BytesIO, data), len(data))
    return None


def pooled_objects(compound: OleFileIO, job: FileJob) -> tuple[list[Member], int]:
    """The files in a Word or Excel file from before 2007, and the number of other documents in it."""
    members, unread = [], 0
    storages = compound.listdir(streams=False, storages=True)
    for storage in storages:
        if (storage[0], len(storage)) == ("ObjectPool", 2) or (storage[0].startswith("MBD") and len(storage) == 1):
            if member := wrapped_file(compound, storage, storage[-1], job):
                members.append(member)
            else:
                streams = ("WordDocument", "Workbook", "PowerPoint Document", "VisioDocument")
                unread += any(compound.exists([*storage, stream]) for stream in streams)
    return members, unread
