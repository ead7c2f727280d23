"""From text to index terms. Every engine, query and snippet uses these, so all agree on what a word is.

A word is a run of letters and digits. In scripts written without spaces each character is a word, and a query
looks for them as a phrase, which finds a word of any length inside a sentence.
"""

import re
import struct
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, compress, count, filterfalse
from operator import not_
from typing import Any, TypeVar

import numpy as np
import Stemmer  # type: ignore[import-not-found]
from msgspec import Struct
from numpy.typing import NDArray

from ontology.languages.bundle import compounding_languages, load_bundle, plain
from ontology.languages.compounds import SHORTEST_COMPOUND, all_parts_of
from ontology.text.normal_forms import normalize
from ontology.text.tokens import fold
from skmt.catalog.packing import codecs

WORDS_VERSION = 4
GAP = "_"
"""Stands between a title, a file name and a text, so that no phrase runs from one into the next."""
SPELLED_OUT = "~"
"""Marks the other spelling of a word with an umlaut: Münster is `munster`, and also `~muenster`."""
PART = "/"
"""Marks a compound under the stem of each of its parts: `/strom/stromrechnung` and `/rechnung/stromrechnung`."""

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_UMLAUT = re.compile("[äöüÄÖÜ]")
_OPTIONAL_MARKS = {
    **dict.fromkeys([*range(0x591, 0x5C8), *range(0x64B, 0x660), 0x640, 0x670]),
    **str.maketrans("ٱى", "اي"),
}
"""Hebrew's points, and Arabic's vowels, hamza and stretching, which most people do not type."""
_CODE = re.compile(r"[a-z]{1,8}(\d{5,})[a-z]{0,3}|(\d{5,})[a-z]{1,8}")
_GLUED = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ\d])|(?<=[A-Z\d])(?=[A-Z][a-z])|(?<=\d)(?=[A-Za-z])|(?<=[A-Z])(?=\d)")
_LONGEST_WORD = 64
_LONG_WORD = re.compile(rf"(?<!\w)[^\W\d_]{{{SHORTEST_COMPOUND},{_LONGEST_WORD}}}+(?!\w)")
_MOST_REMEMBERED = 300_000
_HEADER = struct.Struct("<BIII")
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)
"""Slow to compile, so that is left until a character needs it."""
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\u20e3\U000e0100-\U000e01ef]")
_LANGUAGE_NAME = re.compile(r"(?<![A-Za-z0-9])[A-Za-z](?:\+\+|#)(?![A-Za-z])")
_WORD_OF_KINDS = re.compile("l+|u")
_ASCII_GAPS = bytes(
    ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else byte if byte > 127 or byte in b"+#" else 32
    for byte in range(256)
)
_Value = TypeVar("_Value")


class _Memo(dict[Any, _Value]):
    """A bounded cache that `map` can read without running Python code."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> _Value:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def _kind(code: int) -> str:
    """`l` for a part of a word, `u` for a word of its own, else a space."""
    character = chr(code)
    if not (character.isalnum() or unicodedata.category(character)[0] == "M") or _VARIATION_SELECTORS.match(character):
        return " "
    return "u" if not character.isascii() and re.match(_UNSPACED, character) else "l"


_KINDS = _Memo(_kind)
_ASCII_KINDS = np.array([ord(_kind(code)) for code in range(128)], np.uint8)


def _piece_forms(piece: str) -> tuple[str, ...]:
    names = {match.span()[0]: match for match in _LANGUAGE_NAME.finditer(piece)}
    forms = []
    for match in _WORD_OF_KINDS.finditer(piece.translate(_KINDS)):
        start, end = match.span()
        form = names[start][0] if start in names else "".join(fold(piece[start:end]).translate(_OPTIONAL_MARKS).split())
        forms.append(form[:_LONGEST_WORD] or GAP)
    return tuple(forms)


_PIECES = _Memo(_piece_forms)


def forms_of(text: str) -> list[str]:
    """The words of a text, without differences of case and accents."""
    pieces = text.encode(errors="replace").translate(_ASCII_GAPS).decode().split()
    if "+" in text or "#" in text or max(map(len, pieces), default=0) > _LONGEST_WORD:
        is_plain = [piece.isalnum() and piece.isascii() and len(piece) <= _LONGEST_WORD for piece in pieces]
    elif text.isascii():
        return pieces
    else:
        is_plain = list(map(str.isascii, pieces))
    forms, done = [], 0
    for place in compress(count(), map(not_, is_plain)):
        forms += pieces[done:place]
        forms += _PIECES[pieces[place]]
        done = place + 1
    return forms + pieces[done:]


def with_umlauts_spelled_out(text: str) -> list[str]:
    """Parallel to `forms_of(text)`."""
    return forms_of(normalize("NFC", text).lower().translate(_UMLAUTS))


def _spelled_out(piece: str) -> list[str]:
    folded = forms_of(piece)
    return [SPELLED_OUT + form for form in with_umlauts_spelled_out(piece) if form not in folded]


_SPELLED_OUT = _Memo(_spelled_out)
_NUMBERS = _Memo(lambda form: (code := _CODE.fullmatch(form)) and (code[1] or code[2]))


def numbers_in_codes(forms: Iterable[str]) -> Iterator[str]:
    """People look for the invoice RE0088213 by its digits."""
    return filter(None, map(_NUMBERS.__getitem__, filterfalse(str.isalpha, forms)))


def unglued(name: str) -> list[str]:
    """The words of a file's name such as GasBill2022, or none if `forms_of` finds them all."""
    spaced = _GLUED.sub(" ", name)
    return [] if spaced == name else forms_of(spaced)


