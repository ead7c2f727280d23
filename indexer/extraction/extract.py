"""The documents in a file: itself, then whatever it contains."""

import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import chain, islice
from typing import IO

from indexer.extraction import formats
from indexer.extraction.cleaning import clean, to_content
from indexer.extraction.content import Content, Limits, OcrMemory, Raw, UnreadableError, WithheldError
from indexer.extraction.formats import Format
from indexer.extraction.reading import File, FileJob, Findings, Member, Omission, Reading, size_label
from indexer.extraction.sniffing import identify, promised_format
from indexer.extraction.unpacking import COMPRESSORS, decompressed, spooled
from indexer.extraction.withholding.names import MemberFilter

_DEFAULT_LIMITS = Limits()
_SMALL_FILE = 1024**2
_LONGEST_KEY = 1000
_NO_TEXT = "no text was found in it"
_WHOLE_WITHOUT_TEXT = ("text", "markdown", "csv", "image", "email", "archive", "mailbox")
_UNREAD_REST = "(the rest)"
"""The member under which a container's failure is listed once the container itself has been yielded."""


def extract(
    raw: Raw,
    limits: Limits = _DEFAULT_LIMITS,
    *,
    ocr: bool = False,
    on_progress: Callable[[], object] = lambda: None,
    is_excluded: Callable[[str], bool] = lambda path: False,
    with_skipped: bool = False,
    memory: OcrMemory | None = None,
) -> Iterator[Content]:
    """A bad file or member raises nothing: it is yielded with its `failure`.

    With `ocr`, pages that are only pictures are read too, and `on_progress` is called for each.
    Those that `memory` holds are not looked at again.
    `is_excluded` is asked about the path of each member of an archive, and the name of each attachment.
    Members that are left out on purpose are yielded only `with_skipped`.
    """
    with ExitStack() as stack:
        try:
            stream, size = _open(raw, stack)
        except OSError as error:
            yield _failed(promised_format(raw.name, "") or formats.BINARY, (), 0, error)
            return
        job = FileJob(limits, size, ocr, on_progress, is_excluded, memory)
        file = File(raw.name, stream, size, _charset(raw.content_type), job)
        contents = _documents(file, _promise(raw), ())
        yield from (each for each in contents if with_skipped or not (each.skipped and each.member))


def member_bytes(raw: Raw, member: tuple[str, ...], limits: Limits = _DEFAULT_LIMITS) -> bytes:
    """The original of the member that `extract` named so. Raises `UnreadableError` if it cannot be had."""
    with ExitStack() as stack:
        try:
            stream, size = _open(raw, stack)
            file, promised = File(raw.name, stream, size, None, FileJob(limits, size)), _promise(raw)
            for key in member:
                file, format = _recognise(file, promised, stack)
                members = _members(_reader(format)(file), file.job)
                found = next((each for each in members if isinstance(each, Member) and each.key == key), None)
                if found is None:
                    raise UnreadableError(f"{key} is no longer in {file.name}")
                file, promised = _open_member(found, file.job, stack), _member_promise(found)
            return file.stream.read()
        except Exception as error:
            raise UnreadableError(_reason(error)) from error


@contextmanager
def unpacked(raw: Raw) -> Iterator[tuple[File, Format]]:
    """The file, or the one that it holds in compressed form, for a caller that reads it in a way of its own."""
    with ExitStack() as stack:
        try:
            stream, size = _open(raw, stack)
            file = File(raw.name, stream, size, None, FileJob(_DEFAULT_LIMITS, size))
            yield _recognise(file, _promise(raw), stack)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise UnreadableError(_reason(error)) from error


