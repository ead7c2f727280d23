"""Significant terms: a document's most telling noun phrases, as written, whether or not the ontology knows them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ontology.arrays.segments import groups_of, highest_of, places_in, places_within
from ontology.arrays.tables import spans
from ontology.arrays.types import Features, Floats, Integers, Mask, TokenIds
from skmt.tagger.keyphrases.foreign_phrases import foreign_phrases
from skmt.tagger.keyphrases.noun_phrases import noun_phrases
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.selection import best_first, frequent_enough, leading, shortlist_size
from skmt.tagger.matches import Mentions
from skmt.tagger.models import fitted_weights
from skmt.tagger.options import Options
from skmt.tagger.text.foreign_words import without_elision
from skmt.tagger.text.spelling import CAPITALS
from skmt.tagger.text.traits import EMPTY, MEASURE, PLURAL, UNREADABLE

_REPEATED, _PASSING_NAME = 0.3, -1.0
"""The longer a text, the more its subjects recur, and the more people it quotes or thanks just once."""
_FOREIGN_WORD = 1.5
"""Other languages make compounds, and their phrases are found less often."""


@dataclass(frozen=True, slots=True, eq=False)
class Phrases:
    """Each distinct phrase of each document, with the tokens where it is best quoted. The shapes are (phrases,)."""

    documents: Integers
    firsts: TokenIds
    ends: TokenIds
    counts: Integers
    features: Features
    rows: Integers
    """Shape (occurrences,): each one's phrase."""


@dataclass(frozen=True, slots=True, eq=False)
class Terms:
    written: list[tuple[str, ...]]
    """Each document's, best first."""
    weights: Floats
    """Shape (tokens,), like the next: the weight of the noun phrase that the token is in, or 0."""
    lengths: Integers
    """How many tokens that phrase has."""
    phrases: Phrases
    phrase_weights: Floats
    shortlist: Integers
    """Rows of those two: each document's best, and then the others of its title."""


def significant_terms(salience: Salience, mentions: Mentions, options: Options) -> Terms:
    languages, foreign = salience.languages, salience.foreign
    firsts, ends = occurrences(salience, mentions)
    found = distinct_phrases(salience, firsts, ends)
    in_title = found.features["title"] > 0
    features = found.features | {"title": in_title & options.privilege}
    weights = fitted_weights("terms", features, _corrections(features, foreign[found.documents]))
    order = best_first(found.documents, weights, found.firsts)
    order = order[frequent_enough(found.documents, found.counts, in_title, options)[order]]
    places = places_within(found.documents[order])
    rows, shortlist = order[places < shortlist_size(options)], order[(places < options.top + 2) | in_title[order]]
    rows = rows[~repeats(salience, found.firsts[rows], found.ends[rows])]
    rows = leading(rows, found.documents, options.top)

    written = salience.words.written(found.firsts[rows], found.ends[rows])
    for place in np.flatnonzero(foreign[found.documents[rows]]).tolist():
        written[place] = without_elision(written[place], languages[found.documents[rows[place]]])
    edges = np.searchsorted(found.documents[rows], np.arange(len(languages) + 1)).tolist()
    lengths, size = ends - firsts, len(salience.keys)
    by_document = [tuple(written[start:end]) for start, end in pairwise(edges)]
    terms = Terms(by_document, np.zeros(size), np.zeros(size, np.int64), found, weights, shortlist)
    tokens = spans(firsts, lengths)
    terms.weights[tokens], terms.lengths[tokens] = weights[found.rows].repeat(lengths), lengths.repeat(lengths)
    return terms


def _corrections(features: Features, foreign: Mask) -> Floats:
    """Log odds for what the model's examples, which are short and in English, could not teach it."""
    bonus: Floats = features["text length"].astype(float, copy=False) * (
        _REPEATED * features["frequency"] + _PASSING_NAME * ((features["name once"] > 0) & ~foreign)
    )
    bonus += _FOREIGN_WORD * (foreign & (features["one word"] > 0))
    return bonus


