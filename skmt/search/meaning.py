"""Ranking by meaning: the best matches by words and concepts are reordered with the documents' vectors."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ontology.errors import SkmtError
from ontology.store.tables import Array
from skmt.search import conditions as c
from skmt.search.engines.engine import Found
from skmt.search.entries import words_of
from skmt.search.planning import Plan
from skmt.search.understanding import annotated
from skmt.search.view import View

RERANKED = 300


def by_meaning(view: View, plan: Plan, limit: int) -> Found:
    return _reranked(view, plan.condition, annotated(view.ontology, plan.sentence).vector, limit)


def like(view: View, id: int) -> tuple[Plan, Callable[[int], Found]]:
    """The search for documents like this one, and its ranking."""
    documents, bodies = view.catalog.documents([id]), view.catalog.bodies([id])
    if not documents:
        raise SkmtError(f"There is no document {id}. It may have been removed; search for it again.")
    words = words_of(documents[0], bodies[id])
    condition = c.all_of(c.any_of(*(c.Term(c.TEXT, stem) for stem in words.stems[:30])), c.Not(c.Among((id,))))
    return Plan(condition), partial(_reranked, view, condition, bodies[id].annotation.vector)


def _reranked(view: View, condition: c.Condition, vector: Array, limit: int) -> Found:
    found = view.reader.search(condition, max(limit, RERANKED), "relevance")
    if not found.ids:
        return found
    scores = np.array(found.scores) / max(found.scores[0], 1e-9)
    scores[:RERANKED] += view.catalog.vectors(found.ids[:RERANKED]) @ vector.astype(np.float32) + 1
    order = np.argsort(-scores, kind="stable")
    return Found(found.total, np.array(found.ids)[order].tolist(), scores[order].tolist())
