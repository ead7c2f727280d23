"""Sources, and the work done on them."""

import os
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated

from msgspec import Meta

from ontology.errors import NotFoundError, SkmtError
from ontology.files import cache_folder, private_folder
from skmt.catalog.files.items import Notice
from skmt.catalog.jobs import Job
from skmt.catalog.places.sources import WEB_SEARCH, StoredSource
from skmt.catalog.status import Status
from skmt.collection.access import Access
from skmt.collection.source_changes import PatternChange, queue_forgetting, queue_move
from webui.operations.registry import Id, Name, Query, operation

Schedule = Annotated[str, Meta(max_length=200, description="An interval (10m, 6h, 1d), a cron expression, or never.")]
Patterns = Annotated[tuple[Name, ...], Meta(max_length=1000, description="As in .gitignore, or full paths.")]
Depth = Annotated[int, Meta(ge=0, le=1000)]
Pages = Annotated[int, Meta(ge=1, le=10**9)]

_MOST_FOLDERS = 200


@dataclass(frozen=True, slots=True)
class Queued:
    source: int
    job: int


@dataclass(frozen=True, slots=True)
class Changed(Queued):
    added: bool
    """False if the collection had the source already."""
    patterns: tuple[PatternChange, ...]
    summary: str


@dataclass(frozen=True, slots=True)
class Indexing:
    documents: int
    published: int
    """Grows whenever searches begin to see a change."""
    jobs: tuple[Job, ...]
    """Those that are waiting or running."""
    warning: str
    """What holds indexing up, such as a full disk; empty if nothing does."""
    last_finished: float
    """When the latest job ended, so that one which came and went between two requests is noticed."""


@dataclass(frozen=True, slots=True)
class SourceHistory:
    scans: tuple[Job, ...]
    """Newest first."""
    skipped: tuple[Notice, ...]
    """What the last scan left out on purpose. Only the owner is told."""
    missing: tuple[str, ...]
    """The folders whose documents are kept because their disk seems to be away. Only the owner is told."""


def _known(access: Access, id: int) -> StoredSource:
    if found := next((each for each in access.sources() if each.id == id), None):
        return found
    raise NotFoundError(f"There is no source {id}. It may have been removed meanwhile.")


def _staying(access: Access, id: int) -> StoredSource:
    """Changing a source that is being removed would bring it back."""
    if (source := _known(access, id)).state == "removing":
        raise NotFoundError(f"{source.location} is being removed. Add it again if you want it back.")
    return source


def _as_typed(location: str) -> str:
    """File managers put quotes round a copied path."""
    return location if os.path.lexists(location) else location.strip().strip("\"'")


def _set(access: Access, location: str, schedule: str | None, **options: object) -> Changed:
    change = access.owned().change_source(location, schedule=schedule, **options)
    return Changed(change.source, scan_source(access, change.source).job, change.added, change.patterns, change.summary)


@operation("GET /api/status")
def status(access: Access) -> Status:
    """What the collection holds, what is going on in it, and what failed."""
    return access.status()


@operation("GET /api/activity")
def activity(access: Access) -> Indexing:
    """The progress of indexing, cheap enough to ask for every second."""
    return Indexing(access.count(), access.published, access.jobs(), access.warning, access.last_finished)


@operation("POST /api/sources", role="owner")
def add_source(
    access: Access,
    location: Name,
    schedule: Schedule | None = None,
    include: Patterns | None = None,
    exclude: Patterns | None = None,
    hidden: bool | None = None,
    depth: Depth | None = None,
    max_pages: Pages | None = None,
) -> Changed:
    """Add a folder, a file or a web address and index it. For one already there, add the patterns and set the rest."""
    options = {"include": include, "exclude": exclude, "hidden": hidden, "depth": depth, "max_pages": max_pages}
    return _set(access, _as_typed(location), schedule, **options)


