"""The pictures of one file: each is recalled, read, or left for later. Importing this loads no OCR engine."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

from indexer.extraction.content import UnreadableError, Writing
from indexer.extraction.ocr import tesseract
from indexer.extraction.reading import File

if TYPE_CHECKING:
    from PIL.Image import Image

_VERSION = "1"
"""Changes whenever the same picture may give other text."""


class Scans:
    def __init__(self, file: File) -> None:
        self._file = file
        self.waiting = False
        """Some picture has yet to be read."""
        self.failure = ""

    def read(self, number: int, render: "Callable[[], Image]") -> Writing:
        """The writing in the file's picture of this number, which `render` gives in shades of grey."""
        job = self._file.job
        writing = job.memory.recall(f"{self._digest}/{number}") if job.memory else None
        if writing is None:
            if not job.ocr:
                self.waiting = True
                return Writing()
            try:
                writing = _recognise(render)
            except UnreadableError as error:
                # A program's fault may pass, so it is not remembered, and it does not cost the other pages.
                self.failure = self.failure or str(error)
                return Writing()
            if job.memory:
                job.memory.keep(f"{self._digest}/{number}", writing)
        job.on_progress()
        self.failure = self.failure or writing.failure
        return writing

    @cached_property
    def _digest(self) -> str:
        stream = self._file.stream
        position = stream.tell()
        stream.seek(0)
        digest = sha256(f"{_VERSION} {tesseract.wanted_languages()}".encode())
        while block := stream.read(1 << 20):
            digest.update(block)
        stream.seek(position)
        return digest.hexdigest()[:32]


def _recognise(render: "Callable[[], Image]") -> Writing:
    try:
        from indexer.extraction.ocr.recognition import recognise

        return recognise(render())
    except ImportError as error:
        raise UnreadableError(f"OCR needs the library {error.name}; see Platforms in docs/deployment.md") from error
