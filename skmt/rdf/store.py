"""The Oxigraph store: bringing it up to the catalog, and lending it to queries."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import xxhash

from ontology.arrays.types import Mask
from ontology.errors import SkmtError
from ontology.store.ontology import Ontology
from skmt.catalog.attachments.blocking import blocked_in
from skmt.catalog.attachments.corrections import Block
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.projection import DamagedProjectionError
from skmt.rdf.concepts import ConceptDescriber
from skmt.rdf.documents import Describer
from skmt.rdf.entities import entity_paragraphs
from skmt.rdf.generations import BusyError, Generation, Generations
from skmt.rdf.updating import StoreUpdate
from skmt.tagger.coinages import is_coined

FORMAT = 5
"""Raise it with any change to the model."""

Progress = Callable[[int, int], None]
"""Told how many documents have been taken in, and how many were waiting; both are 0 while another process loads."""

_BATCH = 2000
_SECONDS_BETWEEN_SAVES = 60
_WORTH_MENDING = 2
"""Taking a document out costs as much as putting it in, so a store that is more than half outdated starts afresh."""
_MOST_REWRITTEN = 10_000


class RdfStore:
    """Any process or thread may use one: the store has a lock of its own, apart from the writer's."""

    def __init__(self, collection: CollectionData) -> None:
        self._collection = collection
        self._catalog = collection.catalog
        self.generations = Generations(collection.home)

    def usable(self) -> Generation | None:
        """The latest generation, unless the next query will start afresh."""
        return self._usable(self._basis(self._collection.ontology))

    def is_current(self) -> bool:
        generation = self.usable()
        wanted = self._catalog.last_change(), self._catalog.corrections.blocks(), self._entities()
        return generation is not None and (generation.last_change, generation.blocks, generation.entities) == wanted

    @contextmanager
    def reading(self, seconds: float | None = None, progress: Progress | None = None) -> Iterator[Path]:
        """The folder of a database that holds every change made so far, and stays as it is while it is read.

        If catching up takes longer than `seconds`, what was done is kept and `BusyError` is raised.
        """
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        with ExitStack() as stack:
            with self.generations.locked(deadline, lambda: progress(0, 0) if progress else None):
                generation = self.catch_up(deadline, progress)
                self.generations.pin(generation, stack)
            yield self.generations.path(generation)

    def catch_up(self, deadline: float = math.inf, progress: Progress | None = None) -> Generation:
        """The caller holds the lock."""
        try:
            try:
                return self._catch_up(deadline, progress)
            except DamagedProjectionError:
                self.generations.erase()
                return self._catch_up(deadline, progress)
        except OSError as error:
            raise SkmtError(f"The RDF store could not be written: {error}. Check the disk's free space.") from error

    def _catch_up(self, deadline: float, progress: Progress | None) -> Generation:
        ontology = self._collection.ontology
        with self._catalog.snapshot():
            basis, blocks = self._basis(ontology), self._catalog.corrections.blocks()
            wanted, entities = self._catalog.last_change(), self._entities()
        generation = self._usable(basis)
        if (
            generation
            and generation.last_change >= wanted
            and (generation.blocks, generation.entities) == (blocks, entities)
        ):
            return generation
        blocked = blocked_in(ontology, blocks)
        describer = Describer(ConceptDescriber(ontology, blocked.hides))
        if generation and generation.documents > _WORTH_MENDING * self._catalog.count_unchanged(generation.last_change):
            generation = None
        if generation and generation.blocks != blocks:
            before = blocked_in(ontology, generation.blocks)
            generation = self._with_blocks(generation, blocks, describer, before.hidden, blocked.hidden)
        last = generation.last_change if generation else 0
        done, waiting = 0, self._catalog.count_changed(last)
        while generation is None or last < wanted or generation.entities != entities:
            until = min(deadline, time.monotonic() + _SECONDS_BETWEEN_SAVES)
            with self.generations.draft(generation) as draft:
                with StoreUpdate(draft, describer) as update:
                    while last < wanted:
                        with self._catalog.snapshot():
                            changes = self._catalog.changes(last, _BATCH)
                            documents = self._catalog.documents(changes.changed)
                        update.apply([uri for _, uri in changes.removed], documents)
                        last = changes.last if changes else wanted
                        done = min(waiting, done + len(changes.changed) + len(changes.removed))
                        if progress:
                            progress(done, waiting)
                        if time.monotonic() > until:
                            break
                    if last >= wanted:
                        with self._catalog.snapshot():
                            update.set_entities(entity_paragraphs(self._catalog, describer))
                documents_taken, worked_out = self._catalog.count_unchanged(last), entities if last >= wanted else ""
                generation = self.generations.seal(draft, basis, last, blocks, documents_taken, worked_out)
            if last < wanted and time.monotonic() > deadline:
                raise BusyError(f"The RDF store has {waiting - done:,} documents still to take in. Try again shortly.")
        return generation

    def _with_blocks(
        self, old: Generation, blocks: tuple[Block, ...], describer: Describer, was_hidden: Mask, hidden: Mask
    ) -> Generation | None:
        """Rewrite what other blocks show or hide; None if that is so much that a load, which can pause, is better."""
        ontology, toggled = describer.concepts.ontology, was_hidden != hidden
        is_toggled = cache(lambda id: (number := ontology.find(id)) is not None and bool(toggled[number]))
        ids = list(islice(self._catalog.tagged(is_toggled, old.last_change), _MOST_REWRITTEN + 1))
        if len(ids) > _MOST_REWRITTEN or any(is_coined(each.concept) for each in {*blocks} ^ {*old.blocks}):
            return None
        children = ontology.children.gather(np.flatnonzero(was_hidden | hidden))[1]
        with self.generations.draft(old) as draft:
            with StoreUpdate(draft, describer) as update:
                update.relink(np.union1d(children[~hidden[children]], np.flatnonzero(toggled)).tolist())
                update.apply([], self._catalog.documents(ids))
            return self.generations.seal(draft, old.basis, old.last_change, blocks, old.documents)

    def _usable(self, basis: str) -> Generation | None:
        try:
            generation = self.generations.latest()
        except DamagedProjectionError:
            return None
        fits = generation and generation.basis == basis and generation.last_change <= self._catalog.last_change()
        return generation if fits else None

    def _entities(self) -> str:
        facts = self._catalog.last_change(), self._catalog.entity_decisions(), self._catalog.corrections.blocks()
        return xxhash.xxh3_64_hexdigest(repr(facts).encode())

    def _basis(self, ontology: Ontology) -> str:
        return f"{FORMAT} {self._catalog.facts.identity} {ontology.version}"
