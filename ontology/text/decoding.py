"""Bytes to text, whatever encoding they were saved in."""

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WESTERN = "cp1252"
# Rare look-alikes of Windows-1252 (Mac, DOS, Latin-9) are left out: they win by chance on a single odd character.
_LEGACY = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "cp866", "koi8-r", "koi8-u"),
    *("iso8859-2", "iso8859-5", "iso8859-6", "iso8859-7"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_SMALLEST_SAMPLE = 32
_ASCII = bytes(range(128))
_ENOUGH_EVIDENCE = 6
"""With fewer different bytes outside ASCII, a choice among the legacy encodings would be left to chance."""


def decode(data: bytes, charset: str | None = None) -> str:
    """The text in `data`, with `\\n` line ends. `charset` is the encoding that a header or tag declares."""
    text = data.decode("utf-8", "replace").removeprefix("\ufeff")
    # Most files are plain UTF-8, and asking the detector would cost ten times all the rest of reading them.
    # A stray byte among many sound characters does not make a file something else.
    if 4 * text.count("\ufffd") > len(data) - len(text) or "\0" in text or "\x1b$" in text:
        text = data.decode(encoding_of(data, charset), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes, charset: str | None = None) -> str:
    """The name of the codec for `data`, which may be only the start of a file."""
    import chardet
    from chardet.registry import lookup_encoding

    declared = lookup_encoding(charset) if charset and charset.isprintable() else None
    if declared in ("ascii", "iso8859-1", *_UNICODE):
        # Programs write these labels without looking, so the bytes are the better witness.
        declared = None
    telling = len(set(data.translate(None, _ASCII))) >= _ENOUGH_EVIDENCE
    candidates = [declared] if declared else [_WESTERN, "iso2022_jp_2", *(_LEGACY if telling else ())]
    sample = data * (1 + _SMALLEST_SAMPLE // (len(data) + 1))
    guess = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=(*_UNICODE, *candidates),
        no_match_encoding=candidates[0],
        compat_names=False,
    )
    return guess["encoding"] or declared or "utf-8"
