"""RSS and Atom feeds."""

import time
from collections.abc import Iterator

from indexer.sources.listing import Event
from indexer.web import address, markup
from indexer.web.client import Response
from indexer.web.crawl import Crawl
from indexer.web.feed_entries import Entry, read_entries
from indexer.web.fetcher import Fetcher
from indexer.web.fingerprint import digest_of
from indexer.web.ledger import Visit


def is_feed(response: Response) -> bool:
    name = markup.root_name(response.body)
    return name in ("rss", "feed") or (name == "RDF" and b"purl.org/rss/1.0" in response.body)


def scan_feed(response: Response, fetcher: Fetcher, crawl: Crawl) -> Iterator[Event]:
    """Index the page that each entry links to, or the entry's own text where it has no page."""
    body = markup.mend(markup.unzip(response.body, fetcher.settings))
    visits = []
    for entry in read_entries(body, response.content_type, fetcher.settings.timeout_seconds):
        if url := _page_of(entry, response, fetcher):
            visits.append(Visit(url, response.zone, modified=entry.modified))
        else:
            page = _own_page(entry)
            name = entry.id or digest_of(page)
            yield from crawl.ledger.generated(f"{response.url}#{address.fragment(name)}", page, entry.modified)
    yield from crawl.pages(visits)


def _page_of(entry: Entry, response: Response, fetcher: Fetcher) -> str | None:
    # An id stands in for a missing link, but one such as `42` is no relative address.
    if not entry.link or (entry.link == entry.id and "://" not in entry.link):
        return None
    return fetcher.client.link(entry.link, response.url)


def _own_page(entry: Entry) -> bytes:
    date = "" if entry.modified is None else time.strftime("%Y-%m-%d", time.gmtime(entry.modified))
    meta = {"author": entry.author, "date": date, "language": entry.language, "keywords": entry.keywords}
    return markup.record_page(entry.title, meta, entry.html)
