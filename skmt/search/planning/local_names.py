"""Concepts by their names in the collection's other languages: Vogel, oiseau."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from ontology.languages.bundle import Bundle, bundled_languages, load_bundle, plain
from ontology.store.overlay import Overlay
from ontology.text.language import ENGLISH, UNDETERMINED
from ontology.text.tokens import name_words
from skmt.search.view import View

_SHORTEST_PREFIX, _MOST_COMPLETIONS = 3, 200
_HEAD_LENGTHS = range(4, 24)


def is_mostly_foreign(view: View) -> bool:
    return next((code for code in view.index.labels("lang") if code != UNDETERMINED), ENGLISH) != ENGLISH


def local_senses(view: View, name: str) -> list[int]:
    """Those of the collection's commonest language first."""
    return list(dict.fromkeys(sense for bundle in _bundles(view) for sense in bundle.senses_of(name)))


def stated_senses(view: View, name: str) -> list[int]:
    """The concepts to which a vocabulary gives this name in a language of the collection."""
    return [concept for _, _, concept in _stated_from(view, name, whole=True)]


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
    if len(prefix) < _SHORTEST_PREFIX:
        return {}
    found = {concept: name for _, name, concept in _stated_from(view, prefix, whole=False)}
    for bundle in _bundles(view):
        for name, concept in islice(bundle.completions(prefix), _MOST_COMPLETIONS):
            found.setdefault(concept, name)
    return found


def _bundles(view: View) -> Iterator[Bundle]:
    return (load_bundle(code) for code in view.index.labels("lang") if code in bundled_languages())


def _stated_from(view: View, typed: str, *, whole: bool) -> Iterator[tuple[str, str, int]]:
    if not isinstance(ontology := view.ontology, Overlay):
        return
    start = " ".join(name_words(typed))
    for language in (code for code in view.index.labels("lang") if code != ENGLISH):
        names = _stated(ontology, language)
        following = names[(first := bisect_left(names, (start,))) : first + _MOST_COMPLETIONS]
        yield from takewhile(lambda each: each[0] == start if whole else each[0].startswith(start), following)


@lru_cache(8)
def _stated(ontology: Overlay, language: str) -> list[tuple[str, str, int]]:
    """Each name as it is compared and as it is written, with its concept."""
    stated = ontology.wordings(language)
    return sorted((" ".join(name_words(text)), text, int(ontology.numbers[own])) for own, text, _ in stated)
