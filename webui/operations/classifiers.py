"""The owner's classifiers and polarity lexicons, and the genre of a page that is not in the collection."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, BinaryIO

from msgspec import Meta

from ontology.text.decoding import decode
from skmt.analyses import own_lexicon
from skmt.analyses.classification.records import Classifier, Example, Field, Prediction, Trained
from skmt.analyses.classification.shelf import read_shelf
from skmt.collection.access import Access
from webui.operations.registry import Name, operation
from webui.operations.tagging import LONGEST_TEXT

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


def _classifiers(access: Access) -> "Classifiers":
    from skmt.analyses.classification.classifiers import Classifiers

    return Classifiers(access.home)


def _relabel(access: Access) -> Relabelling:
    return Relabelling(access.owned().catalog.jobs.queue("update"))


@operation("GET /api/classifiers")
def classifiers(access: Access) -> list[Classifier]:
    """The trained classifiers, with their cross-validated scores."""
    return list(read_shelf(access.home).classifiers.values())


@operation("POST /api/classifiers", role="owner")
def train_classifier(access: Access, body: BinaryIO, name: Name) -> Trained:
    """Train on JSON Lines or CSV with `text` and `label`, sent as the body. One of the same name is replaced."""
    from indexer.examples.reading import labelled_records
    from indexer.extraction.content import Raw

    trained = _classifiers(access).train(name, labelled_records(Raw("", data=body.read(), records=True), "The body"))
    if trained.classifier.field:
        _relabel(access)
    return trained


@operation("POST /api/classify")
def classify(
    access: Access, name: Name, documents: Annotated[tuple[Asked, ...], Meta(max_length=1000)]
) -> list[Prediction]:
    """Each document's likeliest label. Nothing is stored, so the read-only token may do it too."""
    return list(
        _classifiers(access).predict(name, (Example(each.text, title=each.title, id=each.id) for each in documents))
    )


@operation("POST /api/classifiers/applied", role="owner")
def apply_classifier(
    access: Access, name: Name, field: Field | None = None, min_score: Annotated[float, Meta(ge=0, le=1)] = 0
) -> Relabelling:
    """Label the collection with a classifier. Labels that are all polarities fill `sentiment`, and others `class`."""
    _classifiers(access).apply(name, field, min_score)
    return _relabel(access)


@operation("DELETE /api/classifiers/applied", role="owner")
def withdraw_classifier(access: Access, name: Name) -> Relabelling:
    """Take a classifier's labels off the documents, but keep it."""
    _classifiers(access).withdraw(name)
    return _relabel(access)


@operation("DELETE /api/classifiers", role="owner")
def remove_classifier(access: Access, name: Name) -> Relabelling:
    """Delete a classifier and its labels."""
    _classifiers(access).remove(name)
    return _relabel(access)


@operation("POST /api/lexicons", role="owner")
def upload_lexicon(access: Access, body: BinaryIO, language: Name) -> AddedLexicon:
    """Set a language's own polarity words, sent as the body: on each line, a word and a number or a polarity."""
    added = own_lexicon.set_lexicon(access.home, language, {"The body": decode(body.read())})
    return AddedLexicon(added, _relabel(access).job)


@operation("DELETE /api/lexicons", role="owner")
def remove_lexicon(access: Access, language: Name) -> Relabelling:
    """Go back to the shipped polarity words."""
    own_lexicon.remove_lexicon(access.home, language)
    return _relabel(access)


@operation("POST /api/genre")
def genre(access: Access, html: Annotated[str, Meta(max_length=5_000_000)]) -> Genre:
    """The genre of a web page. Nothing is fetched or stored."""
    from indexer.examples.pages import page_genre

    return Genre(page_genre(html, access.home))
