"""Print random hits of `is:` for everyday concepts, to be judged by reading: `python -m benchmarks.concept_audit SEED`.

The text is news and web pages that no model was trained on. A hit is one mention from each of 30 random documents.
It is right if the marked words, in that place, mean the concept or a kind or instance of it.

Seeds below 100 draw on one half of the documents, which is for finding faults. The other half is for the figure.
"""

import random
import sys
import zlib
from collections import defaultdict

import numpy as np

from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger
from training.datasets import EVALUATION, json_lines

CONCEPTS = """company.n.01 disease.n.01 metallic_element.n.01 president.n.03 animal.n.01 capital.n.03 country.n.02
    city.n.01 food.n.02 vehicle.n.01 sport.n.01 weapon.n.01 fuel.n.01 athlete.n.01 musician.n.01 monetary_unit.n.01
    crime.n.01 drug.n.01 body_of_water.n.01 software.n.01""".split()
_FIRST_HELD_OUT_SEED = 100
_FROM_EACH_SOURCE = 500
_AROUND = 60


def is_held_out(text: str) -> bool:
    """Goes by the opening words, so that a story and its corrected repeat fall in the same half."""
    return zlib.crc32(" ".join(text.lower().split()[:6]).encode()) % 2 == 1


def sample_texts(chance: random.Random, *, held_out: bool) -> list[str]:
    texts = []
    for folder in ("reuters", "topics-bbc-news", "web-wcxb", "keyphrases-kpcrowd"):
        records = [record for file in sorted((EVALUATION / folder).glob("*.jsonl.xz")) for record in json_lines(file)]
        distinct = dict.fromkeys((record.get("text") or record.get("main_content") or "")[:6000] for record in records)
        half = [text for text in distinct if is_held_out(text) == held_out]
        texts += chance.sample(half, min(len(half), _FROM_EACH_SOURCE))
    return texts


def main(seed: int = 1, size: int = 30) -> None:
    chance, tagger = random.Random(seed), Tagger(open_ontology())
    ontology, texts = tagger.ontology, sample_texts(chance, held_out=seed >= _FIRST_HELD_OUT_SEED)
    wanted = ontology.find_all([f"wn:{name}" for name in CONCEPTS])
    hits = defaultdict(list)
    for text, annotation in zip(texts, tagger.annotate(list(map(Text, texts))), strict=True):
        concepts = ontology.find_all(annotation.concepts)[annotation.mentions["concept"]]
        owners, ancestors = ontology.ancestors.gather(concepts)
        for name, concept in zip(CONCEPTS, wanted, strict=True):
            if len(found := np.union1d(owners[ancestors == concept], np.flatnonzero(concepts == concept))):
                start, end, index, score = annotation.mentions[chance.choice(found)].tolist()
                quote = f"{text[max(start - _AROUND, 0) : start]}[{text[start:end]}]{text[end : end + _AROUND]}"
                hits[name].append(f"{' '.join(quote.split())} | {annotation.concepts[index]} {score:.1f}")
    for name in CONCEPTS:
        print(
            f"## {name}: {len(hits[name])} documents", *chance.sample(hits[name], min(size, len(hits[name]))), sep="\n"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
