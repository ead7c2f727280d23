"""The default tagger, and a short way to ask what it makes of a text."""

import pytest

from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger


def links_of(tagger, text):
    """The text and concept of each mention."""
    annotation = tagger.annotate([Text(text)])[0]
    return [(text[start:end], annotation.concepts[concept]) for start, end, concept, _ in annotation.mentions.tolist()]


@pytest.fixture(scope="session")
def tagger():
    return Tagger(open_ontology())


@pytest.fixture(scope="session")
def meanings(tagger):
    """What each phrase of a text was taken to mean, the last time that it came."""
    return lambda text: dict(links_of(tagger, text))


@pytest.fixture(scope="session")
def found_by(tagger):
    """The phrases of a text that `is:` would find for a concept."""
    ontology = tagger.ontology

    def phrases(concept, text):
        return [each for each, id in links_of(tagger, text) if ontology.is_a(ontology.find(id), ontology.find(concept))]

    return phrases
