"""The Atom feed of a saved search: the matching documents that were added or edited last."""

import time
import uuid

from flask import Blueprint, Response, abort, g, render_template

from skmt.catalog.saved import SavedSearch, SavedSearches
from skmt.collection.access import Access
from skmt.collection.collection import Collection
from skmt.rdf.turtle import xml_safe
from skmt.search.query import any_of, clause, refine
from webui.pages.state import SearchState

_ENTRIES = 30


def blueprint(collection: Collection) -> Blueprint:
    routes = Blueprint("feeds", __name__)

    @routes.get("/feeds/<key>.atom")
    def feed(key: str) -> Response:
        found = collection.catalog.saved.with_feed_key(key)
        saved, user = found or abort(404, "This feed does not exist, or was revoked.")
        g.access = Access(collection, "guest" if user is None else collection.catalog.users.get(user) or abort(404))
        return _feed(g.access, saved, collection.catalog.saved)

    return routes


def _feed(access: Access, saved: SavedSearch, searches: SavedSearches) -> Response:
    matching = access.searcher.matching_ids(saved.query, mode=saved.mode)
    latest = searches.latest(matching, _ENTRIES)
    query = refine(saved.query, any_of([clause("id", str(id)) for id in latest]))
    hits = access.searcher.search(query, mode=saved.mode, limit=_ENTRIES, facets=False).hits if latest else ()
    namespace = uuid.uuid5(uuid.NAMESPACE_URL, access.identity)
    text = render_template(
        "feed.xml",
        saved=saved,
        page=SearchState.from_saved(saved).query_string,
        hits=sorted((hit for hit in hits if hit.id in latest), key=lambda hit: latest.index(hit.id)),
        now=time.time(),
        urn=lambda name: uuid.uuid5(namespace, name).urn,
    )
    return Response(xml_safe(text), mimetype="application/atom+xml")
