"""`skmt related`: how related two words or texts are."""

import csv
import re
from pathlib import Path
from typing import get_args

import click

from ontology.errors import SkmtError
from ontology.social.relatedness import Method, open_relatedness
from ontology.text.decoding import decode
from skmt.commands.terminal import json_option, print_json

_SEPARATORS = "\t;,"
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


@click.command()
@click.argument("texts", nargs=-1, metavar="[A B]")
@click.option(
    "--pairs",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="A file with a tab-separated pair on each line, or - for standard input.",
)
@click.option(
    "--method",
    type=click.Choice(get_args(Method), case_sensitive=False),
    default="combined",
    show_default=True,
    help="Wikipedia, word vectors and WordNet together, or Wiki Semantic Relatedness alone.",
)
@click.option("--language", help="Such as de. Default: that of the vectors that know most of the words.")
@json_option
@click.pass_obj
def related(
    home: Path, texts: tuple[str, ...], pairs: str | None, method: Method, language: str | None, as_json: bool
) -> None:
    """Score how related the words or texts A and B are, from 0 to 1."""
    if len(texts) != (0 if pairs else 2):
        raise click.UsageError("Give two words or texts, with quotes around each text, or --pairs FILE.")
    rows = _read_pairs(pairs) if pairs else [list(texts)]
    relatedness = open_relatedness(home)
    scores = (relatedness.score(row[0], row[1], method, language and language.lower()) if row else None for row in rows)
    if as_json:
        print_json([{"a": row[0], "b": row[1], "score": score} for row, score in zip(rows, scores, strict=True) if row])
    else:
        for score in scores:
            click.echo("" if score is None else f"{score:.4f}")


def _read_pairs(file: str) -> list[list[str]]:
    """A row for each line, so that the scores can be pasted beside them. An empty line gives an empty row."""
    with click.open_file(file, "rb") as stream:
        lines = decode(stream.read()).rstrip("\n").split("\n")
    filled = [line for line in lines if line.strip()]
    # A spreadsheet saves with commas or semicolons. Tabs come first, because texts may hold the others.
    separator = next((each for each in _SEPARATORS if any(each in line for line in filled)), None)
    rows = []
    for number, line in enumerate(lines if filled else [], 1):
        cells = line.split(separator) if separator in ("\t", None) else _cells(line, str(separator))
        if line.strip(_SEPARATORS + " ") and (len(cells) < 2 or (separator != "\t" and not _are_ratings(cells[2:]))):
            name = "standard input" if file == "-" else file
            raise SkmtError(f"Line {number} of {name} is not a pair. Put one tab between the two words or texts.")
        rows.append(cells if line.strip(_SEPARATORS + " ") else [])
    return rows


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator), [])
    except csv.Error:
        return []


def _are_ratings(cells: list[str]) -> bool:
    return all(_NUMBER.fullmatch(cell.strip()) or not cell.strip() for cell in cells)
