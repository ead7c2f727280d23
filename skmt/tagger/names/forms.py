"""Whether a text writes a phrase as the ontology writes a name. Every array has the shape (candidates,)."""

import numpy as np

from ontology.arrays.hashing import word_hash
from ontology.arrays.segments import among, one_of
from ontology.arrays.types import Integers, Mask
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates
from skmt.tagger.names.kinds import NO_NAME, kinds_of
from skmt.tagger.text.batch import Names, name_follows
from skmt.tagger.text.parts_of_speech import ADJ, NOUN, PROPN
from skmt.tagger.text.spelling import (
    APART,
    CAPITALISED,
    CAPITALS,
    COMPANY,
    FUNCTION,
    LONGEST_ACRONYM,
    LOWER,
    NUMBER,
    PARTICLE,
    ROLE,
    TITLE,
    UNCASED,
    WORD,
)
from skmt.tagger.text.usage import (
    GROUP,
    NO_ORDINARY_WORD,
    OTHER,
    PERSON,
    PLACE,
    WELL_KNOWN,
    WORK,
    realms_of,
    well_known,
)
from skmt.tagger.text.words import Words

_OF, _COMMA = np.uint64(word_hash("of")), np.uint64(word_hash(","))
_SCHOOL = "wn:educational_institution.n.01"
_BUSINESSES = ("wn:enterprise.n.02", "wn:company.n.01", "wn:institution.n.01", "wn:carrier.n.05")


