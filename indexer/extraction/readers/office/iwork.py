"""Apple's Pages, Numbers and Keynote: the XML of 2009, and the archives that took its place in 2013."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from lxml import etree

from indexer.extraction import formats
from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import Element, Package, all_text, attribute, parse_xml
from indexer.extraction.reading import PASSWORD, File, Findings, Reading
from indexer.extraction.unpacking import decompressed, on_disk

_MAIN_PART = re.compile(r"(?:[^/]+/)?(?:index\.(?:xml|apxl)(?:\.gz)?|Index\.zip)")
_NOT_PLACED = re.compile(r"(?:^|/)(?:QuickLook/|thumbs/|preview[^/]*$|[sm]t-[0-9A-F]{8}-|PresetImageFill)|-small-\d+\.")
"""Pictures that the program makes itself: previews, thumbnails and a theme's fills."""
_UNSEEN = ("stylesheet", "theme-list", "prototype", "section-prototypes", "ghost-text", "ghost-text-ref")
_TEXTS, _COMMENT, _TABLE, _CELL_LISTS = (2001, 2005), 3056, 6001, (6005, 6201)
"""The types of the archives that hold text."""
_TEMPLATES = ("MasterSlide", "TemplateSlide", "DocumentStylesheet", "ThemeStylesheet")
_GROWTH = 22
"""The most by which Snappy's compression can be undone."""
_NUMBERS_UNREAD = "only the words of its tables are read: export it in an Office format for their numbers"


def read_iwork(file: File) -> Reading:
    package = Package(file)
    if any(name.endswith((".iwpv2", ".iwph")) for name in package.names):
        raise UnreadableError(PASSWORD)
    pictures = package.pictures(sorted(name for name in package.names if not _NOT_PLACED.search(name)))
    main = min(filter(_MAIN_PART.fullmatch, package.names), key=len, default="")
    if main.endswith("Index.zip"):
        package = Package(replace(file, stream=io.BytesIO(package.read(main))))
    elif main:
        data = package.read(main)
        if main.endswith(".gz"):
            data = decompressed(io.BytesIO(data), formats.GZIP, file.job).read()
            file.job.check_size(len(data))
        yield Findings(_text_of_xml(parse_xml(data)), parts=pictures)
        return
    if not find_spec("numbers_parser"):
        raise UnreadableError(
            "a Pages, Numbers or Keynote file, which needs the extra `iwork`: pip install numbers-parser"
        )
    yield replace(_findings(package, file), parts=pictures)


def _text_of_xml(root: Element) -> str:
    etree.strip_elements(root, *("{*}" + name for name in _UNSEEN), with_tail=False)
    for gap in root.iter("{*}tab", "{*}br", "{*}lnbr", "{*}crbr"):
        gap.text = " "
    texts = []
    for element in root.iter("{*}p", "{*}ct", "{*}n"):
        kind = element.tag.rpartition("}")[2]
        texts.append(all_text(element).strip() if kind == "p" else attribute(element, "v" if kind == "n" else "s"))
    return "\n\n".join(filter(None, texts))


def _findings(package: Package, file: File) -> Findings:
    parts = [name for name in package.names if name.endswith(".iwa") and not any(each in name for each in _TEMPLATES)]
    texts, cells, has_tables = list[str](), list[str](), False
    for name in sorted(parts, key=lambda name: (not name.endswith("/Document.iwa"), len(name), name)):
        for type, archive in _archives(package.read(name), file):
            has_tables |= type == _TABLE
            if type in _CELL_LISTS:
                cells += [entry.string for entry in sorted(archive.entries, key=lambda entry: entry.key)]
            elif type != _TABLE:
                texts += [archive.text] if type == _COMMENT else archive.text
    tables = _sheets(file) if has_tables else ""
    paragraphs = (line.strip() for text in texts for line in text.replace("\ufffc", " ").split("\n"))
    text = "\n\n".join(filter(None, [*paragraphs, tables or "\n".join(filter(None, cells))]))
    return Findings(text, failure=_NUMBERS_UNREAD * (has_tables and not tables))


def _archives(data: bytes, file: File) -> Iterator[tuple[int, Any]]:
    """The library's own loop stops at the first type that only Pages or Keynote has."""
    from numbers_parser.generated.mapping import ID_NAME_MAP
    from numbers_parser.iwafile import IWACompressedChunk, get_archive_info_and_remainder

    file.job.check_size(len(data) * _GROWTH)
    rest = memoryview(b"".join(IWACompressedChunk._decompress_all(data)))
    file.job.spend(len(rest))
    while rest:
        header, rest = get_archive_info_and_remainder(rest)
        for message in header.message_infos:
            if message.type in (*_TEXTS, _COMMENT, _TABLE, *_CELL_LISTS):
                yield message.type, ID_NAME_MAP[message.type].FromString(bytes(rest[: message.length]))
            rest = rest[message.length :]


def _sheets(file: File) -> str:
    """The cells as they are shown, if it is a Numbers file of a version that the library knows."""
    from numbers_parser import Document

    with on_disk(file, "a.numbers") as path, warnings.catch_warnings(action="ignore"):
        try:
            tables = [(sheet.name, table) for sheet in Document(path).sheets for table in sheet.tables]
            rows = [
                row
                for sheet, table in tables
                for row in [
                    ["\n" + sheet, table.name],
                    *([cell.formatted_value for cell in row] for row in table.rows()),
                ]
            ]
        except MemoryError:
            raise
        except Exception:  # It refuses other files with errors of many kinds.
            return ""
    return "\n".join(filter(None, ("\t".join(filter(None, row)) for row in rows)))
