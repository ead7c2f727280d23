"""A measurement, and the inputs that every interface is given."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal, TypeVar

from benchmarks.harness import SKMT, Cost, measure

T = TypeVar("T")

WORDS = ["river", "music", "war", "football", "film"]
QUERIES = [*WORDS, "is:wn:city.n.01", "is:wn:animal.n.01", "is:wn:person.n.01"]
PREFIXES = ["cap", "pre", "mus", "uni", "foo"]
QUESTIONS = [
    "why do rivers flood in spring?",
    "who invented the telephone?",
    "how do bees make honey?",
    "when did the roman empire fall?",
    "what is the largest island in the world?",
]
ENTITIES = ["wn:united_states.n.01", "wn:france.n.01", "wn:england.n.01"]
NAMES = ["France", "London", "Albert Einstein", "United Nations", "Mozart", "Canada", "NASA", "Nobody Nowhere"]
DOCUMENTS = range(1, 6)
COMMONEST_TAGS = "SELECT ?tag (COUNT(*) AS ?n) { ?d dcterms:subject ?tag } GROUP BY ?tag ORDER BY DESC(?n) LIMIT 10"


@dataclass(frozen=True, slots=True)
class Timing:
    feature: str
    interface: Literal["command", "Python", "HTTP", "page", "MCP"]
    seconds: float
    peer: str = ""
    peer_seconds: float = 0
    """Zero where the peer was not run."""
    megabytes: float = 0


Timings = Iterator[Timing]


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def typical(action: Callable[[T], object], inputs: Iterable[T]) -> float:
    """The median over inputs that each come once, so that no cache of answers helps."""
    return median(seconds(partial(action, each)) for each in inputs)


def command(home: Path, *arguments: object) -> Cost:
    return measure(SKMT, "--home", home, *arguments)
