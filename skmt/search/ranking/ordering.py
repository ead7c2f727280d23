"""The order of a query's results, and the closest documents that follow when there are few."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple, get_args

from ontology.errors import SkmtError
from skmt.search import conditions as c
from skmt.search.engines.engine import Found
from skmt.search.planning.loose_words import comparable
from skmt.search.planning.planner import Plan, WantedConcept, plan_with, sentence_of
from skmt.search.planning.sentences import Sentence
from skmt.search.query import Group
from skmt.search.ranking.agreement import agreement
from skmt.search.results import Mode, Sort
from skmt.search.view import View

if TYPE_CHECKING:
    from skmt.search.ranking.relevance import Relevant

FULL_PAGE = 10
"""The closest documents fill a shorter list of results up to this."""
_SETTLED = 1000
"""So many of the first results are in an order that depends on the documents alone."""
_CHECKED = 30
"""So many of the first hits for a class are read, to see whether the rest of the collection bears their words out."""


class Closest(NamedTuple):
    scores: dict[int, float]
    sentence: Sentence
    relevant: "Relevant | None"
    """None for keywords, whose passages are not compared."""


def plan(view: View, query: Group, mode: Mode) -> Plan:
    return plan_with(view, query, mode, lambda sentence, scope: relevant_to(view, sentence, scope).matching)


def relevant_to(view: View, sentence: Sentence, scope: c.Condition) -> "Relevant":
    # Searching by words starts faster without the models' libraries.
    from skmt.encoder.models import MULTILINGUAL_ENCODER
    from skmt.search.ranking.relevance import relevant

    # One page asks several times, and so does each refinement of it.
    key = (sentence, scope, view.vectors(), MULTILINGUAL_ENCODER.folder.exists())
    return view.index.remembered(key, partial(relevant, view, sentence, scope))


def ordered(view: View, planned: Plan, sort: Sort, limit: int) -> Found:
    if sort not in get_args(Sort):
        raise SkmtError(f"Results cannot be sorted by {sort}. Choose one of {', '.join(get_args(Sort))}.")
    if sort == "relevance" and not planned.sentences and c.is_graded(planned.condition):
        found = _with_ties_by_address(view, planned.condition, max(limit, _CHECKED))
        ids = [*_agreed_first(view, planned, found), *found.ids[_CHECKED:]]
        return Found(found.total, ids[:limit], found.scores[:limit])
    if sort != "relevance" or not planned.sentences:
        unranked = sort == "relevance" and not c.is_ranked(planned.condition)
        return view.reader.search(planned.condition, limit, "newest" if unranked else sort)
    scores: dict[int, float] = {}
    for sentence, scope in planned.sentences:
        for id, score in relevant_to(view, sentence, scope).scores.items():
            scores[id] = scores.get(id, 0) + score / len(planned.sentences)
    matching = view.reader.search(c.all_of(planned.condition, c.Among(tuple(scores))), len(scores) + 1, "newest").ids
    # What matches only the other side of an OR comes last.
    others = view.reader.search(c.all_of(planned.condition, c.Not(c.Among(tuple(scores)))), limit, "relevance")
    places = {id: place for place, id in enumerate(scores)}
    ids = [*sorted(matching, key=lambda id: (-scores[id], places[id])), *others.ids][:limit]
    return Found(len(matching) + others.total, ids, [scores.get(id, 0) for id in ids])


def _agreed_first(view: View, planned: Plan, found: Found) -> list[int]:
    scores = dict(zip(found.ids[:_CHECKED], found.scores, strict=False))
    asked = [each.number for each in planned.wanted if isinstance(each, WantedConcept) and each.with_narrower]
    shares = agreement(view, list(scores), asked) if asked and len(scores) > 1 else {}
    return sorted(scores, key=lambda id: -round(scores[id], 4) * shares.get(id, 1))


def _with_ties_by_address(view: View, condition: c.Condition, limit: int) -> Found:
    """Engines break ties by when a document came, which differs from one indexing to the next."""
    found = view.reader.search(condition, max(limit, _SETTLED), "relevance")
    ids, scores = found.ids[:_SETTLED], [round(score, 4) for score in found.scores[:_SETTLED]]
    # Only those that can reach the page are looked up.
    reach = sum(score >= scores[min(limit, len(ids)) - 1] for score in scores)
    places = {id: place for place, id in enumerate(view.catalog.by_address(ids[:reach]))}
    order = sorted(range(reach), key=lambda row: (-scores[row], places.get(ids[row], reach)))
    return Found(found.total, [*(ids[row] for row in order), *found.ids[reach:]][:limit], found.scores[:limit])


def closest(view: View, planned: Plan, total: int) -> Closest | None:
    """What the query's words find by meaning, if they match little. One word is looked up, so any match is enough."""
    if planned.loosened is None or total >= FULL_PAGE:
        return None
    text, scope = planned.loosened
    if planned.sentences:
        # A quoted phrase is not required of them. A filter is, and is worth another search only if it left nothing.
        if total and (scope != c.EVERYTHING or planned.sentences[1:]):
            return None
        relevant = relevant_to(view, planned.sentences[0][0], scope)
        return Closest(relevant.scores, relevant.question.sentence, relevant)
    if (total and " " not in text) or not (sentence := sentence_of(view, comparable(view, text), with_concepts=False)):
        return None
    from skmt.search.ranking.first_stage import closest_to

    key = (closest_to, sentence, scope, view.vectors())
    return Closest(view.index.remembered(key, partial(closest_to, view, sentence, scope)), sentence, None)
