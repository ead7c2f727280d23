"""`skmt models`."""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from skmt.collection.collection import Collection
from skmt.commands.terminal import json_option, print_json, printable
from skmt.encoder.models import ENGLISH_MODELS, MODELS, Model, ModelStatus, model_statuses
from skmt.settings import FILE_NAME


@click.group()
def models() -> None:
    """The pretrained models with which questions are answered. They run on this machine."""


@models.command("list")
@json_option
@click.pass_obj
def list_models(home: Path, as_json: bool) -> None:
    """Show which models are present, and where."""
    _print_models(model_statuses(_needed(home)), as_json)


@models.command()
@click.option(
    "--to",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save their files in this folder instead, for the setting models.folder of a machine without a network.",
)
@click.option("--all", "every", is_flag=True, help="Also the one for other languages, before a collection needs it.")
@json_option
@click.pass_obj
def fetch(home: Path, folder: Path | None, every: bool, as_json: bool) -> None:
    """Get the models that are missing or damaged."""
    from skmt.encoder.fetching import fetch_missing, save_originals

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if folder:
        save_originals(MODELS if every else _needed(home), folder)
        click.echo(printable(f"Saved the models in {folder}."), err=as_json)
    elif (home / FILE_NAME).exists():
        Collection(home).fetch_models(every=every)
    else:
        fetch_missing(MODELS if every else ENGLISH_MODELS, None)
    if as_json or not folder:
        _print_models(model_statuses(_needed(home)), as_json)


def _needed(home: Path) -> Sequence[Model]:
    return Collection(home).needed_models() if (home / FILE_NAME).exists() else ENGLISH_MODELS


def _print_models(statuses: Sequence[ModelStatus], as_json: bool) -> None:
    if as_json:
        print_json(statuses)
    for each in () if as_json else statuses:
        click.echo(f"{click.style(each.repository, bold=True)} {each.purpose}")
        missing = f"missing; `skmt models fetch` downloads {each.megabytes} MB"
        click.echo(printable(f"    {each.path if each.present else missing}"))
