"""Other forms of known names: with a legal form, a title or a middle name ("Jerry Wayne Mumphrey")."""

from dataclasses import replace

import numpy as np

from ontology.arrays.hashing import extend, phrase_hash, word_hash, word_hashes
from ontology.arrays.segments import one_of, places_in
from ontology.arrays.tables import spans
from ontology.arrays.types import Hashes, Mask, TokenIds
from ontology.store.lexicon import Lexicon
from skmt.tagger.matches import Matches
from skmt.tagger.text.batch import Names
from skmt.tagger.text.spelling import CAPITALS, COMPANY, NUMBER, ROLE, WORD
from skmt.tagger.text.usage import GROUP, PERSON
from skmt.tagger.text.words import Words

_US, *_LEGAL_FORMS = word_hashes(["us", "corporation", "company", "inc", "limited"])
_FILLERS = word_hashes(
    """and international industries systems stores banking bank trust products brands companies enterprises
    communications technologies technology electronics computer motor oil petroleum""".split()
)
"""What a company's name has before its legal form and may lose with it: "Goldman Sachs and Co"."""
_THE, _UNITED_STATES = phrase_hash(["the"]), phrase_hash(["united", "states"])
_DEPARTMENT, _DEPARTMENT_OF = np.uint64(word_hash("department")), phrase_hash(["department", "of"])
_RESPELLED = word_hashes(["organisation", "organization", "&"])
_MOST_LEGAL_FORMS, _LONGEST_NAME = 4, 12

_RARE = 5
"""In how many articles a word has a capital."""


def of_organizations(words: Words, names: Names, lexicon: Lexicon) -> Matches:
    """Each name's first listed variant: "Shell Oil Co" may be filed as "Shell Oil Company" or as "Shell Oil", and
    "U.S. Senate" as "United States Senate" or as "Senate", and "Energy Department" as "Department of Energy".
    """
    rows = np.flatnonzero((names.kinds == GROUP) & (names.ends - names.firsts > 1))
    firsts, ends = names.firsts[rows], names.ends[rows]
    stems = [ends]
    for _ in range(_MOST_LEGAL_FORMS):
        kinds = words.kinds[stems[-1] - 1]
        filler = (stems[-1] < ends) & one_of(words.hashes(stems[-1] - 1), _FILLERS)
        stems.append(
            stems[-1] - ((kinds & COMPANY > 0) | (kinds & (WORD | NUMBER) == 0) | filler) * (stems[-1] - firsts > 1)
        )
    american = (words.hashes(firsts) == _US) & (words.cases[firsts] == CAPITALS)
    stem, has_form = _hashes(firsts, stems[1], words), stems[1] < ends
    is_department = words.hashes(ends - 1) == _DEPARTMENT
    # Rows of (hash, the number of its words, whether it applies), the likeliest first.
    variants = [
        *((extend(stem, form), ends - firsts - 1, has_form) for form in _LEGAL_FORMS),
        (stem, stems[1] - firsts, has_form),
        *((_hashes(firsts, end, words), end - firsts, has_form) for end in stems[2:]),
        (_hashes(firsts + 1, ends, words, _UNITED_STATES), ends - firsts + 1, american),
        (_hashes(firsts + 1, ends, words), ends - firsts - 1, american),
        *((extend(stem, form), ends - firsts + 1, ~has_form) for form in _LEGAL_FORMS),
        (_hashes(firsts, ends, words, _THE), ends - firsts + 1, ends > firsts),
        (_hashes(firsts + american, ends - 1, words, _DEPARTMENT_OF), ends - firsts + 1, is_department),
        *((each, stems[1] - firsts + ~has_form, each != 0) for each in _respelled(firsts, stems[1], words)),
    ]
    hashes, lengths, apply = map(np.array, zip(*variants, strict=True))  # (variants, names)
    phrases = np.full(hashes.shape, -1, np.int32)
    phrases[apply] = lexicon.lookup(hashes[apply])
    best = (phrases >= 0).argmax(axis=0), np.arange(len(firsts))
    offsets, none = (words.starts[firsts], words.ends[ends - 1]), np.full(len(firsts), -1, np.int32)
    return Matches(firsts, ends, phrases[best], none, *offsets, lengths[best])[phrases[best] >= 0]


def _hashes(firsts: TokenIds, ends: TokenIds, words: Words, opening: int = 0) -> Hashes:
    """Of the phrases that these ranges of tokens make, after the phrase whose hash is `opening`."""
    hashes, growing = np.full(len(firsts), opening, np.uint64), np.arange(len(firsts))
    for place in range(_LONGEST_NAME):
        if not len(growing := growing[firsts[growing] + place < ends[growing]]):
            break
        hashes[growing] = extend(hashes[growing], words.hashes(firsts[growing] + place))
    return hashes


def _respelled(firsts: TokenIds, ends: TokenIds, words: Words) -> Hashes:
    """Shape (2, names): in American and in British spelling, with "and" for "&". 0 where that is likely no change."""
    hashes, tokens = np.zeros((2, len(firsts)), np.uint64), spans(firsts, ends - firsts)
    owners = np.arange(len(firsts)).repeat(ends - firsts)[one_of(words.hashes(tokens), _RESPELLED)]
    for row in owners.tolist():
        name = [words.cache.keys[number] for number in words.numbers[firsts[row] : ends[row]].tolist()]
        plain = " ".join(name).replace("&", "and")
        american = plain.replace("organisation", "organization").replace("co operation", "cooperation")
        british = american.replace("organization", "organisation").replace("cooperation", "co operation")
        hashes[:, row] = phrase_hash(american.split()), phrase_hash(british.split())
    return hashes


def without_middles(words: Words, names: Names, lexicon: Lexicon) -> Matches:
    """People of three or four names, such as "Barack H. Obama", looked up by the first and the last."""
    rows = (names.kinds == PERSON) & one_of(names.ends - names.firsts, (3, 4))
    firsts, ends, usage = names.firsts[rows], names.ends[rows], words.usage
    # The second of "Gabriel García Márquez" is a surname.
    is_middle = (words.lengths[firsts + 1] <= 2) | usage.given[firsts + 1] | (usage.capital[firsts + 1] < _RARE)
    phrases = lexicon.lookup(extend(words.hashes(firsts), words.hashes(ends - 1)))
    offsets, none = (words.starts[firsts], words.ends[ends - 1]), np.full(len(firsts), -1, np.int32)
    return Matches(firsts, ends, phrases, none, *offsets, np.full(len(firsts), 2))[is_middle & (phrases >= 0)]


def have_middle_names(matches: Matches, words: Words) -> Mask:
    """For the matches of people. An initial is no name."""
    middles = words.lengths.take(matches.firsts + 1, mode="clip")
    marks: Mask = (matches.ends - matches.firsts > 2) & (matches.name_lengths == 2) & (middles > 2)
    return marks


def without_titles(matches: Matches, words: Words, names: Names) -> Matches:
    """The title of "President Reagan" tells who is meant, but the mention is of the name alone."""
    rows = places_in(names.ends, matches.ends)
    firsts, kinds = np.append(names.firsts, -1)[rows], np.append(names.kinds, -1)[rows]
    titled = (kinds == PERSON) & (firsts > matches.firsts) & (words.kinds.take(firsts - 1, mode="clip") & ROLE > 0)
    firsts = np.where(titled, firsts, matches.firsts)
    return replace(matches, firsts=firsts, start_offsets=words.starts[firsts])
