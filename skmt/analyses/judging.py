"""Sentiment, genre and the user's own categories, by the shipped models and those that the collection has applied."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ontology.store.ontology import Ontology
from ontology.text.language import UNDETERMINED
from skmt.analyses.classification.model import ClassifierModel, read_model
from skmt.analyses.classification.records import Classifier, Field
from skmt.analyses.classification.shelf import read_shelf, shelf_folder
from skmt.analyses.classification.views import Knowledge
from skmt.analyses.evidence import Evidence
from skmt.analyses.sentiment.lexicon import Lexicon, read_lexicon, shipped_lexicon
from skmt.analyses.sentiment.polarities import SIGNS, Polarity, polarity_of
from skmt.analyses.sentiment.scoring import Sentiment, is_opinionated, sentiment_of
from skmt.analyses.sentiment.tokens import excerpt, opinion_tokens

GENRE_MODEL = Path(__file__).with_name("data") / "genre.npz"
_READ = 100_000


@cache
def _shipped_genres() -> ClassifierModel:
    return read_model(GENRE_MODEL, "of web genres")


class Judge:
    def __init__(self, home: Path, ontology: Ontology) -> None:
        shelf, folder = read_shelf(home), shelf_folder(home)
        self._knowledge = Knowledge.of(home, ontology)
        single = [each for each in reversed(shelf.applied()) if not each.ranks]
        self._applied = [(each, read_model(folder / each.file, each.name)) for each in single]
        own = {language: read_lexicon(folder / file) for language, file in shelf.lexicons.items()}
        # A few words do not show their language, so there all of the user's words count.
        if own:
            own[UNDETERMINED] = {word: weight for each in own.values() for word, weight in each.items()}
        self._lexicons: dict[str, Lexicon] = {code: {**shipped_lexicon(code), **each} for code, each in own.items()}

    def sentiments(self, documents: Sequence[Evidence]) -> list[Sentiment | None]:
        """None for an empty text, and for a language without a lexicon or a trained model."""
        found: dict[int, Sentiment | None] = {}
        for classifier, model in self._filling("sentiment"):
            places = [
                place
                for place, each in enumerate(documents)
                if place not in found and each.has_text and _speaks(classifier, each.annotation.language)
            ]
            trained = self._trained_sentiments(classifier, model, [documents[place] for place in places])
            found |= zip(places, trained, strict=True)
        return [found.get(place) or self._by_lexicon(each) for place, each in enumerate(documents)]

    def genres(self, documents: Sequence[Evidence]) -> list[str | None]:
        """None for what is no web page."""
        genres: list[str | None] = [None] * len(documents)
        if places := [place for place, each in enumerate(documents) if each.outline]:
            least, model = next(((each.min_score, model) for each, model in self._filling("genre")), (0, None))
            best = (model or _shipped_genres()).best([documents[place] for place in places], self._knowledge)
            for place, (label, score) in zip(places, best, strict=True):
                genres[place] = str(label) if label is not None and score >= least else None
        return genres

    def classes(self, documents: Sequence[Evidence]) -> list[tuple[str, ...]]:
        """Each document's labels, as `classifier/label`."""
        classes: list[tuple[str, ...]] = [()] * len(documents)
        for classifier, model in self._filling("class"):
            for place, (label, score) in enumerate(model.best(documents, self._knowledge)):
                if label is not None and score >= classifier.min_score:
                    classes[place] = tuple(sorted((*classes[place], f"{classifier.name}/{label}")))
        return classes

    def _filling(self, field: Field) -> list[tuple[Classifier, ClassifierModel]]:
        return [(classifier, model) for classifier, model in self._applied if classifier.field == field]

    def _lexicon(self, document: Evidence) -> Lexicon:
        language = document.annotation.language
        return self._lexicons.get(language) or shipped_lexicon(language)

    def _by_lexicon(self, document: Evidence) -> Sentiment | None:
        lexicon = self._lexicon(document)
        return sentiment_of(_tokens(document), lexicon) if lexicon and document.has_text else None

    def _trained_sentiments(
        self, classifier: Classifier, model: ClassifierModel, documents: list[Evidence]
    ) -> list[Sentiment]:
        polarities: list[Polarity] = [polarity_of(str(label)) or "neutral" for label in model.labels]
        signs = [SIGNS[polarity] for polarity in polarities]
        found = []
        for document, chances in zip(documents, model.probabilities(documents, self._knowledge), strict=True):
            # A model that has seen no neutral text would take sides on a manual.
            lexicon = {} if "neutral" in polarities else self._lexicon(document)
            if lexicon and not is_opinionated(_tokens(document), lexicon):
                found.append(Sentiment("neutral", 0.0))
            else:
                label = polarities[int(chances.argmax())] if chances.max() >= classifier.min_score else "neutral"
                found.append(Sentiment(label, round(float(chances @ signs), 3)))
        return found


def _speaks(classifier: Classifier, language: str) -> bool:
    """A few words show no language, whether in the examples or in the document."""
    return not classifier.languages or language in (*classifier.languages, UNDETERMINED)


def _tokens(document: Evidence) -> list[bytes]:
    title, text = document.text.title, excerpt(document.text.text, _READ)
    return opinion_tokens(text if text.startswith(title) else f"{title}. {text}")
