"""Open compressed streams and members, counting what they unpack to."""

import io
from contextlib import ExitStack
from importlib import import_module
from typing import IO, Any

from indexer.extraction import formats
from indexer.extraction.formats import Format
from indexer.extraction.reading import Job

COMPRESSORS = {formats.GZIP: "gzip", formats.BZIP2: "bz2", formats.XZ: "lzma"}
_CHUNK = 1024**2
_IN_MEMORY = 32 * 1024**2


class _Metered(io.RawIOBase):
    """Charges the job for each byte the first time it is read."""

    def __init__(self, stream: IO[bytes], job: Job) -> None:
        self._stream, self._job, self._paid = stream, job, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        if (unpaid := self._stream.tell() - self._paid) > 0:
            self._job.spend(unpaid)
            self._paid += unpaid
        return len(data)


def decompressed(stream: IO[bytes], format: Format, job: Job) -> IO[bytes]:
    """Seeking in the result unpacks it again from the start, so it suits only reading from front to back."""
    return io.BufferedReader(_Metered(import_module(COMPRESSORS[format]).open(stream), job))


def spooled(stream: IO[bytes], job: Job, stack: ExitStack) -> tuple[IO[bytes], int]:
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
