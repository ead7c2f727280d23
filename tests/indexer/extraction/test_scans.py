"""Scans and pictures."""

import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont
from sklearn.datasets import load_sample_image

from benchmarks.extraction_folders import pdf_of_lines
from indexer.extraction.content import Raw
from indexer.extraction.extract import extract
from indexer.extraction.ocr import recognition, tesseract
from tests.conftest import require
from tests.indexer.extraction.pdfs import pdf, picture, typed
from tests.indexer.extraction.samples import page_texts, picture_of, read, saved, zipped

PHOTO = Image.effect_mandelbrot((400, 300), (-2, -1, 1, 1), 30).filter(ImageFilter.GaussianBlur(2))
LETTER = "The chimney will be swept next month, and our workers need to enter the building on two mornings."
RUSSIAN = ["Завтра в подвале заменят трубы,", "и рабочим нужно будет войти в дом", "утром или поздно вечером"]


def printed(lines):
    return pdf_of_lines(lines)[0].render(2.5, crop=(30, 730, 250, 20)).to_pil().convert("L")


@pytest.fixture
def half_scanned():
    return pdf(
        typed("Typed cover letter"),
        *(picture(picture_of(text), 350, 100) for text in ("Herons nest here", "Otters swim there")),
    )


@pytest.fixture
def russian():
    page = Image.new("L", (800, 200), "white")
    ImageDraw.Draw(page).text((30, 30), "\n".join(RUSSIAN), font=ImageFont.truetype("DejaVuSans.ttf", 30), spacing=14)
    return page


def test_metadata():
    data = saved(PHOTO, "PDF", title="Herons", author="Zoë", keywords="birds; rivers", creationDate="D:20240305")
    content = read("a.pdf", data)
    assert (content.title, content.author, content.date) == ("Herons", "Zoë", "2024-03-05")
    assert content.keywords == ("birds", "rivers")


def test_scanned_pages_are_read_one_by_one(half_scanned):
    first = read("a.pdf", half_scanned)
    assert first.needs_ocr
    assert page_texts(first) == ["Typed cover letter", "", ""]
    assert first.pages[-1] <= len(first.text)
    steps = []
    (second,) = extract(Raw("a.pdf", data=half_scanned), ocr=True, on_progress=lambda: steps.append(1))
    assert page_texts(second) == ["Typed cover letter", "Herons nest here", "Otters swim there"]
    assert (len(steps), second.needs_ocr) == (2, False)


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


def test_pictures_of_writing():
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


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 12, -30])
def test_turned_and_skewed_pages_are_read(degrees):
    page = printed(textwrap.wrap(LETTER, 40)).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=255)
    assert read("a.png", saved(page, "PNG"), ocr=True).text.split() == LETTER.split()


def test_accents_and_broken_words_with_no_program_installed(monkeypatch):
    monkeypatch.setenv("PATH", "")
    page = printed(["Über die Straße fährt ein señor zum garçon, ver-", "spätet wie immer"])
    text = read("a.png", saved(page, "PNG"), ocr=True).text
    assert text == "Über die Straße fährt ein señor zum garçon, verspätet wie immer"


def test_columns_are_read_one_after_the_other_under_their_heading():
    lines = textwrap.wrap(f"{LETTER} {LETTER}", 36)
    page = (
        typed("Notice to all tenants of the house", size=24, top=800) + typed(*lines[:3]) + typed(*lines[3:], left=270)
    )
    scan = pdfium.PdfDocument(pdf(page))[0].render(2, crop=(40, 680, 100, 0)).to_pil()
    content = read("a.pdf", saved(scan, "PDF", resolution=144), ocr=True)
    assert content.title == "Notice to all tenants of the house"
    assert content.text.split() == f"{content.title} {LETTER} {LETTER}".split()


def test_a_scan_is_told_by_what_its_picture_covers():
    sheet = Image.new("L", (700, 990), "white")
    sheet.paste(picture_of("Herons nest here"), (0, 300))
    stamp = typed(*textwrap.wrap(2 * LETTER, 90), size=8)
    assert read("a.pdf", pdf(picture(sheet) + stamp), ocr=True).text.startswith("Herons nest here\n\nThe chimney")
    assert not read("a.pdf", pdf(picture(sheet) + "3 Tr " + stamp)).needs_ocr
    assert not read("a.pdf", pdf(picture(sheet, 100, 140) + stamp)).needs_ocr
    assert not read("a.pdf", pdf(picture(sheet) + typed(*40 * [LETTER]))).needs_ocr


