"""The documents that are relevant to a sentence, in order.

Words and vectors give candidates. The best of those are compared with the sentence word by word, their best passages
are reranked, and the very best lend their words and vectors to the rest. Each step uses the models if they are there.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontology.arrays.types import Floats, Integers, Mask
from ontology.text.language import ENGLISH
from skmt.search import conditions as c
from skmt.search.planning.sentences import Sentence
from skmt.search.ranking.candidates import Candidates, candidates
from skmt.search.ranking.feedback import likeness_to_leaders
from skmt.search.ranking.passages import Choice, Sheet, choices, reranked, sheets_of
from skmt.search.ranking.question import Question, as_if_translated
from skmt.search.ranking.word_overlap import echoes
from skmt.search.view import View


class Weights(NamedTuple):
    """Against the engine's score, which is 1 for the best document. They were chosen on SciFact's training queries
    and on NPL, so the other sets of `benchmarks.retrieval` test them."""

    rough_cosine: float
    """For choosing the documents that get a closer look."""
    cosine: float
    echoes: tuple[float, float, float]
    """In the best stretch, the title and the whole text."""
    logit: float
    feedback: float


WITH_ENCODER = Weights(rough_cosine=2, cosine=3, echoes=(1, 0.1, 0.5), logit=0.05, feedback=0.8)
WITHOUT_ENCODER = Weights(rough_cosine=1, cosine=1.5, echoes=(1.85, 0.1, 0.8), logit=0, feedback=1.1)
_USUAL_ECHOES = (0.8, 0.3, 0.5)
"""Of a document that answers."""

MOST_RELEVANT = 2000
PASSAGES_OF_A_HIT = 3
_DEPTHS = (200, MOST_RELEVANT)
_COMPARED = 30
_RERANKED_CHARACTERS = 8000
"""This is most of the time that a question takes."""

_KEY_WORDS, _FAIR_MATCH = 3, 0.6
"""A fair match has this share of the score of the sentence's rarest words. The best of poor ones counts for less."""
_NEAR_COSINE, _SURE_COSINE = 0.35, 0.5
_NEAR_WORD_COSINE = 0.25
_ALL_THE_WORDS, _GOOD_MATCH, _HALF_A_MATCH = 0.95, 0.75, 0.5
_ANSWERING_LOGIT, _UNRELATED_LOGIT = -4, -9
_LONGEST_JUDGED = 120
"""In characters. No one passage answers all of a longer request, so a low logit then says little."""
_FIRST_PAGE, _FIRST_PAGE_MARGIN, _MARGIN = 10, 1.0, 0.7
"""How far a relevant document's rough score may be below the best."""


@dataclass(frozen=True, slots=True, eq=False)
class Relevant:
    question: Question
    scores: dict[int, float]
    """From 0 to 1, the best first."""
    passages: dict[int, list[Choice]]
    """Of the best documents."""
    is_reranked: bool = False


class _Comparison(NamedTuple):
    """Of the documents that got a closer look."""

    scores: Floats
    cosines: Floats
    echoed: Floats
    logits: Floats
    """Not a number where the reranker has read nothing."""
    passages: dict[int, list[Choice]]


def relevant(view: View, sentence: Sentence, scope: c.Condition, *, rerank: bool) -> Relevant:
    question = Question(view, sentence)
    weights = WITHOUT_ENCODER if question.clues.vector is None else WITH_ENCODER
    for depth in _DEPTHS:
        found = candidates(view, question.clues, scope, depth)
        fair = _FAIR_MATCH * np.sort(question.rarities)[-_KEY_WORDS:].sum()
        words = found.words / max(found.words.max(initial=0), fair)
        across = found.encoded & _in_other_languages(view, question, found.ids.tolist())
        words = np.where(across, np.maximum(as_if_translated(found.cosines), words / 2), words)
        rough = words + weights.rough_cosine * found.cosines
        near = found.cosines >= np.where(found.encoded, _NEAR_COSINE, _NEAR_WORD_COSINE)
        if not found.is_full or np.count_nonzero(near & (rough >= rough.max() - _MARGIN)) < depth / 2:
            break
    order, originals = _distinct(view, found, np.argsort(-rough, kind="stable"))
    sheets = sheets_of(view, found.ids[order[:_COMPARED]].tolist())
    is_compared = np.isin(found.ids[order], [sheet.id for sheet in sheets])
    best, rest = order[is_compared], order[~is_compared]
    if not sheets:
        return Relevant(question, {}, {})

    compared = _compare(view, question, sheets, words[best], found.cosines[best], weights, rerank)
    rough[best] = words[best] + weights.rough_cosine * compared.cosines
    ranks = np.argsort(-compared.scores, kind="stable")
    if len(question.sentence.text) > _LONGEST_JUDGED:
        compared = compared._replace(logits=np.where(compared.logits > _ANSWERING_LOGIT, compared.logits, np.nan))
    ranks = ranks[_is_on_the_subject(compared, words[best], found.encoded[best])[ranks]]
    if not len(ranks):
        return Relevant(question, {}, {})
    top = rough[best[ranks]].max()
    margins = np.where(np.arange(len(ranks)) < _FIRST_PAGE, _FIRST_PAGE_MARGIN, _MARGIN)
    ranks = ranks[(rough[best[ranks]] >= top - margins) | (compared.logits[ranks] > 0)]
    rest = rest[near[rest] & (rough[rest] >= top - _MARGIN)][: MOST_RELEVANT - len(ranks)]

    first = (compared.scores[ranks] / (1 + weights.cosine + sum(weights.echoes) + weights.feedback)).clip(1e-3, 1)
    # The rest share the range below, so that scores fall as the list goes on.
    scores = np.append(first, rough[rest] * first[-1] / rough[rest].max(initial=1e-9))
    ids = found.ids[np.append(best[ranks], rest)].tolist()
    with_copies = {copy: score for id, score in zip(ids, scores.tolist(), strict=True) for copy in originals[id]}
    return Relevant(question, with_copies, compared.passages, rerank)


