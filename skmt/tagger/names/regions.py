"""A place and the region after its comma make one name: "Birmingham, Alabama" is not the one in England.

The town's mention reaches to the region's end. The region keeps a match within it, so it is still found by search.
"""

from dataclasses import replace

import numpy as np

from ontology.arrays.hashing import extend, word_hash
from ontology.arrays.segments import among, one_of, places_within, shifted
from ontology.arrays.types import ConceptNumbers, Integers, Mask
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.text.batch import Names, name_follows
from skmt.tagger.text.spelling import ABBREVIATION, POSSESSIVE
from skmt.tagger.text.usage import PLACE, realms_of
from skmt.tagger.text.words import Words

_COMMA = np.uint64(word_hash(","))
_IN_LIST = np.array([word_hash(word) for word in ("and", "or")], np.uint64)
_LEVELS = {
    "wn:municipality.n.01": 0,
    "wn:country.n.02": 3,
    "wn:state.n.01": 2,
    "wn:county.n.01": 1,
    "wn:county.n.02": 1,
}
"""A place lies in one of a higher level. The first class that fits counts, since WordNet files some under several."""
_STATE, _LONGEST_ABBREVIATION = 2, 2
_LONGEST_REGION, _STEPS_UP, _FIRST_LINKS = 3, 4, 4


def have_regions(matches: Matches, words: Words) -> Mask:
    return matches.end_offsets > words.ends[matches.ends - 1]


def outermost(matches: Matches, words: Words) -> Mask:
    """Mark all but the regions that lie within the match before them."""
    return ~shifted(have_regions(matches, words), 1) | (matches.start_offsets >= shifted(matches.end_offsets, 1))


def as_shown(matches: Matches, words: Words) -> tuple[Mask, Integers]:
    """Which matches are mentions, and where each ends. "Conn." is no part of a town's name, and needs its own link."""
    shown, own_ends = outermost(matches, words), words.ends[matches.ends - 1]
    regions = np.flatnonzero(~shown)
    tokens = matches.firsts[regions]
    regions = regions[(words.kinds[tokens] & ABBREVIATION > 0) | (words.lengths[tokens] <= _LONGEST_ABBREVIATION)]
    ends = matches.end_offsets.copy()
    shown[regions], ends[regions - 1] = True, own_ends[regions - 1]
    return shown, ends


def with_regions(found: Candidates, words: Words, names: Names, ontology: Ontology) -> Candidates:
    hashes, proper = words.cache.hashes.values, names.proper
    between = np.flatnonzero(proper[:-2] & proper[2:] & ~proper[1:-1]) + 1
    commas = between[hashes[words.numbers[between]] == _COMMA]
    commas = commas[words.sentences[commas - 1] == words.sentences[commas + 1]]
    if not len(commas) or not len(found.matches):
        return found
    found = _split(found, commas, words, ontology)
    matches = found.matches
    towns = np.searchsorted(matches.ends, commas).clip(max=len(matches) - 1)
    regions = (towns + 1).clip(max=len(matches) - 1)
    is_place = ontology.named[found.concepts] & (realms_of(found.concepts, ontology) == PLACE)
    places = found.any(is_place)
    pairs = (matches.ends[towns] == commas) & (matches.firsts[regions] == commas + 1) & places[towns] & places[regions]
    pairs &= ~have_regions(matches, words)[towns]
    after, inside = words.beside(commas, matches.ends[regions])[1]
    pairs &= ~inside | (words.kinds[after] & POSSESSIVE == 0)  # "In Paris, Canada's minister said"
    # Of "Bodmin, Cornwall, England", the first two are the name.
    pairs &= ~among(towns, regions[pairs | have_regions(matches, words)[towns]])
    return _located(found, towns[pairs], is_place, words, names, ontology) if pairs.any() else found


def _split(found: Candidates, commas: Integers, words: Words, ontology: Ontology) -> Candidates:
    """Where the lexicon has the whole of "Paris, Texas", give the region a match of its own."""
    matches, hashes = found.matches, words.cache.hashes.values
    wholes = np.searchsorted(matches.ends, commas, "right").clip(max=len(matches) - 1)
    lengths = matches.ends[wholes] - commas - 1
    within = (matches.firsts[wholes] < commas) & (lengths > 0) & (lengths <= _LONGEST_REGION)
    within &= realms_of(found.concepts[np.searchsorted(found.owners, wholes)], ontology) == PLACE
    if not within.any():
        return found
    wholes, rows = np.unique(wholes[within], return_index=True)
    commas, lengths = commas[within][rows], lengths[within][rows]
    keys = np.zeros(len(commas), np.uint64)
    for place in range(1, _LONGEST_REGION + 1):
        keys = np.where(lengths >= place, extend(keys, hashes[words.numbers.take(commas + place, mode="clip")]), keys)
    tails = replace(
        matches[wholes],
        firsts=commas + 1,
        exact=ontology.lexicon.lookup(keys),
        singular=np.full(len(commas), -1, np.int32),
        start_offsets=words.starts[commas + 1],
        name_lengths=lengths,
    )
    regions = Candidates.of(tails, ontology.lexicon)
    regions = regions.keep(ontology.named[regions.concepts] & (realms_of(regions.concepts, ontology) == PLACE))
    towns, around = _wholes(found.concepts[np.searchsorted(found.owners, wholes)], ontology)
    agrees = among(regions.matches.firsts[regions.owners] << 32 | regions.concepts, (commas[towns] + 1) << 32 | around)
    regions = regions.keep(agrees | ~regions.any(agrees)[regions.owners])
    ends = matches.ends.copy()
    ends[wholes] = commas
    return _widest(replace(found, matches=replace(matches, ends=ends)), regions, ontology)