def _documents(file: File, promised: Format | None, path: tuple[str, ...]) -> Iterator[Content]:
    format, size, started = promised or formats.BINARY, file.size, False
    with ExitStack() as stack:
        try:
            if (
                not size
                and promised
                and promised.type not in ("text", "markdown", "csv", "mailbox")
                and _is_empty(file)
            ):
                raise UnreadableError("the file is empty")
            file, format = _recognise(file, promised, stack)
            reading = _reader(format)(file)
            findings = next(reading)
            assert isinstance(findings, Findings)
            members = _members(reading, file.job)
            if format is not formats.RECORDS:
                content = _content(findings, file, format, path, size)
                if _is_blank(content, findings):
                    first = list(islice(members, 1))
                    content, members = content if first else replace(content, failure=_NO_TEXT), chain(first, members)
                yield content
                started = True
            for member in members:
                started = True
                if isinstance(member, Member):
                    yield from _member_documents(member, file.job, (*path, member.key))
                else:
                    yield _failed(formats.BINARY, (*path, member.key), 0, WithheldError(member.reason))
        except (GeneratorExit, KeyboardInterrupt, SystemExit):
            raise
        # Parsers raise every kind of error on damaged files, and the panic of one written in Rust is no `Exception`.
        except BaseException as error:
            format = promised or format if format is formats.TEXT else format
            yield _failed(format, (*path, _UNREAD_REST) if started else path, size, error)


def _content(findings: Findings, file: File, format: Format, path: tuple[str, ...], size: int) -> Content:
    """The document, with the text of its parts at the end of their pages."""
    texts, withheld = [findings.text, *findings.pages], False
    length = len(findings.rest) + sum(map(len, [*texts, *set(findings.asides)]))
    file.job.check_length(length)
    for part in findings.parts:
        place = len(texts) - 1 if part.page is None else part.page + 1
        for inner in _member_documents(part.member, file.job, (*path, part.member.key)):
            file.job.check_length(length := length + len(inner.text))
            texts[place] += f"\n\n{inner.text}" * bool(inner.text)
            withheld |= inner.withheld and (inner.skipped or inner.type != "image" or not inner.failure)
            lack = f"its part {part.member.key}: {inner.failure}" if inner.failure not in ("", _NO_TEXT) else ""
            needs_ocr, failure = findings.needs_ocr or inner.needs_ocr, findings.failure or lack * (not inner.skipped)
            findings = replace(findings, text=texts[0], pages=texts[1:], needs_ocr=needs_ocr, failure=failure)
    content = to_content(findings, format, file.name, path, size)
    return replace(content, withheld=True) if withheld else content


def _is_empty(file: File) -> bool:
    """A container may not know its member's size."""
    is_empty = not file.stream.read(1)
    file.stream.seek(0)
    return is_empty


def _is_blank(content: Content, findings: Findings) -> bool:
    """Whether it lacks the text that a file of its kind is for, and nothing says why. Asides are no such text."""
    has_text = content.text.strip() and (content.main_length != 0 or findings.rest.strip())
    return not (has_text or content.failure or content.needs_ocr or content.type in _WHOLE_WITHOUT_TEXT)


def _member_documents(member: Member, job: FileJob, path: tuple[str, ...]) -> Iterator[Content]:
    promised = _member_promise(member)
    with ExitStack() as stack:
        try:
            if len(path) > job.limits.archive_depth:
                raise UnreadableError(f"nested deeper than the limit of {job.limits.archive_depth} archives")
            file = _open_member(member, job, stack)
        except Exception as error:
            yield _failed(promised or formats.BINARY, path, member.size, error)
        else:
            yield from _documents(file, promised, path)


def _members(reading: Reading, job: FileJob) -> Iterator[Member | Omission]:
    """The members, with their keys made printable, short and unique."""
    uses = {_UNREAD_REST: 1}
    omitted: set[str] = set()
    rules = MemberFilter((), job.is_excluded)
    for member in reading:
        if isinstance(member, Member) and not member.format:  # Then its key is a file's name.
            omission = rules.omission(member.key.rpartition("/")[2])
            member = replace(omission, key=member.key) if omission else member
        if isinstance(member, Omission) and member.key not in omitted:
            omitted.add(member.key)
            yield Omission(_shortened(clean(member.key)), member.reason)
        elif isinstance(member, Member):
            key = name = _shortened(clean(member.key)) or "unnamed"
            while key in uses:
                uses[name] += 1
                stem, suffix = os.path.splitext(name)
                key = f"{stem} ({uses[name]}){suffix}"
            uses[key] = 1
            yield member if key == member.key else replace(member, key=key)


