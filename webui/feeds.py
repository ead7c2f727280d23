"""The Atom feed of a saved search: the matching documents that were added last."""

import heapq
import re
import time
import uuid

from flask import Blueprint, Response, abort, render_template

from skmt.search.query import any_of, clause, refine
from webui.api.saved import stored_searches
from webui.context import current_collection

_ENTRIES = 30
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")

blueprint = Blueprint("feeds", __name__)


@blueprint.get("/feeds/<key>.atom")
def feed(key: str) -> Response:
    collection = current_collection()
    saved = stored_searches().with_feed_key(key) or abort(404, "This feed does not exist, or has been revoked.")
    matching = collection.repairing(lambda: collection.searcher.matching_ids(saved.query, mode=saved.mode))
    latest = [clause("id", str(id)) for id in heapq.nlargest(_ENTRIES, matching)]
    query = refine(saved.query, any_of(latest))
    hits = collection.searcher.search(query, mode=saved.mode, limit=_ENTRIES, facets=False).hits if latest else ()
    namespace = uuid.uuid5(uuid.NAMESPACE_URL, collection.catalog.identity)
    text = render_template(
        "feed.xml",
        saved=saved,
        hits=sorted(hits, key=lambda hit: -hit.id),
        now=time.time(),
        urn=lambda name: uuid.uuid5(namespace, name).urn,
    )
    return Response(_NOT_XML.sub(" ", text), mimetype="application/atom+xml")
