"""The genre of a web page that is not in the collection."""

from os import PathLike
from pathlib import Path

from indexer.examples.reading import example_of
from indexer.extraction.content import Raw
from indexer.extraction.extract import extract
from ontology.store.loading import open_ontology
from skmt.analyses.classification.classifiers import evidence_of
from skmt.analyses.judging import Judge
from skmt.settings import default_home


def page_genre(html: str, home: str | PathLike[str] | None = None) -> str | None:
    """By the genres that the collection in `home` has applied, or else the shipped ones."""
    folder = Path(home or default_home()).expanduser()
    ontology = open_ontology(folder)
    content = next(extract(Raw("page.html", data=html.encode(errors="replace"), content_type="text/html")))
    return Judge(folder, ontology).genres(list(evidence_of([example_of(content, "")], ontology)))[0]
