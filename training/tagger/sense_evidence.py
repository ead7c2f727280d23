"""All the evidence for each sense, with or without some of SemCor's documents."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ontology.arrays.hashing import phrase_hash
from ontology.arrays.segments import groups_of
from ontology.arrays.types import Floats, Hashes, Integers, Mask, Vectors
from ontology.store.ontology import Ontology
from ontology.text.tokens import name_words
from ontology.text.vectors import unit_rows
from skmt.tagger.senses.model import collocation_hashes
from skmt.tagger.senses.surroundings import PARTS, TOPIC, WIDTH
from skmt.tagger.text.word_cache import WordCache
from training.datasets.running_text import wikipedia_words
from training.datasets.semcor import semcor_documents
from training.softmax import fit_softmax, matrix
from training.tagger.sense_clues import clues_of
from training.tagger.sense_examples import inventory_of, read_examples
from training.tagger.sense_knowledge import (
    direction,
    gloss_vectors,
    read_network,
    read_uses,
    related_words,
    row_shares,
    summed_uses,
)
from training.tagger.sense_network import Learned, descriptions_of, half_whitening, learn

_GUESSING = {"gloss": 12, "relatives' glosses": 9, "glosses that use it": 5}
"""Guesses at the senses in untagged text go by glosses and the network, so they know nothing of SemCor's examples."""
_GUESSING_NETWORK = 0.3
_COMPARED = ("topic", "learned topic", "learned neighbours")
"""The spaces in which uses are compared with each other."""
Source = tuple[str, str]
"""Where a vector comes from, and the space in which it is compared with the surroundings."""


