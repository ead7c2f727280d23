"""The model-labelled senses in `training/data/senses-CODE.txt`, which outweigh the learned ones."""

from functools import cache

from ontology.wordnet.database import read_synsets
from training.languages.nouns import RECIPES

_FALL = 0.4
"""Each sense is this much less likely than the one before it."""


@cache
def _concepts() -> dict[str, int]:
    synsets = enumerate(read_synsets(frozenset()))
    return {
        f"{lemma.text.lower().replace(' ', '_')}.{lemma.rank}": concept
        for concept, synset in synsets
        for lemma in synset.lemmas
    }


def corrections(code: str) -> dict[str, list[tuple[int, float]]]:
    """Each lemma's concepts with their probabilities."""
    file = RECIPES.with_name(f"senses-{code}.txt")
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    senses = {}
    for lemma, *words in (entry.split() for line in lines if not line.startswith("#") for entry in line.split(";")):
        concepts = dict.fromkeys(_concepts()[word if "." in word else f"{word}.1"] for word in words)
        total = sum(_FALL**place for place in range(len(concepts)))
        senses[lemma] = [(concept, _FALL**place / total) for place, concept in enumerate(concepts)]
    return senses
