"""Word, PowerPoint and Excel files in Office Open XML, with their text boxes, notes, comments and charts."""

import posixpath
import re
from dataclasses import replace

from lxml import etree

from indexer.extraction.cleaning import is_junk_title
from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import (
    Element,
    Package,
    all_text,
    attribute,
    decoded_data,
    dublin_core,
    first_text,
    parse_xml,
    resolve,
)
from indexer.extraction.reading import File, Findings, InlinePart, Reading, picture_parts
from indexer.extraction.withholding.spelling import link_text

_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "pt": "\n"}
_MARKS |= {"cm": "\n\n", "nextCell": "\t", "sym": " ", "num": " ", "den": " "}
_WANTED = ["{*}" + name for name in ("t", "v", "text", *_MARKS)]
_UNSEEN = ("{*}Fallback", "{*}moveFrom", "{*}tabs", "{*}tabLst", "{*}numCache", "{*}fld", "{*}rt")
"""Second copies for older programs, text moved away, tab stops, a chart's numbers, slide numbers, ruby glosses."""
_WORDED = {"docPr": ("title", "descr"), "cNvPr": ("title", "descr"), "shape": ("alt",), "textpath": ("string",)}
_WORDED |= {"listEntry": ("val",), "hyperlink": ("tooltip",), "dataValidation": ("promptTitle", "prompt")}
"""The attributes that hold text: descriptions of pictures, WordArt and watermarks, a form's choices, and hints."""
_LINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')
_INSERTS = ("{*}txbxContent", "{*}footnote", "{*}endnote")
_BLANK_LINES = re.compile(r"\n\n\s+")
_ATTACHED = ("footnotes", "endnotes", "comments", "notesSlide", "diagramData", "chart")
_CELL_NOTES = ("comments", "threadedComment")
_DRAWING, _SHEET = re.compile(r"xl/drawings/[^/]+\.xml"), re.compile(r"xl/worksheets/[^/]+\.xml")
_CELLS = re.compile(rb"<(?:\w+:)?sheetData\s*>")
_MARGIN_CODE = re.compile(r'&(?:(&)|"[^"]*"|K\w{6}|\d+|[A-Z])')

_Related = dict[str, tuple[str, str]]
"""The kind and name of each part that a part refers to, by the id it uses."""


def read_docx(file: File) -> Reading:
    package = Package(file)
    if package.whole is not None and not package.names:
        yield _word_2003(package.whole)
        return
    main = _main_part(package)
    document, related = package.xml(main), _related(package, main)
    metadata = _core_properties(package)
    margins = _text_of_parts(package, related, ("header", "footer"))
    unseen = _unseen_texts(document, related)
    for name in _of_kind(package, related, "header", "footer", *_ATTACHED):
        unseen += _unseen_texts(package.xml(name), _related(package, name))
    # Programs that make documents from a template often leave the whole body in a file of another format.
    chunks = [InlinePart(package.member(name)) for name in _of_kind(package, related, "aFChunk")]
    yield replace(
        metadata,
        title=metadata.title or _styled_title(document),
        rest="\n\n".join([margins, *dict.fromkeys(unseen)]),
        text=_text(document) + _text_of_parts(package, related, _ATTACHED),
        parts=chunks + package.pictures(_of_kind(package, related, "image")),
    )
    yield from _embedded(package, related, file)


def _word_2003(root: Element) -> Findings:
    pictures = picture_parts((attribute(each, "name"), decoded_data(each)) for each in root.iter("{*}binData"))
    for note in root.iter("{*}annotation"):
        if attribute(note, "type") == "Word.Comment":
            note.tag = "footnote"
    asides = [first_text(root, "Subject"), first_text(root, "Description"), *_unseen_texts(root, {})]
    return Findings(
        text="\n\n".join(map(_text, root.iterfind("{*}body"))),
        title=first_text(root, "Title"),
        author=first_text(root, "Author"),
        date=first_text(root, "Created"),
        keywords=[first_text(root, "Keywords")],
        asides=asides,
        parts=pictures,
    )


def read_pptx(file: File) -> Reading:
    package = Package(file)
    main = _main_part(package)
    parts, metadata = _related(package, main), _core_properties(package)
    pages, unseen, pictures, all_related = list[str](), list[str](), dict[str, int](), _Related()
    for entry in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        name = next(parts[str(value)][1] for key, value in entry.items() if str(key).endswith("}id"))
        slide, related = package.xml(name), _related(package, name)
        if not pages and not metadata.title:
            metadata = replace(metadata, title=_slide_title(slide))
        for picture in _of_kind(package, related, "image"):
            pictures.setdefault(picture, len(pages))
        unseen += _unseen_texts(slide, related)
        all_related |= {f"{name} {id}": link for id, link in related.items()}
        pages.append(_text(slide) + _text_of_parts(package, related, _ATTACHED))
    unseen += _template_texts(package, all_related)
    shown = [part for picture, page in pictures.items() for part in package.pictures([picture], page)]
    yield replace(metadata, pages=pages, rest="\n\n".join(dict.fromkeys(unseen)), parts=shown)
    yield from _embedded(package, all_related, file)


