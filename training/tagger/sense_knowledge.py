"""What WordNet and untagged Wikipedia text say of each sense, as vectors to compare with a word's surroundings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ontology.arrays.segments import softmax
from ontology.arrays.tables import Tables, run_starts
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Vectors
from ontology.store.lexicon import Lexicon
from ontology.text.plurals import regular_singulars
from ontology.text.vectors import unit_rows, word_vectors
from ontology.wordnet.database import archive_lines
from skmt.tagger.candidates.phrases import all_matches
from skmt.tagger.matches import Matches, longest_first
from skmt.tagger.senses.surroundings import TOPIC, WIDTH, Surroundings, surroundings_in_blocks
from skmt.tagger.text.contexts import contexts_of
from skmt.tagger.text.parts_of_speech import NOUN
from skmt.tagger.text.spelling import LOWER
from skmt.tagger.text.words import Words
from training.softmax import matrix

_ENOUGH_USES = 400
_USES_AT_ONCE = 50_000


@dataclass(frozen=True, slots=True)
class Network:
    """All of WordNet's synsets. Verbs and adjectives say much about the nouns derived from them. Nouns come first."""

    lemmas: list[list[str]]
    glosses: list[str]
    pairs: Integers
    symbols: Integers

    def links(self, *symbols: str) -> sparse.csr_array:
        """Shape (synsets, synsets): the pointers of these kinds, or of all."""
        pairs = self.pairs[np.isin(self.symbols, symbols)] if symbols else self.pairs
        return matrix(pairs[:, 0], pairs[:, 1], (len(self.glosses),) * 2)


def read_network() -> Network:
    files = zip("nvar", ("noun", "verb", "adj", "adv"), strict=True)
    lines = [(letter, line) for letter, name in files for line in archive_lines(f"data.{name}")]
    numbers = {(letter, line[:8]): number for number, (letter, line) in enumerate(lines)}
    lemmas, glosses, pairs, symbols = [], [], [], []
    for number, (_, line) in enumerate(lines):
        head, _, gloss = line.partition(" | ")
        _, _, _, size, *rest = head.split()
        end = 2 * int(size, 16)
        lemmas.append([word.partition("(")[0].replace("_", " ") for word in rest[:end:2]])
        glosses.append(gloss)
        for place in range(end + 1, end + 1 + 4 * int(rest[end]), 4):
            pairs.append((number, numbers[rest[place + 2].replace("s", "a"), rest[place + 1]]))
            symbols.append(rest[place])
    return Network(lemmas, glosses, np.array(pairs), np.array(symbols))


