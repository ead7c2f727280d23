"""Which pages are visited, and in what order.

The crawl goes level by level, so that the pages within its limits do not depend on which answer came first.
"""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from indexer.sources.listing import Event, Incomplete, Skipped, Unchanged
from indexer.web import media
from indexer.web.bookmarks import Round
from indexer.web.dispatch import dispatch
from indexer.web.fetching.client import Request, Response
from indexer.web.fetching.errors import RateLimitError, SkipError
from indexer.web.fetching.fetcher import Fetched, Fetcher
from indexer.web.fetching.guard import Zone
from indexer.web.fingerprint import Finder
from indexer.web.ledger import MISSING, AlreadyVisitedError, Ledger, Visit
from indexer.web.scope import Scope
from skmt.catalog.places.sources import SourceOptions

MAX_LISTED_SKIPS = 50_000


@dataclass(frozen=True, slots=True)
class _RankedVisit:
    place: tuple[int, int]
    """The rank of the page that holds the link, and of the link in that page."""
    visit: Visit


class Crawl:
    def __init__(
        self,
        finder: Finder,
        fetcher: Fetcher,
        scope: Scope,
        options: SourceOptions,
        known: Mapping[str, str],
        bookmark: str,
    ) -> None:
        self.ledger = Ledger(finder, fetcher.client, scope, known)
        self.unread: set[str] = set()
        """Wanted addresses that are not gone, but have given no document, now or earlier."""
        self.round = Round(bookmark, self.ledger)
        self._known = known
        self._fetcher = fetcher
        self._scope = scope
        self._options = options
        self._pages_left = options.max_pages
        self._limit = f"the limit of {options.max_pages:,} pages was reached"
        self._stopped_short = False
        self._visited: set[str] = set()
        self._next_level: dict[str, _RankedVisit] = {}
        # Reported last, since a link that is not followed from one page may be from another.
        self._left_out: dict[str, str] = {}
        self._unlisted = False

    def site(self, start: Fetched) -> Iterator[Event]:
        """Crawl onwards from a start page."""
        self._pages_left -= 1
        yield from self._settle(Visit(start.url, Zone.PUBLIC), start, 0)
        while self._next_level:
            level = sorted(self._next_level.values(), key=lambda link: link.place)
            self._next_level = {}
            self.ledger.end_level()
            yield from self.pages(link.visit for link in level)

    def pages(self, visits: Iterable[Visit]) -> Iterator[Event]:
        """Fetch those of the addresses that are new and in scope, as far as the page limit allows."""
        waiting: dict[str, Visit] = {}
        for visit in visits:
            url = self._scope.respell(visit.url)
            if url not in waiting and self._admits(url):
                waiting[url] = replace(visit, url=url)
        ranks = {url: rank for rank, url in enumerate(waiting)}
        urls, taken = list(waiting), 0
        while taken < len(urls) and self._pages_left > 0:
            batch = [url for url in urls[taken : taken + self._pages_left] if url not in self._visited]
            taken += self._pages_left
            self._visited.update(batch)
            for url, fetched in dispatch(batch, lambda url: self._fetch(waiting[url])):
                # What robots.txt forbids, or leads to a page seen before, does not use up the limit.
                self._pages_left -= not isinstance(fetched.result, SkipError)
                yield from self._settle(waiting[url], fetched, ranks[url])
        for url in urls[taken:]:
            self._stopped_short = True
            self._leave_out(url, self._limit)

    def has_room(self, url: str) -> bool:
        """Whether more pages may be fetched; if not, this list of pages is reported as left out."""
        if self._pages_left <= 0:
            self._stopped_short = True
            self._leave_out(url, self._limit)
        return self._pages_left > 0

    def finish(self, start: str, reach: Zone, *, recheck: bool) -> Iterator[Event]:
        """Deal with the stored documents that the scan did not come across, and list what was left out.

        A lost link proves nothing, so they stay until they are asked for (if `recheck`) and turn out to be gone.
        """
        wanted: list[Visit] = []
        doubtful: list[Visit] = []
        for url in self.ledger.unreported():
            stored = self.ledger.stored(url)
            if reason := self._scope.unwanted(url):
                yield from self.ledger.skip(url, reason)
            elif stored and stored.finder == self.ledger.finder and stored.depth > self._options.depth:
                yield from self.ledger.skip(url, self._too_deep())
            elif "#" not in url and not stored:
                wanted.append(Visit(url, reach, self._options.depth))
            elif "#" not in url and stored and recheck:
                doubtful.append(Visit(url, stored.zone, min(stored.depth, self._options.depth)))
        # By chance, so that over several scans each has its turn.
        doubtful = random.sample(doubtful, min(len(doubtful), self._options.max_pages))
        visits = {visit.url: visit for visit in wanted + doubtful}
        self._visited.update(visits)
        self.ledger.end_level()
        for url, fetched in dispatch(visits, lambda url: self._fetch(visits[url])):
            yield from self._record(visits[url], fetched)[0]
        yield from (Unchanged(url) for url in self.ledger.unreported())
        yield from (Skipped(url, reason) for url, reason in self._left_out.items() if self.ledger.is_new(url))
        if self._unlisted:
            yield Skipped(start, f"more addresses were left out than the {MAX_LISTED_SKIPS:,} that are listed")
        if self._stopped_short:
            yield Incomplete(f"{self._limit}; raise the source's page limit, or exclude a part of the site")
        yield from self.round.conclude(self._fetcher.pacer.is_limited)

    def _fetch(self, visit: Visit) -> Fetched:
        request = Request(visit.url, visit.reach, check_type=media.check_type)
        return self.round.replay(visit.url) or self._fetcher.fetch(request, self._check_hop, self.ledger.conditions)

    def _record(self, visit: Visit, fetched: Fetched) -> tuple[list[Event], dict[str, bool], Zone]:
        events, links, zone = self.ledger.record(visit, fetched)
        result = fetched.result
        if isinstance(result, RateLimitError):
            self.round.note_refusal(fetched.url, result)
        if isinstance(result, Response):
            self.round.note(visit.url, result, events, links)
            answered = result.status < 400 or result.status in MISSING
        elif earlier := self.round.links(visit.url):
            return events, *earlier
        else:
            answered = isinstance(result, AlreadyVisitedError)
        if not (answered or visit.url in self._known or fetched.url in self._known):
            self.unread.add(visit.url)
        return events, links, zone

    def _check_hop(self, url: str) -> None:
        if url in self._visited:
            raise AlreadyVisitedError
        self._scope.check(url)

    def _settle(self, visit: Visit, fetched: Fetched, rank: int) -> Iterator[Event]:
        if not isinstance(fetched.result, SkipError):
            self._visited.add(fetched.url)
        events, links, zone = self._record(visit, fetched)
        for position, (link, followed) in enumerate(links.items() if self.ledger.finder.kind == "site" else ()):
            url = self._scope.respell(link)
            if not self._admits(url):
                continue
            if not followed:
                self._leave_out(url, "the link is marked nofollow")
            elif visit.depth >= self._options.depth:
                self._leave_out(url, self._too_deep())
            else:
                self._queue(_RankedVisit((rank, position), Visit(url, zone, visit.depth + 1)))
        yield from events

    def _queue(self, link: _RankedVisit) -> None:
        url = link.visit.url
        if earlier := self._next_level.get(url):
            self._next_level[url] = min(earlier, link, key=lambda each: each.place)
        elif len(self._next_level) < self._options.max_pages + MAX_LISTED_SKIPS:
            self._next_level[url] = link
        else:
            self._stopped_short = self._unlisted = True

    def _admits(self, url: str) -> bool:
        if url in self._visited:
            return False
        try:
            self._scope.check(url)
            media.check_name(url)
        except SkipError as error:
            self._leave_out(url, str(error))
            return False
        return True

    def _leave_out(self, url: str, reason: str) -> None:
        if len(self._left_out) < MAX_LISTED_SKIPS:
            self._left_out[url[:4096]] = reason
        elif url not in self._left_out:
            self._unlisted = True

    def _too_deep(self) -> str:
        return f"beyond the depth limit of {self._options.depth}"
