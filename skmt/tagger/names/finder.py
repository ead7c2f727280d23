"""Finds every name and its kind with a small network. A language gets a model of its own as `names-CODE.npz`."""

from functools import cache

import numpy as np

from ontology.arrays.hashing import extend, word_hashes
from ontology.arrays.segments import groups_of, one_of, shifted, sums_of
from ontology.arrays.types import Floats, Integers, Mask, TokenIds
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH
from skmt.tagger.matches import Matches
from skmt.tagger.models import MODELS, load_model
from skmt.tagger.names.inputs import document_inputs, token_inputs
from skmt.tagger.names.lists import COMMON_NOUN, IN_FAMOUS_NAME, phrase_codes, uses_by_sort
from skmt.tagger.names.network import NO_NAME, STARTS, NameNetwork
from skmt.tagger.text.batch import Names
from skmt.tagger.text.contexts import Contexts
from skmt.tagger.text.languages import Languages
from skmt.tagger.text.sentences import HYPHEN
from skmt.tagger.text.spelling import CAPITALISED, CAPITALS, COMPANY, FUNCTION, LOWER, NUMBER, POSSESSIVE, WORD
from skmt.tagger.text.usage import GROUP, OTHER, PERSON, WELL_KNOWN
from skmt.tagger.text.words import Words

_THE, *_AND = word_hashes(["the", "and", "&"])
_AGREEMENT = 0.6
SURE_OF_KIND, _SURE_OF_NAME = 0.7, 0.9
"""What the English model needs in another language."""
_LEGAL_FORM = 4
"""Log odds."""


@cache
def modelled_languages() -> frozenset[str]:
    """The names of any other are found by the English model."""
    return frozenset(file.stem.removeprefix("names-") for file in MODELS.glob("names-*.npz"))


class LearnedNameFinder:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self.networks: dict[str, NameNetwork] = {}
        """By language, each loaded when it is first needed."""

    def find(self, words: Words, languages: Languages, contexts: Contexts, phrases: Matches) -> Names:
        codes, topics = phrase_codes(phrases, len(words.numbers), self._ontology), document_inputs(words, contexts)
        own_model = np.array([code in modelled_languages() for code in languages.codes], bool)
        models, native = np.where(own_model, languages.codes, ENGLISH), own_model | languages.english
        judged, scores = [], []
        for language in sorted(set(models.tolist())):
            inputs = token_inputs(words, codes, models == language, languages.english)
            judged.append(inputs.judged)
            scores.append(self._network(language).scores(inputs, words, topics))
        order = np.argsort(tokens := np.concatenate(judged), kind="stable")
        odds = np.concatenate(scores).take(order, axis=0)
        if not native.all():
            _favour_firms(tokens[order], odds, ~native, words)
        firsts, ends, shares = _decoded(tokens[order], odds, words)
        kept = native[words.documents[firsts]] | _plain_in_any_language(firsts, ends, shares, codes, words)
        # In most languages, a capital inside a sentence means what it does in English.
        is_sure = (shares.max(axis=1) > SURE_OF_KIND) | (shares.sum(axis=1) > _SURE_OF_NAME)
        kept |= ~words.opening[ends - 1] & ~words.headline[firsts] & is_sure
        kept &= ~_everyday_words(firsts, ends, shares, words, self._ontology)
        firsts, ends = _without_articles(firsts[kept], ends[kept], shares[kept], words), ends[kept]
        firsts, ends, shares = _whole_firms(firsts, ends, shares[kept], words)
        return _names(firsts, ends, _agreed(firsts, ends, shares, words), words)

    def _network(self, language: str) -> NameNetwork:
        if language not in self.networks:
            self.networks[language] = NameNetwork(load_model(f"names-{language}"), self._ontology)
        return self.networks[language]


def _favour_firms(tokens: TokenIds, scores: Floats, abroad: Mask, words: Words) -> None:
    """The English model cannot read the words around "Dupont SA", but the legal form speaks for itself."""
    capital = (words.cases[tokens] != LOWER) & (words.kinds[tokens] & WORD > 0) & ~words.headline[tokens]
    forms = capital & (words.kinds[tokens] & COMPANY > 0) & words.continues[tokens] & abroad[words.documents[tokens]]
    forms &= shifted(capital, 1) & (tokens == shifted(tokens, 1, -2) + 1)
    scores[forms | shifted(forms, -1), GROUP] += _LEGAL_FORM
    scores[forms, STARTS] -= _LEGAL_FORM


def _decoded(tokens: TokenIds, scores: Floats, words: Words) -> tuple[TokenIds, TokenIds, Floats]:
    """Each name's first token and end, and the probabilities of its kinds, which are the mean of its tokens'."""
    powers = np.exp(scores[:, :STARTS].T.clip(-40, 40), order="C")
    shares = powers / powers.sum(axis=0)  # (5, tokens)
    inside = shares[NO_NAME] < 0.5
    joined = (tokens == shifted(tokens, 1, -2) + 1) & words.continues[tokens] & (scores[:, STARTS] < 0)
    # A name neither starts nor ends with punctuation or a small word, though "McDonald's" does so end.
    kinds = words.kinds[tokens]
    small = (kinds & (WORD | NUMBER) == 0) | (kinds & FUNCTION > 0) & (words.cases[tokens] == LOWER)
    for _ in range(2):
        held = joined & inside & shifted(inside, 1)
        inside &= ~small | held & (shifted(held, -1) | (kinds & POSSESSIVE > 0))
    joined &= inside & shifted(inside, 1)
    rows, starts = np.flatnonzero(inside), inside & ~joined
    owners = starts.cumsum()[rows] - 1
    firsts, ends = tokens[starts], tokens[inside & ~shifted(joined, -1)] + 1
    sums = np.column_stack([np.bincount(owners, each[rows], len(firsts)) for each in shares[:NO_NAME]])
    return firsts, ends, sums / (ends - firsts)[:, None]


