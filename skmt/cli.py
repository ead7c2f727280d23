"""The `skmt` command. Subcommands come from the `skmt.commands` entry points and are imported on use."""

import os
import sqlite3
import sys
from functools import cache
from importlib.metadata import EntryPoints, distribution
from pathlib import Path

import click

from ontology.errors import SkmtError
from skmt import __version__
from skmt.commands.terminal import printable
from skmt.process import collect_garbage_seldom
from skmt.settings import default_home


@cache
def _entry_points() -> EntryPoints:
    return distribution("skmt").entry_points.select(group="skmt.commands")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_entry_points().names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _entry_points()[cmd_name].load() if cmd_name in _entry_points().names else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has seen enough.
        except (SkmtError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error
        except sqlite3.DatabaseError as error:
            raise click.ClickException(
                f"The catalog in {ctx.obj} cannot be used: {error}. Check that its disk has room and may be written;"
                " if the file is damaged, restore a backup into a new --home."
            ) from error


@click.group(cls=_Commands, name="skmt")
@click.option(
    "--home",
    envvar="SKMT_HOME",
    type=click.Path(file_okay=False, path_type=Path),
    help="The collection's folder. Default: $SKMT_HOME, or the platform's user data folder.",
)
@click.version_option(__version__)
@click.pass_context
def cli(context: click.Context, home: Path | None) -> None:
    """Search your documents by meaning."""
    context.obj = (home or default_home()).expanduser().absolute()


def main() -> None:
    # Work is spread over processes; a pool of BLAS threads in each would only slow start-up and fight for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_seldom()
    sys.exit(cli())
