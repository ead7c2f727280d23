"""Word, PowerPoint and Excel files from before 2007."""

import re
from dataclasses import replace
from typing import Literal

from office_oxide import Document, OfficeOxideError
from olefile import OleFileIO

from indexer.extraction.content import UnreadableError
from indexer.extraction.reading import PASSWORD, File, Findings, Reading
from ontology.text.decoding import decode

_EMPTY_CELLS = re.compile(r"\t\t+")


def read_doc(file: File) -> Reading:
    yield replace(_summary_information(file), text=office_text(file, "doc").replace("\n", "\n\n"))


def read_ppt(file: File) -> Reading:
    yield replace(_summary_information(file), text=office_text(file, "ppt").replace("\n", "\n\n"))


def read_xls(file: File) -> Reading:
    yield replace(_summary_information(file), text=office_text(file, "xls"))


def office_text(file: File, format: Literal["doc", "ppt", "xls", "xlsx"]) -> str:
    file.stream.seek(0)
    try:
        return _EMPTY_CELLS.sub("\t", Document.from_bytes(file.stream.read(), format).plain_text())
    except OfficeOxideError as error:
        if "encrypted" in str(error).lower():
            raise UnreadableError(PASSWORD) from error
        raise


def _summary_information(file: File) -> Findings:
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
