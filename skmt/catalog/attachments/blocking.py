"""The concepts that the user has blocked. A block hides mentions of a concept, or of a whole branch, when querying."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from ontology.store.concept import Concept
from skmt.catalog.attachments.corrections import Block
from skmt.tagger.coinages import coined_label, is_coined

if TYPE_CHECKING:
    from ontology.arrays.types import Integers, Mask
    from ontology.store.ontology import Ontology

_CONCEPTS_REMEMBERED = 20_000


class Blocked:
    def __init__(self, ontology: "Ontology", blocks: tuple[Block, ...]) -> None:
        self._ontology = ontology
        self.hidden: Mask = np.zeros(len(ontology), bool)
        """By concept number."""
        self.affected: Mask = np.zeros(len(ontology), bool)
        """The hidden concepts and all above them, whose entries in the index count hidden mentions too."""
        numbers = ontology.find_all([block.concept for block in blocks])
        level = numbers[(numbers >= 0) & np.array([block.branch for block in blocks], bool)]
        while len(level):
            self.hidden[level] = True
            below = ontology.children.gather(level)[1]
            level = np.unique(below[~self.hidden[below]])
        self.hidden[numbers[numbers >= 0]] = True
        self._any = bool(blocks)
        self._coined = frozenset(filter(is_coined, (block.concept for block in blocks)))
        self.visible = lru_cache(_CONCEPTS_REMEMBERED)(partial(_visible, ontology, self.hidden, self._coined))
        """The concept with an id, unless it is hidden or unknown. One page shows hundreds."""
        if blocks:
            self.affected |= self.hidden
            self.affected[ontology.ancestors.gather(np.flatnonzero(self.hidden))[1]] = True

    def __bool__(self) -> bool:
        return self._any

    def hides(self, concept: str) -> bool:
        if concept in self._coined:
            return True
        return self._any and (number := self._ontology.find(concept)) is not None and bool(self.hidden[number])

    def vocabulary(self, concept: str) -> str | None:
        """The user's vocabulary that the concept with this id comes from."""
        ontology = self._ontology
        number = None if ontology is ontology.general else ontology.find(concept)
        return None if number is None else ontology.vocabulary(number)

    def split(self, concept: int, present: "Integers") -> tuple[list[int], list[int]]:
        """Cover what is visible of a branch: by whole branches, and by single concepts above the hidden ones.

        Only concepts at which `present` is not zero are looked at.
        """
        seen = np.zeros(len(self.hidden), bool)
        level = np.array([concept])
        while len(level):
            seen[level] = True
            below = self._ontology.children.gather(level[self.affected[level]])[1]
            level = np.unique(below[~seen[below] & (present[below] > 0)])
        branches, singles = seen & ~self.affected, seen & self.affected & ~self.hidden
        return np.flatnonzero(branches).tolist(), np.flatnonzero(singles).tolist()


def _visible(ontology: "Ontology", hidden: "Mask", blocked_coinages: frozenset[str], id: str) -> Concept | None:
    if is_coined(id):
        return None if id in blocked_coinages else Concept(id, coined_label(id), None)
    number = ontology.find(id)
    return None if number is None or hidden[number] else ontology.concept(number)


blocked_in = lru_cache(4)(Blocked)
