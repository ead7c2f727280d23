"""Static word vectors: WordLlama's table and word pieces, which setup.py packs into the package."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ontology.arrays.types import Integers, Item
from ontology.errors import SkmtError
from ontology.text.chunks import Numbering

DIMENSIONS = 256

_PACKED = Path(__file__).parents[1] / "data" / "word-vectors"
_TABLE, _PIECES = "l2_supercat_256.safetensors", "l2_supercat_tokenizer_config.json"
_WORD = re.compile(r"[^\W_]+")
_SPACES = {code: code if chr(code).isalnum() else ord(" ") for code in range(128)}
_LONGEST_WORD = 32
_LONGEST_ACRONYM = 4
_WORDS_AT_ONCE, _TEXTS_AT_ONCE = 16, 20_000
_ROWS_AT_ONCE = 192
"""Sums that stay in the processor's cache."""
_FEW_SUMS = 8
"""So few are made faster in one call, padding and all."""


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scale each row to length 1. Rows of zeros stay so."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    scaled: NDArray[np.float32] = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled


def leading(table: NDArray[Item], rows: Integers, width: int) -> NDArray[Item]:
    """The same as `table[rows, :width]`, in half the time. `width` divides the table's."""
    taken: NDArray[Item] = table.reshape(-1, width).take(rows * (table.shape[1] // width), axis=0)
    return taken


def sum_rows(table: NDArray[np.float32 | np.int16], rows: Integers, owners: Integers, size: int) -> NDArray[np.float32]:
    """Shape (size, width): the sum of `table[rows]` for each owner. Owners are in order.

    Adds every owner's first row, then every second row and so on. That is several times faster than
    `np.add.reduceat`, and an owner's sum does not depend on the others, not even in its rounding.
    """
    lengths = np.bincount(owners, minlength=size)
    starts, longest_first = np.cumsum(lengths) - lengths, np.argsort(-lengths)
    ordered = np.empty((size, table.shape[1]), np.float32)
    for first in range(0, size, _ROWS_AT_ONCE):
        some = longest_first[first : first + _ROWS_AT_ONCE]
        places = np.arange(lengths[some[0]])[:, None]
        addends = rows.take(starts[some] + places, mode="clip")  # (longest, some)
        there = places < lengths[some]
        if len(some) <= _FEW_SUMS:
            ordered[some] = np.add.reduce(table.take(addends, axis=0), 0, np.float32, where=there[..., None])
            continue
        sums = np.zeros((len(some), table.shape[1]), np.float32)
        for nth, count in zip(addends, there.sum(axis=1).tolist(), strict=True):
            sums[:count] += table.take(nth[:count], axis=0)
        ordered[some] = sums
    return ordered


class WordVectors:
    def __init__(self, table: Path, pieces: Path) -> None:
        from tokenizers import Tokenizer

        # The model alone is several times faster than the whole tokenizer, which only adds a mark to each word.
        self._model = Tokenizer.from_file(str(pieces)).model
        self._line_end = self._model.token_to_id("<0x0A>")
        self._table = _map_table(table)

    def words(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Shape (words, 256). A vector's length is the word's weight: "the" is short, "volcano" is long."""
        marked = list(map(_marked, words))
        # A line end is a piece that joins no other, so that several words can be split in one call.
        lines = ("".join(marked[start : start + _WORDS_AT_ONCE]) for start in range(0, len(words), _WORDS_AT_ONCE))
        split = (self._model.tokenize(each.encode(errors="ignore").decode()) for each in lines)
        pieces = np.fromiter(map(attrgetter("id"), chain.from_iterable(split)), np.int64)
        ends = pieces == self._line_end
        # Widening the table's half-precision numbers is slow, so it is done once for each distinct piece.
        distinct, rows = np.unique(pieces[~ends], return_inverse=True)
        owners = ends.cumsum()[~ends]
        return sum_rows(self._table.take(distinct, axis=0).astype(np.float32), rows, owners, len(words))

    def texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Shape (texts, 256): the direction of the sum of each text's words, or zeros if it has none."""
        sums = np.zeros((len(texts), DIMENSIONS), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            numbers = Numbering()
            rows = [numbers.of(_plain_words(text)) for text in texts[start : start + _TEXTS_AT_ONCE]]
            vectors = self.words(list(numbers))
            for total, row in zip(sums[start:], rows, strict=False):
                for part in range(0, len(row), 4096):
                    total += np.add.reduce(vectors.take(row[part : part + 4096], axis=0))
        return unit_rows(sums)


def _plain_words(text: str) -> list[str]:
    return text.translate(_SPACES).split() if text.isascii() else _WORD.findall(text)


def _marked(word: str) -> str:
    # The table knows few words in capitals, and would spell out the others letter by letter.
    if len(word) > _LONGEST_ACRONYM and word.isupper():
        word = word.lower()
    return "▁" + word[:_LONGEST_WORD].replace(" ", "▁").replace("\n", "▁") + "\n" if word else "\n"


def _map_table(path: Path) -> NDArray[np.float16]:
    """Map the one tensor of a safetensors file, so that all processes share its memory."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        tensor = msgspec.json.decode(file.read(header_size))["embedding.weight"]
    offset = 8 + header_size + tensor["data_offsets"][0]
    return np.asarray(np.memmap(path, np.float16, "r", offset, tuple(tensor["shape"])))


@cache
def word_vectors() -> WordVectors:
    if not _PACKED.is_dir():
        raise SkmtError(f"The word vectors are missing from {_PACKED}. Install SKMT again.")
    return WordVectors(_PACKED / _TABLE, _PACKED / _PIECES)
