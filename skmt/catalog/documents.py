"""Documents as the catalog gives them out, with the user's corrections applied and blocks not."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from msgspec import Struct

from ontology.errors import NotFoundError
from skmt.catalog.entities.roster import NOBODY, Roster
from skmt.catalog.packing import Hints, unpack_text
from skmt.tagger.annotation import Annotation

Labels = Mapping[str, tuple[str, ...]]
"""What the analyses found, by query field, such as `{"topic": ("Science", "Science/Biology")}`."""


class StoredTag(NamedTuple):
    id: str
    weight: float
    by_user: bool = False


class Copy(NamedTuple):
    id: int
    uri: str
    content_hash: str


class Document(Struct, frozen=True):
    """All that a list of hits, a facet or an export needs."""

    id: int
    uri: str
    parent: str | None
    """The address of the archive, mailbox or mail that holds it."""
    title: str
    author: str
    date: str
    """The document's own date as YYYY-MM-DD, or empty."""
    modified: float | None
    """The file's or page's time, in seconds since the epoch."""
    type: str
    media_type: str
    size: int
    content_hash: str
    """Equal for exact duplicates; empty if there is no text."""
    failure: str
    language: str
    sources: tuple[str, ...]
    """The locations of the sources that hold it."""
    tags: tuple[StoredTag, ...]
    terms: tuple[str, ...]
    labels: Labels


class Body(Struct, frozen=True):
    """The bulky part of a document."""

    packed_text: bytes
    pages: tuple[int, ...]
    """The offset at which each page starts, if the format has pages."""
    annotation: Annotation
    words: bytes
    """The index terms, as `skmt.search.index.terms.encode_words` made them; empty until the document is tagged."""
    roster: Roster = NOBODY
    start: int = 0
    """Of a stretch of a long text, where in the whole it starts. All its other offsets count from there."""

    def text(self) -> str:
        return unpack_text(self.packed_text)

    def stretch(self, start: int, end: int) -> Self:
        """As of a `LongText`: at least those characters."""
        return self


class Wording(Struct, frozen=True):
    """What ranking needs of a document, without the cost of its tags."""

    packed_text: bytes
    hints: Hints
    words: bytes

    def text(self) -> str:
        return unpack_text(self.packed_text)


class Fingerprint(NamedTuple):
    content_hash: str
    title: str
    """Its own title, if the text is too short to tell it from others, as in a record with only an author."""
    type: str

    @property
    def key(self) -> tuple[str, str] | None:
        """Equal for exact copies."""
        return (self.content_hash, self.title) if self.content_hash else None


class Changes(Struct, frozen=True):
    """A stretch of the catalog's history. Apply the removals first: an address may be in both lists."""

    last: int
    changed: tuple[int, ...]
    removed: tuple[tuple[int, str], ...]
    """The id and the address of each document that is gone. A projection may never have seen it."""

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed)


def no_such_document(id: int) -> NotFoundError:
    return NotFoundError(f"There is no document {id}. It may have been removed; search for it again.")
