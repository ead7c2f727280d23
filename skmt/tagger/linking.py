"""Entity linking: the evidence for each meaning of a name, and for its meaning none that the ontology has.

The weights are fitted by `training.entity_linking` on the links of Wikipedia articles.
"""

import numpy as np

from ontology.store.ontology import Ontology
from ontology.store.tables import Array, first_of_pairs
from ontology.text.vectors import unit_rows
from skmt.tagger.candidates import Candidates, Matches
from skmt.tagger.capitals import Capitals
from skmt.tagger.contexts import Contexts
from skmt.tagger.segments import groups_of, places_in
from skmt.tagger.spelling import CAPITALS, LOWER
from skmt.tagger.usage import PERSON, WORK, realms_of
from skmt.tagger.words import Words

_DIMENSIONS = 128
"""The starter pack's vectors are cut to this length, and rivals must be measured alike."""
_USUAL_CLOSENESS = 0.2
_MOST_LINKS = 200
"""How many of an article's links pass activation on. The first ones are those of its lead."""


def standing(found: Candidates, words: Words, ontology: Ontology) -> dict[str, Array]:
    """What is known of each candidate before the text is read."""
    lexicon, senses, owners = ontology.lexicon, found.senses, found.owners
    named, realms, ranks = ontology.named[found.concepts], realms_of(found.concepts, ontology), lexicon.ranks[senses]
    single, firsts = (found.matches.name_lengths == 1)[owners], found.matches.firsts[owners]
    cases, written = lexicon.cases[senses], words.cases[firsts]
    return {
        "popularity: of the name": np.log(lexicon.anchors[senses] + 0.5),
        "popularity: of the concept": ontology.popularity[found.concepts],
        "popularity: in WordNet": np.log1p(lexicon.counts[senses] * (ranks > 0)),
        "popularity: WordNet's first": ranks == 1,
        "popularity: WordNet's other": ranks > 1,
        "popularity: class": ~named,
        "popularity: person by one word": single & named & (realms == PERSON),
        "popularity: work by one word": single & named & (realms == WORK),
        "letter case: capitals": single & ~words.headline[firsts] & ((cases == CAPITALS) != (written == CAPITALS)),
        "letter case: lower": (cases == LOWER) & (written != LOWER) & ~words.headline[firsts] & ~words.opening[firsts],
    }


def unknown_standing(matches: Matches, words: Words, capitals: Capitals) -> dict[str, Array]:
    """Shape (matches,): what makes it likely that a name means something that the ontology lacks."""
    firsts, single = matches.firsts, matches.name_lengths == 1
    capital = words.cases[firsts] != LOWER
    return {
        "unknown: any name": np.ones(len(matches)),
        "unknown: one word": single & capital,
        "unknown: three words": matches.name_lengths > 2,
        "unknown: often used": single * capital * np.log1p(capitals.usage.capital[firsts]),
        "unknown: acronym": single & (words.cases[firsts] == CAPITALS) & ~words.headline[firsts],
        "unknown: given name": single & capital & capitals.usage.given[firsts],
    }


def closeness(concepts: Array, matches: Matches, words: Words, contexts: Contexts, ontology: Ontology) -> Array:
    """How like the text around each match, apart from the match itself, the concept's article or gloss is."""
    topics = contexts.topics[words.sentences[matches.firsts], :_DIMENSIONS]
    vectors = words.vocabulary.vectors.values
    name = vectors[words.numbers[matches.ends - 1], :_DIMENSIONS] + vectors[words.numbers[matches.firsts], :_DIMENSIONS]
    name = unit_rows(name)
    length = np.sqrt(np.vecdot(topics, topics))
    topics -= name * np.vecdot(topics, name)[:, None]
    distinct, rows = np.unique(concepts, return_inverse=True)
    described = unit_rows(ontology.vectors(distinct)[:, :_DIMENSIONS])[rows]
    # A text that has hardly anything but the name says nothing either way.
    rest = np.sqrt(np.vecdot(topics, topics))
    scores: Array = (np.vecdot(topics, described) - _USUAL_CLOSENESS * rest) / np.maximum(rest, 0.5 * length + 1e-6)
    return scores


def surroundings(
    found: Candidates, words: Words, capitals: Capitals, contexts: Contexts, ontology: Ontology
) -> dict[str, Array]:
    """What the words around the name say, here and where the document has the name again."""
    matches, realms = found.matches[found.owners], realms_of(found.concepts, ontology)
    sentences, cues = words.sentences[matches.firsts], np.zeros(len(realms), np.float32)
    for side, places in enumerate((matches.firsts - 1, matches.ends)):
        inside = (
            (places >= 0) & (places < len(words.numbers)) & (words.sentences.take(places, mode="clip") == sentences)
        )
        cues += capitals.usage.cues(places * inside, side, realms) * inside
    cues *= ontology.named[found.concepts]
    _, same = groups_of(words.documents[matches.firsts] << 32 | found.senses)
    counts, topic = np.bincount(same)[same], closeness(found.concepts, matches, words, contexts, ontology)
    return {
        "topic": np.bincount(same, topic)[same] / counts,
        "neighbours: here": cues,
        "neighbours: elsewhere": (np.bincount(same, cues)[same] - cues) / counts,
    }


def activation(found: Candidates, documents: Array, sure: Array, ontology: Ontology) -> dict[str, Array]:
    """Spreading activation over article links (Waltinger 5.1), from the names that are already fairly sure.

    `documents` and `sure` have the shape (candidates,). The context cloud is all that the sure names' articles
    link to. A link to a concept that everything links to, such as the United States, passes little on.
    """
    firsts, groups = groups_of(documents << 32 | found.concepts)
    concepts, owners = found.concepts[firsts], documents[firsts]
    keys, active = owners << 32 | concepts, np.bincount(groups, sure, len(firsts)) > 0
    sources, places = ontology.related.locate(concepts)
    early = places - ontology.related.offsets[concepts][sources] < _MOST_LINKS
    sources, targets = sources[early], ontology.related.values[places[early]]
    targets_here = places_in(keys, owners[sources] << 32 | targets)
    sources, targets = sources[targets_here >= 0], targets_here[targets_here >= 0]
    # Rival meanings of one name often link to each other, which says nothing about this text.
    phrases = found.matches.phrases[found.owners[firsts]]
    apart = phrases[sources] != phrases[targets]
    sources, targets = sources[apart], targets[apart]
    strength = 1.1 - ontology.popularity[concepts]
    outgoing = np.bincount(sources, active[targets] * strength[targets], len(keys))
    incoming = np.bincount(targets, active[sources], len(keys)) * strength
    spelt = first_of_pairs(groups[sure], found.matches.phrases[found.owners[sure]])
    names = np.bincount(groups[sure][spelt], minlength=len(keys))[groups]
    return {
        "linked names: its links": np.log1p(2 * outgoing)[groups],
        "linked names: their links": np.log1p(2 * incoming)[groups],
        "linked names: its other name": names - sure > 0,
    }
