"""Tokens for judging opinion. Unlike index terms they keep accents (schön, schon), clause ends and emoticons.

They are UTF-8 bytes, because every document is split here and only the methods of `bytes` are fast enough.
"""

import re
import unicodedata

from ontology.text.normal_forms import normalize

PAUSE = b"."
"""Stands for any punctuation that ends a clause."""
SMILE, FROWN = b":)", b":("

_SHORT = 600
"""Characters. In longer texts, what looks like an emoticon is more often code or a list."""
_EYES = re.compile(rb"[:;=](?<![^\sa-z.!?].)(?:-?(\)+|D+)|['-]?(?:\(+|/))(?![^\s.,!?])")
# It starts with a set of bytes, since the search then skips over all others quickly.
_FOREIGN_MARK = re.compile(rb"[\xc2\xe2\xef\xf0](?:(?<!\xf0)|\x9f)[\x80-\xbf]++")
_MARKS = {"’": b"'", "´": b"'", "…": b".", "–": b".", "—": b".", "\xad": b""}
_REPLACEMENTS = {mark.encode(): plain for mark, plain in _MARKS.items()}
_SMILE_STAND_IN, _FROWN_STAND_IN = b"\x01", b"\x02"
_PLAIN = bytes(
    ord(".") if chr(byte) in ".,;:()" else byte if byte > 127 or chr(byte) in "!?'\x01\x02" else
    ord(chr(byte).lower()) if chr(byte).isalnum() else ord(" ")
    for byte in range(256)
)  # fmt: skip
_SPACED = (
    *((mark, b" %b " % mark) for mark in (PAUSE, b"!", b"?")),
    *((quote, b" ") for quote in (b"' ", b" '")),
    (_SMILE_STAND_IN, b" %b " % SMILE),
    (_FROWN_STAND_IN, b" %b " % FROWN),
)


def excerpt(text: str, size: int) -> str:
    """Of a book, the beginning and the end tell as much as the whole."""
    return text if len(text) <= size else f"{text[: size // 2]}\n{text[-size // 2 :]}"


def opinion_tokens(text: str) -> list[bytes]:
    data = text.encode(errors="replace").replace(_SMILE_STAND_IN, b" ").replace(_FROWN_STAND_IN, b" ")
    if len(text) < _SHORT:
        data = _EYES.sub(_stand_in, data)
    if not text.isascii():
        data = _FOREIGN_MARK.sub(_spaced, normalize("NFC", data.decode()).casefold().encode())
    data = (b" %b " % data).translate(_PLAIN)
    for mark, spaced in _SPACED:
        if mark[0] in data:
            data = data.replace(mark, spaced)
    return data.split()


def _stand_in(face: re.Match[bytes]) -> bytes:
    return _SMILE_STAND_IN if face[1] else _FROWN_STAND_IN


def _spaced(mark: re.Match[bytes]) -> bytes:
    """An emoji is a word of its own; quotation marks and the like are gaps."""
    if mark[0] in _REPLACEMENTS:
        return _REPLACEMENTS[mark[0]]
    return b" %b " % mark[0] if unicodedata.category(mark[0].decode()) == "So" else b" "
