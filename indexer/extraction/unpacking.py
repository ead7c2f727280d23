"""Open compressed streams and members, counting what they unpack to."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import IO, Any

from indexer.extraction import formats
from indexer.extraction.formats import Format
from indexer.extraction.reading import File, FileJob

COMPRESSORS = {formats.GZIP: "gzip", formats.BZIP2: "bz2", formats.XZ: "lzma", formats.ZSTD: "zstandard"}
_CHUNK = 1024**2
_IN_MEMORY = 32 * 1024**2


class _Metered(io.RawIOBase):
    """Charges the job for each byte the first time it is read. Seeking backwards starts again from the front."""

    def __init__(self, start: Callable[[], Callable[[int], bytes]], job: FileJob) -> None:
        self._start, self._job = start, job
        self._read, self._position, self._paid = start(), 0, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        target = offset + self._position * (whence == io.SEEK_CUR)
        if target < self._position:
            self._read, self._position = self._start(), 0
        while self._position < target and self._take(min(_CHUNK, target - self._position)):
            pass
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _take(self, size: int) -> bytes:
        data = self._read(size)
        self._position += len(data)
        if self._position > self._paid:
            self._job.spend(self._position - self._paid)
            self._paid = self._position
        return data


def decompressed(stream: IO[bytes], format: Format, job: FileJob) -> IO[bytes]:
    """It suits only reading from front to back."""

    def start() -> Callable[[int], bytes]:
        stream.seek(0)
        module = import_module(COMPRESSORS[format])
        if format is formats.ZSTD:
            opened = module.ZstdDecompressor().stream_reader(stream, read_across_frames=True, closefd=False)
        else:
            opened = module.open(stream)
        read: Callable[[int], bytes] = opened.read
        return read

    return io.BufferedReader(_Metered(start, job))


def read_through(read: Callable[[int], bytes], job: FileJob) -> IO[bytes]:
    """A stream, to be read once, of what a library hands out piece by piece."""
    return io.BufferedReader(_Metered(lambda: read, job))


@contextmanager
def on_disk(file: File, name: str) -> Iterator[str]:
    """A path to the file, for a library that takes nothing else. A member is copied to a private folder."""
    import shutil
    from tempfile import TemporaryDirectory

    if isinstance(raw := getattr(file.stream, "raw", None), io.FileIO) and isinstance(raw.name, str):
        yield os.path.abspath(raw.name)
        return
    with TemporaryDirectory() as folder:
        file.stream.seek(0)
        with open(path := os.path.join(folder, name), "wb") as copy:
            shutil.copyfileobj(file.stream, copy)
        yield path


def spooled(stream: IO[bytes], job: FileJob, stack: ExitStack) -> tuple[IO[bytes], int]:
    """A copy that seeks freely, and its size. A large one goes to a nameless file, which no crash leaves behind."""
    from tempfile import SpooledTemporaryFile

    copy = stack.enter_context(SpooledTemporaryFile(_IN_MEMORY))  # noqa: SIM115
    size = 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        job.check_size(size)
        copy.write(chunk)
    copy.seek(0)
    return copy, size
