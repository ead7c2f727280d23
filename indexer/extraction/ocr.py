"""The writing in a picture, read by the optional program Tesseract."""

import io
import os
import re
import subprocess
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from indexer.extraction.content import UnreadableError
from indexer.extraction.formats import installed_programs

if TYPE_CHECKING:
    from PIL.Image import Image

NOT_INSTALLED = "a scan, which needs OCR: install Tesseract (the package tesseract-ocr)"
_SECONDS = 600
"""A backstop: the worker's time limit normally ends a program long before."""
_LEGIBLE = 55
"""Tesseract's mean confidence, out of 100, below which a line is texture or a drawing rather than writing."""
_SURE = 80
_PAPER = 0.6
"""The share of a page's area that has about the brightness of its background."""
_MOST_LANGUAGES = 4
_WORD = re.compile(r"[^\W_]{3}")


def is_installed() -> bool:
    return "tesseract" in installed_programs()


def looks_like_a_page(grey: "Image") -> bool:
    """Mostly one light background, with some ink. Only such a picture is worth a failure when OCR is missing."""
    levels = grey.histogram()
    paper = max(sum(levels[start : start + 48]) for start in range(144, 209, 8))
    return paper >= _PAPER * sum(levels) and sum(levels[:128]) > 0


def recognise(picture: "Image") -> str:
    """The writing in a picture; empty if it has none."""
    encoded = io.BytesIO()
    picture.save(encoded, "PPM")
    table = _tesseract("stdin", "stdout", "-l", _languages(), "tsv", data=encoded.getvalue())
    # The columns: level, page, block, paragraph, line, word, four of position, confidence, text.
    rows = [row.split("\t") for row in table.splitlines()[1:]]
    words = [row for row in rows if len(row) == 12 and row[11].strip()]
    if not any(float(word[10]) >= _SURE and _WORD.search(word[11]) for word in words):
        return ""
    paragraphs = (_legible_lines(list(paragraph)) for _, paragraph in groupby(words, key=lambda word: word[2:4]))
    return re.sub(r"(?<=[^\W\d])-\n(?=[a-zà-ÿ])", "", "\n\n".join(filter(None, paragraphs)))


def _legible_lines(words: list[list[str]]) -> str:
    lines = [list(line) for _, line in groupby(words, key=lambda word: word[4])]
    legible = [line for line in lines if sum(float(word[10]) for word in line) >= _LEGIBLE * len(line)]
    return "\n".join(" ".join(word[11] for word in line) for line in legible)


@cache
def _languages() -> str:
    """The language packs that the user installed. With very many, nobody chose them, and each one costs time."""
    installed = [name for name in _tesseract("--list-langs").splitlines()[1:] if name != "osd"]
    chosen = sorted(installed, key=lambda name: name != "eng")
    return "+".join(chosen) if 0 < len(chosen) <= _MOST_LANGUAGES else "eng"


def _tesseract(*arguments: str, data: bytes = b"") -> str:
    # Workers already use every core, and Tesseract's own threads then slow it many times over.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(["tesseract", *arguments], input=data, capture_output=True, env=environment, timeout=_SECONDS)
    if done.returncode:
        complaint = " ".join(done.stderr.decode(errors="replace").split())[:200]
        raise UnreadableError(f"Tesseract could not read it: {complaint or 'it gave no reason'}")
    return done.stdout.decode(errors="replace")