class NameForms:
    """For candidates that the ontology writes with a capital: named things, and classes such as "Catholic"."""

    def __init__(self, found: Candidates, words: Words, names: Names, ontology: Ontology) -> None:
        self._found, self._words, self._names, self._ontology = found, words, names, ontology
        self._first, self._last = found.matches.firsts[found.owners], found.matches.ends[found.owners] - 1
        self._named, self._realms = ontology.named[found.concepts], realms_of(found.concepts, ontology)
        self._famous = well_known(found.senses, ontology.lexicon)
        self._noun = words.nouns[self._last]
        self._name_kind = kinds_of(found.matches, names)[found.owners]
        # These five are of the first word.
        self._case, self._kind = words.cases[self._first], words.kinds[self._first]
        self._length = words.lengths[self._first]
        self._lower, self._capital = words.usage.lower[self._first], words.usage.capital[self._first]

    def fit(self, english: Mask) -> Mask:
        """`english` has the shape (documents,)."""
        found, first, last, is_name = self._found, self._first, self._last, self._name_kind != NO_NAME
        as_word = np.where(self._named, is_name | self._only_a_name(), self._as_class()) & self._has_its_case()
        fits: Mask = np.where(first == last, as_word, is_name | self._as_phrase())
        fits &= ~(self._named & (first == last) & self._is_unheard_of())
        fits &= ~(found.plural & (self._named | (self._realms == WORK)))
        fits &= self._named | (self._name_kind != PERSON) & ~self._as_adjective()
        fits &= ~(self._named & (self._name_kind == GROUP) & self._is_another_s())
        extended = found.matches.name_lengths[found.owners] <= last - first
        with_legal_form = np.flatnonzero(extended & (self._words.kinds[last] & COMPANY > 0))
        if len(with_legal_form):
            fits[with_legal_form] = self._as_business(with_legal_form)
        fits &= ~self._is_named_after_a_firm()
        # Other languages have their own words, and German gives every noun a capital.
        unmistakable = is_name | (first == last) & (self._case != LOWER)
        fits &= english[self._words.documents[first]] | unmistakable & self._named & (self._realms != WORK)
        return fits

    def _only_a_name(self) -> Mask:
        """A query such as "paris" gives the name finder little to go by, but it is no ordinary word."""
        marks: Mask = self._famous & (self._capital > NO_ORDINARY_WORD * self._lower) & (self._length > 3)
        # Nor does the finder see every rare name, as in a list.
        is_missed = self._names.proper[self._first] & ~self._names.inside[self._first] & (self._case == CAPITALISED)
        marks |= is_missed & (self._capital > 3 * self._lower) & (self._length > 3) & self._noun
        marks &= self._kind & (APART | ROLE | COMPANY) == 0
        marks |= (self._case == UNCASED) & (self._kind & WORD > 0)
        return marks

    def _is_unheard_of(self) -> Mask:
        """What no article mentions needs a telling capital: "Pretax profit" is no company's."""
        ontology, concepts, first = self._ontology, self._found.concepts, self._first
        after, is_there = self._words.away(first, 1)
        before_noun = self._names.unsure[first] & is_there & (self._words.pos[after] == NOUN)
        unknown = (ontology.popularity[concepts] == 0) & (concepts >= ontology.wordnet_size)
        marks: Mask = unknown & ((self._case == LOWER) | before_noun & ~self._words.headline[first])
        return marks

    def _as_class(self) -> Mask:
        lexicon, senses, first, kind = self._ontology.lexicon, self._found.senses, self._first, self._kind
        acronym = lexicon.cases[senses] == CAPITALS
        fits: Mask = self._names.proper[first] | (self._names.unsure[first] & self._noun & (kind & FUNCTION == 0))
        fits |= self._noun & (self._capital > 3 * self._lower)  # People type "dna".
        # "In" and "Dr." are no classes, but "May" is; "President" and "Inc" are none, but "CEO" is.
        plain = (kind & (NUMBER | TITLE | PARTICLE) == 0) & (kind & (FUNCTION | APART) != FUNCTION)
        fits &= (plain | (self._case == CAPITALS)) & ((kind & (ROLE | COMPANY) == 0) | acronym & (self._length > 2))
        # Symbols and slang with a capital ("Ti", "Elvis" for LSD) are mostly something else.
        seen = (lexicon.anchors[senses] + lexicon.counts[senses] > 0) | (self._capital < WELL_KNOWN)
        fits &= acronym | (self._realms != OTHER) | (seen & (self._length > 2 + self._found.plural))
        fits |= (self._case == UNCASED) & (kind & WORD > 0)
        return fits

    def _has_its_case(self) -> Mask:
        """For one word: "Opec" is OPEC and "TOKYO" is Tokyo, but "Sat" is no SAT, and "CPO" nothing but an acronym."""
        acronym, length = self._ontology.lexicon.cases[self._found.senses] == CAPITALS, self._length
        shouted = self._words.headline[self._first] | (length > LONGEST_ACRONYM) | self._famous
        spoken = (length > 3 - (self._famous | ~self._named)) & (self._capital > 3 * self._lower)
        # As in "New Holland, Pa."
        before, is_there = self._words.away(self._first, -1)
        spoken |= (
            (self._name_kind == PLACE) & (self._realms == PLACE) & is_there & (self._words.hashes(before) == _COMMA)
        )
        fits: Mask = np.where(self._case == CAPITALS, acronym | shouted, ~acronym | spoken) & (length > 1)
        return fits

    def _as_phrase(self) -> Mask:
        """For several words that are more than one name, or none: "Queen Victoria", "Vietnam war", "French fries"."""
        words, proper, first, last, realms = self._words, self._names.proper, self._first, self._last, self._realms
        shown = proper[first] | proper[last]
        edges_are_words = (self._kind | words.kinds[last]) & FUNCTION == 0
        has_capitals = np.bincount(words.documents, (words.cases != LOWER) & (words.cases != UNCASED)) > 0
        case_says_nothing = words.headline[last] | ~has_capitals[words.documents[first]]
        hidden = case_says_nothing & self._famous & (realms != WORK)
        # "American woman" is no song, and "the Bank" no film.
        may_end_in_lower_case = ((realms == OTHER) | (realms == PLACE)) & self._noun & self._famous
        written_out = ((words.cases[last] != LOWER) | may_end_in_lower_case) & (self._case != LOWER)
        as_class = (shown | self._noun) & (edges_are_words | proper[last])
        fits: Mask = np.where(self._named, edges_are_words & (shown & written_out | hidden), as_class)
        return fits

    def _is_another_s(self) -> Mask:
        """The "Supreme Court of Ukraine" is not the American one, wherever its name was taken to end."""
        words, last = self._words, self._last
        after, inside = words.beside(self._first, last + 1)[1]
        generic = (words.usage.lower[last] > words.usage.capital[last] / 2) & (words.kinds[last] & COMPANY == 0)
        marks: Mask = generic & inside & (words.hashes(after) == _OF) & name_follows(after, words, self._names)
        return marks

    def _is_named_after_a_firm(self) -> Mask:
        """Without its "Company", Pacific Gas & Electric is still not what Wikipedia has to mark as "(band)"."""
        found, spans = self._found, self._first.astype(np.int64) << 32 | self._last
        is_longer = found.matches.name_lengths[found.owners] > self._last - self._first + 1
        marks, firms = np.zeros(len(spans), bool), np.flatnonzero(is_longer)
        rows = np.flatnonzero(among(spans, spans[firms[self._as_business(firms)]]) & ~is_longer)
        marks[rows] = [id.endswith(")") for id in self._ontology.ids(found.concepts[rows])]
        return marks

    def _as_adjective(self) -> Mask:
        """In "Japanese exports" there is neither a person nor a language."""
        words, first, last = self._words, self._first, self._last
        after, inside = words.beside(first, last + 1)[1]
        modifies = (words.pos[first] == ADJ) | inside & one_of(words.pos[after], (NOUN, PROPN, ADJ))
        of_people = (self._realms == PERSON) & ~self._found.plural & (words.kinds[last] & ROLE == 0) & modifies
        of_language = (self._realms == WORK) & (first == last) & (words.pos[first] == ADJ)
        marks = self._found.any(~self._named & self._names.proper[first] & (of_people | of_language))
        return marks[self._found.owners]

    def _as_business(self, rows: Integers) -> Mask:
        owners, ancestors = self._ontology.ancestors.gather(self._found.concepts[rows])
        school, *businesses = self._ontology.find_all((_SCHOOL, *_BUSINESSES))
        is_business = np.bincount(owners, one_of(ancestors, businesses), len(rows)) > 0
        is_business[owners[ancestors == school]] = False
        is_business |= np.bincount(owners, minlength=len(rows)) == 0  # Nothing is known of what it is.
        return is_business & self._named[rows]
