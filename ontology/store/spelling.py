"""Splits a draft's names into words, for the lexicon's indexes and to find slurs."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import eq

import numpy as np

from ontology.arrays.hashing import extend, phrase_hash, word_hashes
from ontology.arrays.tables import HashIndex, Strings, Tables, run_starts
from ontology.arrays.types import Stored
from ontology.store.concept import Case
from ontology.store.draft import NO_CONCEPT, NO_LABEL, Draft
from ontology.text.tokens import name_words
from ontology.wordnet.patch import Slurs

NAME_END = " \n"
"""Closes each name in `name.folded`, so that a search for a whole word or a whole name is a search for a prefix."""

_LONGEST_NAME = 200
_AT_ONCE = 1 << 12


def spelled(tables: Tables, slurs: Slurs) -> dict[str, Stored]:
    """More columns of the names, and the index of the beginnings of longer ones. An unusable name loses its concept."""
    parts = list(_parts(tables, slurs))
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    ordered = np.sort(columns.pop("beginnings"))
    return columns | HashIndex.tables("beginnings", ordered[run_starts(ordered)])


def mark_slurs(draft: Draft, tables: Tables, slurs: Slurs) -> None:
    """Hide the new names that have one, and make the new concepts offensive whose labels have."""
    names, concepts = slice(draft.first_name, None), slice(draft.first_new, None)
    named, labels = tables["concept.named"].view(bool), tables["concept.label"][concepts]
    never, not_alone = tables["name.slur"], tables["name.doubtful"]
    as_if_alone = (tables["name.words"][names] == 1) | ~named[tables["name.concept"][names]]
    tables["name.hidden"][names] |= never[names] | not_alone[names] & as_if_alone
    # The label of an entity with a class gets the benefit of the doubt: Kike is also a footballer.
    has_class = np.zeros(len(named), bool)
    has_class[np.frombuffer(draft.links["parents"].owners, np.int32)] = True
    is_one = _index(phrase_hash(each.split(" ")) for each in slurs.alone).find(tables["name.hash"][labels]) >= 0
    offensive = never[labels] | is_one & ~(named & has_class)[concepts]
    tables["concept.offensive"][concepts] |= offensive
    labels[offensive] = NO_LABEL


def _parts(tables: Tables, slurs: Slurs) -> Iterator[dict[str, Stored]]:
    never, not_alone = (_index(word_hashes(each)) for each in (slurs.anywhere, slurs.alone))
    strings, size = Strings(tables, "name.text"), len(tables["name.concept"])
    for first in range(0, size, _AT_ONCE):
        rows = np.arange(first, min(first + _AT_ONCE, size))
        texts = strings.take(rows)
        split = [name_words(text) if len(text) <= _LONGEST_NAME else [] for text in texts]
        lengths, words = np.array(list(map(len, split)), np.int16), word_hashes(chain.from_iterable(split))
        concepts = np.where(lengths > 0, tables["name.concept"][rows], NO_CONCEPT)
        starts, hashes, beginnings = lengths.cumsum() - lengths, np.zeros(len(rows), np.uint64), [words[:0]]
        for place in range(lengths.max()):
            longer = np.flatnonzero(lengths > place)
            if place:
                beginnings.append(hashes[longer[concepts[longer] != NO_CONCEPT]])
            hashes[longer] = extend(hashes[longer], words[starts[longer] + place])
        owners = np.arange(len(rows)).repeat(lengths)
        folded = np.frombuffer(NAME_END.join([*map(" ".join, split), ""]).encode("utf-8", "replace"), np.uint8)
        yield {
            "name.concept": concepts,
            "name.hash": hashes,
            "name.words": lengths,
            "name.case": _cases(texts),
            "name.slur": np.bincount(owners[never.find(words) >= 0], minlength=len(rows)) > 0,
            "name.doubtful": np.bincount(owners[not_alone.find(words) >= 0], minlength=len(rows)) > 0,
            "name.folded": folded,
            "name.folded_size": np.diff(np.flatnonzero(folded == ord("\n")), prepend=-1).astype(np.int32),
            "beginnings": np.concatenate(beginnings),
        }


def _index(hashes: Iterable[int]) -> HashIndex:
    return HashIndex(HashIndex.tables("", np.unique(np.fromiter(hashes, np.uint64))), "")


def _cases(texts: list[str]) -> Stored:
    lower = np.fromiter(map(eq, texts, map(str.lower, texts)), bool)
    capitals = np.fromiter(map(str.isupper, texts), bool)
    return np.where(lower, Case.LOWER, np.where(capitals, Case.ALL_CAPITALS, Case.CAPITALISED)).astype(np.uint8)
