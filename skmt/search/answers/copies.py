"""Which documents of a ranking share a hit: those with one text, and those that differ only in their format."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from skmt.search.index.terms import decode_words
from skmt.search.view import View

_COMPARED = 200
"""Only so many of the best documents are compared by their words."""
_LEAST_COSINE = 0.9
_LEAST_WORDS = 20
_MOST_BYTES = 500_000
"""Of stored words, about 300,000. Comparing more would cost a search too much time and memory."""
_PAIRS_IN_BOTH = 0.92
"""Of the shorter text's pairs of words. Pages, tables and links break some."""
_LEAST_LENGTH_RATIO = 0.7
"""The longer may have menus, running heads and a table of contents besides."""


class _Phrasing(NamedTuple):
    pairs: set[tuple[str, str]]
    figures: set[str]


def originals(view: View, ids: Sequence[int]) -> dict[int, int]:
    """For each document that still exists, in order, the first one that it is a copy of, which may be itself."""
    kinds = view.catalog.fingerprints(ids)
    firsts: dict[object, int] = {}
    found = {id: firsts.setdefault(kinds[id].key or id, id) for id in ids if id in kinds}
    best = list(firsts.values())[:_COMPARED]
    if len({kinds[id].type for id in best}) < 2:
        return found
    vectors, phrasing = view.catalog.vectors(best), cache(partial(_phrasing, view))
    joined: dict[int, int] = {}
    formats = {id: {kinds[id].type} for id in best}
    for later, earlier in np.argwhere(np.tril(vectors @ vectors.T >= _LEAST_COSINE, -1)).tolist():
        copy, original = best[later], best[earlier]
        is_open = copy not in joined and original not in joined and kinds[copy].type not in formats[original]
        if is_open and _are_alike(phrasing(copy), phrasing(original)):
            joined[copy] = original
            formats[original].add(kinds[copy].type)
    return {id: joined.get(first, first) for id, first in found.items()}


def _phrasing(view: View, id: int) -> _Phrasing:
    stored = view.catalog.words([id]).get(id, b"")
    if len(stored) > _MOST_BYTES or (words := decode_words(stored)) is None:
        return _Phrasing(set(), set())
    running = [words.forms[place] for place in words.sequence[words.title_length :].tolist()]
    return _Phrasing(set(pairwise(running)), set(filter(str.isdigit, running)))


def _are_alike(one: _Phrasing, other: _Phrasing) -> bool:
    """Two invoices from one template are not: each has a figure that the other lacks."""
    fewer, more = sorted([len(one.pairs), len(other.pairs)])
    return (
        fewer >= max(_LEAST_WORDS, _LEAST_LENGTH_RATIO * more)
        and len(one.pairs & other.pairs) >= _PAIRS_IN_BOTH * fewer
        and (one.figures <= other.figures or other.figures <= one.figures)
    )
