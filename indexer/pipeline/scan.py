"""A scan: compare a source's listing with the catalog, have the differences read, and remove what is gone."""

import os
import time
from array import array
from collections import deque
from collections.abc import Generator, Iterator

import numpy as np

from indexer.pipeline.absence import Absence
from indexer.pipeline.activity import Activity
from indexer.pipeline.opening import open_source
from indexer.pipeline.tasks import TASK_PACKED_BYTES, Read, Reading
from indexer.sources.listing import (
    Bookmark,
    Event,
    FoundItem,
    Gone,
    Incomplete,
    Skipped,
    SourceOfflineError,
    Unchanged,
    Unreachable,
    Waiting,
)
from ontology.errors import SkmtError
from skmt.catalog.document_writer import REMOVED_AT_ONCE
from skmt.catalog.jobs import Job
from skmt.catalog.places.sources import State, StoredSource
from skmt.collection.collection import Collection
from skmt.collection.source_changes import reread_patterns

_LOOK_SECONDS = 0.05
_AHEAD_FILES = 20_000
_AHEAD_BYTES = 128 << 20
_TASK_FILES = 700
_LEAST_TASK_BYTES, _MOST_TASK_BYTES = 150_000, 3_000_000
_SKIPS_RECORDED = 500_000


class Scan(Activity):
    """The job's arguments, if any, are the addresses to which the scan is confined."""

    def __init__(self, collection: Collection, job: Job, source: StoredSource) -> None:
        super().__init__(collection, job)
        if source.path and not collection.catalog.disks.of(source.id):
            source = reread_patterns(collection.catalog, source)
        self.source = source
        self._absence = Absence(collection, source, source.path) if source.path else None
        self._places = () if self._absence and self._absence.is_news else job.arguments
        self.leaves_work = False
        """Some documents are stored untagged, or await OCR."""
        self._listing: Iterator[Event] | None = self._list()
        self._lists_quickly = False
        self._waiting: deque[FoundItem] = deque()
        self._waiting_bytes = 0
        self._task_bytes = _LEAST_TASK_BYTES
        self._seen = array("q")
        self._gone: list[str] = []
        self._notices: list[tuple[str, bool, str]] = []
        self._incomplete = ""
        self._state: State = "ok"
        self._unfinished: dict[str, bool] = {}
        """For each file that is yet to be stored, whether it is new."""
        self._bookmark: Bookmark | None = None
        self._before_bookmark: set[str] = set()
        """The files that must be stored before it may be."""
        with collection.catalog.transaction():
            collection.catalog.sources.set_state(source.id, "indexing")
            patterns = (*collection.settings.indexing.exclude, *source.options.exclude)
            self._items.withheld.apply_patterns(source.id, patterns)

    def _list(self) -> Iterator[Event]:
        known = self._items.fingerprints(self.source.id, self._stamps)
        try:
            yield from open_source(self._collection, self.source, self._places).scan(known)
        except SourceOfflineError as error:
            self._state, self.problem = "offline", str(error)
        except Exception as error:  # A fault in one source must not stop the writer.
            self._state, self.problem = "failed", str(error) if isinstance(error, SkmtError) else repr(error)

    def look(self) -> bool:
        if self._listing is None or len(self._waiting) >= _AHEAD_FILES or self._waiting_bytes >= _AHEAD_BYTES:
            return False
        events: list[Event] = []
        deadline, more = time.monotonic() + _LOOK_SECONDS, False
        with self._collection.catalog.snapshot():
            for event in self._listing:
                events.append(event)
                if isinstance(event, Waiting) or (more := time.monotonic() > deadline):
                    break
            else:
                self._listing = None
        self._note(events)
        self._lists_quickly = more
        return more

    def _note(self, events: list[Event]) -> None:
        found, kept = [], []
        bookmark = None
        for event in events:
            if isinstance(event, Unchanged):
                kept.append(event.uri)
                self.progress.unchanged += 1
                if event.fingerprint:
                    self._items.refresh(event.uri, event.fingerprint)
            elif isinstance(event, FoundItem):
                found.append(event)
            elif isinstance(event, Skipped):
                self.progress.skipped += 1
                if self.progress.skipped <= _SKIPS_RECORDED:
                    self._notices.append((event.uri, False, event.reason))
            elif isinstance(event, Unreachable):
                kept.append(event.uri)
                self.progress.failed += 1
                self._notices.append((event.uri, True, event.reason))
                if event.subtree:
                    self._seen.extend(self._items.listed(self.source.id, [event.uri]))
            elif isinstance(event, Gone):
                self._gone.append(event.uri)
            elif isinstance(event, Incomplete):
                self._incomplete = event.reason
            elif isinstance(event, Bookmark):
                bookmark = event
        self._seen.extend(self._items.ids(kept).values())
        if found:
            self._queue(found)
        if bookmark:
            self._bookmark, self._before_bookmark = bookmark, set(self._unfinished)
        self._save_bookmark()

    def _save_bookmark(self) -> None:
        if self._bookmark and self._before_bookmark.isdisjoint(self._unfinished):
            with self._collection.catalog.transaction():
                self._items.set_bookmark(self.source.id, self._bookmark.place)
            self._bookmark = None

    def _queue(self, found: list[FoundItem]) -> None:
        current = self._items.current((each.uri for each in found), self._stamps)
        stored = self._items.ids(each.uri for each in found)
        shared = {each.uri for each in found if each.fingerprint and current.get(each.uri) == each.fingerprint}
        if shared:  # An overlapping source has read them already.
            with self._collection.catalog.transaction():
                self._seen.extend(self._items.enlist(self.source.id, shared).values())
            self.progress.unchanged += len(shared)
        for each in found:
            if each.uri not in shared and each.uri not in self._unfinished:
                self._unfinished[each.uri] = each.uri not in stored
                self._waiting.append(each)
                self._waiting_bytes += len(each.raw.data or b"")
                self.progress.total += 1

    def _new_task(self, workers: int, *, alone: bool) -> Read | None:
        files: list[FoundItem] = []
        size = 0
        # The last files are shared out, so that no worker is idle while another has a full task before it.
        most = _TASK_FILES if self._lists_quickly else min(_TASK_FILES, max(8, len(self._waiting) // workers))
        while self._waiting and len(files) < most and size < self._task_bytes:
            files.append(found := self._waiting.popleft())
            self._waiting_bytes -= len(found.raw.data or b"")
            size += found.size
        return Read(self._recipe(), tuple(files)) if files else None

    def _store(self, task: Read, part: list[Reading]) -> None:
        # A Word file may be ten times the size of its text, and a few texts at a time are tagged slowly.
        size = sum(task.inputs[reading.place].size for reading in part)
        packed = sum(len(document.text) for reading in part for document in reading.documents)
        self._task_bytes = min(max(TASK_PACKED_BYTES * size // (packed + 1), _LEAST_TASK_BYTES), _MOST_TASK_BYTES)
        items = self._items.enlist(self.source.id, [task.inputs[reading.place].uri for reading in part])
        self.leaves_work |= any(
            reading.needs_ocr or (reading.documents and reading.documents[-1].annotation is None) for reading in part
        )
        for uri, state in self._storer.store(task, part, items).items():
            if (new := self._unfinished.pop(uri, None)) is None:
                continue  # It was stored before its worker was lost, and has been read again.
            self._seen.append(items[uri])
            self.progress.done += 1
            if state.out_of_reach:
                self.progress.skipped += 1
                self._notices.append((uri, False, "it went away during the scan"))
                continue
            if state.withheld.get(uri):
                self.progress.skipped += 1
                continue
            self.progress.failed += state.failed
            self.progress.added += new
            self.progress.changed += not new
        self._save_bookmark()

    def _exhausted(self) -> bool:
        return self._listing is None and not self._waiting

    def conclude(self) -> str:
        source, catalog = self.source.id, self._collection.catalog
        listed = np.fromiter(self._items.listed(source, self._places), np.int64)
        gone = np.intersect1d(listed, np.fromiter(self._items.ids(self._gone).values(), np.int64))
        if self._spare_the_absent():
            gone = np.union1d(gone, np.setdiff1d(listed, np.array(self._seen, np.int64)))
        for start in range(0, len(gone), REMOVED_AT_ONCE):
            with catalog.transaction():
                self._items.delist(source, gone[start : start + REMOVED_AT_ONCE].tolist())
        self.progress.removed = len(gone)
        catalog.anchors.follow(None if self.problem else source)
        with catalog.transaction():
            if self._notices or not self.problem:
                self._items.replace_notices(source, self._places, self._notices)
            self._collection.catalog.sources.set_state(source, self._state, self.problem or self._incomplete)
        return self._incomplete

    def _spare_the_absent(self) -> bool:
        """Count what is on an absent disk as seen. Returns whether all that was not seen may be removed."""
        is_complete = not self.problem and not self._incomplete
        if (absence := self._absence) is None:
            return is_complete
        absence.conclude({uri for uri, failed, _ in self._notices if not failed})
        self._seen.extend(absence.spared)
        has_files = any(self._items.listed(self.source.id))
        if has_files and absence.is_root_missing and not os.path.lexists(self.source.path or ""):
            is_complete, self._state, self.problem = True, "offline", ""
            self._incomplete = "It is not there, and none of its documents are kept."
        if absence.is_total:
            self._state, self.problem, self._incomplete = "offline", absence.message, ""
        elif self.problem:
            self.problem += " Its documents are kept." * (has_files and self._state == "offline")
        elif absence.message:
            self._state, self._incomplete = "partial", absence.message
        return is_complete

    def cancel(self) -> None:
        if isinstance(self._listing, Generator):
            self._listing.close()
        self._collection.catalog.sources.set_state(self.source.id, "interrupted")
