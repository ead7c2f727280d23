"""Scans, screenshots and photographs, through OCR. A picture without writing is a document without text."""

import warnings
from functools import partial

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from indexer.extraction.content import UnreadableError
from indexer.extraction.ocr.scans import Scans
from indexer.extraction.reading import File, Findings, Reading
from ontology.text.decoding import decode

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")
_CAPTIONS = [ExifTags.Base[name] for name in ("ImageDescription", "XPTitle", "XPSubject", "XPComment", "XPKeywords")]
_ICON = 128
_LONGEST_SIDE = 5000


def read_image(file: File) -> Reading:
    yield _findings(_open(file, _FORMATS), file)


def read_heic(file: File) -> Reading:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise UnreadableError("a HEIC picture, which needs SKMT's extra `heic`: pip install pillow-heif") from None
    register_heif_opener(decode_threads=1, thumbnails=False, depth_images=False, aux_images=False)
    yield _findings(_open(file, ("HEIF",)), file)


def _findings(image: Image.Image, file: File) -> Findings:
    # The PNG reader would unpack the whole picture in search of metadata.
    exif = image.getexif() if image.format != "PNG" else Image.Exif()
    author = str(exif.get(ExifTags.Base.Artist, ""))
    date = str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, ""))
    legible = max(image.size) > _ICON and min(image.size) > _ICON // 8
    frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    scans = Scans(file)
    pages = [scans.read(frame, partial(_grey, image, frame)).text for frame in range(frames if legible else 0)]
    return Findings(
        text=pages[0] if len(pages) == 1 else "",
        pages=pages if len(pages) > 1 else (),
        author=author,
        date=date,
        asides=[_caption(exif.get(tag)) for tag in _CAPTIONS],
        needs_ocr=scans.waiting,
        failure=scans.failure,
    )


def _caption(value: object) -> str:
    """Windows writes its own tags in UTF-16. Pillow takes the others for Latin-1, whatever they are in."""
    if isinstance(value, bytes):
        return value.decode("utf-16-le", "replace")
    return decode(value.encode("latin-1", "replace")) if isinstance(value, str) else ""


def _open(file: File, formats: tuple[str, ...]) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(file.stream, formats=formats)
    except Image.DecompressionBombError as error:
        raise UnreadableError(f"more pixels than the limit of {2 * (Image.MAX_IMAGE_PIXELS or 0):,}") from error
    except UnidentifiedImageError as error:
        raise UnreadableError("damaged or incomplete (not a picture)") from error


def _grey(image: Image.Image, frame: int) -> Image.Image:
    """Upright, on white where it was transparent, and no larger than OCR needs."""
    if image.format == "TIFF":
        image.seek(frame)
    elif image.format in ("JPEG", "MPO"):
        image.draft("L", image.size)  # Its colours are then not even unpacked.
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256)
    image = image.convert("L")
    if min(image.size) > _LONGEST_SIDE // 2:
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image
