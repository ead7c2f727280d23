"""Cuts a text that changes language into parts of one language each, by the function words of its sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from ontology.arrays.hashing import word_hash
from ontology.arrays.segments import places_in
from ontology.arrays.types import Floats, Hashes, Integers, Numbers
from ontology.languages.bundle import bundled_languages
from ontology.text.common_words import COMMON_WORDS
from ontology.text.language import ENGLISH
from ontology.text.tokens import token_key
from skmt.tagger.annotation import Text
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.sections import Section
from skmt.tagger.text.sentences import PARAGRAPH
from skmt.tagger.text.spelling import LOWER
from skmt.tagger.text.words import BODY, Words

_BITS = {code: 1 << place for place, code in enumerate(COMMON_WORDS)}
_FEWEST_WORDS = 3
_AT_PARAGRAPH, _WITHIN_PARAGRAPH = 3.5, 6.0
"""How many function words a change of language must account for. A quotation in the middle takes two changes."""


def language_parts(texts: Sequence[Text], batch: ParsedBatch) -> Iterator[tuple[int, list[Section]]]:
    """The place of each text that has several languages, and its parts. The title goes with the first language."""
    words, codes = batch.words, batch.languages.codes
    spoken = words.cache.looked_up(_languages_of).take(words.numbers)
    tokens = np.flatnonzero((spoken > 0) & (words.cases == LOWER) & (words.fields == BODY))
    own = np.array([_BITS.get(code, -1) for code in codes])[words.documents[tokens]]
    # Few sentences have more function words of other languages than of their document's.
    margins = np.bincount(words.sentences[tokens], np.where(spoken[tokens] & own, -1, 1))
    strange = tokens[(spoken[tokens] & own == 0) & (margins[words.sentences[tokens]] > 1)]
    for place in np.flatnonzero(np.bincount(words.documents[strange]) > _AT_PARAGRAPH).tolist():
        text, inside = texts[place], tokens[slice(*words.documents[tokens].searchsorted([place, place + 1]))]
        if text.language is None and text.spans is None:
            choices = list(dict.fromkeys([codes[place], ENGLISH, *sorted(bundled_languages() & _BITS.keys())]))
            if len(runs := _runs(inside, spoken[inside], choices, words)) > 1:
                yield place, _sections(text, [(start - int(words.bodies[place]), code) for start, code in runs])


def _runs(tokens: Integers, spoken: Integers, choices: list[str], words: Words) -> list[tuple[int, str]]:
    """Where each language starts in the batch's text."""
    sentences, owners = np.unique(words.sentences[tokens], return_inverse=True)
    votes = np.column_stack([np.bincount(owners, spoken & _BITS[code] > 0) for code in choices])
    # Sentences without function words, as headings are, go with what follows them.
    firsts = words.sentences.searchsorted(np.append(sentences[0], sentences[:-1] + 1))
    path = _likeliest(votes, np.where(words.gaps[firsts] >= PARAGRAPH, _AT_PARAGRAPH, _WITHIN_PARAGRAPH))
    for first, end in pairwise([*np.flatnonzero(np.diff(path, prepend=-1)).tolist(), len(path)]):
        inside = (owners >= first) & (owners < end)
        if not _is_prose(tokens[inside][spoken[inside] & _BITS[choices[path[first]]] > 0], words):
            path[first:end] = 0
    changes = np.flatnonzero(np.diff(path, prepend=-1))
    return [(int(words.starts[firsts[row]]), choices[path[row]]) for row in changes.tolist()]


def _is_prose(function_words: Integers, words: Words) -> bool:
    """Lists of names and titles have them too, but alone between capitals, or with no other word in lower case."""
    if len(set(words.numbers[function_words].tolist())) < _FEWEST_WORDS:
        return False
    lower = np.pad(words.cases[function_words[0] : function_words[-1] + 1] == LOWER, 1)
    places = function_words - function_words[0] + 1
    return bool(lower.sum() > len(places) + 1 and np.mean(lower[places - 1] | lower[places + 1]) > 0.5)


def _likeliest(votes: Numbers, costs: Floats) -> Integers:
    """Viterbi's algorithm. `votes` has the shape (sentences, languages), and `costs` are those of a change."""
    totals, origins, staying = np.zeros(votes.shape[1]), np.empty(votes.shape, np.int64), np.arange(votes.shape[1])
    for row, cost in enumerate(costs):
        leader = totals.argmax()
        origins[row] = np.where(totals >= totals[leader] - cost, staying, leader)
        totals = np.maximum(totals, totals[leader] - cost) + votes[row]
    path = [totals.argmax()]
    for step in origins[:0:-1]:
        path.append(step[path[-1]])
    return np.array(path[::-1])


def _sections(text: Text, runs: list[tuple[int, str]]) -> list[Section]:
    bounds = pairwise([0, *(start for start, _ in runs[1:]), len(text.text)])
    return [
        Section(start, replace(text if code == runs[0][1] else Text(""), text=text.text[start:end], language=code))
        for (start, end), (_, code) in zip(bounds, runs, strict=True)
    ]


@cache
def _table() -> tuple[Hashes, Integers]:
    bits: dict[int, int] = {}
    for code, words in COMMON_WORDS.items():
        for hashed in map(word_hash, map(token_key, words)):
            bits[hashed] = bits.get(hashed, 0) | _BITS[code]
    return np.array(sorted(bits), np.uint64), np.array([*map(bits.get, sorted(bits)), 0], np.int64)


def _languages_of(hashes: Hashes) -> Integers:
    """For each word, a bit for each language in which it is a function word."""
    known, bits = _table()
    return bits[places_in(known, hashes)]
