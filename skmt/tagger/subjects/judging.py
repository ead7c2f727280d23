"""How likely a label means its concept where it stands, by the document and by what the general tagger read there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ontology.arrays.segments import groups_of
from ontology.arrays.types import ConceptNumbers, Features, Floats, Integers, Mask, Vectors
from ontology.store.overlay import Overlay
from ontology.text.vectors import DIMENSIONS, unit_rows, word_vectors
from skmt.tagger.annotation import NAME_KINDS, Annotation
from skmt.tagger.matches import Columns

_NEIGHBOURS = 8
"""Of each kind, which say what field a concept belongs to."""
_SURE, _UNJUDGED = 0.95, 0.8
"""Of a label that is no everyday word, and of one that is but whose vocabulary says nothing else of it."""
_LOG_ODDS = {"topic": 8.0, "other sense": -14.0, "synonym": -1.0, "no noun": -1.0, "compound": -0.8, "name": -1.5}
_BIAS = 0.6
_PERSON = NAME_KINDS.index("person")
_PEOPLE = 18
"""WordNet's category."""


@dataclass(frozen=True, slots=True, eq=False)
class Places(Columns):
    """Matches of labels in whole documents. Every array has the shape (matches,)."""

    documents: Integers
    starts: Integers
    ends: Integers
    """Offsets into the text. They are negative in the title and the keywords."""
    concepts: Integers
    """The numbers of `Overlay.own`."""
    preferred: Mask
    lengths: Integers
    """In words."""
    rarity: Floats
    """The sum of its words'."""
    everyday: Mask
    doubtful: Mask
    """As in `Worded`."""
    words: Integers
    """The general lexicon's phrase for an everyday word, or -1."""


class MatchJudge:
    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._field = lru_cache(20_000)(self._field_of)
        self._shortfall = lru_cache(100_000)(self._shortfall_of)

    def certainty(self, places: Places, annotations: Sequence[Annotation]) -> tuple[Floats, Floats]:
        """For each match: its probability, and how near its document is to its concept's field."""
        examples, groups = groups_of(places.documents << 32 | places.concepts)
        pairs = zip(places.documents[examples].tolist(), places.concepts[examples].tolist(), strict=True)
        directions = np.array([each.vector for each in annotations], np.float32)
        topic = np.array([directions[document] @ self._field(concept) for document, concept in pairs])[groups]
        mentions = [each.mentions for each in annotations]
        covered, exact, rows = _covering(places, mentions)
        chosen = self._chosen(places, annotations, np.concatenate(mentions)["concept"], covered, rows)

        shortfall = np.zeros(len(topic))
        asked = np.flatnonzero(places.everyday & exact & (places.words >= 0))
        triples = zip(*(each[asked].tolist() for each in (places.concepts, places.words, chosen)), strict=True)
        shortfall[asked] = [self._shortfall(*triple) for triple in triples]
        features: Features = {
            "topic": topic,
            "other sense": np.where(places.preferred, shortfall / 2, shortfall),
            "synonym": ~places.preferred,
            "no noun": ~covered & (places.starts >= 0),
            "compound": covered & ~exact,
            "name": _covering(places, [each.names for each in annotations])[1],
        }
        judged = logistic(features, _LOG_ODDS, _BIAS)
        is_class = places.everyday & ~self._overlay.own.named[places.concepts]
        certainty = np.where(is_class, np.where(topic != 0, judged, _UNJUDGED), _SURE)
        return np.where(self._are_other_names(places, annotations), 0, certainty), topic

    def _chosen(
        self, places: Places, annotations: Sequence[Annotation], indices: Integers, covered: Mask, rows: Integers
    ) -> ConceptNumbers:
        """The general concept at each everyday word, or -1."""
        asked, chosen = np.flatnonzero(covered & places.everyday), np.full(len(covered), -1)
        pairs = zip(places.documents[asked].tolist(), indices[rows[asked]].tolist(), strict=True)
        chosen[asked] = self._overlay.general.find_all([annotations[place].concepts[index] for place, index in pairs])
        return chosen

    def _are_other_names(self, places: Places, annotations: Sequence[Annotation]) -> Mask:
        """The class in "Tony Banks" or "Fleet Street", and the country in "Michael Jordan"."""
        names = [each.names for each in annotations]
        covered, exact, rows = _covering(places, names)
        is_person = covered & (np.append(np.concatenate(names)["kind"], 0)[rows] == _PERSON)
        overlay = self._overlay
        namesakes, named = overlay.namesakes[places.concepts], overlay.own.named[places.concepts]
        is_no_person = (namesakes >= 0) & (overlay.general.category[namesakes] != _PEOPLE)
        marks: Mask = np.where(named, is_person & is_no_person, places.everyday & (is_person | (covered & ~exact)))
        return marks

    def _field_of(self, concept: int) -> Vectors:
        """The direction of all that is said around a concept, without that of its own label. Zeros if nothing is."""
        overlay, own = self._overlay, self._overlay.own
        parents, namesake = own.parents[concept][:_NEIGHBOURS], overlay.namesakes[concept]
        siblings = [own.children[parent][:_NEIGHBOURS] for parent in parents[:1]]
        near = np.concatenate(
            [parents, *siblings, own.children[concept][:_NEIGHBOURS], own.related[concept][:_NEIGHBOURS]]
        )
        near = overlay.numbers[near[near != concept]]
        if not len(near) and not own.gloss(concept):
            return np.zeros(DIMENSIONS, np.float32)
        itself = overlay.vectors([overlay.numbers[concept], *([namesake] if namesake >= 0 else [])])
        field: Vectors = unit_rows(overlay.vectors(near).sum(axis=0)) + itself.mean(axis=0)
        label = word_vectors().texts([own.label(concept)])[0]
        return unit_rows(field - (field @ label) * label)

    def _shortfall_of(self, concept: int, word: int, chosen: int) -> float:
        """How much further from the concept's field the tagger's sense of the word is than its nearest sense."""
        general = self._overlay.general
        if chosen < 0 or chosen == self._overlay.namesakes[concept]:
            return 0
        senses = general.lexicon.senses[word]
        likeness = general.vectors([chosen, *senses[~general.named[senses]]]) @ self._field(concept)
        return float(likeness.max() - likeness[0])


def logistic(features: Features, log_odds: Mapping[str, float], bias: float) -> Floats:
    odds = np.sum([log_odds[name] * values for name, values in features.items()], axis=0)
    probabilities: Floats = 1 / (1 + np.exp(-bias - odds))
    return probabilities


def _covering(places: Places, records: Sequence[NDArray[np.void]]) -> tuple[Mask, Mask, Integers]:
    """Whether one of each document's ranges holds the match, whether it is just the match, and its row among all."""
    ranges = np.concatenate(records)
    bases = np.repeat(np.arange(len(records)) << 32, [len(each) for each in records])
    starts, ends = np.append(bases + ranges["start"], -1), np.append(bases + ranges["end"], -1)
    first, last = ((places.documents << 32) + offsets for offsets in (places.starts, places.ends))
    rows = starts[:-1].searchsorted(first, "right") - 1
    covered = (places.starts >= 0) & (ends[rows] >= last)
    return covered, covered & (starts[rows] == first) & (ends[rows] == last), rows
