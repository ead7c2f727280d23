"""Entity linking: the evidence for each meaning of a name, and for its meaning none that the ontology has.

The weights are fitted by `training.tagger.entity_linking` on the links of Wikipedia articles.
"""

import numpy as np

from ontology.arrays.segments import groups_of, highest_of, places_in
from ontology.arrays.tables import first_of_pairs
from ontology.arrays.types import ConceptNumbers, Features, Floats, Integers, Mask
from ontology.store.ontology import Ontology
from ontology.text.vectors import unit_rows
from skmt.tagger.matches import Candidates, Matches
from skmt.tagger.names.kinds import kinds_of, suitability
from skmt.tagger.names.surnames import are_brief, are_guesses
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.contexts import Contexts
from skmt.tagger.text.labels import label_facts
from skmt.tagger.text.spelling import CAPITALS, LOWER
from skmt.tagger.text.usage import GROUP, OTHER, PERSON, PLACE, WORK, realms_of
from skmt.tagger.text.words import Words

SURE = 0.5
"""The probability from which a name counts as context for the others."""
_RARITY = 300
_DIMENSIONS = 128
"""The starter pack's vectors are cut to this length, and rivals must be measured alike."""
_USUAL_CLOSENESS = 0.2
_OBSCURE = 0.2
"""Popularity below this is a link or two, and those may come from the very articles that the weights are fitted on."""
_MOST_LINKS = 200
"""How many of an article's links pass activation on. The first ones are those of its lead."""


def _are_main_names(found: Candidates, ontology: Ontology) -> Mask:
    """Whether a phrase is its concept's label: "Haiti" is Haiti's, and only a further name of Hispaniola."""
    phrases = np.where(found.plural, found.matches.singular[found.owners], found.matches.exact[found.owners])
    marks: Mask = label_facts(found.concepts, ontology)["phrase"] == phrases
    return marks


def standing(found: Candidates, batch: ParsedBatch, ontology: Ontology) -> Features:
    """What is known of each candidate before the text is read."""
    words, lexicon, senses, owners = batch.words, ontology.lexicon, found.senses, found.owners
    named, realms, ranks = ontology.named[found.concepts], realms_of(found.concepts, ontology), lexicon.ranks[senses]
    single, firsts = (found.matches.name_lengths == 1)[owners], found.matches.firsts[owners]
    cases, written = lexicon.cases[senses], words.cases[firsts]
    guessed = are_guesses(found, words, ontology)
    given = single & words.usage.given[firsts]
    uses = lexicon.anchors[senses] * ~guessed + 0.5
    return {
        "kind": np.log(suitability(found, batch.names, ontology) + 0.05),
        "popularity: among its rivals": np.log(uses / np.bincount(owners, uses)[owners]),
        "popularity: its main name": _are_main_names(found, ontology) & ~guessed,
        "popularity: not listed so": guessed,
        "popularity: guessed group": guessed & (realms == GROUP),
        "popularity: of a guess": guessed * ontology.popularity[found.concepts],
        "popularity: guessed by a given name": guessed & given,
        "popularity: listed under a given name": ~guessed & given,
        "popularity: of the concept": np.maximum(ontology.popularity[found.concepts] - _OBSCURE, 0),
        "popularity: in WordNet": np.log1p(lexicon.counts[senses] * (ranks > 0)),
        "popularity: WordNet's first": ranks == 1,
        "popularity: WordNet's other": ranks > 1,
        "popularity: class": ~named,
        "popularity: person by one word": single & named & (realms == PERSON),
        "popularity: work by one word": single & named & (realms == WORK),
        "letter case: capitals": single & ~words.headline[firsts] & ((cases == CAPITALS) != (written == CAPITALS)),
    }


def unknown_standing(found: Candidates, batch: ParsedBatch, ontology: Ontology) -> Features:
    """Shape (matches,): what makes it likely that a name means something that the ontology lacks."""
    matches, words = found.matches, batch.words
    firsts, single = matches.firsts, (matches.name_lengths == 1) & (matches.ends - matches.firsts == 1)
    kinds = kinds_of(matches, batch.names)
    explained = np.bincount(found.owners, ontology.lexicon.anchors[found.senses], len(matches))
    unexplained = np.log((words.usage.capital[firsts] + 5) / (explained + 5)).clip(0)
    realms = np.where(ontology.named[found.concepts], realms_of(found.concepts, ontology), OTHER)
    capital = words.cases[firsts] != LOWER
    return {
        "unknown: any name": np.ones(len(matches)),
        "unknown: one word": single & capital,
        "unknown: three words": matches.name_lengths > 2,
        "unknown: used more than its known meanings": single * capital * unexplained,
        "unknown: one word for a person": single & (kinds == PERSON),
        "unknown: one word for a group": single & (kinds == GROUP),
        "unknown: a place's": kinds == PLACE,
        "unknown: a work's": ~found.any(realms != WORK),
        "unknown: acronym": single & (words.cases[firsts] == CAPITALS) & ~words.headline[firsts],
        "unknown: given name": single & capital & words.usage.given[firsts],
    }


