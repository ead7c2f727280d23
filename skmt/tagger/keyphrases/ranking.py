"""One ranking of a document's likeliest tags: its concepts, and the terms and names that the ontology lacks.

A small network, fitted by `training.tagger.tags`, gives each the probability of being right and telling.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ontology.arrays.hashing import word_hash
from ontology.arrays.segments import among, counts_between, places_within, shares_of_highest, sums_of
from ontology.arrays.tables import spans
from ontology.arrays.types import Features, Floats, Integers, Numbers, TokenIds, Vectors
from ontology.store.lexicon import Lexicon
from ontology.text.vectors import unit_rows
from skmt.tagger.annotation import NAME_KINDS
from skmt.tagger.coinages import coined_id
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.terms import Terms
from skmt.tagger.keyphrases.word_use import use_of_words
from skmt.tagger.matches import Mentions
from skmt.tagger.models import log_odds
from skmt.tagger.senses.domains import domain_shares
from skmt.tagger.text.sentences import NOTHING
from skmt.tagger.text.spelling import CAPITALISED, CAPITALS, LOWER
from skmt.tagger.text.traits import EMPTY, GERUND, NOUN_SHARE, PAST, PLURAL, RARITY
from skmt.tagger.text.words import BODY

_SHARED = (
    "frequency", "text length", "lateness", "spread",
    "closeness", "substance", "rarity", "burstiness", "word frequency",
)  # fmt: skip
_OF_CONCEPTS = ("named", "from an article", "sureness", "popularity", "best term", "whole term", "person")
_RELATIVE = ("frequency", "closeness", "word frequency")
_ECHOED = 3
"""A phrase of the title that recurs no later than so many times its words into the text is only the title again."""
_ANGLE = np.uint64(word_hash("<"))
_DIMENSIONS = 16
"""Of the last word's vector, which tells "pipeline" from "approach"."""


@dataclass(frozen=True, slots=True, eq=False)
class Shortlist:
    """Concepts or phrases, by document and then best first. The arrays have the shape (rows,)."""

    firsts: TokenIds
    ends: TokenIds
    weights: Floats
    """By the simpler model that chose them."""
    features: Features


def unknown_terms(salience: Salience, mentions: Mentions, terms: Terms) -> Integers:
    """Those of the shortlisted phrases that are English, and that are nowhere a mention."""
    rows, phrases = terms.shortlist, terms.phrases
    known = salience.phrase_keys(mentions.matches.firsts, mentions.matches.ends)
    is_known = among(salience.phrase_keys(phrases.firsts[rows], phrases.ends[rows]), known)
    rows = rows[~is_known & ~salience.foreign[phrases.documents[rows]]]
    words, firsts = salience.words, phrases.firsts[rows]
    # A line in capitals does not show where its phrases end, and "-m pip" and <ACME> are no phrases.
    shouted = words.headline[firsts] & (words.cases[firsts] == CAPITALS)
    letter = (words.lengths[firsts] == 1) & (words.cases[firsts] == LOWER) & (words.gaps[firsts] == NOTHING)
    bracketed = (words.hashes(np.maximum(firsts - 1, 0)) == _ANGLE) & words.continues[firsts]
    return rows.compress(~(shouted | letter | bracketed))