def _shortened(key: str) -> str:
    """The end of a long key holds the file's name, and a hash stands for the rest."""
    if len(key) <= _LONGEST_KEY:
        return key
    return f"{hashlib.sha256(key.encode()).hexdigest()[:16]}…{key[-_LONGEST_KEY // 2 :]}"


def _open(raw: Raw, stack: ExitStack) -> tuple[IO[bytes], int]:
    if raw.path is None:
        return io.BytesIO(raw.data or b""), len(raw.data or b"")
    disk = stack.enter_context(io.FileIO(raw.path))
    size = os.fstat(disk.fileno()).st_size
    # Read at once, a small file costs no further system calls however its reader seeks.
    return io.BytesIO(disk.readall()) if size < _SMALL_FILE else io.BufferedReader(disk), size


def _open_member(member: Member, job: FileJob, stack: ExitStack) -> File:
    job.check_size(member.size)
    stream, size = member.open(), member.size
    if not isinstance(stream, io.BytesIO):
        stream, size = spooled(stack.enter_context(stream), job, stack)
    return File(member.key, stream, size, _charset(member.content_type), job)


def _recognise(file: File, promised: Format | None, stack: ExitStack) -> tuple[File, Format]:
    """The file's format. A compressed file stands for the one file inside it."""
    if promised is formats.RECORD:
        return file, promised
    format = identify(file.stream, promised)
    if format in COMPRESSORS:
        name = os.path.splitext(file.name)[0]
        stream = decompressed(file.stream, format, file.job)
        promised = promised if promised is formats.RECORDS else promised_format(name, "")
        format = identify(stream, promised)
        if format in formats.READ_IN_ORDER:
            return replace(file, name=name, stream=stream), format
        stream, size = spooled(stream, file.job, stack)
        file = replace(file, name=name, stream=stream, size=size)
    if not format.reader:
        raise UnreadableError(formats.unread_reason(file.name if format is formats.BINARY else ""))
    if not format.streamed:
        file.job.check_size(file.size)
    elif file.size > file.job.limits.unpacked_bytes:
        raise UnreadableError(f"larger than the limit of {size_label(file.job.limits.unpacked_bytes)} for an archive")
    return file, format


@cache
def _reader(format: Format) -> Callable[[File], Reading]:
    module, _, function = format.reader.partition(":")
    reader: Callable[[File], Reading] = getattr(import_module(f"indexer.extraction.readers.{module}"), function)
    return reader


def _promise(raw: Raw) -> Format | None:
    return formats.RECORDS if raw.records else promised_format(raw.name, _media_type(raw.content_type))


def _member_promise(member: Member) -> Format | None:
    return member.format or promised_format(member.key, _media_type(member.content_type))


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def _charset(content_type: str) -> str | None:
    return content_type.lower().partition("charset=")[2].partition(";")[0].strip("\"' ") or None


def _failed(format: Format, path: tuple[str, ...], size: int, error: BaseException) -> Content:
    content = Content(format.type, format.media_type, member=path, size=size, failure=_reason(error), withheld=True)
    return replace(content, skipped=isinstance(error, WithheldError))


def _reason(error: BaseException) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"needs the library {error.name}, which is not installed; see Platforms in docs/deployment.md"
    if isinstance(error, MemoryError):
        return "needs more memory than the limit for one document"
    if isinstance(error, RecursionError):
        return "its parts are nested deeper than the limit of about 450 levels"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    detail = " ".join(clean(str(error)).split())[:200] or type(error).__name__
    return f"damaged or incomplete ({detail})"
