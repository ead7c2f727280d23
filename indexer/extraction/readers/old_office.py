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
_TRUNCATED = re.compile(r"\[output truncated: the document's text exceeds the (\d+) character budget.*\]\s*$")
"""The library's only sign that it has stopped short."""


def read_doc(file: File) -> Reading:
    yield with_text(_summary_information(file), file, "doc")


def read_ppt(file: File) -> Reading:
    yield with_text(_summary_information(file), file, "ppt")


def read_xls(file: File) -> Reading:
    yield with_text(_summary_information(file), file, "xls")


def with_text(metadata: Findings, file: File, format: Literal["doc", "ppt", "xls", "xlsx"]) -> Findings:
    file.stream.seek(0)
    try:
        text = _EMPTY_CELLS.sub("\t", Document.from_bytes(file.stream.read(), format).plain_text())
    except OfficeOxideError as error:
        if "encrypted" in str(error).lower():
            raise UnreadableError(PASSWORD) from error
        raise
    failure = ""
    if cut := _TRUNCATED.search(text, max(len(text) - 200, 0)):
        text = text[: cut.start()]
        failure = f"read only up to the limit of {int(cut[1]):,} characters and empty cells"
    return replace(metadata, text=text.replace("\n", "\n\n") if format in ("doc", "ppt") else text, failure=failure)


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
