"""Guesses for a name of one word that the document does not give in full.

A surname may mean anyone of that name whom the other names link to. A caption, a headline or a post has no room to
introduce anyone, so there a surname, a given name or a first word may also mean its best-known bearers.
"""

import numpy as np

from ontology.arrays.hashing import word_hash
from ontology.arrays.segments import among, one_of, places_in
from ontology.arrays.tables import first_of_pairs, run_starts, spans
from ontology.arrays.types import ConceptNumbers, Integers, Mask, TokenIds
from ontology.store.ontology import Ontology
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.text.batch import Names
from skmt.tagger.text.labels import label_facts
from skmt.tagger.text.usage import GROUP, PERSON, PLACE, realms_of
from skmt.tagger.text.words import Words

_LEAST_SHARE = 0.25
"""How likely a name must be of the bearer's kind."""
_BRIEF = 64
"""Tokens."""
_MOST_BEARERS, _LEAST_POPULAR, _LEAST_USED = 40, 0.15, 5


class Surnames:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._bearers: dict[str, ConceptNumbers] = {}

    def added(self, found: Candidates, words: Words, names: Names) -> Candidates:
        """The candidates, with Paul Allen among those of "Allen" in a text that names Microsoft."""
        lexicon, lone = self._ontology.lexicon, _lone_names(found.matches, words, names)
        guesses = self._linked(lone, found, words, names), self._best_known(lone, words, names)
        tokens, bearers = map(np.concatenate, zip(*guesses, strict=True))
        if not len(tokens):
            return found
        order = np.argsort(tokens, kind="stable")
        tokens, bearers = tokens[order], bearers[order]
        phrases = label_facts(bearers, self._ontology)["phrase"]
        rows, senses = lexicon.senses.locate(phrases)
        theirs = lexicon.senses.values[senses] == bearers[rows]
        rows, senses = rows[theirs], senses[theirs]
        return _with_senses(found, tokens[rows], phrases[rows], senses, bearers[rows], words)

    def _linked(self, lone: Integers, found: Candidates, words: Words, names: Names) -> tuple[TokenIds, ConceptNumbers]:
        tokens = names.firsts[lone[names.shares[lone, PERSON] > _LEAST_SHARE]]
        tokens = tokens[~words.usage.given[tokens]]
        documents, people = self._linked_people(found, words.documents[tokens], words)
        keys = label_facts(people, self._ontology)["last"] + documents.astype(np.uint64)
        order = np.argsort(keys, kind="stable")
        low, high = (keys[order].searchsorted(words.keys[tokens], side) for side in ("left", "right"))
        return tokens.repeat(high - low), people[order[spans(low, high - low)]]

    def _best_known(self, lone: Integers, words: Words, names: Names) -> tuple[TokenIds, ConceptNumbers]:
        tokens = names.firsts[lone]
        lone = lone[are_brief(words)[words.documents[tokens]] & (words.usage.capital[tokens] >= _LEAST_USED)]
        lone = lone[names.shares[lone][:, [PERSON, GROUP]].max(axis=1) > _LEAST_SHARE]
        lists = [self._bearers_of(words.cache.keys[number]) for number in words.numbers[names.firsts[lone]].tolist()]
        rows, bearers = lone.repeat(list(map(len, lists))), np.concatenate([lone[:0], *lists])
        suited = names.shares[rows, realms_of(bearers, self._ontology)] > _LEAST_SHARE
        return names.firsts[rows[suited]], bearers[suited]

    def _bearers_of(self, word: str) -> ConceptNumbers:
        if word not in self._bearers:
            ontology = self._ontology
            concepts = ontology.lexicon.matching(f"{word} ")
            concepts = concepts[ontology.named[concepts] & (ontology.popularity[concepts] >= _LEAST_POPULAR)]
            concepts = concepts[one_of(realms_of(concepts, ontology), (PERSON, GROUP))]
            concepts = concepts[np.argsort(-ontology.popularity[concepts], kind="stable")[: 3 * _MOST_BEARERS]]
            labels = label_facts(concepts, ontology)
            is_surname = (labels["last"] == word_hash(word)) & (realms_of(concepts, ontology) == PERSON)
            fits = (is_surname | (labels["first"] == word_hash(word))) & (labels["phrase"] >= 0)
            self._bearers[word] = concepts[fits][:_MOST_BEARERS]
        return self._bearers[word]

    def _linked_people(self, found: Candidates, wanted: Integers, words: Words) -> tuple[Integers, ConceptNumbers]:
        """Pairs of a wanted document and a person. A place links to too many people to tell anything."""
        ontology, documents = self._ontology, words.documents[found.matches.firsts][found.owners]
        rows = np.flatnonzero(ontology.named[found.concepts])
        rows = rows[among(documents[rows], wanted) & (realms_of(found.concepts[rows], ontology) != PLACE)]
        rows = rows[first_of_pairs(documents[rows], found.concepts[rows])]
        sources, linked = ontology.related.gather(found.concepts[rows])
        people = np.flatnonzero(ontology.named[linked] & (realms_of(linked, ontology) == PERSON))
        people = people[first_of_pairs(documents[rows[sources[people]]], linked[people])]
        people = people[label_facts(linked[people], ontology)["phrase"] >= 0]
        return documents[rows[sources[people]]], linked[people]


