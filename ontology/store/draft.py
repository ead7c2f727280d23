"""The rows of an ontology while it is compiled: those of the ontology below it, and what the entries add."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ontology.arrays.container import Compiled
from ontology.arrays.hashing import word_hashes
from ontology.arrays.tables import HashIndex, Ragged
from ontology.arrays.types import ConceptNumbers, Integers, Stored
from ontology.layers.block import EntryBlock
from ontology.store.concept import Origin

NO_CONCEPT = -1
"""The owner of a row of the names that is only there as a label."""
NO_LABEL = 0
"""The row of the names that stands in for an offensive concept's label."""

# A key is an id or an alias. Kept columns are copied from the ontology below, appended to, and stored again.
_KEPT = {
    "concept.key": "i",
    "concept.label": "i",
    "concept.named": "B",
    "concept.origin": "B",
    "concept.category": "B",
    "concept.popularity": "f",
    "concept.offensive": "B",
    "concept.stigmatising": "B",
    "name.count": "f",
    "name.rank": "B",
    "name.origin": "B",
    "name.hidden": "B",
}
OWNERS = {"key": "concept.keys", "name": "concept.names"}
"""The concept of each key and name is not stored, but follows from these tables."""
_TEXTS = ("concept.gloss", "key.text", "name.text")
_Value = TypeVar("_Value")


def owners_of(rows: Sequence[Sequence[object]], owners: ConceptNumbers) -> ConceptNumbers:
    """The owner of each value of the rows."""
    return owners.repeat(np.fromiter(map(len, rows), np.int64, len(rows)))


def _at(column: Sequence[_Value], places: Sequence[int]) -> Sequence[_Value]:
    """The places ascend."""
    return column if len(places) == len(column) else [column[place] for place in places]


def _extend(column: "array[Any]", values: ArrayLike, size: int) -> None:
    column.frombytes(np.broadcast_to(np.asarray(values, column.typecode), size).tobytes())


class _Texts:
    def __init__(self, below: Ragged | None) -> None:
        self.offsets = array("q", below.offsets.astype(np.int64).tobytes() if below is not None else [0])
        self.values = bytearray(below.values.data if below is not None else b"")

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def extend(self, texts: Sequence[str]) -> None:
        joined = np.frombuffer("".join(texts).encode("utf-8", "replace"), np.uint8)
        characters = np.append(np.flatnonzero(joined >> 6 != 2), len(joined))  # Where each starts.
        ends = characters[np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()]
        _extend(self.offsets, len(self.values) + ends, len(texts))
        self.values += joined.data


class Links:
    """Links whose targets are known by the hashes of their ids, because a target may come later in the layer."""

    def __init__(self) -> None:
        self.owners, self.targets, self.sources = array("i"), array("Q"), array("H")

    def add(self, owners: ConceptNumbers, targets: Iterable[str]) -> None:
        _extend(self.owners, owners, len(owners))
        _extend(self.targets, word_hashes(targets), len(owners))


