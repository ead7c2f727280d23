"""Compiles is-a links into a hierarchy: no cycles, harmless shown parents, and every concept's ancestors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ontology.arrays.tables import Ragged, first_of_pairs, offsets_of, run_starts
from ontology.arrays.types import ConceptNumbers, Integers, Mask
from ontology.errors import SkmtError
from ontology.store.ancestors import Ancestors

DEEPEST = 100
_CONCEPTS_AT_ONCE = 1 << 15


@dataclass(frozen=True, slots=True)
class IsA:
    """Parallel arrays. Of a concept's links, the first is the one shown."""

    children: ConceptNumbers
    parents: ConceptNumbers
    sources: Integers

    def __getitem__(self, chosen: Mask | Integers) -> Self:
        return type(self)(self.children[chosen], self.parents[chosen], self.sources[chosen])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            np.concatenate([self.children, other.children]),
            np.concatenate([self.parents, other.parents]),
            np.concatenate([self.sources, other.sources]),
        )

    def distinct(self) -> Self:
        return self[first_of_pairs(self.children, self.parents)]

    def upwards(self, size: int) -> Ragged:
        return Ragged.grouped(self.children, self.parents, size)

    def downwards(self, size: int) -> Ragged:
        return Ragged.grouped(self.parents, self.children, size)


def components(left: Integers, right: Integers, size: int, connection: str) -> Integers:
    graph = coo_array((np.ones(len(left), bool), (left, right)), shape=(size, size))
    labels: Integers = connected_components(graph, connection=connection)[1]
    return labels


def without_cycles(links: IsA, settled: Mask, size: int) -> IsA:
    """Drop links that close a cycle, but none of the `settled` ones, which have no cycle among themselves."""
    component = components(links.children, links.parents, size, "strong")
    cyclic = component[links.children] == component[links.parents]
    # A cycle through a settled link has to leave the settled concepts somewhere, and is cut there.
    is_settled = np.zeros(size, bool)
    is_settled[links.children[settled]] = is_settled[links.parents[settled]] = True
    dropped = cyclic & ~settled & is_settled[links.children]
    open_links = np.flatnonzero(cyclic & ~settled & ~dropped)
    dropped[open_links[list(_back_links(links[open_links]))]] = True
    return links[~dropped]


def _back_links(links: IsA) -> Iterator[int]:
    """The links at which a depth-first walk meets its own path."""
    leaving: dict[int, list[tuple[int, int]]] = {}
    for link, (child, parent) in enumerate(zip(links.children.tolist(), links.parents.tolist(), strict=True)):
        leaving.setdefault(child, []).append((link, parent))
    for start in list(leaving):
        path = {start: iter(leaving.pop(start, []))}
        while path:
            link, parent = next(path[next(reversed(path))], (-1, -1))
            if link < 0:
                path.popitem()
            elif parent in path:
                yield link
            elif parent in leaving:
                path[parent] = iter(leaving.pop(parent))


def levels(links: IsA, size: int) -> list[Integers]:
    """The concepts from the top down, each on a later level than all its parents."""
    children, waiting = links.downwards(size), np.bincount(links.children, minlength=size)
    found: list[Integers] = [np.flatnonzero(waiting == 0)]
    while len(below := children.gather(found[-1])[1]):
        if len(found) > DEEPEST:
            raise SkmtError(f"The hierarchy is more than {DEEPEST} levels deep. Check that its parents are right.")
        reached, times = np.unique(below, return_counts=True)
        waiting[reached] -= times
        found.append(reached[waiting[reached] == 0])
    return found


def ancestors_of(parents: Ragged) -> Ancestors:
    concepts, counts = np.arange(len(parents)), np.diff(parents.offsets)
    # Those without a parent are alike, and so are those with the same single one.
    kinds = np.where(counts > 0, len(parents) + concepts, -1)
    kinds[counts == 1] = parents.values[parents.offsets[:-1][counts == 1]]
    _, examples, rows = np.unique(kinds, return_index=True, return_inverse=True)
    starts = range(0, len(examples), _CONCEPTS_AT_ONCE)
    parts = [_climb(parents, examples[start : start + _CONCEPTS_AT_ONCE]) for start in starts]
    counts, values, distances = (np.concatenate(each) for each in zip(*parts, strict=True))
    return Ancestors(rows.astype(np.int32), Ragged(np.append(0, np.cumsum(counts)), values), distances)


def _climb(parents: Ragged, concepts: ConceptNumbers) -> tuple[Integers, Integers, Integers]:
    """Go up from all the concepts at once. A pair is one number: the concept's place, then the ancestor."""
    owners, reached = np.arange(len(concepts)), concepts
    steps = [np.zeros(0, np.int64)]
    while len(reached):
        which, above = parents.gather(reached)
        pairs = np.sort(owners[which] << 32 | above)
        pairs = pairs[run_starts(pairs)]
        owners, reached = pairs >> 32, pairs & 0xFFFFFFFF
        steps.append(pairs << 8 | len(steps))
    by_ancestor = np.sort(np.concatenate(steps))
    nearest = by_ancestor[run_starts(by_ancestor >> 8)]
    by_distance = np.sort(nearest >> 40 << 40 | (nearest & 0xFF) << 32 | nearest >> 8 & 0xFFFFFFFF)
    counts = np.diff(offsets_of(by_distance >> 40, len(concepts)))
    return counts, by_distance.astype(np.int32), (by_distance >> 32).astype(np.uint8)


def harmless(links: IsA, inferred: Mask, harmful: Mask, named: Mask, stand_ins: ConceptNumbers) -> IsA:
    """Keep harmful classes away from names.

    An inferred link to such a class is dropped and a stated one is never first. Where that leaves a concept with
    no parent to show, the class's nearest harmless ancestor, from `stand_ins`, takes its place.
    """
    bad = harmful[links.parents] & (named[links.children] | ~harmful[links.children])
    good = links[~bad]
    has_parent = np.zeros(len(harmful), bool)
    has_parent[good.children] = True
    orphans = links[bad & ~has_parent[links.children]]
    replaced = IsA(orphans.children, stand_ins[orphans.parents], orphans.sources)
    return (good + replaced[replaced.parents >= 0] + links[bad & ~inferred]).distinct()
