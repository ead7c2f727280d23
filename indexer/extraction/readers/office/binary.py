"""Word, PowerPoint and Excel files from before 2007."""

import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from office_oxide import Document, OfficeOxideError
from olefile import OleFileIO, isOleFile

from indexer.extraction.compound_files import CompoundFile
from indexer.extraction.content import UnreadableError
from indexer.extraction.readers.office.embedded import pooled_objects
from indexer.extraction.readers.office.sheets import other_spellings
from indexer.extraction.reading import PASSWORD, File, Findings, Member, Reading, picture_parts
from ontology.text.decoding import decode

_EMPTY_CELLS = re.compile(r"\t\t+")
_TRUNCATED = re.compile(r"\[output truncated: the document's text exceeds the (\d+) character budget.*\]\s*$")
"""The library's only sign that it has stopped short."""
_LONGEST_DESCRIBED = 3_000_000
"""Characters and empty cells of a workbook. The description that has the cells' formats is some 50 times as long."""
_PICTURE = re.compile(r"\[image-base64:([A-Za-z0-9+/]++=*+)\]")
_PICTURE_STARTS = {"png": b"\x89PNG", "jpg": b"\xff\xd8\xff"}
_LENGTHS = b"|".join(re.escape(bytes([length + 3, 0, length, 0, 0])) for length in range(4, 253))
"""Those of a record and of the string that fills it."""
_UNREAD = {
    "ppt": {
        "comments": re.compile(rb"\x0f\x00\xe0\x2e..\x00\x00.\x00\xba\x0f", re.DOTALL),
        "embedded documents": re.compile(rb"\x0f\x00\xcc\x0f..\x00\x00\x00\x00\xcd\x0f", re.DOTALL),
    },
    "xls": {
        "text boxes": re.compile(rb"\x15\x00\x12\x00\x06\x00"),
        "headers or footers": re.compile(
            rb"[\x14\x15]\x00(?=.\x00.\x00\x00[ -~])(?:%b)(?:&[LCR][^\x00]*?)?(?!Page)\b[A-Za-z]{4}" % _LENGTHS,
            re.DOTALL,
        ),
    },
}
"""What the library passes over, by the bytes with which its records start."""


def read_doc(file: File) -> Reading:
    return _read(file, "doc")


def read_ppt(file: File) -> Reading:
    return _read(file, "ppt")


def read_xls(file: File) -> Reading:
    return _read(file, "xls")


def _read(file: File, format: Literal["doc", "ppt", "xls"]) -> Reading:
    metadata, members, unread = Findings(), list[Member](), 0
    if isOleFile(file.stream):  # Excel's first versions wrote no compound files.
        with CompoundFile(file.stream) as compound:
            metadata, (members, unread) = _summary_information(compound), pooled_objects(compound, file.job)
    findings = with_text(metadata, file, format)
    file.stream.seek(0)
    data = file.stream.read()
    lacks = [what for what, sign in _UNREAD.get(format, {}).items() if sign.search(data)]
    lacks += ["embedded documents"] * bool(unread)
    lack = f"its {' and '.join(lacks)} are not read in this old format: save it as {format.upper()}X" * bool(lacks)
    yield replace(findings, failure=findings.failure or lack)
    yield from members


def with_text(metadata: Findings, file: File, format: Literal["doc", "ppt", "xls", "xlsx"]) -> Findings:
    file.stream.seek(0)
    data = file.stream.read()
    try:
        document = Document.from_bytes(data, format)
        whole = document.plain_text()
    except OfficeOxideError as error:
        if "encrypted" in str(error).lower():
            raise UnreadableError(PASSWORD) from error
        raise
    text, failure = _EMPTY_CELLS.sub("\t", whole), ""
    if format in ("xls", "xlsx") and len(whole) <= _LONGEST_DESCRIBED:
        metadata = replace(metadata, rest=other_spellings(document.to_ir_json()))
    if format != "xlsx" and any(start in data for start in _PICTURE_STARTS.values()):
        metadata = replace(metadata, parts=picture_parts(_pictures(document)))
    if cut := _TRUNCATED.search(text, max(len(text) - 200, 0)):
        text = text[: cut.start()]
        failure = f"read only up to the limit of {int(cut[1]):,} characters and empty cells"
    return replace(metadata, text=text.replace("\n", "\n\n") if format in ("doc", "ppt") else text, failure=failure)


def _pictures(document: Document) -> Iterator[tuple[str, bytes]]:
    for number, encoded in enumerate(dict.fromkeys(_PICTURE.findall(document.to_markdown_with_images())), 1):
        data = b64decode(encoded + "==")
        yield from (
            (f"picture{number}.{kind}", data) for kind, start in _PICTURE_STARTS.items() if data.startswith(start)
        )


def _summary_information(compound: OleFileIO) -> Findings:
    summary = compound.get_metadata()

    def spelled(value: bytes | str | None) -> str:
        return decode(value, f"cp{summary.codepage}") if isinstance(value, bytes) else value or ""

    return Findings(
        title=spelled(summary.title),
        author=spelled(summary.author),
        date=str(summary.create_time or ""),
        keywords=[spelled(summary.keywords)],
        asides=[spelled(summary.subject), spelled(summary.comments)],
    )
