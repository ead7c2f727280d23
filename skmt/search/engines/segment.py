"""A segment of the Whoosh index: a batch of documents, inverted with NumPy into memory-mapped arrays.

Every field is stored alike. Its terms stand in *slots*, document after document, and each distinct term lists its
slots. A slot gives the document by bisection, and in a sequence field it is the position too.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import xxhash

from ontology.store.container import open_compiled, writing
from ontology.store.tables import Array, Ragged, Strings, Tables, offsets_of, run_starts
from skmt.collection.projection import DamagedProjectionError
from skmt.search import conditions as c
from skmt.search.batch import Batch, Column, offsets_from, renumbered

Postings = tuple[Array, Array]
"""Documents, as rising rows of the segment, and for each the frequency or level of what was looked for."""


def write_segment(folder: Path, batch: Batch) -> None:
    with writing(folder) as writer:
        writer.add(batch.numbers)
        for field, column in batch.columns.items():
            writer.add({f"{field}.{name}": array for name, array in _inverted(column, field in c.FACET_FIELDS).items()})


def _inverted(column: Column, is_facet: bool) -> Tables:
    used, codes = renumbered(column.codes.values)
    encoded = [column.terms[place].encode(errors="replace") for place in used.tolist()]
    order = sorted(range(len(encoded)), key=encoded.__getitem__)
    encoded = list(map(encoded.__getitem__, order))
    ranks = np.empty(len(order), np.uint32)
    ranks[order] = np.arange(len(order))
    codes = ranks.take(codes)
    # Sorting packed keys is several times faster than a stable argsort.
    keys = codes.astype(np.uint64) << np.uint64(32) | np.arange(len(codes), dtype=np.uint64)
    keys.sort()
    tables = {
        "terms.offsets": offsets_from(map(len, encoded)),
        "terms.values": np.frombuffer(b"".join(encoded), np.uint8),
        "slots.offsets": offsets_of(codes, len(order)).astype(np.uint32),
        "slots.values": keys.astype(np.uint32),
        "starts": column.codes.offsets.astype(np.uint32),
    }
    if column.levels is not None:
        tables["levels"] = column.levels
    if is_facet:
        tables |= {"codes": codes, "hashes": np.fromiter(map(xxhash.xxh3_64_intdigest, encoded), np.uint64)}
    return tables


class Field:
    def __init__(self, tables: Tables, name: str) -> None:
        self._tables, self._name = tables, name
        self.terms = Strings(tables, f"{name}.terms")
        self.slots = Ragged.stored(tables, f"{name}.slots")
        self.starts = tables[f"{name}.starts"]
        """The first slot of each document, and the number of slots."""
        self._levels = tables.get(f"{name}.levels")

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.starts).astype(np.int64)

    @property
    def hashes(self) -> Array:
        """Of each term of a facet field, by which the segments' counts are added up."""
        return self._tables[f"{self._name}.hashes"]

    def place(self, term: str) -> int:
        """Where a term is, or would be, among the sorted terms."""
        return bisect_left(range(len(self.slots)), term, key=self.terms.__getitem__)

    def starting(self, prefix: str) -> range:
        return range(self.place(prefix), self.place(prefix + "\U0010ffff"))

    def terms_in(self, places: range) -> list[str]:
        bounds = self._tables[f"{self._name}.terms.offsets"][places.start : places.stop + 1]
        joined = self._tables[f"{self._name}.terms.values"][bounds[0] : bounds[-1]]
        return (
            np.insert(joined, bounds[1:] - bounds[0], 0xFF)
            .tobytes()
            .decode(errors="surrogateescape")
            .split("\udcff")[:-1]
        )

    def slots_of(self, term: str) -> Array:
        place = self.place(term)
        return self.slots[place] if place < len(self.slots) and self.terms[place] == term else self.slots.values[:0]

    def postings(self, slots: Array) -> Postings:
        rows = self._rows(slots)
        firsts = np.flatnonzero(run_starts(rows))
        if self._levels is not None and len(slots):
            return rows[firsts], np.maximum.reduceat(self._levels[slots], firsts)
        return rows[firsts], np.diff(firsts, append=len(rows))

    def phrase(self, terms: Sequence[str]) -> Array:
        """The slots at which the terms start to follow one another, found from the rarest term on."""
        (shift, rarest), *others = sorted(enumerate(map(self.slots_of, terms)), key=lambda pair: len(pair[1]))
        starts = rarest[rarest >= shift] - shift
        for shift, slots in others:
            starts = starts[slots.take(slots.searchsorted(starts + shift), mode="clip") == starts + shift]
        return starts[self._rows(starts) == self._rows(starts + (len(terms) - 1))]

    def near(self, first: str, second: str, between: int) -> Array:
        """Slots of one term that have the other close by."""
        few, many = sorted([self.slots_of(first), self.slots_of(second)], key=len)
        rows, positions = self._rows(few), few.astype(np.int64)
        low = np.maximum(positions - between - 1, self.starts[rows])
        high = np.minimum(positions + between + 2, self.starts[rows + 1])
        return few[many.searchsorted(low) < many.searchsorted(high)]

    def counts(self, chosen: Array) -> Array:
        """For each term of a facet field, how many of the documents in a mask have it."""
        codes = self._tables[f"{self._name}.codes"]
        if 2 * np.count_nonzero(chosen) < len(chosen):
            return np.bincount(codes[chosen.repeat(self.lengths)], minlength=len(self.slots))
        others = np.bincount(codes[(~chosen).repeat(self.lengths)], minlength=len(self.slots))
        return np.diff(self.slots.offsets) - others

    def column(self) -> Column:
        """What was inverted, for merging."""
        codes = np.empty(len(self.slots.values), np.int32)
        codes[self.slots.values] = self.slots.owners()
        return Column(self.terms_in(range(len(self.slots))), Ragged(self.starts.astype(np.int64), codes), self._levels)

    def _rows(self, slots: Array) -> Array:
        return self.starts.searchsorted(slots, "right") - 1


