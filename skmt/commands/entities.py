"""`skmt entities`, `connections`, `network`, `batch` and `entity`: who is in the documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

import click

from skmt.collection.collection import Collection
from skmt.commands.options import output_option
from skmt.commands.search import joined_query
from skmt.commands.terminal import counted, json_option, print_json, printable, write_output
from skmt.search.entities.batch import LARGEST_LIST, batch_file, list_lines
from skmt.search.entities.records import BatchRow, Entity, Relation
from skmt.spreadsheet import csv_file
from skmt.tagger.annotation import NameKind

_VARIANTS_SHOWN = 5
_QUERIES = {"ignore_unknown_options": True}
_kind_option = click.option(
    "--kind", type=click.Choice(get_args(NameKind)), help="Default: people, organizations and places."
)
_limit_option = click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="How many to list.")


@click.command(context_settings=_QUERIES)
@click.argument("query", nargs=-1)
@_kind_option
@_limit_option
@json_option
@click.pass_obj
def entities(home: Path, query: tuple[str, ...], kind: NameKind | None, limit: int, as_json: bool) -> None:
    """List the people, organizations and places of the documents that match, the commonest first."""
    with Collection(home, create=False) as collection:
        _print(collection.entities(joined_query(query), kind=kind, limit=limit), as_json, "Nobody is named there.")


@click.command()
@click.argument("id")
@_kind_option
@_limit_option
@json_option
@click.pass_obj
def connections(home: Path, id: str, kind: NameKind | None, limit: int, as_json: bool) -> None:
    """List the entities that appear with one, given by its id or name, the strongest association first."""
    with Collection(home, create=False) as collection:
        _print(collection.connections(id, kind=kind, limit=limit), as_json, "Nobody appears with it.")


@click.command(context_settings=_QUERIES)
@click.argument("query", nargs=-1)
@click.option("--mail", is_flag=True, help="Join those who wrote to each other, not those who are named together.")
@_kind_option
@click.option("--limit", type=click.IntRange(1), default=30, show_default=True, help="How many entities.")
@click.option("--format", type=click.Choice(["graphml", "gexf"]), help="Default: by the file's name, or GraphML.")
@output_option
@json_option
@click.pass_obj
def network(
    home: Path,
    query: tuple[str, ...],
    mail: bool,
    kind: NameKind | None,
    limit: int,
    format: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Write the network of the entities in the documents that match, for Gephi and the like."""
    from skmt.search.entities.network import exported

    relation: Relation = "mail" if mail else "mentions"
    with Collection(home, create=False) as collection:
        graph = collection.network(joined_query(query), relation=relation, kind=kind, limit=limit)
    if as_json:
        print_json(graph, output)
    else:
        is_gexf = (format or (output.suffix[1:].lower() if output else "")) == "gexf"
        write_output([exported(graph, "gexf" if is_gexf else "graphml")], output)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@output_option
@click.option("--counts", is_flag=True, help="Give each line's number of documents, not the documents.")
@click.option("--save", "name", metavar="NAME", help="Keep the list as a saved search, which can have a feed.")
@json_option
@click.pass_obj
def batch(home: Path, file: str, output: Path | None, counts: bool, name: str | None, as_json: bool) -> None:
    """Check a list against the collection: one name or query a line in, CSV of the matches out.

    A name is found in all its variants. A line that finds nothing gets one row with an empty uri.
    """
    with click.open_file(file, "rb") as stream:
        lines = list_lines(stream.read(LARGEST_LIST + 1), file)
    with Collection(home, create=False) as collection:
        if name is not None:
            click.echo(f"Saved as {collection.save_list(name, lines).query}", err=True)
        if as_json:
            print_json(collection.batch_counts(lines) if counts else list(collection.batch(lines)), output)
        elif counts:
            rows = ([each.query, str(each.documents)] for each in collection.batch_counts(lines))
            write_output(csv_file(["query", "documents"], rows, marked=False), output)
        else:
            found = Counter[str]()
            # A byte-order mark would become part of the first column's name in most scripts.
            write_output(batch_file(_tallied(collection.batch(lines), found), marked=False), output)
            click.echo(f"{len(+found):,} of {counted(len(found), 'line')} found something.", err=True)


@click.group()
def entity() -> None:
    """Correct the entities. Each is given by its id or its name."""


@entity.command()
@click.argument("id")
@click.argument("into")
@click.pass_obj
def merge(home: Path, id: str, into: str) -> None:
    """Make two entities one, under the name of the second."""
    with Collection(home, create=False) as collection:
        click.echo(f"Merged. To take it back: skmt entity undo {collection.entity_changes.merge(id, into).id}")


@entity.command()
@click.argument("id")
@click.argument("concept")
@click.pass_obj
def link(home: Path, id: str, concept: str) -> None:
    """Make an entity a concept of the ontology, such as wiki:BT_Group."""
    with Collection(home, create=False) as collection:
        click.echo(f"Linked. To take it back: skmt entity undo {collection.entity_changes.merge(id, concept).id}")


@entity.command()
@click.argument("id")
@click.argument("variant", default="")
@click.option("--query", default="", help="Split off the namesake that these documents mean.")
@click.pass_obj
def split(home: Path, id: str, variant: str, query: str) -> None:
    """Make another entity of one variant, or of a namesake."""
    with Collection(home, create=False) as collection:
        click.echo(f"Split off as {collection.entity_changes.split(id, variant, query)}")


@entity.command()
@click.argument("id")
@click.argument("label")
@click.pass_obj
def rename(home: Path, id: str, label: str) -> None:
    """Show an entity under another name."""
    with Collection(home, create=False) as collection:
        click.echo(f"Renamed. To take it back: skmt entity undo {collection.entity_changes.rename(id, label).id}")


@entity.command()
@json_option
@click.pass_obj
def decisions(home: Path, as_json: bool) -> None:
    """List what has been merged, linked, split and renamed."""
    with Collection(home, create=False) as collection:
        made = collection.catalog.entity_decisions()
    if as_json:
        print_json(made)
    for each in () if as_json else made:
        click.echo(printable(f"{each.id}. {each.action} {each.subject} {each.value}").rstrip())


@entity.command()
@click.argument("number", type=click.IntRange(1, 2**53))
@click.pass_obj
def undo(home: Path, number: int) -> None:
    """Take a decision back."""
    with Collection(home, create=False) as collection:
        collection.entity_changes.undo(number)
    click.echo("Undone.")


def _tallied(rows: Iterable[BatchRow], found: Counter[str]) -> Iterator[BatchRow]:
    for row in rows:
        found[row.query] += bool(row.uri)
        yield row


def _print(found: Sequence[Entity], as_json: bool, nothing: str) -> None:
    if as_json:
        print_json(found)
    elif not found:
        click.echo(nothing)
    for each in () if as_json else found:
        facts = f"({each.kind}) · {counted(each.documents, 'document')} · {each.id}"
        click.echo(f"{click.style(printable(each.label), bold=True)} {printable(facts)}")
        if others := [name for name in each.variants if name != each.label][:_VARIANTS_SHOWN]:
            click.secho(f"    {printable('; '.join(others))}", dim=True)