class Evidence:
    """All that is known of each row, given which of SemCor's examples may be counted."""

    def __init__(self, ontology: Ontology, cache: WordCache) -> None:
        lexicon, network = ontology.lexicon, read_network()
        self.inventory = inventory_of(ontology, network, cache)
        self.examples = read_examples(ontology, self.inventory, cache)
        senses = self.inventory.senses
        self.concepts, self.ranks = lexicon.senses.values[senses], np.minimum(lexicon.ranks[senses], 20)
        self._counts, self._categories = lexicon.counts[senses], ontology.category[self.concepts]

        glosses, gloss_uses = gloss_vectors(network, lexicon, self.concepts)
        own_words = [self.inventory.names[phrase] for phrase in self.inventory.phrases]
        self.clues = clues_of(network, self.concepts, own_words, [each.text for each in semcor_documents()], cache)
        first_names = np.array([phrase_hash(name_words(network.lemmas[each][0])) for each in self.concepts], np.uint64)
        self._constants = {
            "uses in glosses": np.log(gloss_uses[senses] + 0.5),
            "pointers": np.log1p(np.diff(network.links().indptr))[self.concepts],
            "derived words": np.log1p(np.diff(network.links("+").indptr))[self.concepts],
            "examples in the gloss": np.log1p([network.glosses[each].count('"') / 2 for each in self.concepts]),
            "length of the gloss": np.log([len(network.glosses[each]) for each in self.concepts]),
            "depth": ontology.depth[self.concepts],
            **{f"category {number}": self._categories == number for number in np.unique(self._categories)},
            "first name": first_names == self.inventory.hashes[self.inventory.phrases],
            "special domain": np.diff(network.links(";c", ";u", ";r").indptr)[self.concepts] > 0,
        }
        step = row_shares(network.links("@", "@i")) * 0.8
        level = self._lineage = sparse.eye_array(step.shape[0], dtype=np.float32, format="csr")
        for _ in range(12):
            level = level @ step
            self._lineage = self._lineage + level

        uses, phrases = read_uses(wikipedia_words(cache), lexicon)
        priors = np.zeros(len(lexicon.cases))
        priors[senses] = self._priors()
        learned = learn(uses, phrases, descriptions_of(network, self._lineage, ontology), priors, ontology)
        self.network = learned.tables
        self._set_spaces(learned)
        self._vectors: dict[Source, Vectors] = {(name, "topic"): vectors for name, vectors in glosses.items()}
        for part, meanings in learned.meanings.items():
            self._vectors[f"network's {part}", "all"] = meanings[self.concepts] @ learned.projections[part].T
        described = _GUESSING_NETWORK * np.sum([self._vectors[f"network's {part}", "all"] for part in PARTS], axis=0)
        described[:, :TOPIC] += np.sum([weight * glosses[name] for name, weight in _GUESSING.items()], axis=0) / 2
        by_phrase, by_sense = summed_uses(uses, phrases, self.network, lexicon, senses, described)
        related = related_words(network, lexicon, senses, by_phrase.counts)
        guessed = sparse.diags_array(by_sense.counts.astype(np.float32))
        for space in _COMPARED:
            self._vectors["guessed uses", space] = direction(guessed, by_sense.surroundings @ self.spaces[space], 3)
            for name, words in related.items():
                self._vectors[name, space] = direction(words, by_phrase.surroundings @ self.spaces[space], 0.3)

    def _priors(self) -> Floats:
        """Each row's log odds, by what WordNet says of it apart from its counts."""
        table, examples = np.column_stack(list(self._constants.values())), self.examples
        odds: Floats = table @ fit_softmax(table[examples.rows], examples.owners, examples.right)
        return odds

    def _set_spaces(self, learned: Learned) -> None:
        around = self.examples.around.encoded(learned.tables)
        self.mean = around.mean(axis=0)
        around -= self.mean
        self.spaces = {"all": np.eye(WIDTH, dtype=np.float32), "topic": np.eye(WIDTH, TOPIC, dtype=np.float32)}
        """Shape (WIDTH, dimensions): each takes encoded surroundings to a space."""
        for part, projection in learned.projections.items():
            whitened = projection @ half_whitening(around @ projection, 0.1)
            self.spaces[f"learned {part}"] = whitened / np.linalg.norm(around @ whitened, axis=1).mean()
        self.around = {name: around @ space for name, space in self.spaces.items()}

    def constants(self, counted: Mask) -> dict[str, Floats]:
        """Each has the shape (rows, 3), for the three forms."""
        examples, size = self.examples, len(self.concepts)
        by_form = matrix(examples.rows, examples.forms, (size, 3), examples.right & counted).toarray()[:, :2]
        by_category = matrix(self._categories, np.arange(size), (256, size)) @ by_form
        overall = by_form.sum(axis=0) / by_form.sum()
        constants = self._constants | self._frequencies(counted)
        result = {name: np.repeat(values[:, None], 3, axis=1) for name, values in constants.items()}
        for name, counts in (("number", by_form), ("category's number", by_category[self._categories])):
            ratios = (counts / overall + 2) / (counts.sum(axis=1, keepdims=True) + 2)
            result[name] = np.pad(np.log(ratios), ((0, 0), (0, 1)))
        return result | {"plural only": np.tile([0, 0, 1], (size, 1))}

    def vectors(self, counted: Mask, rows: Integers) -> Iterator[tuple[Source, Floats]]:
        """The more examples a sense has, the less its gloss matters: each vector comes again, scaled by that."""
        seen = np.log1p(self._tag_counts(counted)[rows], dtype=np.float32)[:, None]
        for (name, space), vectors in self._plain_vectors(counted, rows):
            yield (name, space), vectors
            yield (f"{name}, by count", space), vectors * seen

    def _frequencies(self, counted: Mask) -> dict[str, Floats]:
        """A sense that one document repeats is less likely than one that several have."""
        examples, words, counts = self.examples, self.inventory.words, self._tag_counts(counted)
        shape, taken = (len(words), examples.documents.max() + 1), examples.right & counted
        of_senses = matrix(examples.rows, examples.documents, shape, taken).toarray()
        of_words = matrix(words[examples.rows], examples.documents, shape, taken).toarray()[words]
        return {
            "count": np.log(counts + 0.5),
            "never tagged": (counts == 0).astype(np.float32),
            "documents": np.log((of_senses > 0).sum(axis=1) + 0.3),
            "shares of documents": np.log((of_senses / np.maximum(of_words, 1) ** 0.8).sum(axis=1) + 0.3),
        }

    def _tag_counts(self, counted: Mask) -> Integers:
        hidden = np.bincount(self.examples.rows, self.examples.right & ~counted, len(self.concepts))
        counts: Integers = np.maximum(self._counts - hidden, 0)
        return counts

    def _plain_vectors(self, counted: Mask, rows: Integers) -> Iterator[tuple[Source, Floats]]:
        yield from ((source, vectors[rows]) for source, vectors in self._vectors.items())
        examples, concepts = self.examples, self.concepts[rows]
        taken = examples.right & counted
        shape = self._lineage.shape[0], len(examples.around.topics)
        tagged = matrix(self.concepts[examples.rows[taken]], examples.owners[taken], shape)
        # A class learns from the examples of all below it, with frequent senses damped, and teaches all below it.
        lineage = self._lineage[concepts]
        classes = np.unique(lineage.indices)
        below = self._lineage.T.tocsr()[classes] @ (sparse.diags_array((1 + tagged.sum(axis=1)) ** -0.5) @ tagged)
        _, bursts = groups_of(examples.documents[taken] << 32 | examples.rows[taken])
        size = len(self.concepts), shape[1]
        damped = matrix(examples.rows[taken], examples.owners[taken], size, np.bincount(bursts)[bursts] ** -0.3)[rows]
        for space in _COMPARED:
            around = self.around[space]
            inherited = lineage[:, classes] @ ((below @ around) / (below.sum(axis=1)[:, None] + 5))
            yield ("classes' examples", space), unit_rows(inherited)
            yield ("concept's examples", space), direction(tagged[concepts], around, 0.7)
            yield ("own examples", space), (damped @ around) / (damped.sum(axis=1)[:, None] + 4)

    def collocations(self, counted: Mask, neighbours: Hashes) -> tuple[Hashes, Floats]:
        """The hashes of the pairs of sense and neighbour that were seen, in order, and how much each says."""
        taken = self.examples.right & counted
        hashes, counts = np.unique(
            collocation_hashes(neighbours[taken], self.examples.rows[taken] + 1), return_counts=True
        )
        return hashes, np.log1p(counts)