class SegmentArrays:
    def __init__(self, folder: Path) -> None:
        compiled = open_compiled(folder)
        if compiled is None:
            raise DamagedProjectionError("A file of the search index is missing or damaged.")
        self._compiled = compiled
        self.fields = {name: Field(compiled.tables, name) for name in c.TERM_FIELDS}
        self.numbers = {name: compiled.tables[name] for name in c.NUMBER_FIELDS}

    def __len__(self) -> int:
        return len(self.numbers[c.ID])

    def is_intact(self) -> bool:
        """Read every byte, which opening does only if the file's time or size has changed."""
        memory = self.numbers[c.ID].base
        return isinstance(memory, memoryview) and xxhash.xxh3_64_hexdigest(memory) == self._compiled.digest

    def batch(self) -> Batch:
        return Batch({name: field.column() for name, field in self.fields.items()}, self.numbers)

    def postings(self, leaf: c.Leaf) -> Postings:
        match leaf:
            case c.Term(name, value):
                slots = self.fields[name].slots_of(value)
            case c.Phrase(name, values):
                slots = self.fields[name].phrase(values)
            case c.Near(name, first, second, between):
                slots = self.fields[name].near(first, second, between)
            case c.Concepts(name, ids):
                slots = np.sort(np.concatenate([np.empty(0, np.uint32), *map(self.fields[name].slots_of, ids)]))
            case c.Prefix(start):
                name, forms = c.FORMS, self.fields[c.FORMS]
                places, offsets = forms.starting(start), forms.slots.offsets
                slots = np.sort(forms.slots.values[offsets[places.start] : offsets[places.stop]])
            case c.Between(name, low, high):
                return _once_each((self.numbers[name] >= low) & (self.numbers[name] <= high))
            case c.Among(documents):
                return _once_each(np.isin(self.numbers[c.ID], documents))
        return self.fields[name].postings(slots)


def _once_each(chosen: Array) -> Postings:
    rows = np.flatnonzero(chosen)
    return rows, np.ones(len(rows), np.int64)
