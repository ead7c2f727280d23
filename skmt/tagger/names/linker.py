"""Links names to entities: a linear ranker over `features` chooses, and `strangers` says how far to trust it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ontology.arrays.segments import best_of, groups_of, one_of
from ontology.arrays.types import ConceptNumbers, Features, Floats, Integers, Mask
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates
from skmt.tagger.models import load_model
from skmt.tagger.names.features import activation, closeness, standing, surroundings, unknown_standing
from skmt.tagger.names.nationalities import ADJECTIVE
from skmt.tagger.names.regions import have_regions, outermost
from skmt.tagger.names.strangers import odds_of_stranger, signs_of_strangers
from skmt.tagger.stages import Linking
from skmt.tagger.text.batch import Names, ParsedBatch
from skmt.tagger.text.parts_of_speech import ADJ, DET
from skmt.tagger.text.spelling import CAPITALISED, LOWER, ROLE
from skmt.tagger.text.usage import PERSON, realms_of
from skmt.tagger.text.words import Words

_STRAY_CAPITAL = np.log(0.03)
"""How often an ordinary word has a capital inside a sentence although it names nothing."""
_LOWER_CASE_RIVAL = 1.0
"""The log odds for WordNet's sense of a lower-case word against a layer's, which mostly says the same again."""
_PLAIN = 0.1
"""On the odds of an unknown meaning for "Tuesday", "Swiss" and "Paris, Texas", which Wikipedia hardly links."""


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    """What the ranker makes of the candidates. Strengths are in proportion to probabilities within a match."""

    features: Features
    strengths: Floats
    """These have the shape (candidates,), and the rest (matches,)."""
    of_unknown: Features
    unknown: Floats
    as_word: Floats


class EntityLinker:
    def __init__(self, ontology: Ontology, weights: Mapping[str, float] | None = None) -> None:
        self._ontology = ontology
        self._weights = weights or {name: float(weight) for name, weight in load_model("entity-linking").items()}

    def link(self, candidates: Candidates, nouns: ConceptNumbers, batch: ParsedBatch) -> Linking:
        ranking, owners = self.ranking(candidates, nouns, batch), candidates.owners
        rows, signs = self.doubted(candidates, ranking, batch)
        unknown = ranking.unknown.copy()
        unknown[owners[rows]] = ranking.strengths[rows] * odds_of_stranger(signs)
        totals = np.bincount(owners, ranking.strengths, len(unknown)) + unknown + ranking.as_word
        lenders = _lenders(candidates, batch.words.documents[candidates.matches.firsts][owners])
        evidence = self._weighed(ranking.features)
        return Linking((ranking.strengths / totals[owners])[lenders], ranking.as_word / totals, evidence)

    def ranking(self, candidates: Candidates, nouns: ConceptNumbers, batch: ParsedBatch) -> Ranking:
        ontology, matches, owners, words = self._ontology, candidates.matches, candidates.owners, batch.words
        features = standing(candidates, batch, ontology)
        of_unknown = unknown_standing(candidates, batch, ontology)
        strengths = self._factors(features)
        unknown = self._factors(of_unknown) * np.where(_are_plain(candidates, words, ontology), _PLAIN, 1)
        as_name = np.bincount(owners, strengths, len(matches)) + unknown
        as_word = as_name * np.exp(_odds_of_ordinary(candidates, nouns >= 0, words, batch.names))
        some = np.flatnonzero(nouns >= 0)
        topic = closeness(nouns[some], matches[some], words, batch.contexts, ontology)
        as_word[some] *= np.exp(self._weights["topic"] * topic)

        around = surroundings(candidates, words, batch.contexts, ontology)
        strengths *= self._factors(around)
        so_far = strengths / (np.bincount(owners, strengths, len(matches)) + unknown + as_word)[owners]
        spread = activation(candidates, words.documents[matches.firsts][owners], so_far, ontology)
        return Ranking(features | around | spread, strengths * self._factors(spread), of_unknown, unknown, as_word)

    def doubted(self, candidates: Candidates, ranking: Ranking, batch: ParsedBatch) -> tuple[Integers, Features]:
        """The best candidates that may be some stranger's namesakes, and the signs of that."""
        ontology, matches = self._ontology, candidates.matches
        rows = best_of(ranking.strengths, candidates.owners)
        odds = np.log(ranking.strengths[rows] / ranking.unknown)
        is_lent = (matches.ends - matches.firsts == 1) & (matches.name_lengths > 1)
        doubted = ontology.named[candidates.concepts[rows]] & ~is_lent & ~_are_plain(candidates, batch.words, ontology)
        rows, odds = rows[doubted], odds[doubted]
        return rows, signs_of_strangers(candidates, rows, odds, ranking.features, batch, ontology)

    def _weighed(self, features: Features) -> dict[str, Floats]:
        return {name: self._weights[name] * values for name, values in features.items()}

    def _factors(self, features: Features) -> Floats:
        weights = np.array([self._weights[name] for name in features])
        factors: Floats = np.exp(weights @ np.array(list(features.values()), np.float64))
        return factors


def _are_plain(found: Candidates, words: Words, ontology: Ontology) -> Mask:
    """Shape (matches,): adjectives of nationality, towns with their regions, classes with a capital, and WordNet's
    longer names of things.
    """
    matches = found.matches
    plain: Mask = (matches.name_lengths == ADJECTIVE) | have_regions(matches, words) | ~outermost(matches, words)
    plain |= ~found.any(ontology.named[found.concepts]) & (words.cases[matches.firsts] == CAPITALISED)
    things = (found.concepts < ontology.wordnet_size) & (realms_of(found.concepts, ontology) != PERSON)
    plain |= found.any(things & ontology.named[found.concepts]) & (matches.name_lengths > 1)
    return plain


def _odds_of_ordinary(found: Candidates, has_noun: Mask, words: Words, names: Names) -> Floats:
    """Shape (matches,): the log odds that the words are a common noun, where that is among their senses."""
    matches, firsts = found.matches, found.matches.firsts
    one_word, lower = matches.name_lengths == 1, words.cases[firsts] == LOWER
    # "The Ministry" and "the German Government" have capitals without being names.
    before, inside = words.beside(firsts, matches.ends)[0]
    dignified = inside & one_of(words.pos[before], (DET, ADJ)) | (words.kinds[firsts] & ROLE > 0)
    by_usage = np.log((words.usage.lower[firsts] + 0.3) / (words.usage.capital[firsts] + 0.5))
    as_capitalised_word = by_usage + np.where(names.unsure[firsts] | dignified, 0, _STRAY_CAPITAL)
    odds = np.where(lower, _LOWER_CASE_RIVAL, np.where(one_word, as_capitalised_word, 0))
    return np.where(has_noun, odds, -np.inf)


def _lenders(found: Candidates, documents: Integers) -> Integers:
    """Shape (candidates,): each one itself or, for a short name, the same candidate of its full name."""
    matches = found.matches
    short = ((matches.ends - matches.firsts == 1) & (matches.name_lengths > 1))[found.owners]
    examples, same = groups_of(documents << 32 | found.senses)
    examples[same[~short]] = np.flatnonzero(~short)
    return np.where(short, examples[same], np.arange(len(short)))
