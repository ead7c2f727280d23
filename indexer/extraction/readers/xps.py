"""XPS and OpenXPS: pages of positioned runs of glyphs, in a package of XML parts."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from indexer.extraction.content import UnreadableError
from indexer.extraction.formats import suffix_of
from indexer.extraction.layout import Line, paragraphs
from indexer.extraction.packages import Element, Package, dublin_core, parse_xml, resolve
from indexer.extraction.reading import File, Member, Reading

_ADVANCE = 0.5
"""A glyph's width against its font's size, where only the font states it."""
_WORD_GAP, _GUESSED_WORD_GAP = 0.15, 1.0
_FARTHEST = 1e9
_PICTURES = ("png", "jpg", "jpeg", "tif", "tiff")


class _XpsParts:
    """Names ignore case, and a printer driver may write a part in numbered pieces."""

    def __init__(self, file: File) -> None:
        self._package = Package(file)
        self.pieces: dict[str, list[str]] = {}
        for name in sorted(self._package.names, key=lambda name: (len(name.replace(".last.", ".")), name)):
            self.pieces.setdefault((name.rpartition("/")[0] if name.endswith(".piece") else name).lower(), []).append(
                name
            )

    def open(self, name: str) -> io.BytesIO:
        return io.BytesIO(b"".join(map(self._package.read, self.pieces[name.lower()])))

    def xml(self, name: str) -> Element:
        if name.lower() not in self.pieces:
            raise UnreadableError(f"damaged or incomplete (its part {name} is missing)")
        return parse_xml(self.open(name).getvalue())

    def referred(self, name: str, element: str) -> Iterator[str]:
        return (resolve(name, each.get("Source", "")) for each in self.xml(name).iter("{*}" + element))


def read_xps(file: File) -> Reading:
    parts = _XpsParts(file)
    sequence = next((name for name in parts.pieces if name.endswith(".fdseq")), "FixedDocumentSequence.fdseq")
    pages, pictures = [], list[str]()
    for document in parts.referred(sequence, "DocumentReference"):
        for name in parts.referred(document, "PageContent"):
            page = parts.xml(name)
            pages.append(paragraphs(_lines(page)))
            if not pages[-1]:
                pictures += (resolve(name, each.get("ImageSource", "")) for each in page.iter("{*}ImageBrush"))
    core = next((name for name in parts.pieces if name.endswith(("core.xml", ".psmdcp"))), None)
    yield replace(dublin_core(parts.xml(core or sequence)), pages=pages)
    for name in dict.fromkeys(pictures):
        if suffix_of(name) in _PICTURES and name.lower() in parts.pieces:
            yield Member(name, partial(parts.open, name), len(parts.open(name).getvalue()))


def _number(written: str) -> float:
    """A damaged position costs no word."""
    try:
        return number if abs(number := float(written)) < _FARTHEST else 0
    except ValueError:
        return 0


def _lines(page: Element) -> list[Line]:
    """A word may be drawn in several runs, so only a gap between two makes a space."""
    rows: list[tuple[list[str], Line]] = []
    widest_join = 0.0
    for glyphs in page.iter("{*}Glyphs"):
        if not (text := glyphs.get("UnicodeString", "").removeprefix("{}")):
            continue
        start, row, size = (_number(glyphs.get(name, "")) for name in ("OriginX", "OriginY", "FontRenderingEmSize"))
        size = max(size, 0.01)
        advances = [entry.split(",")[1:2] for entry in glyphs.get("Indices", "").split(";")[: len(text)]]
        stated = [_number(each[0]) / 100 for each in advances if each and each[0]]
        end = start + size * (sum(stated) + _ADVANCE * (len(text) - len(stated)))
        if rows and abs(row - rows[-1][1].last_row) < size / 2 and start > rows[-1][1].start:
            texts, line = rows.pop()
            texts.append(f" {text}" if start - line.end > widest_join else text)
            rows.append((texts, line._replace(end=end)))
        else:
            rows.append(([text], Line("", start, end, row, row, size)))
        widest_join = size * (_WORD_GAP if len(stated) == len(text) else _GUESSED_WORD_GAP)
    return [line._replace(text=text) for texts, line in rows if (text := " ".join("".join(texts).split()))]
