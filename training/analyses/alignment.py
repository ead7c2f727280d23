"""Fits the linear map that carries the multilingual encoder's vectors into the English encoder's space.

Both read the same English texts. The multilingual one puts a translation where it puts the original, so the map holds
for its other languages too.
"""

import random
from itertools import islice

import numpy as np

from ontology.arrays.types import Floats
from skmt.encoder.encoding import ALIGNMENT, transformer
from skmt.encoder.fetching import fetch
from skmt.encoder.models import ENCODER, MULTILINGUAL_ENCODER, Model
from skmt.encoder.passages import passages_of, sentences_of
from training.datasets import KNOWLEDGE, json_lines
from training.datasets.varied_texts import varied_texts

_PASSAGES, _SENTENCES = 3000, 10_000
_PIECES_OF_A_TEXT = 3
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 25, 200
_RIDGE = 0.3


def samples() -> list[str]:
    texts = [text.text for _, text in varied_texts().values()]
    texts += [each["text"][:4000] for each in json_lines(KNOWLEDGE / "wikispeedia/articles.jsonl.xz")]
    chance = random.Random(0)
    spans = [(text, span) for text in texts for span in islice(passages_of(text), _PIECES_OF_A_TEXT)]
    sentences = [text[slice(*chance.choice(sentences_of(text, *span)))] for text, span in spans]
    sentences = [each for each in sentences if _SHORTEST_SENTENCE <= len(each) <= _LONGEST_SENTENCE]
    passages = [text[start:end] for text, (start, end) in chance.sample(spans, _PASSAGES)]
    return passages + chance.sample(sentences, min(_SENTENCES, len(sentences)))


def vectors(model: Model, texts: list[str]) -> Floats:
    fetch(model, None)
    return transformer(model).own_vectors(texts)


def fitted(sources: Floats, targets: Floats) -> Floats:
    """Shape (width, width), by ridge regression."""
    return np.linalg.solve(sources.T @ sources + _RIDGE * np.eye(sources.shape[1]), sources.T @ targets)


def main() -> None:
    texts = samples()
    alignment = fitted(vectors(MULTILINGUAL_ENCODER, texts), vectors(ENCODER, texts))
    np.save(ALIGNMENT, alignment.astype(np.float16))


if __name__ == "__main__":
    main()
