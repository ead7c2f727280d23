"""Rebuilds the starter pack from the public samples: `python -m training.starter_pack`. It takes a few minutes."""

from collections.abc import Sequence

from ontology.layers.entry import Entry
from ontology.layers.file import write_layer
from ontology.readers.article import Article
from ontology.store.loading import STARTER_PACK, open_ontology
from ontology.unifier.unifier import Unifier
from training.pack_entries import pack_entries
from training.pack_statistics import with_statistics
from training.wikipedia_samples import english_articles, simple_articles

# Seven steps either way move a cosine by about 0.01, and halve the size of the vectors.
_VECTOR_STEPS = 7


def build(english: Sequence[Article], simple: Sequence[Article]) -> list[Entry]:
    unifier = Unifier(open_ontology(starter_pack=False))
    return with_statistics(pack_entries(unifier, english, simple), [*english, *simple], unifier.classes)


def main() -> None:
    entries = build(list(english_articles()), list(simple_articles()))
    count = write_layer(STARTER_PACK, entries, level=19, vector_steps=_VECTOR_STEPS)
    print(f"{count:,} entries, {STARTER_PACK.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
