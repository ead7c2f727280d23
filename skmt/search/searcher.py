"""Searching a collection: the one door for the commands, the Python API and the web application."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

from ontology.errors import SkmtError
from ontology.store.concept import Concept
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.entities.roster import is_key
from skmt.catalog.projection import DamagedProjectionError, ProjectionUnavailableError
from skmt.search import conditions as c
from skmt.search.answers.hits import Listing, collapsed, hits_of, listing, marked_documents
from skmt.search.answers.long_marking import Marking
from skmt.search.answers.spelling import correction
from skmt.search.engines.empty import EmptyReader
from skmt.search.engines.engine import ENGINES, ReplacedIndexError, engine_named
from skmt.search.index.state import CURRENT, FOLDER, State, read_state
from skmt.search.planning.coinages import coinage_of, shown
from skmt.search.planning.concepts import resolve
from skmt.search.planning.entities import directory_of, visible
from skmt.search.planning.entity_clauses import own_entity
from skmt.search.planning.planner import Plan, marks_of
from skmt.search.query import (
    CONCEPT_FIELDS,
    MAIL_FIELDS,
    Clause,
    Group,
    Negation,
    Node,
    joined,
    parse,
    refinement,
    written,
)
from skmt.search.ranking.ordering import ordered, plan, relevant_to
from skmt.search.results import (
    Clouds,
    Cluster,
    Clusters,
    FacetValue,
    Hit,
    Mode,
    Part,
    Passages,
    Results,
    SenseChoice,
    Sort,
    Suggestion,
)
from skmt.search.vectors.index import VectorIndex, VectorReader
from skmt.search.view import Published, View
from skmt.tagger.coinages import is_coined

MOST_OVERLAPPED = 8
LARGEST_CLOUD = 200
MOST_PASSAGES = 1000
_P = ParamSpec("_P")
_T = TypeVar("_T")


def _repairing(method: Callable[Concatenate["Searcher", _P], _T]) -> Callable[Concatenate["Searcher", _P], _T]:
    """Try once more if the index was replaced while it was read, or proves damaged and has been rebuilt."""

    @wraps(method)
    def call(searcher: "Searcher", /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        try:
            return method(searcher, *arguments, **options)
        except ReplacedIndexError:
            pass
        except DamagedProjectionError as error:
            searcher.repair(error)
        return method(searcher, *arguments, **options)

    return call


class Searcher:
    """Threads may share one. Each call sees what was last published. `repair` rebuilds a damaged index."""

    def __init__(self, collection: CollectionData, repair: Callable[[DamagedProjectionError], None]) -> None:
        self.collection, self._catalog, self.repair = collection, collection.catalog, repair
        self._folder = collection.home / FOLDER
        self._opening = threading.Lock()
        self._published = Published(None, EmptyReader())
        self._vectors = VectorReader(collection)

    @property
    def engine_name(self) -> str:
        with suppress(DamagedProjectionError):
            if state := self._state():
                return state.engine
        return self._catalog.facts.pinned_engine or ENGINES[0]

    @_repairing
    def search(
        self,
        query: str,
        *,
        mode: Mode = "auto",
        sort: Sort = "relevance",
        limit: int = 10,
        offset: int = 0,
        facets: bool = True,
        senses: bool | None = None,
    ) -> Results:
        """An empty query finds every document. Unless `senses` is given, they are offered along with `facets`."""
        if limit < 0 or offset < 0:
            raise SkmtError("The limit and the offset of a search cannot be negative.")
        view, parsed = self.view(), parse(query)
        planned = plan(view, parsed, mode)
        listed = listing(view, planned, sort, offset, limit)
        page, read_as = listed.page, planned.mode
        behind = ["Recent changes are not in the search index yet."] * self._is_held_up()
        return Results(
            total=page.total,
            hits=tuple(hits_of(view, listed)),
            facets=_facets(view, planned.condition) if facets and page.total else {},
            distinct=page.distinct,
            offset=offset,
            senses=_senses(view, parsed, read_as) if (facets if senses is None else senses) else (),
            correction=None if planned.sentences else correction(view, parsed, read_as, page.total),
            notes=(*planned.notes, *behind, *self._asking_for_encoder(view, planned)),
            mode=read_as,
        )

    @_repairing
    def passages(self, query: str, *, limit: int = 10) -> Passages:
        """The passages that answer best, whichever documents they are in."""
        from skmt.search.answers.passages import best_passages

        if not 0 <= limit <= MOST_PASSAGES:
            raise SkmtError(f"The limit must be from 0 to {MOST_PASSAGES:,}.")
        return Passages(best_passages(self.view(), parse(query), limit))

    @_repairing
    def count(self, query: str, *, mode: Mode = "auto") -> int:
        view = self.view()
        return view.reader.count(plan(view, parse(query), mode).condition)

    @_repairing
    def matching_ids(self, query: str, *, mode: Mode = "auto", sort: Sort = "relevance") -> list[int]:
        """Every matching document, duplicates included."""
        view = self.view()
        planned = plan(view, parse(query), mode)
        return ordered(view, planned, sort, view.reader.count(planned.condition) + 1).ids

    @_repairing
    def suggest(self, prefix: str, limit: int = 10) -> list[Suggestion]:
        from skmt.search.answers.suggestions import completions

        return completions(self.view(), prefix, limit) if limit > 0 else []

    @_repairing
    def clusters(self, queries: Sequence[str], *, within: str = "", mode: Mode = "auto") -> Clusters:
        """The overlaps of up to eight queries, among the documents that match `within`."""
        if len(queries) > MOST_OVERLAPPED:
            raise SkmtError(f"A cluster map takes at most {MOST_OVERLAPPED} queries. Leave some out.")
        view, places = self.view(), range(len(queries))
        scope, *conditions = (plan(view, parse(query), mode).condition for query in (within, *queries))
        counts = view.reader.overlaps(conditions, scope)
        totals = tuple(sum(count for bits, count in counts.items() if bits >> place & 1) for place in places)
        start = [*map(written, parse(within).parts)]
        having, lacking = ([joined(refinement(query, exclude=out)) for query in queries] for out in (False, True))
        clusters = []
        for bits, count in counts.items():
            inside = tuple(place for place in places if bits >> place & 1)
            outside = [lacking[place] for place in places if place not in inside and totals[place]]
            listing = dict.fromkeys(filter(None, [*start, *(having[place] for place in inside), *outside]))
            clusters.append(Cluster(inside, count, " ".join(listing)))
        return Clusters(tuple(sorted(clusters, key=lambda each: (len(each.queries), each.queries))), totals)

    @_repairing
    def clouds(self, query: str, *, mode: Mode = "auto", size: int = 40) -> Clouds:
        from skmt.search.answers.clouds import clouds_of

        if not 1 <= size <= LARGEST_CLOUD:
            raise SkmtError(f"A cloud has from 1 to {LARGEST_CLOUD} tags.")
        view = self.view()
        return clouds_of(view, plan(view, parse(query), mode).condition, size)

    @_repairing
    def similar(self, document: int, limit: int = 10) -> list[Hit]:
        """The documents closest in meaning to this one, without its exact duplicates."""
        from skmt.search.ranking.similar import like

        view = self.view()
        found = like(view, document)
        return hits_of(view, Listing(collapsed(view, lambda _: found, 0, limit), (), c.EVERYTHING))

    @_repairing
    def marked(self, document: int, query: str, *, mode: Mode = "auto") -> Marking | None:
        """Where the query matches in a document's text. None if the document is gone."""
        view = self.view()
        [found] = marked_documents(view, [document], marks_of(view, parse(query), mode))
        return found[0] if found else None

    @_repairing
    def parts(self, query: str) -> list[Part]:
        """The conditions that the query joins by AND. Their `query` fields, joined by spaces, mean the same."""
        view = self.view()
        return [_part(view, node) for node in parse(query).parts]

    @_repairing
    def read(self, answer: Callable[[View], _T]) -> _T:
        """For an answer that is worked out in another package."""
        return answer(self.view())

    def view(self) -> View:
        """What was last published."""
        collection = self.collection
        return View(self._index(), self._catalog, collection.ontology, collection.blocked, cache(self._vector_index))

    def _asking_for_encoder(self, view: View, planned: Plan) -> list[str]:
        """The next close reading fetches it, so that a search never waits for a download."""
        questions = [relevant_to(view, *each).question for each in planned.sentences]
        if not any(question.lacks_encoder for question in questions):
            return []
        self.collection.catalog.facts.note_question_in_another_language()
        return ["This language needs one more model. Run `skmt models fetch`, or wait for a running server to get it."]

    def _vector_index(self) -> VectorIndex:
        try:
            return self._vectors.current()
        except DamagedProjectionError as error:
            # While another process rebuilds it, questions are answered without it.
            with suppress(ProjectionUnavailableError):
                self.repair(error)
                return self._vectors.current()
        return VectorIndex(self._folder, {})

    def _state(self) -> State | None:
        # In this order, an index that is being published for the first time cannot seem to be missing.
        was_published = self._catalog.facts.searchable > 0
        state = read_state(self._folder / CURRENT, self._catalog)
        if state is None and was_published:
            raise DamagedProjectionError("The search index is missing.")
        return state

    def _is_held_up(self) -> bool:
        catalog = self._catalog
        return bool(catalog.facts.warning) and catalog.facts.searchable < catalog.last_change()

    def _index(self) -> Published:
        if self._state() != self._published.state:
            with self._opening:
                state = self._state()
                if state != self._published.state:
                    self._published = self._opened(state)
        if self._published.state is None and self._is_held_up():
            raise ProjectionUnavailableError(f"There is no search index yet. {self._catalog.facts.warning}")
        return self._published

    def _opened(self, state: State | None, attempts: int = 4) -> Published:
        if state is None:
            return Published(None, EmptyReader())
        try:
            reader = engine_named(state.engine).open_reader(self._folder / state.name, self.collection.settings)
        except DamagedProjectionError:
            # The writer may just have merged or swapped away the files that were being opened.
            if not attempts:
                raise
            return self._opened(self._state(), attempts - 1)
        return Published(state, reader)


