"""Examples from wherever a user has them: records, a folder of documents, or a library's OAI-PMH repository."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from indexer.examples.tables import BadRecordError, record_examples
from indexer.extraction import formats
from indexer.extraction.cleaning import clean
from indexer.extraction.content import Content, Raw, UnreadableError
from indexer.extraction.extract import extract, unpacked
from indexer.extraction.named_files import named_file
from ontology.errors import SkmtError
from skmt.analyses.classification.records import Example

_WITH_RECORDS = (formats.RECORDS, formats.JSON, formats.CSV)
_CONTAINERS = ("archive", "mailbox")

Warn = Callable[[str], object]


def training_examples(location: str, warn: Warn) -> Iterator[Example]:
    """`location` is a file of records, - for standard input, or a folder with a subfolder for each label."""
    if not Path(location).is_dir():
        yield from labelled_records(_raw(location), location)
        return
    folders = sorted(path for path in Path(location).iterdir() if path.is_dir() and not _is_hidden(path.name))
    if len(folders) < 2:
        raise SkmtError(f"{location} needs a subfolder for each label, with that label's documents in it.")
    if loose := sum(path.is_file() and not _is_hidden(path.name) for path in Path(location).iterdir()):
        warn(f"Left out {loose:,} {'file' if loose == 1 else 'files'} in no subfolder of {location}.")
    for folder in folders:
        for each in _folder(folder):
            if isinstance(each, Example):
                yield replace(each, label=clean(folder.name))
            else:
                warn(str(each))


def labelled_records(raw: Raw, name: str) -> Iterator[Example]:
    """A bad record ends the reading, so that nothing is learned from a part of the file."""
    try:
        with unpacked(raw) as (file, format):
            if format is not formats.RECORDS:
                raise UnreadableError("it holds no records. Give JSON Lines, CSV, or a folder with one for each label")
            for each in record_examples(file, labelled=True):
                if isinstance(each, BadRecordError):
                    raise each
                yield each
    except UnreadableError as error:
        raise SkmtError(f"{name} cannot be used: {error}.") from error


def documents(location: str) -> Iterator[Example | BadRecordError]:
    """The records of a file, or else the documents in a file or folder, each with its path as its id."""
    if Path(location).is_dir():
        yield from _folder(Path(location))
        return
    raw = _raw(location)
    promised = formats.BY_SUFFIX.get(formats.suffix_of(formats.uncompressed_name(raw.name)), formats.RECORDS)
    try:
        with unpacked(raw) as (file, format):
            looks_so = file.stream.read(16).lstrip(b"\xef\xbb\xbf \r\n").startswith(b'{"')
            file.stream.seek(0)
            if format is formats.RECORDS and (promised in _WITH_RECORDS or looks_so):
                yield from record_examples(file, labelled=False)
                return
    except UnreadableError as error:
        raise SkmtError(f"{location} cannot be used: {error}.") from error
    yield from _extracted(replace(raw, records=False), location)


def _raw(location: str) -> Raw:
    if location != "-" and not Path(location).exists():
        raise SkmtError(f"{location} does not exist. Check the path.")
    return named_file(location, records=True)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def _folder(root: Path) -> Iterator[Example | BadRecordError]:
    closed: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=closed.append):
        subfolders[:] = sorted(name for name in subfolders if not _is_hidden(name))
        for path in (Path(folder, name) for name in sorted(names)):
            if not _is_hidden(path.name) and formats.is_supported(path.name) and path.is_file():
                yield from _extracted(Raw(path.name, str(path), records=formats.holds_records(path.name)), str(path))
    yield from (BadRecordError(f"{error.filename} cannot be read: {error.strerror}.") for error in closed)


def _extracted(raw: Raw, path: str) -> Iterator[Example | BadRecordError]:
    for content in extract(raw, ocr=True):
        id = clean("#".join([path, "/".join(content.member)]) if content.member else path)
        if content.failure and not content.text:
            yield BadRecordError(f"{id} cannot be read: {content.failure}.")
        elif content.type not in _CONTAINERS:
            yield example_of(content, id)


def example_of(content: Content, id: str) -> Example:
    return Example(content.text[: content.main_length], "", content.title, id, content.outline)
