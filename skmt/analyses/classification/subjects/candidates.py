"""The headings worth weighing for a document, each with the evidence for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays.segments import places_within
from ontology.arrays.types import Floats, Integers, Mask, Vectors
from ontology.text.vectors import unit_rows
from skmt.analyses.classification.subjects.headings import Headings
from skmt.analyses.classification.subjects.memory import RecordMatrix
from skmt.analyses.classification.subjects.profiles import MATCH_FEATURES, UNITS, SubjectProfile

_NEIGHBOURS = 30
_BY_VOTES, _BY_SPELLING = 25, 20
"""How many candidates each kind of evidence names."""
_WHOLE = 0.999
_CELLS = 2_000_000
"""Documents times headings or records, in one step."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The records that a model has learned from."""

    units: Mapping[str, RecordMatrix]
    vectors: Vectors
    """Shape (records, 256)."""
    records: Integers
    labels: Integers
    """Each label of each record."""

    @cached_property
    def centre(self) -> Vectors:
        mean: Vectors = self.vectors.mean(axis=0, dtype=np.float32)
        return mean

    @cached_property
    def directions(self) -> Vectors:
        """What all the records have in common, their language above all, tells nothing of any."""
        return unit_rows(np.subtract(self.vectors, self.centre, dtype=np.float32))


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """Documents with their candidate headings, by document. Each array has a row for each pair."""

    documents: Integers
    headings: Integers
    features: Floats
    named: Mask
    """The text holds the heading."""
    by_words: Floats
    """The vote of the records with the same words."""


class Proposer:
    def __init__(self, catalogue: Catalogue, headings: Headings) -> None:
        self._catalogue, self._headings = catalogue, headings
        ones, shape = np.ones(len(catalogue.labels), np.float32), (len(catalogue.vectors), len(headings))
        self._assigned = csr_array((ones, (catalogue.records, catalogue.labels)), shape)
        self._uses = np.bincount(catalogue.labels, minlength=len(headings))
        self._step = max(1, _CELLS // max(shape))

    def pairs(self, profiles: Sequence[SubjectProfile], records: Integers | None = None) -> Pairs:
        """If the documents are `records` of the catalogue, each is judged as if that lacked it."""
        starts = range(0, len(profiles), self._step)
        steps = [slice(start, start + self._step) for start in starts]
        parts = [self._pairs(profiles[step], None if records is None else records[step]) for step in steps]
        documents = np.concatenate([part.documents + start for part, start in zip(parts, starts, strict=True)])
        return Pairs(
            documents, *(np.concatenate([getattr(part, name) for part in parts]) for name in Pairs.__slots__[1:])
        )

    def _pairs(self, profiles: Sequence[SubjectProfile], records: Integers | None) -> Pairs:
        """The tables here have the shape (documents, headings)."""
        headings, rows = self._headings, np.arange(len(profiles))
        vectors = np.array([each.vector for each in profiles])
        directions = unit_rows(vectors - self._catalogue.centre)
        likeness = [self._catalogue.units[unit].likeness([each.whole[unit] for each in profiles]) for unit in UNITS]
        likeness.append(np.maximum(directions @ self._catalogue.directions.T, 0))
        for cosines in likeness if records is not None else ():
            cosines[rows, records] = 0
        nearest = list(map(_nearest, likeness))
        votes = [(each.power(2) @ self._assigned).toarray() for each in nearest]
        shares = [vote / (each.power(2).sum(axis=1)[:, None] + 1e-6) for vote, each in zip(votes, nearest, strict=True)]

        spelled = [
            headings.spellings[unit].found_in([getattr(each, part)[unit] for each in profiles], counted=counted)
            for unit in UNITS
            for part, counted in (("whole", False), ("whole", True), ("head", False))
        ]
        stems, stem_counts, _, letters, letter_counts, head_letters = spelled

        owners = rows.repeat([len(each.matched) for each in profiles])
        matched = headings.of_concepts(np.concatenate([each.matched for each in profiles]))
        matches = np.concatenate([np.zeros((1, MATCH_FEATURES), np.float32), *(each.matches for each in profiles)])
        match_rows = np.zeros(stems.shape, np.int32)
        match_rows[owners[matched >= 0], matched[matched >= 0]] = 1 + np.flatnonzero(matched >= 0)

        substance = np.log1p(headings.spellings["letters"].substance, dtype=np.float32)
        chosen = (match_rows > 0) | _best(shares[0] + shares[1] + shares[2], _BY_VOTES)
        chosen |= _best(
            (letters * letters * (letter_counts + head_letters) + stems * stems * stem_counts) * substance, _BY_SPELLING
        )
        at = documents, columns = chosen.nonzero()
        uses = self._uses[columns] - (0 if records is None else self._assigned[records[documents], columns])
        is_matched = match_rows[at] > 0
        features = [
            *(np.sqrt(each[at]) for each in (*votes, *shares)),
            *((each @ self._assigned)[at] / np.maximum(uses, 1) for each in likeness),
            *(each[at] for each in spelled),
            stems[at] > _WHOLE,
            letters[at] > _WHOLE,
            np.log1p(uses),
            uses > 0,
            substance[columns],
            np.log1p(headings.spellings["stems"].substance[columns]),
            np.log1p(headings.spellings["stems"].sizes[columns]),
            np.vecdot(headings.vectors[columns], vectors[documents]),
            np.vecdot(headings.vectors[columns], directions[documents]),
            np.log1p([len(each.whole["stems"].keys) for each in profiles])[documents],
            is_matched,
            matches[match_rows[at]],
        ]
        named = is_matched | (stems[at] > _WHOLE)
        return Pairs(documents, columns, np.column_stack(features).astype(np.float32), named, shares[0][at])


def _best(scores: Floats, count: int) -> Mask:
    """Mark the highest positive scores of each row."""
    marks = np.zeros(scores.shape, bool)
    # Most scores are 0, which slows a partition, so only the others are ranked.
    rows, columns = (scores > scores.max(axis=1, keepdims=True) / 50).nonzero()
    order = np.lexsort((-scores[rows, columns], rows))
    best = order[places_within(rows) < count]
    marks[rows[best], columns[best]] = True
    return marks


def _nearest(cosines: Floats) -> csr_array:
    count = min(_NEIGHBOURS, cosines.shape[1])
    best = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
    offsets = np.arange(len(cosines) + 1) * count
    return csr_array((np.take_along_axis(cosines, best, 1).ravel(), best.ravel(), offsets), cosines.shape)
