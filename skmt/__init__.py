"""SKMT, a self-hosted semantic search engine. `tag` finds the meanings in a text, and `open` opens a collection."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ontology.errors import SkmtError

# Every command imports this module, so all else is imported on use.
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ontology.social.relatedness import Method
    from skmt.analyses.report import Report
    from skmt.collection.collection import Collection
    from skmt.tagger.options import Options
    from skmt.tagger.tagged import Tagged

__all__ = ["SkmtError", "__version__", "analyze", "open", "related", "tag"]
__version__ = "0.3.0"


def open(home: str | PathLike[str] | None = None) -> "Collection":
    """The collection in `home`, by default the one that the commands use. An empty one is made if there is none."""
    from skmt.collection.collection import Collection

    return Collection(_folder(home))


def tag(
    text: str,
    *,
    title: str = "",
    keywords: "Iterable[str]" = (),
    options: "Options | None" = None,
    home: str | PathLike[str] | None = None,
) -> "Tagged":
    """The mentions, tags and significant terms of a text, by the ontology of the collection in `home`."""
    from ontology.store.loading import open_ontology
    from skmt.tagger.annotation import Text
    from skmt.tagger.options import Options
    from skmt.tagger.subjects.tagger import collection_tagger
    from skmt.tagger.tagged import present

    ontology = open_ontology(_folder(home))
    [annotation] = collection_tagger(ontology, options or Options()).annotate([Text(text, title, tuple(keywords))])
    return present(annotation, text, ontology)


def analyze(text: str, *, title: str = "", home: str | PathLike[str] | None = None) -> "Report":
    """The language, topics, sentiment and concept cloud of a text."""
    from ontology.store.loading import open_ontology
    from skmt.analyses.evidence import Evidence
    from skmt.analyses.report import Reporter
    from skmt.tagger.annotation import Text
    from skmt.tagger.options import Options
    from skmt.tagger.subjects.tagger import collection_tagger

    ontology, given = open_ontology(_folder(home)), Text(text, title)
    [annotation] = collection_tagger(ontology, Options()).annotate([given])
    return Reporter(_folder(home), ontology).reports([Evidence(given, annotation)])[0]


def related(
    first: str,
    second: str,
    *,
    method: "Method" = "combined",
    language: str | None = None,
    home: str | PathLike[str] | None = None,
) -> float:
    """How related two words or texts are, from 0 to 1."""
    from ontology.social.relatedness import open_relatedness

    return open_relatedness(_folder(home)).score(first, second, method, language)


def _folder(home: str | PathLike[str] | None) -> Path:
    from skmt.settings import default_home

    return Path(home or default_home()).expanduser().absolute()
