"""Train the English name finder: `python -m training names`.

It learns from the gold sets that allow any use, from text that a large model has marked, and from made-up news, mail
and contracts. Neither wikigold nor EWT's development and test parts are among them.
"""

import re
from collections.abc import Iterator
from random import Random

import numpy as np

from ontology.arrays.types import Stored
from ontology.store.loading import open_ontology
from ontology.text.language import ENGLISH
from skmt.tagger.models import MODELS
from training.datasets.name_sets import MarkedName, MarkedText, gold_names
from training.names.fitting import Example, fit, word_tables
from training.names.frames import Frames
from training.names.inventory import Inventory
from training.names.passages import english_passages, passages_of
from training.names.teacher import Teacher
from training.names.variation import varied, wrapped

PASSAGES, ROUNDS = 4600, 12
_MADE_UP = 2800
"""Texts in each round."""
_LEAST_CERTAINTY = 0.7
_LONGEST = 3000
_DOUBTFUL = re.compile(r"@.*|[Bb]ank|.*-(?:based|born|owned|led|backed)|[^a-z]{7,}|.|us")
"""Marks that follow another custom than ours, or on which the teacher is weak: handles, defined terms, "U.S.-based"
as a whole, and words in capitals."""


def examples(taught: list[MarkedText]) -> tuple[list[Example], list[Example]]:
    """Those for every round, and those of which a round sees a third."""
    web = [Example(part, marks_others=False) for each in gold_names("ewt", "train") for part in _parts(each, _LONGEST)]
    others = [*gold_names("crossner", "train", "dev", "test"), *gold_names("wnut17", "train", "dev", "test")]
    tweets = [Example(_trusted(each), marks_others=False) for each in gold_names("btc", "all")]
    loans = [Example(_trusted(part)) for each in gold_names("sec", "train") for part in _parts(each, _LONGEST)]
    return [*web, *web, *(Example(_trusted(each)) for each in taught)], [*map(Example, others), *tweets, *loans]


def _trusted(marked: MarkedText) -> MarkedText:
    def is_sure(name: MarkedName) -> bool:
        return name.certainty >= _LEAST_CERTAINTY and not _DOUBTFUL.fullmatch(marked.text, name.start, name.end)

    return marked._replace(names=tuple(name._replace(certainty=is_sure(name)) for name in marked.names))


def _parts(marked: MarkedText, length: int) -> Iterator[MarkedText]:
    start = 0
    for text in passages_of(marked.text, length):
        inside = (each for each in marked.names if start <= each.start and each.end <= start + len(text))
        yield MarkedText(text, tuple(each._replace(start=each.start - start, end=each.end - start) for each in inside))
        start += len(text)


def models(taught: list[MarkedText], rounds: int) -> Iterator[dict[str, Stored]]:
    ontology = open_ontology()
    inventory, (main, lesser) = Inventory(ontology), examples(taught)
    frames = Frames(inventory)

    def draw(chance: Random) -> list[Example]:
        real = main + chance.sample(lesser, len(lesser) // 3)
        made_up = [Example(frames.text(chance)) for _ in range(_MADE_UP)]
        made_up[::3] = [Example(wrapped(each.marked, chance)) for each in made_up[::3]]
        return [each._replace(marked=varied(each.marked, inventory, chance)) for each in real] + made_up

    texts = list(dict.fromkeys(each.marked.text for each in main + lesser))
    return fit(draw, word_tables(texts, inventory, {}), ontology, rounds, ENGLISH)


def train() -> dict[str, Stored]:
    *_, model = models(list(Teacher().marked(english_passages()[:PASSAGES])), ROUNDS)
    return model


if __name__ == "__main__":
    np.savez(MODELS / "names-en.npz", allow_pickle=False, **train())
