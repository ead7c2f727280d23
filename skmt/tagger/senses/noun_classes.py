"""How well a class of nouns suits a text, by where Wikipedia uses the class. See `training.tagger.noun_classes`."""

import numpy as np

from ontology.arrays.segments import groups_of
from ontology.arrays.types import ConceptNumbers, Features, Integers, Vectors
from ontology.store.ontology import Ontology
from ontology.text.vectors import leading, unit_rows
from skmt.tagger.matches import Matches
from skmt.tagger.models import load_model
from skmt.tagger.text.contexts import Contexts
from skmt.tagger.text.words import Words

DIMENSIONS = 64
"""Of the word vectors. More tell no better."""


def classes_of(concepts: ConceptNumbers, ontology: Ontology) -> Integers:
    """Each concept's narrowest class with enough uses. One outside WordNet goes by its shown parents."""
    concepts, parents = concepts.copy(), ontology.parents
    while len(outside := np.flatnonzero(concepts >= ontology.wordnet_size)):
        starts, ends = parents.offsets[concepts[outside]], parents.offsets[concepts[outside] + 1]
        concepts[outside] = np.where(starts < ends, parents.values.take(starts, mode="clip"), 0)  # 0 is the top.
    return load_model("noun-classes")["classes"][concepts]


def families_of(classes: Integers) -> Integers:
    """The same number for classes that are near relatives, such as dogs and cats."""
    return load_model("noun-classes")["families"][classes]


def fits(concepts: ConceptNumbers, matches: Matches, words: Words, contexts: Contexts, ontology: Ontology) -> Features:
    """Shape (matches,): how well each match's word and topic agree with its concept's class and definition."""
    tables, (word, topic) = load_model("noun-classes"), word_and_topic(matches, words, contexts)
    examples, groups = groups_of(concepts)
    usual = (tables["vectors"].take(classes_of(concepts[examples], ontology), axis=0) / np.float32(127))[groups]
    defined = unit_rows(ontology.vectors(concepts[examples])[:, :DIMENSIONS])[groups]
    topic -= tables["mean"]
    return {
        "class fits the topic": np.vecdot(usual, topic),
        "class fits the word": np.vecdot(usual, word),
        "definition fits the topic": np.vecdot(defined, topic),
        "definition fits the word": np.vecdot(defined, word),
    }


def word_and_topic(matches: Matches, words: Words, contexts: Contexts) -> tuple[Vectors, Vectors]:
    """Shape (matches, DIMENSIONS): the direction of each match's last word, and what else the text is about there."""
    word = unit_rows(words.vectors(matches.ends - 1, DIMENSIONS))
    topic = leading(contexts.topics, words.sentences[matches.firsts], DIMENSIONS)
    topic -= word * np.vecdot(topic, word)[:, None]
    return word, topic
