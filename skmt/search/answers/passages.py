"""The best passages of the whole collection."""

from dataclasses import replace

from skmt.search.answers.answering import shown
from skmt.search.answers.hits import listing, marked_documents
from skmt.search.planning.entities import WantedEntity
from skmt.search.planning.planner import Wanted, WantedConcept, sentence_of
from skmt.search.query import Group
from skmt.search.ranking.ordering import plan
from skmt.search.ranking.passages import Choice, choices, reranked, sheets_of
from skmt.search.ranking.question import Question
from skmt.search.results import Passage
from skmt.search.view import View

_DOCUMENTS_READ = 30
_RERANKED_CHARACTERS = 24_000
_DOCUMENT_WEIGHT = 1.5
"""Of the score of a passage's document, which runs from 0 to 1."""


def best_passages(view: View, query: Group, limit: int) -> tuple[Passage, ...]:
    planned = plan(view, query, "auto")
    listed = listing(view, planned, "relevance", 0, max(limit, _DOCUMENTS_READ))
    sentence = None if listed.relevant else sentence_of(view, " ".join(_named(view, each) for each in planned.wanted))
    if not (question := listed.relevant.question if listed.relevant else sentence and Question(view, sentence)):
        return ()
    chosen = _across(view, question, listed.page.scores, limit)
    ids = list(dict.fromkeys(each.document for each in chosen))
    marked = {each.document.id: each for batch in marked_documents(view, ids, listed.wanted) for each in batch}
    return tuple(
        one
        for each in chosen
        if each.document in marked
        for one in shown(marked[each.document], question, [each], chosen[0])
    )


def _named(view: View, wanted: Wanted) -> str:
    if isinstance(wanted, WantedEntity):
        return wanted.label
    return view.ontology.label(wanted.number) if isinstance(wanted, WantedConcept) else " ".join(wanted.forms)


def _across(view: View, question: Question, scores: dict[int, float], limit: int) -> list[Choice]:
    """The best passages of these documents, each wording once."""
    found = choices(question, sheets_of(view, list(scores), question), max(limit, _DOCUMENTS_READ))
    top = max(scores.values(), default=0)
    weights = {id: _DOCUMENT_WEIGHT * score / max(top, 1) for id, score in scores.items()}
    weighed = [replace(each, merit=each.merit + weights[id]) for id, own in found.items() for each in own]
    distinct: dict[str, Choice] = {}
    for choice in sorted(weighed, key=lambda each: -each.merit):
        distinct.setdefault(" ".join(choice.text.split()), choice)
    ordered = list(distinct.values())
    return reranked(question, {0: ordered}, ordered, _RERANKED_CHARACTERS)[0][:limit]
