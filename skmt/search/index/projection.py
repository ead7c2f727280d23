"""Keeps the search index equal to the catalog, and rebuilds it or moves it to another engine while it is in use."""

import logging
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ontology.errors import SkmtError
from ontology.files import DRAFT, delete, own_entries, private_folder
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.projection import DamagedProjectionError, ProjectionUnavailableError
from skmt.search.engines.engine import ENGINES, engine_named
from skmt.search.engines.opensearch.names import CLAIM
from skmt.search.index.checking import differences
from skmt.search.index.ranges import CHANGES_AT_ONCE, SHARED_ENGINE, Round, project
from skmt.search.index.state import CURRENT, FOLDER, FORMAT, NEXT, State, read_state, write_state
from skmt.settings import read_settings

_log = logging.getLogger(__name__)
MANY_CHANGES = 2000
"""From so many for one commit, other processes send them to a cluster."""
CHANGES_BETWEEN_CHECKPOINTS = 50_000


class _Index:
    """One index, open for writing."""

    def __init__(self, collection: CollectionData, path: Path, state: State) -> None:
        self._collection, self.path, self.state = collection, path, state
        self.writer = engine_named(state.engine).open_writer(path.with_name(state.name), collection.settings)
        self._taken = state.applied
        self._uncommitted = self._last_committed = 0
        self._round: Round | None = None

    def must_move(self) -> bool:
        return not self._collection.catalog.facts.pinned_engine and self.writer.is_outgrown()

    def advance(self, *, to_the_end: bool = True) -> None:
        """Take in the catalog's changes, unless the index must move first. Other processes may be left at it."""
        catalog = self._collection.catalog
        while self._is_round_over(None if to_the_end else 0) and not self.must_move():
            if self._uncommitted >= CHANGES_BETWEEN_CHECKPOINTS:
                self.commit()
            if self.state.engine == SHARED_ENGINE:
                waiting = len(catalog.change_numbers(self._taken, MANY_CHANGES))
                is_busy = max(self._uncommitted + waiting, self._last_committed) >= MANY_CHANGES
                if is_busy and 2 * waiting >= MANY_CHANGES:
                    self.writer.delete(())  # Nothing of this process may arrive later.
                    self._round = Round(self._collection, self.path.with_name(self.state.name), self._taken)
                    continue
                if is_busy and not to_the_end:
                    return
            if not (changes := catalog.changes(self._taken, CHANGES_AT_ONCE)):
                return
            self._uncommitted += project(self._collection, self.writer, changes)
            self._taken = changes.last

    def _is_round_over(self, seconds: float | None) -> bool:
        if self._round:
            try:
                if not self._round.is_done(seconds):
                    return False
                self._taken, self._uncommitted = self._round.last, self._uncommitted + self._round.size
            except BaseException:
                self.close()
                raise
            self._end_round()
        return True

    def _end_round(self) -> None:
        if self._round:
            self._round.close()
            self._round = None

    def close(self) -> None:
        self._end_round()
        self.writer.close()

    def commit(self) -> None:
        self._last_committed = self._uncommitted
        if self._uncommitted:
            self.writer.commit()
            self.state, self._uncommitted = replace(self.state, applied=self._taken), 0
            write_state(self.path, self.state)

    def is_on_disk(self) -> bool:
        """Whether the files are still those that this writer left, as far as a quick look tells."""
        catalog = self._collection.catalog
        return read_state(self.path, catalog) == self.state and self.path.with_name(self.state.name).is_dir()


