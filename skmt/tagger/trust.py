"""Which chosen senses are sure enough to search by: a logistic model, fitted by `training.trust`.

The sense model only compares WordNet's senses. It cannot tell that none of them is meant, as in "python" on a page of
code, a "Wasps" that plays rugby, or "follow suit".
"""

import numpy as np

from ontology.store.ontology import Ontology
from ontology.store.tables import Array
from ontology.text.vectors import unit_rows
from skmt.tagger.candidates import Candidates, Matches
from skmt.tagger.capitals import Capitals
from skmt.tagger.contexts import Contexts
from skmt.tagger.literal_uses import false_waters, signs_of_use
from skmt.tagger.models import load_model
from skmt.tagger.segments import groups_of
from skmt.tagger.selection import fitted_weights
from skmt.tagger.words import Words

DIMENSIONS = 64
"""Of the word vectors. More tell no better."""
LEAST_TRUST = 2 / 3
"""A wrong hit counts as twice as bad as a missed one, which stays searchable as words."""
_LEAST_SENSE, _LEAST_NAME = 0.25, 0.4

# By lexicographer file. The concrete ones are animals, artifacts, body parts, foods, natural things and substances.
_ANIMAL, _FOOD, _PLANT = 5, 13, 20
_CONCRETE = np.isin(np.arange(256), (_ANIMAL, 6, 8, _FOOD, 17, 19, _PLANT, 27))
_SHORTEST = 30
"""Tokens. The model saw hardly any shorter text."""


def trusted(
    found: Candidates,
    probabilities: Array,
    best: Array,
    words: Words,
    capitals: Capitals,
    contexts: Contexts,
    ontology: Ontology,
) -> Array:
    """Mark those to keep of `best`, which has each match's likeliest candidate. The user's own are not doubted."""
    named, own = ontology.named[found.concepts[best]], ontology.lexicon.own[found.senses[best]] > 0
    marks = probabilities[best] >= np.where(named, _LEAST_NAME, _LEAST_SENSE)
    common = np.flatnonzero(marks & ~named & ~own)
    features = evidence(found, probabilities, best[common], words, capitals, contexts, ontology)
    marks[common] = fitted_weights("trust", features) >= LEAST_TRUST
    kept: Array = marks & (own | ~false_waters(found.matches, found.concepts[best], words, ontology))
    return kept


def evidence(
    found: Candidates,
    probabilities: Array,
    rows: Array,
    words: Words,
    capitals: Capitals,
    contexts: Contexts,
    ontology: Ontology,
) -> dict[str, Array]:
    """The model's features for these candidates, which are common nouns, at most one for each match."""
    tables, matches, concepts = load_model("noun-classes"), found.matches[found.owners[rows]], found.concepts[rows]
    documents, classes = words.documents[matches.firsts], tables["classes"][_in_wordnet(concepts, ontology)]
    vectors = tables["vectors"].take(classes, axis=0) * np.float32(1 / 127)
    word, topic = word_and_topic(matches, words, contexts)
    examples, same_concept = groups_of(documents << 32 | concepts)
    _, same_family = groups_of(documents[examples] << 32 | tables["families"][classes[examples]])
    lengths = np.bincount(words.documents)[documents]
    senses, concrete = found.senses[rows], _CONCRETE[ontology.category[concepts]]
    topical = np.vecdot(vectors, topic - tables["mean"])
    return {
        "odds of the sense": _log_odds(probabilities[rows]),
        "odds of its kind": _log_odds(_of_same_kind(found, probabilities, rows, ontology)),
        "only sense": np.bincount(found.owners)[found.owners[rows]] == 1,
        "tag count": np.log1p(ontology.lexicon.counts[senses]),
        "concrete": concrete,
        "depth": ontology.depth[concepts],
        "class fits the topic": topical,
        "concrete class fits the topic": topical * concrete,
        "class fits the word": np.vecdot(vectors, word),
        "repeats": np.log(np.bincount(same_concept))[same_concept],
        "relatives in the text": np.log(np.bincount(same_family))[same_family][same_concept],
        "length of the text": np.log(np.maximum(lengths, _SHORTEST)),
        **signs_of_use(matches, ontology.lexicon.cases[senses], words, capitals),
    }


def word_and_topic(matches: Matches, words: Words, contexts: Contexts) -> tuple[Array, Array]:
    """Shape (matches, DIMENSIONS): the direction of each match's last word, and what else the text is about there."""
    word = unit_rows(words.vocabulary.vectors.values[words.numbers[matches.ends - 1], :DIMENSIONS])
    topic = contexts.topics[words.sentences[matches.firsts], :DIMENSIONS]
    topic -= word * np.vecdot(topic, word)[:, None]
    return word, topic


def _of_same_kind(found: Candidates, probabilities: Array, rows: Array, ontology: Ontology) -> Array:
    """WordNet splits hairs, so doubt between two senses of one kind, such as two prices, does little harm."""
    kinds = ontology.category[found.concepts]
    kinds[(kinds == _PLANT) | (kinds == _ANIMAL)] = _FOOD  # Wheat and fish are themselves on the plate too.
    chosen = np.zeros(len(found.matches), kinds.dtype)
    chosen[found.owners[rows]] = kinds[rows]
    return np.bincount(found.owners, probabilities * (kinds == chosen[found.owners]))[found.owners[rows]]


def _log_odds(probabilities: Array) -> Array:
    clipped = probabilities.clip(0.01, 0.98)
    odds: Array = np.log(clipped / (1 - clipped))
    return odds


def _in_wordnet(concepts: Array, ontology: Ontology) -> Array:
    """The first of WordNet's concepts on the way up through the shown parents, or else its top, which is number 0."""
    concepts, parents = concepts.copy(), ontology.parents
    while len(outside := np.flatnonzero(concepts >= ontology.wordnet_size)):
        starts, ends = parents.offsets[concepts[outside]], parents.offsets[concepts[outside] + 1]
        concepts[outside] = np.where(starts < ends, parents.values.take(starts, mode="clip"), 0)
    return concepts
