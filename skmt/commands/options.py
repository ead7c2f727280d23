"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from skmt.collection.collection import Collection


def _harmless(context: click.Context, _: click.Parameter, output: Path | None) -> Path | None:
    """An earlier export may be replaced, but not the collection itself."""
    own = [context.obj / name for name in ("catalog.sqlite", "catalog.sqlite-wal", "skmt.toml")]
    if output and output.expanduser().resolve() in map(Path.resolve, own):
        raise click.BadParameter("that is one of the collection's own files. Name another.")
    return output


engine_option = click.option(
    "--engine",
    type=click.Choice(["whoosh", "tantivy", "opensearch", "auto"], case_sensitive=False),
    help="Pin the search engine. With auto, the default, a collection moves from Whoosh to Tantivy as it grows.",
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_harmless,
    help="Write this file, not standard output.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(0, 1024), default=0, help="Worker processes. Default: one for each core."
)


def pin_engine(collection: "Collection", engine: str | None) -> None:
    if engine == "opensearch":
        from skmt.search.engines.engine import engine_named

        engine_named(engine)  # If its extra is not installed, this refuses before the collection is pinned to it.
    if engine:
        collection.catalog.facts.pinned_engine = "" if engine == "auto" else engine
