"""PDF, page by page, with its notes, forms and attachments, and with OCR for the pages that are pictures."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from indexer.extraction.cleaning import is_junk_title
from indexer.extraction.content import UnreadableError
from indexer.extraction.layout import paragraphs
from indexer.extraction.ocr.scans import Scans
from indexer.extraction.pdf.entries import attachments, bookmarks, page_entries, xfa_texts
from indexer.extraction.pdf.glyphs import Glyphs, mend_hyphens
from indexer.extraction.pdf.lines import typed_heading, typed_lines
from indexer.extraction.pdf.pictures import has_lost_its_content, is_scan, rendered
from indexer.extraction.reading import PASSWORD, File, Findings, Member, Reading

# It advises another build for each XML form, whose entries are read here without one.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)

_IN_MEMORY = 64 * 1024**2
_MOST_PAGES_NAMED = 10


@dataclass(frozen=True, slots=True)
class _PdfPage:
    text: str = ""
    heading: str = ""
    members: Sequence[Member] = ()
    links: Sequence[str] = ()
    damaged: bool = False


def read_pdf(file: File) -> Reading:
    with closing(_open(file)) as document:
        document.init_forms()
        field = {name: _field(document, name) for name in ("Title", "Author", "CreationDate", "Keywords", "Subject")}
        scans, pages, length = Scans(file), list[_PdfPage](), 0
        wants_heading = is_junk_title(field["Title"])
        for number in range(len(document)):
            pages.append(page := _read_page(document, number, scans, wants_heading=wants_heading))
            wants_heading &= not page.text
            length += len(page.text)
            file.job.check_length(length)
        *texts, heading = mend_hyphens([*(page.text for page in pages), "".join(page.heading for page in pages)])
        yield Findings(
            pages=_with_xfa(texts, document),
            title=heading or field["Title"],
            author=field["Author"],
            date=field["CreationDate"],
            keywords=[field["Keywords"]],
            asides=[field["Subject"], *bookmarks(document), *(link for page in pages for link in page.links)],
            needs_ocr=scans.waiting,
            failure=_damage([number for number, page in enumerate(pages, 1) if page.damaged]) or scans.failure,
        )
        yield from attachments(document)
        yield from (member for page in pages for member in page.members)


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


def _read_page(document: pdfium.PdfDocument, number: int, scans: Scans, *, wants_heading: bool) -> _PdfPage:
    try:
        with closing(document[number]) as page:
            glyphs = Glyphs(page)
            garbled = glyphs.is_garbled()
            lines = [] if garbled else typed_lines(glyphs)
            typed = paragraphs(lines)
            heading = typed_heading(glyphs, lines) if wants_heading else ""
            entries, members, links = page_entries(document, page, number)
            seen = ""
            if garbled or is_scan(page, lines):
                writing = scans.read(number, partial(rendered, page, with_text=garbled))
                seen = _beyond(writing.text, typed)
                heading = heading or (writing.heading if wants_heading else "")
            damaged = not lines and has_lost_its_content(document, page, number)
            return _PdfPage("\n\n".join(filter(None, [seen, typed, *entries])), heading, members, links, damaged)
    except pdfium.PdfiumError:
        return _PdfPage(damaged=True)


def _beyond(seen: str, typed: str) -> str:
    """Some scanners put the text that they have recognised behind the picture."""
    known = set(typed.split())
    words = seen.split()
    return "" if 10 * sum(word in known for word in words) >= 8 * len(words) else seen


def _with_xfa(pages: list[str], document: pdfium.PdfDocument) -> list[str]:
    """An XML form does not say on which page an entry stands, so what the pages lack is added to the last."""
    if document.get_formtype() not in (pdfium_c.FORMTYPE_XFA_FULL, pdfium_c.FORMTYPE_XFA_FOREGROUND):
        return pages
    known = {line for page in pages for line in page.splitlines()}
    more = [text for text in dict.fromkeys(xfa_texts(document)) if text not in known]
    return [*pages[:-1], "\n\n".join([*pages[-1:], *more])]


def _damage(numbers: list[int]) -> str:
    if len(numbers) < 2:
        return f"page {numbers[0]} is damaged and could not be read" if numbers else ""
    more = len(numbers) - _MOST_PAGES_NAMED
    named = ", ".join(map(str, numbers[:_MOST_PAGES_NAMED])) + (f" and {more:,} more" if more > 0 else "")
    return f"pages {named} are damaged and could not be read"
