"""The default way to choose senses: first which common noun a phrase would be, then whether it is a name instead."""

from collections.abc import Mapping

import numpy as np

from ontology.store.ontology import Ontology
from ontology.store.tables import Array
from skmt.tagger.candidates import Candidates, Scores
from skmt.tagger.capitals import Capitals
from skmt.tagger.contexts import Contexts
from skmt.tagger.linking import MainNames, activation, closeness, standing, surroundings, unknown_standing
from skmt.tagger.models import load_model
from skmt.tagger.segments import best_of, softmax
from skmt.tagger.senses import SenseModel
from skmt.tagger.speech import ADJ, DET
from skmt.tagger.spelling import CAPITALISED, CAPITALS, LOWER, ROLE, TITLE
from skmt.tagger.usage import PERSON, realms_of
from skmt.tagger.words import Words

SURE = 0.5
"""The probability from which a name counts as context for the others."""

_LEAST_SENSE, _LEAST_KIND, _LEAST_NAME = 0.25, 0.65, 0.4
"""The least probability of a sense, of all the senses of its kind, and of a name's meaning."""
_LEAST_ANIMAL = 0.75
"""Animals lend their names to people and devices more than other kinds do: "giant", "mule", "bug"."""
_ANIMAL, _FOOD, _PLANT = 5, 13, 20
_STRAY_CAPITAL = np.log(0.03)
"""How often an ordinary word has a capital inside a sentence although it names nothing."""
# Set by reading the tagger's output on news and web pages.
_UNKNOWN_CLASS, _UNKNOWN_FIRST_NAME, _UNKNOWN_SURNAME = 0.1, 12.0, 3.0
_UNKNOWN_NAMESAKE, _UNKNOWN_ACRONYM = 3.0, 10.0
_COMMON_SURNAME = 25
_LOWER_CASE_RIVAL = 1.0
"""The log odds for WordNet's sense of a lower-case word against a layer's, which mostly says the same again."""


class Ranker:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._senses = ontology, SenseModel(load_model("word-senses"), ontology.lexicon)
        self._main_names = MainNames(ontology)
        self._weights = {name: float(weight) for name, weight in load_model("entity-linking").items()}

    def scores(self, found: Candidates, words: Words, capitals: Capitals, contexts: Contexts) -> Scores:
        lexicon, owners = self._ontology.lexicon, found.owners
        common = (lexicon.cases[found.senses] == LOWER) & (lexicon.ranks[found.senses] > 0)
        probabilities, features = np.ones(len(owners)), dict[str, Array]()

        def record(rows: Array, values: Mapping[str, Array]) -> None:
            for name, column in values.items():
                features.setdefault(name.partition(":")[0], np.zeros(len(owners), np.float32))[rows] += column

        ambiguous = common & (np.bincount(owners, common) > 1)[owners]
        nouns = found.keep(ambiguous)
        evidence = self._senses.features(words, contexts, nouns)
        probabilities[ambiguous] = softmax(np.sum(list(evidence.values()), axis=0), nouns.owners)
        record(np.flatnonzero(ambiguous), evidence)

        rivals = common & found.any(~common)[owners]
        rows = np.flatnonzero(rivals)[best_of(probabilities[rivals], found.keep(rivals).owners)]
        noun_of = np.full(len(found.matches), -1)
        noun_of[owners[rows]] = found.concepts[rows]
        names, named = found.keep(~common), np.flatnonzero(found.any(~common))
        probabilities[~common], as_noun, evidence = self._link(names, noun_of[named], words, capitals, contexts)
        record(np.flatnonzero(~common), evidence)
        shares = as_noun[np.searchsorted(named, owners[rivals])]
        probabilities[rivals] *= shares
        record(np.flatnonzero(rivals), {"letter case": np.log(shares + 1e-9)})
        return Scores(probabilities, features)

    def _link(
        self, names: Candidates, nouns: Array, words: Words, capitals: Capitals, contexts: Contexts
    ) -> tuple[Array, Array, dict[str, Array]]:
        """The probability of each candidate and of each match's common noun (`nouns`, or -1), and the evidence."""
        ontology, matches, owners = self._ontology, names.matches, names.owners
        evidence = self._weighed(standing(names, self._main_names(names), words, ontology))
        unknown = np.exp(sum(self._weighed(unknown_standing(names, words, capitals, ontology)).values()))
        unknown *= _beyond_wikipedia(names, words, capitals, ontology)
        as_name = np.bincount(owners, np.exp(sum(evidence.values())), len(matches)) + unknown
        as_word = as_name * np.exp(_odds_of_ordinary(names, nouns >= 0, words, capitals, ontology))
        some = np.flatnonzero(nouns >= 0)
        as_word[some] *= np.exp(
            self._weights["topic"] * closeness(nouns[some], matches[some], words, contexts, ontology)
        )

        def shares() -> tuple[Array, Array]:
            strengths = np.exp(sum(evidence.values()))
            totals = np.bincount(owners, strengths, len(matches)) + unknown + as_word
            return strengths / totals[owners], as_word / totals

        evidence |= self._weighed(surroundings(names, words, capitals, contexts, ontology))
        documents = words.documents[matches.firsts][owners]
        evidence |= self._weighed(activation(names, documents, shares()[0] > SURE, ontology))
        return *shares(), evidence

    def _weighed(self, features: Mapping[str, Array]) -> dict[str, Array]:
        return {name: self._weights[name] * values for name, values in features.items()}