def _in_other_languages(view: View, question: Question, ids: list[int]) -> Mask:
    languages = view.catalog.languages(ids)
    return np.array([question.crosses(languages.get(id, ENGLISH)) for id in ids], bool)


def _distinct(view: View, found: Candidates, order: Integers) -> tuple[Integers, dict[int, list[int]]]:
    """The places of the first document of each text, and for its id those of all the candidates with that text."""
    hashes = {id: each.key for id, each in view.catalog.fingerprints(found.ids.tolist()).items()}
    groups: dict[object, list[int]] = {}
    for place, id in zip(order.tolist(), found.ids[order].tolist(), strict=True):
        groups.setdefault(hashes.get(id) or id, []).append(place)
    firsts = np.array([places[0] for places in groups.values()], np.int64)
    return firsts, {int(found.ids[places[0]]): found.ids[places].tolist() for places in groups.values()}


def _compare(
    view: View, question: Question, sheets: list[Sheet], words: Floats, rough: Floats, weights: Weights, rerank: bool
) -> _Comparison:
    exact = [sheet.cosines(question.clues.vector) for sheet in sheets]
    cosines = np.array([guess if own is None else own.max() for own, guess in zip(exact, rough, strict=True)])
    echoed = echoes(question.forms, question.rarities, [sheet.words for sheet in sheets])
    across = np.array([bool(sheet.passages) and question.crosses(sheet.words.language) for sheet in sheets])
    echoed[across] = np.outer(as_if_translated(cosines[across]), _USUAL_ECHOES)
    scores = words + weights.cosine * cosines + echoed @ weights.echoes

    passages = choices(question, sheets, PASSAGES_OF_A_HIT)
    promise = {
        each: score + each.merit - own[0].merit
        for score, own in zip(scores.tolist(), passages.values(), strict=True)
        for each in own
    }
    order = sorted(promise, key=promise.__getitem__, reverse=True)
    passages = reranked(question, passages, order, _RERANKED_CHARACTERS if rerank else 0)
    judged = ([each.logit for each in own if each.logit is not None] for own in passages.values())
    logits = np.array([max(own, default=np.nan) for own in judged])
    if not np.isnan(logits).all():
        # Those that it has not read count as no better than the worst that it has.
        scores += weights.logit * np.nan_to_num(logits, nan=np.nanmin(logits))
    scores += weights.feedback * likeness_to_leaders(view, sheets, scores)
    return _Comparison(scores, cosines, echoed[:, 0], logits, passages)


def _is_on_the_subject(compared: _Comparison, words: Floats, encoded: Mask) -> Mask:
    """Whatever the other documents are like: the best of a collection on another subject is not relevant."""
    near = compared.cosines >= np.where(encoded, _NEAR_COSINE, _NEAR_WORD_COSINE)
    has_the_words = (words >= _GOOD_MATCH) | (np.minimum(words, compared.echoed) >= _HALF_A_MATCH)
    has_the_words |= compared.echoed >= _ALL_THE_WORDS
    unrelated = (compared.logits < _UNRELATED_LOGIT) & (compared.cosines < _SURE_COSINE)
    fitting: Mask = ((near | has_the_words) & ~unrelated) | (compared.logits > _ANSWERING_LOGIT)
    is_judged = ~np.isnan(compared.logits)
    return fitting if not is_judged.any() or fitting[is_judged].any() else np.zeros_like(fitting)
