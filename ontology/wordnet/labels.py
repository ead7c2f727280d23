"""Decides what people see of a synset: whether it is a slur, which of its names may be shown, and its label."""

import re
from collections.abc import Sequence

from ontology.text.tokens import name_words
from ontology.wordnet.database import Synset
from ontology.wordnet.patch import Patch

USAGE = ";u"
"""The pointer to a usage domain."""

_SLUR_USAGES = {"wn:ethnic_slur.n.01", "wn:disparagement.n.01", "wn:obscenity.n.02"}
_SLUR_GLOSS = re.compile(r"ethnic slur|\boffensive (term|name|slang)|(disparaging|derogatory) (term|name)")
_EXAMPLES = re.compile(r'[;:] +(?:e\.g\.,? )?".*')
_TITLE = re.compile(r"(President|Sir|Dame|Dr\.|Mr\.|Mrs\.|General|Admiral|Captain|Baron|Lord|Lady|Count|Chief) ")
_LANDFORM = re.compile(r"^(Mount|Lake) | (River|Sea|Ocean|Desert|Mountains)$")
_PEOPLE = 18
"""The lexicographer file."""


def showable_names(synset: Synset, synsets: Sequence[Synset], patch: Patch) -> list[str]:
    """The names that are no slurs, the label first. A slur sense has none."""
    # A usage pointer starts from the whole synset, 0, or from one of its lemmas.
    marked = {
        each.lemma for each in synset.pointers if each.symbol == USAGE and synsets[each.target].id in _SLUR_USAGES
    }
    if synset.id in patch.harmless:
        marked = set()
    elif 0 in marked or synset.id in patch.offensive or _SLUR_GLOSS.search(synset.gloss):
        return []
    left_out = (*patch.hidden.get(synset.id, ()), *patch.dropped.get(synset.id, ()))
    names = [
        lemma.text
        for place, lemma in enumerate(synset.lemmas, 1)
        if place not in marked
        and lemma.text not in left_out
        and not patch.slurs.are_in(name_words(lemma.text), named=False)
    ]
    if not names:
        return []
    label = patch.labels.get(synset.id) or (_full_name(names, synset.category) if is_instance(synset) else names[0])
    return list(dict.fromkeys([label, *names, *patch.names.get(synset.id, ())]))


def is_instance(synset: Synset) -> bool:
    return any(pointer.symbol == "@i" for pointer in synset.pointers)


def definition(synset: Synset) -> str:
    """The gloss without its examples, some of which are crude."""
    return _EXAMPLES.sub("", synset.gloss).rstrip("; ")


def _full_name(names: Sequence[str], category: int) -> str:
    """WordNet lists the short name first: Einstein before Albert Einstein, Red before Red River."""
    short = names[0]
    if category != _PEOPLE:
        return next((name for name in names if name != short and _LANDFORM.sub("", name) == short), short)
    if " " in short and not short[0].islower():
        return short
    return next((name for name in names if f" {short} " in f"{name} " and not _TITLE.match(name)), short)
