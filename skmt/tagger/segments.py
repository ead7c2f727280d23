"""Array steps on segments: runs of neighbouring items, such as a sentence's words or a mention's candidates."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontology.store.tables import Array, run_starts


def shifted(values: Array, by: int, fill: int = 0) -> Array:
    """For each item, the value `by` places before it, or after it if `by` is negative."""
    moved = np.empty(len(values), values.dtype)
    if by > 0:
        moved[:by], moved[by:] = fill, values[:-by]
    else:
        moved[:by], moved[by:] = values[-by:], fill
    return moved


def one_of(values: Array, few: Iterable[Any]) -> Array:
    """Mark the values that equal one of a few. `np.isin` takes longer to start than this takes for a whole text."""
    marks = np.zeros(len(values), bool)
    for wanted in few:
        marks |= values == wanted
    return marks


def counts_between(marks: Array, starts: Array, ends: Array) -> Array:
    """How many items are marked in each range."""
    running = np.zeros(len(marks) + 1, np.int32)
    np.cumsum(marks, out=running[1:])
    counts: Array = running[ends] - running[starts]
    return counts


def best_of(scores: Array, owners: Array) -> Array:
    """The position of each owner's highest score, the first of equals. Owners are 0, 1, 2... in order."""
    highest = np.maximum.reduceat(scores, np.flatnonzero(run_starts(owners)))
    places = np.flatnonzero(scores == highest[owners])
    return places[run_starts(owners[places])]


def softmax(scores: Array, owners: Array) -> Array:
    """Turn scores into probabilities that add up to 1 for each owner. Owners are 0, 1, 2... in order."""
    starts = np.flatnonzero(run_starts(owners))
    powers = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
    shares: Array = powers / np.add.reduceat(powers, starts)[owners]
    return shares


def groups_of(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys: where each first stands, and each item's number."""
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = np.cumsum(starts) - 1
    return np.minimum.reduceat(order, np.flatnonzero(starts)), numbers


def places_in(keys: Array, wanted: Array) -> Array:
    """Where each wanted value stands among sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def sum_rows(table: NDArray[np.float32], rows: Array, owners: Array, size: int) -> NDArray[np.float32]:
    """Shape (size, width): the sum of `table[rows]` for each owner. Owners are in order.

    Adds every owner's first row, then every second row and so on. That is several times faster than
    `np.add.reduceat`, and an owner's sum does not depend on the others, not even in its rounding.
    """
    lengths = np.bincount(owners, minlength=size)
    longest_first = np.argsort(-lengths)
    starts = (np.cumsum(lengths) - lengths)[longest_first]
    still_going = size - np.cumsum(np.bincount(lengths))
    sums = np.zeros((size, table.shape[1]), np.float32)
    for place, count in enumerate(still_going[:-1].tolist()):
        sums[:count] += table.take(rows[starts[:count] + place], axis=0)
    ordered = np.empty_like(sums)
    ordered[longest_first] = sums
    return ordered


def highest_of(values: Array, owners: Array, size: int) -> Array:
    """Shape (size,): each owner's highest value, and at least 0. Owners may come in any order."""
    highest = np.zeros(size, values.dtype)
    np.maximum.at(highest, owners, values)
    return highest


def shares_of_highest(values: Array, owners: Array) -> Array:
    """Scale each owner's values, none of them negative, so that its highest is 1."""
    shares: Array = values / np.maximum(highest_of(values, owners, owners.max(initial=0) + 1), 1e-9)[owners]
    return shares


def places_within(owners: Array) -> Array:
    """Count 0, 1, 2... along each owner's items. Owners are in order."""
    places = np.arange(len(owners))
    counted: Array = places - np.maximum.accumulate(places * run_starts(owners))
    return counted
