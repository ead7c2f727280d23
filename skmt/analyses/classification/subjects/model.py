"""A trained subject indexer: the records that it remembers, and a small network that weighs each candidate heading."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np
from scipy.special import expit

from ontology.arrays.hashing import word_hashes
from ontology.arrays.segments import places_in, places_within
from ontology.arrays.types import Floats, Integers, Numbers
from ontology.files import replacing
from ontology.store.ontology import Ontology
from skmt.analyses.classification.model import model_arrays
from skmt.analyses.classification.records import Label
from skmt.analyses.classification.subjects.candidates import Catalogue, Pairs, Proposer
from skmt.analyses.classification.subjects.headings import Headings
from skmt.analyses.classification.subjects.memory import RecordMatrix
from skmt.analyses.classification.subjects.profiles import UNITS, SubjectProfile

FORMAT = 1
"""Raise it when the arrays change, or what a feature means."""
MOST_SUGGESTIONS = 10
_PRIOR_SHARE, _PRIOR_WEIGHT = 0.15, 2
"""What is assumed of a heading that few texts held: how often such a one is assigned, and on how many texts' word."""


class SubjectFacts(msgspec.Struct, frozen=True):
    labels: list[Label]
    concepts: list[str]
    """For each label the id of its concept, or nothing."""
    language: str
    threshold: float
    """The least probability at which it pays to assign a heading."""
    format: int = FORMAT


@dataclass(frozen=True, slots=True, eq=False)
class HeadingNetwork:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, features: Floats) -> Floats:
        found: Floats = expit(np.maximum(features @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias)
        return found


@dataclass(frozen=True, slots=True, eq=False)
class Habits:
    """How often the records' texts held each heading, and how often it was then assigned."""

    keys: Integers
    """Hashes of the headings' texts, in order."""
    named: Integers
    assigned: Integers


@dataclass(frozen=True, slots=True, eq=False)
class SubjectModel:
    facts: SubjectFacts
    catalogue: Catalogue
    habits: Habits
    network: HeadingNetwork


Part = TypeVar("Part", RecordMatrix, Habits, HeadingNetwork)


class Proposal(NamedTuple):
    label: Label
    text: str
    """To show, since the label may be an id."""
    concept: int
    """-1 if it is none."""
    score: float


class Suggester:
    def __init__(self, model: SubjectModel, ontology: Ontology) -> None:
        self.model, facts, habits = model, model.facts, model.habits
        self.headings = Headings(facts.labels, facts.concepts, facts.language, model.catalogue.units, ontology)
        self._proposer = Proposer(model.catalogue, self.headings)
        places = places_in(habits.keys, word_hashes(self.headings.texts))
        self._named, self._assigned = (np.append(each, 0)[places] for each in (habits.named, habits.assigned))

    def suggestions(self, profiles: Sequence[SubjectProfile]) -> list[list[Proposal]]:
        """For each document, the likeliest first."""
        headings, pairs = self.headings, self._proposer.pairs(profiles)
        features = with_habits(pairs, self._named[pairs.headings], self._assigned[pairs.headings])
        scores = self.model.network.probabilities(features)
        found: list[list[Proposal]] = [[] for _ in profiles]
        for row in leading(pairs.documents, scores, MOST_SUGGESTIONS).tolist():
            at, score = pairs.headings[row], round(float(scores[row]), 3)
            suggestion = Proposal(headings.labels[at], headings.texts[at], int(headings.concepts[at]), score)
            found[pairs.documents[row]].append(suggestion)
        return found


def with_habits(pairs: Pairs, named: Numbers, assigned: Numbers) -> Floats:
    share = (assigned + _PRIOR_SHARE * _PRIOR_WEIGHT) / (named + _PRIOR_WEIGHT)
    return np.column_stack([pairs.features, np.log(share), share * pairs.named, np.log1p(named)]).astype(np.float32)


def leading(documents: Integers, scores: Floats, count: int) -> Integers:
    """The rows of each document's highest scores, in order."""
    return np.lexsort((-scores, documents))[places_within(documents) < count]


def write_subject_model(path: Path, model: SubjectModel) -> None:
    catalogue = model.catalogue
    arrays = {"facts": np.frombuffer(msgspec.json.encode(model.facts), np.uint8)}
    arrays |= {name: getattr(catalogue, name) for name in ("vectors", "records", "labels")}
    parts: dict[str, RecordMatrix | Habits | HeadingNetwork] = {
        **catalogue.units,
        "habits": model.habits,
        "network": model.network,
    }
    for name, part in parts.items():
        arrays |= {f"{name}.{field.name}": getattr(part, field.name) for field in fields(part)}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read_subject_model(path: Path, name: str) -> SubjectModel:
    with model_arrays(path, name, FORMAT) as arrays:

        def part(kind: type[Part], prefix: str) -> Part:
            return kind(*(arrays[f"{prefix}.{field.name}"] for field in fields(kind)))

        units = {unit: part(RecordMatrix, unit) for unit in UNITS}
        catalogue = Catalogue(units, arrays["vectors"], arrays["records"], arrays["labels"])
        facts = msgspec.json.decode(arrays["facts"].tobytes(), type=SubjectFacts)
        return SubjectModel(facts, catalogue, part(Habits, "habits"), part(HeadingNetwork, "network"))
