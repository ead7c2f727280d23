"""Entries in columns, as the layer file holds them and the compiler takes them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ontology.layers.entry import Entry, Name, Parent, Statement
from ontology.layers.vectors import quantised, restored

_BLOCK_SIZE = 8192


class EntryBlock(NamedTuple):
    """A list for each field of `Entry`."""

    ids: Sequence[str]
    labels: Sequence[str]
    names: Sequence[Sequence[str | None]]
    """None stands for the label, which most entries have as a name."""
    counts: Sequence[Sequence[float]]
    parents: Sequence[Sequence[tuple[str, str]]]
    named: Sequence[bool]
    popularity: Sequence[float]
    glosses: Sequence[str]
    aliases: Sequence[Sequence[str]]
    related: Sequence[Sequence[str]]
    languages: Sequence[str]
    statements: Sequence[Sequence[Statement]]
    widths: Sequence[int]
    """Of the vectors, or 0."""
    vectors: NDArray[np.int8]
    """A row for each entry that has one."""

    @classmethod
    def of(cls, entries: Sequence[Entry], vector_steps: int) -> Self:
        widths = [0 if entry.vector is None else len(entry.vector) for entry in entries]
        vectors = np.zeros((len(widths) - widths.count(0), max(widths)), np.float32)
        for row, vector in enumerate(each.vector for each in entries if each.vector is not None and len(each.vector)):
            vectors[row, : len(vector)] = vector
        return cls(
            [entry.id for entry in entries],
            [entry.label for entry in entries],
            [[None if name.text == entry.label else name.text for name in entry.names] for entry in entries],
            [[round(float(name.count), 3) for name in entry.names] for entry in entries],
            [[(parent.id, parent.source) for parent in entry.parents] for entry in entries],
            [bool(entry.named) for entry in entries],
            [round(float(entry.popularity), 3) for entry in entries],
            [entry.gloss for entry in entries],
            [entry.aliases for entry in entries],
            [entry.related for entry in entries],
            [entry.language for entry in entries],
            [entry.statements for entry in entries],
            widths,
            quantised(vectors, vector_steps),
        )

    def entries(self) -> Iterator[Entry]:
        """Their vectors come back rounded and of unit length."""
        # Most entries have one of a few classes.
        shared_parents = cache(lambda *pairs: tuple(map(Parent, pairs[::2], pairs[1::2])))
        vectors = iter(restored(self.vectors))
        for row in zip(*self[:-1], strict=True):
            key, label, texts, counts, parents, named, popularity, gloss, aliases, related, language, said, width = row
            yield Entry(
                key,
                label,
                tuple(map(Name, [label if text is None else text for text in texts], counts)),
                shared_parents(*chain.from_iterable(parents)),
                named,
                popularity,
                gloss,
                tuple(aliases),
                tuple(related),
                next(vectors)[:width] if width else None,
                language,
                tuple(map(Statement._make, said)) if said else (),
            )


def blocks(entries: Iterable[Entry], vector_steps: int = 127) -> Iterator[EntryBlock]:
    stream = iter(entries)
    while some := list(islice(stream, _BLOCK_SIZE)):
        yield EntryBlock.of(some, vector_steps)
