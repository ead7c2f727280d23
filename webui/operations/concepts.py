"""What the ontology knows about a concept, and the senses of a word."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated

import numpy as np
from msgspec import Meta

from ontology.errors import NotFoundError
from ontology.store.concept import Concept
from ontology.store.ontology import Ontology
from skmt.collection.access import Access
from skmt.search.query import clause
from skmt.tagger.coinages import coined_label, is_coined
from webui.drawing.tag_graph import lineage
from webui.operations.registry import Name, operation


@dataclass(frozen=True, slots=True)
class Sense:
    id: str
    label: str
    parent: str | None
    gloss: str
    named: bool
    """An instance, such as Paris, and not a class."""


@dataclass(frozen=True, slots=True)
class Branch:
    id: str
    label: str
    parent: str | None
    documents: int


@dataclass(frozen=True, slots=True)
class ConceptDetails(Sense):
    synonyms: tuple[str, ...]
    links: tuple[str, ...]
    lineage: tuple[Concept, ...]
    """The way down from the top of the hierarchy to its parent."""
    broader: tuple[Concept, ...]
    narrower: tuple[Branch, ...]
    """Those with the most documents first, then the largest branches, then the best known."""
    narrower_count: int
    part_of: tuple[Concept, ...]
    documents: int
    """How many mention it or anything below it."""
    blocked: bool


def sense(ontology: Ontology, number: int) -> Sense:
    concept = ontology.concept(number)
    return Sense(concept.id, concept.label, concept.parent, ontology.gloss(number), bool(ontology.named[number]))


def senses_by_id(access: Access, ids: Iterable[str]) -> dict[str, Sense]:
    """A concept whose vocabulary has been removed is still shown, under its id."""
    ontology = access.ontology
    numbers = {id: ontology.find(id) for id in ids}
    return {
        id: Sense(id, coined_label(id) if is_coined(id) else id, None, "", False) if n is None else sense(ontology, n)
        for id, n in numbers.items()
    }


def known_concept(access: Access, id: str) -> int:
    number = access.ontology.find(id)
    if number is None:
        raise NotFoundError(f"There is no concept {id}. Search for its name to find its id.")
    return number


@operation("GET /api/concept")
def concept(
    access: Access,
    id: Name,
    limit: Annotated[int, Meta(ge=0, le=10_000)] = 60,
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0,
) -> ConceptDetails:
    """A concept's meaning, names and neighbours, with at most `limit` narrower concepts from `offset` on."""
    ontology, number = access.ontology, known_concept(access, id)
    own = sense(ontology, number)
    children = ontology.children[number]
    children = children[~ontology.offensive[children]]
    sizes = ontology.children.offsets[children + 1] - ontology.children.offsets[children]
    # It is only about right, since it counts blocked and deleted documents too.
    presence = access.searcher.read(lambda view: view.index.presence(ontology))
    order = np.lexsort((-ontology.popularity[children], -sizes.astype(int), -presence[children]))

    def branch(number: int) -> Branch:
        concept = ontology.concept(number)
        documents = access.searcher.count(clause("is", concept.id)) if presence[number] else 0
        return Branch(concept.id, concept.label, concept.parent, documents)

    narrower = map(branch, children[order[offset : offset + limit]].tolist())

    def shown(numbers: Iterable[int]) -> tuple[Concept, ...]:
        return tuple(ontology.concept(int(each)) for each in numbers)

    return ConceptDetails(
        *(own.id, own.label, own.parent, own.gloss, own.named),
        synonyms=tuple(ontology.synonyms(number)),
        links=tuple(ontology.links(number)),
        lineage=shown(lineage(ontology, number)[:-1]),
        broader=shown(ontology.parents[number]),
        narrower=tuple(sorted(narrower, key=lambda each: -each.documents)),
        narrower_count=len(children),
        part_of=shown(ontology.holonyms[number]),
        documents=access.searcher.count(clause("is", own.id)),
        blocked=access.blocked.hides(own.id),
    )


@operation("GET /api/concepts")
def concepts(access: Access, prefix: Name, limit: Annotated[int, Meta(ge=1, le=100)] = 10) -> list[Sense]:
    """The best-known concepts whose names start so, whether or not any document mentions them."""
    ontology = access.ontology
    return [sense(ontology, number) for number in ontology.lexicon.complete(prefix, limit)]


@operation("GET /api/senses")
def senses(access: Access, name: Name, beside: Name | None = None) -> list[Sense]:
    """Every meaning of a word or name.

    `beside` is the concept that the word was taken for. Its names supply the singular of a plural.
    """
    ontology = access.ontology
    names = [name]
    if beside is not None:
        names += get_close_matches(name.lower(), map(str.lower, ontology.synonyms(known_concept(access, beside))), 1, 0)
    numbers = dict.fromkeys(int(number) for each in names for number in ontology.lexicon.senses_of(each))
    return [sense(ontology, number) for number in numbers]
