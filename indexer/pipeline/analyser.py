"""All that is computed from a document's text, in a worker: meanings, index terms and labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from skmt.collection.packing import Hints, PackedAnalysis
from skmt.search.terms import encode_words
from skmt.tagger.annotation import Text


class Subject(NamedTuple):
    title: str
    text: str
    type: str
    hints: Hints


class Analyser:
    def __init__(self, ontology: Ontology) -> None:
        # The writer imports this module too, and has no use for the tagger.
        from skmt.tagger.tagger import Tagger

        self._tagger = Tagger(ontology)

    def analyse(self, subjects: Sequence[Subject], stamp: str) -> list[PackedAnalysis]:
        texts = [Text(each.text[: each.hints.main_length], each.hints.title, each.hints.keywords) for each in subjects]
        analyses = []
        for subject, annotation in zip(subjects, self._tagger.annotate(texts), strict=True):
            # Files often declare the language of a template, so the text itself is believed first.
            if annotation.language == "und" and subject.hints.language:
                annotation = replace(annotation, language=subject.hints.language)
            words = encode_words(subject.title, subject.text, annotation.language)
            analyses.append(PackedAnalysis.of(stamp, annotation, {}, words))
        return analyses


_analyser_of = lru_cache(maxsize=1)(Analyser)


def analyser_for(home: Path) -> Analyser:
    """Kept from one task to the next, for as long as the collection's ontology stays the same."""
    return _analyser_of(open_ontology(home))