class IndexProjection:
    def __init__(self, collection: CollectionData) -> None:
        self._collection, self._catalog = collection, collection.catalog
        self._folder = collection.home / FOLDER
        self._index: _Index | None = None

    def advance(self) -> None:
        self._repairing(lambda: self._advance(to_the_end=False))

    def publish(self) -> None:
        self._repairing(lambda: self._advance().commit())

    def rebuild(self) -> None:
        # A restore, or a user who wants more shards, has changed them since the collection was opened.
        self._collection.settings = read_settings(self._collection.home)
        unfinished = self._state(NEXT)
        if unfinished and unfinished.begun != self._catalog.last_change():
            # It may hold the words of documents that have been removed since.
            (self._folder / NEXT).unlink()
        self._build(self._wanted_engine())

    def differences(self) -> list[str]:
        try:
            state = read_state(self._folder / CURRENT, self._catalog)
            if state is None:
                return ["The search index is missing."] if self._catalog.changes(0, 1) else []
            reader = engine_named(state.engine).open_reader(self._folder / state.name, self._collection.settings)
            return differences(self._collection, reader)
        except DamagedProjectionError as error:
            return [str(error)]

    def close(self) -> None:
        index, self._index = self._index, None
        if index:
            index.close()

    def _repairing(self, step: Callable[[], object]) -> None:
        try:
            step()
        except DamagedProjectionError as error:
            _log.warning("%s Rebuilding it from the catalog.", error)
            self._build(self._wanted_engine())

    def _advance(self, *, to_the_end: bool = True) -> _Index:
        pinned, current = self._catalog.facts.pinned_engine, self._state(CURRENT)
        # Before the index is opened, so that a collection can leave a cluster that is down.
        if (current and pinned not in ("", current.engine)) or (self._folder / NEXT).exists():
            return self._build(self._wanted_engine())
        index = self._open()
        index.advance(to_the_end=to_the_end)
        if index.must_move():
            _log.info("The collection has outgrown Whoosh, so its index is moving to Tantivy. Search keeps working.")
            return self._build(ENGINES[1])
        return index

    def _open(self) -> _Index:
        if self._index and not self._index.is_on_disk():
            self.close()
        if self._index is None:
            state = read_state(self._folder / CURRENT, self._catalog)
            if state is None and self._catalog.facts.searchable > 0:
                raise DamagedProjectionError("The search index is missing.")
            if state and state.applied > self._catalog.last_change():
                raise DamagedProjectionError("The search index is ahead of the catalog.")
            state = state or self._create(CURRENT, self._wanted_engine())
            index = _Index(self._collection, self._folder / CURRENT, state)
            self._remove_others()
            self._remove_others_from_cluster()
            self._index = index
        return self._index

    def _state(self, name: str) -> State | None:
        with suppress(DamagedProjectionError):
            return read_state(self._folder / name, self._catalog)
        return None

    def _wanted_engine(self) -> str:
        known = self._state(NEXT) or self._state(CURRENT)
        if chosen := self._catalog.facts.pinned_engine or (known and known.engine):
            return chosen
        from skmt.search.engines.whoosh.writer import MOST_DOCUMENTS

        # After a restore, most of a large collection would otherwise be indexed twice.
        return ENGINES[self._catalog.count() > MOST_DOCUMENTS]

    def _create(self, file: str, engine_name: str) -> State:
        engine = engine_named(engine_name)
        state = State(
            FORMAT, self._catalog.facts.identity, engine_name, uuid.uuid4().hex, self._catalog.last_change(), 0
        )
        private_folder(self._folder / state.name)
        try:
            engine.create(self._folder / state.name, self._collection.settings)
        except ProjectionUnavailableError:
            (self._folder / state.name).rmdir()
            raise
        write_state(self._folder / file, state)
        return state

    def _build(self, engine: str) -> _Index:
        """Build an index beside the one in use, or go on with one that was interrupted, and swap the two."""
        self.close()
        index = self._unfinished(engine) or _Index(self._collection, self._folder / NEXT, self._create(NEXT, engine))
        try:
            index.advance()
            index.commit()
            outgrown = index.must_move()
        finally:
            index.close()
        if outgrown:
            return self._build(ENGINES[1])
        index.path.replace(self._folder / CURRENT)
        return self._open()

    def _unfinished(self, engine: str) -> _Index | None:
        state = self._state(NEXT)
        if state and state.engine == engine and state.applied <= self._catalog.last_change():
            with suppress(DamagedProjectionError):
                return _Index(self._collection, self._folder / NEXT, state)
        return None

    def _remove_others(self) -> None:
        kept = {state.name for state in map(self._state, (CURRENT, NEXT)) if state}
        for path in own_entries(self._folder, "[0-9a-f]{32}", DRAFT):
            if path.name not in kept:
                delete(path)

    def _remove_others_from_cluster(self) -> None:
        home = self._collection.home
        if not (home / CLAIM).exists():
            return
        states = map(self._state, (CURRENT, NEXT))
        in_use, unfinished = (self._folder / s.name if s and s.engine == "opensearch" else None for s in states)
        try:
            from skmt.search.engines.opensearch.engine import keep_only

            keep_only(home, self._collection.settings, in_use, unfinished)
        except SkmtError as error:
            if in_use:
                raise
            _log.warning("The former index is not deleted yet. %s To give it up, remove %s.", error, home / CLAIM)
