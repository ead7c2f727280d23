"""`skmt search` and `skmt suggest`."""

import re
import shlex
from pathlib import Path
from typing import get_args

import click

from skmt.catalog.places.addresses import readable
from skmt.collection.collection import Collection
from skmt.commands.terminal import counted, json_option, print_json, printable
from skmt.search.answers.translation import Translator
from skmt.search.results import Hit, Mode, Range, Reason, Results, Sort, Suggestion

_TAGS_SHOWN = 6


# A query may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    default="auto",
    show_default=True,
    help="Find all the words, or search by meaning. With auto, a question or a sentence is searched by meaning.",
)
@click.option("--sort", type=click.Choice(get_args(Sort)), default="relevance", show_default=True, help="The order.")
@click.option("--limit", type=click.IntRange(0), default=10, show_default=True, help="How many hits to print.")
@click.option("--offset", type=click.IntRange(0), default=0, help="How many hits to pass over first.")
@json_option
@click.pass_obj
def search(home: Path, query: tuple[str, ...], mode: Mode, sort: Sort, limit: int, offset: int, as_json: bool) -> None:
    """Search the collection by words, concepts and fields.

    \b
    skmt search 'oil price'
    skmt search '"interest rate" -mortgage date:2020..2024'
    skmt search 'is:"capital (seat)"'
    skmt search 'why did coffee get cheaper?'
    """
    text = joined_query(query)
    with Collection(home, create=False) as collection:
        # Only the sense that a field's value was read as is printed.
        results = collection.searcher.search(
            text, mode=mode, sort=sort, limit=limit, offset=offset, facets=as_json, senses=as_json or ":" in text
        )
        results = Translator(collection.searcher.view, collection.settings.display.language)(results)
        for note in results.notes:
            click.echo(printable(note), err=True)
        if as_json:
            print_json(results)
        elif not results.total and not collection.catalog.count():
            click.echo("The collection is empty. Add documents with: skmt index FOLDER")
        else:
            _print_results(results)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(0, 1000), default=10, show_default=True, help="How many to print.")
@json_option
@click.pass_obj
def passages(home: Path, query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the passages that answer a question best, whichever documents they are in."""
    with Collection(home, create=False) as collection:
        found = collection.passages(joined_query(query), limit=limit)
    if as_json:
        print_json(found)
    elif not found.passages:
        click.echo("No passage is relevant.")
    for number, each in enumerate(() if as_json else found.passages, 1):
        facts = [readable(each.uri), f"page {each.page}" if each.page else "", f"characters {each.start}–{each.end}"]
        click.echo(f"{number}. {click.style(printable(each.title), bold=True)}")
        click.secho(f"   {printable(' · '.join(filter(None, facts)))}", dim=True)
        line = _marked(re.sub(r"\s", " ", each.text), (each.answer,) if each.answer else each.marks)
        click.echo(f"   {re.sub(' +', ' ', line)}\n")


@click.command()
@click.argument("prefix", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=10, show_default=True, help="How many to list.")
@json_option
@click.pass_obj
def suggest(home: Path, prefix: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the concepts and terms that start with PREFIX, and how many documents have each."""
    with Collection(home, create=False) as collection:
        suggestions = collection.suggest(" ".join(prefix), limit)
        suggestions = Translator(collection.searcher.view, collection.settings.display.language)(suggestions)
    if as_json:
        print_json(suggestions)
    elif not suggestions:
        click.echo("No concept or term starts so.")
    for each in () if as_json else suggestions:
        click.echo(
            f"{click.style(_name(each), bold=True)} · {counted(each.documents, 'document')} · {printable(each.query)}"
        )
        if each.gloss:
            click.echo(f"    {printable(each.gloss)}")


def joined_query(query: tuple[str, ...]) -> str:
    for word in query:
        if word.startswith("--") and word[2:3].isalpha() and " " not in word:
            raise click.UsageError(f"No such option: {printable(word)}. To search for it, leave out the dashes.")
        if query[1:] and re.fullmatch(r"-[A-Za-z]\d*", word):
            click.echo(f"{word} was read as a word to leave out. Options have two dashes, as in --limit 5.", err=True)
    return " ".join(query)


def _print_results(results: Results) -> None:
    for choice in results.senses:
        for sense in (sense for sense in choice.senses if sense.id == choice.chosen):
            click.secho(
                f"{printable(choice.text)} was read as {_name(sense)}. Its other senses are listed below.\n", dim=True
            )
    for number, hit in enumerate(results.hits, results.offset + 1):
        if hit.closest and hit is next(each for each in results.hits if each.closest):
            click.secho("These do not match, but come closest:\n", bold=True)
        _print_hit(number, hit)
    shown = results.offset + len(results.hits)
    more = f" For the next ones, add --offset {shown}." if results.hits and shown < results.distinct else ""
    nothing = "No document is relevant." if results.mode == "meaning" else "No documents match."
    click.echo(f"{counted(results.total, 'document')} found.{more}" if results.total else nothing)
    if results.correction:
        click.echo(f"Did you mean: skmt search {shlex.quote(printable(results.correction))}")
    for choice in results.senses:
        click.echo(f"\nSenses of {printable(choice.text)}:")
        for sense in choice.senses:
            taken = " (shown)" if sense.id == choice.chosen else ""
            click.echo(f"    {_name(sense)}{taken} · {counted(sense.documents, 'document')} · {printable(sense.query)}")


def _print_hit(number: int, hit: Hit) -> None:
    facts = [readable(hit.uri), f"page {hit.page}" if hit.page else "", hit.date]
    facts.append(f"and {hit.duplicate_count:,} more with the same text" if hit.duplicate_count else "")
    click.echo(f"{number}. {click.style(printable(hit.title), bold=True)}")
    click.secho(f"   {printable(' · '.join(filter(None, facts)))}", dim=True)
    if hit.snippet or hit.failure:
        click.echo(f"   {_marked(hit.snippet, hit.marks) or printable(f'Could not be read: {hit.failure}')}")
    if reasons := [_reason(reason) for reason in hit.reasons if reason.path]:
        click.secho(f"   matched: {printable('; '.join(reasons))}", dim=True)
    for heading, are_subjects in ("subjects", True), ("tags", False):
        if labels := [tag.label for tag in hit.tags if bool(tag.vocabulary) == are_subjects]:
            click.secho(f"   {heading}: {printable(', '.join(labels[:_TAGS_SHOWN]))}", dim=True)
    click.echo()


def _marked(text: str, marks: tuple[Range, ...]) -> str:
    pieces, position = [], 0
    for start, end in marks:
        pieces += [printable(text[position:start]), click.style(printable(text[start:end]), fg="yellow", bold=True)]
        position = end
    return "".join(pieces) + printable(text[position:])


def _reason(reason: Reason) -> str:
    labels = [concept.label for concept in reason.path]
    return " → ".join(labels if labels[0].lower() == reason.text.lower() else [reason.text, *labels])


def _name(concept: Suggestion) -> str:
    name = concept.label if concept.name == concept.label else f"{concept.name} = {concept.label}"
    return printable(f"{name} ({concept.parent})" if concept.parent else name)