def test_a_page_whose_font_names_no_characters_is_read_from_its_looks():
    characters = {letter: chr(0xE000 + ord(letter)) for letter in set(LETTER)}
    assert read("a.pdf", pdf(typed(LETTER, font="Odd"), characters=characters), ocr=True).text == LETTER


@pytest.mark.parametrize("name", ["china.jpg", "flower.jpg"])
def test_a_photo_gets_only_a_glance_unless_it_shows_writing(name, monkeypatch):
    looks, find_lines = [], recognition.find_lines
    monkeypatch.setattr(recognition, "find_lines", lambda *look: looks.append(look[1]) or find_lines(*look))
    photo = Image.fromarray(load_sample_image(name)).resize((1920, 1280))
    content = read("a.jpg", saved(photo, "JPEG"), ocr=True)
    assert (content.type, content.text, content.failure) == ("image", "", "")
    assert sum(looks) <= 250_000
    photo.paste(picture_of("Herons nest here"), (600, 600))
    assert read("a.jpg", saved(photo, "JPEG"), ocr=True).text == "Herons nest here"


def test_an_icon_is_not_looked_at():
    assert not read("icon.png", saved(PHOTO.resize((64, 64)), "PNG")).needs_ocr


def test_another_script_is_listed_with_the_remedy(russian, monkeypatch):
    monkeypatch.setattr(tesseract, "wanted_languages", str)
    assert "install Tesseract" in read("a.png", saved(russian, "PNG"), ocr=True).failure


def test_tesseract_reads_once_it_has_a_pack_for_another_script_even_in_a_folder_of_packs_alone(tmp_path, monkeypatch):
    require(shutil.which("tesseract"), "tesseract")
    packs = Path(subprocess.check_output(["tesseract", "--list-langs"], text=True).split('"')[1])
    # The English pack under another name: a real one, installed, would take over in all the other tests.
    shutil.copy(packs / "eng.traineddata", tmp_path / "rus.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    monkeypatch.setattr(tesseract, "wanted_languages", tesseract.wanted_languages.__wrapped__)
    monkeypatch.delattr(recognition, "read_line")
    for degrees in (0, 90, 180):
        page = printed(textwrap.wrap(LETTER, 40)).rotate(degrees, expand=True)
        assert read("a.png", saved(page, "PNG"), ocr=True).text == LETTER


def test_heic_is_read_with_its_extra_and_listed_without(monkeypatch):
    import pillow_heif

    data = saved(pillow_heif.from_pillow(picture_of("Herons nest here", "RGB")))
    assert read("a.heic", data, ocr=True).text == "Herons nest here"
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert "extra `heic`" in read("a.heic", data).failure


def test_vietnamese_is_listed_as_read_only_in_part(monkeypatch):
    monkeypatch.setattr(tesseract, "wanted_languages", str)
    page, font = Image.new("L", (800, 140), "white"), ImageFont.truetype("DejaVuSans.ttf", 30)
    ImageDraw.Draw(page).text((30, 40), "Người thuê trả tiền nước trước cuối tháng", font=font)
    content = read("a.png", saved(page, "PNG"), ocr=True)
    assert "thuê" in content.text and "Vietnamese" in content.failure


def test_the_pictures_in_an_iwork_file_are_read_but_not_its_previews():
    names = {"index.xml": "", "buildVersionHistory.plist": ""}
    names |= {"otters.png": "Otters swim there", "QuickLook/Thumbnail.png": "Herons nest here"}
    files = {name: saved(picture_of(text), "PNG") if text else "<d><p>Report</p></d>" for name, text in names.items()}
    assert read("a.pages", zipped(files), ocr=True).text == "Report\n\nOtters swim there"


def test_without_the_library_for_ocr_the_typed_pages_are_still_read(half_scanned, monkeypatch):
    monkeypatch.setitem(sys.modules, "indexer.extraction.ocr.recognition", None)
    content = read("a.pdf", half_scanned, ocr=True)
    assert content.text.strip() == "Typed cover letter" and content.failure.startswith("OCR needs the library")