def _without_articles(firsts: TokenIds, ends: TokenIds, shares: Floats, words: Words) -> TokenIds:
    """The gold sets disagree on "The Bank of England". "The Hague" and the titles of works keep their article."""
    articles: Mask = (words.hashes(firsts) == _THE) & (ends - firsts > 2) & (shares.argmax(axis=1) != OTHER)
    return firsts + articles


def _whole_firms(firsts: TokenIds, ends: TokenIds, shares: Floats, words: Words) -> tuple[TokenIds, TokenIds, Floats]:
    """Join "Kaiser Aluminum" and "Chemical Corp", or the partners of "Pope and Talbot Inc", which the network parts."""
    has_form, kinds = words.kinds[ends - 1] & COMPANY > 0, shares.argmax(axis=1)
    is_next = (firsts == shifted(ends, 1, -2) + 1) & one_of(words.hashes(firsts - 1), _AND) & words.continues[firsts]
    is_ordinary = words.usage.lower[firsts] > words.usage.capital[firsts]
    is_plain = (words.kinds[firsts] & COMPANY > 0) | is_ordinary & shifted(kinds == GROUP, 1)
    is_partner = shifted(ends - firsts == 1, 1) & (shifted(kinds == PERSON, 1) | (ends - firsts == 2))
    # A group's name goes on into a name that touches it, as in "Southern California Edison".
    is_open = (kinds == GROUP) & ~has_form & (ends - firsts > 1) & (words.cases[ends - 1] == CAPITALISED)
    touches = shifted(is_open, 1) & (firsts == shifted(ends, 1, -1)) & words.continues[firsts] & ~words.headline[firsts]
    touches &= (ends - firsts == 1) & (words.cases[firsts] == CAPITALISED) & one_of(kinds, (PERSON, GROUP))
    touches &= words.gaps[firsts] != HYPHEN
    shares[touches] = shares[shifted(touches, -1)]
    is_rest = ~shifted(has_form, 1) & (is_next & has_form & (is_plain | is_partner) | touches)
    is_last = ~shifted(is_rest, -1)
    return firsts[~is_rest], ends[is_last], shares[is_last]


def _agreed(firsts: TokenIds, ends: TokenIds, shares: Floats, words: Words) -> Floats:
    """A name mostly keeps its kind throughout a document, so its other places have a say."""
    _, same = groups_of(extend(extend(words.keys[firsts], words.hashes(ends - 1)), ends - firsts))
    means = np.column_stack([sums_of(each, same) for each in shares.T]) / np.bincount(same)[:, None]
    agreed: Floats = shares + _AGREEMENT * (means[same] - shares)
    return agreed


def _everyday_words(firsts: TokenIds, ends: TokenIds, shares: Floats, words: Words, ontology: Ontology) -> Mask:
    """In lower case, "turkey" and "apple" are what the dictionary says, though "john" may be a person."""
    marks: Mask = (ends - firsts == 1) & (words.cases[firsts] == LOWER) & (shares[:, PERSON] < 0.5)
    marks[marks] = uses_by_sort(ontology.lexicon.lookup(words.hashes(firsts[marks])), ontology)[:, COMMON_NOUN] > 0
    return marks


def _plain_in_any_language(firsts: TokenIds, ends: TokenIds, shares: Floats, codes: Integers, words: Words) -> Mask:
    """The English model takes a strange word with a capital for a name."""
    capital, lower = words.usage.capital[firsts], words.usage.lower[firsts]
    famous = (capital > 4 * WELL_KNOWN) & (capital > 10 * lower) & (words.lengths[firsts] > 3)
    full_name = words.usage.given[firsts] & (shares[:, PERSON] > 0.5)
    return np.where(ends - firsts == 1, famous, full_name | IN_FAMOUS_NAME[codes[firsts]])


def _names(firsts: TokenIds, ends: TokenIds, shares: Floats, words: Words) -> Names:
    steps = np.zeros(len(words.numbers) + 1, np.int8)
    steps[firsts] = 1
    steps[ends] -= 1
    inside = steps.cumsum(dtype=np.int8).view(bool)
    joined = inside.copy()
    joined[firsts] = False
    capital = (words.kinds & WORD > 0) & ((words.cases == CAPITALISED) | (words.cases == CAPITALS))
    unsure = capital & (words.headline | (words.opening & (words.cases == CAPITALISED)))
    sure = capital & ~unsure & ((words.kinds & FUNCTION == 0) | (words.lengths > 1))
    return Names(firsts, ends, shares.argmax(axis=1), shares, inside[:-1], joined, sure | inside[:-1] & capital, unsure)
