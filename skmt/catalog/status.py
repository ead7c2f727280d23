"""What a collection holds, what is going on in it, and what went wrong."""

from pathlib import Path

from msgspec import Struct

from skmt.catalog.catalog import Catalog
from skmt.catalog.disk import DISK_FULL_WARNING, has_room
from skmt.catalog.facts import PAUSED
from skmt.catalog.files.items import Notice
from skmt.catalog.jobs import Job
from skmt.catalog.places.sources import SourceOptions


class SourceStatus(Struct, frozen=True):
    id: int
    location: str
    state: str
    """As stored, or `paused` while nothing can be indexed."""
    message: str
    files: int
    schedule: str
    due: float | None
    options: SourceOptions


class Status(Struct, frozen=True):
    documents: int
    engine: str
    sources: tuple[SourceStatus, ...]
    failures: tuple[Notice, ...]
    jobs: tuple[Job, ...]
    """Those that are waiting or running."""
    warning: str
    """Why the projections are behind the catalog, if something keeps them so."""
    unencoded: int
    """How many documents the close reading has yet to come to."""
    model_warning: str
    """Why it cannot, if it has tried."""


def read_warning(catalog: Catalog, home: Path) -> str:
    """A full disk is looked for, since it may be just what keeps the writer from telling."""
    return catalog.facts.warning if has_room(home) else DISK_FULL_WARNING


def read_status(catalog: Catalog, home: Path, engine: str) -> Status:
    warning = read_warning(catalog, home)
    halted = ("new", "indexing", "interrupted", "ok") if warning.startswith(PAUSED) else ()
    with catalog.snapshot():
        files = catalog.items.counts()
        sources = tuple(
            SourceStatus(
                *(each.id, each.location, "paused" if each.state in halted else each.state, each.message),
                *(files.get(each.id, 0), each.schedule, each.due, each.options),
            )
            for each in catalog.sources.all()
        )
        jobs = tuple(catalog.jobs.open())
        close_reading = catalog.encodings.count_waiting(), catalog.facts.model_warning
        return Status(catalog.count(), engine, sources, catalog.items.failures(), jobs, warning, *close_reading)
