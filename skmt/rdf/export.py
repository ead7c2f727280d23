"""Exports of a collection and of its ontology. They read the catalog, not the RDF store, and hold little in memory."""

from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ontology.errors import SkmtError
from ontology.files import replacing
from ontology.store.ontology import Ontology
from skmt.catalog.catalog import Catalog
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.document_reader import DocumentReader
from skmt.rdf.concepts import ConceptDescriber
from skmt.rdf.documents import Describer
from skmt.rdf.entities import entity_paragraphs
from skmt.rdf.formats import format_named, written
from skmt.rdf.publishing import Rebaser
from skmt.rdf.turtle import escaped, literal, statements
from skmt.rdf.vocabulary import DEFINITIONS, OWN, PREFIXES

if TYPE_CHECKING:
    from rdflib import Graph


def export(
    collection: CollectionData,
    format: str = "n3",
    *,
    chosen: Container[int] | None = None,
    mentions: bool = False,
    base_iri: str | None = None,
    only: Collection[int] | None = None,
) -> Iterator[bytes]:
    """The collection, or the chosen documents, as the chunks of one RDF file. `only` is as for a `Catalog`.

    Wrong arguments are reported by this call, before the first chunk.
    """
    syntax = format_named(format)
    sources = (source.address for source in collection.catalog.sources.all())
    describer = Describer(visible_concepts(collection), Rebaser(base_iri, sources) if base_iri else str)

    def chunks() -> Iterator[bytes]:
        # A connection of its own keeps one view to the end, whatever the caller does between chunks.
        with closing(Catalog(collection.home, collection.naming, only)) as catalog, catalog.snapshot():
            yield from written(paragraphs(catalog, describer, chosen, mentions=mentions), syntax)

    return chunks()


def graph(chunks: Iterable[bytes]) -> "Graph":
    """An export in N-Triples, in memory."""
    from rdflib import Graph

    result = Graph(bind_namespaces="none")
    for prefix, namespace in PREFIXES.items():
        result.bind(prefix, namespace)
    for chunk in chunks:
        result.parse(data=chunk, format="nt")
    return result


def export_ontology(ontology: Ontology, format: str = "n3", *, branch: str | None = None) -> Iterator[bytes]:
    """All the concepts, or one and those below it, as a SKOS concept scheme."""
    inside = np.full(len(ontology), branch is None)
    scheme, title = f"<{OWN}ontology>", "The SKMT ontology"
    if branch is not None:
        top = ontology.find(branch)
        if top is None:
            raise SkmtError(f"There is no concept {branch}. Give an id such as wn:car.n.01; `skmt suggest` finds ids.")
        inside[top] = inside[ontology.ancestors.descendants(top)] = True
        scheme, title = f"<{OWN}ontology:{escaped(ontology.id(top))}>", f"{title}: {ontology.label(top)}"

    def described() -> Iterator[str]:
        concepts = ConceptDescriber(ontology)
        yield statements(scheme, [("a", "skos:ConceptScheme"), ("dcterms:title", literal(title))])
        for number in map(int, np.flatnonzero(inside)):
            broader = [parent for parent in concepts.broader(number) if inside[parent]]
            membership = [("skos:inScheme", scheme), ("skos:topConceptOf", "" if broader else scheme)]
            # The concept of another publisher is in their scheme, and SKMT's only lists it if it is at the top.
            own = [] if concepts.is_published(number) else membership
            yield statements(concepts.name(number), concepts.properties(number, broader) + own)
            yield concepts.alignment(number)
            if not broader:
                yield statements(scheme, [("skos:hasTopConcept", concepts.name(number))])

    return written(described(), format_named(format))


def export_vocabulary(format: str = "n3") -> Iterator[bytes]:
    """The definitions of SKMT's own classes and properties."""
    return written([DEFINITIONS.read_text(encoding="utf-8")], format_named(format))


def save(chunks: Iterable[bytes], path: Path) -> None:
    """Write a file that appears whole or not at all. One that it replaces keeps its permissions."""
    if path.exists() and not path.is_file():  # A pipe or a device must be written to, not replaced.
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise SkmtError(f"There is no folder {target.parent}. Make it, or name another file.")
    with replacing(target) as draft, draft.open("wb") as stream:
        if target.exists():
            draft.chmod(target.stat().st_mode)
        stream.writelines(chunks)


def visible_concepts(collection: CollectionData) -> ConceptDescriber:
    return ConceptDescriber(collection.ontology, collection.blocked.hides)


def paragraphs(
    catalog: DocumentReader, describer: Describer, chosen: Container[int] | None = None, *, mentions: bool = False
) -> Iterator[str]:
    """The documents in the order of their addresses, then who is in them, then the concepts that they need."""
    for ids in catalog.id_batches():
        for document in catalog.documents([id for id in ids if chosen is None or id in chosen]):
            yield describer.document(document)
            if mentions:
                yield from describer.mentions(document, catalog.bodies([document.id])[document.id])
    for each in entity_paragraphs(catalog, describer, chosen):
        describer.used.update(each.concepts)
        yield each.turtle
    concepts = describer.concepts
    yield from map(concepts.describe, sorted(concepts.with_ancestors(describer.used)))
