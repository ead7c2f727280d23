"""Alignment (3.1.2.2): from a phrase to the longest term that WordNet has, and from the term to one sense."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ontology.unifier.classes import Classes, Realm
from ontology.unifier.definition import Phrase
from ontology.unifier.extraction import CATEGORY, QUALIFIER, TITLE, Clue
from ontology.unifier.link_pool import LinkPool

_LONGEST_TERM = 4
_RANK_STEP = 0.7
_POOL_WEIGHT = 0.4
_VECTOR_WEIGHT = 9.0
_IMAGINARY = frozenset({"fictional", "fictitious", "mythical", "mythological", "imaginary"})
_NOT_QUITE = frozenset({"vice", "deputy", "assistant", "lieutenant", "anti", "proposed", "planned", "shadow"})


@dataclass(frozen=True, slots=True)
class Subject:
    """What is known of an article's subject before its class is."""

    vector: NDArray[np.float32]
    named: bool
    human: bool | None


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    senses: tuple[int, ...]
    listed: bool
    """Its senses come from the table of class senses."""


@dataclass(frozen=True, slots=True)
class Aligned:
    clue: Clue
    term: Term
    concept: int
    confidence: float = 1.0


class Aligner:
    def __init__(self, classes: Classes, pool: LinkPool) -> None:
        self._classes, self._pool = classes, pool
        self._term = lru_cache(200_000)(self._find_term)
        self._places = {"<country>": classes.numbers("country.2"), "<state>": classes.numbers("american_state.1")}
        self._imagined = {
            Realm.PERSON: classes.number("fictional_character.1"),
            Realm.ORGANISM: classes.number("imaginary_being.1"),
            Realm.PLACE: classes.number("imaginary_place.1"),
        }

    def by_pool(self, clues: Sequence[Clue]) -> list[Aligned]:
        """The paper's method: the sense with the most links in the pool, or else WordNet's first."""
        aligned = []
        for clue in clues:
            for text in self._forms(clue.phrase.words):
                if senses := self._classes.senses(text):
                    sense = max(senses, key=self._pool.direct.__getitem__)
                    aligned.append(Aligned(clue, Term(text, senses, False), sense))
                    break
        return aligned

    def by_context(self, clues: Sequence[Clue], subject: Subject) -> list[Aligned]:
        """The sense that best fits the pool, the kind of subject and the article's vector."""
        aligned = [each for clue in clues if (each := self._align(clue, subject))]
        # In "a film and television actor" only the last noun is surely a class; the others must be of its realm.
        realm = self._classes.realm
        last = {(each.clue.source, realm(each.concept)) for each in aligned if each.clue.is_last}
        closed = {source for source, _ in last}
        return [
            each
            for each in aligned
            if (each.clue.source, realm(each.concept)) in last
            or (each.clue.source not in closed and (each.term.listed or realm(each.concept) is Realm.PERSON))
        ]

    def _align(self, clue: Clue, subject: Subject) -> Aligned | None:
        words = clue.phrase.words
        term = self._term(Phrase(words[-_LONGEST_TERM - 1 :], clue.phrase.complement), subject.named, subject.human)
        if not term or (clue.source == CATEGORY and not _is_plural(words[-1].lower(), term)):
            return None
        scores = [self._score(term, rank, sense, subject) for rank, sense in enumerate(term.senses)]
        best = max(scores)
        concept = term.senses[scores.index(best)]
        confidence = 1 / sum(math.exp(score - best) for score in scores)
        realm = self._classes.realm(concept)
        if subject.named and not self._fits_a_name(clue, term, concept):
            return None
        if subject.named and not subject.human and not _IMAGINARY.isdisjoint(map(str.lower, words)):
            return Aligned(clue, term, self._imagined[realm]) if realm in self._imagined else None
        return Aligned(clue, term, concept, confidence) if self._classes.may_be_given(concept, subject.named) else None

    def _fits_a_name(self, clue: Clue, term: Term, concept: int) -> bool:
        realm = self._classes.realm(concept)
        if clue.source == TITLE:  # Lake Chad is a lake, but Stephen King is no king.
            return realm in (Realm.PLACE, Realm.STRUCTURE, Realm.GROUP, Realm.EVENT) and self._classes.has_individuals(
                concept
            )
        if clue.source == QUALIFIER:  # It may be a field, as in "John Smith (ice hockey)".
            return term.listed or self._classes.has_individuals(concept)
        return term.listed or realm is not Realm.IDEA

    def _score(self, term: Term, rank: int, sense: int, subject: Subject) -> float:
        if len(term.senses) == 1:
            return 0.0
        score = _VECTOR_WEIGHT * float(self._classes.vector(sense) @ subject.vector) - _RANK_STEP * math.sqrt(2 * rank)
        if subject.named and not term.listed:
            score += _POOL_WEIGHT * math.log1p(self._pool.below[sense]) + self._classes.has_individuals(sense)
            score += _POOL_WEIGHT * math.log1p(self._pool.direct[sense])
        return score

    def _find_term(self, phrase: Phrase, named: bool, human: bool | None) -> Term | None:
        tables = (self._classes.named_senses, self._classes.general_senses)[not named :]
        for text in self._forms(phrase.words):
            for key in self._keys(text, phrase.complement):
                listed = next((table[key] for table in tables if key in table), None)
                if listed == ():
                    return None
                senses = self._possible(listed or (), human)
                if senses or (senses := self._possible(self._classes.senses(key), human)):
                    before = phrase.words[: -len(text.split())]
                    is_other = bool(before) and before[-1].lower() in _NOT_QUITE
                    return None if is_other else Term(text, senses, bool(listed) and senses[0] in (listed or ()))
        return None

    def _possible(self, senses: tuple[int, ...], human: bool | None) -> tuple[int, ...]:
        classes = self._classes
        if human:
            return tuple(each for each in senses if classes.realm(each) is Realm.PERSON)
        return tuple(each for each in senses if human is None or classes.person not in classes.above(each))

    def _forms(self, words: tuple[str, ...]) -> list[str]:
        """Ever shorter endings of the phrase, each in the singular and as it stands."""
        forms = []
        for start in range(max(0, len(words) - _LONGEST_TERM), len(words)):
            text = " ".join(words[start:]).lower()
            forms += [*self._classes.singulars(text), text]
        return forms

    def _keys(self, text: str, complement: str) -> list[str]:
        if not complement:
            return [text]
        ontology = self._classes.ontology
        entities = [each for each in ontology.lexicon.senses_of(complement) if ontology.named[each]][:1]
        places = (
            key for key, roots in self._places.items() for each in entities if self._classes.is_under(each, roots)
        )
        of = f"{text} of"
        return [f"{of} the {complement.lower()}", f"{of} {complement.lower()}", f"{of} {next(places, '<other>')}", text]


def _is_plural(word: str, term: Term) -> bool:
    return word in ("series", "aircraft", "software") or not term.text.endswith(word)
