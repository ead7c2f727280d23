"""The page of one concept."""

import math

from flask import redirect, render_template, request, url_for
from werkzeug import Response

from skmt.catalog.entities.roster import is_key
from skmt.search.query import clause
from skmt.tagger.coinages import is_coined
from webui.context import asked_number, current_access
from webui.operations import concepts, corrections, searching, social
from webui.pages.entities import entity
from webui.pages.state import SearchState

_DOCUMENTS = 5
_NARROWER = 40
_NARROWER_ON_A_PAGE = 500


def concept() -> str | Response:
    if is_coined(id := request.args.get("id", "")):
        return redirect(SearchState(chips=(clause("is", id),)).url())
    if is_key(request.args.get("id", "")):
        return entity()
    access = current_access()
    page = asked_number("all")
    limit = _NARROWER_ON_A_PAGE if "all" in request.args else _NARROWER
    details = concepts.concept(access, request.args.get("id", ""), limit, (page - 1) * limit)
    state = SearchState(chips=(clause("is", details.id),))
    results = searching.search(access, state.query, limit=_DOCUMENTS)
    return render_template(
        "concept.html",
        concept=details,
        page=page,
        pages=math.ceil(details.narrower_count / limit),
        page_url=lambda number: url_for("pages.concept", id=details.id, all=number, _anchor="narrower"),
        state=state,
        results=results,
        together=[each for each in results.facets.get("tags", ()) if each.value != details.id],
        related=social.related_concepts(access, state.query),
        block=next(iter(corrections.blocks_of(access, details.id)), None),
    )
