"""The page of one concept."""

from flask import render_template, request

from skmt.search.query import clause
from webui.api import concepts, corrections, searching, social
from webui.pages.state import SearchState

_DOCUMENTS = 5
_NARROWER = 40
_ALL_NARROWER = 2000


def concept() -> str:
    details = concepts.concept(request.args.get("id", ""), _ALL_NARROWER if "all" in request.args else _NARROWER)
    state = SearchState(chips=(clause("is", details.id),))
    results = searching.search(state.query, limit=_DOCUMENTS)
    return render_template(
        "concept.html",
        concept=details,
        state=state,
        results=results,
        together=[each for each in results.facets.get("tags", ()) if each.value != details.id],
        related=social.related_concepts(state.query),
        block=next(iter(corrections.blocks_of(details.id)), None),
    )
