"""What the stages need to know of concepts' labels. A label is read when its concept first comes up."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontology.arrays.hashing import phrase_hash, word_hashes
from ontology.arrays.segments import distinct
from ontology.arrays.types import ConceptNumbers
from ontology.store.ontology import Ontology
from ontology.text.tokens import name_words
from skmt.tagger.text.plain_words import EMPTY_NOUNS, FILLERS, MEASURES

_EMPTY_LABELS = EMPTY_NOUNS | MEASURES | FILLERS
_FACTS = np.dtype(
    [
        ("whole", np.uint64),
        ("first", np.uint64),
        ("last", np.uint64),
        ("phrase", np.int32),
        ("is_kind_of_last", bool),
        ("is_empty", bool),
    ],
    align=True,
)


class _LabelTable:
    """Rows are filled from the top, since memory that is never written costs nothing."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._reading = ontology, threading.Lock()
        self._places, self._rows, self._size = np.zeros(len(ontology), np.int32), np.empty(len(ontology) + 1, _FACTS), 1

    def rows(self, concepts: ConceptNumbers) -> NDArray[Any]:
        with self._reading:
            if len(new := distinct(concepts[self._places[concepts] == 0])):
                self._add(new)
            return self._rows.take(self._places[concepts])

    def _add(self, concepts: ConceptNumbers) -> None:
        labels, rows = self._ontology.labels(concepts), self._rows[self._size : self._size + len(concepts)]
        split = [name_words(label) or [label] for label in labels]
        rows["whole"] = wholes = np.array(list(map(phrase_hash, split)), np.uint64)
        rows["first"], rows["last"] = (word_hashes([words[place] for words in split]) for place in (0, -1))
        rows["phrase"] = self._ontology.lexicon.lookup(wholes)
        are_compounds = [
            len(words) > 1 and label[-len(words[-1]) :].islower() for label, words in zip(labels, split, strict=True)
        ]
        rows["is_kind_of_last"] = ~self._ontology.named[concepts] & are_compounds
        rows["is_empty"] = [label in _EMPTY_LABELS for label in labels]
        self._places[concepts] = np.arange(self._size, self._size + len(concepts))
        self._size += len(concepts)


_table_of = lru_cache(2)(_LabelTable)


def label_facts(concepts: ConceptNumbers, ontology: Ontology) -> NDArray[Any]:
    """A record for each: the hashes of the `whole` label and of its `first` and `last` word, its `phrase` in the
    lexicon or -1, whether it `is_kind_of_last`, as a general election is, and whether it `is_empty` of meaning."""
    return _table_of(ontology).rows(concepts)
