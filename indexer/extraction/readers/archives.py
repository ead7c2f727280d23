"""ZIP and tar archives. Members are only ever read as streams; their names never touch the file system."""

import posixpath
import stat
import tarfile
from functools import partial
from typing import IO
from zipfile import ZipFile, ZipInfo

from indexer.extraction.content import UnreadableError
from indexer.extraction.formats import is_supported
from indexer.extraction.reading import PASSWORD, File, Findings, Member, Reading
from ontology.text.decoding import decode

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def read_zip(file: File) -> Reading:
    with ZipFile(file.stream) as archive:
        files = (entry for entry in archive.infolist() if not entry.is_dir())
        named = ((_zip_name(entry), entry) for entry in files if not stat.S_ISLNK(entry.external_attr >> 16))
        wanted = [(name, entry) for name, entry in named if _is_wanted(name)]
        # No member is unpacked past its declared size, so the whole can be refused before any work is done.
        file.job.spend(sum(entry.file_size for _, entry in wanted))
        yield Findings()
        for name, entry in wanted:
            yield Member(name, partial(_open_zipped, archive, entry), entry.file_size)


def _zip_name(entry: ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # Unmarked names are in the DOS code page if Windows wrote them, and usually in UTF-8 otherwise.
        name = decode(name.encode("cp437"), "cp437")
    return _relative(name.replace("\\", "/"))


def _open_zipped(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise UnreadableError(PASSWORD)
    try:
        return archive.open(entry)
    except NotImplementedError as error:
        raise UnreadableError("packed by an unusual method: pack it again as an ordinary ZIP file") from error


def read_tar(file: File) -> Reading:
    with tarfile.open(fileobj=file.stream, mode="r|", encoding="latin-1") as archive:
        yield Findings()
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would otherwise keep every header.
            # A sparse member grows when it is read; the others were paid for if the archive was compressed.
            (file.job.spend if entry.issparse() else file.job.expect)(entry.size)
            name = _relative(entry.pax_headers.get("path") or decode(entry.name.encode("latin-1", "replace")))
            if entry.isfile() and _is_wanted(name) and (stream := archive.extractfile(entry)):
                yield Member(name, partial(_opened, stream), entry.size)


def _opened(stream: IO[bytes]) -> IO[bytes]:
    return stream


def _relative(name: str) -> str:
    return posixpath.normpath("/" + name.lstrip("/"))[1:]


def _is_wanted(name: str) -> bool:
    return is_supported(name) and not any(part.startswith(".") or part in _CLUTTER for part in name.split("/"))
