"""Signs, in how a word is written and placed, that it is a name, a verb or part of a fixed phrase."""

from functools import cache

import numpy as np

from ontology.arrays.hashing import extend
from ontology.arrays.segments import one_of
from ontology.arrays.tables import HashIndex
from ontology.arrays.types import Features, Hashes, Integers, Mask, TokenIds
from skmt.tagger.matches import Matches
from skmt.tagger.models import hash_index, load_model
from skmt.tagger.text.batch import Names
from skmt.tagger.text.parts_of_speech import ADJ, ADP, DET, NOUN, NUM, PROPN, PUNCT
from skmt.tagger.text.sentences import HYPHEN, SPACE
from skmt.tagger.text.spelling import CAPITALISED, FUNCTION, LOWER, ROLE
from skmt.tagger.text.traits import NOUN_SHARE, PLURAL
from skmt.tagger.text.words import BODY, Words

_SYMBOL = 2
"""The length of a chemical symbol, such as "Cf", which is another word without its capital."""
_SHORT = 3
_PROSE = 50
"""With fewer words in lower case, a text may be a mere headline or note, whose capitals and articles say nothing."""


def signs_of_use(matches: Matches, listed_cases: Integers, words: Words, names: Names) -> Features:
    """Shape (matches,): features for `confidence`. `listed_cases` is how the ontology writes each match's sense."""
    lasts, usage, cache = matches.ends - 1, words.usage, words.cache
    (before, has_before), (after, has_after) = words.beside(matches.firsts, matches.ends)
    single, cases = matches.firsts == lasts, words.cases[lasts]
    # "Italian" always has its capital, and "Minister" is a title.
    capitalised = (cases == CAPITALISED) & (listed_cases == LOWER) & (words.kinds[lasts] & ROLE == 0)
    word, earlier = words.hashes(lasts), words.hashes(before - 1) * words.continues[before]
    previous, following = words.hashes(before) * has_before, words.hashes(after) * has_after
    ends_phrase = _is_fixed(extend(previous, word)) | _is_fixed(extend(extend(earlier, previous), word))
    # "The clock on the wall" has no verb "clock on". With a hyphen, WordNet need not list it: "runners-up".
    hyphened = has_after & (words.gaps[after] == HYPHEN)
    may_be_verb = ~(has_before & one_of(words.pos[before], (DET, ADJ, NUM, ADP)))
    starts_phrase = _is_fixed(extend(word, following)) & (hyphened | may_be_verb)
    starts_phrase |= hyphened & (words.kinds[after] & FUNCTION > 0)
    # Menus and lists of products give every word a capital. The last says what the thing is: "Deluxe Travel Bag".
    in_product_name = words.headline[lasts] & (words.fields[lasts] == BODY) & has_after & (words.pos[after] != PUNCT)
    in_product_name &= _in_prose(lasts, words)
    # "Union backs pay deal". A headline may be in lower case, but it comes first and has no final stop.
    sentences, plural = words.sentences[lasts], cache.roles.values[words.numbers[lasts]] & PLURAL > 0
    openings = words.sentences.take(np.searchsorted(words.starts, words.bodies)[words.documents[lasts]], mode="clip")
    finals = np.flatnonzero(~words.continues[1:])[sentences]
    in_headline = (sentences <= openings) & (words.pos[finals] != PUNCT)
    between = has_before & words.nouns[before] & has_after & one_of(words.pos[after], (NOUN, PROPN, ADJ, NUM))
    other_uses = single * (1 - cache.statistics.values[words.numbers[lasts], NOUN_SHARE])
    return {
        "capital inside a sentence": capitalised & names.proper[lasts],
        "capital in a headline": capitalised & in_product_name,
        "often a name": np.log((usage.capital[lasts] + 1) / (usage.lower[lasts] + 1)) * (listed_cases == LOWER),
        "seldom a noun": other_uses,
        "placed as an adjective": other_uses * (has_after & (words.nouns[after] | (words.pos[after] == ADJ))),
        "before an adjective": has_after & (words.pos[after] == ADJ),
        "verb in a headline": single & plural & between & in_headline,
        "after a noun": has_before & (words.pos[before] == NOUN),
        "after a preposition": has_before & (words.pos[before] == ADP),
        "before a noun": has_after & words.nouns[after],
        "before an article": has_after & (words.pos[after] == DET),
        "before a name": has_after & (words.pos[after] == PROPN),
        "joined to a sign": (words.gaps[matches.firsts] < SPACE) | hyphened,
        "short": words.lengths[lasts] <= _SHORT,
        "ends a fixed phrase": single & ends_phrase,
        "starts a fixed phrase": single & starts_phrase,
    }


def lack_capitals(matches: Matches, listed_cases: Integers, words: Words) -> Mask:
    """Mark the symbols, singular or plural, that are in lower case though the ontology writes them with a capital."""
    plural = words.cache.roles.values[words.numbers[matches.firsts]] & PLURAL > 0
    short = matches.end_offsets - matches.start_offsets - plural <= _SYMBOL
    marks: Mask = short & (words.cases[matches.firsts] == LOWER) & (listed_cases != LOWER)
    return marks


def _is_fixed(phrases: Hashes) -> Mask:
    return _fixed_phrases().find(phrases) >= 0


@cache
def _fixed_phrases() -> HashIndex:
    """WordNet's verbs, adjectives and adverbs of several words: "take place", "hands-on", "around the clock"."""
    return hash_index(load_model("noun-classes")["fixed_phrases"])


def _in_prose(tokens: TokenIds, words: Words) -> Mask:
    lower_case = np.bincount(words.documents.compress(words.cases == LOWER), minlength=len(words.bodies))
    return lower_case[words.documents[tokens]] >= _PROSE
