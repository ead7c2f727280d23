"""Turns a draft into a compiled folder."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ontology.arrays.container import Compiled, ContainerWriter, writing
from ontology.arrays.tables import HashIndex, Ragged, Tables, first_of_pairs
from ontology.arrays.types import ConceptNumbers, Floats, Integers, Mask, Stored
from ontology.layers.block import EntryBlock
from ontology.store import hierarchy
from ontology.store.ancestors import Ancestors
from ontology.store.backbone import PATCH_SOURCE, SOURCE, irregular_plurals, wordnet_draft, wordnet_vectors
from ontology.store.concept import Origin
from ontology.store.draft import NO_CONCEPT, OWNERS, Draft, Links
from ontology.store.hierarchy import IsA
from ontology.store.name_index import completion_tables, hidden_names, lexicon_tables
from ontology.store.spelling import mark_slurs, spelled
from ontology.store.vectors import Steps, entry_steps, write_vectors
from ontology.wordnet.patch import Slurs, read_patch

Advance = Callable[[int], object]
"""Is told how many more entries are done."""


def compile_wordnet(folder: Path, advance: Advance) -> None:
    with ThreadPoolExecutor(1) as thread, writing(folder) as writer:
        vectors, draft = thread.submit(wordnet_vectors), wordnet_draft(advance)
        writer.facts |= _wordnet_facts(draft)
        finish(draft, writer, Slurs())
        writer.add(vectors.result())


def compile_entries(folder: Path, below: Compiled | None, blocks: Iterable[EntryBlock], advance: Advance) -> None:
    """With nothing below them, they go on WordNet, which then needs no folder of its own."""
    with ThreadPoolExecutor(1) as thread, writing(folder) as writer:
        vectors = thread.submit(lambda: below.tables if below else wordnet_vectors())
        base = below or foundation(draft := wordnet_draft(advance), _wordnet_facts(draft))
        draft = Draft(base, Origin.GENERAL)
        write_vectors(writer, added(draft, blocks, advance), vectors.result)
        writer.facts |= {name: base.facts[name] for name in ("wordnet_size", "irregular_plurals")}
        finish(draft, writer, read_patch().slurs)


def added(draft: Draft, blocks: Iterable[EntryBlock], advance: Advance) -> Iterator[Steps]:
    """Adds each block to the draft, and yields the vectors of its new concepts."""
    for block in blocks:
        yield entry_steps(block, draft.add(block))
        advance(len(block.ids))


def foundation(draft: Draft, facts: dict[str, Any]) -> Compiled:
    """A draft's concepts and links, in memory and without a lexicon: enough to compile another draft on."""
    tables = draft.close()
    _arrange(draft, tables, _merge(draft, tables))
    return Compiled(Path(), "", tables, facts | {"sources": list(draft.sources)})


def finish(draft: Draft, writer: ContainerWriter, slurs: Slurs) -> Tables:
    """Write all but the vectors. Gives back the draft's columns and links, and the index of its ids."""
    tables = draft.close()
    kept = set(tables) - {f"{kind}.concept" for kind in OWNERS}
    tables |= spelled(tables, slurs)
    mark_slurs(draft, tables, slurs)
    needed_here = {name for name in tables if name.startswith(("key.", "name."))} - kept
    survivors = _merge(draft, tables)
    tables["name.hidden"] = hidden_names(tables)
    with ThreadPoolExecutor(1) as thread:  # Both halves are mostly sorting, which lets other threads run.
        completion = thread.submit(completion_tables, dict(tables))
        _arrange(draft, tables, survivors)
        _write(writer, lexicon_tables(tables))
        _write(writer, completion.result())
    _write(writer, {name: values for name, values in tables.items() if name not in needed_here})
    writer.facts["sources"] = list(draft.sources)
    return tables


def _wordnet_facts(draft: Draft) -> dict[str, Any]:
    return {"wordnet_size": len(draft), "irregular_plurals": irregular_plurals()}


