"""Which of a match's senses its letter case and part of speech allow."""

import numpy as np

from ontology.store.ontology import Ontology
from ontology.store.tables import Array
from skmt.tagger.candidates import Candidates
from skmt.tagger.phrases import all_matches, longest_first
from skmt.tagger.speech import NOUN, PROPN
from skmt.tagger.spelling import FUNCTION, LOWER, UNCASED
from skmt.tagger.words import Words


def find_candidates(words: Words, english: Array, ontology: Ontology) -> Candidates:
    lexicon = ontology.lexicon
    matches = all_matches(words, lexicon)
    last = matches.ends - 1
    matches = matches[(words.speech[last] <= max(NOUN, PROPN)) & (words.kinds[matches.firsts] & FUNCTION == 0)]
    candidates = Candidates.of(matches, lexicon)
    cases = words.cases[matches.firsts][candidates.owners]
    common = lexicon.cases[candidates.senses] == LOWER
    in_english = english[words.documents[matches.firsts]][candidates.owners]
    candidates = candidates.keep(np.where(common, in_english, (cases != LOWER) & (cases != UNCASED)))
    chosen = longest_first(candidates.matches, np.zeros(len(candidates.matches), bool), len(words.numbers))
    return candidates.keep(chosen[candidates.owners])
