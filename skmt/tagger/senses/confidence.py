"""Which chosen senses are sure enough to search by: a logistic model, fitted by `training.tagger.confidence`.

The sense model only compares WordNet's senses. It cannot tell that none of them is meant, as in "python" on a page of
code, a "Wasps" that plays rugby, or "follow suit".
"""

import numpy as np

from ontology.arrays.segments import best_of, groups_of, sums_of
from ontology.arrays.types import Features, Floats, Hashes, Integers, Mask
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates, Matches, Mentions, Scoring
from skmt.tagger.models import fitted_weights, log_odds
from skmt.tagger.senses.domains import domain_shares, leanings
from skmt.tagger.senses.literal_uses import lack_capitals, signs_of_use
from skmt.tagger.senses.noun_classes import classes_of, families_of, fits
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.spelling import CAPITALS
from skmt.tagger.text.traits import LENGTH
from skmt.tagger.text.words import Words

LEAST_CONFIDENCE = 0.7
"""A wrong hit is worse than a missed one, which stays searchable as words. The doubtful that remain rank last."""
_LEAST_IN_A_NOTE = 0.45
"""A sentence or two can give little evidence, and have few other mentions to be found by."""
LEAST_SENSE, _LEAST_NAME = 0.25, 0.4
_OF_THE_SENSE_MODEL, _STRONGEST = ("frequency", "topic", "neighbours", "clue words"), 6
"""A sense that wins by its frequency or by clues in the text is surer than one that wins for want of a better."""

# By lexicographer file. The concrete ones are animals, artifacts, body parts, foods, natural things and substances.
_ANIMAL, _FOOD, _PERSON, _PLANT = 5, 13, 18, 20
_CONCRETE = np.isin(np.arange(256), (_ANIMAL, 6, 8, _FOOD, 17, 19, _PLANT, 27))
_LAST_RANK = 8
_SHORTEST, _LONGEST = 30, 1300
"""Tokens. The model saw hardly any text outside this range, and would doubt every noun of a book."""


def confident_mentions(found: Candidates, scores: Scoring, batch: ParsedBatch, ontology: Ontology) -> Mentions:
    """Each match's likeliest sense, if it is sure enough. A common noun's score is the probability that it is right."""
    best, words = best_of(scores.probabilities, found.owners), batch.words
    concepts = found.concepts[best]
    mentions = Mentions(found.matches, words.documents[found.matches.firsts], concepts, scores.probabilities[best])
    named = ontology.named[concepts]
    marks: Mask = mentions.scores >= np.where(named, _LEAST_NAME, LEAST_SENSE)
    marks &= named | ~lack_capitals(found.matches, ontology.lexicon.cases[found.senses[best]], words)
    # Whoever stands in a mail's header is seldom the famous one of that name, and Hunter is no hunter.
    marks &= ~(batch.letterhead[found.matches.firsts] & (ontology.category[concepts] == _PERSON))
    common = np.flatnonzero(marks & ~named)
    documents = mentions.documents[common]
    shares = domain_shares(batch.contexts.documents).take(documents, axis=0)
    leaning = np.vecdot(shares, leanings(head_words(found.matches[common], words), concepts[common], ontology))
    sureness = fitted_weights("confidence", evidence(found, scores, best[common], batch, ontology), leaning)
    least = np.where(np.bincount(words.documents)[documents] < _SHORTEST, _LEAST_IN_A_NOTE, LEAST_CONFIDENCE)
    mentions.scores[common], marks[common] = sureness, sureness >= least
    return mentions.keep(marks)


def head_words(matches: Matches, words: Words) -> Hashes:
    """The hash of each match's last word, in the singular. A compound's differs, since "pipe" is no "pipe organ"."""
    hashes = words.cache.singular_hashes.values[words.numbers[matches.ends - 1]]
    return hashes + (matches.ends - matches.firsts - 1).astype(np.uint64)


def evidence(found: Candidates, scores: Scoring, rows: Integers, batch: ParsedBatch, ontology: Ontology) -> Features:
    """The model's features for these candidates, which are common nouns, at most one for each match."""
    words, probabilities = batch.words, scores.probabilities
    matches, concepts, senses = found.matches[found.owners[rows]], found.concepts[rows], found.senses[rows]
    documents, numbers = words.documents[matches.firsts], words.numbers[matches.ends - 1]
    agreement, concrete = (
        fits(concepts, matches, words, batch.contexts, ontology),
        _CONCRETE[ontology.category[concepts]],
    )
    examples, same_concept = groups_of(documents << 32 | concepts)
    _, same_family = groups_of(documents[examples] << 32 | families_of(classes_of(concepts[examples], ontology)))
    _, same_word = groups_of(documents << 32 | matches.phrases)
    _, same_use = groups_of(same_word << 32 | concepts)
    uses, of_article = np.bincount(same_use)[same_use], concepts >= ontology.wordnet_size
    lengths, rivals = np.bincount(words.documents)[documents], np.bincount(found.owners)[found.owners[rows]]
    return {
        "odds of the sense": log_odds(probabilities[rows]),
        "odds of its kind": log_odds(_of_same_kind(found, probabilities, rows, ontology)),
        "only sense": rivals == 1,
        "senses": np.log(rivals),
        "from an article": of_article,
        "compound": matches.ends - matches.firsts > 1,
        "abbreviation": (words.cases[matches.firsts] == CAPITALS) & ~words.headline[matches.firsts],
        "rank of the sense": np.log(ontology.lexicon.ranks[senses].clip(1, _LAST_RANK)),
        "uses of the sense": np.log1p(ontology.lexicon.counts[senses]) * ~of_article,
        "share of the word's uses": uses / np.bincount(same_word)[same_word],
        "odds in the whole text": log_odds(sums_of(probabilities[rows], same_use)[same_use] / uses),
        "popularity": ontology.popularity[concepts],
        "weight of the word": np.log1p(words.cache.statistics.values[numbers, LENGTH]),
        "plural": found.plural[rows],
        "concrete": concrete,
        "concrete class fits the topic": agreement["class fits the topic"] * concrete,
        "relatives in the text": np.log(np.bincount(same_family))[same_family][same_concept],
        "length of the text": np.log(lengths.clip(_SHORTEST, _LONGEST)),
        **agreement,
        **{name: scores.of_feature(name)[rows].clip(-_STRONGEST, _STRONGEST) for name in _OF_THE_SENSE_MODEL},
        **signs_of_use(matches, ontology.lexicon.cases[senses], words, batch.names),
    }


def _of_same_kind(found: Candidates, probabilities: Floats, rows: Integers, ontology: Ontology) -> Floats:
    """WordNet splits hairs, so doubt between two senses of one kind, such as two prices, does little harm."""
    kinds = ontology.category[found.concepts]
    kinds[(kinds == _PLANT) | (kinds == _ANIMAL)] = _FOOD  # Wheat and fish are themselves on the plate too.
    chosen = np.zeros(len(found.matches), kinds.dtype)
    chosen[found.owners[rows]] = kinds[rows]
    return sums_of(probabilities * (kinds == chosen[found.owners]), found.owners)[found.owners[rows]]
