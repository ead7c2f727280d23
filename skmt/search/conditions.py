"""What engines are asked: a tree of conditions on ready-made terms, and the fields that those terms are in."""

from math import log1p

from msgspec import Struct

from ontology.arrays.types import Floats, Numbers

TEXT, TITLE, AUTHOR, FOLDER, FROM, TO = SEQUENCE_FIELDS = ("text", "title", "author", "folder", "from", "to")
"""Terms in order, so that phrases can be found. The first three hold stems."""
FORMS = "forms"
FORM_MARKS = {TEXT: "", TITLE: "^", AUTHOR: "@"}
"""`FORMS` has each unstemmed word of these fields, after a mark with which no word starts."""
BELOW, MENTIONED = CONCEPT_FIELDS = ("below", "mentioned")
"""The concepts of the document, with and without their ancestors. Each has a level from 1 to `LEVELS`."""
ABOUT, TAGGED, TERM, LABEL, DAY = ("about", "tagged", "term", "label", "day")
"""The tags with and without their ancestors, the significant terms, values such as `type:pdf`, and the date."""
PERSON, ORGANIZATION, PLACE, OTHER = ENTITY_FIELDS = ("person", "organization", "place", "other")
"""The named concepts and the keys of the other names, by kind."""
CORRESPONDENT, DATES = "correspondent", "dates"
"""The keys of a mail's parties, and the years, months and days that a text names."""
NAMES = "names"
"""What `skmt.entities.terms` makes of a roster."""
ID, DATE, MODIFIED, SIZE = NUMBER_FIELDS = ("id", "date", "modified", "size")
"""A date is the number YYYYMMDD, or 0 if there is none."""

FACET_FIELDS = (ABOUT, TAGGED, TERM, LABEL, DAY, *ENTITY_FIELDS, CORRESPONDENT, DATES)
TERM_FIELDS = (*SEQUENCE_FIELDS, FORMS, NAMES, *CONCEPT_FIELDS, *FACET_FIELDS)
RANKED_FIELDS = (TEXT, TITLE)
"""Terms and phrases in these score by BM25; in the others they score nothing."""
GREATEST_SCORE = 2.2
"""What BM25 gives at most for a term, in units of its rarity."""
LEVELS = 20
GREATEST = 2**62


class Term(Struct, frozen=True):
    field: str
    value: str
    boost: float = 1.0


class Phrase(Struct, frozen=True):
    """Two or more terms, one after another."""

    field: str
    values: tuple[str, ...]
    boost: float = 1.0


class Near(Struct, frozen=True):
    """Two different terms, in either order, with at most `between` others between them. It scores nothing."""

    field: str
    first: str
    second: str
    between: int


class Prefix(Struct, frozen=True):
    """A term of `FORMS` that starts so. It scores nothing."""

    start: str


class Forms(Struct, frozen=True):
    """Any of these terms of `FORMS`, of which there may be thousands. It scores nothing."""

    terms: tuple[str, ...]


class Concepts(Struct, frozen=True):
    """Any of these concepts. It scores `boost` times the highest of their levels, divided by `LEVELS`."""

    field: str
    ids: tuple[str, ...]
    boost: float = 1.0


class Between(Struct, frozen=True):
    """A number from `low` to `high`, both included."""

    field: str
    low: int
    high: int


class Among(Struct, frozen=True):
    ids: tuple[int, ...]


class AllOf(Struct, frozen=True):
    parts: tuple["Condition", ...]


class AnyOf(Struct, frozen=True):
    parts: tuple["Condition", ...]


class Not(Struct, frozen=True):
    part: "Condition"


class Preferring(Struct, frozen=True):
    """Matches what `required` does; each of `preferred` that matches too adds its score."""

    required: "Condition"
    preferred: tuple["Condition", ...]


Leaf = Term | Phrase | Near | Prefix | Forms | Concepts | Between | Among
Condition = Leaf | AllOf | AnyOf | Not | Preferring

EVERYTHING = AllOf(())
NOTHING = AnyOf(())


def all_of(*parts: Condition) -> Condition:
    kept = tuple(dict.fromkeys(part for part in parts if part != EVERYTHING))
    return NOTHING if NOTHING in kept else kept[0] if len(kept) == 1 else AllOf(kept)


def any_of(*parts: Condition) -> Condition:
    kept = tuple(dict.fromkeys(part for part in parts if part != NOTHING))
    return kept[0] if len(kept) == 1 else AnyOf(kept)


def rarity(frequency: int, documents: int) -> float:
    """The inverse document frequency of BM25."""
    return log1p((max(documents - frequency, 0) + 0.5) / (frequency + 0.5))


def saturated(counts: Numbers, relative_lengths: Floats) -> Floats:
    """BM25's weight for a term's count in a document, from 0 to 1, with the constants that Tantivy has built in."""
    return counts / (counts + (GREATEST_SCORE - 1) * (0.25 + 0.75 * relative_lengths))


def is_graded(condition: Condition) -> bool:
    """Whether concepts alone decide the scores, of which there are then only a few."""
    match condition:
        case AllOf(parts) | AnyOf(parts):
            return any(map(is_ranked, parts)) and all(map(is_graded, filter(is_ranked, parts)))
        case Preferring(required, preferred):
            return is_graded(AllOf((required, *preferred)))
    return isinstance(condition, Concepts)


def is_ranked(condition: Condition) -> bool:
    """Whether the documents that match can differ in score."""
    match condition:
        case Term() | Phrase():
            return condition.field in RANKED_FIELDS
        case AllOf(parts) | AnyOf(parts):
            return any(map(is_ranked, parts))
        case Preferring(required, preferred):
            return any(map(is_ranked, (required, *preferred)))
    return isinstance(condition, Concepts)
