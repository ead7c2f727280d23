"""Scans, screenshots and photographs, through OCR. A picture without writing is a document without text."""

import warnings

from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from indexer.extraction.content import UnreadableError
from indexer.extraction.ocr import NOT_INSTALLED, is_installed, looks_like_a_page, recognise
from indexer.extraction.reading import File, Findings, Reading

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")
_ICON = 128
_LONGEST_SIDE = 5000


def read_image(file: File) -> Reading:
    image = _open(file)
    # The PNG reader would unpack the whole picture in search of metadata.
    exif = image.getexif() if image.format != "PNG" else Image.Exif()
    legible = max(image.size) > _ICON and min(image.size) > _ICON // 8
    pages, failure = [], ""
    if legible and file.job.ocr:
        if is_installed():
            for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
                pages.append(recognise(_grey(frame)))
                file.job.on_progress()
        elif looks_like_a_page(_grey(image)):
            failure = NOT_INSTALLED
    yield Findings(
        text=pages[0] if len(pages) == 1 else "",
        pages=pages if len(pages) > 1 else (),
        author=str(exif.get(ExifTags.Base.Artist, "")),
        date=str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, "")),
        needs_ocr=legible and not file.job.ocr,
        failure=failure,
    )


def _open(file: File) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(file.stream, formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise UnreadableError(f"more pixels than the limit of {2 * (Image.MAX_IMAGE_PIXELS or 0):,}") from error
    except UnidentifiedImageError as error:
        raise UnreadableError("damaged or incomplete (not a picture)") from error


def _grey(image: Image.Image) -> Image.Image:
    """Upright, on white where it was transparent, and no larger than OCR needs."""
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256)
    image = image.convert("L")
    if min(image.size) > _LONGEST_SIDE // 2:
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image
