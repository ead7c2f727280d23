"""The 64-bit hashes under which ids, words, phrases and files are filed."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from xxhash import xxh3_64, xxh3_64_hexdigest, xxh3_64_intdigest

from ontology.arrays.types import Hashes

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_INSTALLED = Path(__file__).parents[2]


def word_hash(folded_word: str) -> int:
    """Also the hash of the phrase that consists of this word alone."""
    return xxh3_64_intdigest(folded_word.encode("utf-8", "surrogatepass"))


def word_hashes(folded_words: Iterable[str]) -> Hashes:
    words = folded_words if isinstance(folded_words, list) else list(folded_words)
    try:
        return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64, len(words))
    except UnicodeEncodeError:  # Half of a surrogate pair.
        return np.fromiter(map(word_hash, words), np.uint64)


def extend(hashes: ArrayLike, next_word_hashes: ArrayLike) -> Hashes:
    """The hashes of the phrases that are one word longer."""
    longer: Hashes = np.multiply(np.asarray(hashes, np.uint64), _MULTIPLIER)
    return np.add(longer, np.asarray(next_word_hashes, np.uint64))


def phrase_hash(folded_words: Iterable[str]) -> int:
    phrase = 0
    for word in folded_words:
        phrase = (phrase * int(_MULTIPLIER) + word_hash(word)) & (2**64 - 1)
    return phrase


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        digest = xxh3_64()
        while part := file.read(1 << 20):
            digest.update(part)
    return digest.hexdigest()


def shipped_files(*patterns: str) -> list[Path]:
    """The product's own files that match patterns such as `skmt/tagger/data/*`."""
    return [file for pattern in patterns for file in sorted(_INSTALLED.glob(pattern)) if file.is_file()]


@cache
def shipped_digest(*patterns: str) -> str:
    """Of those files' contents, so it is the same on every machine. They are read once in each process."""
    return xxh3_64_hexdigest("".join(map(file_digest, shipped_files(*patterns))).encode())
