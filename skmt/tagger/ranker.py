"""The default way to choose senses."""

import numpy as np

from ontology.store.ontology import Ontology
from ontology.text.vectors import unit_rows
from skmt.tagger.candidates import Candidates, Scores
from skmt.tagger.contexts import Contexts
from skmt.tagger.segments import softmax
from skmt.tagger.words import Words


def learned_scores(words: Words, contexts: Contexts, candidates: Candidates, ontology: Ontology) -> Scores:
    documents = words.documents[candidates.matches.firsts][candidates.owners]
    closeness = np.einsum("cd,cd->c", unit_rows(contexts.documents)[documents], ontology.vectors(candidates.concepts))
    features = {"frequency": np.log(ontology.lexicon.counts[candidates.senses] + 0.5), "topic": 6 * closeness}
    return Scores(softmax(features["frequency"] + features["topic"], candidates.owners), features)
