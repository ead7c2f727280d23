"""The general ontology with the user's vocabularies laid over it. They only add concepts, names and links."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, SupportsIndex

import msgspec
import numpy as np
import xxhash
from numpy.typing import ArrayLike, NDArray

from ontology.arrays.container import Compiled
from ontology.arrays.tables import Strings
from ontology.arrays.types import ConceptNumbers, Integers, Numbers, Stored
from ontology.layers.entry import Statement
from ontology.store.ancestors import Ancestors
from ontology.store.lexicon import Lexicon
from ontology.store.ontology import Ontology
from ontology.store.overlay_rows import AddedRows
from ontology.text.vectors import DIMENSIONS

RELATIONS = ("parents", "children", "holonyms", "domains", "related")
_COLUMNS = ("named", "offensive", "stigmatising", "origin", "category", "depth", "information_content", "popularity")


class StatedLabel(NamedTuple):
    """A label or a synonym as its vocabulary gives it."""

    concept: int
    """Its number in `Overlay.own`."""
    text: str
    preferred: bool


class Overlay(Ontology):
    """The user's concepts are numbered after the general ones."""

    def __init__(self, general: Ontology, compiled: Compiled) -> None:
        self._general, self._first, self._tables = general, len(general), compiled.tables
        self.own = Ontology([compiled])
        """The vocabularies alone, with numbers of their own. First come the general concepts that they refer to."""
        borrowed = self._tables["borrowed"]
        self._borrowed = len(borrowed)
        self.numbers: ConceptNumbers = overlaid_numbers(borrowed, self._first, len(self.own))
        """For each concept of `own`, like the next three: its number here."""
        self.layers: Integers = self._tables["concept.layer"]
        """An index into `vocabularies`, or -1 if none has an entry for it."""
        self.spoken: Integers = self._tables["concept.language"]
        """An index into `languages`: that of its names in the lexicon."""
        self.namesakes: ConceptNumbers = self._tables["concept.namesake"]
        """The general concept that seems to be the same thing, or -1."""
        self.vocabularies: list[str] = compiled.facts["vocabularies"]
        self.languages: list[str] = compiled.facts["languages"]
        self.has_moved = bool((self._tables["added.parents.owners"][:1] < self._first).any())
        """Whether a general concept has been given a parent."""

        self.folder, self.wordnet_size = compiled.folder, general.wordnet_size
        self.version = xxhash.xxh3_64_hexdigest(f"{general.version}{compiled.digest}{self.vocabularies}".encode())
        self.lexicon = _JoinedLexicon(general.lexicon, self.own.lexicon, self.numbers)
        for name in RELATIONS:
            added = (self._tables[f"added.{name}.{part}"] for part in ("owners", "values"))
            setattr(self, name, AddedRows(getattr(general, name), len(self), *added))
        self._statements = Strings(self._tables, "concept.statements")

    def __getattr__(self, name: str) -> Stored:
        """A column is a copy, so it is made only if it is asked for."""
        if name not in _COLUMNS:
            raise AttributeError(name)
        column = np.concatenate([getattr(self._general, name), getattr(self.own, name)[self._borrowed :]])
        setattr(self, name, column)
        return column

    @cached_property
    def ancestors(self) -> Ancestors:  # type: ignore[override]
        added = (self._tables[f"added.ancestors.{part}"] for part in ("owners", "values", "distances"))
        return self._general.ancestors.extended(len(self), *added)

    def __len__(self) -> int:
        return self._first + len(self.own) - self._borrowed

    @property
    def general(self) -> Ontology:
        return self._general

    def vocabulary(self, concept: SupportsIndex) -> str | None:
        holder, number = self._holder(concept)
        return self.vocabularies[self.layers[number]] if holder is self.own else None

    def concepts_of(self, vocabulary: str) -> ConceptNumbers:
        """Those that it brings, and the general ones that it adds to."""
        return self.numbers.compress(self.layers == self.vocabularies.index(vocabulary))

    def statements(self, concept: SupportsIndex) -> list[Statement]:
        """What its vocabulary says of one of the user's concepts."""
        return msgspec.json.decode(self._statements[self._holder(concept)[1]], type=list[Statement])

    def namesake(self, concept: SupportsIndex) -> int | None:
        holder, number = self._holder(concept)
        return int(self.namesakes[number]) if holder is self.own and self.namesakes[number] >= 0 else None

    def stated_languages(self) -> list[str]:
        """Those for which there are `wordings`."""
        return [name.removeprefix("wordings.") for name in self._tables if name.startswith("wordings.")]

    def wordings(self, language: str) -> list[StatedLabel]:
        """All in a language other than English, or for "" all that have no language tag."""
        stored = self._tables.get(f"wordings.{language}")
        return [] if stored is None else msgspec.json.decode(stored.tobytes(), type=list[StatedLabel])

    def find(self, key: str) -> int | None:
        if (number := self._general.find(key)) is None and (local := self.own.find(key)) is not None:
            return int(self.numbers[local])
        return number

    def find_all(self, keys: Sequence[str]) -> NDArray[np.int32]:
        numbers = self._general.find_all(keys)
        missing = np.flatnonzero(numbers < 0)
        local = self.own.find_all([keys[place] for place in missing.tolist()])
        numbers[missing[local >= 0]] = self.numbers[local[local >= 0]]
        return numbers

    def id(self, concept: SupportsIndex) -> str:
        return Ontology.id(*self._holder(concept))

    def ids(self, concepts: ConceptNumbers) -> list[str]:
        return self._texts("ids", concepts)

    def aliases(self, concept: SupportsIndex) -> list[str]:
        return Ontology.aliases(*self._holder(concept))

    def label(self, concept: SupportsIndex) -> str:
        return Ontology.label(*self._holder(concept))

    def labels(self, concepts: ConceptNumbers) -> list[str]:
        return self._texts("labels", concepts)

    def gloss(self, concept: SupportsIndex) -> str:
        return Ontology.gloss(*self._holder(concept))

    def synonyms(self, concept: SupportsIndex) -> list[str]:
        names = Ontology.synonyms(*self._holder(concept))
        if concept.__index__() < self._first and (local := self._local(concept)) is not None:
            known = set(map(str.casefold, names))
            names += [name for name in self.own.synonyms(local) if name.casefold() not in known]
        return names

    def slurs(self) -> frozenset[str]:
        return self._general.slurs()

    def parent_sources(self, concept: SupportsIndex) -> list[str]:
        sources: dict[int, str] = {}
        if (local := self._local(concept)) is not None:
            sources |= zip(self.numbers[self.own.parents[local]].tolist(), self.own.parent_sources(local), strict=True)
        if concept.__index__() < self._first:
            general = self._general
            sources |= zip(general.parents[concept].tolist(), general.parent_sources(concept), strict=True)
        return [sources[parent] for parent in self.parents[concept].tolist()]

    def vectors(self, concepts: ArrayLike) -> NDArray[np.float32]:
        numbers = np.asarray(concepts, np.int64)
        rows, is_own = np.empty((len(numbers), DIMENSIONS), np.float32), numbers >= self._first
        rows[~is_own] = self._general.vectors(numbers[~is_own])
        rows[is_own] = self.own.vectors(numbers[is_own] - self._first + self._borrowed)
        return rows

    def _distance(self, concept: int, ancestor: SupportsIndex) -> float:
        if ancestor.__index__() < self._first and concept < self._first and self._general.is_a(concept, ancestor):
            return self._general._distance(concept, ancestor)
        below, above = self._local(concept), self._local(ancestor)
        return np.inf if below is None or above is None else self.own._distance(below, above)

    def _holder(self, concept: SupportsIndex) -> tuple[Ontology, int]:
        """The part that has the concept's id and label, and its number there."""
        number = concept.__index__()
        return (self._general, number) if number < self._first else (self.own, number - self._first + self._borrowed)

    def _local(self, concept: SupportsIndex) -> int | None:
        place = int(self.numbers.searchsorted(self.numbers.dtype.type(concept.__index__())))
        return place if place < len(self.numbers) and self.numbers[place] == concept else None

    def _texts(self, method: str, concepts: ConceptNumbers) -> list[str]:
        texts, is_own = np.empty(len(concepts), object), concepts >= self._first
        texts[~is_own] = getattr(self._general, method)(concepts[~is_own])
        texts[is_own] = getattr(self.own, method)(concepts[is_own] - self._first + self._borrowed)
        return list(texts)


