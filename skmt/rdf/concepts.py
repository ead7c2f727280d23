"""The concepts of an ontology as RDF: the general ones as SKOS, and a vocabulary's as its publisher put them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from ontology.layers.entry import Statement
from ontology.layers.statements import MINTED, SKOS, TYPE, UPWARDS
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from skmt.rdf.turtle import escaped, is_iri, literal, name, objects, statements, valid_iri
from skmt.rdf.vocabulary import OWN

_REMEMBERED = 1 << 15
_LANGUAGE_TAG = re.compile(r"[a-z]{2,8}(-[a-z0-9]{1,8})*")
ALIGNMENT = f"{SKOS}closeMatch"
"""From a general concept to its namesake in a vocabulary. SKMT says it, so its own concept is the subject."""


def _is_own(ontology: Ontology, number: int) -> bool:
    return number >= len(ontology.general)


def concept_iri(ontology: Ontology, number: int) -> str:
    id = ontology.id(number)
    return valid_iri(id) if _is_own(ontology, number) else OWN + escaped(id)


class ConceptDescriber:
    """The hierarchy without the concepts whose ids `hides` is true of."""

    def __init__(self, ontology: Ontology, hides: Callable[[str], bool] = lambda _: False) -> None:
        self.ontology = ontology
        self.hides = hides
        self.find = lru_cache(_REMEMBERED)(self._find)
        self.name = lru_cache(_REMEMBERED)(self._name)

    def _find(self, id: str) -> int | None:
        """None for a hidden concept, and for one whose layer has been removed."""
        number = self.ontology.find(id)
        return None if number is None or self.hides(self.ontology.id(number)) else number

    def _name(self, number: int) -> str:
        return name(concept_iri(self.ontology, number))

    def broader(self, number: int) -> list[int]:
        """The parents. A hidden one gives way to its own, unless that would put words in a publisher's mouth."""
        found: list[int] = []
        if self.is_published(number):
            return [parent for each in self._said(number) if (parent := self._parent(number, each)) is not None]
        for parent in self.ontology.parents[number].tolist():
            found += self.broader(parent) if self.hides(self.ontology.id(parent)) else [parent]
        return found

    def with_ancestors(self, numbers: Iterable[int], known: Callable[[int], bool] = lambda _: False) -> Iterator[int]:
        """The concepts and all above them, each once; the climb ends at any that is `known`."""
        seen = set(numbers)
        waiting = list(seen)
        while waiting:
            number = waiting.pop()
            if not known(number):
                yield number
                above = set(self.broader(number)) - seen
                seen |= above
                waiting += above

    def describe(self, number: int) -> str:
        return statements(self.name(number), self.properties(number, self.broader(number))) + self.alignment(number)

    def alignment(self, number: int) -> str:
        namesake = self.ontology.namesake(number) if isinstance(self.ontology, Overlay) else None
        return "" if namesake is None else statements(self.name(namesake), [(name(ALIGNMENT), self.name(number))])

    def properties(self, number: int, broader: Iterable[int]) -> list[tuple[str, str]]:
        ontology = self.ontology
        if _is_own(ontology, number):
            return self._stated(number, broader)
        labels = [literal(label) + "@en" for label in (ontology.label(number), *ontology.synonyms(number))]
        gloss = ontology.gloss(number)
        links = [name(valid_iri(link)) for link in ontology.links(number)]
        # An article is a page about the concept, not another name of it.
        pages = [link for link in links if ".wikipedia.org/wiki/" in link]
        return [
            ("a", "skos:Concept"),
            ("skos:prefLabel", labels[0]),
            ("skos:altLabel", objects(label for label in labels if label != labels[0])),
            ("skos:definition", gloss and literal(gloss) + "@en"),
            ("skos:notation", literal(ontology.id(number))),
            ("skos:broader", objects(map(self.name, broader))),
            ("skos:exactMatch", objects(link for link in links if link not in (self.name(number), *pages))),
            ("rdfs:seeAlso", objects(pages)),
        ]

    def _stated(self, number: int, broader: Iterable[int]) -> list[tuple[str, str]]:
        """What the vocabulary says. Of the concepts that it links to, only these parents are named."""
        parents, terms = list(broader), defaultdict(list)
        for said in self._said(number):
            predicate = "a" if said.predicate == TYPE else name(said.predicate)
            if said.language is not None:
                tag = f"@{said.language}" if _LANGUAGE_TAG.fullmatch(said.language) else ""
                terms[predicate].append(literal(said.value) + tag)
            elif said.predicate not in UPWARDS or self.ontology.find(said.value) is None:
                terms[predicate] += [name(said.value)] if is_iri(said.value) else []
            elif (parent := self._parent(number, said)) in parents:
                terms[predicate].append(self.name(parent))
        if not self.is_published(number):
            terms["skos:notation"].append(literal(self.ontology.id(number)))
            terms["skos:broader"] = list(map(self.name, parents))
        return [(predicate, objects(each)) for predicate, each in terms.items()]

    def is_published(self, number: int) -> bool:
        """Whether its IRI is someone else's."""
        return _is_own(self.ontology, number) and not self.ontology.id(number).startswith(MINTED)

    def _said(self, number: int) -> list[Statement]:
        assert isinstance(self.ontology, Overlay)
        return self.ontology.statements(number)

    def _parent(self, number: int, said: Statement) -> int | None:
        """The visible parent that the statement names, if it names one."""
        parent = self.find(said.value) if said.language is None and said.predicate in UPWARDS else None
        return parent if parent is not None and parent in self.ontology.parents[number] else None
