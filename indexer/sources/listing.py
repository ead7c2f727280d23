"""What a source reports when it is scanned.

After a scan that ends normally and reports no `Incomplete`, every document of the source that was not
reported as `FoundItem`, `Unchanged` or `Unreachable` is removed.
"""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from indexer.extraction.content import Raw
from ontology.errors import SkmtError


class SourceOfflineError(SkmtError):
    """The whole source cannot be reached. Its documents are kept."""


@dataclass(frozen=True)  # With slots, sending it to a worker takes several times as long.
class FoundItem:
    """A new or changed file or page."""

    uri: str
    fingerprint: str
    """Whatever the source needs in order to tell, next time, that nothing changed."""
    raw: Raw
    modified: float | None = None
    """Seconds since the epoch."""
    file_size: int = 0

    @property
    def size(self) -> int:
        return len(self.raw.data or b"") or self.file_size


@dataclass(frozen=True, slots=True)
class Unchanged:
    uri: str
    fingerprint: str = ""
    """If given, it replaces the stored one: the same content under a new ETag, for example."""


@dataclass(frozen=True, slots=True)
class Gone:
    """Known not to exist any more, or no longer to be allowed: removed even if the listing is incomplete."""

    uri: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """Left out on purpose."""

    uri: str
    reason: str


@dataclass(frozen=True, slots=True)
class Unreachable:
    """Could not be read this time. It is listed as a failure, and what is stored of it is kept."""

    uri: str
    reason: str
    subtree: bool = False
    """It is a folder: keep everything below it too."""


@dataclass(frozen=True, slots=True)
class Incomplete:
    """The listing stopped short, so a document's absence from it proves nothing."""

    reason: str


@dataclass(frozen=True, slots=True)
class Bookmark:
    """Where the next scan may go on, once all that was reported before is stored. Empty means from the start."""

    place: str = ""


@dataclass(frozen=True, slots=True)
class Waiting:
    """Nothing to report yet: the writer should do other work and ask again."""


Event = FoundItem | Unchanged | Gone | Skipped | Unreachable | Incomplete | Bookmark | Waiting


def file_fingerprint(status: os.stat_result) -> str:
    # The change time catches an edit that keeps the size and restores the modification time.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def has_fingerprint(path: os.PathLike[str], fingerprint: str) -> bool:
    return fingerprint.removesuffix(":records") == file_fingerprint(os.stat(path))


class Source(Protocol):
    def scan(self, known: Mapping[str, str]) -> Iterator[Event]:
        """List the source. `known` maps each address stored for it to its fingerprint.

        An empty fingerprint asks for the content again, changed or not.
        """
        ...
