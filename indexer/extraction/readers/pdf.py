"""PDF, page by page, with OCR for the pages that are only pictures."""

import re
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from indexer.extraction.content import UnreadableError
from indexer.extraction.ocr import NOT_INSTALLED, is_installed, looks_like_a_page, recognise
from indexer.extraction.reading import PASSWORD, File, Findings, Reading

_IN_MEMORY = 64 * 1024**2
_STAMP_LENGTH = 100
"""A scanned page may still carry this much real text: a page number, a download notice."""
_SCAN_COVER = 0.5
_OUTLINES = 100
"""So many shapes on a page without text may be letters, which some printer drivers turn into outlines."""
_OCR_SCALE = 300 / 72
_OCR_LONGEST_SIDE = 6000
_HYPHEN = re.compile("[\ufffe\x02]")
"""How PDFium marks a hyphen at the end of a line."""
_WORD = re.compile(r"\w{0,40}")
_COMPOUND = re.compile(r"-(?<=\w-)\w")


def read_pdf(file: File) -> Reading:
    with closing(_open(file)) as document:
        pages, scans, length = [], 0, 0
        for number in range(len(document)):
            text, unread = _read_page(document, number, file)
            pages.append(text)
            scans += unread
            length += len(text)
            file.job.check_length(length)
        field = {name: _field(document, name) for name in ("Title", "Author", "CreationDate", "Keywords")}
    yield Findings(
        pages=_mend_hyphens(pages),
        title=field["Title"],
        author=field["Author"],
        date=field["CreationDate"],
        keywords=[field["Keywords"]],
        needs_ocr=bool(scans) and not file.job.ocr,
        failure=NOT_INSTALLED if scans and file.job.ocr else "",
    )


def _open(file: File) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file.stream.read() if file.size < _IN_MEMORY else file.stream)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise UnreadableError(PASSWORD) from error
        raise


def _field(document: pdfium.PdfDocument, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""


def _read_page(document: pdfium.PdfDocument, number: int, file: File) -> tuple[str, bool]:
    """The page's text, and whether OCR has yet to read it."""
    try:
        page = document[number]
    except pdfium.PdfiumError:
        return "", False  # One damaged page does not cost the others.
    with closing(page):
        text = page.get_textpage().get_text_range().replace("\r\n", "\n")
        is_scan = len(text.strip()) < _STAMP_LENGTH and _is_picture(page, has_text=bool(text.strip()))
        if not (is_scan and file.job.ocr):
            return text, is_scan
        file.job.on_progress()
        picture = page.render(min(_OCR_SCALE, _OCR_LONGEST_SIDE / max(page.get_size())), grayscale=True).to_pil()
        if not is_installed():
            return text, looks_like_a_page(picture)
        return max(text, recognise(picture), key=len), False


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    if not has_text and pdfium_c.FPDFPage_CountObjects(page) > _OUTLINES:
        return True
    bounds = [image.get_bounds() for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > (_SCAN_COVER * page.get_width() * page.get_height() if has_text else 0))


def _mend_hyphens(pages: list[str]) -> list[str]:
    """Join words split at line ends. The hyphen stays before a capital, or if the word has it elsewhere too."""
    if not any("\ufffe" in page or "\x02" in page for page in pages):
        return pages
    compounds = {_around(page, found.start()) for page in pages for found in _COMPOUND.finditer(page)}

    def mend(found: re.Match[str]) -> str:
        page, at = found.string, found.start()
        starts_name = page[at + 1 : at + 2].isupper() and not page[at + 2 : at + 3].isupper()
        return "-" if starts_name or _around(page, at) in compounds else ""

    return [_HYPHEN.sub(mend, page) for page in pages]


def _around(text: str, at: int) -> tuple[str, str]:
    """The words on either side of a hyphen; the first is spelled backwards."""
    before = _WORD.match(text[max(0, at - 40) : at][::-1])
    after = _WORD.match(text, at + 1)
    assert before and after
    return before[0].lower(), after[0].lower()
