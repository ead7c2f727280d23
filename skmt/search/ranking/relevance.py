"""The documents that are relevant to a sentence, in order.

Words and vectors give candidates. The best of those are compared with the sentence word by word, their best passages
are reranked, and the very best lend their words and vectors to the rest. Each step uses the models if they are there.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontology.arrays.types import Floats, Integers, Mask
from skmt.search import conditions as c
from skmt.search.planning.sentences import Sentence
from skmt.search.ranking.candidates import Candidates
from skmt.search.ranking.feedback import likeness_to_leaders
from skmt.search.ranking.first_stage import (
    FIRST_PAGE_MARGIN,
    GOOD_MATCH,
    HALF_A_MATCH,
    NEARER,
    cosine_weight,
    rough_order,
)
from skmt.search.ranking.passages import Choice, Sheet, choices, reranked, sheets_of
from skmt.search.ranking.question import Question, as_if_translated
from skmt.search.ranking.word_overlap import echoes
from skmt.search.view import View


class Weights(NamedTuple):
    """Against the engine's score, which is 1 for the best document. They were chosen on SciFact's training queries
    and on NPL, so the other sets of `benchmarks.retrieval` test them."""

    cosine: float
    echoes: tuple[float, float, float]
    """In the best stretch, the title and the whole text."""
    logit: float
    feedback: float


WITH_ENCODER = Weights(cosine=3, echoes=(1, 0.1, 0.5), logit=0.1, feedback=0.8)
WITHOUT_ENCODER = Weights(cosine=1, echoes=(1.25, 0.07, 0.55), logit=0, feedback=0.75)
_USUAL_ECHOES = (0.8, 0.3, 0.5)
"""Of a document that answers."""

MOST_RELEVANT = 2000
PASSAGES_OF_A_HIT = 3
_DEPTHS = (200, MOST_RELEVANT)
_COMPARED = 30
_RERANKED_CHARACTERS = 5000
"""This is most of the time that a question takes."""

_SURE_COSINE = 0.5
_ALL_THE_WORDS, _MOST_OF_THE_WORDS = 0.95, 0.6
_ANSWERING_LOGIT, _UNRELATED_LOGIT = -4, -9
_LONGEST_JUDGED = 120
"""In characters. No one passage answers all of a longer request, so a low logit then says little."""
_FIRST_PAGE, _MARGIN = 10, 0.7
"""How far a relevant document's rough score may be below the best, after the first page."""


@dataclass(frozen=True, slots=True, eq=False)
class Relevant:
    question: Question
    scores: dict[int, float]
    """From 0 to 1, the best first."""
    passages: dict[int, list[Choice]]
    """Of the best documents."""
    is_doubtful: bool = False
    """If so, these are only the closest documents."""

    @property
    def matching(self) -> Iterable[int]:
        return () if self.is_doubtful else self.scores


class _Comparison(NamedTuple):
    """Of the documents that got a closer look."""

    scores: Floats
    cosines: Floats
    echoed: Floats
    logits: Floats
    """Not a number where the reranker has read nothing."""
    passages: dict[int, list[Choice]]


def relevant(view: View, sentence: Sentence, scope: c.Condition) -> Relevant:
    question = Question(view, sentence)
    weights = WITHOUT_ENCODER if question.clues.vector is None else WITH_ENCODER
    for depth in _DEPTHS:
        first_stage = rough_order(view, question, scope, depth)
        found, rough, near = first_stage.found, first_stage.scores, first_stage.near
        if not found.is_full or np.count_nonzero(near & (rough >= rough.max() - _MARGIN)) < depth / 2:
            break
    leading, trailing = np.split(np.argsort(-rough, kind="stable"), [_DEPTHS[0]])
    order, originals = _distinct(view, found, leading)
    sheets = sheets_of(view, found.ids[order[:_COMPARED]].tolist(), question)
    is_compared = np.isin(found.ids[order], [sheet.id for sheet in sheets])
    best, rest = order[is_compared], np.append(order[~is_compared], trailing)
    if not sheets:
        return Relevant(question, {}, {})

    words = first_stage.words[best]
    compared = _compare(view, question, sheets, words, found.cosines[best], weights)
    rough[best] = words + cosine_weight(question.clues.vector) * compared.cosines
    if len(question.sentence.text) > _LONGEST_JUDGED:
        compared = compared._replace(logits=np.where(compared.logits > _ANSWERING_LOGIT, compared.logits, np.nan))
    fitting, is_doubtful = _on_the_subject(compared, words, first_stage.least_cosines[best])
    ranks = np.argsort(-compared.scores, kind="stable")
    if not len(ranks := ranks[fitting[ranks]]):
        return Relevant(question, {}, {})
    top = rough[best[ranks]].max()
    margins = np.where(np.arange(len(ranks)) < _FIRST_PAGE, FIRST_PAGE_MARGIN, _MARGIN)
    ranks = ranks[(rough[best[ranks]] >= top - margins) | (compared.logits[ranks] > 0)]
    rest = rest[near[rest] & (rough[rest] >= top - _MARGIN)][: MOST_RELEVANT - len(ranks)]

    first = (compared.scores[ranks] / (1 + weights.cosine + sum(weights.echoes) + weights.feedback)).clip(1e-3, 1)
    # The rest share the range below, so that scores fall as the list goes on.
    scores = np.append(first, rough[rest] * first[-1] / rough[rest].max(initial=1e-9))
    ids = found.ids[np.append(best[ranks], rest)].tolist()
    scored = zip(ids, scores.tolist(), strict=True)
    with_copies = {copy: score for id, score in scored for copy in originals.get(id, [id])}
    return Relevant(question, with_copies, compared.passages, is_doubtful)


