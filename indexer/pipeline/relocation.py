"""Point a source at its folder's new place, reading none of its files again."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs

from indexer.sources.listing import file_fingerprint
from ontology.errors import SkmtError
from skmt.catalog.catalog import Catalog
from skmt.catalog.jobs import Job, Progress
from skmt.catalog.places.addresses import file_path, readable
from skmt.catalog.places.sources import StoredSource
from skmt.search.query import Clause, Node, all_clauses, clause, joined, parse, replaced

_COARSEST_TIME_NANOSECONDS = 2 * 10**9
"""FAT keeps times to two seconds."""


def relocate(catalog: Catalog, job: Job) -> Progress:
    """The job's argument is the new address."""
    source, [new] = catalog.sources.get(job.source or 0), job.arguments
    if source is None or source.state == "removing":
        raise SkmtError("The source was removed.")
    if (old := source.address) == new:
        return Progress()
    sources = catalog.sources.all()
    moves = {each: new + each.address.removeprefix(old) for each in sources if _goes_along(each, source, new)}
    files = {file for each in moves for file in catalog.items.files(each.id)}
    others = [each.location for each in sources if each not in moves]
    fingerprints = list(_carried_over(files, old, new))
    with catalog.transaction():
        holders = [each.id for each in sources if each in moves or f"{new}/".startswith(f"{each.address}/")]
        catalog.mover.move_files([each.id for each in moves], old, new, holders)
        for each, address in moves.items():
            _readdress(catalog, each, address)
        catalog.saved.rewrite_all(partial(_following, readable(old), readable(new), others))
        for uri, fingerprint in fingerprints:
            catalog.items.refresh(uri, fingerprint)
    return Progress(total=len(files), done=len(files))


def _goes_along(inner: StoredSource, source: StoredSource, new: str) -> bool:
    """The source itself, and any inside it whose folder has made the same move."""
    if not inner.address.startswith(f"{source.address}/"):
        return inner.id == source.id
    there = file_path(new + inner.address.removeprefix(source.address))
    return inner.address != new and not os.path.lexists(inner.path or "") and os.path.lexists(there or "")


def _readdress(catalog: Catalog, source: StoredSource, address: str) -> None:
    """If the new place was added as a source meanwhile, the two become one, which leaves out what either did."""
    if twin := catalog.sources.at(address):
        exclude = tuple(dict.fromkeys(source.options.exclude + twin.options.exclude))
        catalog.sources.change(source.id, replace(source.options, exclude=exclude))
        catalog.mover.hand_over(twin.id, source.id)
        catalog.sources.delete(twin.id)
    catalog.mover.move_source(source.id, address)


def _following(old: str, new: str, others: list[str], query: str) -> str:
    """A saved search that names the old place, by its path or by a part that no other source has, names the new."""
    changes: dict[Clause, Node] = {}
    with suppress(SkmtError):
        for each in all_clauses(parsed := parse(query)):
            path, part = (
                os.path.normpath(os.path.expanduser(each.value.replace("\0", ""))),
                each.value.rstrip("/").casefold(),
            )
            if each.field in ("source", "folder") and (path + os.sep).startswith(old + os.sep):
                moved = new + path.removeprefix(old)
            elif each.field == "source" and [place for place in (old, new, *others) if part in place.casefold()] == [
                old
            ]:
                moved = new
            else:
                continue
            changes[each] = structs.replace(each, source=clause(each.field, moved), value=moved)
    return joined(replaced(node, changes) for node in parsed.parts) if changes else query


def _carried_over(files: set[tuple[str, str]], old: str, new: str) -> Iterator[tuple[str, str]]:
    """A move to another disk gives each file a new change time. Its size and modification time vouch for it."""
    for former, fingerprint in files:
        uri = new.removesuffix("/") + former.removeprefix(old.removesuffix("/"))
        with suppress(OSError, ValueError):
            size, modified, _, *kind = fingerprint.split(":")
            status = os.stat(file_path(uri) or "")
            late = abs(status.st_mtime_ns - int(modified))
            is_rounded = status.st_mtime_ns % 100 == 0 and late < _COARSEST_TIME_NANOSECONDS
            if uri.rpartition("/")[2] != former.rpartition("/")[2]:
                yield uri, ""  # A file's name can be its title, and tell its format.
            elif status.st_size == int(size) and (not late or is_rounded):
                yield uri, ":".join([file_fingerprint(status), *kind])