def _template_texts(package: Package, related: _Related) -> list[str]:
    """What the slides show of their layouts and masters, which is all but the placeholders."""
    layouts = _of_kind(package, related, "slideLayout")
    masters = {name for each in layouts for name in _of_kind(package, _related(package, each), "slideMaster")}
    shapes = (shape for name in [*layouts, *sorted(masters)] for shape in package.xml(name).iterfind(".//{*}sp"))
    return [text for shape in shapes if shape.find(".//{*}ph") is None and (text := _text(shape))]


def read_xlsx(file: File) -> Reading:
    from indexer.extraction.readers.office.binary import with_text

    package = Package(file)
    findings = with_text(_core_properties(package), file, "xlsx")
    boxes, related, margins = dict[str, str](), _Related(), list[str]()
    for name in sorted(package.names):
        if _DRAWING.fullmatch(name):
            margins += _unseen_texts(drawing := package.xml(name), _related(package, name))
            boxes |= {"".join(text.split()): text for text in map(_text, drawing.iter("{*}txBody")) if text}
        elif _SHEET.fullmatch(name):
            margins += _sheet_margins(package.read(name))
            related |= {f"{name} {id}": link for id, link in _related(package, name).items()}
    # The library runs the lines of a text box together.
    text = (
        "\n".join(line for line in findings.text.split("\n") if "".join(line.split()) not in boxes)
        if boxes
        else findings.text
    )
    notes = (
        all_text(each)
        for name in _of_kind(package, related, *_CELL_NOTES)
        for each in package.xml(name).iter("{*}text")
    )
    links = (name for kind, name in related.values() if kind == "hyperlink")
    yield replace(
        findings,
        text="\n\n".join([text, *boxes.values(), *(note for note in dict.fromkeys(notes) if note not in text)]),
        rest="\n\n".join(dict.fromkeys(each for each in [findings.rest, *links] if each)),
        asides=[*findings.asides, *margins],
        parts=package.pictures(name for name in sorted(package.names) if name.startswith("xl/media/")),
    )
    yield from _embedded(package, related, file)


def _sheet_margins(sheet: bytes) -> list[str]:
    """Its headers, footers and hints, which come after the cells. Parsing those again would double the time."""
    if (cells := _CELLS.search(sheet)) and (end := sheet.rfind(b"</" + cells[0][1:-1].rstrip())) > 0:
        sheet = sheet[: cells.end()] + sheet[end:]
    root = parse_xml(sheet)
    margins = map(all_text, root.iterfind("{*}headerFooter/*"))
    return [
        *(_MARGIN_CODE.sub(lambda code: code[1] or " ", each).strip() for each in margins),
        *_unseen_texts(root, {}),
    ]


def _of_kind(package: Package, related: _Related, *kinds: str) -> list[str]:
    return list(dict.fromkeys(name for kind, name in related.values() if kind in kinds and name in package.names))


def _embedded(package: Package, related: _Related, file: File) -> Reading:
    for name in _of_kind(package, related, "oleObject", "package"):
        from indexer.extraction.readers.office.embedded import embedded_object

        yield from embedded_object(posixpath.basename(name), package.read(name), file.job)


def _unseen_texts(root: Element, related: _Related) -> list[str]:
    """The words in attributes, ruby glosses, and the addresses of links."""
    holders = root.iter(*("{*}" + name for name in _WORDED))
    worded = (attribute(each, name) for each in holders for name in _WORDED[each.tag.rpartition("}")[2]])
    glosses = (all_text(each).strip() for each in root.iter("{*}rt"))
    fields = "".join(attribute(each, "instr") or each.text or "" for each in root.iter("{*}instrText", "{*}fldSimple"))
    links = (name for kind, name in related.values() if kind == "hyperlink")
    return list(dict.fromkeys(filter(None, [*worded, *glosses, *links, *map(link_text, _LINK_FIELD.findall(fields))])))


def _core_properties(package: Package) -> Findings:
    metadata = dublin_core(package.xml("docProps/core.xml"))
    return replace(metadata, title="") if is_junk_title(metadata.title) else metadata


def _main_part(package: Package) -> str:
    for kind, name in _related(package, "").values():
        if kind == "officeDocument" and name in package.names:
            return name
    raise UnreadableError("damaged or incomplete (its main part is missing)")


def _related(package: Package, part: str) -> _Related:
    folder, name = posixpath.split(part)
    related = {}
    for link in package.xml(posixpath.join(folder, "_rels", name + ".rels")):
        kind, target = link.get("Type", "").rpartition("/")[2], link.get("Target", "")
        related[link.get("Id", "")] = kind, link_text(target) if kind == "hyperlink" else resolve(part, target)
    return related


def _text_of_parts(package: Package, related: _Related, kinds: tuple[str, ...]) -> str:
    found = (_text(package.xml(name)) for kind, name in sorted(related.values()) if kind in kinds)
    return "".join(f"\n\n{text}" for text in dict.fromkeys(found) if text)


def _text(root: Element) -> str:
    etree.strip_elements(root, *_UNSEEN)
    for box in root.iter(*_INSERTS):
        etree.SubElement(box, "p")  # The paragraph that holds a text box or a note goes on after it.
    for row in root.iter("{*}tr"):
        for cell in row.findall("{*}tc")[1:]:
            if (first := cell.find(".//{*}p")) is not None:
                first.tag = "nextCell"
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
