"""The record that every reader yields, and the ids of wiki pages."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

ENGLISH_WIKI = "wiki"
SIMPLE_WIKI = "simplewiki"


class Kind(Enum):
    ARTICLE = "article"
    REDIRECT = "redirect"
    DISAMBIGUATION = "disambiguation"
    CATEGORY = "category"


@dataclass(frozen=True, slots=True)
class Link:
    target: str
    """The id of the page, which may be a redirect or missing."""
    anchor: str = ""
    count: int = 1


@dataclass(frozen=True, slots=True)
class Type:
    """A class that the source states in words."""

    text: str
    source: str
    """`infobox`, `dbpedia`, `wikidata` or `opencyc`."""


@dataclass(frozen=True, slots=True)
class Article:
    """What a source says about one subject. Each reader fills in what its format has."""

    id: str
    title: str
    """With spaces and any bracketed qualifier. A category's title comes without its namespace."""
    kind: Kind = Kind.ARTICLE
    language: str = "en"
    lead: str = ""
    """The plain text before the first heading."""
    description: str = ""
    """A definition of a few words, such as `American rapper`."""
    categories: tuple[str, ...] = ()
    """Their titles. Those of a category are its parents."""
    types: tuple[Type, ...] = ()
    classes: tuple[Type, ...] = ()
    """Like `types`, but given as ids, such as `wd:Q5`."""
    names: tuple[str, ...] = ()
    """Other names: those in bold, or the source's aliases."""
    same_as: tuple[str, ...] = ()
    """Other ids of the subject."""
    links: tuple[Link, ...] = ()
    """In the order of the text. A redirect has one, to its target."""
    named: bool | None = None
    """Whether it is an instance and not a class, if the source says."""
    fame: float = 0.0
    """From 0 to 1, if the source has a measure other than links."""


Batch = Callable[[], list[Article]]
"""A piece of a file that has been read but not parsed, so that another process can do the parsing."""


def wiki_prefix(language: str) -> str:
    """The prefix of ids in a language's Wikipedia. Only English titles are `wiki:`, since titles differ by wiki."""
    return ENGLISH_WIKI if language == "en" else f"{language.replace('-', '_')}wiki"


def page_title(text: str) -> str:
    """A title as MediaWiki stores it: single spaces, no section, and a capital first."""
    title = " ".join(text.partition("#")[0].replace("_", " ").split())
    first = title[:1].upper()
    return first + title[1:] if len(first) == 1 else title


def page_id(prefix: str, title: str) -> str:
    return f"{prefix}:{page_title(title).replace(' ', '_')}"
