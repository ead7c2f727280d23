"""The `skmt` command. Subcommands come from the `skmt.commands` entry points and are imported on use."""

import sqlite3
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from ontology.errors import SkmtError
from skmt import __version__
from skmt.commands.terminal import printable, with_json
from skmt.settings import default_home

_EPILOG = """\b
To begin:  skmt serve FOLDER
For more:  skmt COMMAND --help"""
_UNENDING = ("serve", "daemon", "mcp")


@cache
def _entry_points() -> dict[str, Any]:
    from importlib.metadata import distribution

    return {each.name: each for each in distribution("skmt").entry_points.select(group="skmt.commands")}


def _loaded(name: str) -> click.Command:
    if name == "search":  # Reading the entry points would be a tenth of its time.
        from skmt.commands.search import search

        return search
    command: click.Command = _entry_points()[name].load()
    return command


class _Installed(Mapping[str, click.Command]):
    """Each command is loaded when it is asked for."""

    def __iter__(self) -> Iterator[str]:
        return iter(_entry_points())

    def __len__(self) -> int:
        return len(_entry_points())

    def __getitem__(self, name: str) -> click.Command:
        command = _completed(_loaded(name))
        if command.context_settings.get("ignore_unknown_options"):
            # In a query, -hello is a word to leave out, and no -h.
            command.context_settings["help_option_names"] = ["--help"]
        return command


def _completed(command: click.Command) -> click.Command:
    """With `--json`, and a whole summary: Click cuts one off at the end of the line, unless it is given as such."""
    command.short_help = command.get_short_help_str(limit=200)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            _completed(each)
    elif command.name not in _UNENDING and not any("--json" in each.opts for each in command.params):
        with_json(command)
    return command


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """People write --home after the command as often as before it."""
        for place, word in enumerate(takewhile("--".__ne__, args)):
            end = place + 1 + (word == "--home")
            if word.partition("=")[0] == "--home" and end <= len(args):
                return super().parse_args(ctx, [*args[place:end], *args[:place], *args[end:]])
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has seen enough.
        except (SkmtError, OSError, ValueError, sqlite3.DatabaseError) as error:
            raise click.ClickException(printable(_explained(error, ctx.obj))) from error


def _explained(error: Exception, home: Path) -> str:
    from skmt.catalog.disk import full_disk_message, is_for_lack_of_room

    if not isinstance(error, SkmtError) and is_for_lack_of_room(error, home):
        return full_disk_message(home)
    if isinstance(error, sqlite3.DatabaseError):
        return (
            f"The catalog in {home} cannot be used: {error}. Check that its disk has room and may be written;"
            " if the file is damaged, restore a backup with --replace."
        )
    if isinstance(error, SkmtError | OSError):
        return str(error)
    raise error


@click.group(
    cls=_Commands,
    name="skmt",
    commands=_Installed(),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=_EPILOG,
)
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


@cli.result_callback()
@click.pass_context
def _note_missing_home(context: click.Context, /, *_: object, **__: object) -> None:
    """Commands such as `tag` need no collection, but whoever names one expects its vocabularies to be used."""
    named = context.get_parameter_source("home") is click.core.ParameterSource.COMMANDLINE
    if named and not (context.obj / "catalog.sqlite").exists():
        click.echo(printable(f"Note: there is no collection in {context.obj}. Check --home."), err=True)
