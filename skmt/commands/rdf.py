"""`skmt export`, `skmt sparql`, `skmt ontology export` and `skmt ontology subjects`."""

import sys
from pathlib import Path
from typing import Any

import click
import msgspec
from tqdm import tqdm

from ontology.store.loading import open_ontology
from skmt.collection.collection import Collection
from skmt.commands.options import output_option
from skmt.commands.terminal import json_option, printable, write_output
from skmt.rdf import export as exports
from skmt.rdf import sparql as queries
from skmt.rdf.formats import FORMATS
from skmt.rdf.suggestions import export_suggestions, stored_suggestions
from skmt.rdf.turtle import name

_SUFFIXES = {f".{format.file_extension}": key for key, format in FORMATS.items()} | {".xml": "xml", ".json": "jsonld"}

_format_option = click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="Default: what the output file's ending says, or else n3.",
)


@click.command()
@_format_option
@click.option("--query", help="Export only the documents that this search finds.")
@click.option("--mentions", is_flag=True, help="Add each document's text and every mention in it, in NIF.")
@click.option("--base-iri", metavar="IRI", help="Put this in the place of local folders, for publishing.")
@click.option("--vocabulary", is_flag=True, help="Write the definitions of SKMT's own terms instead.")
@output_option
@json_option
@click.pass_obj
def export(
    home: Path,
    format: str | None,
    query: str | None,
    mentions: bool,
    base_iri: str | None,
    vocabulary: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Write the collection, or the results of a search, as RDF."""
    format = _chosen(format, output, as_json)
    if vocabulary:
        write_output(exports.export_vocabulary(format), output)
        return
    with Collection(home, create=False) as collection:
        write_output(collection.export(format, query=query, mentions=mentions, base_iri=base_iri), output)


@click.command("export")
@click.argument("concept", required=False)
@_format_option
@output_option
@json_option
@click.pass_obj
def export_ontology(home: Path, concept: str | None, format: str | None, output: Path | None, as_json: bool) -> None:
    """Write the knowledge base as SKOS, or only CONCEPT and what is below it."""
    write_output(exports.export_ontology(open_ontology(home), _chosen(format, output, as_json), branch=concept), output)


@click.command()
@click.argument("vocabulary", required=False)
@click.option("--query", default="", help="Only the documents that this search finds.")
@click.option(
    "--format",
    type=click.Choice(["csv", *FORMATS], case_sensitive=False),
    help="Default: what the output file's ending says, or else csv.",
)
@output_option
@json_option
@click.pass_obj
def subjects(
    home: Path, vocabulary: str | None, query: str, format: str | None, output: Path | None, as_json: bool
) -> None:
    """Write the documents' subjects as CSV or RDF: those of VOCABULARY, or of all your vocabularies."""
    format = _chosen(format, output, as_json, "csv")
    with Collection(home, create=False) as collection:
        ids = collection.searcher.matching_ids(query, mode="words")
        found = stored_suggestions(collection.catalog, ids, collection.blocked, collection.ontology, vocabulary)
        write_output(export_suggestions(found, format, exports.visible_concepts(collection)), output)


@click.command()
@click.argument("query")
@json_option
@click.option(
    "--format",
    type=click.Choice(list(queries.TABLE_TYPES | queries.GRAPH_TYPES), case_sensitive=False),
    help="json, xml, csv or tsv for SELECT and ASK; an export's format for CONSTRUCT and DESCRIBE.",
)
@click.pass_obj
def sparql(home: Path, query: str, as_json: bool, format: str | None) -> None:
    """Run a read-only SPARQL 1.1 query. With - for QUERY, read it from standard input."""
    if query == "-":
        from ontology.text.decoding import decode

        query = decode(sys.stdin.buffer.read())
    format = format or ("json" if as_json else None)
    table_type = queries.TABLE_TYPES.get(format or "json", "")
    graph_type = queries.GRAPH_TYPES.get("jsonld" if format == "json" else format or "turtle", "")
    bar = tqdm(desc="Loading the RDF store", unit=" documents", delay=1, leave=False, miniters=0, disable=None)

    def progress(done: int, total: int) -> None:
        bar.total = total
        bar.update(done - bar.n)

    with Collection(home, create=False) as collection, bar:
        answer = queries.sparql(collection, query, table_type=table_type, graph_type=graph_type, progress=progress)
    if format is None and answer.media_type == table_type:
        _print_table(msgspec.json.decode(answer.body))
    else:
        write_output([answer.body, b"" if answer.body.endswith(b"\n") else b"\n"], None)


def _chosen(format: str | None, output: Path | None, as_json: bool, default: str = "n3") -> str:
    return "jsonld" if as_json else format or _SUFFIXES.get(output.suffix.lower() if output else "", default)


def _print_table(results: dict[str, Any]) -> None:
    if "boolean" in results:
        click.echo(str(results["boolean"]).lower())
        return
    variables = results["head"]["vars"]
    rows = [variables, *([_cell(row.get(each)) for each in variables] for row in results["results"]["bindings"])]
    widths = [min(60, max(map(len, column))) for column in zip(*rows, strict=True)]
    click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def _cell(term: dict[str, Any] | None) -> str:
    if term is None:
        return ""
    return printable(name(term["value"]) if term["type"] == "uri" else str(term["value"]))