def _facets(view: View, condition: c.Condition) -> dict[str, tuple[FacetValue, ...]]:
    from skmt.search.answers.facets import facets_of

    return facets_of(view, condition)


def _senses(view: View, query: Group, mode: Mode) -> tuple[SenseChoice, ...]:
    from skmt.search.answers.suggestions import sense_choices

    return sense_choices(view, query, mode)


def _part(view: View, node: Node) -> Part:
    negated = isinstance(node, Negation)
    inner = node.part if isinstance(node, Negation) else node
    if not isinstance(inner, Clause) or not inner.field:
        return Part(written(node), "", written(inner).removeprefix("+"), negated, None)
    is_of_entity = inner.field in (*MAIL_FIELDS, "names") or (inner.field in CONCEPT_FIELDS and is_key(inner.value))
    if is_of_entity and (entity := visible(view, directory_of(view).find(inner.value))):
        named = Concept(entity.id, entity.label, entity.parent)
        return Part(written(node), inner.field, entity.label, negated, named if inner.field in CONCEPT_FIELDS else None)
    if inner.field in CONCEPT_FIELDS and is_coined(inner.value):
        coined = shown(view, coinage_of(view, inner.value))
        return Part(written(node), inner.field, coined.label, negated, coined)
    senses = resolve(view, inner.value) if inner.field in CONCEPT_FIELDS else []
    concept = view.ontology.concept(senses[0]) if senses else None
    if inner.field in CONCEPT_FIELDS and (own := own_entity(view, inner.value, senses)):
        concept = Concept(own.id, own.label, own.parent)
    return Part(written(node), inner.field, concept.label if concept else inner.value, negated, concept)
