"""Saved web pages: a page that Safari has archived, and the WARC files of crawlers."""

import io
import plistlib
from dataclasses import replace
from functools import partial
from typing import IO, Any

from indexer.extraction.content import UnreadableError
from indexer.extraction.readers.webpage import read_html
from indexer.extraction.reading import File, Findings, InlinePart, Member, Omission, Reading
from indexer.extraction.unpacking import read_through

_DECORATION = ("image/", "font/", "audio/", "video/", "text/css", "javascript", "font-")
_MOST_FRAMES = 100


def read_safari(file: File) -> Reading:
    archive = plistlib.load(file.stream)
    if not isinstance(archive, dict) or "WebMainResource" not in archive:
        raise UnreadableError("binary data in no format that SKMT reads")
    page = _resource(archive)
    charset = archive["WebMainResource"].get("WebResourceTextEncodingName")
    findings = next(read_html(replace(file, stream=page.open(), size=page.size, charset=charset)))
    assert isinstance(findings, Findings)
    yield replace(
        findings, parts=[InlinePart(_resource(each)) for each in archive.get("WebSubframeArchives", [])[:_MOST_FRAMES]]
    )


def _resource(archive: dict[str, Any]) -> Member:
    resource = archive["WebMainResource"]
    data = resource["WebResourceData"]
    return Member("frame", partial(io.BytesIO, data), len(data), resource.get("WebResourceMIMEType", "text/html"))


def read_warc(file: File) -> Reading:
    from warcio.archiveiterator import ArchiveIterator

    yield Findings()
    for record in ArchiveIterator(file.stream):
        file.job.on_progress()
        address, response = record.rec_headers.get_header("WARC-Target-URI", ""), record.http_headers
        if record.rec_type not in ("response", "resource", "conversion") or not address.startswith(("http", "file")):
            continue
        content_type = (response.get_header("Content-Type") if response else record.content_type) or ""
        if any(each in content_type.lower() for each in _DECORATION):
            yield Omission("(pictures, styles and scripts)", "not a document")
        elif not response or response.get_statuscode() == "200":
            yield Member(address, partial(_payload, record, file), 0, content_type)


def _payload(record: Any, file: File) -> IO[bytes]:
    return read_through(record.content_stream().read, file.job)
