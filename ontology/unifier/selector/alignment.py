"""Alignment (3.1.2.2): from each clue to one sense of WordNet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontology.unifier.clues.classes import Classes, Realm
from ontology.unifier.clues.extraction import CATEGORY, DESCRIPTION, IN_PROSE, QUALIFIER, TITLE, Clue
from ontology.unifier.clues.terms import ClueTerm, ClueTerms
from ontology.unifier.selector.link_pool import LinkPool
from ontology.unifier.selector.prediction import Guess

_RANK_STEP, _POOL_WEIGHT, _VECTOR_WEIGHT, _GUESS_WEIGHT = 0.7, 0.4, 9.0, 0.5
_UNLIKELY, _BREADTH_WEIGHT = 0.005, 6.0
_SUITS_A_TITLE, _SUITS_A_FIGURE, _SUITS_A_THING, _SUITS_AN_IDEA = 0.15, 0.15, 0.02, 0.001
_ONE_OR_THE_OTHER = 0.3
_NEVER_A_MODIFIER = ("company", "corporation")
_IMAGINARY = frozenset({"fictional", "fictitious", "mythical", "mythological", "imaginary"})
_NAMED_FOR_THEIR_CLASS = (Realm.PLACE, Realm.STRUCTURE, Realm.GROUP, Realm.EVENT)


@dataclass(frozen=True, slots=True)
class ArticleSubject:
    """What is known of an article's subject before its class is."""

    vector: NDArray[np.float32]
    guess: Guess
    named: bool
    human: bool | None


@dataclass(frozen=True, slots=True)
class Aligned:
    clue: Clue
    term: ClueTerm
    concept: int
    confidence: float = 1.0


