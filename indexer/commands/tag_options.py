"""The tagger's settings as command-line options. Their limits and descriptions come from `Options`."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import click
import msgspec

from skmt.tagger.options import Options

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _NumberOrAuto(click.IntRange):
    name = "number or auto"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "N|auto"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return None if str(value).lower() == "auto" else super().convert(value, param, ctx)


def tagger_options(command: _Command) -> _Command:
    """Give a command one option for each field of `Options`, passed under the field's name."""
    for field in reversed(fields(Options)):
        whole = msgspec.json.schema(field.type)
        schema, name = whole.get("anyOf", [whole])[0], field.name.replace("_", "-")
        kind: click.ParamType[Any] | None = None
        if "enum" in schema:
            kind = click.Choice(schema["enum"], case_sensitive=False)
        elif schema["type"] == "integer":
            kind = (_NumberOrAuto if "anyOf" in whole else click.IntRange)(schema["minimum"], schema["maximum"])
        flag = f"--{name}" if kind else f"--{name}/--no-{name}"
        option = click.option(flag, type=kind, default=field.default, show_default=True, help=schema["description"])
        command = option(command)
    return command
