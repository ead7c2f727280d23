"""Holds meanings to the kind of their name, so that a person is never a city, nor an airline a region."""

import numpy as np

from ontology.arrays.segments import one_of
from ontology.arrays.types import Floats, Integers, Mask
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.names.lists import sorts_of
from skmt.tagger.text.batch import Names
from skmt.tagger.text.usage import GROUP, PERSON, PLACE

NO_NAME = -1

# How well each kind of name suits each sort of concept. WordNet files an airline as an artifact, a newspaper as a
# work and an empire as a group.
_SUITS = np.array(
    [
        # other, person, place, group, work, artifact, unfiled
        [1.0, 0.25, 0.25, 0.5, 1.0, 1.0, 0.7],  # other
        [0.2, 1.0, 0.0, 0.1, 0.1, 0.0, 0.7],  # person
        [0.3, 0.0, 1.0, 0.3, 0.1, 1.0, 0.7],  # place
        [0.3, 0.0, 0.0, 1.0, 0.6, 0.6, 0.7],  # organization
    ]
).T
_LEAST_SUITED, _WELL_SUITED, _OF_FOUNDER = 0.15, 0.9, 0.4
FAMOUS_PLACE, _FAMOUS_GROUP = 0.7, 0.45
_LOCATION = 15
"""The lexicographer file."""
_COUNTRY = "wn:country.n.02"


def names_of(matches: Matches, names: Names) -> Integers:
    """Shape (matches,): the name that has just the match's tokens, or NO_NAME."""
    starting = np.full(len(names.inside), NO_NAME, np.int32)
    starting[names.firsts] = np.arange(len(names.firsts))
    rows = starting.take(matches.firsts)
    return np.where(np.append(names.ends, -1)[rows] == matches.ends, rows, NO_NAME)


def kinds_of(matches: Matches, names: Names) -> Integers:
    return np.append(names.kinds, NO_NAME)[names_of(matches, names)]


def suitability(found: Candidates, names: Names, ontology: Ontology) -> Floats:
    """Shape (candidates,): from 0 to 1, how well the concept suits its name's kind. It is 1 where there is no name."""
    of_candidates, suited = names_of(found.matches, names)[found.owners], np.ones(len(found.owners))
    rows = np.flatnonzero(of_candidates != NO_NAME)
    shares, sorts = names.shares[of_candidates[rows]], sorts_of(found.concepts[rows], ontology)
    shares /= shares.sum(axis=1, keepdims=True)
    suited[rows] = np.vecdot(shares, _SUITS[sorts])
    # What is likelier a person or an organization is no town or region, but a country acts as a government or a team.
    located = ontology.category[found.concepts[rows]] == _LOCATION
    suited[rows[located & one_of(shares.argmax(axis=1), (PERSON, GROUP))]] = 0
    # So may "Moscow" and "Texas". And the finder takes a company for its founder: "Siemens makes trains".
    popularity = ontology.popularity[found.concepts[rows]]
    suited[rows[located & (shares.argmax(axis=1) == GROUP) & (popularity > FAMOUS_PLACE)]] = _LEAST_SUITED
    suited[rows] += _OF_FOUNDER * shares[:, PERSON] * ((sorts == GROUP) & (popularity > _FAMOUS_GROUP))
    acting = np.flatnonzero((sorts == PLACE) & (shares[:, GROUP] + shares[:, PLACE] > shares[:, PERSON]))
    acting = acting[suited[rows[acting]] < _WELL_SUITED]
    owners, ancestors = ontology.ancestors.gather(found.concepts[rows[acting]])
    countries = acting[owners[one_of(ancestors, ontology.find_all([_COUNTRY]))]]
    suited[rows[countries]] = shares[countries, GROUP] + shares[countries, PLACE]
    return suited


def suit_their_kinds(found: Candidates, names: Names, ontology: Ontology) -> Mask:
    return suitability(found, names, ontology) >= _LEAST_SUITED
