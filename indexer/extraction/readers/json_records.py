"""JSON Lines given as a source: each line is a document."""

import hashlib
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from typing import Any

import msgspec

from indexer.extraction import formats
from indexer.extraction.content import UnreadableError
from indexer.extraction.fields import by_plain_name, findings_from_fields, first_field, is_metadata
from indexer.extraction.reading import File, Findings, Member, Reading
from indexer.extraction.withholding.spelling import field_text
from ontology.text.decoding import decode

ID_FIELDS = ("id", "docid", "documentid", "uuid", "guid", "doi", "url", "uri")
TEXT_FIELDS = ("text", "fulltext", "body", "content", "contents", "article", "message")
_COMMENT = r"(?:#|//|```)[^\r\n]*+"
_NOT_BY_LINE = re.compile(rf'(?:\s|{_COMMENT})*+(?:\[[ \t]*+\{{|(?:\[\s*+)?\{{(?:[^\r\n]*,)?[ \t]*+[\r\n]\s*+")')
"""An array that starts in its first line, or a record that goes on in its second."""
_VALUE_START = re.compile(rf"(?:[\s,\[\]]|{_COMMENT})*+(?=.)")
_DECODER = json.JSONDecoder(strict=False)
_CHUNK = 1024**2


def read_records(file: File) -> Reading:
    yield Findings()
    for number, line in numbered_lines(file):
        try:
            ids = first_field(fields_of(line), ID_FIELDS)
        except UnreadableError:
            ids = [f"line {number}"]
        key = ids[0] if ids else hashlib.sha256(line).hexdigest()[:16]
        yield Member(key, partial(io.BytesIO, line), len(line), format=formats.RECORD)


def read_record(file: File) -> Reading:
    yield record_findings(fields_of(file.stream.read()))


def record_findings(fields: dict[str, Any]) -> Findings:
    """Without a field named as text is, all are text but for ids and metadata."""
    if fields.keys().isdisjoint(TEXT_FIELDS):
        others = (name for name in fields if name not in ID_FIELDS and not is_metadata(name))
        paragraphs = [value for name in others for value in _values(name, fields[name])]
    else:
        paragraphs = next(filter(None, (_values(name, fields[name]) for name in TEXT_FIELDS if name in fields)), [])
    return findings_from_fields(fields, text="\n\n".join(paragraphs))


def _values(name: str, value: Any) -> list[str]:
    """All that a field holds, however deep."""
    if isinstance(value, dict):
        inner = [("text", value["text"])] if "text" in value else value.items()
        return [each for pair in inner for each in _values(*pair)]
    if isinstance(value, list):
        return [each for item in value for each in _values(name, item)]
    return [field_text(name, each) for each in first_field({name: value}, [name])]


def numbered_lines(file: File) -> Iterator[tuple[int, bytes]]:
    """Without empty lines, comments, a Markdown fence and the brackets of an array."""
    head = file.stream.read(1024)
    file.stream.seek(0)
    encoding = json.detect_encoding(head)
    lines = io.TextIOWrapper(file.stream, encoding, errors="surrogateescape" if "8" in encoding else "replace")
    if _NOT_BY_LINE.match(head.decode(encoding, "ignore")):
        # One call would reserve memory for all that the limit allows.
        whole = "".join(islice(iter(partial(lines.read, _CHUNK), ""), file.job.limits.file_bytes // _CHUNK + 1))
        file.job.check_size(len(whole))
        yield from _numbered_values(whole)
        return
    for number, text in enumerate(iter(partial(lines.readline, file.job.limits.file_bytes + 1), ""), 1):
        file.job.check_size(len(text))
        line = text.encode(errors="surrogateescape").removeprefix(b"\xef\xbb\xbf").strip().removesuffix(b",")
        if line not in (b"", b"[", b"]") and not line.startswith((b"#", b"//", b"```")):
            yield number, line


def _numbered_values(text: str, number: int = 1) -> Iterator[tuple[int, bytes]]:
    """Records wherever their lines end. After a broken one, the next is the first that is indented as it is."""
    counted = end = 0
    while found := _VALUE_START.match(text, end):
        start = found.end()
        number, counted = number + text.count("\n", counted, start), start
        try:
            end = _DECODER.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            # Each error counts all the lines before it, so the rest is taken piece by piece.
            line = text[text.rfind("\n", 0, start) + 1 : start]
            indent = len(line) - len(line.lstrip())
            broken, *pieces = re.split(rf"\n(?=[ \t]{{{indent},{indent + 1}}}\{{)", text[start:])
            yield number, broken.encode(errors="surrogateescape")
            for before, piece in pairwise([broken, *pieces]):
                number += before.count("\n") + 1
                yield from _numbered_values(piece, number)
            return
        yield number, text[start:end].encode(errors="surrogateescape")


def fields_of(line: bytes) -> dict[str, Any]:
    try:
        record = msgspec.json.decode(line)
    except (ValueError, RecursionError):
        try:
            # Slower, but takes what Python itself writes: NaN, lone surrogates.
            record = json.loads(decode(line), strict=False)
        except (ValueError, RecursionError) as error:
            raise UnreadableError("this line is not JSON: each line must hold one whole record") from error
    if isinstance(record, str):
        return {"text": record}
    if not isinstance(record, dict):
        raise UnreadableError('this line is not a record such as {"id": "1", "text": "…"}')
    fields = by_plain_name(record)
    nested = next((name for name in ("metadata", "meta") if isinstance(fields.get(name), dict)), None)
    return by_plain_name(fields.pop(nested)) | fields if nested else fields