def closeness(
    concepts: ConceptNumbers, matches: Matches, words: Words, contexts: Contexts, ontology: Ontology
) -> Floats:
    """How like the text around each match, apart from the match itself, the concept's article or gloss is."""
    topics = contexts.topics[words.sentences[matches.firsts], :_DIMENSIONS]
    name = words.vectors(matches.ends - 1, _DIMENSIONS)
    name += words.vectors(matches.firsts, _DIMENSIONS)
    name = unit_rows(name)
    length = np.sqrt(np.vecdot(topics, topics))
    topics -= name * np.vecdot(topics, name)[:, None]
    examples, rows = groups_of(concepts)
    described = unit_rows(ontology.vectors(concepts[examples])[:, :_DIMENSIONS])[rows]
    # A text that has hardly anything but the name says nothing either way.
    rest = np.sqrt(np.vecdot(topics, topics))
    scores: Floats = (np.vecdot(topics, described) - _USUAL_CLOSENESS * rest) / np.maximum(rest, 0.5 * length + 1e-6)
    return scores


def surroundings(found: Candidates, words: Words, contexts: Contexts, ontology: Ontology) -> Features:
    """What the words around the name say, here and where the document has the name again."""
    matches, realms = found.matches[found.owners], realms_of(found.concepts, ontology)
    cues = np.zeros(len(realms), np.float32)
    for side, (tokens, inside) in enumerate(words.beside(matches.firsts, matches.ends)):
        cues += words.usage.cues(tokens, side, realms) * inside
    cues *= ontology.named[found.concepts]
    _, same = groups_of(words.documents[matches.firsts] << 32 | found.senses)
    counts, topic = np.bincount(same)[same], closeness(found.concepts, matches, words, contexts, ontology)
    topic = np.bincount(same, topic)[same] / counts
    return {
        "topic": topic,
        "topic: of a brief text": topic * are_brief(words)[words.documents[matches.firsts]],
        "neighbours: here": cues,
        "neighbours: elsewhere": (np.bincount(same, cues)[same] - cues) / counts,
    }


def activation(found: Candidates, documents: Integers, probabilities: Floats, ontology: Ontology) -> Features:
    """Spreading activation over article links (Waltinger 5.1), from the names that are already fairly sure.

    `documents` and `probabilities` have the shape (candidates,). The context cloud is all that the sure names'
    articles link to. A link to a concept that everything links to, such as the United States, passes little on.
    Links are so rare that one between two doubtful meanings speaks for both.
    """
    (firsts, groups), sure = groups_of(documents << 32 | found.concepts), probabilities > SURE
    concepts, owners = found.concepts[firsts], documents[firsts]
    keys, active = owners << 32 | concepts, np.bincount(groups, sure, len(firsts)) > 0
    sources, places = ontology.related.locate(concepts)
    early = places - ontology.related.offsets[concepts][sources] < _MOST_LINKS
    sources, linked = sources[early], ontology.related.values[places[early]]
    strengths, wanted = 1.1 - ontology.popularity[linked], owners[sources] << 32 | linked
    _, cloud = groups_of(wanted)
    shared = np.bincount(cloud, active[sources])[cloud] - active[sources] > 0

    targets = places_in(keys, wanted)
    # Rival meanings of one name often link to each other, which says nothing about this text.
    phrases = found.matches.phrases[found.owners]
    direct = (targets >= 0) & (phrases[firsts][sources] != phrases[firsts][targets])
    ones, others = np.append(sources[direct], targets[direct]), np.append(targets[direct], sources[direct])
    passed, likely = np.tile(strengths[direct], 2), highest_of(probabilities, groups, len(keys))
    spread = np.bincount(ones, passed * active[others], len(keys))
    # Countries and cities are linked with too many of a name's bearers to tell them apart.
    telling = passed * likely[others] * (realms_of(concepts[others], ontology) != PLACE)
    spelt = first_of_pairs(groups[sure], phrases[sure])
    return {
        "linked names: directly": np.log1p(2 * spread)[groups],
        "linked names: however doubtful": np.log1p(_RARITY * np.bincount(ones, telling, len(keys)))[groups],
        "linked names: through the cloud": np.log1p(np.bincount(sources, strengths * shared, len(keys)))[groups],
        "other names": np.bincount(groups[sure][spelt], minlength=len(keys))[groups] - sure > 0,
    }
