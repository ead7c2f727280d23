"""Word, PowerPoint and Excel files in Office Open XML, with their text boxes, notes, comments and charts."""

import posixpath
import re
from dataclasses import replace

from lxml import etree

from indexer.extraction.cleaning import is_junk_title
from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import Element, Package, dublin_core, resolve
from indexer.extraction.reading import File, Findings, Reading

_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "pt": "\n"}
_WANTED = ["{*}" + name for name in ("t", "v", *_MARKS)]
_UNSEEN = ("{*}Fallback", "{*}moveFrom", "{*}tabs", "{*}tabLst", "{*}numCache", "{*}fld", "{*}rt")
"""Second copies for older programs, text moved away, tab stops, a chart's numbers, slide numbers, ruby glosses."""
_BLANK_LINES = re.compile(r"\n\n\s+")
_ATTACHED = ("footnotes", "endnotes", "comments", "notesSlide", "diagramData", "chart")


def read_docx(file: File) -> Reading:
    package = Package(file)
    main = _main_part(package)
    document, related = package.xml(main), _related(package, main)
    metadata = _core_properties(package)
    yield replace(
        metadata,
        title=metadata.title or _styled_title(document),
        text=_text(document) + _text_of_parts(package, related, _ATTACHED),
        rest=_text_of_parts(package, related, ("header", "footer")),
    )


def read_pptx(file: File) -> Reading:
    package = Package(file)
    main = _main_part(package)
    parts, metadata = _related(package, main), _core_properties(package)
    pages: list[str] = []
    for entry in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        name = next(parts[str(value)][1] for key, value in entry.items() if str(key).endswith("}id"))
        slide = package.xml(name)
        if not pages and not metadata.title:
            metadata = replace(metadata, title=_slide_title(slide))
        pages.append(_text(slide) + _text_of_parts(package, _related(package, name), _ATTACHED))
    yield replace(metadata, pages=pages)


def read_xlsx(file: File) -> Reading:
    from indexer.extraction.readers.old_office import with_text

    yield with_text(_core_properties(Package(file)), file, "xlsx")


def _core_properties(package: Package) -> Findings:
    metadata = dublin_core(package.xml("docProps/core.xml"))
    return replace(metadata, title="") if is_junk_title(metadata.title) else metadata


def _main_part(package: Package) -> str:
    for kind, name in _related(package, "").values():
        if kind == "officeDocument" and name in package.names:
            return name
    raise UnreadableError("damaged or incomplete (its main part is missing)")


def _related(package: Package, part: str) -> dict[str, tuple[str, str]]:
    """The kind and name of each part that a part refers to, by the id it uses."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): (link.get("Type", "").rpartition("/")[2], resolve(part, link.get("Target", "")))
        for link in package.xml(posixpath.join(folder, "_rels", name + ".rels"))
    }


def _text_of_parts(package: Package, related: dict[str, tuple[str, str]], kinds: tuple[str, ...]) -> str:
    found = (_text(package.xml(name)) for kind, name in sorted(related.values()) if kind in kinds)
    return "".join(f"\n\n{text}" for text in dict.fromkeys(found) if text)


def _text(root: Element) -> str:
    etree.strip_elements(root, *_UNSEEN)
    for box in root.iter("{*}txbxContent"):
        etree.SubElement(box, "p")  # The paragraph that holds a text box goes on after it.
    pieces = [_MARKS.get(element.tag.rpartition("}")[2]) or element.text or "" for element in root.iter(*_WANTED)]
    return _BLANK_LINES.sub("\n\n", "".join(pieces)).strip()


def _styled_title(document: Element) -> str:
    for paragraph in document.findall("{*}body/{*}p")[:5]:
        style = paragraph.find("{*}pPr/{*}pStyle")
        if style is not None and style.values() in (["Title"], ["Titel"], ["Titre"], ["Ttulo"], ["Titolo"]):
            return _text(paragraph)
    return ""


def _slide_title(slide: Element) -> str:
    for shape in slide.iter("{*}sp"):
        if any(placeholder.get("type") in ("title", "ctrTitle") for placeholder in shape.iter("{*}ph")):
            return _text(shape)
    return ""
