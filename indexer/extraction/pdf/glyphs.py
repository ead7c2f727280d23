"""Words as they are printed, where PDFium reports their glyphs: loose accents, ligatures and hyphens."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_double, create_string_buffer, pointer
from functools import cached_property, partial
from itertools import product
from math import hypot
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from ontology.text.language import detect_language
from ontology.text.lemmas import has_lemmas, is_word_of

HYPHEN = "\ufffe"
"""How PDFium marks a hyphen at the end of a line, and also a glyph that stands for no known character."""

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENTS |= {mark: mark for mark in _ACCENTS.values()}
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_PLAIN = bytes(code for code in range(32, 127) if chr(code) not in _ACCENTS)
_DOTTED = {"\u0131": "i", "\u0237": "j"}

_LIGATURES = ("fi", "ff", "fl", "ffi", "ffl", "ti", "tt", "ft", "tf", "tti", "Th")
_TEX_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", 2 * ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
"""Where TeX's two font encodings keep them. PDFium gives the place of a glyph that has no known character."""
_UNMAPPED = "\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd"
_STAND_INS = "\u21b5\u019f\u01a9\u019e"
"""What Apple's PDF writer makes of TeX's `ff`, and Word of Calibri's `ti`, `tt` and `tf`."""
_UNKNOWN = re.compile(f"[{_UNMAPPED}{_STAND_INS}{HYPHEN}\r](?<!\r(?=\n))")
_UNREADABLE = re.compile(f"[{_UNMAPPED}{HYPHEN}]")
_GAP = "\uffff"
_WORD_WITH_GAPS = re.compile(f"(?:[^\\W\\d_]|{_GAP})+")
_MOST_GAPS = 2

_LAM, _ALLAH_BACKWARDS = "\u0644", "\u0647\u0644\u0644\u0627"
_BEFORE_LAM = re.compile(f"[\u0621-\u0643\u0645-\u064a\u0671-\u06d3](?={_LAM})")
_LONGEST_LIGATURE = 4
_BEFORE_VOWEL_MARK = re.compile(" (?=[\u064b-\u0652])")
_BEFORE_ARABIC = re.compile("[A-Za-z](?=[\u0621-\u064a])")
"""PDFium puts the space after a Latin word in front of it."""

