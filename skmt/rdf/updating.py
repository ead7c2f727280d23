"""Changes to one Oxigraph database: documents come and go, and concepts stay for as long as they are needed."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import msgspec
import xxhash
from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Store

from ontology.layers.statements import IAO, OBO, PLACED_UNDER, SHOWN_AS, TYPE, UPWARDS
from skmt.catalog.documents import Document
from skmt.catalog.entities.roster import is_key
from skmt.catalog.projection import DamagedProjectionError
from skmt.rdf.concepts import ALIGNMENT, concept_iri
from skmt.rdf.documents import Describer
from skmt.rdf.entities import Paragraph
from skmt.rdf.vocabulary import DECLARATIONS, OWN, PREFIXES
from skmt.tagger.coinages import is_coined

_OF_CONCEPTS = (PREFIXES["skos"], PREFIXES["rdfs"], PREFIXES["owl"], OBO, IAO, SHOWN_AS, PLACED_UNDER)
_UPWARDS, _ALIGNMENT = tuple(map(NamedNode, UPWARDS)), NamedNode(ALIGNMENT)
_SUBJECT = NamedNode(PREFIXES["dcterms"] + "subject")
_TAGGING = NamedNode(PREFIXES["skmt"] + "tagging")
_MENTIONS = NamedNode(PREFIXES["skmt"] + "mentions")
_FEWEST_IN_BULK = 400
_DIGESTS = "entities.msgpack"
"""Beside the database: for each subject of the entities' paragraphs, a digest of what was loaded."""
_DOCUMENTS = "documents.msgpack"
"""The same for each document, by `address_key`."""
_PARAGRAPHS_AT_ONCE = 20_000


def address_key(uri: str) -> int:
    return xxhash.xxh3_64_intdigest(uri.encode())


def document_digest(document: Document) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(document))


def loaded_documents(folder: Path) -> dict[int, int]:
    return _digests(folder / _DOCUMENTS, int)


def _digests(file: Path, key: type) -> dict[Any, int]:
    try:
        return msgspec.msgpack.decode(file.read_bytes(), type=dict[key, int]) if file.exists() else {}  # type: ignore[valid-type]
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DamagedProjectionError("The RDF store's list of what it holds is damaged.") from error


