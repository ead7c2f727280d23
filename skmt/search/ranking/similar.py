"""The documents that are like a given one, by its telling words, its tags and its vectors."""

import numpy as np

from ontology.text.vectors import unit_rows
from skmt.catalog.documents import no_such_document
from skmt.search import conditions as c
from skmt.search.engines.engine import Found
from skmt.search.planning.concepts import concept_condition
from skmt.search.planning.sentences import CONCEPT_BOOST
from skmt.search.ranking.candidates import Clues, candidates
from skmt.search.ranking.feedback import relative, telling_terms
from skmt.search.ranking.first_stage import cosine_weight
from skmt.search.ranking.passages import sheets_of
from skmt.search.view import View

_DEPTH = 200
_LEAST_COSINE = 0.25
"""Of a document that shares no telling word and no tag."""


def like(view: View, id: int) -> Found:
    """Without its exact duplicates. The stored vectors are enough, so no model is run."""
    with view.catalog.snapshot():
        documents, sheets = view.catalog.documents([id]), sheets_of(view, [id])
    if not documents:
        raise no_such_document(id)
    [document], [sheet] = documents, sheets
    # A mailbox or an archive has only its name, which says nothing of what is in it.
    if not document.content_hash:
        return Found(0, [], [])
    tags = view.ontology.find_all([tag.id for tag in document.tags]).tolist()
    concepts = [concept_condition(view, "tag", tag, CONCEPT_BOOST) for tag in tags if tag >= 0]
    vector = unit_rows(sheet.passages.vectors.sum(axis=0)) if sheet.passages and view.vectors() else None
    clues = Clues(c.any_of(*telling_terms(view, [sheet.words]), *concepts), view.catalog.vectors([id])[0], vector)
    copies = [copy.id for copy in view.catalog.copies([document.content_hash])]
    found = candidates(view, clues, c.EVERYTHING, _DEPTH + len(copies))
    kept = ~np.isin(found.ids, copies) & ((found.words > 0) | (found.cosines >= _LEAST_COSINE))
    weight = cosine_weight(vector)
    scores = (relative(found.words[kept]) + weight * found.cosines[kept].clip(0, 1)) / (1 + weight)
    order = np.argsort(-scores, kind="stable")
    return Found(len(order), found.ids[kept][order].tolist(), scores[order].tolist())
