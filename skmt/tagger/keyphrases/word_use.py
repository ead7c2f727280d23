"""What a possible tag's words say by how the rest of its document uses them: in prose, in compounds, in the title."""

import numpy as np

from ontology.arrays.segments import shifted
from ontology.arrays.tables import spans
from ontology.arrays.types import Features, Floats, Integers, Numbers, TokenIds
from ontology.text.vectors import unit_rows
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.text.parts_of_speech import ADJ
from skmt.tagger.text.prose import PROSE
from skmt.tagger.text.traits import BURSTINESS, NOUN_SHARE, RARITY
from skmt.tagger.text.words import BODY, Words

_DIMENSIONS = 64


def use_of_words(salience: Salience, firsts: TokenIds, ends: TokenIds) -> Features:
    """Shape (ranges,). A range is mostly as good as its weakest word."""
    words, lengths = salience.words, ends - firsts
    content = words.content[~salience.letterhead[words.content]]
    tokens, starts = spans(firsts, lengths), np.cumsum(lengths) - lengths
    rows, statistics = salience.rows[tokens], words.cache.statistics.values[words.numbers[tokens]]

    def least(values: Numbers) -> Numbers:
        lowest: Numbers = np.minimum.reduceat(values, starts)
        return lowest

    def uses(marks: Numbers) -> Floats:
        return np.bincount(salience.rows[content], marks[content], len(salience.counts)).astype(float)

    prose = (salience.function_words >= PROSE) & (words.fields == BODY)
    in_prose, goes_on = uses(prose), words.continues[:-1]
    before_noun = shifted(words.nouns & goes_on, -1)
    after_modifier = shifted(words.nouns | (words.pos == ADJ), 1) & goes_on
    modifying = (uses(before_noun) / salience.counts)[salience.rows[ends - 1]]
    modified = (uses(after_modifier) / salience.counts)[salience.rows[firsts]]
    return {
        "uses in prose": np.log1p(least(in_prose[rows])),
        "never in prose": least(in_prose[rows]) == 0,
        "share in prose": least((in_prose / salience.counts)[rows]),
        "function words around": salience.function_words[firsts],
        "before nouns": modifying,
        "after modifiers": modified,
        "a word before nouns": modifying * (lengths == 1),
        "a word after modifiers": modified * (lengths == 1),
        "least share as a noun": least((uses(words.nouns) / salience.counts)[rows]),
        "fewest uses": np.log(least(salience.counts[rows])),
        "least noun": least(statistics[:, NOUN_SHARE]),
        "least rarity": least(statistics[:, RARITY]),
        "most rarity": np.maximum.reduceat(statistics[:, RARITY], starts),
        "least burstiness": least(statistics[:, BURSTINESS]),
        "most burstiness": np.maximum.reduceat(statistics[:, BURSTINESS], starts),
        "burstiness of the first": statistics[starts, BURSTINESS],
        "burstiness of the last": statistics[starts + lengths - 1, BURSTINESS],
        "likeness to the title": _likeness_to_titles(words, tokens, starts),
    }


def _likeness_to_titles(words: Words, tokens: TokenIds, starts: Integers) -> Floats:
    heading = words.content[words.fields[words.content] != BODY]
    openings = np.flatnonzero(np.diff(words.documents[heading], prepend=-1))
    titles = np.zeros((len(words.bodies), _DIMENSIONS), np.float32)
    titles[words.documents[heading[openings]]] = np.add.reduceat(words.vectors(heading, _DIMENSIONS), openings)
    own = unit_rows(np.add.reduceat(words.vectors(tokens, _DIMENSIONS), starts))
    likeness: Floats = np.vecdot(own, unit_rows(titles)[words.documents[tokens[starts]]])
    return likeness
