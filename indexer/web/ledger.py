"""Turning answers into events: what is new, unchanged, gone or kept. Each address is reported once."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime

import msgspec

from indexer.extraction.content import Raw
from indexer.sources.listing import Event, FoundItem, Gone, Skipped, Unchanged, Unreachable
from indexer.web.fetching import address
from indexer.web.fetching.client import Client, Response
from indexer.web.fetching.errors import FetchError, GuardError, SkipError
from indexer.web.fetching.fetcher import Fetched
from indexer.web.fetching.guard import Zone
from indexer.web.fingerprint import Finder, PageFingerprint, digest_of, pack_links
from indexer.web.page import read_page
from indexer.web.scope import Scope

MISSING = (404, 410)


class AlreadyVisitedError(SkipError):
    """A redirect's target has a visit of its own."""


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    reach: Zone
    """The zone of the page that led here."""
    depth: int = 0
    modified: float | None = None
    """As a feed or sitemap states it."""


class Ledger:
    def __init__(self, finder: Finder, client: Client, scope: Scope, known: Mapping[str, str]) -> None:
        self.finder = finder
        self._client = client
        self._scope = scope
        self._known = known
        self._reported: set[str] = set()
        self._originals: dict[str, str] = {}
        self._level: dict[str, str] = {}

    def stored(self, url: str) -> PageFingerprint | None:
        return PageFingerprint.read(self._known.get(url, ""))

    def conditions(self, url: str) -> dict[str, str]:
        return conditions(self._known, url)

    def is_new(self, url: str) -> bool:
        return url not in self._reported and url not in self._known

    def unreported(self) -> list[str]:
        return [url for url in self._known if url not in self._reported]

    def end_level(self) -> None:
        """A page is a duplicate only of one nearer to the start, so that the same one is kept in every scan."""
        self._originals |= self._level
        self._level = {}

    def record(self, visit: Visit, fetched: Fetched) -> tuple[list[Event], dict[str, bool], Zone]:
        """The events for a visit, the links to go on with, and their reach."""
        url, result = fetched.url, fetched.result
        events = list(self._hops(fetched))
        if isinstance(result, AlreadyVisitedError) or url in self._reported:
            return events, {}, Zone.PUBLIC
        stored = self.stored(url)
        if isinstance(result, Response):
            if result.status == 304 and stored:
                current = msgspec.structs.replace(stored, finder=self.finder, zone=result.zone, depth=visit.depth)
                return [*events, *self._document(url, current)], stored.links(), result.zone
            if result.ok:
                found, links = self._page(visit, result)
                return events + found, links, result.zone
            if result.status in MISSING:
                return [*events, *self.skip(url, result.verdict)], {}, Zone.PUBLIC
            result = FetchError(result.verdict)
        if isinstance(result, GuardError) and url not in self._known:
            result = SkipError(
                f"{result} (see web.search_private)" if self.finder.kind == "web search" else str(result)
            )
        if isinstance(result, SkipError):
            return [*events, *self.skip(url, str(result))], {}, Zone.PUBLIC
        events += self.fail(url, str(result))
        return (events, stored.links(), stored.zone) if stored else (events, {}, Zone.PUBLIC)

    def generated(self, url: str, html: bytes, modified: float | None) -> Iterator[Event]:
        """A record or entry that has no page to itself."""
        if url not in self._reported:
            raw = Raw("record.html", data=html, content_type="text/html; charset=utf-8")
            yield from self._document(url, PageFingerprint(self.finder, digest_of(html)), raw, modified)

    def skip(self, url: str, reason: str) -> Iterator[Event]:
        if url not in self._reported:
            self._reported.add(url)
            if url in self._known:
                yield Gone(url)
            yield Skipped(url, reason)

    def fail(self, url: str, reason: str) -> Iterator[Event]:
        if url not in self._reported:
            self._reported.add(url)
            yield Unreachable(url, reason)

    def _hops(self, fetched: Fetched) -> Iterator[Event]:
        result = fetched.result
        failed = isinstance(result, FetchError) or (
            isinstance(result, Response) and result.status >= 400 and result.status not in MISSING
        )
        problem = "" if isinstance(result, Response | AlreadyVisitedError) else f": {result}"
        for hop in fetched.hops:
            if hop.url == fetched.url:
                continue
            # A login or maintenance page must not wipe out the pages that lead to it for now.
            if hop.url in self._known and (failed or not hop.permanent):
                yield from self.fail(hop.url, f"redirects for now to {fetched.url}{problem}")
            else:
                yield from self.skip(hop.url, f"redirects to {fetched.url}{problem}")

    def _page(self, visit: Visit, response: Response) -> tuple[list[Event], dict[str, bool]]:
        url = response.url
        page = read_page(response, self._client)
        if page.noindex:
            return list(self.skip(url, "the page is marked noindex")), page.links
        etag, last_modified = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
        digest = digest_of(response.body)
        current = PageFingerprint(
            self.finder, digest, etag, last_modified, response.zone, visit.depth, pack_links(page.links)
        )
        raw = Raw(address.file_name(url) or address.host(url), data=response.body, content_type=response.content_type)
        return list(self._document(url, current, raw, visit.modified or _http_date(last_modified))), page.links

    def _document(
        self, url: str, current: PageFingerprint, raw: Raw | None = None, modified: float | None = None
    ) -> Iterator[Event]:
        if reason := self._scope.unwanted(url):
            yield from self.skip(url, reason)
            return
        if self.finder.kind == "site":
            if original := self._originals.get(current.digest):
                yield from self.skip(url, f"the same content as {original}")
                return
            self._level[current.digest] = url
        self._reported.add(url)
        stored = self.stored(url)
        if raw and not (stored and stored.digest == current.digest):
            yield FoundItem(url, current.write(), raw, modified)
        else:
            yield Unchanged(url) if current == stored else Unchanged(url, current.write())


def conditions(known: Mapping[str, str], url: str) -> dict[str, str]:
    """The headers that let a site answer 304 for a stored page."""
    stored = PageFingerprint.read(known.get(url, ""))
    return stored.conditions() if stored else {}


def _http_date(text: str) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
