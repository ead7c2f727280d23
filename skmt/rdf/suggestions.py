"""Suggested subjects as a table or as RDF, for a cataloguer to check and take over."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from ontology.errors import SkmtError
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from skmt.catalog.attachments.blocking import Blocked
from skmt.catalog.document_reader import DocumentReader
from skmt.rdf.concepts import ConceptDescriber
from skmt.rdf.formats import format_named, written
from skmt.rdf.turtle import decimal, literal, objects, statements, valid_iri
from skmt.spreadsheet import csv_file

_AT_ONCE = 500


class Heading(NamedTuple):
    concept: str | None
    """None for a label that is no concept."""
    label: str
    score: float
    by_user: bool = False


class Suggested(NamedTuple):
    uri: str
    """The document's address, or a record's id."""
    title: str
    headings: Sequence[Heading]


def stored_suggestions(
    catalog: DocumentReader, ids: Sequence[int], blocked: Blocked, ontology: Ontology, vocabulary: str | None = None
) -> Iterator[Suggested]:
    """The subjects of these documents in one vocabulary or in all, as the user has corrected them."""
    names = ontology.vocabularies if isinstance(ontology, Overlay) else []
    if vocabulary not in (None, *names):
        raise SkmtError(f"There is no vocabulary named {vocabulary}. `skmt ontology list` shows the names.")
    if not names:
        raise SkmtError("Subjects come from a vocabulary, and there is none. `skmt ontology add` adds one.")
    wanted = [vocabulary] if vocabulary else names
    batches = (catalog.documents(ids[start : start + _AT_ONCE]) for start in range(0, len(ids), _AT_ONCE))
    return (
        Suggested(
            document.uri,
            document.title,
            [
                Heading(concept.id, concept.label, tag.weight, tag.by_user)
                for tag in document.tags
                if blocked.vocabulary(tag.id) in wanted and (concept := blocked.visible(tag.id))
            ],
        )
        for document in chain.from_iterable(batches)
    )


def export_suggestions(documents: Iterable[Suggested], format: str, concepts: ConceptDescriber) -> Iterator[bytes]:
    """`format` is csv, with a row for each subject of each document, or one of RDF's."""
    if format != "csv":
        return written(_paragraphs(documents, concepts), format_named(format))
    rows = (
        (document.uri, document.title, str(rank), each.concept or "", each.label, f"{each.score:.3f}")
        for document in documents
        for rank, each in enumerate(document.headings, 1)
    )
    return csv_file(("uri", "title", "rank", "concept", "label", "score"), rows)


def _paragraphs(documents: Iterable[Suggested], concepts: ConceptDescriber) -> Iterator[str]:
    used: set[int] = set()
    for uri, title, headings in (each for each in documents if each.headings):
        iri = valid_iri(uri)
        stem = f"tagging:{blake2b(iri.encode(), digest_size=10).hexdigest()}-subject"
        terms, taggings = [], {}
        for rank, heading in enumerate(headings, 1):
            if (number := concepts.find(heading.concept or "")) is None:
                terms.append(literal(heading.label))
                continue
            used.add(number)
            terms.append(concepts.name(number))
            taggings[f"{stem}-{rank}"] = [
                ("skmt:concept", terms[-1]),
                ("skmt:weight", decimal(heading.score)),
                ("skmt:setBy", "skmt:user" if heading.by_user else "skmt:tagger"),
            ]
        said = [("dcterms:title", title.strip() and literal(title)), ("dcterms:subject", objects(terms))]
        yield statements(f"<{iri}>", [*said, ("skmt:tagging", objects(taggings))])
        yield from map(statements, taggings, taggings.values())
    yield from map(concepts.describe, sorted(concepts.with_ancestors(used)))
