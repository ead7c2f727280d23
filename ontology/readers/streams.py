"""Opens a dump, compressed or not, and cuts it into pieces of bounded size."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import IO

from ontology.errors import SkmtError

PIECE_BYTES = 1 << 20
RECORD_LIMIT = 64 << 20
"""Wikipedia refuses pages over 2 MB, and the largest Wikidata items are near 5 MB."""

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], BufferedIOBase]] = {
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
}


class DumpError(SkmtError):
    """A dump is cut off, damaged, or not of the kind that was named."""


def cut_off() -> DumpError:
    return DumpError("the file is cut off before its end; download it again")


@contextmanager
def unpacked(file: BufferedReader) -> Iterator[BufferedIOBase]:
    """The file's content. The compression is told from the first bytes, since a download may have any name."""
    start = file.read(8)
    file.seek(0)
    try:
        yield next((unpack(file) for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), file)
    except EOFError as error:
        raise cut_off() from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise DumpError(f"the file is damaged ({error}); download it again") from error


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Say which file a `DumpError` is about."""
    try:
        yield
    except DumpError as error:
        raise DumpError(f"{path}: {error}") from error


def pieces(stream: BufferedIOBase, end: bytes, start: bytes = b"") -> Iterator[bytes]:
    """Runs of whole records that each finish with `end`, and lastly whatever follows the final one."""
    rest = start
    while True:
        block = stream.read(PIECE_BYTES)
        whole, mark, rest = (rest + block).rpartition(end)
        if mark:
            yield whole + mark
        if not block:
            yield rest
            return
        if len(rest) > RECORD_LIMIT:
            raise DumpError(f"a record is over the limit of {RECORD_LIMIT >> 20} MB; check the kind of the file")


def numbered_lines(stream: BufferedIOBase) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, each with the number of its first line."""
    number = 1
    for piece in pieces(stream, b"\n"):
        yield number, piece.removeprefix(b"\xef\xbb\xbf")
        number += piece.count(b"\n")
