"""Train the ranker of common nouns' senses on SemCor: `python -m training.word_senses`.

What is counted from SemCor is counted without the document that it is then tested on, so the weights learn how far
to trust it on unseen text. The accuracy printed at the end is of that kind; variants are chosen by it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ontology.store.hashing import extend, phrase_hash
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.store.tables import Array, HashIndex
from ontology.text.tokens import name_words
from ontology.text.vectors import DIMENSIONS, unit_rows
from ontology.wordnet.database import concepts_by_sense_key
from skmt.tagger.annotation import Span, Text
from skmt.tagger.candidates import Candidates
from skmt.tagger.contexts import NEIGHBOUR, PARTS, WIDTH, contexts_of, surroundings
from skmt.tagger.models import MODELS
from skmt.tagger.phrases import given_matches
from skmt.tagger.segments import best_of, groups_of, places_in
from skmt.tagger.senses import neighbour_hashes, other_mentions
from skmt.tagger.spelling import LOWER
from skmt.tagger.vocabulary import Vocabulary
from skmt.tagger.words import read_words
from training.running_text import new_vocabulary, wikipedia_words
from training.semcor import semcor_documents
from training.sense_knowledge import (
    Network,
    direction,
    gloss_vectors,
    read_network,
    related_words,
    row_shares,
    usual_surroundings,
)
from training.softmax import fit_softmax, matrix

FOLDS = 8
RANK_STEP = 0.05
"""Set by hand: WordNet's ranks come from SemCor's counts, so fitting on SemCor would trust them far too much."""
BLOCKS = {
    "topic": slice(0, DIMENSIONS),
    "before": slice(DIMENSIONS, DIMENSIONS + NEIGHBOUR),
    "after": slice(DIMENSIONS + NEIGHBOUR, WIDTH),
}
Source = tuple[str, str]
"""Where a vector comes from, and the block of the surroundings that it is compared with."""


@dataclass(frozen=True, slots=True)
class Inventory:
    """The senses that get a row: the common senses of words that have several, with those of their plurals."""

    senses: Array
    phrases: Array
    """Indexes into `hashes`."""
    hashes: Array
    words: Array
    """The same number for the senses that compete."""


@dataclass(frozen=True, slots=True)
class Examples:
    """SemCor's ambiguous nouns. `around` has a row for each noun, and the other arrays one for each candidate."""

    around: Array
    owners: Array
    rows: Array
    right: Array
    documents: Array
    forms: Array
    """0 for a singular, 1 for a plural, and 2 for a sense that only the plural has, such as that of "glasses"."""
    before: Array
    after: Array


def inventory_of(ontology: Ontology, network: Network, vocabulary: Vocabulary) -> Inventory:
    lexicon = ontology.lexicon
    names = sorted({tuple(name_words(name)) for lemmas in network.lemmas[: len(ontology)] for name in lemmas} - {()})
    singulars = [vocabulary.singulars[number] for number in vocabulary.numbers([name[-1] for name in names])]
    hashes = np.array([phrase_hash(name) for name in names], np.uint64)
    singular_hashes = [phrase_hash([*name[:-1], last]) for name, last in zip(names, singulars, strict=True)]
    phrases, singular_phrases = lexicon.lookup(hashes), lexicon.lookup(np.array(singular_hashes, np.uint64))
    known = np.flatnonzero(phrases >= 0)
    owners, senses = lexicon.senses.locate(phrases[known])
    common = lexicon.cases[senses] == LOWER
    owners, senses = known[owners[common]], senses[common]
    _, words = groups_of(np.where(singular_phrases >= 0, singular_phrases, phrases)[owners])
    kept = np.flatnonzero(np.bincount(words)[words] > 1)
    kept = kept[np.lexsort((lexicon.senses.values[senses[kept]], owners[kept]))]
    used, numbers = np.unique(owners[kept], return_inverse=True)
    return Inventory(senses[kept], numbers, hashes[used], groups_of(words[kept])[1])


def read_examples(ontology: Ontology, inventory: Inventory, vocabulary: Vocabulary) -> Examples:
    """The lemma is not given, as it is not in real use."""
    lexicon, concept_of = ontology.lexicon, concepts_by_sense_key()
    row_of = np.full(len(lexicon.cases), -1)
    row_of[inventory.senses] = np.arange(len(inventory.senses))
    parts, count = [], 0
    for number, document in enumerate(semcor_documents()):
        nouns = [word for word in document.words if any(key in concept_of for key in word.sense_keys)]
        text = Text(document.text, spans=tuple(Span(word.start, word.end) for word in nouns))
        words = read_words([text], vocabulary)
        answers = [
            (word.start + words.bodies[0]) << 32 | concept_of[key]
            for word in nouns
            for key in word.sense_keys
            if key in concept_of
        ]
        found = Candidates.of(given_matches([text], words, lexicon), lexicon)
        found = found.keep(row_of[found.senses] >= 0)
        right = np.isin(found.matches.start_offsets[found.owners] << 32 | found.concepts, answers)
        usable = ((np.bincount(found.owners, right) > 0) & (np.bincount(found.owners) > 1))[found.owners]
        found, right = found.keep(usable), right[usable]
        matches, owners = found.matches, found.owners
        forms = np.where(~found.plural & (matches.singular >= 0)[owners], 2, found.plural)
        before, after = neighbour_hashes(words, matches)
        around, documents = surroundings(words, contexts_of(words), matches), np.full(len(owners), number)
        parts.append(
            (around, owners + count, row_of[found.senses], right, documents, forms, before[owners], after[owners])
        )
        count += len(matches)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


