"""XML, and the ZIP packages of XML parts that Office, OpenDocument and EPUB files are."""

import base64
import html
import io
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from indexer.extraction.content import UnreadableError
from indexer.extraction.reading import File, Findings, InlinePart, Member, is_legible

Element = etree._Element
_DEEPEST = 2048
"""The parser stops at an element that lies deeper."""
_MOST_VALUES = 100
_TAG = re.compile(r"</?[a-z][a-z0-9]*+(?:[\s/][^<>]*+)?>")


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


def without_tags(value: str) -> str:
    """A book's description or a shape's label may be in HTML. Where no tag is closed, `<this>` is text."""
    return html.unescape(_TAG.sub(" ", value)) if "</" in value or "<br" in value else value


def dublin_core(root: Element) -> Findings:
    """The metadata part of a package. All three kinds build on Dublin Core."""
    return Findings(
        title=first_text(root, "title"),
        author="; ".join(texts(root, "initial-creator", "creator")),
        date=first_text(root, "created", "creation-date", "date"),
        language=first_text(root, "language"),
        keywords=texts(root, "keywords", "keyword", "subject"),
        asides=[without_tags(each) for name in ("subject", "description", "category") for each in texts(root, name)],
    )


def resolve(base: str, reference: str) -> str:
    """The name of the part that the part `base` refers to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(reference))).lstrip("/")


class Package:
    """A ZIP file, or the single XML file in which Office can save the same parts."""

    def __init__(self, file: File) -> None:
        self._job = file.job
        self._flat: dict[str, bytes] = {}
        self._archive = ZipFile(file.stream) if file.stream.read(2) == b"PK" else None
        self.whole: Element | None = None
        """The root element, if the file is XML."""
        if self._archive:
            self._sizes = {entry.filename: entry.file_size for entry in self._archive.infolist()}
        else:
            file.stream.seek(0)
            self.whole = parse_xml(file.stream.read())
            self._flat = {_name_of(part): _data_of(part) for part in self.whole.iterfind("{*}part")}
            self._sizes = {name: len(data) for name, data in self._flat.items()}
        self.names = set(self._sizes)
        self._job.expect(sum(self._sizes.values()))

    def read(self, name: str) -> bytes:
        # Charged at each reading, since a package can refer to one part any number of times.
        self._job.check_size(self._sizes[name])
        self._job.spend(self._sizes[name])
        return self._archive.read(name) if self._archive else self._flat[name]

    def xml(self, name: str) -> Element:
        """A part's root element, or an empty element if the package has no such part."""
        return parse_xml(self.read(name)) if name in self.names else etree.Element("missing")

    def member(self, name: str) -> Member:
        return Member(posixpath.basename(name), lambda: io.BytesIO(self.read(name)), self._sizes[name])

    def pictures(self, names: Iterable[str], page: int | None = None) -> list[InlinePart]:
        legible = (name for name in names if is_legible(name, self._sizes.get(name, 0)))
        return [InlinePart(self.member(name), page) for name in legible]


def attribute(element: Element, name: str) -> str:
    """In whichever namespace."""
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def decoded_data(element: Element) -> bytes:
    """What an element holds in base64; nothing if that is damaged."""
    try:
        return base64.b64decode(element.text or "")
    except ValueError:
        return b""


def _name_of(part: Element) -> str:
    return attribute(part, "name").lstrip("/")


def _data_of(part: Element) -> bytes:
    root = part.find("{*}xmlData/*")
    return b"".join(map(decoded_data, part.iterfind("{*}binaryData"))) if root is None else etree.tostring(root)