def _write(writer: ContainerWriter, tables: Tables) -> None:
    for name, values in tables.items():
        narrow = name.endswith(".offsets") and values[-1] < 2**31
        writer.stream(name, "<i4" if narrow else values.dtype.str, [values])


def _arrange(draft: Draft, tables: dict[str, Stored], survivors: ConceptNumbers) -> None:
    """Adds the index of the ids, each concept's ids and names, and all links."""
    hashes = np.frombuffer(draft.key_hashes, np.uint64)
    concepts = tables["key.concept"][len(tables["key.concept"]) - len(hashes) :]
    if draft.below:
        hashes = np.append(draft.below.tables["keys.hashes"][:-1], hashes)
        concepts = np.append(survivors[draft.below.tables["keys.concepts"]], concepts)
    order = np.argsort(hashes)
    tables |= HashIndex.tables("keys", hashes[order]) | {"keys.concepts": concepts[order]}
    for kind, name in OWNERS.items():
        rows = np.flatnonzero(tables[f"{kind}.concept"] != NO_CONCEPT).astype(np.int32)
        tables |= Ragged.grouped(tables[f"{kind}.concept"][rows], rows, len(draft)).tables(name)
    for name in ("holonyms", "domains", "related"):
        tables |= _relation(draft, name, tables, survivors).tables(name)
    tables |= _hierarchy(draft, tables, survivors)


def _merge(draft: Draft, tables: dict[str, Stored]) -> Integers:
    """Hand the ids and names of merged concepts to the oldest of them, and give each concept's survivor."""
    concepts = np.arange(len(draft), dtype=np.int32)
    if not draft.merges:
        return concepts
    older, newer = np.array(draft.merges).T
    # WordNet's concepts are never merged away, since the tagger's models know them by number.
    loose = tables["concept.origin"][newer] != Origin.WORDNET
    groups = hierarchy.components(older[loose], newer[loose], len(draft), "weak")
    oldest = np.unique(groups, return_index=True)[1][groups]
    survivors = np.where(tables["concept.origin"] == Origin.WORDNET, concepts, oldest).astype(np.int32)
    np.maximum.at(tables["concept.popularity"], survivors, tables["concept.popularity"].copy())
    for name in ("key.concept", "name.concept"):
        tables[name] = np.where(tables[name] == NO_CONCEPT, NO_CONCEPT, survivors[tables[name]])
    return survivors


def _resolved(links: Links, tables: Tables, survivors: ConceptNumbers) -> tuple[Integers, Integers]:
    """The owners and targets of new links. A target that no layer knows is -1."""
    places = HashIndex(tables, "keys").find(np.frombuffer(links.targets, np.uint64))
    return survivors[np.frombuffer(links.owners, np.int32)], np.where(places < 0, -1, tables["keys.concepts"][places])


def _stored(draft: Draft, name: str, survivors: ConceptNumbers) -> tuple[Integers, Integers]:
    if draft.below is None:
        return np.zeros(0, np.int32), np.zeros(0, np.int32)
    relation = Ragged.stored(draft.below.tables, name)
    return survivors[relation.owners()], survivors[relation.values]


def _relation(draft: Draft, name: str, tables: Tables, survivors: ConceptNumbers) -> Ragged:
    old, new = _stored(draft, name, survivors), _resolved(draft.links.pop(name), tables, survivors)
    owners, targets = np.concatenate([old[0], new[0]]), np.concatenate([old[1], new[1]])
    wanted = (targets >= 0) & (targets != owners)
    owners, targets = owners[wanted], targets[wanted]
    distinct = first_of_pairs(owners, targets)
    return Ragged.grouped(owners[distinct], targets[distinct], len(draft))


