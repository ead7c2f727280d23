"""How much a document is about each of its concepts, and which of them are its tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontology.arrays.segments import groups_of, highest_of, places_within, shares_of_highest, sums_of
from ontology.arrays.types import ConceptNumbers, Features, Floats, Integers, Mask, TokenIds, Vectors
from ontology.store.ontology import Ontology
from skmt.tagger.keyphrases.ranking import Shortlist, coined_ids, evidence_of_tags, tellingness, unknown_terms
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.selection import best_first, frequent_enough, leading, shortlist_size
from skmt.tagger.keyphrases.tag_filter import of_filtered_kind, speak_for_themselves, worth_showing
from skmt.tagger.keyphrases.terms import Terms, repeats
from skmt.tagger.matches import Candidates, Mentions
from skmt.tagger.models import fitted_weights, load_model, log_odds
from skmt.tagger.options import Options
from skmt.tagger.text.words import BODY, KEYWORDS
from skmt.tagger.thesis.chains import distinct_senses
from skmt.tagger.thesis.formula import formula_weights

_LEAST_CERTAINTY = 0.4
"""Lower than it seems, since a word's probability is often shared by senses that a reader would not tell apart."""
_TITLE_BONUS = 0.3
"""Log odds, besides what being early earns."""
_UNPRIVILEGED = 0.7
"""What is left of the weight that the network gives to the words of a title, where those are not to be favoured."""
_OF_KEYWORDS = 0.6
"""A power. The network's examples have no keywords, though an author chooses those to say what a text is about."""
_UNFIT_SHARE = 0.3
"""What is left of the weight of a concept that cannot be a tag."""
_KINDS = {"act": 4, "artifact": 6, "cognition": 9, "communication": 10, "person": 18}
"""By WordNet's lexicographer file."""
_LEAST_WEIGHT, _LEAST_TAG_WEIGHT = 0.001, 0.1
_TELLING = np.array([0.5, 0.55, 0.6])
"""The least weight of the first tag, the second and so on. It is the probability of being right and telling."""


@dataclass(frozen=True, slots=True, eq=False)
class ConceptWeights:
    """One row for each concept of each document: by document, then the tags, best first, then the others."""

    documents: Integers
    concepts: ConceptNumbers
    weights: Floats
    """Above 0 and up to 1."""
    tags: Mask
    """Whether the concept is one of the document's tags."""
    rows: Integers
    """Shape (mentions,): each mention's row."""
    coined: Sequence[str] = ()
    """The ids of the tags that the ontology lacks. Their numbers in `concepts` are -1, -2 and so on."""


@dataclass(frozen=True, slots=True, eq=False)
class Subjects:
    """Each concept of each document, in the order of their numbers. The arrays have the shape (concepts,)."""

    documents: Integers
    concepts: ConceptNumbers
    examples: Integers
    """Its first mention outside letterheads, if it has one."""
    counts: Integers
    certainty: Floats
    """The probability of its surest mention, of those that speak for themselves."""
    fit: Mask
    """Whether its kind, its wording and the certainty of its sense allow it to be a tag."""
    in_title: Mask
    features: Features
    rows: Integers
    """Shape (mentions,): each mention's row."""


@dataclass(frozen=True, slots=True, eq=False)
class Contenders:
    """What may become a tag: first concepts, then terms that the ontology lacks."""

    found: Subjects
    weights: Floats
    """Of all that is `found`."""
    best: Integers
    """The rows of the contending concepts."""
    firsts: TokenIds
    ends: TokenIds
    """Shape (contenders,), like the first of the next."""
    evidence: Vectors


def weigh(
    salience: Salience, candidates: Candidates, mentions: Mentions, terms: Terms, ontology: Ontology, options: Options
) -> ConceptWeights:
    contest = contenders(salience, candidates, mentions, terms, ontology, options)
    found, weights, best, coined = contest.found, contest.weights, contest.best, list[str]()
    documents, concepts, firsts = found.documents, found.concepts, mentions.matches.firsts[found.examples]
    if options.weighting == "paper":
        best = leading(best, documents, options.top)
    else:
        telling, owners = tellingness(contest.evidence, load_model("tags")), salience.words.documents[contest.firsts]
        fields = salience.words.fields[contest.firsts]
        if options.privilege:
            telling[fields == KEYWORDS] **= _OF_KEYWORDS
        else:
            telling[fields != BODY] *= _UNPRIVILEGED
        rows = best_first(owners, telling, contest.firsts)
        rows = rows[telling[rows] >= _TELLING[0]]
        # A concept stays beside a term that holds it, since only the concept puts the document in the hierarchy.
        rows = rows[~repeats(salience, contest.firsts[rows], contest.ends[rows]) | (rows < len(best))]
        rows = rows[telling[rows] >= _TELLING.take(places_within(owners[rows]), mode="clip")]
        rows = leading(rows, owners, options.top)
        known, new = rows[rows < len(best)], rows[rows >= len(best)]
        coined = coined_ids(salience, contest.firsts[new], contest.ends[new], ontology.lexicon)
        weights[best[known]] = telling[known]
        best = np.append(best[known], len(concepts) + np.arange(len(new)))
        documents, concepts = np.append(documents, owners[new]), np.append(concepts, -1 - np.arange(len(new)))
        weights, firsts = np.append(weights, telling[new]), np.append(firsts, contest.firsts[new])
    tags = np.zeros(len(concepts), bool)
    tags[best] = True
    order = best_first(2 * documents + ~tags, weights, firsts)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return ConceptWeights(documents[order], concepts[order], weights[order], tags[order], places[found.rows], coined)


