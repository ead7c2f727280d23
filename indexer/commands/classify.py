"""`skmt classify`: learn the user's own categories from examples, and apply them."""

import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click
from tqdm import tqdm

from indexer.examples.reading import documents, training_examples
from indexer.examples.tables import BadRecordError
from indexer.extraction.content import Raw, UnreadableError
from indexer.extraction.extract import unpacked
from ontology.errors import SkmtError
from ontology.store.loading import open_ontology
from ontology.text.decoding import decode
from skmt.analyses.classification.classifiers import Classifiers
from skmt.analyses.classification.records import Example, Field, Prediction, RankedPrediction, Scores
from skmt.analyses.classification.shelf import read_shelf, shelf_folder
from skmt.analyses.own_lexicon import remove_lexicon, set_lexicon
from skmt.collection.home import open_home
from skmt.commands.terminal import json_option, print_json, printable
from skmt.rdf.concepts import ConceptDescriber
from skmt.rdf.formats import FORMATS
from skmt.rdf.suggestions import Heading, Suggested, export_suggestions
from skmt.settings import read_settings

_LEXICON_BYTES = 200 * 1024**2


@click.group()
def classify() -> None:
    """Train classifiers on your own examples, and apply them."""


@classify.command()
@click.argument("name")
@click.argument("file")
@json_option
@click.pass_obj
def train(home: Path, name: str, file: str, as_json: bool) -> None:
    """Learn NAME from FILE, and print its cross-validated scores.

    FILE is JSON Lines or CSV with `text`, `label` or several `labels`, and perhaps `title`; a folder with a subfolder
    for each label; or the address of an OAI-PMH repository whose records have Dewey numbers.
    """
    open_home(home, create=True)
    if file.lower().startswith(("http://", "https://")):
        from indexer.examples.dewey import dewey_examples

        examples = dewey_examples(file, read_settings(home).web, _warn)
    else:
        examples = training_examples(file, _warn)
    read = tqdm(examples, "Reading", unit=" examples", disable=None, leave=False, delay=1)
    with tqdm(total=1.0, desc="Training", bar_format="{l_bar}{bar}|", disable=None, leave=False, delay=1) as bar:
        trained = Classifiers(home).train(name, read, lambda share: bar.update(share - bar.n))
    for note in trained.notes:
        _warn(note)
    if as_json:
        print_json(trained.classifier)
    else:
        _show(trained.classifier.scores)
    if trained.classifier.field:
        _relabel(home)
    elif not as_json:
        click.echo(f"`skmt classify apply {name}` labels the collection's documents with it.")


@classify.command()
@click.argument("name")
@click.argument("file")
@click.option(
    "--format",
    type=click.Choice(["json", "csv", *FORMATS], case_sensitive=False),
    default="json",
    help="JSON Lines, a table with a row for each label, or RDF.",
)
@json_option
@click.pass_obj
def predict(home: Path, name: str, file: str, format: str, as_json: bool) -> None:
    """Print {"id", "label", "score"} for each record in FILE, or for each document in a file or folder.

    A classifier that learned from several labels a record adds "labels".
    """
    ahead: deque[BadRecordError | Example] = deque()
    errors: list[str] = []

    def asked() -> Iterator[Example]:
        for each in documents(file):
            # A bad record keeps its place, so that the output goes line for line.
            ahead.append(each)
            yield each if isinstance(each, Example) else Example("")

    def answers() -> Iterator[tuple[Prediction, Example | None]]:
        for prediction in Classifiers(home).predict(name, asked()):
            if isinstance(record := ahead.popleft(), BadRecordError):
                errors.append(printable(str(record)))
            yield prediction, record if isinstance(record, Example) else None

    if as_json or format == "json":
        for prediction, record in answers():
            print_json(prediction if record else {"id": None, "label": None, "score": 0.0, "error": errors[-1]})
    else:
        read_shelf(home).named(name)  # Before a header is written.
        rows = (_suggested(each, record, number) for number, (each, record) in enumerate(answers(), 1) if record)
        sys.stdout.buffer.writelines(export_suggestions(rows, format, ConceptDescriber(open_ontology(home))))
    sys.stdout.buffer.flush()
    if errors:
        more = f' {len(errors) - 1:,} more lines have an "error" in the output.' if errors[1:] else ""
        raise SkmtError(errors[0] + more)


@classify.command()
@click.argument("name")
@click.option(
    "--as",
    "field",
    type=click.Choice(get_args(Field), case_sensitive=False),
    help="The field to fill.  [default: sentiment if the labels are polarities, else class]",
)
@click.option("--min-score", type=click.FloatRange(0, 1), default=0.0, help="Give no label that is less likely.")
@click.pass_obj
def apply(home: Path, name: str, field: Field | None, min_score: float) -> None:
    """Label the collection's documents, present and future, with NAME."""
    _expect_shelf(home)
    applied = Classifiers(home).apply(name, field, min_score)
    example = f"{name}/LABEL" if applied.field == "class" else "LABEL"
    click.echo(f"Applied {name}. Search with {applied.field}:{example}, or use the facet.")
    _relabel(home)


