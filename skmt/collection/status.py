"""What a collection holds, what is going on in it, and what went wrong."""

from dataclasses import dataclass

from skmt.collection.catalog import Catalog
from skmt.collection.jobs import Job
from skmt.collection.sources import SourceOptions


@dataclass(frozen=True, slots=True)
class SourceStatus:
    id: int
    location: str
    state: str
    message: str
    files: int
    schedule: str
    due: float | None
    options: SourceOptions


@dataclass(frozen=True, slots=True)
class Notice:
    uri: str
    reason: str


@dataclass(frozen=True, slots=True)
class Status:
    documents: int
    engine: str
    sources: tuple[SourceStatus, ...]
    failures: tuple[Notice, ...]
    jobs: tuple[Job, ...]
    """Those that are waiting or running."""
    warning: str
    """Why the projections are behind the catalog, if something keeps them so."""


def read_status(catalog: Catalog, engine: str) -> Status:
    with catalog.snapshot():
        files = dict(catalog.database.run("SELECT source, count(*) FROM listings GROUP BY source"))
        sources = tuple(
            SourceStatus(
                *(each.id, each.location, each.state, each.message),
                *(files.get(each.id, 0), each.schedule, each.due, each.options),
            )
            for each in catalog.sources.all()
        )
        jobs = tuple(catalog.jobs.open())
        return Status(catalog.count(), engine, sources, failures(catalog), jobs, catalog.get("warning"))


def failures(catalog: Catalog) -> tuple[Notice, ...]:
    rows = catalog.database.run(
        "SELECT uri, failure FROM documents WHERE failure != '' UNION SELECT uri, reason FROM notices WHERE failed"
    )
    return tuple(Notice(*row) for row in rows)


def skipped(catalog: Catalog, source: int) -> tuple[Notice, ...]:
    """What the last scan of a source left out on purpose."""
    rows = catalog.database.run("SELECT uri, reason FROM notices WHERE source = ? AND NOT failed", source)
    return tuple(Notice(*row) for row in rows)
