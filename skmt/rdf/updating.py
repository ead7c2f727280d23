"""Changes to one Oxigraph database: documents come and go, and concepts stay for as long as they are needed."""

from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Store

from skmt.collection.projection import DamagedProjectionError
from skmt.collection.records import Document
from skmt.rdf.concepts import concept_iri
from skmt.rdf.documents import Describer
from skmt.rdf.vocabulary import DECLARATIONS, PREFIXES

_SKOS = PREFIXES["skos"]
_CONCEPT, _BROADER, _NOTATION = (NamedNode(_SKOS + name) for name in ("Concept", "broader", "notation"))
_SUBJECT = NamedNode(PREFIXES["dcterms"] + "subject")
_TAGGING = NamedNode(PREFIXES["skmt"] + "tagging")
_FEWEST_IN_BULK = 100


class Update:
    """The folder is a draft that is thrown away after any error, so no step here needs to be atomic."""

    def __init__(self, folder: Path, describer: Describer) -> None:
        self._folder = folder
        self._describer = describer
        self._present: set[int] = set()

    def __enter__(self) -> Self:
        try:
            self._store = Store(self._folder)
        except RuntimeError as error:
            raise DamagedProjectionError(f"The RDF store is damaged: {error}.") from error
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        try:
            if error is None:
                self._store.flush()
        finally:
            del self._store  # The only way to close it.
        if isinstance(error, RuntimeError):  # How Oxigraph reports corruption.
            raise DamagedProjectionError(f"The RDF store is damaged: {error}.") from error

    def apply(self, removed: Sequence[str], changed: Sequence[Document]) -> None:
        former: set[NamedNode] = set()
        for uri in [*removed, *(document.uri for document in changed)]:
            former |= self._remove_document(NamedNode(self._describer.iri(uri)))
        self._add(changed)
        self._prune(former)

    def _remove_document(self, node: NamedNode) -> set[NamedNode]:
        """Returns the concepts that were its tags."""
        quads = [quad for quad in self._about(node) if not _describes_concept(quad)]
        for tagging in _objects(quads, _TAGGING):
            quads += self._about(tagging)
        for quad in quads:
            self._store.remove(quad)
        return _objects(quads, _SUBJECT)

    def _add(self, documents: Sequence[Document]) -> None:
        concepts = self._describer.concepts
        self._describer.used.clear()
        paragraphs = [self._describer.document(document) for document in documents]
        needed = list(concepts.with_ancestors(self._describer.used, self._holds))
        self._present.update(needed)
        turtle = "".join([DECLARATIONS, *paragraphs, *map(concepts.describe, needed)])
        load = self._store.bulk_load if len(documents) >= _FEWEST_IN_BULK else self._store.load
        load(turtle, RdfFormat.TURTLE, lenient=True)

    def _holds(self, concept: int) -> bool:
        if concept not in self._present:
            node = NamedNode(concept_iri(self._describer.concepts.ontology, concept))
            if any(self._store.quads_for_pattern(node, _NOTATION, None, DefaultGraph())):
                self._present.add(concept)
        return concept in self._present

    def _prune(self, candidates: set[NamedNode]) -> None:
        while candidates:
            node = candidates.pop()
            uses = (self._store.quads_for_pattern(None, link, node, DefaultGraph()) for link in (_SUBJECT, _BROADER))
            if not any(map(any, uses)):
                quads = [quad for quad in self._about(node) if _describes_concept(quad)]
                for quad in quads:
                    self._store.remove(quad)
                candidates |= _objects(quads, _BROADER)
                self._present.clear()

    def _about(self, node: NamedNode) -> list[Quad]:
        return list(self._store.quads_for_pattern(node, None, None, DefaultGraph()))


def _describes_concept(quad: Quad) -> bool:
    """A crawled page can have the same IRI as a concept of the user's vocabulary."""
    return quad.predicate.value.startswith((_SKOS, PREFIXES["rdfs"])) or quad.object == _CONCEPT


def _objects(quads: list[Quad], predicate: NamedNode) -> set[NamedNode]:
    return {node for quad in quads if quad.predicate == predicate and isinstance(node := quad.object, NamedNode)}
