"""RSS and Atom feeds."""

import calendar
import io
import time
from collections.abc import Iterator
from typing import Any

import feedparser

from indexer.sources.listing import Event
from indexer.web import address, markup
from indexer.web.client import Response
from indexer.web.crawl import Crawl
from indexer.web.errors import FetchError
from indexer.web.fetcher import Fetcher
from indexer.web.fingerprint import digest_of
from indexer.web.ledger import Visit


def is_feed(response: Response) -> bool:
    name = markup.root_name(response.body)
    return name in ("rss", "feed") or (name == "RDF" and b"purl.org/rss/1.0" in response.body)


def scan_feed(response: Response, fetcher: Fetcher, crawl: Crawl) -> Iterator[Event]:
    """Index the page that each entry links to, or the entry's own text where it has no page."""
    body = markup.mend(markup.unzip(response.body, fetcher.settings))
    try:
        # In a stream, since feedparser would take bytes for the name of a file to open.
        feed = feedparser.parse(
            io.BytesIO(body), response_headers={"content-type": response.content_type}, resolve_relative_uris=False
        )
    except (ValueError, OverflowError):
        raise FetchError("the feed is damaged") from None
    visits = []
    for entry in feed.entries:
        moment = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
        modified = calendar.timegm(moment) if moment else None
        if url := _page_of(entry, response, fetcher):
            visits.append(Visit(url, response.zone, modified=modified))
        else:
            page = _own_page(entry, feed.feed.get("language", ""), moment)
            name = entry.get("id") or digest_of(page)
            yield from crawl.ledger.generated(f"{response.url}#{address.fragment(name)}", page, modified)
    yield from crawl.pages(visits)


def _page_of(entry: Any, response: Response, fetcher: Fetcher) -> str | None:
    link = entry.get("link", "")
    # An id stands in for a missing link, but one such as `42` is no relative address.
    if not link or (link == entry.get("id") and "://" not in link):
        return None
    return fetcher.client.link(link, response.url)


def _own_page(entry: Any, language: str, moment: time.struct_time | None) -> bytes:
    meta = {
        "author": entry.get("author", ""),
        "date": time.strftime("%Y-%m-%d", moment) if moment else "",
        "language": language,
        "keywords": ", ".join(tag.term for tag in entry.get("tags", ()) if tag.term),
    }
    parts = entry.get("content") or ([entry.summary_detail] if "summary_detail" in entry else [])
    content = "".join(part.value if "html" in part.type else markup.paragraphs([part.value]) for part in parts)
    return markup.record_page(entry.get("title", ""), meta, content)
