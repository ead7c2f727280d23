"""Fits the name finder's network to marked texts in any one language."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from ontology.arrays.hashing import word_hashes
from ontology.arrays.segments import groups_of, shifted
from ontology.arrays.types import Integers, Mask, Stored
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH
from ontology.text.tokens import token_key, tokenize
from skmt.tagger.annotation import NAME_KINDS, Text
from skmt.tagger.candidates.phrases import all_matches
from skmt.tagger.models import hash_index, load_model
from skmt.tagger.names.inputs import document_inputs, token_inputs, word_inputs
from skmt.tagger.names.lists import phrase_codes
from skmt.tagger.names.network import NO_NAME, STARTS
from skmt.tagger.text.contexts import contexts_of
from skmt.tagger.text.words import Words, read_words
from training.datasets.name_sets import MarkedText
from training.datasets.running_text import new_word_cache
from training.names.inventory import Inventory
from training.names.network import TrainedNetwork

_STEP_CHARACTERS = 16_000
_COMMON = 12
"""In how many texts a word must stand to get a vector of its own."""
_RATE, _DECAY = 5e-3, 0.05
_UNLISTED = 0.25
"""The share of texts that a step sees without the ontology's phrases, which cover Wikipedia better than anything."""


class Example(NamedTuple):
    marked: MarkedText
    marks_others: bool = True
    """If not, what is unmarked may still be a name of the kind `other`."""


def word_tables(texts: Sequence[str], inventory: Inventory, facts: Mapping[str, list[int]]) -> dict[str, Stored]:
    """The model's `words`, with their `name_parts` and `word_rows`. `facts` are further counts for each word."""
    counts = Counter(key for text in texts for key in set(map(token_key, set(tokenize(text)))))
    common = {key: row for row, key in enumerate(sorted(key for key in counts if counts[key] >= _COMMON), 1)}
    parts = inventory.parts()
    no_parts, no_facts = ([0] * len(next(iter(each.values()), [])) for each in (parts, facts))
    parts = {key: parts.get(key, no_parts) + facts.get(key, no_facts) for key in parts.keys() | facts.keys()}
    keys = list(parts.keys() | common.keys())
    hashes, none = word_hashes(keys), no_parts + no_facts
    keys = [keys[place] for place in np.argsort(hashes).tolist()]
    return {
        "words": np.sort(hashes),
        "name_parts": np.array([*(parts.get(key, none) for key in keys), none]).clip(max=255).astype(np.uint8),
        "word_rows": np.array([*(common.get(key, 0) for key in keys), 0], np.uint16),
    }


def fit(
    draw: Callable[[Random], list[Example]], tables: dict[str, Stored], ontology: Ontology, rounds: int, language: str
) -> Iterator[dict[str, Stored]]:
    """The model after each round. `draw` gives a round's examples, varied anew. Others start from English."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    start = None if language == ENGLISH else load_model(f"names-{ENGLISH}")
    chance, cache, index = Random(0), new_word_cache(ontology.lexicon), hash_index(tables["words"])
    example = word_inputs(cache.numbers(["the"]), cache, tables, index, ontology)
    network = TrainedNetwork(example, int(tables["word_rows"].max()) + 1)
    if start:
        network.start_from(start, index.find(start["words"]), tables["word_rows"])
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, (0.9, 0.99), weight_decay=_DECAY, fused=True)
    for number in range(rounds):
        steps = list(_steps(draw(chance), chance))
        for step, examples in enumerate(steps):
            done = (number + (step + 1) / len(steps)) / rounds
            optimiser.param_groups[0]["lr"] = _RATE * min(done / 0.02, 1.01 - done)
            words = read_words([Text(each.marked.text) for each in examples], cache)
            codes = phrase_codes(all_matches(words, ontology.lexicon), len(words.numbers), ontology)
            codes *= np.array([chance.random() > _UNLISTED for _ in examples])[words.documents]
            everywhere = np.ones(len(examples), bool)
            tokens = token_inputs(words, codes, everywhere, everywhere & (language == ENGLISH))
            firsts, rows = groups_of(numbers := words.numbers[tokens.near])
            topics = document_inputs(words, contexts_of(words))[words.documents[tokens.judged]]
            scores = network(word_inputs(numbers[firsts], cache, tables, index, ontology), rows, tokens, topics)
            optimiser.zero_grad()
            _loss(scores, *(each[tokens.judged] for each in _targets(examples, words))).backward()
            optimiser.step()
        yield tables | network.tables()


def _steps(examples: list[Example], chance: Random) -> Iterator[list[Example]]:
    chance.shuffle(examples)
    step, size = [], 0
    for example in examples:
        step.append(example)
        if (size := size + len(example.marked.text)) > _STEP_CHARACTERS:
            yield step
            step, size = [], 0


def _targets(examples: Sequence[Example], words: Words) -> tuple[Mask, Integers]:
    """For each token: the classes that would be right; and whether it starts a name (1), goes on with one (0), or
    is not known to do either (-1).
    """
    rows = [
        (body + name.start, body + name.end, NAME_KINDS.index(name.kind), name.certainty > 0)
        for example, body in zip(examples, words.bodies.tolist(), strict=True)
        for name in example.marked.names
    ]
    starts, ends, kinds, certain = np.array([*rows, (len(words.text), len(words.text) + 1, 0, 0)]).T
    names = np.searchsorted(ends, words.starts, "right")
    inside = starts[names] < words.ends
    right = np.where(inside, kinds[names], NO_NAME)[:, None] == np.arange(NO_NAME + 1)
    right[~inside & ~np.array([each.marks_others for each in examples])[words.documents], NAME_KINDS.index("other")] = (
        True
    )
    right[inside & (certain[names] == 0)] = True
    goes_on = shifted(inside, 1) & (names == shifted(names, 1))
    return right, np.where(inside & (certain[names] > 0), ~goes_on, -1)


def _loss(scores: torch.Tensor, right: Mask, starts: Integers) -> torch.Tensor:
    shares = scores[:, :STARTS].log_softmax(1).masked_fill(torch.from_numpy(~right), -1e4)
    known, first = (torch.from_numpy(each.astype(np.float32)) for each in (starts >= 0, starts > 0))
    return binary_cross_entropy_with_logits(scores[:, STARTS], first, known) - shares.logsumexp(1).mean()
