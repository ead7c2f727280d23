"""A close reading of a few documents: how nearly their words, and those of their best passage, echo a query's."""

from collections.abc import Sequence
from statistics import mode

import numpy as np
from rapidfuzz import distance, process

from ontology.arrays.types import Floats, Integers, Mask, Vectors
from ontology.text.vectors import DIMENSIONS, unit_rows, word_vectors
from skmt.search.conditions import saturated
from skmt.search.engines.batch import numbered, offsets_from, renumbered
from skmt.search.index.terms import GAP, Words, stems_of

_STRIDE = 15
"""A passage is two strides long."""
_WORDS_READ = 600
_SPELT_ALIKE = 0.7
_MOST_REMEMBERED = 30_000
_remembered: dict[str, bytes] = {}


def echoes(forms: list[str], rarities: Floats, documents: Sequence[Words]) -> Floats:
    """Shape (documents, 3), from 0 to 1: how well the best passage, the title and the whole text have the words."""
    excerpts = [_excerpt(words, forms, rarities) for words in documents]
    vocabulary, places = numbered(words.forms for words in excerpts)
    firsts = offsets_from(len(words.forms) for words in excerpts)
    running = np.concatenate([places[at:].take(words.sequence) for at, words in zip(firsts, excerpts, strict=False)])
    lengths = np.array([len(words.sequence) for words in excerpts])
    titles, starts = np.array([words.title_length for words in documents]), lengths.cumsum() - lengths
    positions = np.arange(len(running)) - starts.repeat(lengths)
    in_title = positions < titles.repeat(lengths)

    same, close = _likenesses(forms, vocabulary, mode(words.language for words in documents))
    same, close = same.take(running, axis=1), close.take(running, axis=1)  # (query's words, running words)
    counts = np.add.reduceat(same, starts, axis=1, dtype=np.int32)  # (query's words, documents)
    weights = _importance(rarities, counts, np.logical_or.reduceat(same & in_title, starts, axis=1), titles > 0)

    cuts = np.flatnonzero(positions % _STRIDE == 0)
    strides, openings = np.maximum.reduceat(close, cuts, axis=1), np.flatnonzero(positions[cuts] == 0)
    passages = np.maximum(strides, np.roll(strides * (positions[cuts] > 0), -1, axis=1))
    # The fourth power lets only a close word count as an occurrence.
    occurrences = np.add.reduceat(np.square(np.square(close)), starts, axis=1)
    return np.column_stack(
        [
            np.maximum.reduceat(weights @ passages, openings),
            weights @ np.maximum.reduceat(close * in_title, starts, axis=1),
            weights @ saturated(occurrences, lengths / lengths.mean()),
        ]
    )


def _likenesses(forms: list[str], vocabulary: list[str], language: str) -> tuple[Mask, Floats]:
    """Both of shape (forms, vocabulary): whether two words have one stem, and how close they are from 0 to 1."""
    _, stems = numbered([stems_of(forms + vocabulary, language)])
    same = stems[: len(forms), None] == stems[len(forms) :]
    # Spelling joins what the vectors do not know: names, technical words, and British and American forms.
    spelling = process.cdist(forms, vocabulary, scorer=distance.Indel.normalized_similarity, score_cutoff=_SPELT_ALIKE)
    cosines = unit_rows(vectors_of(forms)) @ unit_rows(vectors_of(vocabulary)).T
    return same, np.maximum(np.maximum(cosines, np.square(spelling)), same)


def _importance(rarities: Floats, counts: Integers, in_title: Mask, titled: Mask) -> Floats:
    """Weights that add up to 1. A word that names the subject is rare, sets the best documents apart, is repeated
    in those that have it, and stands in their titles. `counts` and `in_title` have shape (words, documents)."""
    having = np.count_nonzero(counts, axis=1)
    apart = np.log((len(titled) + 2) / (having + 1))
    repeated = (counts.sum(axis=1) + 1.5) / (having + 1)
    heading = (in_title.sum(axis=1) + 0.3) / (np.count_nonzero(counts[:, titled], axis=1) + 2)
    weights: Floats = np.sqrt(rarities * apart * repeated * heading)
    return weights / float(weights.sum())


def _excerpt(words: Words, forms: list[str], rarities: Floats) -> Words:
    """The title and the text or, of a long text, the stretch that has most of the query's words. Never empty."""
    title, text = words.sequence[: words.title_length], words.sequence[words.title_length :]
    if len(text) <= _WORDS_READ:
        return words if len(words.sequence) else Words([GAP], np.zeros(1, np.uint8), 0, words.language)
    half = _WORDS_READ // 2
    has = np.zeros((len(text) // half + 1, len(forms)), bool)
    _, stems = numbered([stems_of(forms, words.language), words.stems])
    running = stems[len(forms) :].take(text)
    for column, stem in enumerate(stems[: len(forms)].tolist()):
        has[np.flatnonzero(running == stem) // half, column] = True
    start = half * int(((has[:-1] | has[1:]) @ rarities).argmax())
    used, sequence = renumbered(np.append(title, text[start : start + _WORDS_READ]))
    return Words([words.forms[place] for place in used.tolist()], sequence, len(title), words.language)


def vectors_of(forms: list[str]) -> Vectors:
    """They are remembered, since cutting a word into the table's pieces is the slow part."""
    rows = list(map(_remembered.get, forms))
    missing = [form for form, row in zip(forms, rows, strict=True) if row is None]
    fresh = dict(zip(missing, map(np.ndarray.tobytes, word_vectors().words(missing)), strict=True))
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    _remembered.update(fresh)
    joined = b"".join([row or fresh[form] for form, row in zip(forms, rows, strict=True)])
    return np.frombuffer(joined, np.float32).reshape(-1, DIMENSIONS)
