"""Bytes to text, whatever encoding they were saved in."""

from collections.abc import Sequence

_UNICODE_OR_WESTERN = ("cp1252", "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Rare look-alikes of Windows-1252 (Mac, DOS, Latin-9) are left out: they win by chance on a single odd character.
_COMMON = (
    *_UNICODE_OR_WESTERN,
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "cp866", "koi8-r"),
    *("iso8859-2", "iso8859-5", "iso8859-7", "cp932", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
)
_DEFAULT_LABELS = ("ascii", "iso8859-1", "cp1252", "utf-16")
"""Programs declare these without looking, so they mean no more than `_UNICODE_OR_WESTERN`."""
_SUPERSETS = {"shift_jis_2004": "cp932", "euc_kr": "cp949", "tis-620": "cp874", "iso8859-9": "cp1254"}
"""Windows writes these under the others' labels, and browsers read them so."""
_CHANCE = dict.fromkeys(_COMMON, 0.025) | dict.fromkeys(("cp1250", "cp1254", "cp1257", "iso8859-2"), 0.08)
"""Below this confidence a guess rests on a letter or two, which are most often Western."""


def decode(data: bytes, charset: str | None = None) -> str:
    """The text in `data`, with `\\n` line ends. `charset` is the encoding that a header or tag declares."""
    text = data.decode(encoding_of(data, charset), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes, charset: str | None = None, among: Sequence[str] = _COMMON) -> str:
    """The declared codec, or else the one detected `among` these; the first if none fits."""
    # The public `detect` goes on to guess the language, which takes twenty times as long as finding ASCII or UTF-8.
    from chardet import EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core as detect
    from chardet.registry import lookup_encoding

    declared = lookup_encoding(charset) if charset and charset.isprintable() else None
    if declared and declared not in _DEFAULT_LABELS:
        return _SUPERSETS.get(declared, declared)
    among = _UNICODE_OR_WESTERN if declared else among
    guess = detect(data, EncodingEra.ALL, len(data), include_encodings=frozenset(among), no_match_encoding=among[0])[0]
    encoding = guess.encoding or among[0]
    return among[0] if among is _COMMON and guess.confidence < _CHANCE.get(encoding, 0) else encoding
