"""Rebuilds the starter pack from the public samples: `python -m training.pack.starter_pack`. It takes a few minutes."""

import gc
from collections.abc import Sequence

from ontology.layers.entry import Entry
from ontology.layers.file import read_layer, write_layer
from ontology.readers.article import Article
from ontology.store.loading import STARTER_PACK, open_ontology
from ontology.unifier.unifier import Unifier
from training.datasets.wikipedia_samples import english_articles, simple_articles
from training.pack.bodies import with_named_bodies
from training.pack.entries import pack_entries
from training.pack.minor import with_minor_entries
from training.pack.released import with_released_ids
from training.pack.short_names import with_short_names
from training.pack.statistics import with_statistics
from training.pack.twins import with_twins_joined

# Seven steps either way move a cosine by about 0.01, and halve the size of the vectors.
_VECTOR_STEPS = 7
_LEVEL = 17


def build(english: Sequence[Article], simple: Sequence[Article]) -> list[Entry]:
    unifier, articles = Unifier(open_ontology(starter_pack=False)), [*english, *simple]
    entries = with_statistics(pack_entries(unifier, english, simple), articles, unifier.classes)
    entries = with_minor_entries(with_named_bodies(entries, unifier.classes), articles, unifier)
    return with_short_names(with_twins_joined(entries, unifier.classes), unifier.classes)


def in_compact_order(entries: Sequence[Entry]) -> list[Entry]:
    """Entries of one class, in the order of their ids, compress best."""
    return sorted(entries, key=lambda entry: (entry.parents[0].id if entry.parents else "", entry.id))


def main() -> None:
    gc.disable()  # Millions of objects and no cycles.
    entries = with_released_ids(build(list(english_articles()), list(simple_articles())), read_layer(STARTER_PACK))
    count = write_layer(STARTER_PACK, in_compact_order(entries), level=_LEVEL, vector_steps=_VECTOR_STEPS)
    print(f"{count:,} entries, {STARTER_PACK.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
