"""The concepts' vectors, stored in halves of 128 components with four bits to each.

Equal halves are stored once. Most entities' vectors have no second half, and minor ones share that of their class.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ontology.arrays.container import ContainerWriter
from ontology.arrays.tables import Tables
from ontology.arrays.types import ConceptNumbers, Stored
from ontology.layers.block import EntryBlock
from ontology.layers.vectors import quantised, restored
from ontology.text.vectors import DIMENSIONS, word_vectors

STEPS = 7
"""Either way. Rounding to them moves a cosine by about 0.01."""
_HALF_BYTES = DIMENSIONS // 4
_REMEMBERED = 200_000

Steps = NDArray[np.int8]
"""Shape (concepts, DIMENSIONS)."""


def stored_vectors(tables: Tables, concepts: ConceptNumbers) -> NDArray[np.float32]:
    rows = tables["vectors.rows"].reshape(-1, 2).take(concepts, axis=0)
    halves = tables["vectors.halves"].reshape(-1, _HALF_BYTES).take(rows, axis=0)
    steps = np.concatenate([halves, halves * np.int8(16)], axis=2).reshape(-1, DIMENSIONS)
    steps >>= 4
    return restored(steps)


def text_steps(texts: Sequence[str]) -> Steps:
    return quantised(word_vectors().texts(texts), STEPS) if texts else np.zeros((0, DIMENSIONS), np.int8)


def entry_steps(block: EntryBlock, places: Sequence[int]) -> Steps:
    """For these entries: their own vectors, or else those of their names and glosses."""
    given, has_vector = block.vectors, np.array(block.widths) > 0
    steps = np.zeros((len(has_vector), DIMENSIONS), np.int8)
    too_fine = given.max(initial=0) > STEPS or given.min(initial=0) < -STEPS
    steps[has_vector, : given.shape[1]] = quantised(given.astype(np.float32), STEPS) if too_fine else given
    lacking = [place for place in places if not block.widths[place]]
    steps[lacking] = text_steps([_description(block, place) for place in lacking])
    return steps[list(places)]


def _description(block: EntryBlock, place: int) -> str:
    return " ".join([*dict.fromkeys([block.labels[place], *filter(None, block.names[place])]), block.glosses[place]])


def vector_tables(steps: Steps) -> dict[str, Stored]:
    halves = _halves(steps)
    return {"vectors.halves": halves.ravel(), "vectors.rows": np.arange(len(halves), dtype=np.int32)}


def write_vectors(writer: ContainerWriter, added: Iterable[Steps], below: Callable[[], Tables]) -> None:
    """The vectors of the earlier concepts are asked for last, since they may be in the making."""
    rows: list[Stored] = []

    def halves() -> Iterator[Stored]:
        first, known = 0, dict[bytes, int]()
        for steps in added:
            if len(known) > _REMEMBERED:
                first, known = first + len(known), {}
            before, items = len(known), _halves(steps).view(f"V{_HALF_BYTES}").ravel().tolist()
            rows.append(first + np.array([known.setdefault(half, len(known)) for half in items], np.int32))
            yield np.frombuffer(b"".join(list(islice(reversed(known), len(known) - before))[::-1]), np.int8)
        rows.insert(0, below()["vectors.rows"] + (first + len(known)))
        yield below()["vectors.halves"]

    writer.stream("vectors.halves", "|i1", halves())
    writer.stream("vectors.rows", "<i4", rows)


def _halves(steps: Steps) -> NDArray[np.int8]:
    quarters = steps.reshape(-1, 2, _HALF_BYTES)
    return quarters[:, 0] * np.int8(16) | quarters[:, 1] & 15
