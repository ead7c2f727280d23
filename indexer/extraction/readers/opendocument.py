"""OpenDocument texts, presentations and spreadsheets, which share one vocabulary for text."""

import re
from dataclasses import replace

from lxml import etree

from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import Element, Package, all_text, dublin_core
from indexer.extraction.reading import PASSWORD, File, Reading

_MARKS = {"s": " ", "tab": "\t", "line-break": "\n", "p": "\n\n", "h": "\n\n", "title": "\n\n", "desc": "\n\n"}
_UNSEEN = ("tracked-changes", "note-citation", "binary-data", "page-number", "{http://purl.org/dc/elements/1.1/}*")
_BLANK_LINES = re.compile(r"\n\n\s+")


def read_opendocument(file: File) -> Reading:
    package = Package(file)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise UnreadableError(PASSWORD)
    content = package.xml("content.xml")
    pages = [*content.iterfind("{*}body/*/{*}page"), *content.iterfind("{*}body/{*}spreadsheet/{*}table")]
    margins = package.xml("styles.xml").iterfind("{*}master-styles/*/*")
    yield replace(
        dublin_core(package.xml("meta.xml")),
        text="" if pages else "".join(map(_text, content.iterfind("{*}body"))),
        pages=[_text(page) for page in pages],
        rest="" if pages else "\n\n".join(dict.fromkeys(map(_text, margins))),
    )


def _text(root: Element) -> str:
    """Repeated rows and columns are given once, so a sheet filled to its last cell costs nothing."""
    etree.strip_elements(root, *(name if "}" in name else "{*}" + name for name in _UNSEEN), with_tail=False)
    for element in root.iter(*("{*}" + name for name in _MARKS)):
        mark = _MARKS[element.tag.rpartition("}")[2]]
        element.text = mark + (element.text or "")
        if mark == "\n\n":
            element.tail = mark + (element.tail or "")
    return _BLANK_LINES.sub("\n\n", all_text(root)).strip()