class Evidence:
    """All that is known of each row, given which of SemCor's examples may be counted."""

    def __init__(self, ontology: Ontology, vocabulary: Vocabulary) -> None:
        lexicon, network = ontology.lexicon, read_network()
        self.inventory = inventory_of(ontology, network, vocabulary)
        self.examples = read_examples(ontology, self.inventory, vocabulary)
        self.mean = self.examples.around.mean(axis=0)
        self.centred = self.examples.around - self.mean
        senses = self.inventory.senses
        self.concepts, self.ranks = lexicon.senses.values[senses], np.minimum(lexicon.ranks[senses], 20)
        self._counts, self._categories = lexicon.counts[senses], ontology.category[self.concepts]

        glosses, gloss_uses = gloss_vectors(network, lexicon, self.concepts)
        self._vectors: dict[Source, Array] = {(name, "topic"): vectors for name, vectors in glosses.items()}
        usual, seen = usual_surroundings(wikipedia_words(vocabulary), lexicon)
        for name, words in related_words(network, lexicon, senses, seen).items():
            self._vectors |= {(name, block): direction(words, usual[:, part], 0.3) for block, part in BLOCKS.items()}
        first_names = np.array([phrase_hash(name_words(network.lemmas[each][0])) for each in self.concepts], np.uint64)
        self._constants = {
            "uses in glosses": np.log(gloss_uses[senses] + 0.5),
            "pointers": np.log1p(np.diff(network.links().indptr))[self.concepts],
            "first name": first_names == self.inventory.hashes[self.inventory.phrases],
            "special domain": np.diff(network.links(";c", ";u", ";r").indptr)[self.concepts] > 0,
        }
        step = row_shares(network.links("@", "@i")) * 0.8
        level = self._lineage = sparse.eye_array(step.shape[0], dtype=np.float32, format="csr")
        for _ in range(12):
            level = level @ step
            self._lineage = self._lineage + level

    def constants(self, counted: Array) -> dict[str, Array]:
        """Each has the shape (rows, 3), for the three forms."""
        examples, size = self.examples, len(self.concepts)
        hidden = np.bincount(examples.rows, examples.right & ~counted, size)
        by_form = matrix(examples.rows, examples.forms, (size, 3), examples.right & counted).toarray()[:, :2]
        by_category = matrix(self._categories, np.arange(size), (256, size)) @ by_form
        overall = by_form.sum(axis=0) / by_form.sum()
        constants = self._constants | {"count": np.log(np.maximum(self._counts - hidden, 0) + 0.5)}
        result = {name: np.repeat(values[:, None], 3, axis=1) for name, values in constants.items()}
        for name, counts in (("number", by_form), ("category's number", by_category[self._categories])):
            ratios = (counts / overall + 2) / (counts.sum(axis=1, keepdims=True) + 2)
            result[name] = np.pad(np.log(ratios), ((0, 0), (0, 1)))
        return result | {"plural only": np.tile([0, 0, 1], (size, 1))}

    def vectors(self, counted: Array, rows: Array) -> Iterator[tuple[Source, Array]]:
        yield from ((source, vectors[rows]) for source, vectors in self._vectors.items())
        examples, concepts = self.examples, self.concepts[rows]
        taken = examples.right & counted
        shape = self._lineage.shape[0], len(self.centred)
        tagged = matrix(self.concepts[examples.rows[taken]], examples.owners[taken], shape)
        # A class learns from the examples of all below it, with frequent senses damped, and teaches all below it.
        lineage = self._lineage[concepts]
        classes = np.unique(lineage.indices)
        below = self._lineage.T.tocsr()[classes] @ (sparse.diags_array((1 + tagged.sum(axis=1)) ** -0.5) @ tagged)
        inherited = lineage[:, classes] @ ((below @ self.centred) / (below.sum(axis=1)[:, None] + 5))
        for block, part in BLOCKS.items():
            yield ("examples", block), direction(tagged[concepts], self.centred[:, part], 0.7)
            yield ("classes' examples", block), unit_rows(inherited[:, part])

    def collocations(self, counted: Array, neighbours: Array) -> tuple[Array, Array]:
        """The hashes of the pairs of sense and neighbour that were seen, in order, and how much each says."""
        taken = self.examples.right & counted
        hashes, counts = np.unique(extend(neighbours[taken], self.examples.rows[taken] + 1), return_counts=True)
        return hashes, np.log1p(counts)


