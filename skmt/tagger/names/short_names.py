"""Short names take their meaning from the document: "Obama" from "Barack Obama", an acronym from its definition."""

from dataclasses import replace

import numpy as np

from ontology.arrays.hashing import word_hash
from ontology.arrays.segments import among, groups_of, places_in, shifted
from ontology.arrays.tables import spans
from ontology.arrays.types import Hashes, Integers, TokenIds
from ontology.store.ontology import Ontology
from ontology.text.tokens import name_words
from skmt.tagger.annotation import NAME_KINDS
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.names.kinds import FAMOUS_PLACE
from skmt.tagger.names.nationalities import are_nationalities
from skmt.tagger.names.regions import have_regions
from skmt.tagger.text.batch import Names
from skmt.tagger.text.sentences import NOTHING, PARAGRAPH
from skmt.tagger.text.spelling import (
    CAPITALS,
    COMPANY,
    FUNCTION,
    POSSESSIVE,
    WORD,
)
from skmt.tagger.text.usage import GROUP, PERSON, PLACE, realms_of, well_known
from skmt.tagger.text.words import Words

_ACRONYM = len(NAME_KINDS)
"""In place of a kind. An acronym stands for whatever the text defines it as."""
_LEAST_SHARE = 0.15
"""How likely a short name must be to have the kind of the full one."""
_UNKNOWN = -1
"""In place of a match, for a longer name that the ontology lacks. Its short forms mean nothing known either."""

_US = np.uint64(word_hash("us"))
_LONGEST_ACRONYM, _FAMOUS = 8, 0.4


def resolve_short_names(found: Candidates, words: Words, names: Names, ontology: Ontology) -> Candidates:
    """Give each short name the senses of the nearest full name before it or, if there is none, after it."""
    matches = found.matches
    starting = np.full(len(words.numbers), _UNKNOWN)
    starting[matches.firsts] = np.arange(len(matches))
    located = np.flatnonzero(have_regions(matches, words))
    towns = located[matches.ends[located] - matches.firsts[located] == 1]
    sources = [
        _of_full_names(found, words, names, ontology),
        _of_definitions(found, starting, words, ontology),
        _rows(matches.firsts[towns], towns, PLACE),
    ]
    tokens, fulls, kinds = np.concatenate(sources).T
    shorts = _standing_alone(matches, located, words, names)
    nearest = _nearest(words.keys, tokens, shorts)
    shorts, nearest = shorts[nearest >= 0], nearest[nearest >= 0]
    fulls, kinds, theirs = fulls[nearest], kinds[nearest], starting[shorts]

    # "Washington" may be the city although George Washington was named. "Google" is known, if "Google Foo" is not.
    lexicon = ontology.lexicon
    groups = ontology.named[found.concepts] & (realms_of(found.concepts, ontology) == GROUP)
    famous = ontology.named[found.concepts] & well_known(found.senses, lexicon)
    famous |= groups & (ontology.popularity[found.concepts] > _FAMOUS)
    is_famous, is_group = (np.append(found.any(marks), False)[theirs] for marks in (famous, groups))
    # Nor is "Barclays" short for "Barclays Capital", as it is for "Barclays Plc".
    has_legal_form = np.append(words.kinds[matches.ends - 1] & COMPANY > 0, False)[fulls]
    independent = (kinds == GROUP) & np.where(fulls == _UNKNOWN, is_famous, is_group & ~has_legal_form)
    # Nor is "California" short for the California Senate.
    regions = (realms_of(found.concepts, ontology) == PLACE) & (ontology.popularity[found.concepts] > FAMOUS_PLACE)
    independent |= (kinds == GROUP) & np.append(found.any(regions), False)[theirs]
    shares = np.pad(names.shares, ((0, 1), (0, 1)))[places_in(names.firsts, shorts), kinds]
    agrees = (shares > _LEAST_SHARE) & ~independent
    bound = np.where(kinds == _ACRONYM, words.cases[shorts] == CAPITALS, agrees)
    return _with_lent_senses(found, shorts[bound], theirs[bound], fulls[bound], words)


def _standing_alone(matches: Matches, located: Integers, words: Words, names: Names) -> TokenIds:
    """The names and acronyms of one word, unless a longer match or a town with its region has them."""
    alone = (names.inside | (words.cases == CAPITALS) & names.proper) & ~names.joined[:-1] & ~names.joined[1:]
    lengths = matches.ends - matches.firsts
    alone[spans(matches.firsts[lengths > 1], lengths[lengths > 1])] = False
    alone[matches.firsts[located]] = False
    alone.put(matches.ends[located] + 1, False, mode="clip")
    return np.flatnonzero(alone)


def _with_lent_senses(
    found: Candidates, shorts: TokenIds, theirs: Integers, fulls: Integers, words: Words
) -> Candidates:
    """Put the senses of the matches `fulls` in place of the short names' own matches, `theirs`."""
    matches, kept = found.matches, np.ones(len(found.matches) + 1, bool)
    kept[theirs] = False
    shorts, fulls = shorts[fulls != _UNKNOWN], fulls[fulls != _UNKNOWN]
    offsets = {"start_offsets": words.starts[shorts], "end_offsets": words.ends[shorts]}
    both = matches.joined(replace(matches[fulls], firsts=shorts, ends=shorts + 1, **offsets))
    order = np.flatnonzero(np.concatenate([kept[:-1], np.ones(len(shorts), bool)]))
    order = order[np.argsort(both.firsts[order], kind="stable")]
    return found.lent_to(both[order], np.concatenate([np.arange(len(matches)), fulls])[order])


