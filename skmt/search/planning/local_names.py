"""Concepts by their names in the collection's other languages: Vogel, oiseau."""

from collections.abc import Iterator
from itertools import islice

from ontology.languages.bundle import Bundle, bundled_languages, load_bundle, plain
from ontology.text.language import ENGLISH, UNDETERMINED
from skmt.search.view import View

_SHORTEST_PREFIX, _MOST_COMPLETIONS = 3, 200
_HEAD_LENGTHS = range(4, 24)


def is_mostly_foreign(view: View) -> bool:
    return next((code for code in view.index.labels("lang") if code != UNDETERMINED), ENGLISH) != ENGLISH


def local_senses(view: View, name: str) -> list[int]:
    """Those of the collection's commonest language first."""
    return list(dict.fromkeys(sense for bundle in _bundles(view) for sense in bundle.senses_of(name)))


def is_local_word(view: View, word: str) -> bool:
    """Or a compound that ends in a noun."""
    endings = [plain(word)[-length:] for length in _HEAD_LENGTHS]
    return any(
        bundle.senses_of(word)
        or plain(word) in bundle.other_words
        or (bundle.grammar.links and not bundle.forms.keys().isdisjoint(endings))
        for bundle in _bundles(view)
    )


def local_completions(view: View, prefix: str) -> dict[int, str]:
    """The concepts that have a name that starts so, each with that name, the likeliest first."""
    found: dict[int, str] = {}
    for bundle in _bundles(view) if len(prefix) >= _SHORTEST_PREFIX else ():
        for name, concept in islice(bundle.completions(prefix), _MOST_COMPLETIONS):
            found.setdefault(concept, name)
    return found


def _bundles(view: View) -> Iterator[Bundle]:
    return (load_bundle(code) for code in view.index.labels("lang") if code in bundled_languages())