class Draft:
    """Takes many rows at a time, a column after another."""

    def __init__(self, below: Compiled | None, origin: Origin) -> None:
        self.below, self.origin = below, origin
        self._columns: dict[str, array[Any]] = {
            name: array(code, below.tables[name].tobytes() if below else b"") for name, code in _KEPT.items()
        }
        self._texts = {name: _Texts(Ragged.stored(below.tables, name) if below else None) for name in _TEXTS}
        for kind, name in OWNERS.items():
            owners = np.full(len(self._texts[f"{kind}.text"]), NO_CONCEPT, np.int32)
            if below:
                owned = Ragged.stored(below.tables, name)
                owners[owned.values] = owned.owners()
            self._columns[f"{kind}.concept"] = array("i", owners.tobytes())
        self.first_new, self.first_name = len(self), len(self._texts["name.text"])
        self.key_hashes = array("Q")
        """Of the new keys."""
        self.links = {name: Links() for name in ("parents", "holonyms", "domains", "related")}
        self.sources: dict[str, int] = {name: n for n, name in enumerate(below.facts["sources"] if below else [])}
        self.merges: list[tuple[int, int]] = []
        """Pairs of concepts that an entry showed to be one."""
        self._concepts_by_key: dict[int, int] = {}
        self._last_names: dict[str, int] = {}
        if not below:
            self.add_names(NO_CONCEPT, ["offensive term"])

    def __len__(self) -> int:
        return len(self._columns["concept.key"])

    def add(self, block: EntryBlock) -> list[int]:
        """Take in a block of entries, and give back the places of those that made new concepts."""
        concepts, created, aliases = self._identify(block)
        taken = np.flatnonzero(concepts >= 0).tolist()
        concepts, texts = concepts[taken], [each or [None] for each in _at(block.names, taken)]
        labels, related = _at(block.labels, taken), _at(block.related, taken)
        self.add_names(
            owners_of(texts, concepts),
            [label if text is None else text for label, own in zip(labels, texts, strict=True) for text in own],
            count=[each for own in _at(block.counts, taken) for each in own or [0]],
        )
        ids, labels, glosses = (_at(column, created) for column in (block.ids, block.labels, block.glosses))
        self.add_concepts(ids, labels, glosses, named=_at(block.named, created))
        self.add_keys(list(aliases.values()), list(aliases))
        self.add_parents(concepts, _at(block.parents, taken))
        self.links["related"].add(owners_of(related, concepts), chain.from_iterable(related))
        np.maximum.at(self._column("concept.popularity"), concepts, np.array(block.popularity, np.float32)[taken])
        if self.origin == Origin.GENERAL:
            unlabelled = np.array([not label for label in block.labels])
            self._column("concept.named")[concepts[(unlabelled & block.named)[taken]]] = True
        return created

    def add_names(self, concepts: ArrayLike, texts: Sequence[str], **columns: ArrayLike) -> None:
        """Columns that are not given are 0. A hidden name is recognised in text, but never shown or suggested."""
        self._last_names = dict(zip(texts, count(len(self._texts["name.text"]))))
        self._texts["name.text"].extend(texts)
        self._add_rows("name", len(texts), columns | {"concept": concepts, "origin": self.origin})

    def add_concepts(
        self, ids: Sequence[str], labels: Sequence[str | None], glosses: Sequence[str], **columns: ArrayLike
    ) -> None:
        """One with no label that is fit to show is offensive. Add their names first, so that labels can share rows."""
        rows = self._last_names
        self.add_names(NO_CONCEPT, [label for label in labels if label and label not in rows])
        rows |= self._last_names
        columns |= {
            "key": np.arange(len(ids)) + len(self._texts["key.text"]),
            "label": [rows[label] if label else NO_LABEL for label in labels],
            "offensive": [not label for label in labels],
        }
        self.add_keys(np.arange(len(ids)) + len(self), ids)
        self._texts["concept.gloss"].extend(glosses)
        self._add_rows("concept", len(ids), columns | {"origin": self.origin})

    def add_keys(self, concepts: ArrayLike, keys: Sequence[str]) -> None:
        self._texts["key.text"].extend(keys)
        _extend(self.key_hashes, word_hashes(keys), len(keys))
        self._add_rows("key", len(keys), {"concept": concepts})

    def add_parents(self, concepts: ConceptNumbers, parents: Sequence[Sequence[tuple[str, str]]]) -> None:
        """For each concept: its parents' ids, each with its source."""
        links, pairs, sources = self.links["parents"], list(chain.from_iterable(parents)), self.sources
        links.add(owners_of(parents, concepts), [id for id, _ in pairs])
        links.sources.extend([sources.setdefault(source, len(sources)) for _, source in pairs])

    def source(self, name: str) -> int:
        return self.sources.setdefault(name, len(self.sources))

    def close(self) -> dict[str, Stored]:
        """The columns as arrays. Nothing can be added after this."""
        self._concepts_by_key.clear()
        tables = {name: self._column(name) for name in self._columns}
        for name, texts in self._texts.items():
            tables |= Ragged(np.frombuffer(texts.offsets, np.int64), np.frombuffer(texts.values, np.uint8)).tables(name)
        return tables

    def _column(self, name: str) -> Stored:
        return np.frombuffer(self._columns[name], self._columns[name].typecode)

    def _add_rows(self, kind: str, size: int, values: dict[str, ArrayLike]) -> None:
        for name, column in self._columns.items():
            if name.startswith(kind):
                _extend(column, values.get(name.partition(".")[2], 0), size)

    def _identify(self, block: EntryBlock) -> tuple[Integers, list[int], dict[str, int]]:
        """Each entry's concept or -1, the places of the entries that make one, and the other new keys' concepts."""
        hashes, known = word_hashes(chain(block.ids, *block.aliases)), self._concepts_by_key
        if self.below:
            places = HashIndex(self.below.tables, "keys").find(hashes)
            found = self.below.tables["keys.concepts"][places[places >= 0]]
            known.update(zip(hashes[places >= 0].tolist(), found.tolist(), strict=True))
        of_ids, of_aliases = hashes[: len(block.ids)].tolist(), iter(hashes[len(block.ids) :].tolist())
        concepts, created, others, first = list[int](), list[int](), dict[str, int](), len(self)
        for id, hashed, label, aliases in zip(block.ids, of_ids, block.labels, block.aliases, strict=True):
            keys = (hashed, *islice(of_aliases, len(aliases))) if aliases else (hashed,)
            if hashed in known or (aliases and not known.keys().isdisjoint(keys)):
                concept, *rest = (known[key] for key in keys if key in known)
                if label:
                    self.merges += [(min(concept, other), max(concept, other)) for other in rest if other != concept]
            elif label:
                known[hashed] = concept = first + len(created)
                created.append(len(concepts))
            else:
                concept = -1  # An entry without a label only extends: it neither makes nor merges concepts.
            concepts.append(concept)
            if aliases and concept >= 0:
                for key, text in zip(keys, (id, *aliases), strict=True):
                    if key not in known:
                        known[key] = others[text] = concept
        return np.array(concepts), created, others