def word_spans(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each of `forms_of(text)` starts and ends."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    kinds, wide = _ASCII_KINDS.take(codes, mode="clip"), np.flatnonzero(codes >= len(_ASCII_KINDS))
    if len(wide):
        kinds[wide] = np.frombuffer(codes[wide].tobytes().decode("utf-32-le").translate(_KINDS).encode(), np.uint8)
    joined = (kinds[1:] == ord("l")) & (kinds[:-1] == ord("l"))
    opens, closes = kinds != ord(" "), kinds != ord(" ")
    opens[1:] &= ~joined
    closes[:-1] &= ~joined
    starts, ends = np.flatnonzero(opens), np.flatnonzero(closes) + 1
    if "++" in text or "#" in text:
        for match in _LANGUAGE_NAME.finditer(text):
            if match.start() == starts[word := starts.searchsorted(match.start(), "right") - 1]:
                ends[word] = match.end()
    return starts, ends


def is_unspaced(form: str) -> bool:
    return not form.isascii() and bool(re.match(_UNSPACED, normalize("NFC", form)))


class _Stemmers(threading.local):
    """A stemmer is not to be shared between threads."""

    def __init__(self) -> None:
        self.of = cache(_stemmer)


def _stemmer(language: str) -> Any:
    try:
        return Stemmer.Stemmer(language, maxCacheSize=0)
    except (KeyError, UnicodeError):
        return _stemmer("en")


_stemmers = _Stemmers()


def stems_of(forms: list[str], language: str) -> list[str]:
    """A language that has no stemmer, or is not known, is stemmed as English."""
    stems: list[str] = _stemmers.of(language).stemWords(forms)
    return [stem or form for stem, form in zip(stems, forms, strict=True)] if "" in stems else stems


def part_mark(form: str, language: str) -> str:
    """How the terms of the compounds that have this word as a part start."""
    return f"{PART}{stems_of([form], language)[0]}{PART}"


def _part_terms(key: tuple[str, str]) -> list[str]:
    word, bundle = key[0], load_bundle(key[1])
    if bundle.grammar.capitalises_nouns and word.islower():
        return []
    parts = (form for entry in sorted(all_parts_of(plain(word), bundle)) for form in forms_of(bundle.lemmas[entry]))
    return [part_mark(part, bundle.code) + form for part in parts for form in forms_of(word)]


_PART_TERMS = _Memo(_part_terms)


class Words(Struct, frozen=True, eq=False, dict=True):
    """The words of a document's title, and then of its text."""

    forms: list[str]
    """Each distinct word once, and then those marked `SPELLED_OUT` or `PART`, which have no place in the sequence."""
    sequence: NDArray[Any]
    """For each word in turn, its place in `forms`."""
    title_length: int
    language: str

    @staticmethod
    def of(title: str, text: str, language: str) -> "Words":
        title_forms = forms_of(title)
        running = title_forms + forms_of(text)
        places: dict[str, int] = defaultdict(count().__next__)
        sequence = np.fromiter(map(places.__getitem__, running), np.uint32, len(running))
        forms = list(places)
        if _UMLAUT.search(title) or (not text.isascii() and _UMLAUT.search(text)):
            pieces = filterfalse(str.isascii, f"{title} {text}".split())
            forms += dict.fromkeys(chain.from_iterable(map(_SPELLED_OUT.__getitem__, pieces)))
        if language in compounding_languages():
            long = dict.fromkeys(_LONG_WORD.findall(normalize("NFC", f"{title} {text}")))
            forms += dict.fromkeys(chain.from_iterable(_PART_TERMS[word, language] for word in long))
        return Words(forms, sequence, len(title_forms), language)

    @cached_property
    def stems(self) -> list[str]:
        """Parallel to `forms`."""
        return stems_of(self.forms, self.language)


def encode_words(title: str, text: str, language: str) -> bytes:
    words = Words.of(title, text, language)
    header = _HEADER.pack(WORDS_VERSION, len(words.forms), len(words.sequence), words.title_length)
    vocabulary = f"{' '.join(words.forms)}\n{language}".encode()
    return header + codecs.compressor.compress(
        words.sequence.astype(_place_type(len(words.forms))).tobytes() + vocabulary
    )


def decode_words(encoded: bytes) -> Words | None:
    """None if the document has not been analysed by this version."""
    if not encoded or encoded[0] != WORDS_VERSION:
        return None
    _, distinct, length, title_length = _HEADER.unpack_from(encoded)
    content = codecs.decompressor.decompress(encoded[_HEADER.size :])
    sequence = np.frombuffer(content, _place_type(distinct), length)
    forms, _, language = content[sequence.nbytes :].decode().partition("\n")
    return Words(forms.split(), sequence, title_length, language)


def _place_type(distinct: int) -> str:
    return "u1" if distinct <= 1 << 8 else "<u2" if distinct <= 1 << 16 else "<u4"
