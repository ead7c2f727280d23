"""Senses for the compounds that English makes of the same parts: Zahlentheorie is number theory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from ontology.languages.bundle import Bundle, plain
from ontology.languages.compounds import parts_of
from training.languages.english_words import EnglishWords

_FORMS = ("{0} {1}", "{0}{1}", "{0}s {1}", "{0}-{1}", "{1} of {0}")
_MOST_WORDS = 5
_LEAST_CHANCE, _SURE = 0.04, 0.3
"""That both parts have these translations."""
_TRUST = 0.8


def loan_translations(
    lemmas: Iterable[str], bundle: Bundle, english: EnglishWords
) -> Iterator[tuple[str, list[tuple[int, float]]]]:
    """Those of the lemmas that have one, each with its senses. A millstone is no albatross, which is no stone."""

    @cache
    def translations(entry: int) -> list[tuple[str, float]]:
        found = Counter[str]()
        for concept, prior in zip(bundle.senses[entry], bundle.priors[bundle.senses.span(entry)], strict=True):
            wordings = english.wordings[[concept]]
            shares = prior * wordings.data / wordings.data.max()
            found.update({english.words[place]: share for place, share in zip(wordings.indices, shares, strict=True)})
        return found.most_common(_MOST_WORDS)

    for lemma in lemmas:
        parts = parts_of(word := plain(lemma), bundle)
        # A verb's stem is not among the parts.
        if len(parts) != 2 or not word.startswith(plain(bundle.lemmas[parts[0]])[:3]):
            continue
        rows = {
            english.places[phrase]: share * other_share
            for (one, share), (other, other_share) in product(*map(translations, parts))
            for form in _FORMS
            if (phrase := form.format(one, other)) in english.places
        }
        if rows and rows[best := max(rows, key=rows.__getitem__)] >= _LEAST_CHANCE:
            senses, heads = english.senses[[best]], set(bundle.senses[parts[1]].tolist())
            is_plain = senses.nnz == 1 and " " in english.words[best] and rows[best] >= _SURE
            fitting = Counter[int]()
            for concept, share in zip(senses.indices.tolist(), senses.data.tolist(), strict=True):
                if is_plain or not heads.isdisjoint(english.wordnet.ancestors[concept].tolist()):
                    fitting[concept] = share
            if fitting:
                yield lemma, [(concept, _TRUST * share / fitting.total()) for concept, share in fitting.most_common()]