def overlaid_numbers(borrowed: ConceptNumbers, first: int, size: int) -> ConceptNumbers:
    """They ascend, since the borrowed concepts do."""
    return np.concatenate([borrowed, first + np.arange(size - len(borrowed))]).astype(np.int32)


class _JoinedLexicon(Lexicon):
    """Names lead to the user's concepts first. The numbered phrases, which the tagger uses, are the general ones."""

    def __init__(self, general: Lexicon, own: Lexicon, numbers: ConceptNumbers) -> None:
        vars(self).update(vars(general))
        self._general, self._own, self._numbers = general, own, numbers

    def senses_of(self, name: str) -> Integers:
        return self._joined(self._own.senses_of(name), self._general.senses_of(name))

    def exactly(self, name: str) -> ConceptNumbers:
        return self._joined(self._own.exactly(name), self._general.exactly(name))

    def complete(self, prefix: str, limit: int = 10, *, among: Numbers | None = None) -> list[int]:
        own = self._own.complete(prefix, limit, among=None if among is None else among[self._numbers])
        found = self._joined(np.array(own, np.int32), self._general.complete(prefix, limit, among=among)).tolist()
        exact = set(self.exactly(prefix).tolist())
        return sorted(found, key=lambda concept: concept not in exact)[:limit]

    def matching(self, prefix: str) -> ConceptNumbers:
        return np.union1d(self._numbers[self._own.matching(prefix)], self._general.matching(prefix))

    def _joined(self, own: ConceptNumbers, general: Integers | list[int]) -> ConceptNumbers:
        return np.array(list(dict.fromkeys([*self._numbers[own].tolist(), *map(int, general)])), np.int32)
