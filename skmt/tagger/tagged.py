"""A tagged text as users see it: the records that `skmt.tag` returns and `skmt tag` prints as JSON."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
from msgspec import Struct

from ontology.arrays.types import Floats
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import MENTION, NAME_KINDS, UNLINKED, Annotation, NameKind
from skmt.tagger.coinages import coined_label, is_coined

Id = str | int | float | None

_Place = tuple[str | None, str | None]
"""The parent's label and the vocabulary's name."""
_DECIMALS = 3
_MOST_REMEMBERED = 200_000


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


class FoundName(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str
    kind: NameKind
    id: str | None
    """The concept that it is linked to, if the ontology has one."""


class Tag(Struct, frozen=True, gc=False, omit_defaults=True):
    id: str
    label: str
    parent: str | None
    weight: float
    vocabulary: str | None = None
    """Set for a subject: a concept of that vocabulary of the user's."""


class Tagged(Struct, frozen=True, gc=False):
    id: Id
    language: str
    mentions: tuple[Mention, ...]
    tags: tuple[Tag, ...]
    terms: tuple[str, ...]
    names: tuple[FoundName, ...]


@lru_cache(2)
def _readers(ontology: Ontology) -> tuple[Callable[[str], tuple[str, str, bool]], Callable[[str], _Place]]:
    """For a stored id: today's id, the label and whether it is named; and its place. Its layer may have gone."""

    def shown(key: str) -> tuple[str, str, bool]:
        if (number := ontology.find(key)) is None:
            return key, coined_label(key) if is_coined(key) else key, False
        return ontology.id(number), ontology.label(number), bool(ontology.named[number])

    def place(key: str) -> _Place:
        number = ontology.find(key)
        return (None, None) if number is None else (ontology.concept(number).parent, ontology.vocabulary(number))

    return lru_cache(_MOST_REMEMBERED)(shown), lru_cache(_MOST_REMEMBERED)(place)


def present(annotation: Annotation, text: str, ontology: Ontology, id: Id = None) -> Tagged:
    """Add the labels and the quoted text. `msgspec.json.encode` writes the result as JSON."""
    return next(present_all([annotation], [text], [id], ontology))


def present_all(
    annotations: Sequence[Annotation], texts: Sequence[str], ids: Sequence[Id], ontology: Ontology
) -> Iterator[Tagged]:
    shown, place_of = _readers(ontology)
    records = np.frombuffer(b"".join([each.mentions.tobytes() for each in annotations]), MENTION)
    columns = (records[name].tolist() for name in ("start", "end", "concept"))
    places = zip(*columns, _rounded(records["score"]), strict=True)
    weights = iter(_rounded(np.concatenate([[], *(each.weights[: each.tag_count] for each in annotations)])))
    for annotation, text, id in zip(annotations, texts, ids, strict=True):
        concepts = list(map(shown, annotation.concepts))
        mentions = [
            Mention(start, end, text[start:end], key, label, named, score)
            for start, end, concept, score in islice(places, len(annotation.mentions))
            for key, label, named in [concepts[concept]]
        ]
        tags = [
            Tag(key, label, parent, next(weights), vocabulary)
            for key, label, _ in concepts[: annotation.tag_count]
            for parent, vocabulary in [place_of(key)]
        ]
        names = [
            FoundName(start, end, text[start:end], NAME_KINDS[kind], None if place == UNLINKED else concepts[place][0])
            for start, end, kind, place in annotation.names.tolist()
        ]
        yield Tagged(id, annotation.language, tuple(mentions), tuple(tags), annotation.terms, tuple(names))


def _rounded(values: Floats) -> list[float]:
    rounded: list[float] = values.astype(np.float64).round(_DECIMALS).tolist()
    return rounded