def row_shares(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array((1 / np.maximum(counts.sum(axis=1), 1e-9)).astype(np.float32)) @ counts


def direction(weights: sparse.csr_array, vectors: Vectors, doubt: float) -> Vectors:
    """The direction of each weighted sum, shortened where the weights add up to little beside `doubt`."""
    total = weights.sum(axis=1)[:, None].astype(np.float32)
    shortened: Vectors = unit_rows(weights @ vectors) * (total / (total + doubt))
    return shortened


def gloss_vectors(network: Network, lexicon: Lexicon, concepts: ConceptNumbers) -> tuple[dict[str, Vectors], Vectors]:
    """Vectors for these concepts from glosses, and how many glosses seem to use each of the lexicon's senses."""
    texts = [f"{' '.join(names)} {gloss}" for names, gloss in zip(network.lemmas, network.glosses, strict=True)]
    own, links = unit_rows(word_vectors().texts(texts)[:, :TOPIC]), network.links()
    relatives = direction(links, own, 1e-9)

    # Guess the sense of each noun in each gloss. Tag counts stay out of it: they know the held-out documents.
    users, phrases = np.array(list(_gloss_nouns(network, lexicon))).T
    owners, senses = lexicon.senses.locate(phrases)
    used, both = lexicon.senses.values[senses], unit_rows(own + relatives)
    parts = np.array_split(np.arange(len(used)), 500)
    closeness = np.concatenate([np.vecdot(both[users[owners[part]]], both[used[part]]) for part in parts])
    scores = 12 * closeness + 0.3 * np.log1p(np.diff(links.indptr))[used] - 5 * (lexicon.cases[senses] != LOWER)
    shares = softmax(scores, owners)
    uses = matrix(used, users[owners], links.shape, shares**2 * (used != users[owners]))
    vectors = {
        "gloss": own[concepts],
        "relatives' glosses": relatives[concepts],
        "derived words' glosses": direction(network.links("+")[concepts], own, 1e-9),
        "glosses that use it": direction(uses[concepts], own, 1),
    }
    return vectors, np.bincount(senses, shares, len(lexicon.cases))


def _gloss_nouns(network: Network, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    known: dict[str, int | None] = {}
    for number, gloss in enumerate(network.glosses):
        for word in dict.fromkeys(re.findall("[a-z]{3,}", gloss.lower())):
            if word not in known:
                phrases = map(lexicon.phrase, [*regular_singulars(word), word])
                known[word] = next((phrase for phrase in phrases if phrase is not None), None)
            if (phrase := known[word]) is not None:
                yield number, phrase


@dataclass(frozen=True, slots=True)
class Uses:
    """How the surroundings of some words or senses differ from those of all nouns, and how often each came."""

    surroundings: Vectors
    counts: Floats


def sampled_nouns(batches: Iterator[Words], lexicon: Lexicon) -> Iterator[tuple[Words, Matches]]:
    """The common nouns of each batch. Frequent ones are sampled ever more thinly, lest "year" set every mean."""
    random, seen = np.random.default_rng(0), np.zeros(len(lexicon.senses))
    for words in batches:
        matches = all_matches(words, lexicon)
        matches = matches[(words.pos[matches.ends - 1] == NOUN) & (words.cases[matches.ends - 1] == LOWER)]
        matches = matches[longest_first(matches, np.zeros(len(matches), bool), len(words.numbers))]
        seen += np.bincount(matches.phrases, minlength=len(seen))
        yield words, matches[random.random(len(matches)) * seen[matches.phrases] < _ENOUGH_USES]


def joined(parts: Iterable[Surroundings]) -> Surroundings:
    return Surroundings(*map(np.concatenate, zip(*parts, strict=True)))


def read_uses(batches: Iterator[Words], lexicon: Lexicon) -> tuple[Surroundings, Integers]:
    """The surroundings of a sample of the nouns, in half precision, and their phrases."""
    parts, phrases = [], []
    for words, matches in sampled_nouns(batches, lexicon):
        phrases.append(matches.phrases)
        for topics, neighbours, patterns in surroundings_in_blocks(words, contexts_of(words), matches):
            parts.append(Surroundings(topics.astype(np.float16), neighbours.astype(np.float16), patterns))
    return joined(parts), np.concatenate(phrases)


def summed_uses(
    sample: Surroundings, phrases: Integers, network: Tables, lexicon: Lexicon, senses: Integers, described: Vectors
) -> tuple[Uses, Uses]:
    """The uses of all the lexicon's phrases, and of `senses` as guessed from the vectors that describe them."""
    row_of = np.full(len(lexicon.cases), -1)
    row_of[senses] = np.arange(len(senses))
    by_phrase, by_sense = (
        Uses(np.zeros((size, WIDTH), np.float32), np.zeros(size)) for size in (len(lexicon.senses), len(senses))
    )
    for start in range(0, len(phrases), _USES_AT_ONCE):
        some = slice(start, start + _USES_AT_ONCE)
        topics, neighbours = (each[some].astype(np.float32) for each in sample[:2])
        around = Surroundings(topics, neighbours, sample.patterns[some]).encoded(network)
        _add(by_phrase, phrases[some], np.arange(len(around)), np.ones(len(around)), around)
        owners, places = lexicon.senses.locate(phrases[some])
        owners, rows = owners[row_of[places] >= 0], row_of[places[row_of[places] >= 0]]
        scores = np.vecdot((around - around.mean(axis=0))[owners], described[rows])
        _add(by_sense, rows, owners, softmax(scores, np.cumsum(run_starts(owners)) - 1) ** 2, around)
    mean = by_phrase.surroundings.sum(axis=0) / by_phrase.counts.sum()
    for uses in (by_phrase, by_sense):
        uses.surroundings[:] = (uses.surroundings - uses.counts[:, None] * mean) / (uses.counts[:, None] + 5)
    return by_phrase, by_sense


def _add(uses: Uses, rows: Integers, owners: Integers, weights: Floats, around: Vectors) -> None:
    distinct, places = np.unique(rows, return_inverse=True)
    uses.surroundings[distinct] += matrix(places, owners, (len(distinct), len(around)), weights) @ around
    uses.counts[distinct] += np.bincount(places, weights)


def telling_words(lexicon: Lexicon, seen: Floats, size: int) -> sparse.csr_array:
    """Shape (size, phrases): how far the use of each word tells how a concept is used. Ambiguous words tell less."""
    phrases = lexicon.senses.owners()
    likelihood = (lexicon.counts + 0.5 / np.maximum(lexicon.ranks, 1)) * (lexicon.cases == LOWER)
    shares = likelihood / np.maximum(np.bincount(phrases, likelihood), 1e-9)[phrases]
    return matrix(lexicon.senses.values, phrases, (size, len(seen)), shares**2 * (seen / (seen + 20))[phrases])


def related_words(network: Network, lexicon: Lexicon, senses: Integers, seen: Floats) -> dict[str, sparse.csr_array]:
    """Shape (senses, phrases): other words whose use tells how a sense is used."""
    phrases, concepts, size = lexicon.senses.owners(), lexicon.senses.values, len(network.glosses)
    naming = telling_words(lexicon, seen, size)
    up, rows = network.links("@", "@i"), concepts[senses]
    relations = {
        "synonyms in use": sparse.eye_array(size, dtype=np.float32, format="csr")[rows],
        "relatives in use": network.links()[rows],
        "siblings in use": up[rows] @ row_shares(up.T.tocsr()) + 0.3 * up[rows] @ up,
    }
    related = {}
    for name, relation in relations.items():
        words = (relation @ naming).tocoo()
        other = words.col != phrases[senses][words.row]
        related[name] = matrix(words.row[other], words.col[other], words.shape, words.data[other])
    return related
