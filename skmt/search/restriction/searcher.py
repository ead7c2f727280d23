"""A searcher whose every view holds only some sources: their words, their vectors and their documents."""

from collections.abc import Callable
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from ontology.arrays.types import Integers
from skmt.catalog.catalog import Catalog
from skmt.search import conditions as c
from skmt.search.restriction.reader import RestrictedReader, source_term
from skmt.search.searcher import Searcher
from skmt.search.vectors.index import VectorIndex
from skmt.search.view import Published, View


class _RestrictedVectors(VectorIndex):
    """All other documents count as withdrawn."""

    def __init__(self, whole: VectorIndex, documents: Integers) -> None:
        allowed = {name: whole._allowed(name, documents) for name in whole.segments}
        self._live = {name: mask for name, mask in allowed.items() if mask is not None and mask.any()}
        self.segments = {name: whole.segments[name] for name in self._live}


class RestrictedSearcher(Searcher):
    """`catalog` holds only the visible sources."""

    def __init__(self, whole: Searcher, catalog: Catalog) -> None:
        super().__init__(whole.collection, whole.repair)
        self._whole, self._catalog = whole, catalog
        # Whatever is remembered about an index is remembered in its `Published`, so each set of sources has its own.
        self._indexes: WeakKeyDictionary[Published, Published] = WeakKeyDictionary()

    def view(self) -> View:
        whole = self._whole.view()
        if (index := self._indexes.get(whole.index)) is None:
            index = self._indexes[whole.index] = Published(whole.index.state, self._reader(whole))
        # Each part is named, so that a new one cannot pass through unrestricted.
        return View(
            index=index,
            catalog=self._catalog,
            ontology=whole.ontology,
            blocked=whole.blocked,
            vectors=cache(partial(self._visible_vectors, index, whole.vectors)),
        )

    def _reader(self, whole: View) -> RestrictedReader:
        visible, every = self._catalog.sources.locations(), self.collection.catalog.sources.locations()
        locations = set(visible.values())
        # The index knows a source by its location, which two addresses share if only their passwords differ.
        ambiguous = locations & {location for id, location in every.items() if id not in visible}
        parts: list[c.Condition] = [source_term(each) for each in sorted(locations - ambiguous)]
        parts += [c.Among(tuple(self._catalog.ids()))] if ambiguous else []
        # As a union, even of one, its matches are remembered apart from each query's.
        return RestrictedReader(whole.reader, c.AnyOf(tuple(parts)), locations)

    def _visible_vectors(self, index: Published, opened: Callable[[], VectorIndex]) -> VectorIndex:
        whole = opened()
        return whole and index.remembered(
            (_RestrictedVectors, whole), lambda: _RestrictedVectors(whole, np.array(self._catalog.ids(), np.int64))
        )
