"""Which concepts are unfit to be tags: the empty, the doubtful and the redundant. All of them stay searchable."""

import numpy as np

from ontology.arrays.hashing import extend
from ontology.arrays.segments import groups_of, shifted
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Mask
from ontology.store.ontology import Ontology
from skmt.tagger.keyphrases.noun_phrases import headline_verbs
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.matches import Mentions
from skmt.tagger.text.labels import label_facts
from skmt.tagger.text.parts_of_speech import ADJ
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


def worth_showing(
    documents: Integers, concepts: ConceptNumbers, phrases: Integers, certainty: Floats, ontology: Ontology
) -> Mask:
    """Of each document's concepts, best first, mark those whose label adds something to the better ones'.

    `phrases` is how the text calls each concept, and `certainty` the probability of its surest mention.
    """
    labels, places = label_facts(concepts, ontology), np.arange(len(concepts))
    wholes = extend(documents, labels["whole"])
    heads = np.where(labels["is_kind_of_last"], extend(documents, labels["last"]), wholes)
    # Each label is filed under itself and its head, so "election" finds an earlier "general election" or "election".
    examples, groups = groups_of(np.column_stack([wholes, heads]).ravel())
    new_label = examples[groups[::2]] // 2 == places
    examples, groups = groups_of(documents << 32 | phrases)
    sure = (certainty >= _SURE_OF_OTHER_WORD) | (labels["phrase"] == phrases)
    worth: Mask = new_label & (examples[groups] == places) & sure & ~labels["is_empty"]
    return worth
