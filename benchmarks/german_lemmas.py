"""German lemmas, against those of the test part of the GSD treebank."""

import lzma

from benchmarks.harness import print_table
from ontology.text.lemmas import lemma_of
from training.datasets import EVALUATION

_PARTS = {"Nouns": ("NOUN",), "Verbs": ("VERB", "AUX"), "Adjectives": ("ADJ",)}


def main() -> None:
    with lzma.open(EVALUATION / "pos-ud-german-gsd/de_gsd-ud-test.conllu.xz", "rt", encoding="utf-8") as lines:
        words = [cells[1:4] for line in lines if (cells := line.split("\t"))[0].isdigit() and cells[3] != "PUNCT"]
    groups = {name: [word for word in words if word[2] in tags] for name, tags in _PARTS.items()} | {"All words": words}
    rows = []
    for name, group in groups.items():
        unchanged = sum(form == lemma for form, lemma, _ in group)
        right = sum(lemma_of(form, "de") == lemma for form, lemma, _ in group)
        rows.append([name, f"{len(group):,}", f"{unchanged / len(group):.1%}", f"{right / len(group):.1%}"])
    print_table(["German", "Words", "Right as written", "Right lemma"], rows)


if __name__ == "__main__":
    main()
