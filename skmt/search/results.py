"""What a search gives back. Each record serialises, field for field, to the JSON of the commands and the API."""

from typing import Literal

from msgspec import Struct, field

from ontology.store.concept import Concept
from skmt.catalog.saved import Mode as Mode

Sort = Literal["relevance", "newest", "oldest"]
Range = tuple[int, int]
"""The start and the end of a stretch of text, in characters."""


class HitTag(Struct, frozen=True):
    id: str
    label: str
    parent: str | None
    weight: float
    by_user: bool
    vocabulary: str | None = None
    """Set for a subject: a concept of that vocabulary of the user's."""


class Reason(Struct, frozen=True):
    """Why a document matched: `text` as it stands there, and for a concept the way up to the one asked for."""

    text: str
    path: tuple[Concept, ...] = ()


class Duplicate(Struct, frozen=True):
    id: int
    uri: str


class Passage(Struct, frozen=True):
    """At most 1,000 characters. `start` and `end` count characters of the document's text."""

    document: int
    uri: str
    title: str
    page: int | None
    start: int
    end: int
    text: str
    score: float
    marks: tuple[Range, ...]
    """The matches in `text`, in order and without overlap."""
    answer: Range | None
    """In a search by meaning, the sentence of `text` that answers best."""


class Passages(Struct, frozen=True):
    passages: tuple[Passage, ...]
    """The best first."""


class Hit(Struct, frozen=True):
    id: int
    uri: str
    title: str
    score: float
    snippet: str
    """Plain text on one line."""
    marks: tuple[Range, ...]
    """The matches in the snippet, in order and without overlap."""
    title_marks: tuple[Range, ...]
    page: int | None
    """The page of the snippet, from 1, if the format has pages."""
    tags: tuple[HitTag, ...]
    terms: tuple[str, ...]
    reasons: tuple[Reason, ...]
    author: str
    date: str
    """YYYY-MM-DD: the document's own date, else the file's, else empty."""
    modified: float | None
    type: str
    size: int
    language: str
    sources: tuple[str, ...]
    labels: dict[str, tuple[str, ...]]
    failure: str
    duplicates: tuple[Duplicate, ...]
    """Some of the other matching documents that have the same text, in this format or another."""
    duplicate_count: int
    passages: tuple[Passage, ...] = ()
    """The best first."""
    closest: bool = False
    """It does not match, and is shown because little else does. It is not in the total or the facets."""


class FacetValue(Struct, frozen=True):
    value: str
    label: str
    count: int
    query: str
    """Joined to the search by `skmt.search.query.refine`, this finds exactly `count` documents."""
    parent: str | None = None
    """For a concept, its parent's label."""
    children: tuple["FacetValue", ...] = ()
    """The narrower values, in the facets `tree` and `topic`."""


class Suggestion(Struct, frozen=True):
    id: str
    """Of the concept; empty for a word or term of the collection."""
    label: str
    parent: str | None
    documents: int
    gloss: str
    name: str
    """The name that was matched, which may be a synonym of the label."""
    query: str


class SenseChoice(Struct, frozen=True):
    """The meanings of an ambiguous word or name in a query.

    Each sense's `query` is the whole query with that sense in place of `text`, and `documents` is its total.
    """

    text: str
    chosen: str | None
    """The concept that was taken for a name after `is:`, `tag:` or `about:`; None for a plain word."""
    senses: tuple[Suggestion, ...]


class Results(Struct, frozen=True):
    total: int = 0
    """How many documents match, duplicates included."""
    hits: tuple[Hit, ...] = ()
    facets: dict[str, tuple[FacetValue, ...]] = field(default_factory=dict)
    """Of `correspondents`, `people`, `organizations`, `places`, `tree`, `tags`, `terms`, `source`, `type`, `date`,
    `language`, `size`, `topic`, `sentiment`, `genre` and `class`, those that have values.
    `date` is a histogram by year, month or day: in order, with its gaps."""
    distinct: int = 0
    """How many hits there are to page through, once duplicates are collapsed."""
    offset: int = 0
    senses: tuple[SenseChoice, ...] = ()
    correction: str | None = None
    """If nothing or little matches, the query respelled so that more does."""
    notes: tuple[str, ...] = ()
    """Sentences on how the query was read, such as that no concept has the name given."""
    mode: Literal["words", "meaning"] = "words"
    """How the query was read."""


class Part(Struct, frozen=True):
    """One of the conditions that a query joins by AND: a chip on the page."""

    query: str
    """As written, with its minus sign if it is negated."""
    field: str
    """`is`, `type` and so on; empty for words, phrases and groups."""
    label: str
    negated: bool
    concept: Concept | None


class Cluster(Struct, frozen=True):
    queries: tuple[int, ...]
    """Its documents match these queries and none of the others."""
    count: int
    query: str


class Clusters(Struct, frozen=True):
    clusters: tuple[Cluster, ...]
    totals: tuple[int, ...]
    """How many documents each query matches."""


class CloudTag(Struct, frozen=True):
    value: str
    label: str
    parent: str | None
    count: int
    weight: float
    """From 0 to 1, for the size of the type."""
    x: float
    y: float
    """From 0 to 1. Tags that share documents are close; the page must still keep their boxes apart."""
    query: str


class Clouds(Struct, frozen=True):
    semantic: tuple[CloudTag, ...]
    keyword: tuple[CloudTag, ...]
