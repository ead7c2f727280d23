"""A few concepts in the place of WordNet, so that a test can compile many ontologies quickly."""

import itertools

import numpy as np
import pytest

from ontology.arrays.container import open_compiled
from ontology.layers.block import blocks
from ontology.store import compiler
from ontology.store.concept import Origin
from ontology.store.draft import Draft
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from ontology.store.overlay_compiler import compile_overlay
from ontology.store.vectors import text_steps, vector_tables

BACKBONE = {
    "entity": None,
    "person": "entity",
    "writer": "person",
    "criminal": "person",
    "thief": "criminal",
    "city": "entity",
}


def _backbone(advance):
    draft = Draft(None, Origin.WORDNET)
    words, concepts = list(BACKBONE), np.arange(len(BACKBONE))
    draft.add_names(concepts, words, count=5, rank=1)
    stigmatising = [word == "criminal" for word in words]
    ids = [f"wn:{word}" for word in words]
    draft.add_concepts(ids, words, [""] * len(words), stigmatising=stigmatising, category=3 + concepts)
    draft.add_parents(concepts, [[(f"wn:{parent}", "WordNet")] if parent else [] for parent in BACKBONE.values()])
    return draft


@pytest.fixture(scope="session")
def stacked(tmp_path_factory):
    """Compile stages, each an origin and its entries, on the small backbone."""
    folder, numbers = tmp_path_factory.mktemp("stacked"), itertools.count()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiler, "wordnet_draft", _backbone)
        patch.setattr(compiler, "wordnet_vectors", lambda: vector_tables(text_steps(list(BACKBONE))))
        compiler.compile_wordnet(folder / "backbone", lambda _: None)

    def stack(*stages):
        compiled = [open_compiled(folder / "backbone")]
        for origin, entries in stages:
            target = folder / str(next(numbers))
            if origin == Origin.USER:
                compile_overlay(Ontology(compiled), [("mine", "csv", entries)], target, lambda _: None)
                return Overlay(Ontology(compiled), open_compiled(target))
            compiler.compile_entries(target, compiled[-1], blocks(entries), lambda _: None)
            compiled.append(open_compiled(target))
        return Ontology(compiled)

    return stack
