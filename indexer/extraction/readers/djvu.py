"""DjVu, through DjVuLibre's programs: the text that a page carries, or else OCR of its picture."""

import io
import shutil
import subprocess
from functools import partial

from PIL import Image

from indexer.extraction.content import UnreadableError
from indexer.extraction.ocr.scans import Scans
from indexer.extraction.reading import File, Findings, Reading
from indexer.extraction.unpacking import on_disk

_SECONDS = 600
"""A backstop: the worker's time limit normally ends a program long before."""


def read_djvu(file: File) -> Reading:
    if not shutil.which("djvused"):
        raise UnreadableError("a DjVu file, which needs DjVuLibre: install the package djvulibre-bin")
    # An indirect document names other files for its pages, which the programs would open.
    head = file.stream.read(25)
    if head[12:20] == b"DJVMDIRM" and head[24:] < b"\x80":
        raise UnreadableError("only the index of a DjVu document whose pages are separate files")
    scans = Scans(file)
    with on_disk(file, "document.djvu") as path:
        # A form feed ends each page, even an empty one.
        texts = _run("djvused", path, "-e", "print-pure-txt").decode(errors="replace").split("\f")[:-1]
        pages = [
            text if text.strip() else scans.read(number, partial(_picture, path, number)).text
            for number, text in enumerate(texts)
        ]
    yield Findings(pages=pages, needs_ocr=scans.waiting, failure=scans.failure)


def _picture(path: str, number: int) -> Image.Image:
    data = _run("ddjvu", "-format=pgm", "-size=3500x3500", f"-page={number + 1}", path)
    return Image.open(io.BytesIO(data), formats=["PPM"])


def _run(*command: str) -> bytes:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
    if done.returncode:
        raise UnreadableError("damaged or incomplete (DjVuLibre cannot read it)")
    return done.stdout
