"""OpenDocument texts, presentations and spreadsheets, which share one vocabulary for text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import Element, Package, all_text, attribute, decoded_data, dublin_core
from indexer.extraction.reading import PASSWORD, File, Reading, picture_parts
from indexer.extraction.withholding.spelling import field_text

_MARKS = {"s": " ", "tab": "\t", "line-break": "\n", "p": "\n\n", "h": "\n\n", "title": "\n\n", "desc": "\n\n"}
_MARKS |= {"tab-stop": "\t"}
_UNSEEN = (
    "tracked-changes",
    "note-citation",
    "binary-data",
    "page-number",
    "page-count",
    "sheet-name",
    "script",
    "ruby-text",
    "{http://purl.org/dc/elements/1.1/}*",
)
_PARTS = ("content.xml", "styles.xml", "meta.xml")
_OLE_OBJECT = re.compile(r"Object \d+")
_PAGE_NUMBER = re.compile(r"\W*(?:Page\W*)?")
_BLANK_LINES = re.compile(r"\n\n\s+")


def read_opendocument(file: File) -> Reading:
    package = Package(file)
    locks = package.xml("META-INF/manifest.xml").find(".//{*}encryption-data")
    if locks is not None or "encrypted-package" in package.names:
        raise UnreadableError(PASSWORD)
    flat = package.whole
    content, styles, meta = (package.xml(name) if flat is None else flat for name in _PARTS)
    metadata = dublin_core(next(meta.iterfind("{*}meta"), meta if flat is None else etree.Element("missing")))
    bodies = content.findall("{*}body")
    pictures = package.pictures(sorted(name for name in package.names if name.startswith("Pictures/")))
    pictures += picture_parts(("picture.png", data) for data in _flat_pictures(content))
    unseen = list(dict.fromkeys(filter(None, [*_margins(content, styles), *_links_and_values(content)])))
    asides = [*metadata.asides, *_asides(content)]
    pages = [*content.iterfind("{*}body/*/{*}page"), *content.iterfind("{*}body/{*}spreadsheet/{*}table")]
    objects = sorted(name for name in package.names if name.endswith("/content.xml"))
    texts = [*map(_text, pages or bodies)] or [""]
    texts[-1] += "".join(f"\n\n{_text(body)}" for name in objects for body in package.xml(name).iterfind("{*}body"))
    yield replace(
        metadata,
        text="" if pages else "".join(texts),
        pages=texts if pages else (),
        rest="\n\n".join(unseen),
        asides=asides,
        parts=pictures,
    )
    for name in sorted(filter(_OLE_OBJECT.fullmatch, package.names)):
        from indexer.extraction.readers.office.embedded import embedded_object

        yield from embedded_object(name, package.read(name), file.job)


def _flat_pictures(content: Element) -> Iterator[bytes]:
    pictures = map(decoded_data, content.iterfind(".//{*}image/{*}binary-data"))
    return (data for data in pictures if data.startswith((b"\x89PNG", b"\xff\xd8")))


def _margins(content: Element, styles: Element) -> Iterator[str]:
    """Headers and footers, without the prompts of a slide's template, or those that are switched off."""
    yield from map(all_text, content.iterfind("{*}body/*/{*}footer-decl"))
    yield from map(all_text, content.iterfind("{*}body/*/{*}header-decl"))
    for margin in styles.iterfind("{*}master-styles/{*}master-page/*"):
        is_prompt = attribute(margin, "class") not in ("", "header", "footer") or margin.tag.endswith("}notes")
        if not is_prompt and attribute(margin, "display") != "false":
            etree.strip_elements(margin, "{*}title", "{*}date", "{*}time", with_tail=False)
            yield "" if _PAGE_NUMBER.fullmatch(text := _text(margin)) else text


def _links_and_values(content: Element) -> Iterator[str]:
    """A cell's text is what it shows; its value may be spelled otherwise."""
    yield from (attribute(link, "href") for link in content.iter("{*}a"))
    for cell in content.iter("{*}table-cell"):
        if len(cell) and (value := attribute(cell, "value") or attribute(cell, "date-value")[:10]):
            yield value if value != all_text(cell).strip() else ""


def _asides(content: Element) -> Iterator[str]:
    """The names of sheets, the entries of forms, hints for cells, and ruby glosses."""
    yield from (attribute(sheet, "name") for sheet in content.iterfind("{*}body/{*}spreadsheet/{*}table"))
    forms = [*content.iterfind("{*}body/*/{*}forms"), *content.iterfind("{*}body/*/*/{*}forms")]
    for control in (each for form in forms for each in form.iter(etree.Element)):
        if control.tag.rpartition("}")[2] != "password":
            yield attribute(control, "label")
            yield field_text(attribute(control, "name"), attribute(control, "current-value"))
    for each in content.iter("{*}param", "{*}help-message", "{*}ruby-text"):
        is_choice = attribute(each, "name") == "Dropdown_ListEntry"
        yield from (attribute(each, "value" if is_choice else "title"), " ".join(map(str, each.itertext())))


def _text(root: Element) -> str:
    """Repeated rows and columns are given once, so a sheet filled to its last cell costs nothing."""
    etree.strip_elements(root, *(name if "}" in name else "{*}" + name for name in _UNSEEN), with_tail=False)
    for row in root.iter("{*}table-row"):
        row.text, row.tail = "\n\n", "\n\n"
        for cell in row.iterfind("{*}table-cell"):
            cell.text = cell.tail = None
            if len(cell) == 1 and cell[0].tag.rpartition("}")[2] == "p":
                cell[0].tag, cell[0].tail = "cell", "\t"
    for element in root.iter(*("{*}" + name for name in _MARKS)):
        mark = _MARKS[element.tag.rpartition("}")[2]]
        element.text = mark + (element.text or "")
        if mark == "\n\n":
            element.tail = mark + (element.tail or "")
    return _BLANK_LINES.sub("\n\n", all_text(root).replace("\t\n", "\n")).strip()
