"""Sorted terms, each with rows of numbers, stored in pages so that a look-up unpacks little else."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from ontology.arrays.types import Integers
from skmt.catalog.packing import codecs

_TERMS_IN_A_PAGE, _ROWS_IN_A_PAGE = 2048, 32_768
_LAST_CHARACTER = "\U0010ffff"


class Pages(NamedTuple):
    """Where in a list of pieces the pages of one table begin, and the first term of each."""

    first: int
    terms: list[str]
    width: int


class _Page(NamedTuple):
    terms: list[str]
    offsets: Integers
    rows: Integers


def append_pages(pieces: list[bytes], terms: Sequence[str], counts: Integers, rows: Integers) -> Pages:
    """`terms` are sorted. `rows` has shape (sum of the counts, width), with those of each term together."""
    offsets = np.append(0, np.cumsum(counts))
    numbers = np.arange(len(terms)) // _TERMS_IN_A_PAGE + offsets[1:] // _ROWS_IN_A_PAGE
    starts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
    pages = Pages(len(pieces), [terms[start] for start in starts], rows.shape[1])
    for start, end in pairwise([*starts, len(terms)]):
        # Differences compress far better, and more so byte by byte. Negative ones wrap around, and back when summed.
        steps = np.diff(rows[offsets[start] : offsets[end]], axis=0, prepend=np.uint32(0)).astype("<u4")
        planes = steps.view(np.uint8).T
        page = terms[start:end], counts[start:end].astype("<u4").tobytes(), planes.tobytes()
        pieces.append(codecs.compressor.compress(msgspec.msgpack.encode(page)))
    return pages


class Postings:
    def __init__(self, pages: Pages, piece: Callable[[int], bytes]) -> None:
        @cache
        def page(number: int) -> _Page:
            terms, counts, planes = msgspec.msgpack.decode(piece(pages.first + number))
            steps = np.stack(list(np.frombuffer(planes, np.uint8).reshape(4 * pages.width, -1)), axis=1).view("<u4")
            rows = steps.cumsum(axis=0, dtype=np.uint32)
            return _Page(terms, np.append(0, np.frombuffer(counts, "<u4").cumsum(dtype=np.int64)), rows)

        self._pages, self._page = pages, page

    def terms(self, prefix: str) -> list[str]:
        return [term for page, start, end in self._between(prefix, _LAST_CHARACTER) for term in page.terms[start:end]]

    def rows(self, terms: Iterable[str] = (), prefixes: Iterable[str] = ()) -> Integers:
        """Those of these terms, and of all that start so, in no order."""
        ranges = [*((term, "") for term in terms), *((prefix, _LAST_CHARACTER) for prefix in prefixes)]
        found = [
            page.rows[page.offsets[start] : page.offsets[end]]
            for each in ranges
            for page, start, end in self._between(*each)
        ]
        return np.concatenate([np.empty((0, self._pages.width), np.uint32), *found])

    def _between(self, low: str, ending: str) -> Iterator[tuple[_Page, int, int]]:
        firsts, high = self._pages.terms, low + ending
        for page in map(self._page, range(max(bisect_right(firsts, low) - 1, 0), bisect_right(firsts, high))):
            yield page, bisect_left(page.terms, low), bisect_right(page.terms, high)
