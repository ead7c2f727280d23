"""How likely each sense of a foreign noun is, with no sense-tagged text in its language.

A small network weighs the `Evidence`. It learns from translations which candidates turn up in the English original,
and serves all languages alike. The languages lend each other their senses, so a second round gains from the first.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from ontology.arrays.segments import highest_of
from ontology.arrays.types import Features, Floats
from training.languages.english_words import EnglishWords, places_of
from training.languages.evidence import Evidence, Meanings, Witnesses, first_meanings
from training.languages.nouns import Nouns
from training.languages.parallel import Use

_ROUNDS = 2
_UNITS, _STEPS, _RATE, _DECAY = 12, 250, 0.03, 3e-3
_UNEXPLAINED = 0.05
"""A translation is often so free that the original has none of a word's candidates."""


class SenseWeigher(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.direct = nn.Linear(size, 1)
        self.further = nn.Sequential(nn.Linear(size, _UNITS), nn.Tanh(), nn.Linear(_UNITS, 1, bias=False))

    def forward(self, features: Tensor) -> Tensor:
        odds: Tensor = (self.direct(features) + self.further(features))[:, 0]
        return odds


def _table(evidence: Evidence) -> Tensor:
    return torch.from_numpy(np.column_stack(list(evidence.features.values())).astype(np.float32))


def fitted(examples: Sequence[tuple[Nouns, Evidence, Sequence[Use]]]) -> SenseWeigher:
    tables, owners, found, weights = [], list[int](), [], list[float]()
    for nouns, evidence, uses in examples:
        places, table = places_of(nouns.lemmas), _table(evidence)
        known = [(places[use.span.lemma], use) for use in uses if use.span.lemma in places]
        counts = np.bincount([place for place, _ in known])
        for place, use in known:
            rows = slice(*evidence.lemmas.searchsorted([place, place + 1]))
            tables.append(table[rows])
            found += [use.concepts.get(concept, 0) for concept in evidence.concepts[rows].tolist()]
            owners += [len(weights)] * len(tables[-1])
            weights.append(counts[place] ** -0.5)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    features, owner, right, weight = torch.cat(tables), torch.tensor(owners), torch.tensor(found), torch.tensor(weights)
    weigher = SenseWeigher(features.shape[1])
    optimiser = torch.optim.Adam(weigher.parameters(), _RATE, weight_decay=_DECAY)
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        odds = weigher(features).clamp(-30, 30).exp()
        totals, explained = (torch.full(weight.shape, 1e-20).index_add(0, owner, each) for each in (odds, odds * right))
        likelihoods = explained / totals + _UNEXPLAINED
        optimiser.zero_grad()
        torch.autograd.backward(-(likelihoods.log() * weight).sum() / weight.sum())
        optimiser.step()
    return weigher


def shares(weigher: SenseWeigher, evidence: Evidence) -> Floats:
    """What a lemma's lack of 1 is the chance that it means something else."""
    odds = weigher(_table(evidence)).detach().double().exp().numpy()
    found: Floats = odds / np.bincount(evidence.lemmas, odds)[evidence.lemmas]
    found *= np.bincount(evidence.lemmas, found * _support(evidence.features))[evidence.lemmas]
    return found


def _support(features: Features) -> Floats:
    """From 0 to 1: how sure it is that the lemma can mean the candidate at all. The witnesses count as independent."""
    doubts = [
        np.where(features["listed"] > 0, 0.05, 1),
        np.exp(-3.5 * features["languages"] ** 1.5),
        np.interp(features["margin"], (0.55, 0.95), (1, 0.3)),
        np.interp(features["spelling"], (0.5, 0.9), (1, 0.5)),
    ]
    support: Floats = 1 - np.prod(doubts, axis=0)
    return support


def meanings_of(nouns: Nouns, evidence: Evidence, found: Floats, english: EnglishWords) -> Meanings:
    kept = found > 0.03 * highest_of(found, evidence.lemmas, len(nouns.lemmas))[evidence.lemmas]
    cells = (evidence.lemmas[kept], evidence.concepts[kept])
    concepts = csr_array((found[kept].astype(np.float32), cells), (len(nouns.lemmas), english.wordnet.wordnet_size))
    return Meanings(places_of(nouns.lemmas), concepts, concepts @ english.wordings)


def sense_priors(
    languages: Sequence[Nouns], uses: Mapping[str, Sequence[Use]], english: EnglishWords, witnesses: Witnesses
) -> dict[str, csr_array]:
    """For each language, shape (lemmas, concepts). `uses` are examples in some of them."""
    known = {each.recipe.freedict: first_meanings(each, english) for each in languages}
    for _ in range(_ROUNDS):
        evidence = {each: witnesses.evidence(each, known) for each in languages}
        weigher = fitted([(each, evidence[each], uses[each.code]) for each in languages if each.code in uses])
        known = {
            each.recipe.freedict: meanings_of(each, own, shares(weigher, own), english)
            for each, own in evidence.items()
        }
    return {each.code: known[each.recipe.freedict].concepts for each in languages}
