"""What people add to a PDF: notes, the entries of forms, and attached files."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from ctypes import byref, c_float, c_ulong, c_ushort, create_string_buffer
from functools import partial
from typing import IO, Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from lxml import etree

from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import Element, parse_xml
from indexer.extraction.reading import Member
from indexer.extraction.withholding.spelling import PASSWORD_ENTRY, link_text

_TICKED = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium_c.FPDF_FORMFIELD_COMBOBOX, pdfium_c.FPDF_FORMFIELD_LISTBOX)
_ENCODED = re.compile(r"[A-Za-z0-9+/]{60}")
"""A picture or a signature in a form's data."""
_PRINT_SETTINGS = ".joboptions"


def page_entries(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, number: int
) -> tuple[list[str], list[Member], list[str]]:
    """The texts of a page's notes and form fields, the files pinned to it (named among the texts), and its links."""
    texts, members, links = [], [], []
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        with _annotation(page, index) as note:
            kind = pdfium_c.FPDFAnnot_GetSubtype(note)
            if kind == pdfium_c.FPDF_ANNOT_WIDGET:
                texts.append(_field_entry(document.formenv, note) if document.formenv else _own_entry(note))
            elif kind == pdfium_c.FPDF_ANNOT_LINK:
                links.append(_address(document, note))
            elif kind != pdfium_c.FPDF_ANNOT_POPUP:
                texts.append(_value(note, b"Contents") or _rich_text(_value(note, b"RC")))
            if kind == pdfium_c.FPDF_ANNOT_FILEATTACHMENT and (file := pdfium_c.FPDFAnnot_GetFileAttachment(note)):
                texts.append(name := _file_name(file))
                members.append(Member(name, partial(_open_pinned, document, number, index), 0))
    return list(dict.fromkeys(filter(str.strip, texts))), members, list(filter(None, links))


def bookmarks(document: pdfium.PdfDocument) -> list[str]:
    return [_string(pdfium_c.FPDFBookmark_GetTitle, each) for each in document.get_toc()]


def _address(document: pdfium.PdfDocument, note: Any) -> str:
    action = pdfium_c.FPDFLink_GetAction(pdfium_c.FPDFAnnot_GetLink(note))
    address = create_string_buffer(pdfium_c.FPDFAction_GetURIPath(document, action, None, 0))
    pdfium_c.FPDFAction_GetURIPath(document, action, address, len(address))
    return link_text(address.value.decode(errors="replace"))


def attachments(document: pdfium.PdfDocument) -> Iterator[Member]:
    """The files attached to the whole document, as those of a portfolio are."""
    for index in range(document.count_attachments()):
        file = pdfium_c.FPDFDoc_GetAttachment(document, index)
        if file and not (name := _file_name(file)).endswith(_PRINT_SETTINGS):
            yield Member(name, partial(_open, document, file), 0)


def xfa_texts(document: pdfium.PdfDocument) -> Iterator[str]:
    """The entries of an XML form, and its wording too if the pages are only a notice that stands in for it."""
    is_dynamic = document.get_formtype() == pdfium_c.FORMTYPE_XFA_FULL
    packets = b"".join(_xfa_packet(document, index) for index in range(pdfium_c.FPDF_GetXFAPacketCount(document)))
    root = _parsed(packets.strip())
    wording = root.iterfind(".//{*}template//{*}value") if is_dynamic else ()
    for part in (*wording, *root.iterfind(".//{*}datasets/{*}data")):
        yield from (text for each in part.itertext() if (text := str(each).strip()) and not _ENCODED.match(text))


def _xfa_packet(document: pdfium.PdfDocument, index: int) -> bytes:
    size = c_ulong()
    pdfium_c.FPDF_GetXFAPacketContent(document, index, None, 0, byref(size))
    content = create_string_buffer(size.value)
    pdfium_c.FPDF_GetXFAPacketContent(document, index, content, size.value, byref(size))
    return content.raw


@contextmanager
def _annotation(page: pdfium.PdfPage, index: int) -> Iterator[Any]:
    note = pdfium_c.FPDFPage_GetAnnot(page, index)
    try:
        yield note
    finally:
        pdfium_c.FPDFPage_CloseAnnot(note)


def _field_entry(form: pdfium.PdfFormEnv, field: Any) -> str:
    kind = pdfium_c.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICKED:
        if not pdfium_c.FPDFAnnot_IsChecked(form, field):
            return ""
        label = _string(pdfium_c.FPDFAnnot_GetFormFieldAlternateName, form, field)
        choice = _string(pdfium_c.FPDFAnnot_GetFormFieldExportValue, form, field)
        return f"{label or _string(pdfium_c.FPDFAnnot_GetFormFieldName, form, field).rpartition('.')[2]}: {choice}"
    if kind in _CHOSEN:
        options = range(pdfium_c.FPDFAnnot_GetOptionCount(form, field))
        chosen = [each for each in options if pdfium_c.FPDFAnnot_IsOptionSelected(form, field, each)]
        if chosen:
            return ", ".join(_string(pdfium_c.FPDFAnnot_GetOptionLabel, form, field, each) for each in chosen)
    elif pdfium_c.FPDFAnnot_GetFormFieldFlags(form, field) & pdfium_c.FPDF_FORMFLAG_TEXT_PASSWORD:
        return PASSWORD_ENTRY if _string(pdfium_c.FPDFAnnot_GetFormFieldValue, form, field) else ""
    # A field that the document's list of fields leaves out is unknown to the form.
    return _string(pdfium_c.FPDFAnnot_GetFormFieldValue, form, field) or _own_entry(field)


def _own_entry(field: Any) -> str:
    flags = c_float()
    pdfium_c.FPDFAnnot_GetNumberValue(field, b"Ff", byref(flags))
    value = _value(field, b"V")
    return PASSWORD_ENTRY if value and int(flags.value) & pdfium_c.FPDF_FORMFLAG_TEXT_PASSWORD else value


def _value(note: Any, key: bytes) -> str:
    return _string(pdfium_c.FPDFAnnot_GetStringValue, note, key)


def _rich_text(markup: str) -> str:
    return " ".join(map(str, _parsed(markup.encode()).itertext())) if markup.startswith("<") else markup


def _parsed(markup: bytes) -> Element:
    """Markup that is beyond repair shows nothing in a viewer either, and must not cost the pages."""
    try:
        return parse_xml(markup)
    except (UnreadableError, etree.XMLSyntaxError):
        return etree.Element("empty")


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium gives a string's size in bytes first, and then the string in UTF-16."""
    size = getter(*arguments, None, 0)
    units = (c_ushort * (size // 2))()
    getter(*arguments, units, size)
    return bytes(units)[:-2].decode("utf-16-le", "replace")


def _file_name(file: Any) -> str:
    # A portfolio puts the number of a file's folder before its name.
    return re.sub(r"^<\d+>", "", _string(pdfium_c.FPDFAttachment_GetName, file)).rpartition("\\")[2]


def _open(document: pdfium.PdfDocument, file: Any) -> IO[bytes]:
    # Not a plain `BytesIO`, so that its size, which is known only now, is counted against the limits.
    return io.BufferedReader(io.BytesIO(pdfium.PdfAttachment(file, document).get_data()))


def _open_pinned(document: pdfium.PdfDocument, number: int, index: int) -> IO[bytes]:
    with closing(document[number]) as page, _annotation(page, index) as note:
        return _open(document, pdfium_c.FPDFAnnot_GetFileAttachment(note))
