"""A trained classifier: a machine for each view, whose scores add up. It is stored as plain arrays."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path

import msgspec
import numpy as np

from ontology.arrays.types import Floats, Stored
from ontology.errors import SkmtError
from ontology.files import replacing
from skmt.analyses.classification.machines import Linear, Radial
from skmt.analyses.classification.records import Label
from skmt.analyses.classification.views import DENSE, Bags, Knowledge, bags_of
from skmt.analyses.evidence import Evidence

FORMAT = 1
"""Raise it when the arrays change, or what a view's features mean."""
_AT_ONCE = 200


@dataclass(frozen=True, slots=True, eq=False)
class ClassifierModel:
    labels: tuple[Label, ...]
    machines: Mapping[str, Linear | Radial]
    votes: Mapping[str, float]
    """What each view's scores are multiplied by."""
    bias: Floats

    def scores(self, bags: Bags) -> Floats:
        """Shape (documents, labels)."""
        voiced = (self.votes[view] * machine.scores(bags[view]) for view, machine in self.machines.items())
        return sum(voiced, self.bias)

    def probabilities(self, documents: Sequence[Evidence], knowledge: Knowledge) -> Floats:
        chances = np.empty((len(documents), len(self.labels)))
        for part in (slice(start, start + _AT_ONCE) for start in range(0, len(documents), _AT_ONCE)):
            chances[part] = softmax(self.scores(bags_of(documents[part], self.machines, knowledge)))
        return chances

    def best(self, documents: Sequence[Evidence], knowledge: Knowledge) -> list[tuple[Label | None, float]]:
        """Each document's likeliest label and its probability. One that shows nothing has no label."""
        return [
            (self.labels[row.argmax()], round(float(row.max()), 3)) if each.has_text or each.outline else (None, 0.0)
            for each, row in zip(documents, self.probabilities(documents, knowledge), strict=True)
        ]


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


def write_model(path: Path, model: ClassifierModel) -> None:
    facts = msgspec.json.encode({"format": FORMAT, "labels": model.labels, "votes": model.votes})
    arrays = {"facts": np.frombuffer(facts, np.uint8), "bias": model.bias}
    for view, machine in model.machines.items():
        arrays |= {f"{view}.{field.name}": getattr(machine, field.name) for field in fields(machine)}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read_model(path: Path, name: str) -> ClassifierModel:
    with model_arrays(path, name, FORMAT) as arrays:
        facts = msgspec.json.decode(arrays["facts"].tobytes())
        machines: dict[str, Linear | Radial] = {}
        for view in facts["votes"]:
            kind = Radial if view in DENSE else Linear
            machines[view] = kind(*(arrays[f"{view}.{field.name}"] for field in fields(kind)))
        return ClassifierModel(tuple(facts["labels"]), machines, facts["votes"], arrays["bias"])


@contextmanager
def model_arrays(path: Path, name: str, format: int) -> Iterator[Mapping[str, Stored]]:
    try:
        with np.load(path) as arrays:
            if msgspec.json.decode(arrays["facts"].tobytes())["format"] != format:
                raise SkmtError(f"The classifier {name} is from another version of SKMT. Train it again, or remove it.")
            yield arrays
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise SkmtError(
            f"The file of the classifier {name} is missing or damaged. Train it again, or remove it."
        ) from error
