"""Forces a wiki's categories, whose links have cycles, into a tree, and cuts that into two levels of topics."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from ontology.arrays.segments import sums_of
from ontology.arrays.tables import Ragged
from ontology.arrays.types import Floats, Integers

_SUBJECT_ROOTS = ("Main topic classifications", "Sachsystematik")
"""Where the English and the German Wikipedia sort by subject, beside their trees by place, time and upkeep."""
_WALK = 30
_CONTAINER_SHARE = 2 / 3
"""A category that holds this much of a wiki is no topic, but a list of them."""
_MOST_GENERAL, _MOST_SPECIFIC = 40, 500
_LEAST_ARTICLES = 3


@dataclass(frozen=True, slots=True, eq=False)
class CategoryTree:
    titles: list[str]
    parents: Integers
    """-1 at the top."""
    depths: Integers
    memberships: Ragged
    """Each article's categories."""

    def levels(self) -> list[Integers]:
        """The categories at each depth, from the top."""
        grouped = Ragged.grouped(self.depths, np.arange(len(self.titles)), self.depths.max(initial=0) + 1)
        return [grouped[depth] for depth in range(len(grouped))]


def category_tree(memberships: Sequence[Sequence[str]], parents_of: Callable[[str], Iterable[str]]) -> CategoryTree:
    """The articles' categories and all above them. Each keeps the parent that is nearest to the top (4.2.2)."""
    titles: list[str] = []
    numbers: dict[str, int] = {}

    def number(title: str) -> int:
        if title not in numbers:
            numbers[title] = len(titles)
            titles.append(title)
        return numbers[title]

    members = _ragged(map(number, categories) for categories in memberships)
    # The list grows while it is read, until nothing new lies above.
    above = _ragged((number(parent) for parent in parents_of(title) if parent != title) for title in titles)
    size = len(titles)
    parents, depths = np.full(size, -1, np.int32), np.full(size, -1, np.int32)
    if size:
        upward = csr_array((np.ones(len(above.values)), above.values, above.offsets), (size, size))
        roots = _roots(upward, np.bincount(members.values, minlength=size))
        subjects = [numbers[title] for title in _SUBJECT_ROOTS if title in numbers]
        # The main root takes all that it reaches, before a category that merely lacks a parent can.
        for sources in subjects or roots[:1], roots:
            steps, nearest, _ = dijkstra(
                upward.T, indices=sources, unweighted=True, min_only=True, return_predecessors=True
            )
            new = np.isfinite(steps) & (depths < 0)
            parents[new], depths[new] = np.maximum(nearest[new], -1), steps[new]
    return CategoryTree(titles, parents, depths, members)


def _ragged(rows: Iterable[Iterable[int]]) -> Ragged:
    values: list[int] = []
    offsets = [0]
    for row in rows:
        values.extend(dict.fromkeys(row))
        offsets.append(len(values))
    return Ragged(np.array(offsets, np.int32), np.array(values, np.int32))


def _roots(upward: csr_array, members: Integers) -> list[int]:
    """One category of each group that has nothing above it, be that a cycle. The one most articles lead to is first."""
    shares = 1 / np.maximum(np.diff(upward.indptr), 1)
    walkers = visits = members.astype(np.float64)
    for _ in range(_WALK):
        walkers = (walkers * shares) @ upward
        visits = visits + walkers
    _, groups = connected_components(upward, connection="strong")
    lower, upper = (groups[ends] for ends in upward.nonzero())
    tops = np.flatnonzero(~np.isin(groups, lower[lower != upper]))
    # Walkers go round a cycle many times, so the groups are ranked by those that stay in them for good.
    stayed = np.bincount(groups, np.where(np.diff(upward.indptr) == 0, visits, walkers))
    children = np.bincount(upward.indices, minlength=len(groups))
    tops = tops[np.lexsort((-children[tops], -stayed[groups[tops]]))]
    roots: list[int] = tops[np.sort(np.unique(groups[tops], return_index=True)[1])].tolist()
    return roots


def topic_levels(tree: CategoryTree) -> tuple[Integers, Integers]:
    """For each category, the general and the specific topic that it lies in, as categories, or -1."""
    owners, lengths = tree.memberships.owners(), np.diff(tree.memberships.offsets)
    masses = sums_of(1 / lengths[owners], tree.memberships.values, len(tree.titles))
    total = masses.sum()
    levels = [level[tree.parents[level] >= 0] for level in tree.levels()]
    for level in reversed(levels):
        np.add.at(masses, tree.parents[level], masses[level])

    least = max(total / _MOST_SPECIFIC, min(_LEAST_ARTICLES, total / _MOST_SPECIFIC * _MOST_GENERAL))
    candidates = _top_categories(tree, masses, total)
    candidates = candidates[masses[candidates] >= least]
    general, specific = np.full(len(masses), -1), np.full(len(masses), -1)
    chosen = candidates[np.argsort(-masses[candidates], kind="stable")[:_MOST_GENERAL]]
    general[chosen] = chosen
    for level in levels:
        level = level[general[tree.parents[level]] >= 0]
        general[level] = general[tree.parents[level]]
        specific[level] = np.where(masses[level] >= least, level, specific[tree.parents[level]])
    return general, specific


def _top_categories(tree: CategoryTree, masses: Floats, total: float) -> Integers:
    """Those right below the containers or, in a wiki that has none, those with nothing above them."""
    has_children = np.isin(np.arange(len(masses)), tree.parents)
    is_subject_root = np.array([title in _SUBJECT_ROOTS for title in tree.titles], bool)
    containers = has_children & ((masses > _CONTAINER_SHARE * total) | is_subject_root)
    if containers.any():
        return np.flatnonzero((tree.parents >= 0) & containers[tree.parents] & ~containers)
    return np.flatnonzero((tree.parents < 0) & (has_children | (masses >= _LEAST_ARTICLES)))
