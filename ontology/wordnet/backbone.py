"""Fills a draft with WordNet's nouns, patched."""

import math
import re
from collections.abc import Iterator, Sequence

from ontology.layers.entry import Entry, Name
from ontology.layers.file import blocks
from ontology.store.draft import Draft
from ontology.store.hashing import word_hash
from ontology.text.tokens import name_words
from ontology.wordnet.database import Synset, read_irregular_plurals, read_synsets
from ontology.wordnet.patch import Patch, read_patch

_RELATIONS = {"#m": "holonyms", "#p": "holonyms", "#s": "holonyms", ";c": "domains"}
_SYMBOLS = frozenset({"@", "@i", ";u", *_RELATIONS})
_SLUR_USAGES = {"wn:ethnic_slur.n.01", "wn:derogation.n.01", "wn:disparagement.n.01", "wn:obscenity.n.02"}
_SLUR_GLOSS = re.compile(r"\b(ethnic slur|offensive (term|name|slang)|(disparaging|derogatory) (term|name))")
_EXAMPLES = re.compile(r'[;:,]?\s+(?:e\.g\.,? )?(?<=[;:] )".*')
_PATCH_RANK = 99
_WELL_KNOWN = 1000
"""The tag count at which a concept's popularity is 1."""


def add_wordnet(draft: Draft) -> Iterator[Sequence[Entry]]:
    """Add the synsets, yielding blocks of the entries from which their vectors are computed."""
    synsets, patch = read_synsets(_SYMBOLS), read_patch()
    return blocks(_add(draft, synset, synsets, patch) for synset in synsets)


def irregular_plurals() -> dict[str, list[str]]:
    return {
        " ".join(name_words(plural)): [" ".join(name_words(singular)) for singular in singulars]
        for plural, singulars in read_irregular_plurals().items()
    }


def _add(draft: Draft, synset: Synset, synsets: Sequence[Synset], patch: Patch) -> Entry:
    hidden = set(patch.hidden.get(synset.id, ()))
    offensive = synset.id in patch.offensive or (
        synset.id not in patch.harmless
        and (
            bool(_SLUR_GLOSS.search(synset.gloss))
            or any(each.symbol == ";u" and synsets[each.target].id in _SLUR_USAGES for each in synset.pointers)
        )
    )
    named = any(pointer.symbol == "@i" for pointer in synset.pointers)
    label = "offensive term" if offensive else patch.labels.get(synset.id) or synset.lemmas[0].text
    concept = draft.add_concept(synset.id, label, _EXAMPLES.sub("", synset.gloss), named=named)
    alias = f"wn30:{synset.offset:08}-n"
    draft.add_key(alias, word_hash(alias), concept)
    draft.set("concept.category", concept, synset.category)
    draft.set("concept.offensive", concept, offensive)
    draft.set("concept.stigmatising", concept, synset.id in patch.stigmatising)
    count = sum(lemma.count for lemma in synset.lemmas)
    draft.set("concept.popularity", concept, min(1, math.log1p(count) / math.log1p(_WELL_KNOWN)))

    texts = [lemma.text for lemma in synset.lemmas]
    for lemma in synset.lemmas:
        draft.add_name(concept, lemma.text, lemma.count, lemma.rank, hidden=lemma.text in hidden)
    for text in (label, *patch.names.get(synset.id, ())):
        if text not in texts and not offensive:
            draft.add_name(concept, text, 0, _PATCH_RANK)

    parents = {synsets[each.target].id: "WordNet" for each in synset.pointers if each.symbol[0] == "@"}
    for cut in patch.cuts.get(synset.id, ()):
        del parents[cut]
    parents |= dict.fromkeys(patch.links.get(synset.id, ()), "WordNet patch")
    draft.links["parents"].add(concept, list(parents), map(draft.source, parents.values()))
    for pointer in synset.pointers:
        if pointer.symbol in _RELATIONS:
            draft.links[_RELATIONS[pointer.symbol]].add(concept, [synsets[pointer.target].id])
    return Entry(synset.id, texts[0], tuple(map(Name, texts)), gloss=synset.gloss)
