"""The search page: one request fills the results, the facets, the map and both clouds."""

from dataclasses import dataclass, replace
from functools import cache

from flask import render_template

from skmt.search.results import CloudTag, Cluster, FacetValue, Results
from webui.context import current_access
from webui.drawing.cloud import draw_cloud
from webui.drawing.cluster_map import MapDrawing, draw_map
from webui.operations import searching, social, sources
from webui.pages.chips import Chip, chip, summary
from webui.pages.state import VIEWS, SearchState, cluster_pick, node_pick

_PAGE_SIZE = 10
_CLOUD_SIZE = 30
_MOST_CLUSTERS = 32
_RELATED = 6
_FEWEST_TO_EXPLORE = 3
"""Fewer hits are read sooner than any panel that sums them up."""


@dataclass(frozen=True, slots=True)
class MapNode:
    chip: Chip
    pick: str
    selected: int
    total: int


@dataclass(frozen=True, slots=True)
class ClusterMap:
    nodes: tuple[MapNode, ...]
    clusters: tuple[Cluster, ...]
    left_out: int
    """How many more clusters there are, all smaller."""
    union: int
    drawing: MapDrawing


def search() -> str:
    state, access = SearchState.from_request(), current_access()
    activity = sources.activity(access)
    if not activity.documents:
        return render_template("welcome.html", activity=activity, sources=access.sources())
    offset = (state.page - 1) * _PAGE_SIZE
    results = searching.search(
        access, state.query, mode=state.mode, sort=state.sort, limit=_PAGE_SIZE, offset=offset, senses=not state.picks
    )
    # Somebody who selects on the map is exploring, and wants the panels to follow however few the hits.
    is_many = bool(state.picks) or results.distinct >= _FEWEST_TO_EXPLORE
    facets = {name: each for name, each in results.facets.items() if is_many and _tells(name, each, results.total)}
    semantic, keyword = _clouds(state, results) if is_many else ((), ())
    has_map = len(state.nodes) > 1 or (is_many and results.mode == "words")
    panels = {"results": True, "filters": facets, "map": has_map, "clouds": semantic or keyword}
    views = [view for view in VIEWS if panels[view]]
    # A question's results already have what is related to its words.
    offers_related = state.page == 1 and results.mode == "words"
    correction = results.correction if not state.picks else None
    return render_template(
        "search/page.html",
        activity=activity,
        state=state if state.view in views else replace(state, view="results"),
        views=views,
        results=results,
        facets=facets,
        has_next=results.distinct > offset + _PAGE_SIZE,
        corrected=correction and state.rewritten(correction),
        corrected_total=correction and access.searcher.count(correction, mode=state.mode),
        saved=next((each for each in access.saved_searches() if state.is_saved_as(each)), None),
        map=_cluster_map(state) if has_map else None,
        related=social.related_concepts(access, " ".join(state.queries), _RELATED) if offers_related else [],
        semantic=draw_cloud(semantic),
        keyword=draw_cloud(keyword),
        web_search=bool(access.settings.web.search_provider),
        chip=cache(chip),
        summary=summary,
        cluster_pick=cluster_pick,
    )


def _clouds(state: SearchState, results: Results) -> list[tuple[CloudTag, ...]]:
    """The semantic and the keyword cloud, each empty if it would sum up nothing."""
    # One page of answers to a question is there to be read.
    if results.mode == "meaning" and results.distinct <= _PAGE_SIZE and not state.picks:
        return [(), ()]
    clouds = searching.clouds(current_access(), state.query, state.mode, _CLOUD_SIZE)
    both = (clouds.semantic, clouds.keyword)
    return [tags if state.picks or any(tag.count > 1 for tag in tags) else () for tags in both]


def _tells(facet: str, values: tuple[FacetValue, ...], total: int) -> bool:
    """Whether choosing a value would change the results. Words and names that no two hits share sum up nothing."""
    least = 2 if facet in ("tags", "terms", "people", "organizations", "places") else 1
    return any(least <= each.count < total or _tells(facet, each.children, total) for each in values)


def _cluster_map(state: SearchState) -> ClusterMap:
    found = searching.clusters(current_access(), state.nodes, state.filtered(), state.mode)
    selected = [cluster for cluster in found.clusters if state.selects(cluster.queries)]
    nodes = tuple(
        MapNode(chip(query), node_pick(place), sum(each.count for each in selected if place in each.queries), total)
        for place, (query, total) in enumerate(zip(state.nodes, found.totals, strict=True))
    )
    largest = sorted(found.clusters, key=lambda each: (len(each.queries) < len(nodes), -each.count))[:_MOST_CLUSTERS]
    shown = sorted(largest, key=lambda each: (-len(each.queries), each.queries))
    drawing = draw_map([_map_label(node.chip, nodes) for node in nodes], shown)
    union = sum(each.count for each in found.clusters)
    return ClusterMap(nodes, tuple(shown), len(found.clusters) - len(shown), union, drawing)


def _map_label(own: Chip, nodes: tuple[MapNode, ...]) -> str:
    """Words go in quotes, and a concept gets its parent where its name alone would not tell it from another."""
    if not (own.note or own.concept):
        return "“" + own.label.strip('"') + "”"
    namesakes = sum(node.chip.label.casefold() == own.label.casefold() for node in nodes) - 1
    return f"{own.label} ({own.note})" if namesakes and own.note else own.label
