"""Which concepts are unfit to be tags: the empty, the doubtful and the redundant. All of them stay searchable."""

from functools import lru_cache

import numpy as np

from ontology.arrays.hashing import extend, phrase_hash, word_hash
from ontology.arrays.segments import distinct, groups_of, shifted
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Mask
from ontology.store.ontology import Ontology
from ontology.text.tokens import name_words
from skmt.tagger.keyphrases.noun_phrases import headline_verbs
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.matches import Mentions
from skmt.tagger.text.parts_of_speech import ADJ
from skmt.tagger.text.plain_words import EMPTY_NOUNS, FILLERS, MEASURES
from skmt.tagger.text.sentences import HYPHEN, PARAGRAPH
from skmt.tagger.text.spelling import CAPITALISED, CAPITALS
from skmt.tagger.text.traits import ASIDE, EMPTY, FILLER, GERUND, MEASURE
from skmt.tagger.text.words import Words

_ATTRIBUTE, _COMMUNICATION, _PERSON, _QUANTITY, _TIME = 7, 10, 18, 23, 28
_OF_NATIONS = np.isin(np.arange(256), (_COMMUNICATION, _PERSON))
_FILTERED = np.isin(np.arange(256), (_ATTRIBUTE, _QUANTITY, _TIME))
"""By WordNet's lexicographer file (Kalender 3.2.4)."""
_SURE_OF_OTHER_WORD = 0.7
"""A wrong sense of "suit" is a blemish, but "hankering" on a story about the yen is absurd."""
_SHORTEST = 3
"""A shorter word is mostly an abbreviation or a variable: "id", "ge"."""
_EMPTY_LABELS = EMPTY_NOUNS | MEASURES | FILLERS


def of_filtered_kind(concepts: ConceptNumbers, ontology: Ontology) -> Mask:
    """Attributes, quantities and times, unless they have a name of their own, as the Middle Ages do."""
    return _FILTERED[ontology.category[concepts]] & ~ontology.named[concepts]


def speak_for_themselves(salience: Salience, mentions: Mentions, ontology: Ontology) -> Mask:
    """Mark the mentions that can make their concept a tag: names, compounds, and whole, telling, ordinary words."""
    words, names, tokens = salience.words, salience.names, mentions.matches.firsts
    plain = salience.roles & (EMPTY | MEASURE | FILLER | ASIDE) > 0
    plain[headline_verbs(salience)] = True
    # A "fly-half" is no fly.
    plain |= (words.gaps == HYPHEN) | (shifted(words.gaps, -1) == HYPHEN)
    plain |= (words.lengths < _SHORTEST) & (words.cases != CAPITALS)
    # The Vantage is a car and Brother makes sewing machines, but the Internet is the internet.
    plain |= names.proper & (words.usage.lower > words.usage.capital / 2)
    # A "standing desk" is not about standing, nor are "French farmers" about the language.
    modifier = (words.pos == ADJ) | shifted(_continues(words), -1)
    plain |= modifier & (salience.roles & GERUND > 0)
    adjective = modifier & (words.cases == CAPITALISED)
    national = adjective[tokens] & names.proper[tokens] & _OF_NATIONS[ontology.category[mentions.concepts]]
    ordinary = ~plain[tokens] & ~national & ~salience.seldom_nouns(tokens)
    marks: Mask = ordinary | (mentions.matches.ends - tokens > 1) | ontology.named[mentions.concepts]
    return marks & ~salience.letterhead[tokens]


def _continues(words: Words) -> Mask:
    """Mark the tokens that could go on with a noun phrase."""
    marks: Mask = (words.nouns | (words.pos == ADJ)) & (words.gaps < PARAGRAPH)
    return marks


class _Labels:
    """What the filter needs to know of concepts' labels, read when a concept first comes close to being a tag."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._read = ontology, np.zeros(len(ontology), bool)
        self.empty = np.zeros(len(ontology), bool)
        self.phrases = np.zeros(len(ontology), np.int32)
        """The label's number in the lexicon."""
        self.hashes = np.zeros((len(ontology), 2), np.uint64)
        """Of the whole label, and of the word that it is a kind of: "election" for "general election"."""

    def read(self, concepts: ConceptNumbers) -> None:
        new = distinct(concepts[~self._read[concepts]])
        labels, hashes = self._ontology.labels(new), list[int]()
        for label, named in zip(labels, self._ontology.named[new].tolist(), strict=True):
            words = name_words(label) or [label]
            whole = phrase_hash(words)
            kind_of_last = len(words) > 1 and not named and label[-len(words[-1]) :].islower()
            hashes += whole, word_hash(words[-1]) if kind_of_last else whole
        self.hashes[new] = np.array(hashes, np.uint64).reshape(-1, 2)
        self.empty[new] = [label in _EMPTY_LABELS for label in labels]
        self.phrases[new] = self._ontology.lexicon.lookup(self.hashes[new, 0])
        self._read[new] = True


_labels_of = lru_cache(2)(_Labels)


def worth_showing(
    documents: Integers, concepts: ConceptNumbers, phrases: Integers, certainty: Floats, ontology: Ontology
) -> Mask:
    """Of each document's concepts, best first, mark those whose label adds something to the better ones'.

    `phrases` is how the text calls each concept, and `certainty` the probability of its surest mention.
    """
    labels = _labels_of(ontology)
    labels.read(concepts)
    places = np.arange(len(concepts))
    wholes, heads = extend(documents, labels.hashes[concepts].T)
    # Each label is filed under itself and its head, so "election" finds an earlier "general election" or "election".
    examples, groups = groups_of(np.column_stack([wholes, heads]).ravel())
    new_label = examples[groups[::2]] // 2 == places
    examples, groups = groups_of(documents << 32 | phrases)
    sure = (certainty >= _SURE_OF_OTHER_WORD) | (labels.phrases[concepts] == phrases)
    worth: Mask = new_label & (examples[groups] == places) & sure & ~labels.empty[concepts]
    return worth
