"""Fit the network that doubts a name's best candidate: `python -m training.tagger.strangers`.

The examples are in data/judged-names.txt, sentences with shortened names, and texts whose unknown people are given the
names of known ones. The figures printed are cross-validated.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.optimize import minimize

from ontology.arrays.segments import best_of
from ontology.arrays.types import Floats, Mask, Stored
from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Text
from skmt.tagger.candidates.generation import CandidateGenerator
from skmt.tagger.models import MODELS
from skmt.tagger.names.linker import EntityLinker
from skmt.tagger.names.strangers import odds_by
from skmt.tagger.tagger import Tagger
from skmt.tagger.text.spelling import LOWER
from skmt.tagger.text.usage import PERSON, realms_of
from training.datasets.name_sets import gold_names
from training.datasets.shortened_names import in_batches, shortened_sentences
from training.datasets.varied_texts import data_lines, text_key, varied_texts

_HIDDEN, _FOLDS, _NETWORKS = 8, 4, 3
_PENALTY, _OF_DIRECT = 4.0, 0.3
_WEIGHTS = {"Judged": 1.0, "Shortened": 0.3, "Namesakes": 0.3}
_TITLES = ("Mr", "Mr.", "Ms", "Mrs", "Dr.")
_NAMESAKES = {"mail": 3, "news": 1}
"""How many a text of each kind gets at most."""
_FAMOUS, _MOST_REPEATS = 0.4, 8
_KEPT = 0.4
"""The probability from which the tagger keeps a link."""
_REACH = 90
"""Characters on each side of a judged name, which is also seen in so brief a text."""


@dataclass(frozen=True, slots=True)
class Link:
    text: int
    start: int
    name: str
    concept: int
    signs: Floats
    rivals: float
    """The strength of all the name's known meanings, as a multiple of this one's."""


def judged_texts() -> dict[int, Text]:
    """By key."""
    sets = gold_names("re3d", "open") + gold_names("crossner", "dev", "test") + gold_names("wnut17", "train")
    varied = (text for kind, text in varied_texts().values() if kind in ("news", "mail"))
    return {text_key(text): text for text in (*varied, *(Text(each.text) for each in sets))}


def best_links(texts: Sequence[Text], tagger: Tagger) -> Iterator[Link]:
    ontology, done = tagger.ontology, 0
    generator, linker, lexicon = CandidateGenerator(ontology), EntityLinker(ontology), ontology.lexicon
    for batch in in_batches(texts):
        parsed = tagger.parse(batch)
        found, words = generator.candidates(parsed), parsed.words
        common = (lexicon.cases[found.senses] == LOWER) & (lexicon.ranks[found.senses] > 0)
        firsts = best_of(common.astype(float), found.owners)
        nouns = np.where(common[firsts], found.concepts[firsts], -1)[found.any(~common)]
        found = found.keep(~common)
        ranking = linker.ranking(found, nouns, parsed)
        rows, signs = linker.doubted(found, ranking, parsed)
        matches = found.matches[found.owners[rows]]
        totals = (np.bincount(found.owners, ranking.strengths) + ranking.as_word)[found.owners[rows]]
        documents = words.documents[matches.firsts]
        yield from map(
            Link,
            (documents + done).tolist(),
            (matches.start_offsets - words.bodies[documents]).tolist(),
            words.written(matches.firsts, matches.ends),
            found.concepts[rows].tolist(),
            np.array(list(signs.values()), np.float32).T,
            totals / ranking.strengths[rows],
        )
        done += len(batch)


def judged_examples(tagger: Tagger) -> Iterator[tuple[Link, bool, int]]:
    """Each with whether it is right, and its text's key."""
    texts, verdicts = judged_texts(), {}
    for key, start, id, verdict in map(str.split, data_lines("judged-names.txt")):
        verdicts[int(key, 16), int(start), tagger.ontology.find(id)] = verdict == "+"
    excerpts = [(key, 0, texts[key]) for key in dict.fromkeys(key for key, _, _ in verdicts)]
    for key, start, _ in list(verdicts)[::3]:
        if start >= 0 and len(text := texts[key].text) > 4 * _REACH:
            low = text.find(" ", start - _REACH, start) + 1 if start > _REACH else 0
            excerpts.append((key, low, Text(text[low : start + _REACH].rpartition(" ")[0])))
    ontology, others, agreed = tagger.ontology, [], Counter[tuple[str, int]]()
    for link in best_links([text for _, _, text in excerpts], tagger):
        key, shift, _ = excerpts[link.text]
        if (verdict := verdicts.get((key, link.start + shift, link.concept))) is None:
            others.append((link, key))
        else:
            agreed[link.name, link.concept] += 1 if verdict else -len(verdicts)
            yield link, verdict, key
    # A name was drawn once however often it is used, and that of a famous thing hardly means anything else.
    uses = Counter[tuple[str, int]]()
    for link, key in {(link.name, key): (link, key) for link, key in others}.values():
        is_famous = ontology.popularity[link.concept] > _FAMOUS and realms_of(link.concept, ontology) != PERSON
        uses[pair := (link.name, link.concept)] += 1
        if is_famous and agreed[pair] > 0 and uses[pair] <= _MOST_REPEATS:
            yield link, True, key


def shortened_examples(tagger: Tagger) -> Iterator[tuple[Link, bool, int]]:
    passages = shortened_sentences(tagger)
    for link in best_links([Text(each.text) for each in passages], tagger):
        if " " not in link.name and (target := passages[link.text].targets.get(link.name)):
            yield link, tagger.ontology.find(target) == link.concept, link.text


