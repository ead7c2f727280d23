"""A document's general and specific topics: the shipped ones, or those of a wiki that was added in its language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ontology.arrays.types import Floats, Integers, Mask, Stored, Vectors
from ontology.languages.bundle import bundled_languages
from ontology.social.loading import fitting_space, open_spaces
from ontology.social.topics import SEPARATOR, WikiTopics
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH, UNDETERMINED
from skmt.analyses.evidence import Evidence
from skmt.tagger.foreign.english import english_vector

NETWORK = Path(__file__).with_name("data") / "topics.npz"

_LEAST_FIRST, _LEAST_SECOND = 0.35, 0.3
"""The probabilities that a document's first and further general topics need."""
_LEAST_SPECIFIC = 0.2
_SHORT = 60
_GLANCE, _ENGLISH_SHARE = 300, 0.45


@dataclass(frozen=True, slots=True)
class SpecificTopic:
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Topic:
    label: str
    score: float
    """From 0 to 1. A document's topics share 1 with those that were too unlikely to list."""
    specific: tuple[SpecificTopic, ...]


class TopicNetwork:
    """From a document's vector to the shipped topics, as `training.analyses.topics` learned from Wikipedia."""

    def __init__(self, arrays: dict[str, Stored]) -> None:
        self.paths: list[str] = arrays["paths"].tolist()
        self._weights = {name: values.astype(np.float32) for name, values in arrays.items() if name != "paths"}

    def probabilities(self, vectors: Vectors) -> Floats:
        """Shape (vectors, paths). What a row lacks of 1 is the probability of no topic."""
        hidden = np.maximum(vectors.astype(np.float32) @ self._weights["hidden"] + self._weights["hidden_bias"], 0)
        logits = hidden @ self._weights["output"] + self._weights["output_bias"]
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares: Floats = powers[:, :-1] * (vectors.any(axis=1) / powers.sum(axis=1))[:, None]
        return shares


@cache
def topic_network() -> TopicNetwork:
    with np.load(NETWORK) as arrays:
        return TopicNetwork(dict(arrays))


class Levels:
    """Turns probabilities of paths into two levels of topics."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._parts = [path.partition(SEPARATOR) for path in paths]
        self._generals = sorted({general for general, _, _ in self._parts})
        self._within = np.array([[part[0] == name for name in self._generals] for part in self._parts], np.float32)

    def topics(self, probabilities: Floats, lengths: Integers) -> list[tuple[Topic, ...]]:
        """`lengths` counts each text's characters: a few words can point anywhere, so they must leave no doubt."""
        doubts = np.minimum(probabilities @ self._within, 1) ** (_SHORT / np.maximum(lengths, 1))[:, None]
        probabilities = probabilities * doubts[:, self._within.argmax(axis=1)]
        generals = probabilities @ self._within
        chosen = (generals >= _LEAST_SECOND) & (generals.max(axis=1, keepdims=True) >= _LEAST_FIRST)
        specifics: dict[tuple[int, str], list[SpecificTopic]] = {}
        for row, column, score in _entries(probabilities, probabilities >= _LEAST_SPECIFIC):
            general, _, name = self._parts[column]
            if name:
                specifics.setdefault((row, general), []).append(SpecificTopic(name, score))
        topics: list[tuple[Topic, ...]] = [()] * len(generals)
        for row, column, score in _entries(generals, chosen):
            general = self._generals[column]
            topics[row] += (Topic(general, score, tuple(specifics.get((row, general), ()))),)
        return topics


def _entries(scores: Floats, chosen: Mask) -> list[tuple[int, int, float]]:
    """The row, column and score of each chosen cell, the highest first."""
    rows, columns = np.nonzero(chosen)
    order = np.argsort(-scores[rows, columns], kind="stable")
    rounded = scores[rows, columns].astype(np.float64).round(3)
    return list(zip(rows[order].tolist(), columns[order].tolist(), rounded[order].tolist(), strict=True))


class TopicAnalysis:
    def __init__(self, home: Path | None = None, ontology: Ontology | None = None) -> None:
        """Without an ontology, only English gets the shipped topics."""
        self._ontology = ontology
        self._network = topic_network()
        self._levels = Levels(self._network.paths)
        self._spaces = open_spaces(home)
        self._wikis = {
            space: (WikiTopics(space), Levels(space.facts["topics"])) for space in self._spaces if space.facts["topics"]
        }

    def topics(self, documents: Sequence[Evidence]) -> list[tuple[Topic, ...]]:
        """The likeliest first. A document with no clear topic has none."""
        if not documents:
            return []
        vectors = np.array([document.annotation.vector for document in documents])
        languages = [document.annotation.language for document in documents]
        vectors[[not self._is_english(document) for document in documents]] = 0
        for place, document in enumerate(documents):
            if self._ontology and languages[place] in bundled_languages():
                vectors[place] = english_vector(document.annotation, self._ontology)
        lengths = np.array([len(document.text.title) + len(document.text.text) for document in documents])
        found = self._levels.topics(self._network.probabilities(vectors), lengths)
        if not self._wikis:
            return found
        # Text in a language that cannot be detected may be taken for anything, so there the wiki is asked first.
        texts = {
            place: f"{document.text.title}\n{document.text.text}"
            for place, document in enumerate(documents)
            if not found[place] or languages[place] != ENGLISH
        }
        spaces = {place: fitting_space(self._spaces, text, languages[place]) for place, text in texts.items()}
        for space, (wiki, levels) in self._wikis.items():
            if places := [place for place in texts if spaces[place] is space]:
                topics = levels.topics(wiki.probabilities([texts[place] for place in places]), lengths[places])
                for place, each in zip(places, topics, strict=True):
                    found[place] = each
        return found

    def _is_english(self, document: Evidence) -> bool:
        """Both an English table and prose in a rare language are of undetermined language. Their words tell."""
        if document.annotation.language != UNDETERMINED:
            return document.annotation.language == ENGLISH
        return self._spaces[0].coverage(f"{document.text.title} {document.text.text[:_GLANCE]}") >= _ENGLISH_SHARE

    def values(self, documents: Sequence[Evidence]) -> list[tuple[str, ...]]:
        return [
            tuple(
                path
                for topic in topics
                for path in (topic.label, *(topic.label + SEPARATOR + each.label for each in topic.specific))
            )
            for topics in self.topics(documents)
        ]
