"""Finding names and their kinds: `python -m benchmarks.names [--dev]`.

F1 on persons, organizations and places, by exact span and kind. The news has no gold: it is marked by the large model
that also taught the small one, without its headlines, on which that model is weak. `--dev` uses the parts on which
choices are made.
"""

import sys
from collections.abc import Sequence
from itertools import islice
from random import Random

from benchmarks.harness import print_table
from ontology.store.loading import open_ontology
from skmt.tagger.annotation import NAME_KINDS, Text
from skmt.tagger.tagger import Tagger
from training.datasets.everyday_texts import everyday_texts
from training.datasets.name_sets import MarkedText, gold_names
from training.names.teacher import Teacher

_STORIES = {"Reuters": 120, "BBC": 50}


def news(*, held_out: bool) -> dict[str, list[MarkedText]]:
    teacher, sets = Teacher(), {}
    for (name, size), texts in zip(_STORIES.items(), islice(everyday_texts(held_out=held_out), 2), strict=True):
        bodies = (" ".join(text.partition("\n")[2].split() or text.split()) for text in Random(0).sample(texts, size))
        sets[f"{name}, model-labelled"] = list(teacher.marked(bodies))
    return sets


def scores(texts: Sequence[MarkedText], tagger: Tagger, language: str | None = None) -> list[float]:
    """Precision, recall, F1, and F1 by span alone."""
    annotations = tagger.annotate([Text(each.text, language=language) for each in texts])
    gold = {(place, *name[:3]) for place, each in enumerate(texts) for name in each.names}
    found = {
        (place, start, end, NAME_KINDS[kind])
        for place, each in enumerate(annotations)
        for start, end, kind, _ in each.names.tolist()
    }
    gold, found = ({name for name in each if name[3] != "other"} for each in (gold, found))
    right, right_spans = len(gold & found), len({name[:3] for name in gold} & {name[:3] for name in found})
    mean = (len(gold) + len(found)) / 2
    return [100 * share for share in (right / len(found), right / len(gold), right / mean, right_spans / mean)]


def main() -> None:
    tagger, final = Tagger(open_ontology()), "--dev" not in sys.argv
    sets = {"EWT dev": gold_names("ewt", "dev")}
    if final:
        sets = {"EWT test": gold_names("ewt", "test"), "wikigold": gold_names("wikigold", "all")}
    sets |= news(held_out=final)
    rows = [[name, *(f"{score:.1f}" for score in scores(texts, tagger))] for name, texts in sets.items()]
    print_table(["Set", "Precision", "Recall", "F1", "F1 of spans"], rows)


if __name__ == "__main__":
    main()