class StoreUpdate:
    """The folder is a draft that is thrown away after any error, so no step here needs to be atomic."""

    def __init__(self, folder: Path, describer: Describer) -> None:
        self._folder = folder
        self._describer = describer
        self._present: set[int] = set()
        self._documents = loaded_documents(folder)
        # Oxigraph loads without the interpreter's lock, so the next batch is described meanwhile.
        self._loader = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None

    def __enter__(self) -> Self:
        try:
            self._store = Store(self._folder)
        except RuntimeError as error:
            raise DamagedProjectionError(f"The RDF store is damaged: {error}.") from error
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        try:
            if error is None:
                self._wait()
                self._store.flush()
                (self._folder / _DOCUMENTS).write_bytes(msgspec.msgpack.encode(self._documents))
        except RuntimeError as late:
            error = late
        finally:
            self._loader.shutdown()
            del self._store  # The only way to close it.
        if isinstance(error, RuntimeError):  # How Oxigraph reports corruption.
            raise DamagedProjectionError(f"The RDF store is damaged: {error}.") from error

    def apply(self, removed: Sequence[str], changed: Sequence[Document]) -> None:
        self._describer.used.clear()
        paragraphs = [*map(self._describer.document, changed), *self._missing(self._describer.used)]
        self._wait()
        former: set[NamedNode] = set()
        for uri in [*removed, *(document.uri for document in changed)]:
            former |= self._remove_document(NamedNode(self._describer.iri(uri)))
            self._documents.pop(address_key(uri), None)
        self._documents |= {address_key(each.uri): document_digest(each) for each in changed}
        self._load(paragraphs)
        self._prune(former)

    def set_entities(self, paragraphs: Iterable[Paragraph]) -> None:
        """Given all of them, rewrite those that differ from the last time."""
        file, digests, former = self._folder / _DIGESTS, dict[str, int](), set[NamedNode]()
        old, rest = _digests(file, str), iter(paragraphs)
        while batch := list(islice(rest, _PARAGRAPHS_AT_ONCE)):
            digests |= {each.subject: xxhash.xxh3_64_intdigest(each.turtle.encode()) for each in batch}
            changed = [each for each in batch if digests[each.subject] != old.get(each.subject)]
            self._wait()
            former.update(*(self._remove_entities(each.subject) for each in changed if each.subject in old))
            needed = self._missing({concept for each in changed for concept in each.concepts})
            self._load([*(each.turtle for each in changed), *needed])
        self._wait()
        self._prune(former.union(*map(self._remove_entities, old.keys() - digests.keys())))
        file.write_bytes(msgspec.msgpack.encode(digests))

    def _remove_entities(self, subject: str) -> set[NamedNode]:
        """An entity's description, or a document's mentions. Returns the concepts that they referred to."""
        quads = [each for each in self._about(NamedNode(subject)) if each.predicate == _MENTIONS or _is_entity(subject)]
        for quad in quads:
            self._store.remove(quad)
        referred = set().union(*(_objects(quads, link) for link in (_MENTIONS, *_UPWARDS)))
        return {each for each in referred if not _is_entity(each.value)}

    def relink(self, concepts: Iterable[int]) -> None:
        """Describe again those of the concepts that the store holds, because their visible parents have changed."""
        held = list(filter(self._holds, concepts))
        former = set().union(*(self._remove_concept(self._node(concept)) for concept in held))
        self._load(self._missing(held))
        self._prune(former)

    def _remove_document(self, node: NamedNode) -> set[NamedNode]:
        """Returns the concepts that were its tags."""
        quads = [quad for quad in self._about(node) if not _describes_concept(quad) and quad.predicate != _MENTIONS]
        for tagging in _objects(quads, _TAGGING):
            quads += self._about(tagging)
        for quad in quads:
            self._store.remove(quad)
        return _objects(quads, _SUBJECT)

    def _remove_concept(self, node: NamedNode) -> set[NamedNode]:
        """Returns its parents."""
        quads = [quad for quad in self._about(node) if _describes_concept(quad)]
        alignments = filter(_is_alignment, self._store.quads_for_pattern(None, _ALIGNMENT, node, DefaultGraph()))
        for quad in [*quads, *alignments] if quads else ():
            self._store.remove(quad)
        self._present.clear()
        return set().union(*(_objects(quads, link) for link in _UPWARDS))

    def _missing(self, used: Iterable[int]) -> list[str]:
        """Describe the concepts, and those above them, that the store lacks. They count as held from now on."""
        concepts = self._describer.concepts
        needed = list(concepts.with_ancestors(used, self._holds))
        self._present.update(needed)
        return list(map(concepts.describe, needed))

    def _load(self, paragraphs: Sequence[str]) -> None:
        load = self._store.bulk_load if len(paragraphs) >= _FEWEST_IN_BULK else self._store.load
        self._loading = self._loader.submit(load, DECLARATIONS + "".join(paragraphs), RdfFormat.TURTLE, lenient=True)

    def _wait(self) -> None:
        if self._loading:
            self._loading.result()

    def _holds(self, concept: int) -> bool:
        if concept not in self._present and any(map(_describes_concept, self._about(self._node(concept)))):
            self._present.add(concept)
        return concept in self._present

    def _prune(self, candidates: set[NamedNode]) -> None:
        while candidates:
            self._wait()
            node = candidates.pop()
            uses = (
                self._store.quads_for_pattern(None, link, node, DefaultGraph())
                for link in (_SUBJECT, _MENTIONS, *_UPWARDS)
            )
            if not _is_entity(node.value) and not any(map(any, uses)):
                candidates |= self._remove_concept(node)

    def _node(self, concept: int) -> NamedNode:
        return NamedNode(concept_iri(self._describer.concepts.ontology, concept))

    def _about(self, node: NamedNode) -> list[Quad]:
        return list(self._store.quads_for_pattern(node, None, None, DefaultGraph()))


def _is_entity(iri: str) -> bool:
    """Or a coined concept, whose description comes with theirs."""
    return iri.startswith(OWN) and (is_key(id := iri.removeprefix(OWN)) or is_coined(id))


def _describes_concept(quad: Quad) -> bool:
    """A crawled page can have the same IRI as a concept of the user's vocabulary."""
    if quad.predicate.value == TYPE:
        return not str(quad.object).startswith(f"<{PREFIXES['nfo']}")
    return quad.predicate.value.startswith(_OF_CONCEPTS) and not _is_alignment(quad)


def _is_alignment(quad: Quad) -> bool:
    """It comes and goes with its object."""
    return quad.predicate == _ALIGNMENT and str(quad.subject).startswith(f"<{OWN}")


def _objects(quads: list[Quad], predicate: NamedNode) -> set[NamedNode]:
    return {node for quad in quads if quad.predicate == predicate and isinstance(node := quad.object, NamedNode)}
