"""The owner's classifiers and polarity lexicons, and the genre of a page that is not in the collection."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from flask import request
from msgspec import Meta

from ontology.text.decoding import decode
from skmt.analyses.classification.records import Classifier, Example, Field, Prediction, Trained
from skmt.analyses.classification.shelf import read_shelf
from skmt.analyses.sentiment import own_lexicon
from webui.api.operations import Name, operation
from webui.api.tagging import LONGEST_TEXT
from webui.context import current_collection

if TYPE_CHECKING:
    from skmt.analyses.classification.classifiers import Classifiers


@dataclass(frozen=True, slots=True)
class Asked:
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)]
    title: Annotated[str, Meta(max_length=4000)] = ""
    id: str | int | None = None


@dataclass(frozen=True, slots=True)
class Relabelling:
    job: int
    """The job that labels the documents again."""


@dataclass(frozen=True, slots=True)
class AddedLexicon:
    lexicon: own_lexicon.OwnLexicon
    job: int


@dataclass(frozen=True, slots=True)
class Genre:
    genre: str | None


def _classifiers() -> "Classifiers":
    from skmt.analyses.classification.classifiers import Classifiers

    return Classifiers(current_collection().home)


def _relabel() -> Relabelling:
    return Relabelling(current_collection().catalog.jobs.queue("update"))


@operation("GET /api/classifiers")
def classifiers() -> list[Classifier]:
    """The trained classifiers, with their cross-validated scores."""
    return list(read_shelf(current_collection().home).classifiers.values())


@operation("POST /api/classifiers", owner_only=True, upload=True)
def train_classifier(name: Name) -> Trained:
    """Train on JSON Lines or CSV with `text` and `label`, sent as the body. One of the same name is replaced."""
    from indexer.examples.reading import labelled_records
    from indexer.extraction.content import Raw

    trained = _classifiers().train(name, labelled_records(Raw("", data=request.get_data(), records=True), "The body"))
    if trained.classifier.field:
        _relabel()
    return trained


@operation("POST /api/classify")
def classify(name: Name, documents: Annotated[tuple[Asked, ...], Meta(max_length=1000)]) -> list[Prediction]:
    """Each document's likeliest label. Nothing is stored, so the read-only token may do it too."""
    return list(_classifiers().predict(name, (Example(each.text, title=each.title, id=each.id) for each in documents)))


@operation("POST /api/classifiers/applied", owner_only=True)
def apply_classifier(
    name: Name, field: Field | None = None, min_score: Annotated[float, Meta(ge=0, le=1)] = 0
) -> Relabelling:
    """Label the collection with a classifier. Labels that are all polarities fill `sentiment`, and others `class`."""
    _classifiers().apply(name, field, min_score)
    return _relabel()


@operation("DELETE /api/classifiers/applied", owner_only=True)
def withdraw_classifier(name: Name) -> Relabelling:
    """Take a classifier's labels off the documents, but keep it."""
    _classifiers().withdraw(name)
    return _relabel()


@operation("DELETE /api/classifiers", owner_only=True)
def remove_classifier(name: Name) -> Relabelling:
    """Delete a classifier and its labels."""
    _classifiers().remove(name)
    return _relabel()


@operation("POST /api/lexicons", owner_only=True, upload=True)
def upload_lexicon(language: Name) -> AddedLexicon:
    """Set a language's own polarity words, sent as the body: on each line, a word and a number or a polarity."""
    added = own_lexicon.set_lexicon(current_collection().home, language, {"The body": decode(request.get_data())})
    return AddedLexicon(added, _relabel().job)


@operation("DELETE /api/lexicons", owner_only=True)
def remove_lexicon(language: Name) -> Relabelling:
    """Go back to the shipped polarity words."""
    own_lexicon.remove_lexicon(current_collection().home, language)
    return _relabel()


@operation("POST /api/genre")
def genre(html: Annotated[str, Meta(max_length=5_000_000)]) -> Genre:
    """The genre of a web page. Nothing is fetched or stored."""
    from indexer.examples.pages import page_genre

    return Genre(page_genre(html, current_collection().home))
