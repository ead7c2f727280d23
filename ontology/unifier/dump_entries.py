"""Unifies a whole dump on all cores, in memory that does not grow with it."""

import math
import multiprocessing
import os
import signal
import sqlite3
import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from tqdm import tqdm

from ontology.errors import SkmtError
from ontology.layers.entry import Entry, Name
from ontology.readers.article import Article, Batch, Kind
from ontology.readers.dumps import Dump, dump_files, read_batches
from ontology.readers.streams import naming
from ontology.social.collecting import Collector, Harvest, harvest
from ontology.store.loading import open_ontology
from ontology.text.tokens import fold
from ontology.unifier.clues.extraction import split_title
from ontology.unifier.clues.naming import Namer, abbreviates
from ontology.unifier.unifier import Unifier
from ontology.unifier.workspace import BatchRows, LinkText, Workspace, entry_row, page_key

_MOST_RELATED, _MOST_NAMES = 20, 20
_LEAST_LINKS_OF_THE_BEST_KNOWN, _ENTRIES_PER_SUCH_LINK = 3000, 50
_LEAST_ANCHOR_COUNT, _LEAST_ANCHOR_SHARE = 2, 0.02


def dump_entries(kind: str, dump: Dump, workers: int, collector: Collector | None = None) -> Iterator[Entry]:
    """The entries of a layer on WordNet and the starter pack. None is given unless the whole dump could be read.

    A collector gets the articles' terms and categories from the same reading.
    """
    namer = _unifier().namer
    try:
        with closing(Workspace()) as workspace:
            for path in dump_files(dump):
                _read(kind, path, workers, workspace, collector)
            most_links = max(_LEAST_LINKS_OF_THE_BEST_KNOWN, workspace.size / _ENTRIES_PER_SUCH_LINK)
            for entry, anchors in tqdm(
                workspace.entries(), "Counting links", workspace.size, leave=False, disable=None
            ):
                yield _with_anchors(entry, anchors, namer, most_links)
    except sqlite3.OperationalError as error:
        raise SkmtError(f"Could not keep the working data ({error}). Set TMPDIR to a folder with more room.") from error
    except BrokenExecutor as error:
        raise SkmtError("A worker was killed, perhaps for want of memory. Try again with fewer cores.") from error


def _read(kind: str, path: Path, workers: int, workspace: Workspace, collector: Collector | None) -> None:
    pages = 0
    with naming(path), tqdm(desc="Reading", total=path.stat().st_size, unit="B", unit_scale=True, disable=None) as bar:
        batches = read_batches(kind, path, lambda done: bar.update(done - bar.n))
        for rows, found in _in_parallel(batches, workers, harvesting=bool(collector)):
            workspace.add(rows)
            if collector:
                collector.add(found)
            pages += rows.pages
            bar.set_postfix_str(f"{pages:,} pages", refresh=False)


def _in_parallel(batches: Iterable[Batch], workers: int, *, harvesting: bool) -> Iterator[tuple[BatchRows, Harvest]]:
    """In order, with only a few batches read ahead."""
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        pending: deque[Future[tuple[BatchRows, Harvest]]] = deque()
        for batch in batches:
            pending.append(pool.submit(_work, batch, harvesting))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():

        def follow() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=follow, daemon=True).start()


@cache
def _unifier() -> Unifier:
    # Without the collection's other layers, so that this one stays whole when they are removed.
    return Unifier(open_ontology())


def _work(batch: Batch, harvesting: bool) -> tuple[BatchRows, Harvest]:
    pages = batch()
    return _rows(pages), harvest(pages if harvesting else ())


def _rows(pages: Sequence[Article]) -> BatchRows:
    rows = BatchRows(len(pages))
    articles = [page for page in pages if page.kind is Kind.ARTICLE]
    for article, mapping in zip(articles, _unifier().map(articles), strict=True):
        if mapping.entry:
            related = tuple(dict.fromkeys(link.target for link in article.links))[:_MOST_RELATED]
            rows.entries.append(entry_row(article.id, replace(mapping.entry, related=related)))
    links = Counter((link.target, link.anchor) for article in articles for link in article.links)
    rows.links.extend((page_key(target), anchor, count) for (target, anchor), count in links.items())
    for page in pages:
        if page.kind is Kind.REDIRECT and page.links:
            target = page.links[0].target
            rows.redirects.append((page_key(page.id), page_key(target), target))
            rows.titles.append((page_key(target), page.title))
        elif page.kind is Kind.DISAMBIGUATION:
            rows.titles.extend(_expansions(page))
    return rows


def _expansions(page: Article) -> list[tuple[int, str]]:
    """A disambiguation page for an acronym gives it to the articles whose titles it abbreviates."""
    acronym = split_title(page.title)[0]
    targets = (link.target for link in page.links) if acronym.isupper() else ()
    return [(page_key(target), acronym) for target in targets if abbreviates(acronym, target.partition(":")[2])]


def _with_anchors(entry: Entry, anchors: Sequence[LinkText], namer: Namer, most_links: float) -> Entry:
    links = sum(anchor.count for anchor in anchors)
    names = {fold(name.text): name.text for name in entry.names}
    counts: Counter[str] = Counter()
    for anchor in anchors:
        key = fold(split_title(anchor.text)[0])
        # Editors link all sorts of words, so an anchor becomes a name only if several agree.
        is_usual = anchor.is_title or anchor.count >= max(_LEAST_ANCHOR_COUNT, _LEAST_ANCHOR_SHARE * links)
        if key not in names and is_usual and len(names) < _MOST_NAMES:
            names |= {key: name} if (name := namer.alias(anchor.text, entry.label, entry.named)) else {}
        counts[key] += anchor.count
    # A count on a common noun of WordNet would outweigh the counts that WordNet has for its other senses.
    is_counted = entry.named or not entry.id.startswith("wn:")
    return replace(
        entry,
        names=tuple(Name(text, counts[key] * is_counted) for key, text in names.items()),
        popularity=max(entry.popularity, min(1.0, math.log1p(links) / math.log1p(most_links))),
    )