@classify.command()
@click.argument("name")
@click.pass_obj
def withdraw(home: Path, name: str) -> None:
    """Take NAME's labels off the documents, but keep it."""
    _expect_shelf(home)
    Classifiers(home).withdraw(name)
    click.echo(f"Withdrew {name}.")
    _relabel(home)


@classify.command()
@click.argument("name")
@click.pass_obj
def remove(home: Path, name: str) -> None:
    """Delete NAME, and its labels."""
    _expect_shelf(home)
    removed = Classifiers(home).remove(name)
    click.echo(f"Removed {name}.")
    if removed.field:
        _relabel(home)


@classify.command("list")
@json_option
@click.pass_obj
def list_classifiers(home: Path, as_json: bool) -> None:
    """Show the classifiers, and the languages for which a lexicon was added."""
    shelf = read_shelf(home)
    if as_json:
        print_json({"classifiers": list(shelf.classifiers.values()), "lexicons": sorted(shelf.lexicons)})
        return
    for each in shelf.classifiers.values():
        scores, use = each.scores, f"applied as {each.field}" if each.field else "not applied"
        facts = f"{len(scores.labels)} labels, {scores.examples:,} examples, macro F1 {scores.macro_f1:.3f}"
        if ranking := scores.ranking:
            facts = f"{ranking.labels:,} labels, {scores.examples:,} examples, F1@5 {ranking.f1_at_5:.3f}"
        click.echo(f"{each.name}: {facts}, {use}")
    if not shelf.classifiers:
        click.echo("There are no classifiers. `skmt classify train NAME FILE` makes one.")
    if shelf.lexicons:
        click.echo(f"Polarity lexicons: {', '.join(sorted(shelf.lexicons))}")


@classify.command()
@click.argument("language")
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@click.option("--remove", "removing", is_flag=True, help="Go back to the shipped lexicon.")
@click.pass_obj
def lexicon(home: Path, language: str, files: tuple[str, ...], removing: bool) -> None:
    """Judge the sentiment of texts in LANGUAGE, such as de, with the polarity words in FILES too."""
    if removing == bool(files):
        raise click.UsageError("Give either the lexicon's files or --remove.")
    if removing:
        _expect_shelf(home)
        remove_lexicon(home, language.lower())
        click.echo("Removed the lexicon.")
    else:
        open_home(home, create=True)
        added = set_lexicon(home, language.lower(), {file: _lexicon_text(file) for file in files})
        click.echo(f"Added {added.words:,} words, in {added.forms:,} forms.")
        if added.skipped:
            _warn(f"Lines left out, as they hold a phrase or no polarity: {added.skipped:,}.")
    _relabel(home)


def _suggested(prediction: Prediction, record: Example, number: int) -> Suggested:
    if isinstance(prediction, RankedPrediction):
        headings = [Heading(each.concept, each.name, each.score) for each in prediction.labels]
    else:
        headings = [] if prediction.label is None else [Heading(None, str(prediction.label), prediction.score)]
    return Suggested(str(number if record.id is None else record.id), record.title, headings)


def _lexicon_text(path: str) -> str:
    try:
        with unpacked(Raw(Path(path).name, path=path)) as (file, _):
            if file.size > _LEXICON_BYTES:
                raise UnreadableError(f"it is larger than the limit of {_LEXICON_BYTES >> 20} MB")
            return decode(file.stream.read(_LEXICON_BYTES))
    except UnreadableError as error:
        raise SkmtError(f"{path} cannot be used: {error}.") from error


def _expect_shelf(home: Path) -> None:
    """Classifiers that were trained from Python may be there without a catalog."""
    open_home(home, create=shelf_folder(home).is_dir())


def _relabel(home: Path) -> None:
    from indexer.commands.following import retag

    retag(home)


def _warn(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)


def _show(scores: Scores) -> None:
    if ranking := scores.ranking:
        click.echo(
            f"Learned {ranking.labels:,} labels from {scores.examples:,} records; {ranking.concepts:,} of them are "
            f"concepts of a vocabulary.\nCross-validated in {scores.folds} folds, the first five suggestions have "
            f"precision {ranking.precision_at_5:.3f}, recall {ranking.recall_at_5:.3f} and F1 {ranking.f1_at_5:.3f}."
        )
        return
    names = [printable(str(each.label)) for each in scores.labels]
    width = max(map(len, [*names, "Label"]))
    click.echo(f"{'Label':{width}}  Examples  Precision  Recall     F1")
    for name, each in zip(names, scores.labels, strict=True):
        click.echo(f"{name:{width}}  {each.examples:8,}  {each.precision:9.3f}  {each.recall:6.3f}  {each.f1:5.3f}")
    click.echo(
        f"Cross-validated in {scores.folds} folds: accuracy {scores.accuracy:.3f}, macro F1 {scores.macro_f1:.3f} "
        f"(by words alone {scores.words_macro_f1:.3f})."
    )