def _is_a(draft: Draft, tables: Tables, survivors: ConceptNumbers) -> tuple[IsA, Mask]:
    """All the links, without cycles, and which of them this draft brought."""
    sources = draft.below.tables["parents.sources"] if draft.below else np.zeros(0, np.uint16)
    old = IsA(*_stored(draft, "parents", survivors), sources)
    new = IsA(*_resolved(draft.links["parents"], tables, survivors), np.frombuffer(draft.links["parents"].sources, "H"))
    new = new[new.parents >= 0]
    named = tables["concept.named"].view(bool)
    if draft.origin == Origin.GENERAL:
        # WordNet's classes keep their places: one doubtful link there would misfile everything below it.
        new = new[named[new.children] | (tables["concept.origin"][new.children] != Origin.WORDNET)]
    links = old + new
    # The top bit of a source marks a new link while links are dropped and reordered.
    links = IsA(links.children, links.parents, links.sources.astype(np.uint32))
    links.sources[len(old.children) :] |= 1 << 31
    moved = np.zeros(len(draft), bool)
    moved[survivors[survivors != np.arange(len(draft))]] = True
    settled = (links.sources >> 31 == 0) & (
        ~(moved[links.children] | moved[links.parents])
        | np.isin(links.sources, [draft.source(SOURCE), draft.source(PATCH_SOURCE)])
    )
    links = hierarchy.without_cycles(links, settled, len(draft))
    return IsA(links.children, links.parents, links.sources.astype(np.uint16)), links.sources >> 31 == 1


def _hierarchy(draft: Draft, tables: Tables, survivors: ConceptNumbers) -> dict[str, Stored]:
    """The tables that follow from is-a links. Inherited columns of `tables` are filled in place."""
    size = len(draft)
    links, is_new = _is_a(draft, tables, survivors)
    levels = hierarchy.levels(links, size)
    named, stigmatising = tables["concept.named"].view(bool), tables["concept.stigmatising"].view(bool)
    offensive, category = tables["concept.offensive"].view(bool), tables["concept.category"]
    parents = links.upwards(size)
    stand_ins = np.where(stigmatising | offensive, -1, np.arange(size, dtype=np.int32))
    for level in levels[1:]:
        which, above = parents.gather(level)
        inherits = level[which[stigmatising[above]]]
        stigmatising[inherits[~named[inherits] & (inherits >= draft.first_new)]] = True
        harmful = level[stigmatising[level] | offensive[level]]
        stand_ins[harmful] = stand_ins[parents.values[parents.offsets[harmful]]]
    inferred = is_new & (draft.origin == Origin.GENERAL)
    links = hierarchy.harmless(links, inferred, stigmatising | offensive, named, stand_ins)

    parents = links.upwards(size)
    depth = np.zeros(size, np.int16)
    for level in levels[1:]:
        level = level[parents.offsets[level + 1] > parents.offsets[level]]
        which, above = parents.gather(level)
        depth[level] = np.minimum.reduceat(depth[above], np.searchsorted(which, np.arange(len(level)))) + 1
        level = level[category[level] == 0]
        category[level] = category[parents.values[parents.offsets[level]]]
    ancestors = hierarchy.ancestors_of(parents)
    return (
        parents.tables("parents")
        | {"parents.sources": Ragged.grouped(links.children, links.sources, size).values}
        | links.downwards(size).tables("children")
        | ancestors.tables()
        | {"concept.depth": depth, "concept.information_content": _information_content(draft, ancestors)}
    )


def _information_content(draft: Draft, ancestors: Ancestors) -> Floats:
    """Seco's measure (Kalender, formula 3.4). Lower layers keep their values, on which models were fitted."""
    sharing = np.bincount(ancestors.rows[draft.first_new :], minlength=len(ancestors.lists))
    descendants = np.bincount(ancestors.values, sharing[ancestors.lists.owners()], len(draft))
    scale = np.log(max(draft.below.facts["wordnet_size"] if draft.below else len(draft), descendants.max() + 1))
    content: Floats = (1 - np.log1p(descendants) / scale).astype(np.float32)
    if draft.below:
        content[: draft.first_new] = draft.below.tables["concept.information_content"]
    return content
