"""Plain text, which includes source code and logs, and tables of separated values."""

import binascii
import io
import re

from indexer.extraction.content import UnreadableError, WithheldError
from indexer.extraction.formats import suffix_of, unread_reason
from indexer.extraction.reading import File, Findings, Reading
from indexer.extraction.withholding.names import MAY_HOLD_A_KEY
from ontology.text.decoding import decode

_SAMPLE = 4096
_WIDEST_CHARACTER = 4
_NOT_TEXT = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f\ufffd]")
_TEXT_BYTES = bytes(range(32, 256)) + b"\t\n\r"
_FIRST_LINE = re.compile(r"\s*+([^\n]{3,150})\n(?=\s*\S)([^\n]?)")
_TITLE = re.compile(r"[\"'“‘«¿¡(]?[^\W_][^{}=|\\\t]*[^,;:{}=|\\-]")
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\[nrt"/\\])++')
_BASE64 = re.compile(r'"[A-Za-z0-9+/=]{5000,}')
_CARD = re.compile(r"\s*BEGIN:V(?:CALENDAR|CARD|NOTE|MSG)", re.IGNORECASE)
_CARD_START = re.compile(r"^(?=BEGIN:V(?:CALENDAR|CARD))", re.MULTILINE | re.IGNORECASE)
_OLD_CARD = re.compile(r"^VERSION:(?:2\.1|1\.0)", re.MULTILINE | re.IGNORECASE)
_FOLDED_WORDS = re.compile(r"^(?![^:\n]*BASE64)\S.*+(?:\n[ \t].*+)++", re.MULTILINE | re.IGNORECASE)
_FOLD_IN_A_LETTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])")
"""Lines are measured in bytes, so a fold may part those of one character."""
_QUOTED_PRINTABLE = re.compile(
    r"^((?=[^:\n]*QUOTED-PRINTABLE)[^:\n]*+:)((?:.*=[ \t]*+\n|.*\n[ \t])*+.*)", re.MULTILINE | re.IGNORECASE
)
"""How phones export a contact whose name is not in ASCII."""
_LONGEST_SENTENCE = 80


def text_of(file: File, charset: str | None = None) -> str:
    """The whole file as text, unless it is binary or too long. `charset` is one declared inside it."""
    head = file.stream.read(_SAMPLE)
    if head.translate(None, _TEXT_BYTES):
        _refuse_binary(file, head)
    file.job.check_length(file.size // _WIDEST_CHARACTER)
    return decode(head + file.stream.read(), file.charset or charset)


def _refuse_binary(file: File, head: bytes) -> None:
    sample = decode(head, file.charset)
    if len(_NOT_TEXT.findall(sample)) > 2 + len(sample) // 20 or sample.count("\0") > 2 + len(sample) // 2:
        raise UnreadableError(unread_reason(file.name))


def read_text(file: File) -> Reading:
    if suffix_of(file.name) == "key":
        raise WithheldError(MAY_HOLD_A_KEY)
    text = text_of(file)
    if _CARD.match(text):
        file.stream.seek(0)
        text = decode(_FOLD_IN_A_LETTER.sub(b"", file.stream.read()), file.charset)
        text = "".join(map(_unfolded, _CARD_START.split(_QUOTED_PRINTABLE.sub(_unquoted, text))))
        text = re.sub(r"\\([nN,;\\])", lambda found: "\n" if found[1] in "nN" else found[1], text)
    is_prose = suffix_of(file.name) in ("txt", "text", "rst", "")
    yield Findings(text, title=_first_line_title(text) if is_prose else "")


def _unfolded(card: str) -> str:
    """vCard 2.1 and vCalendar fold a line before a space. Their successors fold it anywhere, and add one."""
    if _OLD_CARD.search(card):
        card = _FOLDED_WORDS.sub(lambda field: field[0].replace("\n", ""), card)
    return re.sub(r"\n[ \t]", "", card)


def _unquoted(field: re.Match[str]) -> str:
    """The field with backslash escapes, as the others have them."""
    charset = re.search(r"CHARSET=([\w-]+)", field[1], re.IGNORECASE)
    data = binascii.a2b_qp(re.sub(r"=[ \t]*+\n|\n[ \t]", "", field[2]).encode())
    return field[1] + re.sub(r"\\(?!;)", r"\\\\", decode(data, charset[1] if charset else None)).replace("\n", r"\n")


def read_json(file: File) -> Reading:
    """JSON as text, with its escapes spelled out and without the pictures that notebooks embed."""
    import json

    yield Findings(_ESCAPE.sub(lambda found: json.loads(f'"{found[0]}"'), _BASE64.sub('"', text_of(file))))


def _first_line_title(text: str) -> str:
    """The first line if it reads as a heading, and not as the start of a paragraph, or code."""
    found = _FIRST_LINE.match(text)
    if not found:
        return ""
    line, following = found[1].strip("#=* \t"), found[2]
    if not _TITLE.fullmatch(line) or line[0].islower() or 2 * sum(map(str.isalpha, line)) < len(line):
        return ""
    if line.isupper():
        return line
    stands_alone = following in ("", "=", "-") or following.isspace()
    wraps = following.islower() or len(line) > 60
    if line.endswith((".", "。")):
        return line if stands_alone and len(line) <= _LONGEST_SENTENCE else ""
    return line if stands_alone or not wraps else ""


def read_table(file: File) -> Reading:
    """Rows with tabs between their cells, so that the separator and the quoting make no difference."""
    import csv

    text = re.sub(r"\Asep=.\n", "", text_of(file))
    lines = text[:_SAMPLE].splitlines()
    separator = max("\t;,|", key=lambda each: sum(each in line for line in lines))
    # Parsing takes many times as long as counting what it cannot remove.
    file.job.check_length(len(text) - sum(map(text.count, {separator, *' \t\n"'})))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    yield Findings("\n".join(filter(None, ("\t".join(filter(None, map(str.strip, row))) for row in rows))))
