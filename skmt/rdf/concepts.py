"""The concepts of an ontology as SKOS."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from ontology.store.concept import Origin
from ontology.store.ontology import Ontology
from skmt.rdf.turtle import escaped, literal, name, objects, statements, valid_iri
from skmt.rdf.vocabulary import OWN

_REMEMBERED = 1 << 15


def _is_own(ontology: Ontology, number: int) -> bool:
    return int(ontology.origin[number]) == Origin.USER  # NumPy is slow to compare with an enum.


def concept_iri(ontology: Ontology, number: int) -> str:
    id = ontology.id(number)
    return valid_iri(id) if _is_own(ontology, number) else OWN + escaped(id)


class Concepts:
    """The hierarchy without the concepts whose ids `hides` is true of."""

    def __init__(self, ontology: Ontology, hides: Callable[[str], bool] = lambda _: False) -> None:
        self.ontology = ontology
        self._hides = hides
        self.find = lru_cache(_REMEMBERED)(self._find)
        self.name = lru_cache(_REMEMBERED)(self._name)

    def _find(self, id: str) -> int | None:
        """None for a hidden concept, and for one whose layer has been removed."""
        number = self.ontology.find(id)
        return None if number is None or self._hides(self.ontology.id(number)) else number

    def _name(self, number: int) -> str:
        return name(concept_iri(self.ontology, number))

    def broader(self, number: int) -> list[int]:
        """The parents. A hidden one gives way to its own, so that the way to the root stays open."""
        found: list[int] = []
        for parent in self.ontology.parents[number].tolist():
            found += self.broader(parent) if self._hides(self.ontology.id(parent)) else [parent]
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
        return statements(self.name(number), self.properties(number, self.broader(number)))

    def properties(self, number: int, broader: Iterable[int]) -> list[tuple[str, str]]:
        ontology = self.ontology
        language = "" if _is_own(ontology, number) else "@en"
        labels = [literal(label) + language for label in (ontology.label(number), *ontology.synonyms(number))]
        gloss = ontology.gloss(number)
        links = [name(valid_iri(link)) for link in ontology.links(number)]
        # An article is a page about the concept, not another name of it.
        pages = [link for link in links if ".wikipedia.org/wiki/" in link]
        return [
            ("a", "skos:Concept"),
            ("skos:prefLabel", labels[0]),
            ("skos:altLabel", objects(label for label in labels if label != labels[0])),
            ("skos:definition", gloss and literal(gloss) + language),
            ("skos:notation", literal(ontology.id(number))),
            ("skos:broader", objects(map(self.name, broader))),
            ("skos:exactMatch", objects(link for link in links if link not in (self.name(number), *pages))),
            ("rdfs:seeAlso", objects(pages)),
        ]