def evidence_of_tags(salience: Salience, concepts: Shortlist, phrases: Shortlist) -> Vectors:
    """Shape (rows, features): the concepts, then the phrases."""
    words, names, both = salience.words, salience.names, (concepts, phrases)
    firsts, ends = np.append(concepts.firsts, phrases.firsts), np.append(concepts.ends, phrases.ends)
    lasts, lengths, documents = ends - 1, ends - firsts, words.documents[firsts]
    is_phrase, weights = np.arange(len(firsts)) >= len(concepts.firsts), np.append(concepts.weights, phrases.weights)
    tokens, owners = spans(firsts, lengths), np.repeat(np.arange(len(firsts)), lengths)
    heading = words.content[words.fields[words.content] != BODY]
    in_heading = np.bincount(salience.rows[heading], minlength=len(salience.counts)) > 0
    title_sizes = np.bincount(words.documents[heading], minlength=len(words.bodies))[documents]
    titled = sums_of(in_heading[salience.rows[tokens]], owners, len(firsts))
    kinds = np.zeros(len(words.numbers), np.int8)
    kinds[names.ends - 1] = names.kinds + 1
    shared = {name: np.append(concepts.features[name], phrases.features[name]) for name in _SHARED}
    statistics = words.cache.statistics.values[words.numbers[lasts]]
    uses = salience.counts[salience.rows]
    # The first line is often the title again.
    first_lines = words.sentences.take(salience.openings[words.documents[words.content]], mode="clip")
    running = words.content[(words.sentences[words.content] > first_lines) & ~words.headline[words.content]]
    later = np.bincount(salience.rows[running], minlength=len(salience.counts))
    extents = np.maximum(shared["spread"], 0) * salience.sizes[documents]
    columns = [
        *shared.values(),
        *(np.append(concepts.features[name], np.zeros(len(phrases.firsts))) for name in _OF_CONCEPTS),
        *(shares_of_highest(np.maximum(shared[name], 0), documents) for name in _RELATIVE),
        *(kinds[lasts] == kind + 1 for kind in range(len(NAME_KINDS))),
        *(salience.roles[lasts] & role > 0 for role in (EMPTY, PLURAL, GERUND)),
        *domain_shares(salience.vectors)[documents].T[1:],
        is_phrase,
        log_odds(weights) * ~is_phrase,
        np.log(weights) * is_phrase,
        shares_of_highest(weights, 2 * documents + is_phrase),
        np.log1p(np.concatenate([places_within(words.documents[each.firsts]) for each in both])),
        lengths == 1,
        np.maximum(lengths - 2, 0),
        words.fields[firsts] != BODY,
        titled / lengths,
        titled / (title_sizes + 1),
        title_sizes > 0,
        shared["frequency"] == 0,
        shared["frequency"] * is_phrase,
        np.log(uses[firsts]),
        np.log(uses[lasts]),
        names.proper[lasts],
        words.headline[firsts],
        words.cases[lasts] == CAPITALS,
        (words.cases[lasts] == CAPITALS) & ~is_phrase & ~words.headline[lasts] & (kinds[lasts] <= 1),
        np.log1p(np.minimum(later[salience.rows[firsts]], later[salience.rows[lasts]])),
        ~words.nouns[firsts],
        salience.roles[firsts] & (PAST | GERUND) > 0,
        statistics[:, RARITY],
        statistics[:, NOUN_SHARE],
        np.log(np.minimum(words.lengths[lasts], _DIMENSIONS)),
        np.log1p(extents),
        is_phrase & (titled == lengths) & (extents <= _ECHOED * title_sizes),
        *use_of_words(salience, firsts, ends).values(),
    ]
    meanings = unit_rows(words.vectors(lasts, _DIMENSIONS))
    return np.hstack([np.array(columns, np.float32).T, meanings])


def tellingness(evidence: Vectors, model: Mapping[str, Numbers]) -> Floats:
    hidden = np.maximum(evidence @ model["hidden"] + model["hidden.constants"], 0)
    # Rounded, since the last bits of a matrix product depend on the other rows.
    odds = (np.vecdot(hidden, model["output"]) + model["output.constant"]).astype(float).round(3)
    probabilities: Floats = 1 / (1 + np.exp(-odds))
    return probabilities


def coined_ids(salience: Salience, firsts: TokenIds, ends: TokenIds, lexicon: Lexicon) -> list[str]:
    """Spelled alike wherever the term stands: in the singular, and with only the capitals that are its own."""
    words, lasts = salience.words, ends - 1
    tokens = spans(firsts, ends - firsts)
    cases, usage = words.cases[tokens], words.usage
    by_place = (words.headline | words.opening | ~salience.names.inside)[tokens] & (cases != LOWER)
    is_word = (usage.lower[tokens] > usage.capital[tokens]) & ((cases == CAPITALISED) | words.headline[tokens])
    lowered = np.zeros(len(words.numbers), bool)
    lowered[tokens] = by_place & is_word & ~(salience.names.inside & ~words.headline)[tokens]
    # "Physics" and "synthesis" only look like plurals.
    singulars = words.cache.singular_hashes.values[words.numbers[lasts]]
    plural = (lexicon.lookup(singulars) >= 0) & (lexicon.lookup(words.hashes(lasts)) < 0)
    plural &= lowered[lasts] | (words.cases[lasts] == LOWER)
    labels = words.written(firsts, ends)
    for row in np.flatnonzero((counts_between(lowered, firsts, ends) > 0) | plural).tolist():
        parts, position = [], words.starts[firsts[row]]
        for token in range(firsts[row], ends[row]):
            word = words.text[words.starts[token] : words.ends[token]]
            if plural[row] and token == lasts[row]:
                word = words.cache.singulars[words.numbers[token]]
            parts += [words.text[position : words.starts[token]], word.lower() if lowered[token] else word]
            position = words.ends[token]
        labels[row] = " ".join("".join(parts).split())
    return list(map(coined_id, labels))
