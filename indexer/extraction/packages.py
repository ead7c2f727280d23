"""XML, and the ZIP packages of XML parts that Office, OpenDocument and EPUB files are."""

import posixpath
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from indexer.extraction.content import UnreadableError
from indexer.extraction.reading import File, Findings

Element = etree._Element
_DEEPEST = 2048
"""The parser stops at an element that lies deeper."""
_MOST_VALUES = 100


def parse_xml(data: bytes) -> Element:
    """As much of the document as is well-formed. Nothing that it refers to is ever opened."""
    parser = etree.XMLParser(
        recover=True,
        huge_tree=True,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root = etree.fromstring(data, parser)
    if root is None:
        raise UnreadableError("damaged or incomplete (no XML in it)")
    if parser.error_log and sum(1 for _ in _last_branch(root)) >= _DEEPEST:
        raise UnreadableError(f"its XML is nested deeper than the limit of {_DEEPEST:,} elements")
    return root


def _last_branch(element: Element | None) -> Iterator[Element]:
    """The elements that were open where the parser ended."""
    while element is not None:
        yield element
        element = next(element.iterchildren(reversed=True), None)


def all_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def texts(root: Element, *names: str, most: int = _MOST_VALUES) -> list[str]:
    """The text of the elements with the first of these names that has any, in whichever namespace."""
    for name in names:
        found = (text for element in root.iter("{*}" + name) if (text := all_text(element).strip()))
        if first := list(islice(found, most)):
            return first
    return []


def first_text(root: Element, *names: str) -> str:
    return "".join(texts(root, *names, most=1))


def dublin_core(root: Element) -> Findings:
    """The metadata part of a package. All three kinds build on Dublin Core."""
    return Findings(
        title=first_text(root, "title"),
        author="; ".join(texts(root, "initial-creator", "creator")),
        date=first_text(root, "created", "creation-date", "date"),
        language=first_text(root, "language"),
        keywords=texts(root, "keywords", "keyword", "subject"),
    )


def resolve(base: str, reference: str) -> str:
    """The name of the part that the part `base` refers to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(reference))).lstrip("/")


class Package:
    def __init__(self, file: File) -> None:
        self._archive, self._job = ZipFile(file.stream), file.job
        self.names = set(self._archive.namelist())
        self._job.expect(sum(entry.file_size for entry in self._archive.infolist()))

    def read(self, name: str) -> bytes:
        # Charged at each reading, since a package can refer to one part any number of times.
        size = self._archive.getinfo(name).file_size
        self._job.check_size(size)
        self._job.spend(size)
        return self._archive.read(name)

    def xml(self, name: str) -> Element:
        """A part's root element, or an empty element if the package has no such part."""
        return parse_xml(self.read(name)) if name in self.names else etree.Element("missing")
