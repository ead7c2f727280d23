"""Words of another language in English, by their bundle, so that all that is known of English applies to them."""

import numpy as np

from ontology.languages.bundle import Bundle, plain
from ontology.languages.compounds import parts_of
from ontology.social.senses import Senses, meanings_of
from ontology.store.ontology import Ontology
from ontology.text.lemmas import lemma_of
from ontology.text.tokens import tokenize

_LEAST_SHARE, _LONGEST_NAME = 0.2, 100
"""Of the likeliest sense's probability: what another needs in order to lend its label."""


def in_english(text: str, bundle: Bundle, ontology: Ontology) -> tuple[str, Senses] | None:
    """English words for it, and its senses if it is one noun. None if the bundle knows none of its words."""
    if len(text) <= _LONGEST_NAME and (whole := _translated(text, bundle, ontology)):
        return whole
    words = [word for word in tokenize(text) if word.isalpha() and plain(word) not in bundle.stop_words]
    found = {word: _translated(word, bundle, ontology) for word in set(words)}
    if not any(found.values()):
        return None
    return " ".join(each[0] if (each := found[word]) else word for word in words), meanings_of("", ontology)


def _translated(word: str, bundle: Bundle, ontology: Ontology) -> tuple[str, Senses] | None:
    entry, others = bundle.entry(word), bundle.other_words
    is_noun = entry is not None and bundle.sense_counts[entry] > 0
    may_be_other = not is_noun or (bundle.grammar.capitalises_nouns and word.islower())
    if may_be_other and (english := others.get(plain(word)) or others.get(plain(lemma_of(word, bundle.code)))):
        return ", ".join(english), meanings_of(english[0], ontology)
    # The head of a compound gives its senses, and every part its words.
    entries = [entry] if entry is not None and is_noun else parts_of(plain(word), bundle)
    if not (parts := [_senses(each, bundle) for each in entries if bundle.sense_counts[each]]):
        return None
    labels = (label for each in parts for label in ontology.labels(each.concepts[each.weights >= _LEAST_SHARE]))
    return ", ".join(dict.fromkeys(labels)), parts[-1]


def _senses(entry: int, bundle: Bundle) -> Senses:
    priors = bundle.priors[bundle.senses.span(entry)]
    return Senses(np.array(bundle.senses[entry]), priors / priors[0])
