"""A folder, or a single file, as a source. It is only ever read."""

import os
import stat
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_from_bytes

from indexer.extraction.content import Raw
from indexer.extraction.formats import holds_records
from indexer.sources.exclusions import PLACEHOLDER, Exclusions, is_placeholder
from indexer.sources.listing import (
    Event,
    FoundItem,
    Skipped,
    SourceOfflineError,
    Unchanged,
    Unreachable,
    Waiting,
    file_fingerprint,
)
from skmt.catalog.places.addresses import readable_name

_QUIET_SECONDS = 0.4
"""A file written more recently than this may not be finished."""
_PATIENCE_SECONDS = 5
"""A file that never stops growing, such as a log, is then indexed as it is."""


class _Location(NamedTuple):
    path: str
    uri: str
    relative: str


class Folder:
    """With `only`, just those addresses and what lies below them are listed.

    `is_source` tells whether an address is a source by itself, so that all that hold such a file read it alike.
    """

    def __init__(
        self, root: str, exclusions: Exclusions, is_source: Callable[[str], object], only: Collection[str] = ()
    ) -> None:
        self._root = _Location(root, Path(root).as_uri(), "")
        self._exclusions = exclusions
        self._is_source = is_source
        self._only = set(only)
        self._above = {uri[:end] for uri in only for end, character in enumerate(uri) if character == "/"}

    def scan(self, known: Mapping[str, str]) -> Iterator[Event]:
        unfinished = []
        for event in self._list(known):
            if isinstance(event, FoundItem) and _is_fresh(event):
                unfinished.append(event)
            else:
                yield event
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for found in unfinished:
            yield from _when_finished(found, deadline)

    def _list(self, known: Mapping[str, str]) -> Iterator[Event]:
        root = self._root
        try:
            status = os.stat(root.path)
            if stat.S_ISREG(status.st_mode):
                yield from self._file(root, status, known)
                return
            os.scandir(root.path).close()
        except OSError as error:
            raise SourceOfflineError(f"It cannot be read ({error.strerror}).") from error
        yield from self._walk(known)

    def _walk(self, known: Mapping[str, str]) -> Iterator[Event]:
        visited: set[tuple[int, int]] = set()
        folders = [(self._root, not self._only or self._root.uri in self._only)]
        while folders:
            folder, whole = folders.pop()
            try:
                status = os.stat(folder.path)
                # Bind mounts and junctions can make a loop without any symbolic link.
                if status.st_ino and (status.st_dev, status.st_ino) in visited:
                    continue
                visited.add((status.st_dev, status.st_ino))
                with os.scandir(folder.path) as listing:
                    entries = sorted(listing, key=attrgetter("name"))
            except OSError as error:
                yield Unreachable(folder.uri, f"the folder cannot be read: {error.strerror}", subtree=True)
                continue
            below = []
            prefix = folder.uri.removesuffix("/") if folder.uri != "file:///" else "file://"
            for entry in entries:
                uri = f"{prefix}/{quote_from_bytes(os.fsencode(entry.name))}"
                wanted = whole or uri in self._only
                if not wanted and uri not in self._above:
                    continue
                place = _Location(entry.path, uri, f"{folder.relative}/{entry.name}".lstrip("/"))
                try:
                    if not entry.is_dir(follow_symlinks=False):
                        yield from self._entry(entry, place, known)
                    elif reason := self._exclusions.of_folder(entry.path, entry.name, place.relative):
                        yield Skipped(uri, reason)
                    else:
                        below.append((place, wanted))
                except FileNotFoundError:
                    continue
                except OSError as error:
                    yield Unreachable(uri, f"cannot be read: {error.strerror}", subtree=True)
            folders += reversed(below)

    def _entry(self, entry: os.DirEntry[str], place: _Location, known: Mapping[str, str]) -> Iterator[Event]:
        if entry.is_symlink():
            # What a link inside the source points to is listed under its own name, and so only once.
            if not Path(os.path.realpath(entry.path)).is_relative_to(self._root.path):
                yield Skipped(place.uri, "a link that leads out of the source; add its target as a source")
        elif not entry.is_file(follow_symlinks=False):
            yield Skipped(place.uri, "not a regular file")
        elif reason := self._exclusions.of_file(entry.name, place.relative):
            yield Skipped(place.uri, reason)
        else:
            yield from self._file(place, entry.stat(follow_symlinks=False), known)

    def _file(self, place: _Location, status: os.stat_result, known: Mapping[str, str]) -> Iterator[Event]:
        records = holds_records(place.path) and bool(self._is_source(place.uri))
        fingerprint, stored = _fingerprint(status, records=records), known.get(place.uri)
        if stored == fingerprint:
            yield Unchanged(place.uri)
        elif is_placeholder(status):
            yield Skipped(place.uri, PLACEHOLDER) if stored is None else Unchanged(place.uri)
        elif not os.access(place.path, os.R_OK):
            yield Unreachable(place.uri, "cannot be read: Permission denied")
        else:
            raw = Raw(readable_name(os.path.basename(place.path)), place.path, records=records)
            yield FoundItem(place.uri, fingerprint, raw, status.st_mtime, status.st_size)


def _fingerprint(status: os.stat_result, *, records: bool) -> str:
    return file_fingerprint(status) + ":records" * records


def _is_fresh(found: FoundItem) -> bool:
    return 0 <= time.time() - (found.modified or 0) < _QUIET_SECONDS


def _when_finished(found: FoundItem, deadline: float) -> Iterator[Event]:
    while True:
        try:
            status = os.stat(found.raw.path or "")
        except OSError:
            return
        found = replace(found, fingerprint=_fingerprint(status, records=found.raw.records), modified=status.st_mtime)
        if not _is_fresh(found) or time.monotonic() > deadline:
            yield found
            return
        yield Waiting()
