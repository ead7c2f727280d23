"""A close reading of a few documents: how nearly their words, and those of their best passage, echo a query's."""

from collections.abc import Sequence

import numpy as np

from ontology.store.tables import Array
from ontology.text.vectors import unit_rows, word_vectors
from skmt.search.batch import numbered, renumbered
from skmt.search.conditions import saturated
from skmt.search.terms import Words, stems_of

_STRIDE = 15
"""A passage is two strides long."""
_WORDS_READ = 600
_MOST_REMEMBERED = 30_000
_directions: dict[str, Array] = {}


def echoes(forms: list[str], weights: Array, documents: Sequence[Words]) -> Array:
    """Shape (documents, 3), from 0 to 1: for the best passage, the title and the text, the weighted mean over the
    query's words of the cosine with the closest word there."""
    excerpts = [_excerpt(words, stems_of(forms, words.language), weights) for words in documents]
    used = [renumbered(excerpt) for excerpt in excerpts]
    vocabulary, places = numbered(
        map(words.forms.__getitem__, distinct.tolist()) for words, (distinct, _) in zip(documents, used, strict=True)
    )
    found = np.zeros((len(documents), 3))
    if not vocabulary:
        return found
    cosines = (_directions_of(vocabulary) @ _directions_of(forms).T).clip(0)  # (vocabulary, query's words)
    start = 0
    for row, (words, (distinct, running)) in enumerate(zip(documents, used, strict=True)):
        close = cosines[places[start:].take(running)]  # (words of the excerpt, query's words)
        start += len(distinct)
        if len(close):
            strides = np.maximum.reduceat(close, np.arange(0, len(close), _STRIDE))
            passages = np.maximum(strides[:-1], strides[1:]) if len(strides) > 1 else strides
            title = close[: words.title_length].max(0, initial=0)
            found[row] = (passages @ weights).max(), title @ weights, strides.max(0) @ weights
    return found / float(weights.sum())


def word_scores(forms: list[str], documents: Sequence[Words]) -> Array:
    """Shape (documents, query's words): BM25's measure of how often each occurs, from 0 to 1."""
    counts = np.zeros((len(documents), len(forms)))
    for row, words in enumerate(documents):
        by_stem = dict.fromkeys(stems := stems_of(forms, words.language), 0)
        for stem, count in zip(words.stems, np.bincount(words.sequence).tolist(), strict=True):
            if stem in by_stem:
                by_stem[stem] += count
        counts[row] = [by_stem[stem] for stem in stems]
    lengths = np.array([len(words.sequence) + 1 for words in documents])
    return saturated(counts, lengths[:, None] / lengths.mean())


def _excerpt(words: Words, stems: list[str], weights: Array) -> Array:
    """The title and the text or, of a long text, the stretch that has most of the query's words."""
    title, text = words.sequence[: words.title_length], words.sequence[words.title_length :]
    if len(text) <= _WORDS_READ:
        return words.sequence
    half = _WORDS_READ // 2
    has = np.zeros((len(text) // half + 1, len(stems)), bool)
    for column, stem in enumerate(stems):
        has[np.flatnonzero(words.where(stem, stemmed=True).take(text)) // half, column] = True
    start = half * int(((has[:-1] | has[1:]) @ weights).argmax())
    return np.append(title, text[start : start + _WORDS_READ])


def _directions_of(forms: list[str]) -> Array:
    """Unit vectors. They are remembered, since cutting a word into the table's pieces is the slow part."""
    rows = {form: _directions.get(form) for form in forms}
    missing = [form for form, row in rows.items() if row is None]
    fresh = dict(zip(missing, unit_rows(word_vectors().words(missing)), strict=True))
    if len(_directions) > _MOST_REMEMBERED:
        _directions.clear()
    _directions.update(fresh)
    rows.update(fresh)
    return np.array(list(map(rows.__getitem__, forms)))
