"""Output shared by all commands."""

import io
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import cast

import click
import msgspec

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def with_json(command: click.Command) -> None:
    """Give `--json` to a command that only says what it has done."""
    run = cast(Callable[..., None], command.callback)

    def reporting(as_json: bool, **arguments: object) -> None:
        if not as_json:
            return run(**arguments)
        with redirect_stdout(said := io.StringIO()):
            run(**arguments)
        return print_json({"messages": said.getvalue().splitlines()})

    json_option(command).callback = reporting


def printable(text: str) -> str:
    """Make text from a document or a file name one harmless line: no escape sequence reaches the terminal."""
    return _CONTROL.sub(" ", text)


def counted(value: int, noun: str) -> str:
    return f"{value:,} {noun}" + ("" if value == 1 else "s")


def print_json(value: object, output: Path | None = None) -> None:
    """Print records, lists and dictionaries as one line of UTF-8 JSON."""
    write_output([msgspec.json.encode(value) + b"\n"], output)


def write_output(chunks: Iterable[bytes], output: Path | None) -> None:
    if output is not None and output != Path("-"):
        from skmt.rdf.export import save

        save(chunks, output.expanduser())
        if sys.stderr.isatty():
            click.echo(printable(f"Saved {output}."), err=True)
    elif sys.stdout.isatty():
        for chunk in chunks:
            sys.stdout.write("\n".join(map(printable, chunk.decode().split("\n"))))
    else:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
