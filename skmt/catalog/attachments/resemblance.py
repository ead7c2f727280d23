"""How much two texts have in common, by their shingles: the pairs of neighbouring words."""

import re
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

_MOST_SHINGLES = 20_000
# Where words are not spaced, each character counts as one.
_WORD = r"[\u0e00-\u0eff\u3040-\u9fff]|\w+"


def sketch_of(text: str) -> bytes:
    """The shingles' hashes in order. Of a long text only the smallest are kept, which are a fair sample."""
    words = ["", *re.findall(_WORD, text.casefold())]
    hashes = np.fromiter((crc32(f"{first} {second}".encode()) for first, second in pairwise(words)), "<u4")
    return np.unique(hashes)[:_MOST_SHINGLES].tobytes()


class Resemblance(NamedTuple):
    of_both: float
    """The share of all their shingles that both texts have."""
    of_shorter: float
    """The share of the shorter text's shingles that the longer one has too."""

    @property
    def is_close(self) -> bool:
        """A few words were changed, or some lines added or cut: enough to know the text under any name."""
        return self.of_both >= 0.7 or (self.of_shorter >= 0.85 and self.of_both >= 0.3)

    @property
    def is_related(self) -> bool:
        """One may be a revision of the other: enough to know the text under its old name."""
        return self.of_both >= 0.25 or self.of_shorter >= 0.6


def resemblance(first: bytes, second: bytes) -> Resemblance:
    """Of two sketches."""
    both = [np.frombuffer(each, "<u4") for each in (first, second)]
    if cut := [each[-1] for each in both if len(each) == _MOST_SHINGLES]:
        both = [each[each <= min(cut)] for each in both]
    shared = len(np.intersect1d(both[0], both[1], assume_unique=True))
    sizes = list(map(len, both))
    return Resemblance(shared / (sum(sizes) - shared), shared / min(sizes)) if shared else Resemblance(0, 0)
