"""A compiled ontology: WordNet and the layers on it, as memory-mapped arrays indexed by concept number."""

from collections.abc import Sequence
from typing import SupportsIndex

import numpy as np
import xxhash
from numpy.typing import ArrayLike, NDArray

from ontology.arrays.container import Compiled
from ontology.arrays.hashing import word_hash
from ontology.arrays.tables import HashIndex, Ragged, Strings
from ontology.arrays.types import ConceptNumbers, Integers
from ontology.store.addresses import addresses
from ontology.store.ancestors import Ancestors
from ontology.store.concept import Concept
from ontology.store.lexicon import Lexicon
from ontology.store.vectors import stored_vectors


class Ontology:
    """Numbers hold only within one version, except WordNet's, which come first. Stored data holds ids."""

    def __init__(self, stages: Sequence[Compiled]) -> None:
        """Each stage was compiled on the one before it, and holds all that the earlier ones do."""
        top, tables = stages[-1], stages[-1].tables
        self.folder = top.folder
        """Others may keep here what they derive from this ontology; it goes when the ontology does."""
        self.version = xxhash.xxh3_64_hexdigest("".join(stage.digest for stage in stages).encode())
        self.wordnet_size: int = top.facts["wordnet_size"]
        self.lexicon = Lexicon(tables, stages[0].facts["irregular_plurals"])

        self.parents = Ragged.stored(tables, "parents")
        """The shown one is first."""
        self.children = Ragged.stored(tables, "children")
        self.ancestors = Ancestors.stored(tables)
        self.holonyms = Ragged.stored(tables, "holonyms")
        """What each concept is a part, a member or a substance of."""
        self.domains = Ragged.stored(tables, "domains")
        self.related = Ragged.stored(tables, "related")
        """What each concept's article links to."""

        self.named: NDArray[np.bool_] = tables["concept.named"].view(bool)
        self.offensive: NDArray[np.bool_] = tables["concept.offensive"].view(bool)
        self.stigmatising: NDArray[np.bool_] = tables["concept.stigmatising"].view(bool)
        """Classes such as criminal, and those below them, which are never inferred or shown for a name."""
        self.origin: NDArray[np.uint8] = tables["concept.origin"]
        """Values of `Origin`."""
        self.category: NDArray[np.uint8] = tables["concept.category"]
        """WordNet's lexicographer file, from 3 to 28, inherited from the shown parent; 0 outside WordNet's tree."""
        self.depth: NDArray[np.int16] = tables["concept.depth"]
        """The least number of steps to the top of a hierarchy."""
        self.information_content: NDArray[np.float32] = tables["concept.information_content"]
        """From 0 (entity) to 1 (nothing below it)."""
        self.popularity: NDArray[np.float32] = tables["concept.popularity"]

        self._tables, self._sources = tables, top.facts["sources"]
        self._index = HashIndex(tables, "keys")
        self._keys, self._names = Ragged.stored(tables, "concept.keys"), Ragged.stored(tables, "concept.names")
        self._key_texts, self._name_texts = Strings(tables, "key.text"), Strings(tables, "name.text")
        self._glosses = Strings(tables, "concept.gloss")
        self._label_rows = tables["concept.label"].data

    def __len__(self) -> int:
        return len(self.named)

    @property
    def general(self) -> "Ontology":
        """Without the user's vocabularies. Its concepts have the same numbers there as here."""
        return self

    def vocabulary(self, concept: SupportsIndex) -> str | None:
        """The name of the user's vocabulary that brought the concept, if one did."""
        return None

    def find(self, key: str) -> int | None:
        """The number of the concept with this id or alias."""
        number = self._index.find_one(word_hash(key))
        return None if number is None else int(self._tables["keys.concepts"][number])

    def find_all(self, keys: Sequence[str]) -> NDArray[np.int32]:
        """Like `find`, with -1 for an unknown id."""
        places = self._index.find(np.fromiter(map(word_hash, keys), np.uint64))
        return np.where(places < 0, np.int32(-1), self._tables["keys.concepts"][places])

    def id(self, concept: SupportsIndex) -> str:
        return self._key_texts[self._tables["concept.key"][concept]]

    def ids(self, concepts: ConceptNumbers) -> list[str]:
        return self._key_texts.take(self._tables["concept.key"].take(concepts))

    def aliases(self, concept: SupportsIndex) -> list[str]:
        """The other ids that resolve to the concept."""
        return [self._key_texts[key] for key in self._keys[concept] if key != self._tables["concept.key"][concept]]

    def label(self, concept: SupportsIndex) -> str:
        return self._name_texts[self._label_rows[concept]]

    def labels(self, concepts: ConceptNumbers) -> list[str]:
        return self._name_texts.take(self._tables["concept.label"].take(concepts))

    def gloss(self, concept: SupportsIndex) -> str:
        """The definition, without WordNet's examples."""
        return "" if self.offensive[concept] else self._glosses[concept]

    def synonyms(self, concept: SupportsIndex) -> list[str]:
        """The names that are fit to show, the label first."""
        if self.offensive[concept]:
            return []
        names = self._names[concept]
        shown = (self._name_texts[name] for name in names[self._tables["name.hidden"][names] == 0])
        spellings: dict[str, str] = {}
        for name in (self.label(concept), *shown):
            spellings.setdefault(name.casefold(), name)
        return list(spellings.values())

    def slurs(self) -> frozenset[str]:
        """The names of WordNet's offensive senses, in lower case. Many have harmless senses too."""
        _, names = self._names.gather(np.flatnonzero(self.offensive[: self.wordnet_size]))
        return frozenset(self._name_texts[name].lower() for name in names)

    def links(self, concept: SupportsIndex) -> list[str]:
        """The concept's public IRIs."""
        keys = [self.id(concept), *self.aliases(concept)]
        return list(dict.fromkeys(address for key in keys for address in addresses(key)))

    def concept(self, concept: SupportsIndex) -> Concept:
        parents = self.parents[concept].tolist()
        return Concept(self.id(concept), self.label(concept), self.label(parents[0]) if len(parents) else None)

    def parent_sources(self, concept: SupportsIndex) -> list[str]:
        """What gave each of the concept's parents, such as `WordNet` or `first sentence`."""
        return [self._sources[source] for source in self._tables["parents.sources"][self.parents.span(concept)]]

    def is_a(self, concept: SupportsIndex, ancestor: SupportsIndex) -> bool:
        return concept == ancestor or ancestor in self.ancestors[concept]

    def path(self, concept: SupportsIndex, ancestor: SupportsIndex) -> list[int]:
        """A shortest way up, with both its ends; empty if there is none."""
        if not self.is_a(concept, ancestor):
            return []
        steps = [concept.__index__()]
        while steps[-1] != ancestor:
            steps.append(min(self.parents[steps[-1]].tolist(), key=lambda parent: self._distance(parent, ancestor)))
        return steps

    def vectors(self, concepts: ArrayLike) -> NDArray[np.float32]:
        """Shape (concepts, 256): unit vectors of the articles, or else of the names and glosses."""
        return stored_vectors(self._tables, np.asarray(concepts, np.int64))

    def _distance(self, concept: int, ancestor: SupportsIndex) -> float:
        distances: Integers = self.ancestors.distances[self.ancestors.span(concept)][
            self.ancestors[concept] == ancestor
        ]
        return 0 if concept == ancestor else float(distances[0]) if len(distances) else np.inf
