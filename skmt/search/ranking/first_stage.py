"""A first, rough order of documents by words and vectors. It alone gives what comes closest to a few keywords."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays.types import Floats, Integers, Mask
from skmt.search import conditions as c
from skmt.search.planning.sentences import Sentence
from skmt.search.ranking.candidates import Candidates, candidates
from skmt.search.ranking.question import Question, as_if_translated
from skmt.search.view import View

COSINE_WEIGHT, WORD_COSINE_WEIGHT = 2, 1
"""Against the engine's score: of the encoder's vectors, and of the static ones that stand in for them."""
GOOD_MATCH, HALF_A_MATCH = 0.75, 0.5
NEARER = 0.1
"""From a doubtful cosine to a near one, and from that to a plain one."""
FIRST_PAGE_MARGIN = 1.0
"""How far a document's rough score may be below the best."""
_KEY_WORDS, _FAIR_MATCH = 3, 0.6
"""A fair match has this share of the score of the sentence's rarest words. The best of poor ones counts for less."""
_NEAR_COSINE, _NEAR_WORD_COSINE, _NEAR_FOREIGN_COSINE = 0.35, 0.25, 0.27
_CLOSEST_DEPTH = 40


@dataclass(frozen=True, slots=True, eq=False)
class Rough:
    """Arrays parallel to those of `found`."""

    found: Candidates
    words: Floats
    """From 0 to 1."""
    scores: Floats
    least_cosines: Floats
    """From which a document is near."""

    @property
    def near(self) -> Mask:
        return self.found.cosines >= self.least_cosines


def cosine_weight(vector: Floats | None) -> float:
    return WORD_COSINE_WEIGHT if vector is None else COSINE_WEIGHT


def rough_order(view: View, question: Question, scope: c.Condition, depth: int) -> Rough:
    found = candidates(view, question.clues, scope, depth)
    fair = _FAIR_MATCH * np.sort(question.rarities)[-_KEY_WORDS:].sum()
    words = found.words / max(found.words.max(initial=0), fair)
    across = _in_other_languages(view, question, found.ids)
    words = np.where(across & found.encoded, (as_if_translated(found.cosines) + words / 2).clip(0, 1), words)
    least = np.where(across | question.is_foreign, _NEAR_FOREIGN_COSINE, _NEAR_COSINE)
    scores = words + cosine_weight(question.clues.vector) * found.cosines
    return Rough(found, words, scores, np.where(found.encoded, least, _NEAR_WORD_COSINE))


def closest_to(view: View, keywords: Sentence, scope: c.Condition) -> dict[int, float]:
    """From 0 to 1, the best first. No document is read, since keywords are to be quick."""
    rough = rough_order(view, Question(view, keywords), scope, _CLOSEST_DEPTH)
    least = rough.least_cosines + NEARER * np.select([rough.words == 0, rough.words >= HALF_A_MATCH], [1, -1])
    is_close = (rough.found.cosines >= least) | (rough.words >= GOOD_MATCH)
    is_close &= rough.scores >= rough.scores[is_close].max(initial=0) - FIRST_PAGE_MARGIN
    order = np.flatnonzero(is_close)[np.argsort(-rough.scores[is_close], kind="stable")]
    scores = (rough.scores[order] / (1 + COSINE_WEIGHT)).clip(1e-3, 1)
    return dict(zip(rough.found.ids[order].tolist(), scores.tolist(), strict=True))


def _in_other_languages(view: View, question: Question, ids: Integers) -> Mask:
    labels = [c.Term(c.LABEL, f"lang:{code}") for code in view.index.labels("lang") if question.crosses(code)]
    others = view.index.matching(c.any_of(*labels)) if labels else None
    return np.isin(ids, [] if others is None else others)