def _widest(found: Candidates, regions: Candidates, ontology: Ontology) -> Candidates:
    """Add the regions. After a comma, "New York" is the state."""
    is_wide = _levels(regions.concepts, ontology) > 0
    return found.merged(regions.keep(is_wide | ~regions.any(is_wide)[regions.owners]))


def _located(
    found: Candidates, towns: Integers, is_place: Mask, words: Words, names: Names, ontology: Ontology
) -> Candidates:
    """`towns` are matches that may be places, each with another such after its comma."""
    matches, size = found.matches, len(found.matches)
    is_town = np.zeros(size + 1, bool)
    is_town[towns] = True
    inner, outer = (np.flatnonzero(is_place & is_town[found.owners - step]) for step in (0, 1))
    levels = np.zeros(len(is_place), np.int8)
    levels[inner], levels[outer] = _levels(found.concepts[inner], ontology), _levels(found.concepts[outer], ontology)
    widest = np.zeros(size + 1, np.int8)
    np.maximum.at(widest, found.owners[outer], levels[outer])

    # Pairs of a town's match and a concept: the regions that are named, and those that each candidate lies in.
    named = (found.owners[outer] - 1) << 32 | found.concepts[outer]
    inner = inner[levels[inner] < np.maximum(widest[found.owners[inner] + 1], 1)]
    rows, wholes = _wholes(found.concepts[inner], ontology)
    around = found.owners[inner[rows]] << 32 | wholes
    agrees = np.zeros(len(is_place), bool)
    agrees[inner[rows[among(around, named)]]] = agrees[outer[among(named, around)]] = True

    in_wordnet = found.concepts < ontology.wordnet_size
    is_settled, is_known = found.any(agrees), found.any(is_place & in_wordnet)
    is_open = is_town[:-1] & ~is_settled & (widest[1:] > 0)
    is_open[towns] &= ~_in_list(matches, towns, words, names)
    # Little is known of where the layers' places lie, so those without a region of their own are not doubted.
    doubtful = inner[(is_open & ~is_known)[found.owners[inner]]]
    agrees[doubtful] = [", " not in ontology.label(concept) for concept in found.concepts[doubtful].tolist()]
    is_elsewhere = np.zeros(size, bool)
    is_elsewhere[found.owners[inner]] = True
    is_elsewhere &= is_open & (~is_known | (widest[1:] == _STATE))

    is_settled = found.any(agrees)
    joined, end_offsets = towns[is_settled[towns]], matches.end_offsets.copy()
    end_offsets[joined] = end_offsets[joined + 1]
    lengths = matches.name_lengths.copy()
    lengths[joined] += 1 + lengths[joined + 1]
    kept = agrees | ~(is_settled | is_elsewhere)[found.owners]
    return replace(found, matches=replace(matches, end_offsets=end_offsets, name_lengths=lengths)).keep(kept)


def _in_list(matches: Matches, towns: Integers, words: Words, names: Names) -> Mask:
    """As in "Chicago, Texas and Ohio"."""
    (before, has_before), (after, has_after) = words.beside(matches.firsts[towns], matches.ends[towns + 1])
    previous, following = words.hashes([before, after])
    goes_on = one_of(following, _IN_LIST) | (following == _COMMA) & name_follows(after, words, names)
    marks: Mask = has_before & (previous == _COMMA) | has_after & goes_on
    return marks


def _levels(concepts: ConceptNumbers, ontology: Ontology) -> Integers:
    owners, ancestors = ontology.ancestors.gather(concepts)
    levels = np.zeros(len(concepts), np.int8)
    for kind, level in reversed(list(zip(ontology.find_all(list(_LEVELS)), _LEVELS.values(), strict=True))):
        levels[owners[ancestors == kind]] = level
    return levels


def _wholes(concepts: ConceptNumbers, ontology: Ontology) -> tuple[Integers, Integers]:
    """Pairs of a concept's position and a place that it lies in: by WordNet, or else by its article's first links."""
    layered = np.flatnonzero(concepts >= ontology.wordnet_size)
    owners, linked = ontology.related.gather(concepts[layered])
    early = places_within(owners) < _FIRST_LINKS
    owners, linked = owners[early], linked[early]
    steps = [(np.concatenate([np.arange(len(concepts)), layered[owners]]), np.concatenate([concepts, linked]))]
    for _ in range(_STEPS_UP):
        owners, wholes = ontology.holonyms.gather(steps[-1][1])
        steps.append((steps[-1][0][owners], wholes))
    rows, places = map(np.concatenate, zip(*steps, strict=True))
    return rows[len(concepts) :], places[len(concepts) :]