_WORD = re.compile(r"\w{0,40}")
_COMPOUND = re.compile(r"-(?<=\w-)\w")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Glyphs:
    """The characters of one page, and where each is drawn. Places are offsets in `text`."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        self._rectangle = pdfium_c.FS_RECTF()
        self._matrix = pdfium_c.FS_MATRIX()
        self.text: str = self._page.get_text_range(errors="replace")
        self._in_step = len(self.text) == self._page.count_chars()

    def box(self, place: int) -> Box:
        """As wide as the glyph's advance and as high as its font."""
        pdfium_c.FPDFText_GetLooseCharBox(self._handle, self._index(place), self._rectangle)
        found = self._rectangle
        return Box(found.left, found.bottom, found.right, found.top)

    def origins(self, places: Iterable[int]) -> list[tuple[float, float]]:
        """Where each glyph starts on its baseline."""
        x, y, found = c_double(), c_double(), []
        locate, handle, to_x, to_y = pdfium_c.FPDFText_GetCharOrigin, self._handle, pointer(x), pointer(y)
        for index in places if self._in_step else map(self._index, places):
            locate(handle, index, to_x, to_y)
            found.append((x.value, y.value))
        return found

    def font_size(self, place: int) -> float:
        index, matrix = self._index(place), self._matrix
        pdfium_c.FPDFText_GetMatrix(self._handle, index, matrix)
        return float(abs(pdfium_c.FPDFText_GetFontSize(self._handle, index)) * hypot(matrix.c, matrix.d))

    def is_hyphen(self, place: int) -> bool:
        return bool(pdfium_c.FPDFText_IsHyphen(self._handle, self._index(place)) == 1)

    def font(self, place: int) -> bytes:
        name = create_string_buffer(256)
        pdfium_c.FPDFText_GetFontInfo(self._handle, self._index(place), name, len(name), None)
        return name.value

    def is_garbled(self) -> bool:
        """Whether its fonts do not say which characters their glyphs are."""
        sample = self.text[:400]
        return len(sample) > 40 and 3 * len(_UNREADABLE.findall(sample)) > len(sample)

    def _index(self, place: int) -> int:
        if self._in_step:
            return place
        return int(pdfium_c.FPDFText_GetCharIndexFromTextIndex(self._handle, place + bisect_left(self._wide, place)))

    @cached_property
    def _wide(self) -> list[int]:
        """The characters that PDFium counts twice, as UTF-16 does."""
        return [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", self.text)]


def repairs(glyphs: Glyphs) -> dict[int, str]:
    """What to put in the place of each character that is not as printed."""
    if glyphs.text.isascii() and not glyphs.text.replace("\r\n", "").encode().translate(None, _PLAIN):
        return {}
    mended = dict(_accents(glyphs))
    mended |= _ligatures(glyphs)
    if _LAM in glyphs.text:
        mended |= _arabic_ligatures(glyphs)
        mended |= {found.start(): "" for found in _BEFORE_VOWEL_MARK.finditer(glyphs.text)}
        mended |= {found.start(): f"{found[0]} " for found in _BEFORE_ARABIC.finditer(glyphs.text)}
    return mended


def _accents(glyphs: Glyphs) -> Iterator[tuple[int, str]]:
    """An accent that is drawn by itself belongs to the letter that it stands over, whether that comes first or last."""
    text = glyphs.text
    for found in _ACCENT.finditer(text):
        at, mark = found.start(), _ACCENTS[found[0]]
        box = glyphs.box(at)
        middle = (box.left + box.right) / 2
        # PDFium may take the step to the accent for a space.
        for letter in (at - 1, at + 1, at - 2, at + 2):
            between = (at + letter) // 2 if abs(letter - at) == 2 else at
            if not (0 <= letter < len(text) and text[letter].isalpha() and text[letter] not in _ACCENTS):
                continue
            if between != at and text[between] != " ":
                continue
            under = glyphs.box(letter)
            # A combining mark has no width, and so stands at the very edge of its letter.
            slack = 0.1 if found[0] == mark and letter < at else -0.1
            if under.left - slack < middle < under.right + slack and under.bottom < box.top and box.bottom < under.top:
                yield from ((at, ""), (between, ""), (letter, _DOTTED.get(text[letter], text[letter]) + mark))
                break


def _ligatures(glyphs: Glyphs) -> Iterator[tuple[int, str]]:
    """A glyph without a character, inside a word, is the ligature that makes a word of it."""
    text = glyphs.text
    gaps = [found.start() for found in _UNKNOWN.finditer(text) if not glyphs.is_hyphen(found.start())]
    if not gaps:
        return
    marked = list(text)
    for place in gaps:
        marked[place] = _GAP
        if text[place] in (HYPHEN, "\ufffd"):
            yield place, ""
    words = [word for word in _WORD_WITH_GAPS.finditer("".join(marked)) if _may_hold_ligatures(word, glyphs)]
    if not words:
        return
    is_word = _dictionary(text)
    for word in words:
        places = [word.start() + offset for offset, letter in enumerate(word[0]) if letter == _GAP]
        yield from zip(places, _filling(word[0], [text[place] for place in places], is_word), strict=False)


def _may_hold_ligatures(word: re.Match[str], glyphs: Glyphs) -> bool:
    """The unknown glyphs of a formula are in other fonts than its letters, and not worth loading a dictionary."""
    if not (0 < word[0].count(_GAP) <= _MOST_GAPS and any(map(str.islower, word[0]))):
        return False
    return len({glyphs.font(place) for place in range(*word.span())}) == 1


def _filling(word: str, glyphs: list[str], is_word: Callable[[str], bool]) -> tuple[str, ...]:
    """The letters for each gap in the word, or none if it is not clear."""
    expected = tuple(_TEX_LIGATURES.get(glyph, "") for glyph in glyphs)
    choices = product(*((first, *_LIGATURES) if first else _LIGATURES for first in expected))
    pattern = word.replace(_GAP, "{}")
    if known := next((choice for choice in choices if is_word(pattern.format(*choice))), None):
        return known
    # At the edge of a word it may as well be a bracket or a quotation mark of another font.
    return expected if all(expected) and _GAP not in (word[0], word[-1]) else ()


def _dictionary(text: str) -> Callable[[str], bool]:
    language = detect_language(text)
    return partial(is_word_of, language=language if has_lemmas(language) else "en")


def _arabic_ligatures(glyphs: Glyphs) -> Iterator[tuple[int, str]]:
    """PDFium turns a right-to-left line round letter by letter, so a ligature that begins with lam ends with it."""
    text = glyphs.text
    for found in _BEFORE_LAM.finditer(text):
        start, box = found.start(), glyphs.box(found.start())
        end = start + 1
        while end < min(len(text), start + _LONGEST_LIGATURE) and glyphs.box(end) == box:
            end += 1
        letters = text[start:end]
        whole = not start or glyphs.box(start - 1) != box
        if whole and (letters.endswith(_LAM) or letters == _ALLAH_BACKWARDS):
            yield from enumerate(reversed(letters), start)


def mend_hyphens(pages: list[str]) -> list[str]:
    """Join words split at line ends. The hyphen stays before a capital, or if the word has it elsewhere too."""
    if not any(HYPHEN in page for page in pages):
        return pages
    compounds = {_around(page, found.start()) for page in pages for found in _COMPOUND.finditer(page)}

    def mend(found: re.Match[str]) -> str:
        page, at = found.string, found.start()
        starts_name = page[at + 1 : at + 2].isupper() and not page[at + 2 : at + 3].isupper()
        return "-" if starts_name or _around(page, at) in compounds else ""

    return [re.sub(HYPHEN, mend, page) for page in pages]


def _around(text: str, at: int) -> tuple[str, str]:
    """The words on either side of a hyphen; the first is spelled backwards."""
    before = _WORD.match(text[max(0, at - 40) : at][::-1])
    after = _WORD.match(text, at + 1)
    assert before and after
    return before[0].lower(), after[0].lower()
