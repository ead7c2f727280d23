"""The semantic graph of some tags: the tree of what they are, and the links that cross it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Literal

from ontology.store.ontology import Ontology
from skmt.tagger.coinages import is_coined
from skmt.tagger.tagged import Tag


@dataclass(frozen=True, slots=True)
class GraphNode:
    id: str
    label: str
    weight: float | None
    """None for an ancestor that is not itself a tag."""
    level: int
    """Steps from the top of the drawn tree."""
    row: float
    """Leaves have the rows 0, 1, 2 and so on, and any other node is in the middle of its children."""
    leaf: bool


@dataclass(frozen=True, slots=True)
class GraphEdge:
    start: int
    end: int
    """Places among the nodes."""
    kind: Literal["is a", "part of", "related"]


@dataclass(frozen=True, slots=True)
class TagGraph:
    nodes: tuple[GraphNode, ...]
    edges: tuple[GraphEdge, ...]


def lineage(ontology: Ontology, number: int) -> list[int]:
    """From the top of the hierarchy down to the concept, by the shown parents."""
    steps = [number]
    while len(parents := ontology.parents[steps[-1]]):
        steps.append(int(parents[0]))
    return steps[::-1]


def tag_graph(ontology: Ontology, tags: Sequence[Tag]) -> TagGraph:
    tags = [tag for tag in tags if not is_coined(tag.id)]
    numbers = ontology.find_all([tag.id for tag in tags]).tolist()
    weights = {number: tag.weight for number, tag in zip(numbers, tags, strict=True)}
    children = _branches([lineage(ontology, number) for number in numbers])
    nodes: dict[int, GraphNode] = {}
    rows = count()

    def place(number: int, level: int) -> float:
        below = [place(child, level + 1) for child in children.get(number, ())]
        row = (below[0] + below[-1]) / 2 if below else next(rows)
        nodes[number] = GraphNode(
            ontology.id(number), ontology.label(number), weights.get(number), level, row, not below
        )
        return row

    for root in children.pop(None, ()):
        place(root, 0)
    places = {number: index for index, number in enumerate(nodes)}
    edges = [
        GraphEdge(places[child], places[parent], "is a") for parent in places for child in children.get(parent, ())
    ]
    return TagGraph(tuple(nodes.values()), (*edges, *_links(ontology, {number: places[number] for number in numbers})))


def _branches(lineages: list[list[int]]) -> dict[int | None, dict[int, None]]:
    """Each kept concept's children; None's are the roots. An ancestor is kept if it is where two lineages part."""
    forks = defaultdict(set)
    for steps in lineages:
        for parent, child in pairwise(steps):
            forks[parent].add(child)
    kept = {steps[-1] for steps in lineages} | {number for number, below in forks.items() if len(below) > 1}
    children: dict[int | None, dict[int, None]] = defaultdict(dict)
    for steps in lineages:
        for above, below in pairwise([None, *(number for number in steps if number in kept)]):
            children[above][below] = None  # type: ignore[index]
    return children


def _links(ontology: Ontology, places: dict[int, int]) -> Iterator[GraphEdge]:
    seen = set()
    for table in (ontology.holonyms, ontology.domains, ontology.related):
        for number, start in places.items():
            for other in sorted((places.keys() & table[number].tolist()) - {number}):
                if (pair := frozenset((number, other))) not in seen:
                    seen.add(pair)
                    yield GraphEdge(start, places[other], "part of" if table is ontology.holonyms else "related")
