"""Gives the starter pack's entries their name counts, popularity and related entries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ontology.layers.entry import Entry, Name
from ontology.readers.article import Article, Kind
from ontology.text.vectors import unit_rows
from ontology.unifier.classes import Classes, Realm
from ontology.unifier.unifier import STORED_DIMENSIONS, article_vectors
from training.mention_counts import Reals, Senses, Shares, find_names, name_key, share_out

_TEXT_CHARACTERS = 7000
_MENTIONS_OF_THE_BEST_KNOWN = 3000
_MOST_RELATED, _MOST_LINKS, _SURE = 8, 30, 0.6
_SURNAME_COUNT, _SURNAME_SHARE, _ALIAS_SHARE = 3, 0.35, 0.04
_MAIN, _IN_WORDNET, _OTHER, _SURNAME = 1.0, 0.5, 0.1, 0.02
_NOTICED = 0.07
"""The popularity that an entry without a class needs: about that of one mention."""
_UNCLAIMED, _COMMON_CAPITAL = 0.01, 10.0


@dataclass(frozen=True, slots=True)
class _Sense:
    entry: int
    text: str
    standing: float
    """Highest for a title with no qualifier, which a wiki gives to the main meaning of a name."""
    is_surname: bool = False


def with_statistics(entries: Sequence[Entry], articles: Sequence[Article], classes: Classes) -> list[Entry]:
    pages = list(
        {each.id: each for each in sorted(articles, key=_length) if each.kind is Kind.ARTICLE and each.lead}.values()
    )
    places = {id: place for place, entry in enumerate(entries) for id in (entry.id, *entry.aliases)}
    rows = [sense for place, entry in enumerate(entries) for sense in _senses(place, entry, classes)]
    keys: dict[str, int] = {}
    names = np.array([keys.setdefault(name_key(each.text), len(keys)) for each in rows])
    ordinary = [_is_ordinary(key, classes) for key in keys]
    findings = find_names((page.lead[:_TEXT_CHARACTERS] for page in pages), list(keys), ordinary)

    owners, standing = np.array([each.entry for each in rows]), np.array([each.standing for each in rows])
    is_surname = np.array([each.is_surname for each in rows])
    is_main, uses = standing == _MAIN, np.bincount(findings.names, minlength=len(keys))
    unknown = np.array([_unknown_prior(key, is_ordinary) for key, is_ordinary in zip(keys, ordinary, strict=True)])
    # A name that is much used, yet is no entry's main name, mostly means something that the samples lack.
    unknown += (np.bincount(names, standing >= _IN_WORDNET, len(keys)) == 0) * _UNCLAIMED * uses
    unknown += [
        _COMMON_CAPITAL * (count > 0 and classes.is_common_capital(key)) for key, count in zip(keys, uses, strict=True)
    ]
    subjects = np.array([places.get(page.id, -1) for page in pages])
    vectors = _centred(article_vectors(pages)[:, :STORED_DIMENSIONS], _entry_vectors(entries, classes))
    fame = popularity = np.array([entry.popularity for entry in entries])
    # At first only main names count towards popularity, or an album named "War" would grow famous on that word.
    for counted_names in (is_main, ~is_surname):
        senses = Senses(names, owners, standing * 0.3 * 100 ** popularity[owners], is_main)
        shares = share_out(findings, senses, unknown, subjects, *vectors)
        counts = np.bincount(shares.senses, shares.values, len(rows))
        popularity = _popularity(np.bincount(owners, counts * counted_names, len(entries)), fame)

    is_label = np.array([each.text == entries[each.entry].label or each.standing >= _IN_WORDNET for each in rows])
    share = (counts + 1) / (uses[names] + 1)
    wanted = np.where(
        is_surname, (counts >= _SURNAME_COUNT) & (share >= _SURNAME_SHARE), is_label | (share >= _ALIAS_SHARE)
    )
    is_topic = np.array([entry.named or not entry.id.startswith("wn:") for entry in entries])
    counted: list[list[Name]] = [[] for _ in entries]
    for row in np.flatnonzero(wanted):
        counted[rows[row].entry].append(Name(rows[row].text, _rounded(counts[row])))
    mentioned = _mentioned(shares, owners, subjects, wanted & is_topic[owners], len(entries))
    is_kept = [
        bool(each.parents or popularity[at] > _NOTICED or each.id.startswith("wn:")) for at, each in enumerate(entries)
    ]
    finished = []
    for place, entry in compress(enumerate(entries), is_kept):
        linked = [places[id] for id in entry.related if id in places]
        linked = (
            [linked[at] for at in np.argsort(vectors[1][linked] @ -vectors[1][place])[:_MOST_LINKS]] if linked else []
        )
        related = [at for at in dict.fromkeys(linked + mentioned[place]) if at != place and is_kept[at]]
        in_wordnet = entry.id.startswith("wn:")
        finished.append(
            replace(
                entry,
                label="" if in_wordnet else entry.label,
                names=tuple(counted[place]),
                popularity=round(float(popularity[place]), 2),
                related=tuple(entries[at].id for at in related[: max(len(linked), _MOST_RELATED)]),
                vector=None if in_wordnet else entry.vector,
            )
        )
    # Entries of one class, in the order of their ids, compress best.
    return sorted(finished, key=lambda entry: (entry.parents[0].id if entry.parents else "", entry.id))


def _length(article: Article) -> int:
    return len(article.lead)


def _senses(place: int, entry: Entry, classes: Classes) -> list[_Sense]:
    ontology = classes.ontology
    titles = {id.partition(":")[2].replace("_", " ").lower() for id in (entry.id, *entry.aliases)}
    texts = [name.text for name in entry.names]
    concept, proper = ontology.find(entry.id), []
    if concept is not None:
        # A count on a common noun's own names would outweigh WordNet's counts of its other senses.
        own = ontology.synonyms(concept)
        lower = {name.lower() for name in own}
        proper = [name for name in own if not name.islower()]
        texts = proper + [text for text in texts if text.lower() not in lower]
    standings = dict.fromkeys(texts, _OTHER) | dict.fromkeys(texts[: len(proper)], _IN_WORDNET)
    parent = ontology.find(entry.parents[0].id) if entry.parents else None
    realm = None if parent is None else classes.realm(parent)
    # A small wiki gives an obscure song the plain title "Something" for want of other pages.
    if realm is not Realm.WORK or entry.popularity or not _is_ordinary(entry.label.capitalize(), classes):
        standings |= {text: _MAIN for text in texts if text.lower() in titles}
    senses = {name_key(text): _Sense(place, text, standing) for text, standing in standings.items() if name_key(text)}
    words = entry.label.split()
    if entry.named and concept is None and realm is Realm.PERSON and len(words) == 2:
        surname = words[1]
        if surname.istitle() and surname.isalpha() and len(surname) > 2 and not classes.is_proper(surname):
            senses.setdefault(surname, _Sense(place, surname, _SURNAME, is_surname=True))
    return list(senses.values())


def _is_ordinary(key: str, classes: Classes) -> bool:
    """Whether the name is made of everyday words, with at most a first capital. Short words are, such as "It"."""
    key = key.removeprefix("The ")
    return key[1:].islower() and all(len(word) <= 4 or classes.is_ordinary(word) for word in key.split())


def _unknown_prior(key: str, is_ordinary: bool) -> float:
    if " " in key or key.islower():
        return 0.02
    return 2.0 if is_ordinary or key.isupper() else 0.3


def _entry_vectors(entries: Sequence[Entry], classes: Classes) -> NDArray[np.float32]:
    vectors = np.zeros((len(entries), STORED_DIMENSIONS), np.float32)
    for row, entry in zip(vectors, entries, strict=True):
        concept = classes.ontology.find(entry.id) if entry.vector is None else None
        row[:] = entry.vector if concept is None else classes.vector(concept)[:STORED_DIMENSIONS]
    return vectors


def _centred(
    texts: NDArray[np.float32], entries: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    mean = unit_rows(texts).mean(axis=0)
    return unit_rows(unit_rows(texts) - mean), unit_rows(unit_rows(entries) - mean)


def _popularity(mentions: NDArray[np.number], fame: Reals) -> Reals:
    by_mentions = np.minimum(np.log1p(mentions) / np.log1p(_MENTIONS_OF_THE_BEST_KNOWN), 1)
    blend: Reals = 1 - (1 - 0.9 * by_mentions) * (1 - 0.4 * fame)
    return blend


def _rounded(count: float) -> float:
    return float(f"{count:.2g}") if count >= 1 else round(float(count), 1)


def _mentioned(
    shares: Shares, owners: NDArray[np.int64], subjects: NDArray[np.int64], wanted: NDArray[np.bool_], size: int
) -> list[list[int]]:
    """For each entry, the entries that its article surely mentions, in the order of the text."""
    sure = (shares.values > _SURE) & wanted[shares.senses] & (subjects[shares.texts] >= 0)
    mentioned: list[list[int]] = [[] for _ in range(size)]
    for subject, entry in zip(subjects[shares.texts[sure]].tolist(), owners[shares.senses[sure]].tolist(), strict=True):
        mentioned[subject].append(entry)
    return mentioned
