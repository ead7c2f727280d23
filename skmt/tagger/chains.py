"""The sense-mapping algorithms of Kalender 3.2.3."""

import numpy as np

from ontology.store.ontology import Ontology
from skmt.tagger.candidates import Candidates, Scores
from skmt.tagger.options import Options
from skmt.tagger.words import Words


def chain_scores(words: Words, candidates: Candidates, ontology: Ontology, options: Options) -> Scores:
    """Score the candidates by `options.algorithm`."""
    owners = candidates.owners
    rank = 1 / (1 + np.arange(len(owners)) - np.searchsorted(owners, owners))
    return Scores(rank / np.bincount(owners, rank)[owners], {"rank": rank})
