"""Changing a source as a user asks for it. What is not mentioned stays, and what cannot be meant is refused."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from msgspec import structs

from ontology.errors import NotFoundError, SkmtError
from skmt.catalog.catalog import Catalog
from skmt.catalog.places.addresses import file_path, readable
from skmt.catalog.places.sources import SourceOptions, StoredSource, address_of
from skmt.collection.typed_patterns import as_meant
from skmt.validation import validated

SourceName = int | str | os.PathLike[str]
"""A source's id or its location."""
_FILES_SOUGHT = 500


@dataclass(frozen=True, slots=True)
class PatternChange:
    kind: Literal["include", "exclude"]
    pattern: str
    removed: bool
    files: int
    """How many of a folder's files it matches; for a site or an absent folder, of those that are indexed."""


@dataclass(frozen=True, slots=True)
class SourceChange:
    source: int
    added: bool
    """False if the collection had it already."""
    patterns: tuple[PatternChange, ...]
    summary: str


@dataclass(frozen=True, slots=True)
class _Removals:
    remove_include: tuple[str, ...] = ()
    remove_exclude: tuple[str, ...] = ()


def named_source(catalog: Catalog, name: SourceName) -> StoredSource:
    if found := catalog.sources.get(name) if isinstance(name, int) else catalog.sources.find(os.fspath(name)):
        return found
    raise NotFoundError(f"{name} is not a source of this collection. `skmt source list` shows those that are.")


def set_source(catalog: Catalog, location: str, schedule: str | None, options: Mapping[str, Any]) -> StoredSource:
    """Add a source or change one. Patterns add up."""
    given = {name: value for name, value in options.items() if value is not None}
    names = [*asdict(SourceOptions()), *asdict(_Removals())]
    if unknown := given.keys() - names:
        raise SkmtError(f"A source has no option {min(unknown)}. Use {', '.join(names)}.")
    typed, removals = validated(given, SourceOptions), validated(given, _Removals)
    root = file_path(address_of(location))
    # Reading patterns may take a walk through the folder, which should keep no other process from writing.
    include, exclude = as_meant(typed.include, root), as_meant(typed.exclude, root)
    with catalog.transaction():
        known = catalog.sources.find(location)
        stored = known.options if known else SourceOptions()
        merged = replace(
            validated(asdict(stored) | given, SourceOptions),
            include=_merged("include", stored.include, include, removals.remove_include, root),
            exclude=_merged("exclude", stored.exclude, exclude, removals.remove_exclude, root),
        )
        return catalog.sources.add(location, schedule=schedule, options=merged)


def _merged(
    kind: str, stored: tuple[str, ...], added: tuple[str, ...], removed: tuple[str, ...], root: str | None
) -> tuple[str, ...]:
    unwanted = {each for line in removed for each in ([line] if line in stored else as_meant([line], root))}
    if strange := unwanted.difference(stored):
        raise SkmtError(f"The source has no {kind} pattern {min(strange)}. It has {', '.join(stored) or 'none'}.")
    return tuple(dict.fromkeys([*(each for each in stored if each not in unwanted), *added]))


def reread_patterns(catalog: Catalog, source: StoredSource) -> StoredSource:
    """For a source from the catalog's first format, whose patterns were stored as they were typed."""
    options = source.options
    include, exclude = (as_meant(each, source.path, refusing=False) for each in (options.include, options.exclude))
    meant = replace(options, include=include, exclude=exclude)
    if meant != options:
        catalog.sources.change(source.id, meant)
    return structs.replace(source, options=meant)


def queue_move(catalog: Catalog, source: StoredSource, location: str) -> list[int]:
    """Returns the ids of the job that moves the source, and of the scan after it."""
    address = address_of(location)
    if source.path is None or (path := file_path(address)) is None:
        raise SkmtError("Only a folder or a file can be moved. For a site, add its new address and remove the old.")
    catalog.sources.check_place(address)
    uris = [uri for uri, _ in catalog.items.files(source.id)]
    there = (path + (file_path(uri) or "").removeprefix(source.path) for uri in uris[:: len(uris) // _FILES_SOUGHT + 1])
    # The next scan would drop every document.
    if uris and not any(map(os.path.isfile, there)):
        raise SkmtError(f"{readable(address)} has none of the source's files. Give the folder that took its place.")
    with catalog.transaction():
        return [catalog.jobs.queue("move", source.id, [address]), catalog.jobs.queue_scan(source.id)]


def queue_forgetting(catalog: Catalog, source: StoredSource) -> int:
    """Returns the id of the scan that drops the documents which were kept for an absent disk."""
    with catalog.transaction():
        if not catalog.disks.give_up(source.id):
            raise SkmtError(f"No documents of {source.location} are being kept for a disk that is away.")
        return catalog.jobs.queue_scan(source.id)