def occurrences(salience: Salience, mentions: Mentions) -> tuple[TokenIds, TokenIds]:
    """The first token and the end of every phrase that could be a term. Each document's are in text order."""
    words, foreign = salience.words, salience.foreign
    firsts, ends = noun_phrases(salience, mentions.matches)
    kept = (ends - firsts > 1) | (salience.roles[firsts] & (EMPTY | MEASURE) == 0)
    kept &= (words.ends[ends - 1] - words.starts[firsts] > 2) | (words.cases[firsts] == CAPITALS)
    kept &= (salience.roles[firsts] & MEASURE == 0) | (salience.roles[ends - 1] & (MEASURE | UNREADABLE) == 0)
    kept &= ~foreign[words.documents[firsts]] & ~salience.letterhead[firsts]
    if not foreign.any():
        return firsts[kept], ends[kept]
    other_firsts, other_ends = foreign_phrases(salience)
    return np.append(firsts[kept], other_firsts), np.append(ends[kept], other_ends)


def distinct_phrases(salience: Salience, firsts: TokenIds, ends: TokenIds) -> Phrases:
    words, keys = salience.words, salience.phrase_keys(firsts, ends)
    examples, groups = groups_of(keys)
    size, counts = len(examples), np.bincount(groups)
    # "Oil spill" is also said in "huge oil spill" and in "oil spill victims".
    long = np.flatnonzero(ends - firsts > 2)
    parts = salience.phrase_keys(np.append(firsts[long] + 1, firsts[long]), np.append(ends[long], ends[long] - 1))
    nested = np.bincount(places_in(keys[examples], parts) + 1, minlength=size + 1)[1:]
    counts += nested
    features = salience.of_places(firsts[examples], highest_of(firsts, groups, size), counts)

    # The first place where its capitals are the phrase's own.
    merits = (2 * ~words.headline[firsts] + ~words.opening[firsts] + 1) * len(firsts) - 1 - np.arange(len(firsts))
    quoted = len(firsts) - 1 - highest_of(merits, groups, size) % max(len(firsts), 1)
    firsts, ends = firsts[quoted], ends[quoted]
    lengths, lasts = ends - firsts, ends - 1
    features |= salience.of_wording(firsts, ends) | {
        "one word": lengths == 1,
        "long": np.maximum(lengths - 3, 0),
        "headline": words.headline[firsts] & (lengths > 1),
        "name": salience.names.proper[lasts],
        "plural modifier": (salience.roles[lasts - 1] & PLURAL > 0) & (lengths > 1) & ~salience.names.proper[lasts],
        "empty head": salience.roles[lasts] & EMPTY > 0,
    }
    features["name once"] = salience.names.proper[lasts] & (counts == 1)
    return Phrases(words.documents[firsts], firsts, ends, counts, features, groups)


def repeats(salience: Salience, firsts: TokenIds, ends: TokenIds) -> Mask:
    """Of distinct phrases, best first, mark those that say little more or less than another."""
    lengths, keys = ends - firsts, salience.phrase_keys(firsts, ends)
    # Every shorter range of tokens that starts or ends where a phrase does.
    wholes, cuts = np.repeat(np.arange(len(keys)), lengths - 1), spans(firsts + 1, lengths - 1)
    pieces = salience.phrase_keys(np.append(firsts[wholes], cuts), np.append(cuts, ends[wholes]))
    by_key = np.argsort(keys)
    places = places_in(keys[by_key], pieces)
    found = np.flatnonzero(places >= 0)
    wholes, parts, same_head = np.tile(wholes, 2)[found], by_key[places[found]], found >= len(cuts)

    marks = np.zeros(len(keys), bool)
    in_name = salience.names.proper[ends[wholes] - 1] | salience.words.headline[firsts[parts]]
    marks[parts[(wholes < parts) & (same_head | (lengths[parts] == 1) | in_name)]] = True
    marks[wholes[(parts < wholes) & (lengths[parts] > 1) & ~marks[parts]]] = True
    return marks