@operation("PATCH /api/sources/{id}", role="owner")
def change_source(
    access: Access,
    id: Id,
    schedule: Schedule | None = None,
    include: Patterns | None = None,
    exclude: Patterns | None = None,
    remove_include: Patterns | None = None,
    remove_exclude: Patterns | None = None,
    hidden: bool | None = None,
    depth: Depth | None = None,
    max_pages: Pages | None = None,
) -> Changed:
    """Add or remove a source's patterns, set its other options, and scan it. What is not given stays."""
    options = {"include": include, "exclude": exclude, "hidden": hidden, "depth": depth, "max_pages": max_pages}
    removals = {"remove_include": remove_include, "remove_exclude": remove_exclude}
    return _set(access, _staying(access, id).address, schedule, **options, **removals)


@operation("PUT /api/sources/{id}/schedule", role="owner")
def schedule_source(access: Access, id: Id, schedule: Schedule) -> None:
    """Set how often a source is scanned."""
    access.owned().add_source(_staying(access, id).address, schedule=schedule)


@operation("PUT /api/sources/{id}/location", role="owner")
def move_source(access: Access, id: Id, location: Name) -> Queued:
    """Point a source at the place to which its folder has moved. Its documents keep their ids and corrections."""
    return Queued(id, queue_move(access.owned().catalog, _staying(access, id), _as_typed(location))[0])


@operation("DELETE /api/sources/{id}/missing", role="owner")
def forget_missing(access: Access, id: Id) -> Queued:
    """Drop the documents that are kept for a disk or folder that seems to be away."""
    return Queued(id, queue_forgetting(access.owned().catalog, _staying(access, id)))


@operation("POST /api/sources/{id}/scan", role="owner")
def scan_source(access: Access, id: Id) -> Queued:
    """Scan a source now."""
    return Queued(id, access.owned().catalog.jobs.queue_scan(_staying(access, id).id))


@operation("DELETE /api/sources/{id}", role="owner")
def remove_source(access: Access, id: Id) -> Queued:
    """Remove a source and the documents that no other source holds. Its files are not touched."""
    return Queued(id, access.owned().remove_source(_known(access, id).id))


@operation("GET /api/sources/{id}/history")
def source_history(access: Access, id: Id) -> SourceHistory:
    """A source's latest scans, and what the last one skipped."""
    return SourceHistory(access.scans(_known(access, id).id), access.skipped(id), access.missing(id))


@operation("GET /api/jobs/{id}")
def job(access: Access, id: Id) -> Job:
    """The state and the progress of queued work."""
    if found := access.jobs([id]):
        return found[0]
    raise NotFoundError(f"There is no job {id}.")


@operation("POST /api/retry", role="owner")
def retry(access: Access) -> list[int]:
    """Try the failed documents again. Returns the jobs' ids."""
    return access.owned().retry()


@operation("POST /api/demo", role="owner")
def add_demo(access: Access) -> Changed:
    """Add the demo collection as a source."""
    # The package's own folder moves with each upgrade, which would leave the source offline.
    folder = private_folder(cache_folder() / "demo")
    for file in (files("webui") / "data" / "demo").iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    return add_source(access, str(folder), schedule="never")


@operation("POST /api/web-search", role="owner")
def search_web(access: Access, query: Query) -> Changed:
    """Send a query to the web search service that is set up, and add the pages found as a source."""
    from indexer.web.phrase import search_phrase
    from indexer.web.search import SearchService

    SearchService(access.settings.web)  # Raises unless one is set up.
    if not (phrase := search_phrase(query, access.searcher)):
        raise SkmtError("Give a word or a concept to search the web for.")
    return add_source(access, WEB_SEARCH + phrase)


@operation("GET /api/folders", role="owner")
def folders(access: Access, prefix: Annotated[str, Meta(max_length=4000)] = "") -> list[str]:
    """The folders on the server that complete a path."""
    parent, start = os.path.split(prefix or os.path.join("~", ""))
    try:
        with os.scandir(os.path.expanduser(parent)) as entries:
            names = [each.name for each in entries if each.name.lower().startswith(start.lower()) and each.is_dir()]
    except (OSError, ValueError):
        return []
    shown = sorted(name for name in names if name.isprintable() and (start or not name.startswith(".")))
    return [os.path.join(parent, name, "") for name in shown[:_MOST_FOLDERS]]
