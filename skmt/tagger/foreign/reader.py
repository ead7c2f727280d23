"""Reads the documents of a batch that are not in English, after the English stages have looked for names in them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce

import numpy as np

from ontology.arrays.segments import among, best_of, counts_between, sums_of
from ontology.arrays.tables import spans
from ontology.arrays.types import Floats, Integers, Mask
from ontology.languages.bundle import INTERNATIONAL, bundled_languages, load_bundle
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import NAME_KINDS, Annotation, Text
from skmt.tagger.assembly import annotations_of
from skmt.tagger.disambiguation import Disambiguation
from skmt.tagger.foreign.names import are_ordinary_words
from skmt.tagger.foreign.nouns import Entries, given_nouns, nouns_in
from skmt.tagger.foreign.senses import scored
from skmt.tagger.foreign.vocabulary import COGNATE, LookedUp, Vocabulary
from skmt.tagger.foreign.weighting import foreign_weights
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.matches import Candidates, Matches, Mentions, longest_first
from skmt.tagger.names.finder import SURE_OF_KIND, modelled_languages
from skmt.tagger.names.kinds import NO_NAME, kinds_of
from skmt.tagger.options import Options
from skmt.tagger.text.batch import Names
from skmt.tagger.text.foreign_words import are_foreign
from skmt.tagger.text.usage import OTHER, PERSON, WORK, realms_of

_LEAST_KIND, _LEAST_SENSE = 0.55, 0.25
"""The probabilities that a mention needs: of all the senses of its kind together, and of the one chosen."""


class ForeignReader:
    """A bundle is loaded when a text first needs it."""

    def __init__(self, ontology: Ontology, options: Options) -> None:
        self._ontology, self._options = ontology, options
        self._vocabulary = cache(lambda code: Vocabulary(load_bundle(code), ontology))

    def annotations(self, found: Disambiguation, salience: Salience, english: list[Annotation]) -> list[Annotation]:
        """`found` is what `read` gave. The foreign documents get new annotations, and keep their terms."""
        weights = foreign_weights(salience, found.mentions, self._ontology, self._options)
        foreign = annotations_of(found, weights, [each.terms for each in english], self._ontology)
        return [new if marked else old for new, old, marked in zip(foreign, english, salience.foreign, strict=True)]

    def read(self, texts: Sequence[Text], english: Disambiguation) -> Disambiguation:
        """The same batch with the candidates and mentions of its foreign documents alone."""
        words, names, codes = english.batch.words, english.batch.names, np.array(english.batch.languages.codes)
        bundles = np.where(np.isin(codes, list(bundled_languages())), codes, INTERNATIONAL)
        bundles[~are_foreign(codes.tolist())] = ""
        given, true_names = texts[0].spans is not None, np.ones(len(names.firsts), bool)
        guessed = ~np.isin(codes, list(modelled_languages()))[words.documents[names.firsts]]
        guessed &= names.shares.max(axis=1, initial=0) <= SURE_OF_KIND
        parts: list[tuple[Candidates, Floats]] = []
        for code in sorted(set(bundles.tolist()) - {""}):
            chosen = bundles == code
            text = LookedUp.of(np.flatnonzero(chosen[words.documents]), words, self._vocabulary(code))
            linked = english.mentions.keep(chosen[english.mentions.documents])
            if given:
                bodies = zip(words.bodies.tolist(), texts, chosen, strict=True)
                own = given_nouns(
                    [(at, span) for at, each, wanted in bodies if wanted for span in each.spans or ()], text
                )
                linked = linked.keep(~among(_extents(linked.matches), _extents(own.matches)))
            elif code in modelled_languages():
                own = _agreeing(nouns_in(text), names, text)
                own, linked = _without_overlaps(own, linked.keep(names.inside[linked.matches.firsts]), text)
            else:
                linked = linked.keep(~are_ordinary_words(linked.matches.firsts, linked.matches.ends, text))
                own, linked = _without_overlaps(nouns_in(text), linked, text)
                true_names &= ~(
                    chosen[words.documents[names.firsts]] & are_ordinary_words(names.firsts, names.ends, text)
                )
            parts += [_listed(own, text), (_only_senses(linked), linked.scores)]

        found, priors = _merged(parts)
        documents = words.documents[found.matches.firsts]
        scores = scored(found, priors, documents, self._ontology, by_topic=self._options.algorithm != "rank")
        best = best_of(scores.probabilities, found.owners)
        mentions = Mentions(found.matches, documents, found.concepts[best], scores.probabilities[best])
        if not given:
            mentions = mentions.keep(self._confident(found, scores.probabilities, best))
        batch = replace(english.batch, names=self._names(names, true_names, guessed, mentions))
        return Disambiguation(batch, found, scores, mentions)

    def _confident(self, found: Candidates, probabilities: Floats, best: Integers) -> Mask:
        """Senses of one lexicographer file are mostly too close for a reader to mind."""
        kinds = self._ontology.category[found.concepts]
        of_kind = sums_of(probabilities * (kinds == kinds[best][found.owners]), found.owners, len(best))
        marks: Mask = (of_kind >= _LEAST_KIND) & (probabilities[best] >= _LEAST_SENSE)
        return marks

    def _names(self, names: Names, true: Mask, guessed: Mask, mentions: Mentions) -> Names:
        """The true ones, and those that only the bundle knows. It knows a name's kind better than a guess does."""
        firsts, ends, new = mentions.matches.firsts, mentions.matches.ends, self._ontology.named[mentions.concepts]
        true = true & ~(guessed & np.isin(names.firsts, firsts[new]) & np.isin(names.ends, ends[new]))
        taken = np.zeros(len(names.inside), bool)
        taken[spans(names.firsts[true], (names.ends - names.firsts)[true])] = True
        new &= counts_between(taken, firsts, ends) == 0
        new[1:] &= firsts[1:] >= np.maximum.accumulate(ends)[:-1]  # Given spans may overlap.
        realms = realms_of(mentions.concepts[new], self._ontology) % WORK
        firsts, ends = np.append(names.firsts[true], firsts[new]), np.append(names.ends[true], ends[new])
        shares, order = np.vstack([names.shares[true], np.eye(len(NAME_KINDS))[realms]]), np.argsort(firsts)
        kinds = np.append(names.kinds[true], realms)
        return replace(names, firsts=firsts[order], ends=ends[order], kinds=kinds[order], shares=shares[order])