def namesake_examples(tagger: Tagger) -> Iterator[tuple[Link, bool, int]]:
    """A name is drawn as often as a stranger would have it, which goes by how many known people share its words."""
    ontology, chance, concepts = tagger.ontology, random.Random(0), np.flatnonzero(tagger.ontology.named)
    people = [each.split() for each in ontology.labels(concepts[realms_of(concepts, ontology) == PERSON])]
    people = [each for each in people if len(each) == 2]
    given, surnames = (Counter(words) for words in zip(*people, strict=True))
    names = iter(chance.choices(people, [(given[first] - 1) * (surnames[last] - 1) for first, last in people], k=9000))
    texts, planted = [], []
    for kind, most in _NAMESAKES.items():
        for batch in in_batches([text for own, text in varied_texts().values() if own == kind]):
            parsed = tagger.parse(batch)
            rows = (parsed.names.kinds == PERSON) & (parsed.names.ends - parsed.names.firsts == 2)
            firsts, unknown = parsed.names.firsts[rows], [dict[str, None]() for _ in batch]
            for document, name in zip(
                parsed.words.documents[firsts], parsed.words.written(firsts, firsts + 2), strict=True
            ):
                if ontology.lexicon.phrase(name) is None:
                    unknown[document][name] = None
            for text, own in zip(batch, unknown, strict=True):
                if new := {name: " ".join(next(names)) for name in list(own)[:most]}:
                    texts.append(Text(body := reduce(lambda body, pair: body.replace(*pair), new.items(), text.text)))
                    planted.append(set(new.values()))
                    # And one of them by the surname alone, in a few lines.
                    start, surname = body.find(full := next(iter(new.values()))), next(names)[1]
                    around = body[max(start - _REACH, 0) : start + _REACH]
                    texts.append(Text(around.replace(full, f"{chance.choice(_TITLES)} {surname}")))
                    planted.append({surname})
    for link in best_links(texts, tagger):
        if link.name in planted[link.text]:
            planted[link.text].remove(link.name)
            yield link, False, link.text


def _fitted(table: Floats, rivals: Floats, right: Mask, weights: Floats, seed: int) -> dict[str, Floats]:
    """A link's probability is 1 / (rivals + odds), where the network gives the log of the odds."""
    size = table.shape[1]

    def parts(flat: Floats) -> list[Floats]:
        hidden, *rest = np.split(flat, np.cumsum([size * _HIDDEN, _HIDDEN, _HIDDEN, size]))
        return [hidden.reshape(size, _HIDDEN), *rest]

    penalties = _PENALTY * np.repeat([1, _OF_DIRECT, 0], [(size + 2) * _HIDDEN, size, 1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        hidden, constants, output, direct, constant = parts(flat)
        active = np.maximum(table @ hidden + constants, 0)
        odds = np.exp((active @ output + table @ direct + constant).clip(-30, 30))
        wrong = rivals - 1 + odds + 1e-9
        losses = np.log(rivals + odds) - np.log(wrong) * ~right
        slopes = weights * odds * (1 / (rivals + odds) - ~right / wrong)
        back = np.outer(slopes, output) * (active > 0)
        gradients = [(table.T @ back).ravel(), back.sum(axis=0), active.T @ slopes, table.T @ slopes, [slopes.sum()]]
        return weights @ losses + penalties @ flat**2 / 2, np.concatenate(gradients) + penalties * flat

    start = np.random.default_rng(seed).normal(0, 0.1, len(penalties))
    flat = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    return dict(zip(("hidden", "hidden.constants", "output", "direct", "constant"), parts(flat), strict=True))


def fit(table: Floats, rivals: Floats, right: Mask, weights: Floats) -> dict[str, Stored]:
    """The mean of a few networks, as one that takes the signs unscaled."""
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.1
    nets = [_fitted((table - mean) / spread, rivals, right, weights, seed) for seed in range(_NETWORKS)]
    hidden = np.hstack([net["hidden"] for net in nets]) / spread[:, None]
    direct = np.mean([net["direct"] for net in nets], axis=0) / spread
    model = {
        "hidden": hidden,
        "hidden.constants": np.hstack([net["hidden.constants"] for net in nets]) - mean @ hidden,
        "output": np.hstack([net["output"] for net in nets]) / _NETWORKS,
        "direct": direct,
        "constant": np.mean([net["constant"] for net in nets]) - mean @ direct,
    }
    return {name: np.array(values, np.float32) for name, values in model.items()}


def train(*examples: list[tuple[Link, bool, int]]) -> dict[str, Stored]:
    """In the order of `_WEIGHTS`."""
    links, verdicts, keys = zip(*(each for own in examples for each in own), strict=True)
    table, rivals = np.array([each.signs for each in links], float), np.array([each.rivals for each in links])
    right, odds, sizes = np.array(verdicts), np.zeros(len(links)), list(map(len, examples))
    sources, weights = np.repeat(list(_WEIGHTS), sizes), np.repeat(list(_WEIGHTS.values()), sizes)
    for fold in range(_FOLDS):
        held = np.array(keys) % _FOLDS == fold
        odds[held] = odds_by(fit(table[~held], rivals[~held], right[~held], weights[~held]), table[held])
    kept = 1 / (rivals + odds) >= _KEPT
    for name in _WEIGHTS:
        good, bad = kept[(sources == name) & right], kept[(sources == name) & ~right]
        print(
            f"{name}: kept {good.sum():,} of {len(good):,} right links, and {bad.sum():,} of {len(bad):,} wrong ones."
        )
    return fit(table, rivals, right, weights)


def main() -> None:
    tagger = Tagger(open_ontology())
    model = train(*(list(each(tagger)) for each in (judged_examples, shortened_examples, namesake_examples)))
    np.savez(MODELS / "strangers.npz", allow_pickle=False, **model)


if __name__ == "__main__":
    main()
