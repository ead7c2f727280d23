"""Rules out words for concrete things where they name a product or a team, or are a figure of speech.

The sense model cannot: such words have one sense, or one that is far commoner than the rest.
"""

import numpy as np

from ontology.store.hashing import word_hash
from ontology.store.ontology import Ontology
from ontology.store.tables import Array
from skmt.tagger.candidates import Mentions
from skmt.tagger.capitals import Capitals
from skmt.tagger.segments import one_of
from skmt.tagger.sentences import HYPHEN
from skmt.tagger.speech import ADJ, NOUN, PROPN
from skmt.tagger.spelling import CAPITALISED, FUNCTION, LOWER, NUMBER, ROLE, WORD
from skmt.tagger.words import BODY, Words

# By lexicographer file.
_ANIMAL, _ARTIFACT, _NATURAL, _PERSON = 5, 6, 17, 18
_CONCRETE = np.isin(np.arange(256), (_ANIMAL, _ARTIFACT, 13, _NATURAL, _PERSON, 20, 27))

_PREMISES = ("wn:structure.n.01", "wn:facility.n.01", "wn:way.n.06")
"""The artifacts that keep their meaning with a capital: "the Museum", "Smithers Bridge"."""
_WATERS = ("wn:stream.n.01", "wn:sea.n.01", "wn:ocean.n.01")
_PROSE = 50
"""With this many words in lower case, a text could have used a word of its headings plainly."""
_LEAST_HEAD = 0.75
"""The least probability of an animal or artifact after another noun, which often changes it: "spending cap"."""
_THE, _A, _OF = (np.uint64(word_hash(word)) for word in ("the", "a", "of"))
_IN_LIST = np.array([word_hash(word) for word in ("and", "or", ",")], np.uint64)


def literal(mentions: Mentions, words: Words, capitals: Capitals, ontology: Ontology) -> Array:
    """Mark the mentions to keep. Only single words are doubted, and none of the user's vocabulary."""
    matches, lexicon = mentions.matches, ontology.lexicon
    rows = np.flatnonzero(_CONCRETE[ontology.category[mentions.concepts]] & (matches.ends - matches.firsts == 1))
    rows = rows[lexicon.own[lexicon.senses.offsets[matches.phrases[rows]]] == 0]
    concepts, tokens = mentions.concepts[rows], matches.firsts[rows]
    categories, named, cases = ontology.category[concepts], ontology.named[concepts], words.cases[tokens]
    (before, has_before), (after, has_after) = words.beside(tokens, tokens + 1)
    previous = words.vocabulary.hashes.values[words.numbers[before]] * has_before
    following = words.vocabulary.hashes.values[words.numbers[after]] * has_after

    # "Taser" and "Italian" always have their capital, and "Minister" is a title.
    ordinary = ~named & (capitals.usage.lower[tokens] > capitals.usage.capital[tokens] / 3)
    capitalised = ordinary & (cases == CAPITALISED) & (words.kinds[tokens] & ROLE == 0)
    uses = mentions.documents[rows] << 32 | matches.phrases[rows]
    capitalised[capitalised] = ~np.isin(uses[capitalised], uses[cases == LOWER])
    # "Soul Train", "the Sabres" and "Livia Firth", but not "the Smithers River".
    has_article = words.vocabulary.hashes.values[words.numbers[np.maximum(tokens - 2, 0)]] == _THE
    thing = (categories == _ARTIFACT) | (categories == _NATURAL) & ~has_article & (previous != _THE)
    a_name = capitalised & capitals.proper[tokens] & thing
    # Menus and lists of products give every word a capital: "Zoom Fly 4".
    in_prose = np.bincount(words.documents[words.cases == LOWER], minlength=len(words.bodies)) >= _PROSE
    listed = words.headline[tokens] & (words.fields[tokens] == BODY) & in_prose[mentions.documents[rows]]
    # The last word of such a name mostly says what the thing is: "Deluxe Travel Bag".
    a_name |= capitalised & listed & has_before & has_after & (words.kinds[after] & (WORD | NUMBER) > 0)
    wrong = a_name & ~_among(_PREMISES, concepts, a_name & (categories == _ARTIFACT), ontology)

    after_noun = has_before & (words.speech[before] == NOUN) & (words.cases[before] == LOWER)
    changeable = ~named & ((categories == _ANIMAL) | (categories == _ARTIFACT))
    wrong |= changeable & after_noun & (mentions.scores[rows] < _LEAST_HEAD)
    # "Cure-all" and "runner-up" are words of their own.
    wrong |= ~named & has_after & (words.gaps[after] == HYPHEN) & _ends_in_function_word(after, words)

    # A river or sea goes with "the", or describes a noun. Bare, "Hudson" is a person or a firm.
    introduced = (previous == _THE) | one_of(previous, _IN_LIST) | (words.gaps[tokens] == HYPHEN)
    introduced |= has_before & one_of(words.speech[before], (ADJ, NOUN, PROPN))
    describes = has_after & one_of(words.speech[after], (ADJ, NOUN)) & (words.cases[after] == LOWER)
    bare = named & ~introduced & ~describes & has_after & ~words.headline[tokens] & in_prose[mentions.documents[rows]]
    an_amount = ~named & (previous == _A) & (following == _OF)  # "A sea of faces"
    wrong |= _among(_WATERS, concepts, (categories == _NATURAL) & (bare | an_amount), ontology)

    kept = np.ones(len(matches), bool)
    kept[rows[wrong]] = False
    return kept


def _ends_in_function_word(tokens: Array, words: Words) -> Array:
    """Not so in "wheat-for-oil", where the compound goes on."""
    goes_on = words.gaps.take(tokens + 1, mode="clip") == HYPHEN
    marks: Array = (words.kinds[tokens] & FUNCTION > 0) & ~goes_on
    return marks


def _among(classes: tuple[str, ...], concepts: Array, asked: Array, ontology: Ontology) -> Array:
    """Mark those of the asked concepts that are one of the classes, or below one."""
    rows = np.flatnonzero(asked)
    marks = np.zeros(len(concepts), bool)
    if len(rows):
        wanted, (owners, ancestors) = ontology.find_all(classes), ontology.ancestors.gather(concepts[rows])
        marks[rows] = one_of(concepts[rows], wanted)
        marks[rows[owners[one_of(ancestors, wanted)]]] = True
    return marks
