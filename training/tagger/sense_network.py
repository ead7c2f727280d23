"""Learns from untagged text which surroundings suit which meaning, by telling each noun from others by its context.

A meaning is known only by what WordNet says of it, so what is learned from words with one sense carries over to the
senses of all others, also to those that SemCor lacks. Only the half that reads the context is shipped.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import relu

from ontology.arrays.hashing import word_hash
from ontology.arrays.segments import groups_of, softmax
from ontology.arrays.tables import Ragged, Tables
from ontology.arrays.types import Floats, Integers, Vectors
from ontology.files import cache_folder
from ontology.store.ontology import Ontology
from ontology.text.vectors import unit_rows, word_vectors
from skmt.encoder.encoding import transformer
from skmt.encoder.fetching import fetch
from skmt.encoder.models import ENCODER
from skmt.tagger.senses.surroundings import NEIGHBOUR, PARTS, PATTERNS, TOPIC, UNITS, WIDTH, Surroundings
from skmt.tagger.text.spelling import LOWER
from training.tagger.sense_knowledge import Network, direction

_DESCRIPTION, _MEANING_UNITS, _MATCHED = 512, 384, 80
_BATCH, _STEPS, _RATE = 384, 8000, 2.5e-3
_TOPIC_SCALE, _NEIGHBOUR_SCALE = 12.0, 3.0
"""Bring the inputs near a size of 1."""
_LEAST_SHARE = 0.04
_COMMON = 60
"""Words with more uses than this are drawn by the root of their number."""


@dataclass(frozen=True, slots=True)
class Learned:
    tables: Tables
    """For `Surroundings.encoded`."""
    projections: dict[str, Vectors]
    """For each part, shape (WIDTH, _MATCHED): from encoded surroundings to what is compared with a meaning."""
    meanings: dict[str, Vectors]
    """For each part, shape (concepts, _MATCHED)."""


class _Matcher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.neighbours, self.patterns = nn.Linear(6 * NEIGHBOUR, UNITS), nn.Embedding(PATTERNS, UNITS)
        nn.init.normal_(self.patterns.weight, std=0.1)
        self.of_topic, self.of_units = nn.Linear(TOPIC, _MATCHED), nn.Linear(UNITS, _MATCHED)
        self.hidden = nn.Linear(_DESCRIPTION, _MEANING_UNITS)
        self.output = nn.Linear(_DESCRIPTION + _MEANING_UNITS, 2 * _MATCHED, bias=False)

    def contexts(self, topics: Tensor, neighbours: Tensor, patterns: Tensor) -> Tensor:
        units = relu(self.neighbours(neighbours.float() * _NEIGHBOUR_SCALE) + self.patterns(patterns).sum(1))
        return torch.cat([self.of_topic(topics.float() * _TOPIC_SCALE), self.of_units(units)], 1)

    def meanings(self, descriptions: Tensor) -> Tensor:
        meanings: Tensor = self.output(torch.cat([descriptions, relu(self.hidden(descriptions))], 1)) / 4
        return meanings


def descriptions_of(network: Network, lineage: sparse.csr_array, ontology: Ontology) -> Vectors:
    """Shape (concepts, _DESCRIPTION): the main components of the vectors of its own gloss and its relatives'."""
    texts = [
        f"{', '.join(names)}: {gloss.strip()}" for names, gloss in zip(network.lemmas, network.glosses, strict=True)
    ]
    encoded, static, size = _encoded(texts), word_vectors().texts(texts), len(ontology)
    encoded, links = unit_rows(encoded - encoded.mean(axis=0)), network.links()[:size]
    classes = (lineage - sparse.eye_array(len(texts), dtype=np.float32))[:size]
    parts = [encoded[:size], direction(links, encoded, 1e-9), 0.6 * direction(classes, encoded, 1e-9)]
    parts += [0.7 * unit_rows(static[:size] + direction(links, static, 1e-9))]
    joined = np.hstack([*parts, 0.5 * np.eye(ontology.category.max() + 1, dtype=np.float32)[ontology.category]])
    joined -= joined.mean(axis=0)
    main = joined @ half_whitening(joined, 0)[:, -_DESCRIPTION:]
    scaled: Vectors = main / main.std()
    return scaled


