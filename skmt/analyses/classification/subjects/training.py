"""Trains a subject indexer on records with several labels each, and asks one for its suggestions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from ontology.errors import SkmtError
from ontology.text.language import ENGLISH, UNDETERMINED
from skmt.analyses.classification.examples import with_labels
from skmt.analyses.classification.records import Example, Label, Prediction, RankedPrediction, ScoredLabel, Scores
from skmt.analyses.classification.subjects.headings import concepts_meant
from skmt.analyses.classification.subjects.model import SubjectFacts, SubjectModel, Suggester
from skmt.analyses.classification.subjects.profiles import SubjectProfile, profiles_of
from skmt.analyses.evidence import Evidence
from skmt.tagger.annotation import Text
from skmt.tagger.subjects.tagger import CollectionTagger

_AT_ONCE = 200
_MOST_LABELS = 200_000


def train_subjects(
    examples: Sequence[Example], tagger: CollectionTagger, on_progress: Callable[[float], object]
) -> tuple[SubjectModel, Scores, Counter[str], list[str]]:
    """Also gives the records' languages, and notes for the user."""
    from skmt.analyses.classification.subjects.learning import learn_subjects

    records, notes = with_labels(examples)
    given = list(dict.fromkeys(label for each in records for label in each.labels))
    if len(given) > _MOST_LABELS:
        raise SkmtError(f"There are {len(given):,} labels, and the limit is {_MOST_LABELS:,}. Train on a sample.")
    # A concept's id, its label and its synonyms are one heading.
    concepts = dict(zip(given, concepts_meant(given, tagger.ontology), strict=True))
    firsts: dict[Label, Label] = {}
    for label, concept in concepts.items():
        firsts.setdefault(concept or label, label)
    places = {key: place for place, key in enumerate(firsts)}
    assigned = [sorted({places[concepts[label] or label] for label in each.labels}) for each in records]
    if any(concepts.values()) and (strays := [str(label) for label, concept in concepts.items() if not concept]):
        shown = "; ".join(strays[:5]) + "; …" * (len(strays) > 5)
        notes.append(f"Labels that name no concept of a vocabulary, or several, stay plain labels: {shown}")

    profiles: list[SubjectProfile] = []
    languages: Counter[str] = Counter()
    for documents, found in _profiled(records, tagger):
        profiles += found
        languages.update(each.annotation.language for each in documents)
        on_progress(len(profiles) / len(records) / 2)
    del languages[UNDETERMINED]
    labels, language = list(firsts.values()), max(languages, key=languages.__getitem__, default=ENGLISH)
    facts = SubjectFacts(labels, [concepts[label] for label in labels], language, 0)
    return *learn_subjects(profiles, assigned, facts, tagger.ontology), languages, notes


def predict_subjects(
    suggester: Suggester, examples: Iterable[Example], tagger: CollectionTagger
) -> Iterator[Prediction]:
    rest = iter(examples)
    while batch := list(islice(rest, _AT_ONCE)):
        [(documents, profiles)] = _profiled(batch, tagger)
        for example, document, proposals in zip(batch, documents, suggester.suggestions(profiles), strict=True):
            labels = tuple(
                ScoredLabel(
                    each.label, each.score, tagger.ontology.id(each.concept) if each.concept >= 0 else None, each.text
                )
                for each in proposals * document.has_text
            )
            label, score = (labels[0].label, labels[0].score) if labels else (None, 0.0)
            yield RankedPrediction(example.id, label, score, labels)


def _profiled(
    examples: Sequence[Example], tagger: CollectionTagger
) -> Iterator[tuple[list[Evidence], list[SubjectProfile]]]:
    for start in range(0, len(examples), _AT_ONCE):
        texts = [Text(each.text, each.title) for each in examples[start : start + _AT_ONCE]]
        general = tagger.general.annotate(texts)
        documents = list(map(Evidence, texts, general))
        yield documents, profiles_of(documents, tagger.findings(texts, general), tagger.ontology)
