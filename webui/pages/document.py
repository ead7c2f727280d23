"""The page of one document. A long text is shown a part at a time."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from ontology.errors import ForbiddenError, NotFoundError
from skmt.catalog.documents import Document
from skmt.catalog.long_texts import LongText
from skmt.encoder.passages import page_at
from skmt.search.index.values import LANGUAGES
from webui.api.routes import file_response
from webui.context import asked_number, current_access
from webui.operations import documents, originals, social
from webui.operations.concepts import senses_by_id
from webui.pages.annotated import is_hard_wrapped, reflowed, runs
from webui.pages.passages import address, cited
from webui.pages.state import SearchState

_PART_CHARACTERS = 30_000
_SIMILAR = 5
_LISTED = 50
_BREAKS = (re.compile(r"\n\s*"), re.compile(r"[.!?。]\s+"), re.compile(r"\s+"))
_BREAK_WITHIN = 2000


@dataclass(frozen=True, slots=True)
class Relatives:
    """A page of a document's members, or of its copies."""

    documents: list[Document]
    count: int
    page: int
    pages: int
    url: Callable[[int], str]


def file(id: int) -> ResponseReturnValue:
    """The original or, if that cannot be had, the reason and the stored text."""
    try:
        return file_response(originals.original(current_access(), id))
    except (NotFoundError, ForbiddenError) as error:
        return document(id, str(error)), 404 if isinstance(error, NotFoundError) else 403


def document(id: int, why_no_file: str = "") -> str:
    """The address also holds the search that led here: for the matches, and for the way back."""
    access = current_access()
    state, details, body = SearchState.from_request(), documents.document(access, id), documents.body_of(access, id)
    text = body.text()
    marked = access.searcher.marked(id, state.query, mode=state.mode) if state.query else None
    matches = marked.starts() if marked else []
    parts = max(1, math.ceil(len(text) / _PART_CHARACTERS))
    quoted = cited(text, body.pages, request.args.get("passage", ""), request.args.get("answer", ""))
    first = _part_at(text, quoted.span[0] if quoted else matches[0] if matches else 0)
    part = min(max(request.args.get("part", first, int), 1), parts)
    start, end = _part_start(text, part), _part_start(text, part + 1)
    is_quoted_here = quoted is not None and start <= quoted.span[0] < end
    if quoted and is_quoted_here:
        end = max(end, quoted.span[1])
    passage = documents.cut_passage(access, body, marked, start, end)
    wrapped = details.type in ("text", "email") and is_hard_wrapped(passage.text)
    shown = reflowed(passage.text) if wrapped else passage.text
    own, before = passage.matches, bisect_left(matches, start)
    opening = quoted.span[0] if quoted and is_quoted_here else own[0][0] if own else start
    copies = access.catalog.copies([documents.known_document(access, id).content_hash])

    def url(**place: Any) -> str:
        return url_for("pages.document", id=id, **place) + (f"&{state.query_string}" if state.query_string else "")

    def part_url(number: int) -> str:
        return url(part=number)

    def match_url(place: int) -> str:
        """The matches of all the parts form one ring."""
        place %= len(matches)
        return f"{part_url(_part_at(text, matches[place]))}#match-{place + 1}"

    def relatives(name: str, ids: Sequence[int]) -> Relatives:
        pages = math.ceil(len(ids) / _LISTED)
        page = asked_number(name, pages)
        listed = access.catalog.documents(ids[(page - 1) * _LISTED :][:_LISTED])
        return Relatives(listed, len(ids), page, pages, lambda number: f"{url(**{name: number})}#{name}")

    return render_template(
        "document.html",
        state=state,
        language=LANGUAGES.get(details.language, details.language),
        document=details,
        passage=passage,
        reflowed=wrapped,
        runs=runs(shown, start, [(m.start, m.end) for m in passage.mentions], passage.matches, passage.pages, quoted),
        why_no_file=why_no_file,
        citation=address(opening, text[slice(*quoted.span)]) if quoted and is_quoted_here else None,
        is_citation_lost="passage" in request.args and not quoted,
        page=page_at(body.pages, opening),
        part=part,
        parts=parts,
        part_url=part_url,
        match_count=len(matches),
        matches_before=before,
        earlier_url=len(matches) and match_url(before - 1),
        later_url=len(matches) and match_url(bisect_left(matches, end)),
        members=relatives("members", access.catalog.members(details.uri)),
        copies=relatives("copies", [each.id for each in copies if each.id != id]),
        cloud=social.document_cloud(access, id),
        similar=documents.similar(access, id, _SIMILAR),
        source=next((each for each in access.sources() if each.location in details.sources), None),
        corrected=senses_by_id(access, [each.concept for each in details.corrections]),
    )


def _part_start(text: str | LongText, part: int) -> int:
    """At the end of a paragraph if there is one near, else of a sentence, else of a word."""
    offset = (part - 1) * _PART_CHARACTERS
    found = (pattern.search(text[offset : offset + _BREAK_WITHIN]) for pattern in _BREAKS)
    return offset and offset + next((each.end() for each in found if each), 0)


def _part_at(text: str | LongText, offset: int) -> int:
    part = offset // _PART_CHARACTERS + 1
    return part if _part_start(text, part) <= offset else part - 1
