"""A web address or a web search as a source. The kind of an address is told by what it answers."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

from indexer.sources.listing import Event, Incomplete, Source, SourceOfflineError
from indexer.web import feed, oai, sitemap
from indexer.web.crawl import Crawl
from indexer.web.fetching.client import Request, Response
from indexer.web.fetching.credentials import SiteCredentials
from indexer.web.fetching.errors import FetchError, RateLimitError, SkipError, WebError
from indexer.web.fetching.fetcher import Fetched, Fetcher
from indexer.web.fetching.guard import ANYWHERE, Zone
from indexer.web.fingerprint import Finder, Kind, PageFingerprint
from indexer.web.ledger import MISSING, Ledger, Visit, conditions
from indexer.web.scope import Scope, check_start_redirect
from indexer.web.search import SearchService
from ontology.errors import SkmtError
from skmt.catalog.places.sources import WEB_SEARCH, SourceOptions
from skmt.settings import WebSettings

_NAMED_OAI = re.compile(
    r"[^a-z]oai(pmh|2d?)?([^a-z]|$|provider|handler|server|script)|[?&]verb=(Identify|List[A-Z])", re.IGNORECASE
)


def web_source(location: str, options: SourceOptions, settings: WebSettings, bookmark: str = "") -> Source:
    """`location` is an http(s) address or `websearch:PHRASE`. Nothing is asked of the network before a scan.

    `bookmark` is the last one that an earlier scan gave.
    """
    if location.startswith(WEB_SEARCH):
        phrase = " ".join(location.removeprefix(WEB_SEARCH).split())
        if not phrase:
            raise SkmtError(f"Give the words to search for after {WEB_SEARCH}")
        return _Search(phrase, SearchService(settings), options, settings, bookmark)
    split = SiteCredentials.split(location)
    if split is None:
        raise SkmtError("The web address is not valid. Check its host name and port.")
    return _Address(*split, options, settings, bookmark)


@dataclass(frozen=True, slots=True)
class _Search:
    phrase: str
    service: SearchService
    options: SourceOptions
    settings: WebSettings
    bookmark: str

    def scan(self, known: Mapping[str, str]) -> Iterator[Event]:
        urls, failure = self.service.top(self.phrase)
        if failure and not urls:
            raise SourceOfflineError(failure)
        # A service on this machine still relays what strangers wrote, so its own zone says nothing.
        reach = Zone.LOOPBACK if self.settings.search_private else Zone.PUBLIC
        with closing(Fetcher(self.settings, SiteCredentials())) as fetcher:
            crawl = Crawl(
                Finder.of(self.phrase, "web search"), fetcher, Scope(self.options), self.options, known, self.bookmark
            )
            yield from crawl.pages(Visit(url, reach) for url in urls)
            yield from crawl.finish(WEB_SEARCH + self.phrase, reach, recheck=False)
        if failure:
            yield Incomplete(failure)


@dataclass(frozen=True, slots=True)
class _Address:
    url: str
    credentials: SiteCredentials
    options: SourceOptions
    settings: WebSettings
    bookmark: str

    def scan(self, known: Mapping[str, str]) -> Iterator[Event]:
        with closing(Fetcher(self.settings, self.credentials)) as fetcher:
            try:
                yield from self._scan(fetcher, known)
            except WebError as error:
                raise SourceOfflineError(f"The address cannot be read: {error}.") from None

    def _scan(self, fetcher: Fetcher, known: Mapping[str, str]) -> Iterator[Event]:
        start = self._start(fetcher, known)
        answer = start.result
        kind = _kind_of(answer) if isinstance(answer, Response) else "site"
        if kind == "site":
            self._check_start_page(start, known)
        finder = Finder.of(self.url, kind)
        finders = (stored.finder for stored in map(PageFingerprint.read, known.values()) if stored)
        earlier = next((each for each in finders if each.source == finder.source), None)
        if earlier and earlier.kind != kind:
            raise FetchError(
                f"it no longer answers as the {earlier.kind} that it was; if that lasts, remove the source"
            )
        zone = fetcher.client.zone(start.url) or Zone.PUBLIC
        if kind == "site" or not isinstance(answer, Response):
            crawl = Crawl(
                finder, fetcher, Scope.of_site(self.options, self.url, start.url), self.options, known, self.bookmark
            )
            yield from crawl.site(start)
        elif kind == "sitemap":
            crawl = Crawl(finder, fetcher, Scope(self.options, start.url), self.options, known, self.bookmark)
            yield from sitemap.scan_sitemap(answer, fetcher, crawl)
        elif kind == "feed":
            crawl = Crawl(finder, fetcher, Scope(self.options), self.options, known, self.bookmark)
            yield from feed.scan_feed(answer, fetcher, crawl)
        else:
            ledger = Ledger(finder, fetcher.client, Scope(self.options), known)
            yield from oai.OaiHarvest(self.url, answer, fetcher, ledger, self.options.max_pages).scan(self.bookmark)
            return
        yield from crawl.finish(self.url, zone, recheck=kind != "feed")

    def _start(self, fetcher: Fetcher, known: Mapping[str, str]) -> Fetched:
        # Some repositories answer a request without a verb with a plain error page.
        if _NAMED_OAI.search(self.url):
            probe = oai.ask(fetcher, oai.request_address(self.url, verb="Identify"), ANYWHERE)
            if isinstance(probe.result, Response) and oai.is_repository(probe.result):
                return probe
            if isinstance(probe.result, RateLimitError):
                raise probe.result
        return fetcher.fetch(
            Request(self.url, ANYWHERE),
            lambda target: check_start_redirect(self.url, target),
            lambda url: conditions(known, url),
        )

    def _check_start_page(self, start: Fetched, known: Mapping[str, str]) -> None:
        """Raise unless the page was read, or is a stored page that is known to be gone."""
        answer = start.result
        if isinstance(answer, Response):
            if not (answer.ok or (answer.status in (304, *MISSING) and start.url in known)):
                raise FetchError(answer.verdict)
        elif not (isinstance(answer, SkipError) and start.url in known):
            raise FetchError(f"it redirects to {start.url}: {answer}") if start.hops else answer


def _kind_of(response: Response) -> Kind:
    if oai.is_repository(response):
        return "OAI-PMH repository"
    if response.ok and (sitemap.is_xml_sitemap(response) or sitemap.is_plain_sitemap(response)):
        return "sitemap"
    return "feed" if response.ok and feed.is_feed(response) else "site"