def half_whitening(centred: Vectors, floor: float) -> Vectors:
    """To the principal components, the greatest last, with their spreads evened out halfway."""
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    whitening: Vectors = axes / (variances.clip(1e-9) + floor * variances.mean()) ** 0.25
    return whitening


def learn(uses: Surroundings, phrases: Integers, descriptions: Vectors, priors: Floats, ontology: Ontology) -> Learned:
    """`priors` has log odds for the lexicon's senses. Which sense a use has is left open, and summed over."""
    lexicon, random = ontology.lexicon, np.random.default_rng(0)
    common, owners = np.flatnonzero(lexicon.cases == LOWER), lexicon.senses.owners()
    shares = np.zeros(len(owners), np.float32)
    shares[common] = softmax(1.3 * priors[common], groups_of(owners[common])[1])
    likely = np.flatnonzero(shares > _LEAST_SHARE)
    senses = Ragged.grouped(owners[likely], likely, len(lexicon.senses))
    chances = np.minimum(1, _COMMON / np.bincount(phrases)[phrases]) ** 0.5 * (np.diff(senses.offsets)[phrases] > 0)

    torch.manual_seed(0)
    torch.set_num_threads(1)
    model, described = _Matcher(), torch.from_numpy(descriptions).bfloat16()
    optimiser = torch.optim.AdamW(model.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / _STEPS))
    for batch in random.choice(len(phrases), (_STEPS, _BATCH), p=chances / chances.sum()):
        words, rows = senses.gather(phrases[batch])
        concepts = np.pad(lexicon.senses.values[rows], (0, -len(rows) % 128))  # Each new shape compiles a kernel.
        with torch.autocast("cpu", torch.bfloat16):
            contexts = model.contexts(*(torch.from_numpy(each[batch]) for each in uses))
            scores = (model.meanings(described[concepts]) @ contexts.T)[: len(rows)]
        weights = scores.float().clamp(max=30).exp() * torch.from_numpy(shares[rows, None])
        fits = torch.zeros(_BATCH, _BATCH).index_add(0, torch.from_numpy(words), weights) + 1e-12  # (words, contexts)
        optimiser.zero_grad()
        (fits.sum(0).log() - fits.diagonal().log()).mean().backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return _exported(model, descriptions)


@torch.no_grad()
def _exported(model: _Matcher, descriptions: Vectors) -> Learned:
    weights = {name: values.numpy() for name, values in model.state_dict().items()}
    tables = {
        "network.neighbours": np.ascontiguousarray(weights["neighbours.weight"].T * _NEIGHBOUR_SCALE),
        "network.patterns": weights["patterns.weight"] + weights["neighbours.bias"] / 2,
    }
    projections = {name: np.zeros((WIDTH, _MATCHED), np.float32) for name in PARTS}
    projections["topic"][PARTS["topic"]] = weights["of_topic.weight"].T * _TOPIC_SCALE
    projections["neighbours"][PARTS["neighbours"]] = weights["of_units.weight"].T
    meanings = np.hsplit(model.meanings(torch.from_numpy(descriptions)).numpy(), 2)
    return Learned(tables, projections, dict(zip(PARTS, meanings, strict=True)))


def _encoded(texts: list[str]) -> Vectors:
    """By the product's encoder. That takes minutes, so it is cached."""
    file = cache_folder() / "training" / f"glosses-{ENCODER.version}-{word_hash(''.join(texts)):016x}.npy"
    if not file.exists():
        fetch(ENCODER, None)
        file.parent.mkdir(exist_ok=True)
        np.save(file, transformer(ENCODER).vectors(texts))
    vectors: Vectors = np.load(file)
    return vectors