def are_brief(words: Words) -> Mask:
    """Shape (documents,)."""
    return np.diff(words.documents.searchsorted(np.arange(len(words.bodies) + 1))) <= _BRIEF


def are_guesses(found: Candidates, words: Words, ontology: Ontology) -> Mask:
    """Shape (candidates,): the bearers whom the lexicon does not list under the one word that the text has."""
    lexicon, matches = ontology.lexicon, found.matches
    phrases = lexicon.lookup(words.hashes(matches.firsts))[found.owners]
    listed = (lexicon.senses.offsets[phrases] <= found.senses) & (found.senses < lexicon.senses.offsets[phrases + 1])
    one_word = (matches.name_lengths == 1) & (matches.ends - matches.firsts == 1)
    marks: Mask = one_word[found.owners] & ~listed & ~found.plural & ontology.named[found.concepts]
    return marks


def _lone_names(matches: Matches, words: Words, names: Names) -> Integers:
    """The names of one word that no longer name or match of the document has."""
    rows = np.flatnonzero(names.ends - names.firsts == 1)
    tokens = names.firsts[rows]
    following = np.searchsorted(matches.ends, tokens, "right")
    starts, lengths = np.append(matches.firsts, len(names.joined)), np.append(matches.name_lengths, 1)
    alone = (starts[following] > tokens) | (starts[following] == tokens) & (lengths[following] == 1)
    return rows.compress(alone & ~in_longer_names(tokens, words, names))


def in_longer_names(tokens: TokenIds, words: Words, names: Names) -> Mask:
    """Whether the token's document has its word in a name of several."""
    return among(words.keys[tokens], words.keys[names.joined[:-1] | names.joined[1:]])


def _with_senses(
    found: Candidates, tokens: TokenIds, phrases: Integers, senses: Integers, people: ConceptNumbers, words: Words
) -> Candidates:
    """Give each token, in order, one more sense. A token without a match gets one."""
    new = run_starts(tokens) & (places_in(found.matches.firsts, tokens) < 0)
    firsts, none = tokens[new], np.full(new.sum(), -1, np.int32)
    offsets = words.starts[firsts], words.ends[firsts]
    matches = found.matches.joined(Matches(firsts, firsts + 1, phrases[new], none, *offsets, np.ones_like(firsts)))
    matches = matches[np.argsort(matches.firsts, kind="stable")]
    owners = matches.firsts.searchsorted(np.append(found.matches.firsts[found.owners], tokens))
    concepts, plural = np.append(found.concepts, people), np.pad(found.plural, (0, len(people)))
    rows = first_of_pairs(owners, concepts)
    rows = rows[np.argsort(owners[rows], kind="stable")]
    return Candidates(matches, owners[rows], np.append(found.senses, senses)[rows], concepts[rows], plural[rows])
