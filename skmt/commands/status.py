"""`skmt status`."""

import time
from collections.abc import Sequence
from pathlib import Path

import click

from skmt.catalog.facts import PAUSED
from skmt.catalog.files.items import Notice
from skmt.catalog.places.addresses import readable
from skmt.catalog.status import SourceStatus
from skmt.collection.collection import Collection
from skmt.commands.terminal import counted, json_option, print_json, printable


@click.command()
@json_option
@click.pass_obj
def status(home: Path, as_json: bool) -> None:
    """Show what the collection holds, the state of its sources, and the documents that failed."""
    found = Collection(home, create=False).status()
    if as_json:
        print_json(found)
        return
    click.echo(printable(f"Collection: {home}"))
    click.echo(f"Documents:  {found.documents:,}\nEngine:     {found.engine}")
    for job in found.jobs:
        if job.state == "running" and not found.warning.startswith(PAUSED):
            click.echo(f"Under way:  {job.kind}, {job.progress.done:,} of {job.progress.total:,}")
    if found.unencoded:
        click.echo(printable(f"To be read closely: {found.unencoded:,}. {found.model_warning}".rstrip()))
    if found.warning:
        click.echo(printable(f"Warning:    {found.warning}"))
    click.echo()
    print_sources(found.sources)
    print_failures(found.failures)


def print_sources(sources: Sequence[SourceStatus]) -> None:
    if not sources:
        click.echo("No sources yet. Add one: skmt index FOLDER")
    for source in sources:
        due = f", next due {time.strftime('%Y-%m-%d %H:%M', time.localtime(source.due))}" if source.due else ""
        click.echo(printable(source.location))
        click.echo(printable(f"  {source.state}, {counted(source.files, 'file')}, schedule {source.schedule}{due}"))
        if source.message:
            click.echo(printable(f"  {source.message}"))


def print_failures(failures: Sequence[Notice], most: int | None = None) -> None:
    if failures:
        click.echo(f"{len(failures):,} could not be read:")
    for failure in failures[:most]:
        click.echo(printable(f"  {readable(failure.uri)}: {failure.reason}"))
    if most and len(failures) > most:
        click.echo("  ... `skmt status` lists them all.")