def _distinct(view: View, found: Candidates, order: Integers) -> tuple[Integers, dict[int, list[int]]]:
    """The places of the first document of each text, and for its id those of all the candidates with that text."""
    hashes = {id: each.key for id, each in view.catalog.fingerprints(found.ids[order].tolist()).items()}
    groups: dict[object, list[int]] = {}
    for place, id in zip(order.tolist(), found.ids[order].tolist(), strict=True):
        groups.setdefault(hashes.get(id) or id, []).append(place)
    firsts = np.array([places[0] for places in groups.values()], np.int64)
    return firsts, {int(found.ids[places[0]]): found.ids[places].tolist() for places in groups.values()}


def _compare(
    view: View, question: Question, sheets: list[Sheet], words: Floats, rough: Floats, weights: Weights
) -> _Comparison:
    exact = [sheet.cosines(question.clues.vector) for sheet in sheets]
    cosines = np.array([guess if own is None else own.max() for own, guess in zip(exact, rough, strict=True)])
    echoed = echoes(question.forms, question.rarities, [sheet.words for sheet in sheets])
    across = np.array([bool(sheet.passages) and question.crosses(sheet.words.language) for sheet in sheets])
    echoed[across] = np.maximum(echoed[across], np.outer(as_if_translated(cosines[across]), _USUAL_ECHOES))
    scores = words + weights.cosine * cosines + echoed @ weights.echoes

    passages = choices(question, sheets, PASSAGES_OF_A_HIT)
    promise = {
        each: score + each.merit - own[0].merit
        for score, own in zip(scores.tolist(), passages.values(), strict=True)
        for each in own
    }
    order = sorted(promise, key=promise.__getitem__, reverse=True)
    passages = reranked(question, passages, order, _RERANKED_CHARACTERS)
    judged = ([each.logit for each in own if each.logit is not None] for own in passages.values())
    logits = np.array([max(own, default=np.nan) for own in judged])
    if not np.isnan(logits).all():
        # Those that it has not read count as no better than the worst that it has.
        scores += weights.logit * np.nan_to_num(logits, nan=np.nanmin(logits))
    scores += weights.feedback * likeness_to_leaders(view, sheets, scores)
    return _Comparison(scores, cosines, echoed[:, 0], logits, passages)


def _on_the_subject(compared: _Comparison, words: Floats, least_cosines: Floats) -> tuple[Mask, bool]:
    """Which documents are, and whether even the best is in doubt. That does not depend on what the others are like:
    the best of a collection on another subject is not relevant."""
    cosines, echoed, is_judged = compared.cosines, compared.echoed, ~np.isnan(compared.logits)
    answers, is_sure = compared.logits > _ANSWERING_LOGIT, cosines >= _SURE_COSINE
    has_the_words = (words >= GOOD_MATCH) | (np.minimum(words, echoed) >= HALF_A_MATCH) | (echoed >= _ALL_THE_WORDS)
    unrelated = (compared.logits < _UNRELATED_LOGIT) & ~is_sure
    fitting = (((cosines >= least_cosines) | has_the_words) & ~unrelated) | answers
    if is_judged.any():
        fitting &= fitting[is_judged].any()
        is_plain = answers | is_sure
    else:
        is_plain = (cosines >= least_cosines + NEARER) | (echoed >= _ALL_THE_WORDS)
        is_plain |= np.minimum(words, echoed) >= _MOST_OF_THE_WORDS
    return (fitting, False) if is_plain.any() else (fitting & (cosines >= least_cosines - NEARER), True)
