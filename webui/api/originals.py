"""Sends a document's original file, in a way that a browser will never run as a page of ours."""

import io
import os
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from flask import Response, abort, send_file

from indexer.extraction.content import Raw
from indexer.extraction.extract import member_bytes
from indexer.extraction.formats import holds_records
from skmt.collection.addresses import file_path, member_names, readable_name
from skmt.commands.terminal import printable
from webui.api.documents import known_document
from webui.api.operations import Id, operation
from webui.context import current_collection

_SHOWN_IN_BROWSER = {"application/pdf", "image/png", "image/jpeg", "image/gif", "image/webp"}


@operation("GET /api/documents/{id}/original", downloads=("*/*",))
def original(id: Id) -> Response:
    """The file that a local document was read from, or its part of an archive or mailbox."""
    document = known_document(id)
    path, member = _inside_a_source(document.uri), member_names(document.uri)
    name = printable(readable_name(PurePosixPath(member[-1]).name if member else path.name))
    try:
        raw = Raw(path.name, str(path), records=holds_records(path.name))
        file: BinaryIO = io.BytesIO(member_bytes(raw, member)) if member else path.open("rb")
    except OSError as error:
        abort(404, f"The original cannot be read ({error.strerror}). Its text is still on the document's page.")
    shown = document.media_type in _SHOWN_IN_BROWSER
    media_type = document.media_type if shown else "application/octet-stream"
    response = send_file(file, media_type, as_attachment=not shown, download_name=name or "document")
    # Browsers' PDF viewers do not start in a sandbox, and have one of their own.
    sandbox = "" if media_type == "application/pdf" else "sandbox; "
    response.headers["Content-Security-Policy"] = f"{sandbox}script-src 'none'; frame-ancestors 'none'"
    return response


def _inside_a_source(uri: str) -> Path:
    """The file may have been replaced since the scan, by a link to something that was never shared, or a pipe."""
    stored = file_path(uri)
    if stored is None:
        abort(404, "This document came from the web. Open its address instead.")
    path = Path(os.path.realpath(stored))
    roots = [source.path for source in current_collection().catalog.sources.all() if source.path]
    if not os.path.isfile(path) or not any(path.is_relative_to(root) for root in roots):
        abort(404, "The original has been moved or removed, or its disk is not connected.")
    return path
