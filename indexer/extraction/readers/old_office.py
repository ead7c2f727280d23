"""Word and PowerPoint files from before 2007, through system programs."""

from dataclasses import replace

from olefile import OleFileIO

from indexer.extraction.content import UnreadableError
from indexer.extraction.programs import missing, run
from indexer.extraction.reading import PASSWORD, File, Findings, Reading
from ontology.text.decoding import decode

_WORD_FLAGS = 11
"""The offset of the byte in a Word file's header whose lowest bit says that it is encrypted."""


def read_doc(file: File) -> Reading:
    with OleFileIO(file.stream) as storage:
        if storage.openstream("WordDocument").read(_WORD_FLAGS + 1)[_WORD_FLAGS] & 1:
            raise UnreadableError(PASSWORD)
    yield replace(summary_information(file), text=_word_text(file))


def read_ppt(file: File) -> Reading:
    yield replace(summary_information(file), pages=_convert(file, "catppt", "-dutf-8").rstrip("\f\n").split("\f"))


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


def _word_text(file: File) -> str:
    """Antiword knows the format better, but turns down very short files, which catdoc reads."""
    try:
        return _convert(file, "antiword", "-m", "UTF-8.txt", "-w", "0", "-").replace("[pic]", "")
    except UnreadableError:
        if missing("catdoc"):
            raise
        return _convert(file, "catdoc", "-dutf-8", "-w")


def _convert(file: File, program: str, *arguments: str) -> str:
    file.stream.seek(0)
    return run(program, *arguments, data=file.stream.read()).decode(errors="replace")
