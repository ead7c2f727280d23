"""Compiles a collection's vocabularies as a small ontology of their own, on an excerpt of the general one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from ontology.arrays.container import writing
from ontology.arrays.hashing import word_hashes
from ontology.arrays.tables import HashIndex, Ragged, Tables
from ontology.arrays.types import ConceptNumbers, Integers, Stored
from ontology.layers.block import blocks
from ontology.layers.entry import Entry, Name, Statement
from ontology.layers.statements import LABELS, SAME_NAME, SYNONYMS, recalled_statements
from ontology.store.ancestors import Ancestors
from ontology.store.compiler import Advance, added, finish, foundation
from ontology.store.concept import Origin
from ontology.store.draft import Draft, owners_of
from ontology.store.ontology import Ontology
from ontology.store.overlay import RELATIONS, StatedLabel, overlaid_numbers
from ontology.store.vectors import vector_tables, write_vectors
from ontology.text.vectors import DIMENSIONS
from ontology.wordnet.patch import Slurs

_ENGLISH = "en"
_FEWEST = 2
"""The compiler needs an excerpt of at least so many concepts."""
_ENDING = 3
"""How many letters at its end the singular of a label may change."""


def compile_overlay(
    general: Ontology, layers: Sequence[tuple[str, str, Iterable[Entry]]], folder: Path, advance: Advance
) -> None:
    """Each layer is its name, its kind and its entries."""
    listed = [(place, entry) for place, (_, _, entries) in enumerate(layers) for entry in entries]
    namesakes = general.find_all([_namesake(entry) for _, entry in listed])
    entries = [_prepared(entry) for _, entry in listed]
    borrowed = _borrowed(entries, general)
    draft = Draft(foundation(_excerpt(general, borrowed), {"wordnet_size": general.wordnet_size}), Origin.USER)
    with writing(folder) as writer:
        unused = vector_tables(np.zeros((len(borrowed), DIMENSIONS), np.int8))
        write_vectors(writer, added(draft, blocks(entries), advance), lambda: unused)
        tables = finish(draft, writer, Slurs())  # What users write in their own vocabulary is theirs to judge.
        places = HashIndex(tables, "keys").find(word_hashes(entry.id for entry in entries))
        rows = np.where(places < 0, -1, tables["keys.concepts"][places])
        facts = _Facts(len(draft), {entry.id for entry in entries})
        for (place, _), entry, row, namesake in zip(listed, entries, rows.tolist(), namesakes.tolist(), strict=True):
            if entry.label:
                facts.add(row, entry, place, layers[place][1], namesake)
        writer.add(facts.tables() | {"borrowed": borrowed})
        writer.add(_added_links(general, tables, overlaid_numbers(borrowed, len(general), len(draft))))
        writer.facts |= {"wordnet_size": general.wordnet_size, "irregular_plurals": {}}
        writer.facts |= {"vocabularies": [name for name, _, _ in layers], "languages": list(facts.languages)}


def _namesake(entry: Entry) -> str:
    return next((parent.id for parent in entry.parents if parent.source == SAME_NAME), "")


def _prepared(entry: Entry) -> Entry:
    """With only its stated parents, and a count of 1 for each spelling of its label."""
    label = entry.label.partition(" (")[0].casefold()
    stem = label[: max(len(label) - _ENDING, _ENDING)]
    names = (
        Name(name.text, float(name.text.casefold().startswith(stem) and len(name.text) <= len(entry.label)))
        for name in entry.names or [Name(entry.label)]
    )
    return replace(entry, names=tuple(names), parents=tuple(each for each in entry.parents if each.source != SAME_NAME))


def _borrowed(entries: Sequence[Entry], general: Ontology) -> ConceptNumbers:
    """The general concepts that the entries name, all below those that get a parent, and all above any of them."""
    named = general.find_all([key for each in entries for key in (each.id, *each.aliases, *each.related)])
    parents = general.find_all([parent.id for entry in entries for parent in entry.parents])
    level = general.find_all([key for entry in entries if entry.parents for key in (entry.id, *entry.aliases)])
    found: list[Integers] = [np.arange(_FEWEST), named[named >= 0], parents[parents >= 0], level := level[level >= 0]]
    while len(level := np.unique(general.children.gather(level)[1])):
        found.append(level)
    concepts = np.unique(np.concatenate(found))
    return np.union1d(concepts, general.ancestors.gather(concepts)[1]).astype(np.int32)


def _excerpt(general: Ontology, concepts: ConceptNumbers) -> Draft:
    """Their ids and hierarchy. They pass for WordNet's, which no layer can merge."""
    draft, rows, numbers = Draft(None, Origin.WORDNET), np.arange(len(concepts)), concepts.tolist()
    labels = [None if general.offensive[number] else general.label(number) for number in numbers]
    columns = {name: getattr(general, name)[concepts] for name in ("named", "category", "stigmatising")}
    draft.add_concepts(general.ids(concepts), labels, [""] * len(rows), **columns)
    aliases = list(map(general.aliases, numbers))
    draft.add_keys(owners_of(aliases, rows), list(chain.from_iterable(aliases)))
    parents = (zip(general.ids(general.parents[each]), general.parent_sources(each), strict=True) for each in numbers)
    draft.add_parents(rows, list(map(list, parents)))
    return draft


