"""Word and PowerPoint files from before 2007."""

from dataclasses import replace
from typing import Literal

from office_oxide import Document
from olefile import OleFileIO

from indexer.extraction.content import UnreadableError
from indexer.extraction.reading import PASSWORD, File, Findings, Reading
from ontology.text.decoding import decode

_WORD_FLAGS = 11
"""The offset of the byte in a Word file's header whose lowest bit says that it is encrypted."""


def read_doc(file: File) -> Reading:
    with OleFileIO(file.stream) as storage:
        if storage.openstream("WordDocument").read(_WORD_FLAGS + 1)[_WORD_FLAGS] & 1:
            raise UnreadableError(PASSWORD)
    yield replace(summary_information(file), text=_text(file, "doc"))


def read_ppt(file: File) -> Reading:
    yield replace(summary_information(file), text=_text(file, "ppt"))


def summary_information(file: File) -> Findings:
    with OleFileIO(file.stream) as storage:
        summary = storage.get_metadata()

    def spelled(value: bytes | str | None) -> str:
        return decode(value, f"cp{summary.codepage}") if isinstance(value, bytes) else value or ""

    return Findings(
        title=spelled(summary.title),
        author=spelled(summary.author),
        date=str(summary.create_time or ""),
        keywords=[spelled(summary.keywords)],
    )


def _text(file: File, format: Literal["doc", "ppt"]) -> str:
    file.stream.seek(0)
    with Document.from_bytes(file.stream.read(), format) as document:
        return document.plain_text().replace("\n", "\n\n")