class Aligner:
    def __init__(self, classes: Classes, pool: LinkPool) -> None:
        self._classes, self._pool, self._terms = classes, pool, ClueTerms(classes)
        self._physical = classes.number("physical_entity.1")
        self._imagined = {
            Realm.PERSON: classes.number("fictional_character.1"),
            Realm.ORGANISM: classes.number("imaginary_being.1"),
            Realm.PLACE: classes.number("imaginary_place.1"),
        }

    def by_pool(self, clues: Sequence[Clue]) -> list[Aligned]:
        """The paper's method: the sense with the most links in the pool, or else WordNet's first."""
        terms = ((clue, self._terms.in_wordnet(clue.phrase)) for clue in clues)
        return [
            Aligned(clue, term, max(term.senses, key=self._pool.direct.__getitem__)) for clue, term in terms if term
        ]

    def by_context(self, clues: Sequence[Clue], subject: ArticleSubject) -> list[Aligned]:
        """The sense that best fits the pool, the kind of subject and the article's vector."""
        # A description such as "develops and markets drugs" says what the subject does.
        verbal = {clue.source for clue in clues if clue.source == DESCRIPTION and self._starts_with_a_verb(clue)}
        aligned = [each for clue in clues if clue.source not in verbal and (each := self._align(clue, subject))]
        # In "a film and television actor" only the last noun is surely a class; the others must be of its realm.
        realm = self._classes.realm
        last = {(each.clue.source, realm(each.concept)) for each in aligned if each.clue.is_last}
        closed = {source for source, _ in last}
        return [
            each
            for each in aligned
            if (each.clue.source, realm(each.concept)) in last
            or each.term.text in _NEVER_A_MODIFIER
            or (each.clue.source not in closed and (each.term.listed or realm(each.concept) is Realm.PERSON))
        ]

    def _starts_with_a_verb(self, clue: Clue) -> bool:
        word, classes = clue.phrase.words[0], self._classes
        stems = [] if clue.place or not word.islower() or classes.senses(word) else classes.singulars(word)
        return any(map(classes.is_other_than_noun, stems)) and not any(map(classes.senses, stems))

    def _align(self, clue: Clue, subject: ArticleSubject) -> Aligned | None:
        words = clue.phrase.words
        term = self._terms.find(clue.phrase, subject.named, subject.human)
        if not term or (clue.source == CATEGORY and not _is_plural(words[-1].lower(), term)):
            return None
        # A dictator is not to be taken, for want of the harmful sense, for somebody who dictates letters.
        if not term.listed and any(self._classes.ontology.stigmatising[each] for each in term.senses[:2]):
            return None
        concept, confidence = self._sense(term, subject)
        if not self._suits_the_text(clue, term, concept, subject.guess):
            return None
        if subject.named and not self._fits_a_name(clue, term, concept):
            return None
        if subject.named and not subject.human and not _IMAGINARY.isdisjoint(map(str.lower, words)):
            realm = self._classes.realm(concept)
            return Aligned(clue, term, self._imagined[realm]) if realm in self._imagined else None
        # What is filed under "Cities and towns" is only one of the two.
        if clue.source == CATEGORY and (clue.place or not clue.is_last):
            confidence *= _ONE_OR_THE_OTHER
        return Aligned(clue, term, concept, confidence) if self._classes.may_be_given(concept) else None

    def _suits_the_text(self, clue: Clue, term: ClueTerm, concept: int, guess: Guess) -> bool:
        """An article on a navy is not about a weapon, though it says "arm". Ideas are harder to tell apart."""
        share = guess.categories[self._classes.category(concept)]
        if clue.source == TITLE:  # A box office bomb is no bomb.
            return share >= _SUITS_A_TITLE
        if term.listed or clue.source not in IN_PROSE:
            return True
        if self._physical not in self._classes.above(concept):
            return share >= _SUITS_AN_IDEA
        # A "tool" or a "plane" is often a figure of speech, and then WordNet has that sense too.
        is_figure = any(self._physical not in self._classes.above(each) for each in term.senses)
        return share >= (
            _SUITS_A_FIGURE if is_figure and not self._classes.has_individuals(concept) else _SUITS_A_THING
        )

    def _fits_a_name(self, clue: Clue, term: ClueTerm, concept: int) -> bool:
        realm = self._classes.realm(concept)
        if clue.source == TITLE:  # The Aral Sea is a sea, but Stephen King is no king, nor Bain Capital a capital.
            is_named_so = realm in _NAMED_FOR_THEIR_CLASS and term.text != "capital"
            return is_named_so and self._classes.has_individuals(concept)
        if not clue.is_last and clue.place + len(clue.phrase.words) == 1 and clue.phrase.words[0].istitle():
            return term.listed or realm is Realm.PERSON  # "An Emmy and Peabody winning series"
        if clue.source == QUALIFIER:  # It may be a field, as in "John Smith (ice hockey)".
            return term.listed or self._classes.has_individuals(concept)
        return term.listed or realm is not Realm.IDEA

    def _sense(self, term: ClueTerm, subject: ArticleSubject) -> tuple[int, float]:
        """The likeliest sense, and its probability."""
        if len(term.senses) == 1:
            return term.senses[0], 1.0
        scores = [self._score(term, rank, sense, subject) for rank, sense in enumerate(term.senses)]
        best = max(scores)
        return term.senses[scores.index(best)], 1 / sum(math.exp(score - best) for score in scores)

    def _score(self, term: ClueTerm, rank: int, sense: int, subject: ArticleSubject) -> float:
        likeness = float(self._classes.vector(sense) @ subject.vector)
        prior = _GUESS_WEIGHT * math.log(subject.guess.categories[self._classes.category(sense)] + _UNLIKELY)
        prior -= _RANK_STEP * math.sqrt(2 * rank)
        if not term.listed:
            # A sense with many kinds is the likelier one in a definition.
            prior -= _BREADTH_WEIGHT * float(self._classes.ontology.information_content[sense])
        if subject.named:
            likeness = max(likeness, self._pool.likeness(sense, subject.vector))
        if subject.named and not term.listed:
            links = math.log1p(self._pool.below[sense]) + math.log1p(self._pool.direct[sense])
            prior += _POOL_WEIGHT * links + self._classes.has_individuals(sense)
        return _VECTOR_WEIGHT * likeness + prior


def _is_plural(word: str, term: ClueTerm) -> bool:
    return word in ("series", "aircraft", "software") or not term.text.endswith(word)
