"""Search, suggestions, overlaps and clouds."""

from typing import Annotated

from msgspec import Meta

from skmt.search.results import Clouds, Clusters, Mode, Results, Sort, Suggestion
from skmt.search.searcher import MOST_OVERLAPPED
from webui.api.operations import Query, operation
from webui.context import current_collection


@operation("GET /api/search")
def search(
    q: Query = "",
    mode: Mode = "words",
    sort: Sort = "relevance",
    limit: Annotated[int, Meta(ge=0, le=100_000)] = 10,
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0,
    facets: bool = True,
) -> Results:
    """Find documents. An empty query finds them all."""
    return current_collection().searcher.search(q, mode=mode, sort=sort, limit=limit, offset=offset, facets=facets)


@operation("GET /api/suggest")
def suggest(
    q: Annotated[str, Meta(max_length=1000)] = "", limit: Annotated[int, Meta(ge=0, le=1000)] = 10
) -> list[Suggestion]:
    """The concepts whose names start with what has been typed, with their document counts."""
    return current_collection().searcher.suggest(q, limit)


@operation("GET /api/clusters")
def clusters(
    q: Annotated[tuple[Query, ...], Meta(max_length=MOST_OVERLAPPED)] = (), within: Query = "", mode: Mode = "words"
) -> Clusters:
    """Count each exact combination of the queries, among the documents that match `within`."""
    return current_collection().searcher.clusters(q, within=within, mode=mode)


@operation("GET /api/clouds")
def clouds(q: Query = "", mode: Mode = "words", size: Annotated[int, Meta(ge=1, le=100)] = 40) -> Clouds:
    """The commonest tags and terms of the matching documents, placed so that related ones are close."""
    return current_collection().searcher.clouds(q, mode=mode, size=size)
