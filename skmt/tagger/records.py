"""A tagged text as users see it: the records that `skmt.tag` returns and `skmt tag` prints as JSON."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ontology.store.ontology import Ontology
from skmt.tagger.annotation import Annotation

_DECIMALS = 3


# Structs are built and written as JSON many times faster than data classes, and a text has one for every noun.
class Mention(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str
    id: str
    label: str
    named: bool
    """An instance, not a class."""
    score: float
    """The probability of this sense."""


class Tag(Struct, frozen=True, gc=False):
    id: str
    label: str
    parent: str | None
    weight: float


class Tagged(Struct, frozen=True, gc=False):
    id: str | int | float | None
    language: str
    mentions: tuple[Mention, ...]
    tags: tuple[Tag, ...]
    terms: tuple[str, ...]


class _Shown(NamedTuple):
    id: str
    label: str
    named: bool
    parent: str | None


class _ShownConcepts(dict[str, _Shown]):
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology

    def __missing__(self, key: str) -> _Shown:
        if len(self) > 200_000:
            self.clear()
        number = self._ontology.find(key)
        if number is None:  # Its layer was removed after the text was tagged.
            self[key] = shown = _Shown(key, key, False, None)
        else:
            concept = self._ontology.concept(number)
            self[key] = shown = _Shown(concept.id, concept.label, bool(self._ontology.named[number]), concept.parent)
        return shown


_shown_concepts = lru_cache(2)(_ShownConcepts)


def present(annotation: Annotation, text: str, ontology: Ontology, id: str | int | float | None = None) -> Tagged:
    """Add the labels and the quoted text. `msgspec.json.encode` writes the result as JSON."""
    concepts = list(map(_shown_concepts(ontology).__getitem__, annotation.concepts))
    mentions = [
        Mention(start, end, text[start:end], shown[0], shown[1], shown[2], (score * 1000 + 0.5) // 1 / 1000)
        for start, end, concept, score in annotation.mentions.tolist()
        for shown in [concepts[concept]]
    ]
    weights = annotation.weights[: annotation.tag_count].astype(np.float64).round(_DECIMALS).tolist()
    tags = [Tag(each.id, each.label, each.parent, weight) for each, weight in zip(concepts, weights, strict=False)]
    return Tagged(id, annotation.language, tuple(mentions), tuple(tags), annotation.terms)