def held_out_features(evidence: Evidence) -> dict[str | Source, Array]:
    examples = evidence.examples
    features: dict[str | Source, Array] = {}
    for fold in range(FOLDS):
        counted = examples.documents % FOLDS != fold
        held = np.flatnonzero(~counted)
        rows, owners = examples.rows[held], examples.owners[held]
        values: dict[str | Source, Array] = {}
        for name, constants in evidence.constants(counted).items():
            values[name] = constants[rows, examples.forms[held]]
        distinct, places = np.unique(rows, return_inverse=True)
        around = evidence.centred[owners]
        for source, vectors in evidence.vectors(counted, distinct):
            values[source] = np.vecdot(around[:, BLOCKS[source[1]]], vectors[places])
        for side, neighbours in (("before", examples.before), ("after", examples.after)):
            hashes, strengths = evidence.collocations(counted, neighbours)
            values[side] = np.append(strengths, 0)[places_in(hashes, extend(neighbours[held], rows + 1))]
        for key, column in values.items():
            features.setdefault(key, np.zeros(len(counted), np.float32))[held] = column
    return features


def fit(evidence: Evidence) -> tuple[dict[str | Source, float], Array]:
    """The weights of the evidence, and those that blend a mention's score with its document's other mentions."""
    examples, features = evidence.examples, held_out_features(evidence)
    table = np.column_stack(list(features.values()))
    weights = fit_softmax(table, examples.owners, examples.right)
    scores = table @ weights
    _, same_sense = groups_of(examples.documents << 32 | examples.rows)
    table = np.column_stack([scores, other_mentions(scores, examples.owners, same_sense)])
    blend = fit_softmax(table, examples.owners, examples.right)
    accuracy = examples.right[best_of(table @ blend, examples.owners)].mean()
    print(f"Held-out accuracy on SemCor's {len(examples.around):,} ambiguous nouns: {accuracy:.2%}")
    return dict(zip(features, weights.tolist(), strict=True)), blend


def folded(evidence: Evidence, weights: dict[str | Source, float], blend: Array) -> dict[str, Array]:
    """The model's tables. The score is linear, so all of a sense's vectors add up to one."""
    examples, inventory, size = evidence.examples, evidence.inventory, len(evidence.concepts)
    everything = np.ones(len(examples.rows), bool)
    vectors = np.zeros((size, WIDTH), np.float32)
    for source, values in evidence.vectors(everything, np.arange(size)):
        vectors[:, BLOCKS[source[1]]] += weights[source] * values
    # What a word's senses share cannot tell them apart, and would use up the four bits.
    rivals = row_shares(matrix(inventory.words, np.arange(size), (inventory.words.max() + 1, size)))
    vectors -= (rivals @ vectors)[inventory.words]
    scales = np.column_stack([np.sqrt((vectors[:, part] ** 2).mean(axis=1)) / 2.8 + 1e-9 for part in PARTS.values()])
    steps = np.repeat(scales, [part.stop - part.start for part in PARTS.values()], axis=1)
    nibbles = np.rint(vectors / steps).clip(-8, 7).astype(np.int8)

    constants = sum(weights[name] * values for name, values in evidence.constants(everything).items())
    constants -= ((nibbles * steps) @ evidence.mean + RANK_STEP * evidence.ranks)[:, None]
    sides = {"before": examples.before, "after": examples.after}
    pairs = {side: evidence.collocations(everything, neighbours) for side, neighbours in sides.items()}
    hashes = np.concatenate([hashes for hashes, _ in pairs.values()])
    strengths = np.concatenate([weights[side] * strengths for side, (_, strengths) in pairs.items()])
    order, first_row = np.argsort(hashes), ((1, 0), (0, 0))
    return HashIndex.tables("collocations", hashes[order]) | {
        "collocations.weights": strengths[order].astype(np.float32),
        "phrases": inventory.hashes,
        "senses": inventory.phrases << 32 | evidence.concepts,
        "vectors": np.pad(nibbles[:, : WIDTH // 2] * np.int8(16) | nibbles[:, WIDTH // 2 :] & 15, first_row),
        "scales": np.pad(scales, first_row).astype(np.float32),
        "constants": np.pad(constants, first_row).astype(np.float32),
        "blend": blend,
    }


def train() -> dict[str, Array]:
    ontology = open_ontology(starter_pack=False)
    evidence = Evidence(ontology, new_vocabulary(ontology.lexicon))
    return folded(evidence, *fit(evidence))


if __name__ == "__main__":
    np.savez(MODELS / "word-senses.npz", allow_pickle=False, **train())
