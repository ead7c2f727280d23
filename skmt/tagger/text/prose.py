"""Which tokens are prose, and which only say who wrote to whom: quoted mail headers, addresses and copyright lines."""

import re

import numpy as np

from ontology.arrays.tables import spans
from ontology.arrays.types import Floats, Mask
from skmt.tagger.text.spelling import FUNCTION
from skmt.tagger.text.words import BODY, Words

PROSE = 0.17
"""The share of function words from which a sentence is prose. Headers, code and lists of authors have fewer."""
_HEADER = re.compile(
    r"\n[>#* \t]{0,12}(?:(?:From|To|B?[Cc]c|Sent|Sent by):|-{4,} ?(?:Original Message|Forwarded)|Copyright ).*"
)
_AFTER_AN_AT = re.compile(r"@(?<=\w@)\w.*")
_LONGEST_LINE = 200


def function_word_shares(words: Words) -> Floats:
    """Shape (tokens,): in each one's sentence."""
    shares: Floats = np.bincount(words.sentences, words.kinds & FUNCTION > 0) / np.bincount(words.sentences).clip(1)
    return shares.take(words.sentences)


def in_letterheads(words: Words, shares: Floats) -> Mask:
    """Mark the tokens of such lines, unless they are prose. `shares` is from `function_word_shares`."""
    text = words.text
    lines = [each.span() for each in _HEADER.finditer(text)]
    addressed = ((text.rfind("\n", 0, each.start()) + 1, each.end()) for each in _AFTER_AN_AT.finditer(text))
    lines += [(start, end) for start, end in addressed if end - start <= _LONGEST_LINE]
    firsts, ends = np.searchsorted(words.starts, np.array(lines, np.int64).reshape(-1, 2).T)
    marks = np.zeros(len(shares), bool)
    tokens = spans(firsts, ends - firsts)
    marks[tokens] = (shares[tokens] < PROSE) & (words.fields[tokens] == BODY)
    return marks
