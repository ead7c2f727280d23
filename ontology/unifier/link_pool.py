"""The link pool (3.1.2.2): how many entities people have already placed under each class of WordNet."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from ontology.unifier.classes import Classes

DBPEDIA_COUNTS = Path(__file__).parent / "data" / "link-pool.json"
# DBpedia's links were made an infobox at a time, so thousands of them are one decision.
_DBPEDIA_POWER = 0.5


@dataclass(frozen=True, slots=True)
class LinkPool:
    direct: Counter[int]
    below: Counter[int]
    """Links to the class or to any under it."""


def link_pool(classes: Classes, hidden: Collection[int] = (), dbpedia: Mapping[str, int] | None = None) -> LinkPool:
    """WordNet's own instances, but for the hidden ones, and DBpedia's links by class id."""
    ontology = classes.ontology
    instances = np.flatnonzero(ontology.named[: ontology.wordnet_size]).tolist()
    direct = Counter(int(parent) for each in instances if each not in hidden for parent in ontology.parents[each])
    for id, count in (orjson.loads(DBPEDIA_COUNTS.read_bytes()) if dbpedia is None else dbpedia).items():
        if (concept := ontology.find(id)) is not None:
            direct[concept] += round(count**_DBPEDIA_POWER)
    below: Counter[int] = Counter()
    for concept, count in direct.items():
        below.update(dict.fromkeys(classes.above(concept), count))
    return LinkPool(direct, below)
