"""One document: its details, its text with mentions and matches, and the documents like it."""

from dataclasses import dataclass
from typing import Annotated, NoReturn

from msgspec import Meta

from skmt.catalog.attachments.corrections import Correction
from skmt.catalog.documents import Document, no_such_document
from skmt.catalog.long_texts import Contents
from skmt.collection.access import Access
from skmt.search.answers.hits import shown_tags
from skmt.search.answers.long_marking import Marking
from skmt.search.results import Hit, HitTag, Mode, Range
from skmt.tagger.subjects.joining import apart
from webui.operations.concepts import Sense, senses_by_id
from webui.operations.registry import Id, Query, operation


@dataclass(frozen=True, slots=True)
class DocumentDetails:
    id: int
    uri: str
    parent: int | None
    """The archive, mailbox or mail that holds it."""
    title: str
    author: str
    date: str
    modified: float | None
    type: str
    size: int
    language: str
    sources: tuple[str, ...]
    failure: str
    tags: tuple[HitTag, ...]
    terms: tuple[str, ...]
    labels: dict[str, tuple[str, ...]]
    corrections: tuple[Correction, ...]


@dataclass(frozen=True, slots=True)
class ConceptSpan:
    start: int
    end: int
    id: str
    score: float


@dataclass(frozen=True, slots=True)
class Stretch:
    """A stretch of a document's text. Offsets count characters from the start of the whole text."""

    start: int
    text: str
    length: int
    """Of the whole text."""
    pages: tuple[int, ...]
    mentions: tuple[ConceptSpan, ...]
    senses: dict[str, Sense]
    matches: tuple[Range, ...]


def known_document(access: Access, id: int) -> Document:
    return next(iter(access.catalog.documents([id])), None) or _missing(id)


def body_of(access: Access, id: int) -> Contents:
    return access.catalog.contents([id]).get(id) or _missing(id)


def _missing(id: int) -> NoReturn:
    raise no_such_document(id)


@operation("GET /api/documents/{id}")
def document(access: Access, id: Id) -> DocumentDetails:
    """A document's metadata, tags and corrections."""
    found = known_document(access, id)
    return DocumentDetails(
        id=id,
        uri=found.uri,
        parent=access.catalog.find(found.parent) if found.parent else None,
        title=found.title,
        author=found.author,
        date=found.date,
        modified=found.modified,
        type=found.type,
        size=found.size,
        language=found.language,
        sources=found.sources,
        failure=found.failure,
        tags=shown_tags(access.blocked, found),
        terms=found.terms,
        labels=dict(found.labels),
        corrections=tuple(access.corrections([id])),
    )


@operation("GET /api/documents/{id}/text")
def passage(
    access: Access,
    id: Id,
    start: Annotated[int, Meta(ge=0, le=2**31)] = 0,
    length: Annotated[int, Meta(ge=1, le=2**30)] = 100_000,
    q: Query = "",
    mode: Mode = "auto",
) -> Stretch:
    """A stretch of a document's text, with the concepts it mentions and the places where `q` matches."""
    contents = body_of(access, id)
    marked = access.searcher.marked(id, q, mode=mode) if q else None
    return cut_passage(access, contents, marked, start, start + length)


def cut_passage(access: Access, contents: Contents, marked: Marking | None, start: int, end: int) -> Stretch:
    text, body, hidden = contents.text(), contents.stretch(start, end), access.blocked
    records, concepts, shift = apart(body.annotation.mentions), body.annotation.concepts, body.start
    inside = records[(records["start"] >= start - shift) & (records["start"] < end - shift)].tolist()
    found = [ConceptSpan(first + shift, last + shift, concepts[place], score) for first, last, place, score in inside]
    senses = senses_by_id(access, (id for id in {mention.id for mention in found} if not hidden.hides(id)))
    return Stretch(
        start=start,
        text=text[start:end],
        length=len(text),
        pages=contents.pages,
        mentions=tuple(mention for mention in found if mention.id in senses),
        senses=senses,
        matches=tuple(marked.ranges(start, end) if marked else ()),
    )


@operation("GET /api/documents/{id}/similar")
def similar(access: Access, id: Id, limit: Annotated[int, Meta(ge=1, le=100)] = 10) -> list[Hit]:
    """The documents closest in meaning."""
    return access.searcher.similar(known_document(access, id).id, limit)