def contenders(
    salience: Salience, candidates: Candidates, mentions: Mentions, terms: Terms, ontology: Ontology, options: Options
) -> Contenders:
    # Only the learned ranker's scores are probabilities.
    certainty = mentions.scores if options.algorithm == "learned" else np.ones(len(mentions.scores))
    found = subjects_of(salience, mentions, certainty, terms, ontology)
    documents, concepts, in_title = found.documents, found.concepts, found.in_title
    if options.weighting == "paper":
        senses, rarity = distinct_senses(salience.words, candidates)[0], found.features["rarity"]
        weights = formula_weights(documents, concepts, found.counts, rarity, senses, ontology, options)
    else:
        weights = fitted_weights("tags", found.features, _TITLE_BONUS * (in_title & options.privilege))
    weights = np.maximum(np.where(found.fit, weights, _UNFIT_SHARE * weights), _LEAST_WEIGHT)

    firsts, ends = mentions.matches.firsts[found.examples], mentions.matches.ends[found.examples]
    order = best_first(documents, weights, firsts)
    fit = found.fit & frequent_enough(documents, found.counts, in_title, options)
    fit &= (weights >= _LEAST_TAG_WEIGHT) | (options.weighting == "fitted")
    best = leading(order[fit[order]], documents, shortlist_size(options))
    phrases = mentions.matches.phrases[found.examples[best]]
    best = best[worth_showing(documents[best], concepts[best], phrases, found.certainty[best], ontology)]

    def shortlist(rows: Integers, firsts: TokenIds, ends: TokenIds, weights: Floats, features: Features) -> Shortlist:
        return Shortlist(firsts[rows], ends[rows], weights[rows], {name: each[rows] for name, each in features.items()})

    known, written = shortlist(best, firsts, ends, weights, found.features), terms.phrases
    rows = unknown_terms(salience, mentions, terms)
    unknown = shortlist(rows, written.firsts, written.ends, terms.phrase_weights, written.features)
    evidence = evidence_of_tags(salience, known, unknown)
    firsts, ends = np.append(known.firsts, unknown.firsts), np.append(known.ends, unknown.ends)
    return Contenders(found, weights, best, firsts, ends, evidence)


def subjects_of(
    salience: Salience, mentions: Mentions, certainty: Floats, terms: Terms, ontology: Ontology
) -> Subjects:
    firsts, ends = mentions.matches.firsts, mentions.matches.ends
    examples, rows = groups_of(mentions.documents << 32 | mentions.concepts)
    counted = np.flatnonzero(~salience.letterhead[firsts])
    earliest = counted[groups_of(rows[counted])[0]]
    examples[rows[earliest]] = earliest
    documents, concepts = mentions.documents[examples], mentions.concepts[examples]
    counts = np.bincount(rows[counted], minlength=len(examples)).clip(1)
    lasts = np.maximum(highest_of(firsts[counted], rows[counted], len(examples)), firsts[examples])
    size, named, kinds = len(examples), ontology.named[concepts], ontology.category[concepts]
    surest = highest_of(certainty * speak_for_themselves(salience, mentions, ontology), rows, size)
    whole = terms.lengths[ends - 1] == ends - firsts
    in_terms = highest_of(terms.weights[ends - 1], rows, size)
    features = salience.of_places(firsts[examples], lasts, counts)
    in_title = features.pop("title") > 0
    features |= salience.of_wording(firsts[examples], ends[examples]) | {
        "named": named,
        "name once": named & (counts == 1),
        "compound": (ends - firsts > 1)[examples] & ~named,
        "from an article": (concepts >= ontology.wordnet_size) & ~named,
        "sureness": log_odds(sums_of(certainty, rows) / np.bincount(rows)) * ~named,
        "share of the commonest": shares_of_highest(counts, documents),
        "best term": shares_of_highest(in_terms, documents),
        "whole term": np.sqrt(highest_of(terms.weights[ends - 1] * whole, rows, size)),
        "popularity": ontology.popularity[concepts] * ~named,
        **{name: (kinds == kind) & ~named for name, kind in _KINDS.items()},
    }
    fit = (surest >= _LEAST_CERTAINTY) & ~of_filtered_kind(concepts, ontology)
    return Subjects(documents, concepts, examples, counts, surest, fit, in_title, features, rows)
