"""Who each document names, and the collection's own entities, as RDF.

A new document can change what the names in others stand for, so these triples are kept apart from each document's own.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from skmt.catalog.document_reader import DocumentReader
from skmt.catalog.entities.roster import is_key
from skmt.entities.directory import Directory, Identity
from skmt.entities.kinds import CLASSES
from skmt.rdf.documents import Describer
from skmt.rdf.turtle import escaped, literal, name, objects, statements
from skmt.rdf.vocabulary import OWN
from skmt.tagger.coinages import coinage_in, coined_label, is_coined

_MOST_READ, _AT_ONCE = 5, 100


class Paragraph(NamedTuple):
    subject: str
    turtle: str
    concepts: tuple[int, ...]
    """Those that it refers to."""


def entity_paragraphs(
    catalog: DocumentReader, describer: Describer, chosen: Container[int] | None = None
) -> Iterator[Paragraph]:
    """Names merge among the chosen documents alone, so nothing of the others shows."""
    concepts = describer.concepts
    batches = [[id for id in ids if chosen is None or id in chosen] for ids in catalog.id_batches()]
    rosters = (roster for ids in batches for roster in catalog.rosters(ids).values())
    directory, described = Directory.of(rosters, concepts.ontology, catalog.entity_decisions()), set()
    targets: dict[str, tuple[str, int | None]] = {}
    for ids in batches:
        uris = catalog.uris(ids)
        for id, roster in sorted(catalog.rosters(ids).items(), key=lambda pair: uris[pair[0]]):
            referents = [each.concept or each.key for each in roster.namings]
            for referent in sorted(set(referents).difference(targets)):
                entity = directory.find(referent)
                if entity and entity.kind in CLASSES and is_key(entity.id):
                    targets[referent] = name(iri := OWN + escaped(entity.id)), None
                    yield from [_described(entity, iri, describer)] if iri not in described else []
                    described.add(iri)
                else:
                    number = concepts.find(entity.id) if entity else None
                    targets[referent] = "" if number is None else concepts.name(number), number
            if named := {shown: number for shown, number in map(targets.__getitem__, referents) if shown}:
                iri, used = describer.iri(uris[id]), tuple(each for each in named.values() if each is not None)
                yield Paragraph(iri, statements(f"<{iri}>", [("skmt:mentions", objects(sorted(named)))]), used)
    yield from _coinages(catalog, describer, batches)


def _coinages(catalog: DocumentReader, describer: Describer, batches: list[list[int]]) -> Iterator[Paragraph]:
    """The tags that the ontology lacks, as the first few documents that have each one use it."""
    concepts, having = describer.concepts, defaultdict[str, list[int]](list)
    for document in (document for ids in batches for document in catalog.documents(ids)):
        for tag in document.tags:
            if is_coined(tag.id) and not concepts.hides(tag.id):
                having[tag.id] += [document.id] * (len(having[tag.id]) < _MOST_READ)
    ids = sorted(having)
    for some in (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE)):
        bodies = catalog.bodies([document for id in some for document in having[id]])
        for id in some:
            coinage = coinage_in(id, ((bodies[each].text(), bodies[each].annotation) for each in having[id]))
            parents = tuple(filter(None, [concepts.find(coinage.parent or "")]))
            properties = [
                ("a", "skos:Concept"),
                ("skos:prefLabel", literal(coined_label(id)) + "@en"),
                ("skos:altLabel", literal(coinage.abbreviation) + "@en" if coinage.abbreviation else ""),
                ("skos:notation", literal(id)),
                ("skos:broader", objects(map(concepts.name, parents))),
            ]
            yield Paragraph(iri := OWN + escaped(id), statements(name(iri), properties), parents)


def _described(entity: Identity, iri: str, describer: Describer) -> Paragraph:
    parent = describer.concepts.find(CLASSES[entity.kind])
    properties = [
        ("a", "skos:Concept, skmt:Entity"),
        ("skos:prefLabel", literal(entity.label)),
        ("skos:altLabel", objects(literal(each) for each in sorted(entity.spellings) if each != entity.label)),
        ("skos:notation", literal(entity.id)),
        ("skos:broader", "" if parent is None else describer.concepts.name(parent)),
    ]
    return Paragraph(iri, statements(name(iri), properties), () if parent is None else (parent,))
