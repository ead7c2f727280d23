"""Cuts a batch's results into one annotation for each text."""

from itertools import pairwise

import numpy as np

from ontology.arrays.segments import groups_of
from ontology.store.ontology import Ontology
from ontology.text.vectors import unit_rows
from skmt.tagger.annotation import MENTION, Annotation
from skmt.tagger.disambiguation import Disambiguation
from skmt.tagger.keyphrases.weighting import ConceptWeights
from skmt.tagger.names.records import name_records
from skmt.tagger.names.regions import as_shown
from skmt.tagger.text.words import BODY


def annotations_of(
    found: Disambiguation, weights: ConceptWeights, terms: list[tuple[str, ...]], ontology: Ontology
) -> list[Annotation]:
    words, mentions = found.batch.words, found.mentions
    edges = np.arange(len(terms) + 1)
    concept_edges = np.searchsorted(weights.documents, edges)
    shown, end_offsets = as_shown(mentions.matches, words)
    in_body = np.flatnonzero((words.fields[mentions.matches.firsts] == BODY) & shown)
    documents = mentions.documents[in_body]
    records = np.empty(len(in_body), MENTION)
    records["start"] = mentions.matches.start_offsets[in_body] - words.bodies[documents]
    records["end"] = end_offsets[in_body] - words.bodies[documents]
    records["concept"] = weights.rows[in_body] - concept_edges[documents]
    records["score"] = mentions.scores[in_body]

    examples, groups = groups_of(weights.concepts)
    known = ontology.ids(weights.concepts[examples[len(weights.coined) :]])
    ids = tuple(np.array([*reversed(weights.coined), *known], object).take(groups).tolist())
    values = weights.weights.astype(np.float32)
    concept_rows = [slice(*pair) for pair in pairwise(concept_edges.tolist())]
    mention_rows = [slice(*pair) for pair in pairwise(np.searchsorted(documents, edges).tolist())]
    tag_counts = np.bincount(weights.documents[weights.tags], minlength=len(terms)).tolist()
    vectors = unit_rows(found.batch.contexts.documents).astype(np.float16)
    names = name_records(found.batch, mentions, weights.rows - concept_edges[mentions.documents], ontology)
    languages = found.batch.languages.codes
    rows = zip(languages, concept_rows, tag_counts, mention_rows, terms, vectors, names, strict=True)
    return [
        Annotation(language, ids[concepts], values[concepts], tag_count, records[places], phrases, vector, named)
        for language, concepts, tag_count, places, phrases, vector, named in rows
    ]
