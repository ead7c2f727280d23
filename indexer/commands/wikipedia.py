"""Adding Wikipedia and other knowledge bases to the ontology, and showing how one article gets its class."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontology.readers.dumps import KINDS
from skmt.commands.terminal import json_option, print_json, printable

if TYPE_CHECKING:
    from ontology.layers.manifest import Layer
    from ontology.unifier.steps import Steps

NAMED_DUMPS = ("simple", "en")


def add_knowledge_base(home: Path, kind: str, *locations: str, name: str | None = None) -> "Layer":
    """Add a dump as a layer: its files, their folder or addresses, or for Wikipedia the name of a current one."""
    from indexer.pipeline.workers.pool import core_count
    from ontology.layers.manifest import layers_folder
    from ontology.readers.exports import current_export, dump_name, fetched_dump
    from ontology.social.collecting import Collector
    from ontology.store.layer_stack import add_layer
    from ontology.unifier.dump_entries import dump_entries
    from skmt.settings import read_settings

    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    downloads, agent = layers_folder(home) / "downloads", read_settings(home).web.user_agent
    name = name or dump_name(locations) or kind
    if kind == "wikipedia" and len(locations) == 1 and locations[0] in NAMED_DUMPS:
        locations = (current_export(locations[0], downloads, agent),)
    with fetched_dump(locations, downloads, agent) as files:
        if kind != "wikipedia":
            return add_layer(home, name, kind, dump_entries(kind, files, core_count()))
        with closing(Collector()) as collector:
            return add_layer(home, name, kind, dump_entries(kind, files, core_count(), collector), collector.write)


@click.command("map")
@click.argument("title")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--kind", type=click.Choice(KINDS), default="wikipedia", show_default=True, help="What FILE holds.")
@json_option
def map_article(title: str, file: Path, kind: str, as_json: bool) -> None:
    """Show each step by which the article TITLE in the dump FILE gets its class. Nothing is added."""
    from ontology.store.loading import open_ontology
    from ontology.unifier.steps import article_steps

    steps = article_steps(open_ontology(), kind, file, title)
    if as_json:
        print_json(steps)
    else:
        click.echo("\n".join(map(printable, _lines(steps))))


def _lines(steps: "Steps") -> list[str]:
    return [
        f"{steps.title} ({steps.article})",
        "",
        "Extraction and alignment",
        *(
            f"  {clue.source:<15} {clue.phrase}  ->  "
            + (f"{clue.id} ({clue.confidence:.2f})" if clue.id else "no class")
            for clue in steps.clues
        ),
        "",
        "Filtering and selection as in the paper",
        f"  candidates  {', '.join(steps.filtered) or 'none'}",
        *(f"  {heuristic:<11} {id}" for heuristic, id in steps.heuristics.items()),
        "",
        "Selection by the default ranker",
        *(f"  {each.score:6.2f}  {each.id} ({each.source}, evidence {each.evidence:.1f})" for each in steps.ranking),
        "",
        "Result",
        f"  classes  {', '.join(f'{parent.id} ({parent.source})' for parent in steps.parents) or 'none'}",
        f"  concept  {steps.id or 'none: the page is not about one thing, or its name is an everyday word'}",
        f"  names    {'; '.join(steps.names)}",
    ]
