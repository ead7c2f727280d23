"""Compares a search index with the catalog."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from zstandard import ZstdError

from ontology.errors import SkmtError
from skmt.catalog.collection_data import CollectionData
from skmt.search import conditions as c
from skmt.search.engines.engine import Reader
from skmt.search.index.entries import batches
from skmt.search.index.terms import decode_words

_COMPARED = {c.TAGGED: "tags", c.TERM: "significant terms", c.LABEL: "sources, types or labels", c.DAY: "dates"}
_COMPARED |= {c.PERSON: "people", c.ORGANIZATION: "organizations", c.PLACE: "places"}
_FEWEST_IN_A_GROUP, _GROUPS = 1000, 20
"""Counting any group takes time for each document of the index, so their number must not grow with it."""


def differences(collection: CollectionData, reader: Reader) -> list[str]:
    reader.verify()
    indexed = Counter(reader.search(c.EVERYTHING, reader.count(c.EVERYTHING) + 1, "newest").ids)
    repeated = indexed.total() - len(indexed)
    missing, differing = 0, set()
    for ids in collection.catalog.id_batches(max(_FEWEST_IN_A_GROUP, len(indexed) // _GROUPS)):
        present = sorted(id for id in ids if indexed.pop(id, 0))
        missing += len(ids) - len(present)
        if present:
            expected = _counts(collection, present)
            found = reader.facets(c.Among(tuple(present)), {field: len(each) + 1 for field, each in expected.items()})
            differing |= {field for field, each in expected.items() if dict(found[field]) != each}
    counted = [
        (missing, "Documents missing from the search index"),
        (len(indexed), "Removed documents still in the search index"),
        (repeated, "Documents that are in the search index twice"),
    ]
    return [f"{what}: {count:,}." for count, what in counted if count] + [
        f"The search index has other {what} than the catalog."
        for field, what in _COMPARED.items()
        if field in differing
    ]


def _counts(collection: CollectionData, ids: list[int]) -> dict[str, Counter[str]]:
    """For each field, how many of these documents should have each term."""
    counts = {field: Counter[str]() for field in _COMPARED}
    for start in range(0, len(ids), _FEWEST_IN_A_GROUP):
        some = ids[start : start + _FEWEST_IN_A_GROUP]
        for batch in batches(collection.catalog, collection.ontology, some, with_words=False):
            _read_words(collection.catalog.words(batch.numbers[c.ID].tolist()).values())
            for field, own in counts.items():
                column = batch.columns[field]
                own.update(dict(zip(column.terms, np.bincount(column.codes.values).tolist(), strict=True)))
    return counts


def _read_words(stored: Iterable[bytes]) -> None:
    try:
        for each in stored:
            decode_words(each)
    except (ZstdError, ValueError) as error:
        raise SkmtError(f"The catalog is damaged ({error}). Restore a backup with --replace.") from error