def trusted(found: Candidates, probabilities: Array, best: Array, ontology: Ontology) -> Array:
    """Mark the best senses that are sure enough to search by.

    WordNet splits hairs, so doubt between two senses of one kind, such as two prices, does little harm.
    """
    categories = ontology.category[found.concepts]
    categories[categories == _PLANT] = _FOOD  # Wheat is both.
    alike = np.bincount(found.owners, probabilities * (categories == categories[best][found.owners]))
    named = ontology.named[found.concepts[best]]
    # A fish is a fish on the plate too.
    edible = np.bincount(found.owners, probabilities * (categories == _FOOD))
    doubtful_animal = (categories[best] == _ANIMAL) & (alike + edible < _LEAST_ANIMAL)
    marks: Array = np.where(named, probabilities[best] >= _LEAST_NAME, (alike >= _LEAST_KIND) & ~doubtful_animal)
    return marks & (probabilities[best] >= _LEAST_SENSE)


def _beyond_wikipedia(names: Candidates, words: Words, capitals: Capitals, ontology: Ontology) -> Array:
    """Shape (matches,): a factor on the odds of an unknown meaning, for what Wikipedia's links cannot show.

    Nobody links "Tuesday", nor the "David", "Mr. Cook" and ticker symbols of letters and local news.
    """
    firsts, named = names.matches.firsts, ontology.named[names.concepts]
    single, (before, inside) = names.matches.name_lengths == 1, words.beside(firsts, names.matches.ends)[0]
    only_people = ~names.any(named & (realms_of(names.concepts, ontology) != PERSON))
    titled = inside & (words.kinds[before] & TITLE > 0)
    lasts, obscure = names.matches.ends - 1, ~names.any(~named | (ontology.lexicon.anchors[names.senses] >= 3))
    factors: Array = np.select(
        [
            names.any(ontology.lexicon.own[names.senses] > 0),
            ~names.any(named) & (words.cases[firsts] == CAPITALISED),
            single & (capitals.usage.given[firsts] | titled) & only_people,
            single & only_people,
            only_people & capitals.usage.given[firsts] & (capitals.usage.capital[lasts] > _COMMON_SURNAME),
            single & (words.cases[firsts] == CAPITALS) & ~words.headline[firsts] & obscure,
        ],
        [0, _UNKNOWN_CLASS, _UNKNOWN_FIRST_NAME, _UNKNOWN_SURNAME, _UNKNOWN_NAMESAKE, _UNKNOWN_ACRONYM],
        1.0,
    )
    return factors


def _odds_of_ordinary(
    names: Candidates, has_noun: Array, words: Words, capitals: Capitals, ontology: Ontology
) -> Array:
    """Shape (matches,): the log odds that the words are ordinary ones and no name, going by how they are written."""
    matches, kinds = names.matches, words.kinds
    firsts, (before, inside) = matches.firsts, words.beside(matches.firsts, matches.ends)[0]
    single, lower = matches.name_lengths == 1, words.cases[firsts] == LOWER
    # "The Ministry", "the German Government" and "President Obama" have capitals without being names.
    dignified = inside & ((words.speech[before] == DET) | (words.speech[before] == ADJ)) | (kinds[firsts] & ROLE > 0)
    free = capitals.unsure[firsts] | (dignified & has_noun)
    odds = np.where(single, np.where(free, 0, _STRAY_CAPITAL) - capitals.odds[firsts], 0)
    odds = np.where(lower, _LOWER_CASE_RIVAL, odds)
    a_name = names.any(ontology.lexicon.cases[names.senses] != LOWER)
    own = names.any(ontology.lexicon.own[names.senses] > 0)
    possible: Array = np.where(has_noun | (single & ~lower & a_name & ~own), odds, -np.inf)
    return possible
