"""Significant terms: a document's most telling noun phrases, as written."""

import numpy as np

from ontology.store.ontology import Ontology
from skmt.tagger.candidates import Mentions
from skmt.tagger.contexts import Contexts
from skmt.tagger.options import Options
from skmt.tagger.segments import groups_of
from skmt.tagger.words import Words


def significant_terms(
    words: Words, contexts: Contexts, mentions: Mentions, languages: list[str], ontology: Ontology, options: Options
) -> list[tuple[str, ...]]:
    """Each document's terms, best first."""
    matches = mentions.matches
    examples, groups = groups_of(mentions.documents << 32 | matches.phrases)
    documents = mentions.documents[examples]
    order = examples[np.lexsort((-np.bincount(groups) * (matches.ends - matches.firsts)[examples], documents))]
    best = np.arange(len(order)) - np.searchsorted(documents, documents) < options.top
    written = words.written(matches.firsts[order[best]], matches.ends[order[best]])
    bounds = np.searchsorted(documents[best], np.arange(len(languages) + 1)).tolist()
    return [tuple(written[bounds[document] : bounds[document + 1]]) for document in range(len(languages))]