def _extents(matches: Matches) -> Integers:
    return matches.start_offsets.astype(np.int64) << 32 | matches.end_offsets


def _agreeing(own: Entries, names: Names, text: LookedUp) -> Entries:
    """A part of a name means nothing alone, and the name of a person, a place or a group is no common noun."""
    firsts, ends, bundle = own.matches.firsts, own.matches.ends, text.vocabulary.bundle
    kinds = kinds_of(own.matches, names)
    named = text.vocabulary.ontology.named[bundle.senses.values[bundle.senses.offsets[own.entries]]]
    kept = ~(names.joined[firsts] | names.joined[ends])
    kept &= np.where(named, (kinds != PERSON) | (ends - firsts > 1), (kinds == NO_NAME) | (kinds == OTHER))
    return Entries(own.matches[kept], own.entries[kept])


def _without_overlaps(own: Entries, linked: Mentions, text: LookedUp) -> tuple[Entries, Mentions]:
    """The longer wins. Of equals the bundle's does, as Europa is Europe, unless English has that meaning too."""
    mine, theirs = (each.firsts.astype(np.int64) << 32 | each.ends for each in (own.matches, linked.matches))
    wins = ~among(mine, theirs) | ~text.are(COGNATE)[own.matches.firsts]
    linked = linked.keep(~among(theirs, mine[wins]))
    both = own.matches[wins].joined(linked.matches)
    chosen = longest_first(both, np.zeros(len(both), np.int64), len(text.bits))
    rows = np.flatnonzero(wins)[chosen[: wins.sum()]]
    return Entries(own.matches[rows], own.entries[rows]), linked.keep(chosen[wins.sum() :])


def _listed(own: Entries, text: LookedUp) -> tuple[Candidates, Floats]:
    bundle = text.vocabulary.bundle
    owners, senses = bundle.senses.locate(own.entries)
    found = Candidates(own.matches, owners, senses, bundle.senses.values[senses], np.zeros(len(senses), bool))
    return found, bundle.priors[senses]


def _only_senses(linked: Mentions) -> Candidates:
    rows = np.arange(len(linked.concepts))
    return Candidates(linked.matches, rows, rows, linked.concepts, np.zeros(len(rows), bool))


def _merged(parts: list[tuple[Candidates, Floats]]) -> tuple[Candidates, Floats]:
    """In text order. The `senses` of the result are places in no lexicon."""
    starts = np.cumsum([0, *(len(priors) for _, priors in parts)])
    numbered = (
        replace(each, senses=at + np.arange(len(priors))) for at, (each, priors) in zip(starts, parts, strict=False)
    )
    found = reduce(Candidates.merged, numbered)
    order = np.argsort(found.matches.firsts, kind="stable")
    found = found.lent_to(found.matches[order], order)
    return found, np.concatenate([priors for _, priors in parts])[found.senses]
