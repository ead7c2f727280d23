"""Noun phrases in English: runs of adjectives, participles and nouns that end in a noun."""

import numpy as np

from ontology.store.tables import Array, run_starts, spans
from skmt.tagger.candidates import Matches
from skmt.tagger.segments import shifted
from skmt.tagger.sentences import HYPHEN, NOTHING
from skmt.tagger.speech import ADJ, ADP, DET, NOUN, PROPN, VERB
from skmt.tagger.spelling import CAPITALISED, COMPANY, FUNCTION, LOWER, PARTICLE, POSSESSIVE, ROLE
from skmt.tagger.traits import ADDRESS, FILLER, GERUND, MEASURE, PAST, UNREADABLE
from skmt.tagger.words import Words

LONGEST_PHRASE = 6
"""In tokens. A longer run is a list, a menu or a row of a table."""


def noun_phrases(words: Words, roles: Array, known: Matches) -> tuple[Array, Array]:
    """Each phrase's first token and the one after its last. What the ontology knows as one name stays whole."""
    speech, hyphened = words.speech, words.gaps == HYPHEN
    goes_on = ~run_starts(words.sentences)
    capitalised = (words.cases == CAPITALISED) & ~words.headline & ~words.opening
    usable = (roles & UNREADABLE == 0) & (words.kinds & FUNCTION == 0)
    usable &= (roles & ADDRESS == 0) & ((roles & FILLER == 0) | capitalised)
    noun = usable & ((speech == NOUN) | (speech == PROPN))
    plain = noun | (usable & (speech == ADJ))

    # "A distributed system" and "the learning rate" have participles, where "we distributed copies" has a verb.
    before = np.where(goes_on, shifted(speech, 1), DET)
    modifying = (before == DET) | (before == ADJ) | shifted(words.kinds & POSSESSIVE > 0, 1)
    participle = np.where(roles & PAST, modifying | (before == ADP), (roles & GERUND > 0) & modifying & goes_on)
    member = plain | (usable & (speech == VERB) & participle) | hyphened | shifted(hyphened, -1)

    joined = member & shifted(member, 1) & goes_on & (words.gaps != NOTHING)
    after_noun = shifted(noun, 1) & ~shifted(hyphened, 1)
    new_name = capitalised & after_noun & shifted((words.cases == LOWER) | (words.kinds & ROLE > 0), 1)
    new_name &= words.kinds & (COMPANY | ROLE) == 0
    joined &= ~(new_name | (after_noun & (speech == ADJ) & ~capitalised)) | hyphened
    joined &= ~shifted((roles & MEASURE > 0) & ~hyphened, 1) | hyphened

    particles = np.flatnonzero((words.kinds & PARTICLE > 0) & shifted(noun & (words.cases != LOWER), 1) & goes_on)
    particles = particles[shifted(capitalised & goes_on, -1)[particles]]
    joined[particles] = joined[particles + 1] = True
    long = np.flatnonzero(known.ends - known.firsts > 1)
    inside = spans(known.firsts[long] + 1, known.ends[long] - known.firsts[long] - 1)
    joined[inside] = True
    heads = noun & (roles & MEASURE == 0)
    heads[inside - 1] = False
    heads[known.ends[long] - 1] = True
    return phrases_ending_at(heads & ~shifted(hyphened, -1), joined)


def phrases_ending_at(heads: Array, joined: Array) -> tuple[Array, Array]:
    """The runs of tokens that are joined to the one before, each cut after its last possible head."""
    places = np.flatnonzero(heads)
    firsts = np.maximum.accumulate(np.arange(len(joined)) * ~joined)[places]
    last = np.flatnonzero((firsts != shifted(firsts, -1, -1)) & (places - firsts < LONGEST_PHRASE))
    return firsts[last], places[last] + 1
