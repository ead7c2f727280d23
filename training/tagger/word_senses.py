"""Train the ranker of common nouns' senses on SemCor: `python -m training.tagger.word_senses`.

What is counted from SemCor is counted without the document that it is then tested on, so the weights learn how far
to trust it on unseen text. The accuracy printed at the end is of that kind; variants are chosen by it.
"""

import numpy as np

from ontology.arrays.segments import best_of, groups_of, places_in
from ontology.arrays.tables import run_starts
from ontology.arrays.types import Floats, Stored
from ontology.store.loading import open_ontology
from skmt.tagger.models import MODELS
from skmt.tagger.senses.model import collocation_hashes, other_mentions
from skmt.tagger.senses.surroundings import PARTS, WIDTH
from training.datasets.running_text import new_word_cache
from training.softmax import fit_softmax
from training.tagger.sense_evidence import Evidence, Source
from training.tagger.sense_shares import shifts

FOLDS = 8
RANK_STEP = 0.05
"""Set by hand: WordNet's ranks come from SemCor's counts, so fitting on SemCor would trust them far too much."""


def held_out_features(evidence: Evidence) -> dict[str | Source, Floats]:
    examples = evidence.examples
    features: dict[str | Source, Floats] = {}
    for fold in range(FOLDS):
        counted = examples.documents % FOLDS != fold
        held = np.flatnonzero(~counted)
        rows, owners = examples.rows[held], examples.owners[held]
        values: dict[str | Source, Floats] = {}
        for name, constants in evidence.constants(counted).items():
            values[name] = constants[rows, examples.forms[held]]
        distinct, places = np.unique(rows, return_inverse=True)
        around = {space: each[owners] for space, each in evidence.around.items()}
        for source, vectors in evidence.vectors(counted, distinct):
            values[source] = np.vecdot(around[source[1]], vectors[places])
        for side, neighbours in (("before", examples.before), ("after", examples.after)):
            hashes, strengths = evidence.collocations(counted, neighbours)
            values[side] = np.append(strengths, 0)[places_in(hashes, collocation_hashes(neighbours[held], rows + 1))]
        for key, column in values.items():
            features.setdefault(key, np.zeros(len(counted), np.float32))[held] = column
    clues = evidence.clues
    return features | {
        name: clues.evidence(each, examples.rows, examples.documents) for name, each in clues.sources.items()
    }


def fit(evidence: Evidence) -> tuple[dict[str | Source, float], Floats]:
    """The weights of the evidence, and those that blend a mention's score with its document's other mentions."""
    examples, features = evidence.examples, held_out_features(evidence)
    table = np.column_stack(list(features.values()))
    weights = fit_softmax(table, examples.owners, examples.right)
    scores = table @ weights
    _, same_sense = groups_of(examples.documents << 32 | examples.rows)
    table = np.column_stack([scores, other_mentions(scores, examples.owners, same_sense)])
    blend = fit_softmax(table, examples.owners, examples.right)
    accuracy = examples.right[best_of(table @ blend, examples.owners)].mean()
    print(f"Held-out accuracy on SemCor's {len(examples.around.topics):,} ambiguous nouns: {accuracy:.2%}")
    return dict(zip(features, weights.tolist(), strict=True)), blend


def folded(evidence: Evidence, weights: dict[str | Source, float], blend: Floats) -> dict[str, Stored]:
    """The model's tables. The score is linear, so all of a sense's vectors add up to one, and so do its clues."""
    examples, inventory, size = evidence.examples, evidence.inventory, len(evidence.concepts)
    everything = np.ones(len(examples.rows), bool)
    vectors = np.zeros((size, WIDTH), np.float32)
    for source, values in evidence.vectors(everything, np.arange(size)):
        vectors += weights[source] * values @ evidence.spaces[source[1]].T
    # Only differences between rivals count, so one sense of each word needs no vector.
    references = np.lexsort((evidence.ranks, inventory.words))[run_starts(np.sort(inventory.words))]
    has_vector = ~np.isin(np.arange(size), references)
    vectors = (vectors - vectors[references][inventory.words])[has_vector]
    # Rounding costs least where all the components that it is multiplied with vary alike.
    spreads = evidence.around["all"].std(axis=0) + 1e-3
    spreads[PARTS["topic"]] = 1
    vectors *= spreads
    scales = np.column_stack([np.sqrt((vectors[:, part] ** 2).mean(axis=1)) / 2.8 + 1e-6 for part in PARTS.values()])
    steps = np.repeat(scales, [part.stop - part.start for part in PARTS.values()], axis=1)
    nibbles = np.rint(vectors / steps).clip(-8, 7).astype(np.int8)

    constants = sum(weights[name] * values for name, values in evidence.constants(everything).items())
    constants -= RANK_STEP * evidence.ranks[:, None]
    constants += shifts(constants[:, 0], evidence.ranks, inventory)[:, None]
    clues = evidence.clues.best(sum(weights[name] * each for name, each in evidence.clues.sources.items()))
    clue_step = clues.data.max() / 255
    sides = {"before": examples.before, "after": examples.after}
    pairs = {side: evidence.collocations(everything, neighbours) for side, neighbours in sides.items()}
    hashes = np.concatenate([hashes for hashes, _ in pairs.values()])
    strengths = np.concatenate([weights[side] * strengths for side, (_, strengths) in pairs.items()])
    return {
        "phrases": inventory.hashes,
        "sense.phrases": inventory.phrases.astype(np.uint16),
        "sense.concepts": evidence.concepts,
        "sense.constants": constants.astype(np.float16),
        "sense.has_vector": has_vector,
        "sense.clue_counts": np.diff(clues.indptr).astype(np.uint8),
        "sense.clues_by_chance": (clues @ evidence.clues.chances).astype(np.float16),
        "vectors": nibbles[:, : WIDTH // 2] * np.int8(16) | nibbles[:, WIDTH // 2 :] & 15,
        "vectors.scales": scales.astype(np.float32),
        "mean": evidence.mean / spreads,
        **{name: each / spreads[PARTS["neighbours"]] for name, each in evidence.network.items()},
        "clue_words": evidence.clues.words,
        "clue_words.usual_count": evidence.clues.present.sum(axis=1).mean(),
        "clues": clues.indices.astype(np.uint16),
        "clues.weights": np.rint(clues.data / clue_step).astype(np.uint8),
        "clues.step": clue_step,
        "collocations": np.sort(hashes),
        "collocations.weights": strengths[np.argsort(hashes)].astype(np.float16),
        "blend": blend,
    }


def train() -> dict[str, Stored]:
    ontology = open_ontology(starter_pack=False)
    evidence = Evidence(ontology, new_word_cache(ontology.lexicon))
    return folded(evidence, *fit(evidence))


if __name__ == "__main__":
    np.savez(MODELS / "word-senses.npz", allow_pickle=False, **train())
