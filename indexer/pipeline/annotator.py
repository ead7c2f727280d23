"""All that is computed from a document's text, in a worker: meanings, index terms and labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from skmt.analyses.evidence import Evidence
from skmt.analyses.labelling import Labeller, labelling_version
from skmt.catalog.documents import Labels
from skmt.catalog.entities.roster import pack_roster
from skmt.catalog.long_texts import is_long
from skmt.catalog.packing import Hints, PackedAnnotation, TextStamps, pack_subjects, unpack_labels
from skmt.entities.naming import roster_of
from skmt.entities.quoting import Span, divided, own_spans, with_aside
from skmt.search.index.concordance import pieces_of
from skmt.search.index.terms import encode_words
from skmt.tagger.annotation import Annotation, Text
from skmt.tagger.subjects.joining import joined


class Subject(NamedTuple):
    title: str
    text: str
    type: str
    hints: Hints
    former: PackedAnnotation | None = None
    """What was stored, of which each pass whose stamp is current is kept."""


class Annotator:
    def __init__(self, home: Path, ontology: Ontology) -> None:
        # The writer imports this module too, and has no use for the tagger.
        from skmt.analyses.classification.subjects.indexing import SubjectIndexer
        from skmt.tagger.subjects.tagger import CollectionTagger

        self._tagger = CollectionTagger(ontology)
        self._indexer = SubjectIndexer(home, self._tagger)
        self._labeller = Labeller(home, ontology.general)

    def evidence(self, subjects: Sequence[Subject], tags_stamp: str = "") -> list[Evidence]:
        texts = [Text(each.text[: each.hints.main_length], each.hints.title, each.hints.keywords) for each in subjects]
        kept = [each.former if each.former and each.former.tags_stamp == tags_stamp else None for each in subjects]
        parts = [
            _parts(text, subject) for text, subject, former in zip(texts, subjects, kept, strict=True) if not former
        ]
        found = iter(self._tagger.general.annotate([part for own in parts for part in own]))
        fresh = (with_aside(next(found), next(found)) if own[1:] else next(found) for own in parts)
        annotations = [
            former.annotation() if former else _with_language(next(fresh), subject)
            for subject, former in zip(subjects, kept, strict=True)
        ]
        return list(map(Evidence, texts, annotations, (each.hints.outline for each in subjects)))

    def annotate(self, subjects: Sequence[Subject], stamps: TextStamps) -> list[PackedAnnotation]:
        documents = self.evidence(subjects, stamps.tags_stamp)
        annotations = [document.annotation for document in documents]
        kept = [_labels_kept(subject.former, stamps) for subject in subjects]
        fresh = iter(self._labeller.labels([each for each, old in zip(documents, kept, strict=True) if old is None]))
        own = self._indexer.subjects(documents)
        packed = []
        for subject, annotation, labels, (found, classes) in zip(subjects, annotations, kept, own, strict=True):
            words = _words(subject, annotation.language, stamps.words_stamp)
            roster = roster_of(subject.text, subject.hints.title, annotation, subject.hints.envelope, _own(subject))
            packed.append(
                PackedAnnotation.of(
                    stamps,
                    annotation,
                    _with_classes(next(fresh) if labels is None else labels, classes),
                    words,
                    pack_subjects(found, self._tagger.lineage(annotation, found)),
                    pack_roster(roster),
                    pieces_of(subject.text, words, joined(annotation, found), roster) if is_long(subject.text) else (),
                )
            )
        return packed


def _own(subject: Subject) -> list[Span]:
    main = subject.text[: subject.hints.main_length]
    return own_spans(main, subject.hints.title) if subject.hints.envelope else [(0, len(main))]


def _parts(text: Text, subject: Subject) -> list[Text]:
    """What a mail only quotes is tagged apart, so that it gives mentions and no tags."""
    own, rest = divided(text.text, _own(subject)) if subject.hints.envelope else ("", "")
    return [replace(text, text=own), Text(rest)] if rest else [text]


def _labels_kept(former: PackedAnnotation | None, stamps: TextStamps) -> Labels | None:
    if former and (former.tags_stamp, former.labels_stamp) == (stamps.tags_stamp, stamps.labels_stamp):
        return unpack_labels(former.labels)
    return None


def _with_classes(labels: Labels, classes: tuple[str, ...]) -> Labels:
    return {**labels, "class": tuple(sorted({*labels.get("class", ()), *classes}))} if classes else labels


def _words(subject: Subject, language: str, stamp: str) -> bytes:
    former = subject.former
    if former and (former.words_stamp, former.language) == (stamp, language):
        return former.words
    return encode_words(subject.title, subject.text, language)


def _with_language(annotation: Annotation, subject: Subject) -> Annotation:
    # Files often declare the language of a template, so the text itself is believed first.
    if annotation.language == "und" and subject.hints.language:
        return replace(annotation, language=subject.hints.language)
    return annotation


@lru_cache(maxsize=1)
def _annotator_of(home: Path, ontology: Ontology, _labelling_version: str) -> Annotator:
    return Annotator(home, ontology)


def annotator_for(home: Path) -> Annotator:
    """Kept from one task to the next, for as long as the collection's ontology and analyses stay the same."""
    return _annotator_of(home, open_ontology(home), labelling_version(home))
