"""Which matches are written as their labels demand: in the text's language, as nouns, and with a name's capitals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ontology.arrays.segments import counts_between, one_of
from ontology.arrays.types import Mask
from ontology.store.lexicon import Lexicon
from ontology.store.overlay import Overlay, StatedLabel
from ontology.text.common_words import COMMON_WORDS
from ontology.text.language import ENGLISH, UNDETERMINED
from ontology.text.lemmas import is_word_of
from skmt.tagger.subjects.labels import InflectedLabels, LabelMatches, spelled_matches
from skmt.tagger.text.foreign_words import GERMAN
from skmt.tagger.text.parts_of_speech import ADJ
from skmt.tagger.text.spelling import CAPITALS, FUNCTION, LONGEST_ACRONYM, LOWER, UNCASED
from skmt.tagger.text.usage import WELL_KNOWN
from skmt.tagger.text.words import Words

_SAMPLE = 300
"""So many labels tell the language of a vocabulary that has no language tags."""


@dataclass(frozen=True, slots=True, eq=False)
class Worded:
    """Every array has the shape (matches,). Concepts have the numbers of `Overlay.own`."""

    matches: LabelMatches
    everyday: Mask
    """It is one ordinary English word, in an English text, and so may well mean something else."""
    doubtful: Mask
    """It lacks the capitals or the part of speech that would show it to be the label."""


class LabelFinder:
    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        english = [place for place, code in enumerate(overlay.languages) if code in ("", ENGLISH)]
        self._is_english = one_of(overlay.spoken, english)
        self._labels = lru_cache(8)(self._labels_in)

    def find(self, words: Words, languages: Sequence[str]) -> Worded:
        codes = np.array([ENGLISH if code == UNDETERMINED else code for code in languages])
        spelled = spelled_matches(words, self._overlay.own.lexicon)
        spoken, everyday = codes[words.documents[spelled.firsts]], self._are_everyday(spelled, words)
        native = (spoken == ENGLISH) & self._is_english[spelled.concepts]
        kept = native.copy()
        kept[~native] = self._are_names(spelled[~native], everyday[~native], spoken[~native].tolist(), words)
        parts = [spelled[kept]]
        for code in sorted(set(codes.tolist()) - {ENGLISH}):
            if labels := self._labels(code):
                found = labels.matches(words, np.flatnonzero((codes == code)[words.documents]))
                parts.append(found[_may_be_terms(found, code, words)])
        matches = LabelMatches.of_all(parts)
        plain = np.pad((everyday & native)[kept], (0, len(matches.firsts) - kept.sum()))
        doubtful = (plain & ~_look_like_terms(matches, words)) | _are_adjectives(matches, words, codes)
        return Worded(matches, plain & (matches.cases != CAPITALS), doubtful)

    def _are_everyday(self, matches: LabelMatches, words: Words) -> Mask:
        """Single words that are often written in lower case, or that WordNet has so while the vocabulary has not."""
        firsts, lexicon = matches.firsts, self._overlay.general.lexicon
        lower, capital = words.usage.lower[firsts], words.usage.capital[firsts]
        phrases = lexicon.lookup(words.cache.singular_hashes.values[words.numbers[firsts]])
        known = np.flatnonzero((phrases >= 0) & (matches.cases != LOWER))
        owners, senses = lexicon.senses.locate(phrases[known])
        is_noun = np.bincount(known[owners], lexicon.cases[senses] == LOWER, len(firsts)) > 0
        usual = ((lower >= WELL_KNOWN) & (lower > capital / 3)) | (words.kinds[firsts] & FUNCTION > 0)
        marks: Mask = (matches.ends - firsts == 1) & (is_noun | usual)
        return marks

    def _are_names(self, matches: LabelMatches, everyday: Mask, languages: list[str], words: Words) -> Mask:
        """Whether labels of another language than their documents' cannot be mere words of that one."""
        firsts, written = matches.firsts, words.cases[matches.firsts]
        texts = (words.cache.texts[number] for number in words.numbers[firsts].tolist())
        local = np.fromiter(map(_is_local, texts, languages), bool, len(firsts))
        local |= everyday & (np.array(languages, str) == ENGLISH)
        single, short = matches.ends - firsts == 1, words.lengths[firsts] <= LONGEST_ACRONYM
        acronym = (matches.cases == CAPITALS) & (written == CAPITALS) & ~words.headline[firsts]
        name = self._overlay.own.named[matches.concepts] & (matches.cases != CAPITALS) & (written != LOWER)
        coined = ~local & ~everyday & ~(short & (matches.cases == CAPITALS))
        marks: Mask = ~single | acronym | coined | (name & ~(local & (everyday | words.opening[firsts])))
        return marks

    def _labels_in(self, language: str) -> InflectedLabels | None:
        by_layer: dict[int, list[StatedLabel]] = {}
        for wording in self._overlay.wordings(""):
            by_layer.setdefault(int(self._overlay.layers[wording.concept]), []).append(wording)
        untagged = [each for layer in by_layer.values() if self._seem_to_be(layer, language) for each in layer]
        wordings = self._overlay.wordings(language) + untagged
        return InflectedLabels(wordings, language) if wordings else None

    def _seem_to_be(self, wordings: Sequence[StatedLabel], language: str) -> bool:
        """Whether more of their words are of that language alone than are English alone."""
        sample = (word for each in wordings[:: len(wordings) // _SAMPLE + 1] for word in each.text.split())
        lexicon = self._overlay.general.lexicon
        votes = Counter((is_word_of(word, language), _is_english_noun(word, lexicon)) for word in sample)
        return votes[True, False] > votes[False, True]


def _is_english_noun(word: str, lexicon: Lexicon) -> bool:
    phrases = (lexicon.phrase(form) for form in (word, word.removesuffix("s")))
    return any(lexicon.ranks[lexicon.senses.span(phrase)].any() for phrase in phrases if phrase is not None)


@lru_cache(50_000)
def _is_local(word: str, language: str) -> bool:
    return language != ENGLISH and (word.lower() in COMMON_WORDS.get(language, ()) or is_word_of(word, language))


def _look_like_terms(matches: LabelMatches, words: Words) -> Mask:
    """An everyday word has to be a noun, or have its capitals where they mean something."""
    firsts, written = matches.firsts, words.cases[matches.firsts]
    nouns = words.nouns[firsts] & (words.kinds[firsts] & FUNCTION == 0)
    capital = (written != LOWER) & ~words.headline[firsts] & (nouns | ~words.opening[firsts])
    acronym = (written == CAPITALS) & ~words.headline[firsts]
    marks: Mask = np.where(matches.cases == LOWER, nouns, np.where(matches.cases == CAPITALS, acronym, capital))
    return marks


def _are_adjectives(matches: LabelMatches, words: Words, languages: NDArray[np.str_]) -> Mask:
    """In "French wine" the language is not meant. An unknown word is only guessed to be an adjective."""
    firsts = matches.firsts
    is_known = words.usage.lower[firsts] + words.usage.capital[firsts] >= WELL_KNOWN
    is_english = languages[words.documents[firsts]] == ENGLISH
    marks: Mask = (matches.ends - firsts == 1) & (words.pos[firsts] == ADJ) & is_known & is_english
    return marks


def _may_be_terms(matches: LabelMatches, language: str, words: Words) -> Mask:
    """In a language whose parts of speech are not known: no function word, and in German nothing in lower case."""
    firsts, written, common = matches.firsts, words.cases[matches.firsts], COMMON_WORDS.get(language, ())
    is_common = np.array([words.cache.texts[n].lower() in common for n in words.numbers[firsts].tolist()], bool)
    is_acronym = (matches.cases == CAPITALS) & (matches.ends - firsts == 1) & (words.lengths[firsts] <= LONGEST_ACRONYM)
    fits = ~is_common | (matches.ends - firsts > 1) | (written == UNCASED)
    if language == GERMAN:
        fits &= counts_between(words.cases != LOWER, firsts, matches.ends) > 0
    marks: Mask = np.where(is_acronym, written == CAPITALS, fits)
    return marks
