"""Whether a name means a stranger rather than its known bearer: "Mr Cash" in a letter is no singer.

Wikipedia's links cannot teach that. A small network learns it from mail, news and posts: `training.tagger.strangers`.
"""

import numpy as np

from ontology.arrays.hashing import word_hash, word_hashes
from ontology.arrays.segments import one_of
from ontology.arrays.tables import Tables
from ontology.arrays.types import Features, Floats, Integers
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.models import load_model
from skmt.tagger.names.kinds import NO_NAME, names_of
from skmt.tagger.names.surnames import are_brief, in_longer_names
from skmt.tagger.names.variants import have_middle_names
from skmt.tagger.text.batch import Names, ParsedBatch
from skmt.tagger.text.spelling import CAPITALS, FUNCTION, LOWER, ROLE, TITLE
from skmt.tagger.text.usage import GROUP, PERSON, PLACE, WORK, realms_of
from skmt.tagger.text.words import Words

_FORMS_OF_ADDRESS = word_hashes(["mr", "mrs", "ms", "miss", "dr", "dear", "hi"])
_PERSONAL = word_hashes(["i", "me", "my", "you", "your", "we", "our"])
_COMMA = np.uint64(word_hash(","))
_OF_THE_RANKER = (
    "kind",
    "popularity: among its rivals",
    "popularity: its main name",
    "popularity: not listed so",
    "letter case: capitals",
    "topic",
    "linked names: directly",
    "linked names: however doubtful",
    "linked names: through the cloud",
    "other names",
)
_UNINTRODUCED = 6
_MOST_USES, _HIGHEST_ODDS, _FAMOUS = 300, 10, 0.3
"""A layer from a whole Wikipedia has far more uses than the network has seen."""


def odds_of_stranger(signs: Features) -> Floats:
    odds = odds_by(load_model("strangers"), np.array(list(signs.values()), np.float32).T)
    # However famous the bearer, a "Mr Crosby" whom nothing else in the text links to is the writer's own.
    return np.where((signs["addressed"] > 0) & (signs["linked names: directly"] == 0), _UNINTRODUCED * odds, odds)


def odds_by(model: Tables, table: Floats) -> Floats:
    """`table` has the shape (names, signs)."""
    hidden = np.maximum(table @ model["hidden"] + model["hidden.constants"], 0)
    odds: Floats = np.exp(hidden @ model["output"] + table @ model["direct"] + model["constant"], dtype=np.float64)
    return odds


def signs_of_strangers(
    found: Candidates, rows: Integers, odds: Floats, ranked: Features, batch: ParsedBatch, ontology: Ontology
) -> Features:
    """For at most one candidate of each match. `odds` are the ranker's log odds for it against an unknown meaning."""
    matches, concepts, words = found.matches[found.owners[rows]], found.concepts[rows], batch.words
    realms, popularity, offsets = realms_of(concepts, ontology), ontology.popularity[concepts], ontology.related.offsets
    uses = ontology.lexicon.anchors[found.senses[rows]] * ~ranked["popularity: not listed so"][rows].astype(bool)
    is_person, one_word = realms == PERSON, matches.name_lengths == 1
    known_people = words.documents[matches.firsts[is_person & ~one_word & (popularity > _FAMOUS)]]
    of_texts = _of_texts(words, batch.names, known_people)
    return {
        "odds": odds.clip(-_HIGHEST_ODDS, _HIGHEST_ODDS),
        **{name: ranked[name][rows] for name in _OF_THE_RANKER},
        "popularity": popularity,
        "uses": np.log1p(np.minimum(uses, _MOST_USES)),
        "share of the word's uses": np.log((uses + 1) / (words.usage.capital[matches.ends - 1] + 1)).clip(-4, 0)
        * one_word,
        "in WordNet": concepts < ontology.wordnet_size,
        "in WordNet, in full": (concepts < ontology.wordnet_size) & ~one_word,
        "popularity of a thing": popularity * ~is_person,
        "has links": offsets[concepts + 1] > offsets[concepts] + 1,
        "has no class": ontology.category[concepts] == 0,
        "person": is_person,
        "person by one word": is_person & one_word,
        "place": realms == PLACE,
        "group": realms == GROUP,
        "work": realms == WORK,
        "middle name": is_person & have_middle_names(matches, words),
        **_of_wording(matches, words, batch.names),
        **{name: values[words.documents[matches.firsts]] for name, values in of_texts.items()},
    }


def _of_wording(matches: Matches, words: Words, names: Names) -> Features:
    firsts, lasts, usage, one_word = matches.firsts, matches.ends - 1, words.usage, matches.name_lengths == 1
    (before, has_before), (after, has_after) = words.beside(firsts, matches.ends)
    cases, rows = words.cases[firsts], names_of(matches, names)
    addressed = has_before & one_of(words.hashes(before), _FORMS_OF_ADDRESS)
    # As in "Cash, Michelle".
    second, has_second = words.away(lasts, 2)
    inverted = has_after & (words.hashes(after) == _COMMA) & has_second & usage.given[second]
    return {
        "one word": one_word,
        "three words": matches.name_lengths > 2,
        "not as listed": matches.name_lengths != matches.ends - firsts,
        "acronym": one_word & (cases == CAPITALS) & ~words.headline[firsts],
        "short": one_word & (words.lengths[firsts] <= 3),
        "lower case": cases == LOWER,
        "headline": words.headline[firsts],
        "no name": rows == NO_NAME,
        "taken for a person": np.append(names.shares[:, PERSON], 0)[rows],
        "taken for a place": np.append(names.shares[:, PLACE], 0)[rows],
        "given name": usage.given[firsts],
        "given name alone": usage.given[firsts] & one_word,
        "common as a name": np.log1p(np.minimum(usage.capital[firsts], usage.capital[lasts])),
        "common as a surname": np.log1p(usage.capital[lasts]) * usage.given[firsts] * ~one_word,
        "common as a word": np.log1p(np.minimum(usage.lower[firsts], usage.lower[lasts])),
        "addressed": one_word & (addressed | inverted),
        "after an office": has_before & ~addressed & (words.kinds[before] & (ROLE | TITLE) > 0),
        "beside a name": has_before & names.inside[before] | has_after & names.inside[after],
        "part of another name": one_word & in_longer_names(firsts, words, names),
    }


def _of_texts(words: Words, names: Names, known_people: Integers) -> Features:
    """Shape (documents,). A text that speaks of you and me, or names many unknown people, is among strangers."""
    size, small = len(words.bodies), np.flatnonzero(words.kinds & FUNCTION > 0)
    pronouns = np.bincount(words.documents[small.compress(one_of(words.hashes(small), _PERSONAL))], minlength=size)
    full_names = names.firsts[(names.kinds == PERSON) & (names.ends - names.firsts > 1)]
    people, known = (np.bincount(each, minlength=size) for each in (words.documents[full_names], known_people))
    return {
        "brief": are_brief(words),
        "personal": np.sqrt(pronouns / (np.bincount(words.documents[small], minlength=size) + 1)),
        "unknown people": (people - known).clip(0) / (people + 2),
    }
