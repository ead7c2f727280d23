import shutil

import pypdfium2 as pdfium
import pytest
from PIL import ExifTags, Image, ImageFilter

from benchmarks.extraction_folders import write_pdf
from indexer.extraction.content import Raw
from indexer.extraction.extract import extract
from tests.conftest import require
from tests.indexer.extraction.samples import page_texts, picture_of, read, saved

PHOTO = Image.effect_mandelbrot((400, 300), (-2, -1, 1, 1), 30).filter(ImageFilter.GaussianBlur(2))


@pytest.fixture
def tesseract():
    require(shutil.which("tesseract"), "tesseract")


@pytest.fixture
def pdf_of(tmp_path):
    def make(text):
        write_pdf(tmp_path / "a.pdf", text)
        return (tmp_path / "a.pdf").read_bytes()

    return make


@pytest.fixture
def half_scanned(pdf_of):
    document = pdfium.PdfDocument(pdf_of("Typed cover letter"))
    for text in ("Herons nest here", "Otters swim there"):
        document.import_pages(pdfium.PdfDocument(saved(picture_of(text), "PDF", resolution=200)))
    return saved(document)


def test_pages_start_where_the_offsets_say(pdf_of):
    content = read("a.pdf", pdf_of("\n".join(f"line {n}" for n in range(130))))
    assert [page.split("\n")[0] for page in page_texts(content)] == ["line 0", "line 60", "line 120"]
    assert not content.needs_ocr


def test_line_end_hyphens_are_mended(pdf_of):
    text = read("a.pdf", pdf_of("A well-known dis-\ncovery by a well-\nknown Anglo-\nSaxon scholar")).text
    assert text == "A well-known discovery by a well-known Anglo-Saxon scholar"


@pytest.mark.parametrize("title", ["Microsoft Word - doc1", "untitled", "report_v2.docx", r"C:\Users\zoe\a", "Slide 1"])
def test_junk_titles_are_not_shown(title):
    assert read("a.pdf", saved(PHOTO, "PDF", title=title)).title == ""


def test_metadata():
    data = saved(PHOTO, "PDF", title="Herons", author="Zoë", keywords="birds; rivers", creationDate="D:20240305")
    content = read("a.pdf", data)
    assert (content.title, content.author, content.date) == ("Herons", "Zoë", "2024-03-05")
    assert content.keywords == ("birds", "rivers")


def test_scanned_pages_are_read_one_by_one(half_scanned, tesseract):
    first = read("a.pdf", half_scanned)
    assert first.needs_ocr
    assert page_texts(first) == ["Typed cover letter", "", ""]
    assert first.pages[-1] <= len(first.text)
    steps = []
    (second,) = extract(Raw("a.pdf", data=half_scanned), ocr=True, on_progress=lambda: steps.append(1))
    assert page_texts(second) == ["Typed cover letter", "Herons nest here", "Otters swim there"]
    assert (len(steps), second.needs_ocr) == (2, False)


def test_without_tesseract_only_scans_fail_and_say_what_to_install(half_scanned, monkeypatch):
    monkeypatch.setenv("PATH", "")
    content = read("a.pdf", half_scanned, ocr=True)
    assert "tesseract-ocr" in content.failure
    assert "Typed cover letter" in content.text
    assert "tesseract-ocr" in read("a.png", saved(picture_of("Herons"), "PNG"), ocr=True).failure
    assert read("a.jpg", saved(PHOTO, "JPEG"), ocr=True).failure == ""
    assert read("a.pdf", saved(PHOTO, "PDF"), ocr=True).failure == ""


def test_a_page_of_outlines_is_left_for_ocr_and_a_blank_one_is_not():
    document = pdfium.PdfDocument.new()
    page = document.new_page(595, 842)
    assert not read("a.pdf", saved(document)).needs_ocr
    for left in range(200):
        shape = pdfium.raw.FPDFPageObj_CreateNewRect(2 * left, 400, 1, 8)
        pdfium.raw.FPDFPath_SetDrawMode(shape, pdfium.raw.FPDF_FILLMODE_WINDING, False)
        pdfium.raw.FPDFPage_InsertObject(page, shape)
    page.gen_content()
    assert read("a.pdf", saved(document)).needs_ocr


def test_pictures_of_writing(tesseract):
    sideways = Image.Exif()
    sideways[ExifTags.Base.Orientation] = 6
    for data in [
        saved(picture_of("Herons nest here", "RGBA", (0, 0, 0, 0)), "PNG"),
        saved(picture_of("Herons nest here").rotate(90, expand=True), "JPEG", exif=sideways),
    ]:
        assert read("scan", data).needs_ocr
        assert read("scan", data, ocr=True).text == "Herons nest here"
    fax = saved(picture_of("First page"), "TIFF", save_all=True, append_images=[picture_of("Second page")])
    assert page_texts(read("a.tif", fax, ocr=True)) == ["First page", "Second page"]


def test_a_photo_is_neither_failure_nor_noise(tesseract):
    content = read("a.jpg", saved(PHOTO, "JPEG"), ocr=True)
    assert (content.type, content.text, content.failure) == ("image", "", "")
    assert not read("icon.png", saved(PHOTO.resize((64, 64)), "PNG")).needs_ocr
