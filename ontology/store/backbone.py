"""Fills a draft with WordNet's nouns, patched. As a program, it prints their vectors."""

import gc
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from ontology.arrays.tables import Tables
from ontology.store.concept import Origin
from ontology.store.draft import Draft, owners_of
from ontology.store.vectors import Steps, text_steps, vector_tables
from ontology.text.tokens import name_words
from ontology.text.vectors import DIMENSIONS
from ontology.wordnet.database import Lemma, Synset, read_irregular_plurals, read_synsets
from ontology.wordnet.labels import USAGE, definition, is_instance, showable_names
from ontology.wordnet.patch import Patch, read_patch

SOURCE, PATCH_SOURCE = "WordNet", "WordNet patch"

_RELATIONS = {"holonyms": ("#m", "#p", "#s"), "domains": (";c",)}
_SYMBOLS = frozenset({"@", "@i", USAGE, *chain(*_RELATIONS.values())})
_FROM_PATCH = Lemma("", rank=99, count=0)
"""Puts a name from the patch after WordNet's own senses of it, and before those of the layers."""
_AT_ONCE = 15_000
_WELL_KNOWN = 1000
"""The tag count at which a concept's popularity is 1."""


def wordnet_draft(advance: Callable[[int], object]) -> Draft:
    draft, synsets, patch = Draft(None, Origin.WORDNET), read_synsets(_SYMBOLS), read_patch()
    for start in range(0, len(synsets), _AT_ONCE):
        _add(draft, block := synsets[start : start + _AT_ONCE], synsets, patch)
        advance(len(block))
    return draft


def wordnet_vectors() -> Tables:
    """From a process of their own, since they take as long as the draft. If that fails, this one meets the cause."""
    done = subprocess.run([sys.executable, "-P", "-m", __name__], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return vector_tables(_steps() if done.returncode else np.frombuffer(done.stdout, np.int8).reshape(-1, DIMENSIONS))


def irregular_plurals() -> dict[str, list[str]]:
    return {
        " ".join(name_words(plural)): [" ".join(name_words(singular)) for singular in singulars]
        for plural, singulars in read_irregular_plurals().items()
    }


def _steps() -> Steps:
    synsets, patch = read_synsets(_SYMBOLS), read_patch()
    texts = [" ".join([*dict.fromkeys([each.lemmas[0].text, *_lemmas(each, patch)]), each.gloss]) for each in synsets]
    del synsets
    return np.concatenate([text_steps(texts[start : start + _AT_ONCE]) for start in range(0, len(texts), _AT_ONCE)])


def _add(draft: Draft, block: Sequence[Synset], synsets: Sequence[Synset], patch: Patch) -> None:
    concepts, shown = np.arange(len(block)) + len(draft), [showable_names(each, synsets, patch) for each in block]
    names = (
        (concept, text, lemma.rank, lemma.count, text not in fit)
        for concept, synset, fit in zip(concepts.tolist(), block, shown, strict=True)
        for lemmas in [_lemmas(synset, patch)]
        for text in dict.fromkeys([*fit, *lemmas])
        for lemma in [lemmas.get(text, _FROM_PATCH)]
    )
    owners, texts, ranks, counts, hidden = zip(*names, strict=True)
    draft.add_names(owners, texts, rank=ranks, count=counts, hidden=hidden)
    uses = [sum([lemma.count for lemma in each.lemmas]) for each in block]
    draft.add_concepts(
        [each.id for each in block],
        [fit[0] if fit else None for fit in shown],
        list(map(definition, block)),
        named=list(map(is_instance, block)),
        category=[each.category for each in block],
        stigmatising=[each.id in patch.stigmatising for each in block],
        popularity=np.minimum(1, np.log1p(uses) / np.log1p(_WELL_KNOWN)),
    )
    draft.add_keys(concepts, [f"wn30:{each.offset:08}-n" for each in block])
    draft.add_parents(concepts, [list(_parents(each, synsets, patch).items()) for each in block])
    for name, symbols in _RELATIONS.items():
        targets = [[synsets[to.target].id for to in each.pointers if to.symbol in symbols] for each in block]
        draft.links[name].add(owners_of(targets, concepts), chain.from_iterable(targets))


def _lemmas(synset: Synset, patch: Patch) -> dict[str, Lemma]:
    dropped = patch.dropped.get(synset.id, ())
    return {lemma.text: lemma for lemma in synset.lemmas if lemma.text not in dropped}


def _parents(synset: Synset, synsets: Sequence[Synset], patch: Patch) -> dict[str, str]:
    """Each parent's id and source, the shown one first."""
    if synset.id in patch.widened:
        return {patch.widened[synset.id]: PATCH_SOURCE}
    hypernyms = _hypernyms(synset, synsets)
    parents = {each.id: SOURCE for each in hypernyms if each.id not in patch.cuts.get(synset.id, ())}
    if synset.id in patch.moved:
        parents = dict.fromkeys(patch.moved[synset.id], PATCH_SOURCE)
    kept = [above.id for each in hypernyms if each.id in patch.widened for above in _hypernyms(each, synsets)]
    for parent in (*patch.links.get(synset.id, ()), *kept):
        parents.setdefault(parent, PATCH_SOURCE)
    if shown := patch.shown.get(synset.id) or next(filter(patch.foremost.__contains__, parents), None):
        return {shown: parents[shown]} | parents
    return parents


def _hypernyms(synset: Synset, synsets: Sequence[Synset]) -> list[Synset]:
    return [synsets[pointer.target] for pointer in synset.pointers if pointer.symbol[0] == "@"]


if __name__ == "__main__":
    gc.disable()
    sys.stdout.buffer.write(_steps().data)
