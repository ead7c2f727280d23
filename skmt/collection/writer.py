"""The right to write a collection, which one process holds at a time, and the projections that come with it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skmt.collection.projection import Projection, ProjectionUnavailableError

if TYPE_CHECKING:
    from skmt.collection.collection import Collection

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 10
_SHARE_OF_TIME_FOR_PUBLISHING = 0.1
_GATHERING_SECONDS = 0.6
"""Much of a projection's work is done once for each distinct word of a batch, so larger batches cost less."""


@dataclass(slots=True)
class _Paced:
    projection: Projection
    least_pause: float
    due: float
    gathering_until: float = 0.0
    unavailable_until: float = 0.0
    problem: str = ""


class Writer:
    def __init__(self, collection: "Collection") -> None:
        from skmt.rdf.projection import RdfProjection
        from skmt.search.projection import IndexProjection

        self._catalog = collection.catalog
        self.index: Projection = IndexProjection(collection)
        self.store = RdfProjection(collection)
        now = time.monotonic()
        self._paced = [_Paced(self.index, 2, now + 2), _Paced(self.store, 60, now + 60)]

    def advance(self) -> None:
        """Keep up during a long run, publishing now and then so that the collection is searchable meanwhile."""
        for paced in self._paced:
            if (now := time.monotonic()) >= paced.due:
                self._publish(paced)
            elif now >= paced.gathering_until:
                paced.gathering_until = now + _GATHERING_SECONDS
                self._try(paced, paced.projection.advance)

    def publish_if_due(self) -> None:
        for paced in self._paced:
            if time.monotonic() >= paced.due:
                self._publish(paced)

    def publish(self) -> None:
        """Make every change so far visible."""
        for paced in self._paced:
            self._publish(paced)

    def publish_index(self) -> None:
        self._publish(self._paced[0])

    def rebuild(self) -> None:
        for paced in self._paced:
            paced.projection.rebuild()
        self.publish()

    def differences(self) -> list[str]:
        return [line for paced in self._paced for line in paced.projection.differences()]

    @property
    def problem(self) -> str:
        """Why a projection is behind, if it cannot be reached."""
        return next((paced.problem for paced in self._paced if paced.problem), "")

    def close(self) -> None:
        for paced in self._paced:
            paced.projection.close()

    def _publish(self, paced: _Paced) -> None:
        last, start = self._catalog.last_change(), time.monotonic()
        if self._try(paced, paced.projection.publish) and paced.projection is self.index:
            self._note("searchable", str(last))
        now = time.monotonic()
        paced.due = now + max(paced.least_pause, (now - start) / _SHARE_OF_TIME_FOR_PUBLISHING)

    def _try(self, paced: _Paced, step: Callable[[], None]) -> bool:
        if time.monotonic() < paced.unavailable_until:
            return False
        try:
            step()
            paced.problem = ""
        except ProjectionUnavailableError as error:
            if not paced.problem:
                _log.warning("%s", error)
            paced.problem, paced.unavailable_until = str(error), time.monotonic() + _RETRY_SECONDS
        self._note("warning", self.problem)
        return not paced.problem

    def _note(self, key: str, value: str) -> None:
        if self._catalog.get(key) != value:
            self._catalog.set(key, value)


@contextmanager
def writing(collection: "Collection") -> Iterator[Writer | None]:
    """The collection's writer, or None while another process or thread is it. The system frees a dead one's lock."""
    from filelock import FileLock, Timeout

    lock = FileLock(collection.home / "writer.lock")
    with suppress(Timeout):
        lock.acquire(blocking=False)
    if not lock.is_locked:
        yield None
        return
    try:
        writer = Writer(collection)
        try:
            yield writer
        finally:
            writer.close()
    finally:
        lock.release()
