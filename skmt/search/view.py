"""All that one request reads: a published index, the catalog, the ontology and the blocks."""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

from ontology.arrays.types import Integers
from ontology.store.ontology import Ontology
from skmt.catalog.attachments.blocking import Blocked
from skmt.catalog.document_reader import DocumentReader
from skmt.search import conditions as c
from skmt.search.engines.engine import Reader, most_frequent
from skmt.search.index.state import State
from skmt.search.index.terms import stems_of
from skmt.search.vectors.index import VectorIndex

_MOST_REMEMBERED = 64
_T = TypeVar("_T")


class Published:
    """An index as it was at one commit, with what is worth working out only once for it."""

    def __init__(self, state: State | None, reader: Reader) -> None:
        self.state, self.reader = state, reader
        self._labels: dict[str, list[str]] = {}
        self._presence: dict[str, Integers] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._remembering = threading.Lock()

    @cached_property
    def size(self) -> int:
        return self.reader.count(c.EVERYTHING)

    @cached_property
    def has_exact_frequencies(self) -> bool:
        """Whether the engine counts no deleted documents. Each document has one size label."""
        return sum(frequency for _, frequency in self.reader.vocabulary(c.LABEL, "size:")) == self.size

    def labels(self, field: str) -> list[str]:
        """The values that a field such as `type` has in the collection, the most frequent first."""
        if field not in self._labels:
            counts = self.reader.vocabulary(c.LABEL, f"{field}:")
            self._labels[field] = [label.partition(":")[2] for label, _ in most_frequent(counts, len(counts))]
        return self._labels[field]

    def presence(self, ontology: Ontology) -> Integers:
        """For each concept, about how many documents mention it or something below it."""
        if (known := self._presence.get(ontology.version)) is None:
            counts = dict(self.reader.vocabulary(c.BELOW, ""))
            known = np.zeros(len(ontology) + 1, np.int32)
            known[ontology.find_all(list(counts))] = list(counts.values())
            self._presence = {ontology.version: (known := known[:-1])}
        return known

    def rarity(self, frequency: int) -> float:
        return c.rarity(frequency, self.size)

    def word_frequency(self, form: str) -> int:
        """Under the commonest of its stems in the collection's languages."""
        stems = {stems_of([form], language)[0] for language in ("en", *self.labels("lang"))}
        return max(self.reader.frequencies(c.TEXT, stems).values())

    def word_rarity(self, form: str) -> float:
        return self.rarity(self.word_frequency(form))

    def matching(self, condition: c.Condition) -> Integers | None:
        """The ids of the documents that match, in no order; None for all."""
        if condition == c.EVERYTHING:
            return None
        search = partial(self.reader.search, condition, self.size + 1, "newest")
        return self.remembered(condition, lambda: np.array(search().ids, np.int64))

    def remembered(self, key: Hashable, work: Callable[[], _T]) -> _T:
        """The result of the work, which is done again only if the key has not been asked for lately."""
        known: _T | None = self._remembered.get(key)
        result = work() if known is None else known
        with self._remembering:
            self._remembered.pop(key, None)
            self._remembered[key] = result
            if len(self._remembered) > _MOST_REMEMBERED:
                del self._remembered[next(iter(self._remembered))]
        return result


class View(Struct, frozen=True):
    index: Published
    catalog: DocumentReader
    ontology: Ontology
    blocked: Blocked
    vectors: Callable[[], VectorIndex]
    """It is opened on first use, which a search by words never comes to."""

    @property
    def reader(self) -> Reader:
        return self.index.reader

    @property
    def has_subjects(self) -> bool:
        return self.ontology is not self.ontology.general
