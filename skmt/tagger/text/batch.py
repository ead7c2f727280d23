"""All that is known of a batch of texts before any meaning is chosen."""

from dataclasses import dataclass

from ontology.arrays.types import Floats, Integers, Mask, TokenIds
from skmt.tagger.matches import Matches
from skmt.tagger.text.contexts import Contexts
from skmt.tagger.text.languages import Languages
from skmt.tagger.text.words import Words


@dataclass(frozen=True, slots=True, eq=False)
class Names:
    """Where a name finder sees names, known to the ontology or not."""

    firsts: TokenIds
    ends: TokenIds
    kinds: Integers
    """These have the shape (names,): the first token, the one after the last, and an index into `NAME_KINDS`."""
    shares: Floats
    """Shape (names, 4): the probability of each kind. What they leave over is that of its being no name."""
    inside: Mask
    """Shape (tokens,), like the rest. The token is part of a name."""
    joined: Mask
    """It is part of the same name as the token before it. One longer, so that a match's end may index it."""
    proper: Mask
    """It has a capital on purpose: as a name has, or "Monday" and "the President"."""
    unsure: Mask
    """It has a capital, but any word would have one there."""


@dataclass(frozen=True, slots=True, eq=False)
class ParsedBatch:
    words: Words
    languages: Languages
    names: Names
    contexts: Contexts
    phrases: Matches
    """All that the lexicon knows, overlapping or not."""
    function_words: Floats
    """Shape (tokens,), like the next: their share in the token's sentence."""
    letterhead: Mask
    """Whether it only says who wrote to whom."""


def name_follows(tokens: TokenIds, words: Words, names: Names) -> Mask:
    after, inside = words.beside(tokens, tokens + 1)[1]
    return inside & names.proper[after]
