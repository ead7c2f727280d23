"""Apply a user's corrections to what the tagger found."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import structs

from skmt.catalog.attachments.corrections import Correction
from skmt.catalog.attachments.word_forms import Occurrence, occurrences
from skmt.catalog.entities.roster import Roster, is_key
from skmt.tagger.annotation import MENTION, Annotation
from skmt.tagger.coinages import coined_label, is_coined

_NEW_SENSE_WEIGHT = 0.3


class Naming(Protocol):
    """What applying corrections needs to know of the ontology."""

    def canonical(self, concept: str) -> str:
        """The id that the ontology uses for the concept today."""

    def names(self, concept: str) -> Sequence[str]: ...

    def irregular_plurals(self) -> Mapping[str, Sequence[str]]: ...


class NoNaming:
    """For a catalog that is opened without an ontology."""

    def canonical(self, concept: str) -> str:
        return concept

    def names(self, concept: str) -> Sequence[str]:
        return ()

    def irregular_plurals(self) -> Mapping[str, Sequence[str]]:
        return {}


class _Occurrence(NamedTuple):
    start: int
    end: int
    concept: str
    score: float


class _CorrectedAnnotation:
    def __init__(self, annotation: Annotation) -> None:
        self.weights: dict[str, float] = dict(zip(annotation.concepts, annotation.weights.tolist(), strict=True))
        self.tags = set(annotation.tags)
        self.mentions = [
            _Occurrence(start, end, annotation.concepts[concept], score)
            for start, end, concept, score in annotation.mentions.tolist()
        ]

    def add(self, concept: str) -> None:
        self.weights = {concept: 1.0} | {id: weight for id, weight in self.weights.items() if id != concept}
        self.tags.add(concept)

    def remove(self, concept: str) -> None:
        self.weights.pop(concept, None)
        self.tags.discard(concept)
        self.mentions = [mention for mention in self.mentions if mention.concept != concept]

    def covered(self, found: Iterable[Occurrence]) -> dict[Occurrence, list[_Occurrence]]:
        """Those of a quote's occurrences that the user meant, each with the mentions that it holds now."""
        held = {}
        ends = [mention.end for mention in self.mentions]
        for place in found:
            first = last = bisect_left(ends, place.start + 1)
            while last < len(ends) and self.mentions[last].start < place.end:
                last += 1
            overlapping = self.mentions[first:last]
            # "Paris" inside "Paris Hilton" is not the word that the user meant.
            if all(place.start <= mention.start and mention.end <= place.end for mention in overlapping):
                held[place] = overlapping
        return {place: held[place] for place in _same_word(held)}

    def choose_sense(self, concept: str, found: Iterable[Occurrence], coined: Iterable[str]) -> None:
        """The chosen sense takes over the weight, and the place among the tags, of those that it replaces.

        With an empty `concept`, the words mean nothing. `coined` are the tags that only spell those words.
        """
        covered = self.covered(found)
        chosen = [_Occurrence(place.start, place.end, concept, 1.0) for place in covered if concept]
        replaced = {mention for mentions in covered.values() for mention in mentions}
        if not covered:
            return
        self.mentions = sorted([mention for mention in self.mentions if mention not in replaced] + chosen)
        former = {mention.concept for mention in replaced}.union(coined)
        if chosen:
            inherited = [self.weights[id] for id in former | {concept} if id in self.weights]
            self.weights[concept] = max(inherited, default=_NEW_SENSE_WEIGHT)
            if former & self.tags:
                self.tags.add(concept)
        for unmentioned in former - {mention.concept for mention in self.mentions}:
            self.remove(unmentioned)


def _same_word(held: Mapping[Occurrence, list[_Occurrence]]) -> list[Occurrence]:
    """Capitals can make another word of it: correcting "apples" leaves the company alone, and "US" the pronoun."""
    senses = {place: {mention.concept for mention in mentions} for place, mentions in held.items()}
    of_names = {id for place, ids in senses.items() if place.case == "name" for id in ids}
    of_nouns = {id for place, ids in senses.items() if place.case == "lower" for id in ids}

    def is_name(place: Occurrence) -> bool:
        if place.case == "lower" or senses[place] & of_nouns:
            return False
        return place.case == "name" or any(id in of_names or not id.startswith("wn:") for id in senses[place])

    quoted = [place for place in held if place.is_exact]
    kinds, former = set(map(is_name, quoted)), {id for place in quoted for id in senses[place]}
    return [
        place
        for place in held
        if not quoted
        or is_name(place) in kinds
        or senses[place] & former
        or (place.case == "unclear" and not senses[place])
    ]


def _occurrences(quote: str, concept: str, text: str, language: str, naming: Naming) -> Iterable[Occurrence]:
    return occurrences(quote, text, language, naming.names(concept), naming.irregular_plurals())


def count_covered(annotation: Annotation, text: str, quote: str, concept: str, naming: Naming) -> int:
    """In how many places `concept` would become the sense of `quote`."""
    return len(
        _CorrectedAnnotation(annotation).covered(_occurrences(quote, concept, text, annotation.language, naming))
    )


def corrected(annotation: Annotation, text: str, corrections: Iterable[Correction], naming: Naming) -> Annotation:
    draft = _CorrectedAnnotation(annotation)
    for correction in corrections:
        concept = naming.canonical(correction.concept)
        if correction.action == "add":
            draft.add(concept)
        elif correction.action == "remove":
            draft.remove(concept)
        else:
            found = partial(_occurrences, correction.quote, concept, language=annotation.language, naming=naming)
            labels = {id: coined_label(id) for id in draft.tags if is_coined(id)}
            coined = [id for id, label in labels.items() if any(e.end - e.start == len(label) for e in found(label))]
            draft.choose_sense(concept, found(text), coined)
    concepts = sorted(draft.weights, key=lambda id: (id not in draft.tags, -draft.weights[id]))
    places = {id: place for place, id in enumerate(concepts)}
    return replace(
        annotation,
        concepts=tuple(concepts),
        weights=np.array([draft.weights[id] for id in concepts], np.float32),
        tag_count=len(draft.tags),
        mentions=np.array([(start, end, places[id], score) for start, end, id, score in draft.mentions], MENTION),
    )


def corrected_roster(roster: Roster, corrections: Iterable[Correction], naming: Naming) -> Roster:
    """A sense may be an entity's key, which is how a namesake is set apart."""
    groups = list(roster.namings)
    for correction in corrections:
        meant = naming.canonical(correction.concept)
        if correction.action == "remove":
            groups = [each for each in groups if naming.canonical(each.concept or each.key) != meant]
        elif correction.action == "sense":
            change = {"key": meant, "concept": ""} if is_key(meant) else {"concept": meant}
            groups = [
                structs.replace(each, **change) if correction.quote in each.spellings else each for each in groups
            ]
    return structs.replace(roster, namings=tuple(groups))
