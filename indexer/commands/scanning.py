"""Scan sources from the terminal, and report on it."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from indexer.commands.following import catch_up, follow, read_closely
from indexer.pipeline.summary import summary
from ontology.errors import SkmtError
from skmt.catalog.jobs import Job
from skmt.collection.collection import Collection
from skmt.commands.options import pin_engine
from skmt.commands.status import print_failures
from skmt.commands.terminal import counted, printable


class _NothingIndexedError(SkmtError):
    """Every source failed, and none has documents from an earlier run."""


def add_and_scan(home: Path, sources: Sequence[str], engine: str | None, workers: int, *, quick: bool) -> list[Job]:
    collection = Collection(home, create=bool(sources))
    catalog = collection.catalog
    with catalog.transaction():
        known = {each.id for each in catalog.sources.all()}
        chosen = [catalog.sources.add(location) for location in sources] or catalog.sources.all()
        if not chosen:
            raise SkmtError("The collection has no sources yet. Name a folder or a site: skmt index FOLDER")
        pin_engine(collection, engine)
        jobs = collection.queue_scans(chosen)
    try:
        return run_scans(collection, jobs, workers, quick=quick)
    except KeyboardInterrupt:
        raise SkmtError("Interrupted. Nothing is lost: `skmt index` goes on from here.") from None
    except _NothingIndexedError:
        # A mistyped address should not stay on the schedule.
        follow(collection, [collection.remove_source(each.id) for each in chosen if each.id not in known])
        raise


def run_scans(collection: Collection, ids: Sequence[int], workers: int, *, quick: bool = False) -> list[Job]:
    """See scans through, with the tagging, OCR and close reading that they leave, and report on them."""
    jobs = follow(collection, ids, workers)
    if len(jobs) < len(set(ids)):
        click.echo("Warning: A source was removed while it was being indexed.", err=True)
    for job in jobs:
        if job.state == "done":
            click.echo(printable(summary(collection.catalog, job)))
    catch_up(collection, workers)
    if not quick:
        read_closely(collection, workers)

    status = collection.status()
    print_failures(collection.catalog.items.failures({job.source for job in jobs}), most=20)
    # A source that cannot be reached today is only a warning if its documents are there to be searched.
    empty = {source.id for source in status.sources if not source.files}
    failed = [job for job in jobs if job.state == "failed"]
    hopeless = failed and len(failed) == len(jobs) and all(job.source in empty for job in failed)
    fatal = failed.pop() if hopeless else None
    for warning in filter(None, [*(summary(collection.catalog, job) for job in failed), status.warning]):
        click.echo(f"Warning: {printable(warning)}", err=True)
    for source in status.sources:
        if any(each.state == "absent" for each in collection.catalog.disks.of(source.id).values()):
            place = shlex.quote(source.location)
            advice = f"If it has moved: skmt source move {place} NEW_PLACE. " * (source.state == "offline")
            click.echo(printable(f"{advice}If the files are gone: skmt source forget-missing {place}"), err=True)
    if fatal:
        raise _NothingIndexedError(summary(collection.catalog, fatal))
    click.echo(f"The collection has {counted(status.documents, 'document')}.")
    return jobs
