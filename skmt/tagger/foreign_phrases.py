"""Phrases in languages without a part-of-speech model: what stop words, capitals and repetition mark out."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from ontology.store.hashing import extend
from ontology.store.tables import Array, run_starts
from ontology.text.common_words import COMMON_WORDS
from ontology.text.language import ENGLISH
from skmt.tagger.noun_phrases import phrases_ending_at
from skmt.tagger.salience import Salience
from skmt.tagger.segments import groups_of, shifted
from skmt.tagger.sentences import HYPHEN, NOTHING
from skmt.tagger.spelling import CAPITALISED, CAPITALS, WORD
from skmt.tagger.traits import UNREADABLE

# What a word is in its language.
_STOP, _LINK, _ADJECTIVE, _CHARACTER, _CONTENT = range(5)

_LINKS = frozenset("de du des del della di da do dos das van".split())
"""They join the nouns of one term: "taux de chômage"."""
_GERMAN = "de"
_GERMAN_ADJECTIVE = re.compile(r"\w+(?:isch|lich|ig|al|ell|iv|bar|är|ös|end|ent|ant|sam|haft|los|ern|il|iert)e[mnrs]?")
_ELISION = re.compile(r"(?:[cdjlmnst]|\w*qu|\w+ll|un)['’]", re.IGNORECASE)
_HIRAGANA = re.compile("[\u3040-\u309f]")
_CHARACTERS = re.compile("[\u30a0-\u30ff\u3400-\u9fff]")


def foreign_phrases(salience: Salience, languages: Sequence[str], foreign: Array) -> tuple[Array, Array]:
    """Each phrase's first token and the one after its last, in the documents that are marked `foreign`."""
    words = salience.words
    sorts = _sorts(salience, languages, foreign)
    german = np.array([language == _GERMAN for language in languages])[words.documents]
    content, character, hyphened = sorts >= _ADJECTIVE, sorts == _CHARACTER, words.gaps == HYPHEN
    capital = content & ((words.cases == CAPITALISED) | (words.cases == CAPITALS)) & (sorts != _ADJECTIVE)
    goes_on = ~run_starts(words.sentences) & ((words.gaps != NOTHING) | character)
    name = capital & ~words.headline & ~words.opening

    # Without parts of speech, two words are known to belong together only if they are a name or come together again.
    pairs = _recurring(salience.keys, content & shifted(content, 1) & goes_on, 1)
    names = name & shifted(capital, 1)
    in_german = (capital | (sorts == _ADJECTIVE)) & shifted(sorts == _ADJECTIVE, 1)
    in_german |= names & (pairs | shifted(name, 1))
    joined = goes_on & (np.where(german, in_german, pairs | names) | hyphened)
    bridged = content & shifted(sorts == _LINK, 1) & shifted(content, 2) & goes_on & shifted(goes_on, 1) & ~german
    bridges = np.flatnonzero(_recurring(salience.keys, bridged, 2) | (bridged & name & shifted(name, 2)))
    joined[bridges] = joined[bridges - 1] = True

    heads = np.where(german, capital, content) & ~shifted(hyphened, -1)
    firsts, ends = phrases_ending_at(heads, joined)
    # A lone character is seldom a word, and a word that has its capital only for being first need not be a noun.
    doubtful = character[firsts] | (german & words.opening & (salience.counts[salience.rows] == 1))[firsts]
    kept = (ends - firsts > 1) | ~doubtful
    return firsts[kept], ends[kept]


def without_elision(term: str) -> str:
    """The article in "l'énergie" is part of the token, but not of the term."""
    return term[found.end() :] if (found := _ELISION.match(term)) else term


def _recurring(keys: Array, ends: Array, distance: int) -> Array:
    """Of the marked tokens, those that have the same word so far before them more than once in the document."""
    places = np.flatnonzero(ends)
    _, groups = groups_of(extend(keys[places - distance], keys[places]))
    marks = np.zeros(len(keys), bool)
    marks[places] = np.bincount(groups)[groups] > 1
    return marks


def _sorts(salience: Salience, languages: Sequence[str], foreign: Array) -> Array:
    words, codes = salience.words, sorted(set(languages))
    tokens = np.flatnonzero(foreign[words.documents] & (words.kinds & WORD > 0) & (salience.roles & UNREADABLE == 0))
    spoken = np.array([codes.index(language) for language in languages])[words.documents[tokens]]
    examples, groups = groups_of(spoken << 32 | words.numbers[tokens])
    distinct = zip(spoken[examples].tolist(), words.numbers[tokens[examples]].tolist(), strict=True)
    sorts = np.full(len(words.numbers), _STOP, np.int8)
    sorts[tokens] = np.array([_sort(words.vocabulary.texts[word], codes[code]) for code, word in distinct])[groups]
    return sorts


def _sort(written: str, language: str) -> int:
    word = without_elision(written).lower()
    if word in _LINKS and language != _GERMAN:
        return _LINK
    if word in _stop_words(language) or _HIRAGANA.match(word):
        return _STOP
    if _CHARACTERS.match(word):
        return _CHARACTER
    if language == _GERMAN and _GERMAN_ADJECTIVE.fullmatch(word) and written.islower():
        return _ADJECTIVE
    return _STOP if len(word) < 2 or (len(word) < 4 and written.islower()) else _CONTENT


@cache
def _stop_words(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    return frozenset(stopwords(language)).union(COMMON_WORDS.get(language, ()), COMMON_WORDS[ENGLISH])
