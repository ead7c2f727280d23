"""The candidates of a batch: its phrases that may be mentions, each with the senses that it may have there.

Precision comes first: what is ruled out here stays searchable as words.
"""

from dataclasses import dataclass, replace

import numpy as np

from ontology.arrays.segments import counts_between
from ontology.arrays.tables import run_starts
from ontology.arrays.types import Mask
from ontology.store.lexicon import Lexicon
from ontology.store.ontology import Ontology
from skmt.tagger.candidates.common_nouns import read_as_nouns
from skmt.tagger.matches import Candidates, Matches, longest_first
from skmt.tagger.names.forms import NameForms
from skmt.tagger.names.kinds import NO_NAME, kinds_of, suit_their_kinds
from skmt.tagger.names.nationalities import Nationalities
from skmt.tagger.names.regions import with_regions
from skmt.tagger.names.short_names import resolve_short_names
from skmt.tagger.names.surnames import Surnames
from skmt.tagger.names.variants import of_organizations, without_middles, without_titles
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.spelling import CAPITALS, LOWER
from skmt.tagger.text.usage import NO_ORDINARY_WORD, OTHER
from skmt.tagger.text.words import Words


class CandidateGenerator:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._nationalities = ontology, Nationalities(ontology)
        self._surnames = Surnames(ontology)

    def candidates(self, batch: ParsedBatch) -> Candidates:
        """Those that the lexicon lists, and then the names that only their place in the text explains."""
        words, names, ontology = batch.words, batch.names, self._ontology
        listed = listed_candidates(batch, ontology)
        # Most matches are plain nouns, which each of the next steps would only copy. An acronym may follow one.
        matches = listed.matches
        of_names = counts_between(names.proper | names.inside, matches.firsts, matches.ends) > 0
        of_names |= words.cases.take(matches.ends + 1, mode="clip") == CAPITALS
        found = with_regions(listed.keep(of_names[listed.owners]), words, names, ontology)
        found = resolve_short_names(found, words, names, ontology)
        found = self._surnames.added(found, words, names).merged(listed.keep(~of_names[listed.owners]))
        return self._nationalities.added(found, words, names, batch.languages.english)


def listed_candidates(batch: ParsedBatch, ontology: Ontology) -> Candidates:
    shortlist = _worth_a_look(_phrases_and_variants(batch, ontology.lexicon), batch)
    found = _senses_that_fit(shortlist, batch, ontology)
    found = _longest(found, batch)
    return replace(found, matches=without_titles(found.matches, batch.words, batch.names))


def given_candidates(matches: Matches, batch: ParsedBatch, lexicon: Lexicon) -> Candidates:
    """Spans that came with the texts get the senses that their case allows or, failing that, all."""
    found = Candidates.of(matches, lexicon)
    fits = (lexicon.cases[found.senses] == LOWER) | _show_capitals(matches, batch.words)[found.owners]
    return found.keep(fits | ~found.any(fits)[found.owners])


@dataclass(frozen=True, slots=True, eq=False)
class _Shortlist:
    """Matches in text order, which may overlap. The arrays have the shape (matches,)."""

    matches: Matches
    as_noun: Mask
    shows_capital: Mask


def _phrases_and_variants(batch: ParsedBatch, lexicon: Lexicon) -> Matches:
    variants = of_organizations(batch.words, batch.names, lexicon)
    return batch.phrases.joined(variants.joined(without_middles(batch.words, batch.names, lexicon)))


def _worth_a_look(matches: Matches, batch: ParsedBatch) -> _Shortlist:
    """The matches that could be an English noun or a name, and are no part of a name."""
    words, names, firsts = batch.words, batch.names, matches.firsts
    as_noun = read_as_nouns(matches, words) & batch.languages.english[words.documents[firsts]]
    may_be_name = (names.inside | (words.usage.capital > NO_ORDINARY_WORD * words.usage.lower))[firsts]
    cuts_a_name = names.joined[firsts] | names.joined[matches.ends]
    shows_capital = _show_capitals(matches, words)
    wanted = (as_noun | may_be_name | shows_capital) & ~cuts_a_name
    rows = np.flatnonzero(wanted)
    rows = rows[np.argsort(firsts[rows], kind="stable")]
    return _Shortlist(matches[rows], as_noun[rows], shows_capital[rows])


def _senses_that_fit(shortlist: _Shortlist, batch: ParsedBatch, ontology: Ontology) -> Candidates:
    """A common noun's senses where the words read as a noun, and a name's where they are that name, of its kind."""
    found, words, names = Candidates.of(shortlist.matches, ontology.lexicon), batch.words, batch.names
    has_capital = ontology.lexicon.cases[found.senses] != LOWER
    kinds, firsts = kinds_of(found.matches, names), found.matches.firsts
    # A name is no common noun, unless it is like "Internet": mostly so written, and the name of nothing else.
    dignified = (kinds == OTHER) & ~found.any(has_capital) & (words.usage.capital[firsts] > words.usage.lower[firsts])
    fits = (shortlist.as_noun & ((kinds == NO_NAME) | dignified))[found.owners]
    proper = found.keep(has_capital)
    fits[has_capital] = NameForms(proper, words, names, ontology).fit(batch.languages.english)
    fits[has_capital] &= suit_their_kinds(proper, names, ontology)
    # In lower case, "turkey" and "java" are what WordNet has them in lower case for.
    ordinary = found.any(~has_capital) & (kinds == NO_NAME) & ~shortlist.shows_capital
    fits &= ~(has_capital & ordinary[found.owners])
    return found.keep(fits)


def _longest(found: Candidates, batch: ParsedBatch) -> Candidates:
    as_written = found.matches.name_lengths == found.matches.ends - found.matches.firsts
    chosen = longest_first(found.matches, as_written.view(np.int8), len(batch.words.numbers))
    # A name may also be listed in another spelling of as many words. The one in the text comes first, and stays.
    chosen[chosen] = run_starts(found.matches.firsts[chosen])
    return found.keep(chosen[found.owners])


def _show_capitals(matches: Matches, words: Words) -> Mask:
    return counts_between(words.cases != LOWER, matches.firsts, matches.ends) > 0