def _rows(tokens: TokenIds, fulls: Integers | int, kind: int) -> Integers:
    rows = np.empty((len(tokens), 3), np.int64)
    rows[:, 0], rows[:, 1], rows[:, 2] = tokens, fulls, kind
    return rows


def _of_full_names(found: Candidates, words: Words, names: Names, ontology: Ontology) -> Integers:
    """Rows of (token, match, kind): a person goes by either end of the name, and a group by its first word or,
    like the Miami Dolphins, by a plural at its end.
    """
    rows = np.flatnonzero(names.ends - names.firsts > 1)
    firsts, lasts, kinds = names.firsts[rows], names.ends[rows] - 1, names.kinds[rows]
    named = np.flatnonzero(found.any(ontology.named[found.concepts]))
    fulls = np.append(named, _UNKNOWN)[places_in(found.matches.ends[named], lasts + 1)]
    person, group = kinds == PERSON, (kinds == GROUP) & ~are_nationalities(words.hashes(firsts))
    # Neither "Scottish Green Party", "U.S. Lines" nor "Bank of England" goes by its first word.
    group &= words.hashes(firsts) != _US
    group &= (words.kinds[firsts] | words.kinds[firsts + 1]) & (FUNCTION | POSSESSIVE) == 0
    # Beside "Caterpillar Inc", an unknown "Caterpillar Mitsubishi" has no claim to the first word.
    group &= (fulls != _UNKNOWN) | ~among(words.keys[firsts], words.keys[firsts[group & (fulls != _UNKNOWN)]])
    plural = words.hashes(lasts) != words.cache.singular_hashes.values[words.numbers[lasts]]
    team = (kinds == GROUP) & (fulls != _UNKNOWN) & plural
    # A headline's "OBAMA SPEAKS" is too often taken for one name.
    person &= (fulls != _UNKNOWN) | ~words.headline[firsts]
    return np.concatenate(
        [
            _rows(lasts[person], fulls[person], PERSON),
            _rows(firsts[person], fulls[person], PERSON),
            _rows(firsts[group], fulls[group], GROUP),
            _rows(lasts[team], fulls[team], GROUP),
        ]
    )


def _of_definitions(found: Candidates, starting: Integers, words: Words, ontology: Ontology) -> Integers:
    """Rows for acronyms that stand in brackets after what they stand for."""
    keys, numbers, matches = words.cache.keys, words.numbers, found.matches
    capitals = (words.cases == CAPITALS) & ~words.headline & (words.lengths <= _LONGEST_ACRONYM)
    marks, rows = (words.kinds & WORD == 0) & (words.gaps != PARAGRAPH), []
    for token in np.flatnonzero(capitals & (words.gaps == NOTHING) & shifted(marks, 1) & shifted(marks, -1)):
        if keys[numbers[token - 1]] != "(" or keys[numbers[token + 1]] not in (")", ",", ";"):
            continue
        acronym, end = keys[numbers[token]].replace("&", ""), token - 1
        start = max(end - len(acronym) - 4, np.searchsorted(words.sentences, words.sentences[token]))
        before = [keys[number] for number in numbers[start:end].tolist()]
        full = int(np.searchsorted(matches.firsts, end)) - 1
        name = numbers[matches.firsts[full] : end].tolist() if full >= 0 and matches.ends[full] == end else []
        if name and _shortens(acronym, [keys[number] for number in name]):
            rows.append((token, full, _ACRONYM))
        elif _has_initials(acronym, before):
            # The ontology may have the acronym's meaning under a slightly different long name.
            concepts = found.concepts[slice(*np.searchsorted(found.owners, [starting[token], starting[token] + 1]))]
            known = {word for concept in concepts for name in ontology.synonyms(concept) for word in name_words(name)}
            if sum(word in known for word in before if len(word) > 3) < 2:
                rows.append((token, _UNKNOWN, _ACRONYM))
    return np.array(rows, np.int64).reshape(-1, 3)


def _shortens(acronym: str, name: list[str]) -> bool:
    letters = iter("".join(name))
    return name[0][:1] == acronym[0] and all(letter in letters for letter in acronym)


def _has_initials(acronym: str, before: list[str]) -> bool:
    """Whether the words' first letters spell the acronym, but for one letter in a long one."""
    initials = "".join(word[:1] for word in before)
    return sum(letter in initials for letter in acronym) >= len(acronym) - (len(acronym) > 3) and acronym[0] in initials


def _nearest(keys: Hashes, sources: Integers, tokens: TokenIds) -> Integers:
    """For each token, the index of the last source before it with the same key, or else the first after, or -1."""
    if not len(sources):
        return np.full(len(tokens), -1)
    _, groups = groups_of(keys[np.concatenate([sources, tokens])])
    theirs, mine = groups[: len(sources)], groups[len(sources) :]
    order = np.argsort(theirs << 32 | sources, kind="stable")
    places = np.searchsorted((theirs << 32 | sources)[order], mine << 32 | tokens, "right")
    earlier, later = order.take(places - 1, mode="clip"), order.take(places, mode="clip")
    return np.where(theirs[earlier] == mine, earlier, np.where(theirs[later] == mine, later, -1))
