"""How each word is usually written and what it says of a name beside it, as counted by `training.tagger.word_usage`."""

from functools import cache

import numpy as np
from msgspec import Struct

from ontology.arrays.tables import HashIndex
from ontology.arrays.types import ConceptNumbers, Floats, Hashes, Integers, Mask, TokenIds
from ontology.store.lexicon import Lexicon
from ontology.store.ontology import Ontology
from skmt.tagger.models import hash_index, load_model
from skmt.tagger.text.word_cache import WordCache

WELL_KNOWN = 15
"""A name that this many articles use needs less support from the text."""
NO_ORDINARY_WORD = 25
"""How many times more often such a word has a capital than not."""

REALMS = 5
OTHER, PERSON, PLACE, GROUP, WORK = range(REALMS)
"""The broad kinds of thing that have names. A work is a book, film, song, program or language."""

_REALM_OF_CATEGORY = np.full(256, OTHER, np.int8)
_REALM_OF_CATEGORY[[18, 15, 17, 14, 10]] = PERSON, PLACE, PLACE, GROUP, WORK


def realms_of(concepts: ConceptNumbers, ontology: Ontology) -> Integers:
    return _REALM_OF_CATEGORY[ontology.category[concepts]]


def well_known(senses: Integers, lexicon: Lexicon) -> Mask:
    return np.maximum(lexicon.anchors[senses], lexicon.counts[senses]) >= WELL_KNOWN


class Usage(Struct, frozen=True, eq=False):
    """Every array has the shape (tokens,)."""

    lower: Floats
    capital: Floats
    """In how many of about 100,000 articles the word stands inside a sentence in lower case, and with a capital."""
    given: Mask
    """Whether it is mostly a given name when it starts a longer name."""
    adjective: Mask
    """Whether it is an adjective far more often than a noun."""
    cue_rows: Integers

    def cues(self, tokens: TokenIds, side: int, realms: Integers | int) -> Floats:
        """The log of how much likelier each realm is for a name with this token before it (0) or after it (1)."""
        ratios: Floats = load_model("word-usage")["cues"][self.cue_rows[tokens], side, realms].astype(np.float32)
        return ratios


def documents_with(hashes: Hashes) -> Integers:
    """In how many articles each word stands, in either case."""
    counts: Integers = documents_by_case(hashes).sum(axis=1)
    return counts


def documents_by_case(hashes: Hashes) -> Integers:
    """Shape (words, 2): in lower case, and with a capital."""
    counts: Integers = load_model("word-usage")["counts"][_index().find(hashes)]
    return counts


@cache
def _index() -> HashIndex:
    return hash_index(load_model("word-usage")["words"])


def usage_of(numbers: Integers, known: WordCache) -> Usage:
    tables = load_model("word-usage")
    rows = known.looked_up(_index().find).take(numbers).astype(np.int64)
    lower, capital = tables["counts"].take(rows, axis=0).T.astype(np.float32, order="C")
    return Usage(lower, capital, tables["given"][rows], tables["adjective"][rows], tables["cue_rows"][rows])
