"""`skmt index` and `skmt daemon`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from indexer.pipeline.workers.pool import worker_ahead
from skmt.commands.options import engine_option, workers_option
from skmt.commands.terminal import json_option, print_json
from skmt.settings import read_settings


@click.command()
@click.argument("sources", nargs=-1)
@engine_option
@workers_option
@click.option("--quick", is_flag=True, help="Leave out the close reading, which needs a downloaded model.")
@json_option
@click.pass_obj
def index(home: Path, sources: tuple[str, ...], engine: str | None, workers: int, quick: bool, as_json: bool) -> None:
    """Add the sources, bring them up to date, and exit.

    A source is a folder, a file or a web address. With none given, all the collection's sources are updated.
    """
    with worker_ahead(read_settings(home).limits), redirect_stdout(sys.stderr if as_json else sys.stdout):
        from indexer.commands.scanning import add_and_scan

        jobs = add_and_scan(home, sources, engine, workers, quick=quick)
    if as_json:
        print_json(jobs)


@click.command()
@workers_option
@click.pass_obj
def daemon(home: Path, workers: int) -> None:
    """Keep the sources up to date, without the web application, until stopped."""
    from indexer.daemon.service import run_daemon

    run_daemon(home, workers)