def _added_links(general: Ontology, tables: Tables, numbers: ConceptNumbers) -> dict[str, Stored]:
    """For each relation, the links that the general ontology lacks, by the overlay's numbers."""
    links: dict[str, Stored] = {}
    borrowed = numbers[numbers < len(general)]
    for name in (*RELATIONS, "ancestors"):
        relation = Ragged.stored(tables, name) if name in RELATIONS else Ancestors.stored(tables)
        rows, places = relation.locate(np.arange(len(numbers)))
        owners, values = numbers[rows], numbers[relation.values[places]]
        which, known = getattr(general, name).gather(borrowed)
        new = ~np.isin(_pairs(owners, values), _pairs(borrowed[which], known))
        links |= {f"added.{name}.owners": owners[new], f"added.{name}.values": values[new]}
        if isinstance(relation, Ancestors):
            links[f"added.{name}.distances"] = relation.distances[places[new]]
    return links


def _pairs(left: Integers, right: Integers) -> Integers:
    return left.astype(np.int64) << 32 | right


class _Facts:
    """What only the concepts of vocabularies have. Of several entries for one concept, the first decides."""

    def __init__(self, size: int, ids: set[str]) -> None:
        self._ids = ids
        self._layers, self._namesakes = np.full(size, -1, np.int16), np.full(size, -1, np.int32)
        self._spoken = np.zeros(size, np.int16)
        self.languages = {"": 0}
        self._statements: list[list[Statement]] = [[] for _ in range(size)]
        self._wordings: dict[str, list[StatedLabel]] = defaultdict(list)

    def add(self, row: int, entry: Entry, layer: int, kind: str, namesake: int) -> None:
        if self._layers[row] < 0:
            self._layers[row], self._namesakes[row] = layer, namesake
            self._spoken[row] = self.languages.setdefault(entry.language, len(self.languages))
            self._statements[row] += entry.statements or recalled_statements(entry, kind, self._ids)
        for language, wording in _wordings(row, entry):
            if language != _ENGLISH:
                self._wordings[language].append(wording)

    def tables(self) -> dict[str, Stored]:
        records = list(map(msgspec.json.encode, self._statements))
        statements = Ragged(np.cumsum([0, *map(len, records)]), np.frombuffer(b"".join(records), np.uint8))
        columns: dict[str, Stored] = {
            "concept.layer": self._layers,
            "concept.language": self._spoken,
            "concept.namesake": self._namesakes,
        }
        wordings: dict[str, Stored] = {
            f"wordings.{language}": np.frombuffer(msgspec.json.encode(each), np.uint8)
            for language, each in self._wordings.items()
        }
        return statements.tables("concept.statements") | columns | wordings


def _wordings(row: int, entry: Entry) -> Iterator[tuple[str, StatedLabel]]:
    stated = [each for each in entry.statements if each.predicate in LABELS or each.predicate in SYNONYMS]
    for predicate, text, tag in stated:
        yield (tag or "").partition("-")[0], StatedLabel(row, text, predicate in LABELS)
    if not stated:
        yield from ((entry.language, StatedLabel(row, name.text, name.count > 0)) for name in entry.names)
