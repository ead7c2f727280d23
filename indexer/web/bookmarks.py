"""Where a scan stopped, so that the next one goes on from there."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgspec

from indexer.sources.listing import Bookmark, Event, Incomplete, Skipped
from indexer.web.fetching import address
from indexer.web.fetching.client import Response
from indexer.web.fetching.errors import RateLimitError, SkipError
from indexer.web.fetching.fetcher import Fetched
from indexer.web.fetching.guard import Zone
from indexer.web.fingerprint import pack_links, unpack_links
from indexer.web.ledger import Ledger


class HarvestPlace(msgspec.Struct, frozen=True, tag="harvest"):
    token: str = ""
    """The resumption token of the next part."""
    latest: str | None = ""
    """The last datestamp, or None if the records do not come in their order. Tokens expire, but this does not."""


class _EarlierAnswer(msgspec.Struct, frozen=True, array_like=True):
    url: str
    """Where the redirects ended."""
    zone: Zone
    skipped: str
    packed_links: bytes
    """Only of a page that was skipped; a stored one has them in its fingerprint."""


class _CrawlPlace(msgspec.Struct, frozen=True, tag="crawl"):
    answers: dict[str, _EarlierAnswer] = {}
    refused: frozenset[str] = frozenset()


Place = TypeVar("Place", HarvestPlace, _CrawlPlace)


def read_place(text: str, kind: type[Place]) -> Place:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        return kind()


def bookmark_at(place: HarvestPlace | _CrawlPlace) -> Bookmark:
    return Bookmark(msgspec.json.encode(place).decode())


class Round:
    """One pass over a site, which a rate limit may spread over several scans. No address is asked for twice in it."""

    def __init__(self, bookmark: str, ledger: Ledger) -> None:
        self._ledger = ledger
        place = read_place(bookmark, _CrawlPlace)
        self._answers, self._refused_before = place.answers, place.refused
        self._refused: dict[str, str] = {}

    def replay(self, url: str) -> Fetched | None:
        """What stands for the answer that an earlier scan got."""
        answer = self._answers.get(url)
        if answer and answer.skipped:
            return Fetched(answer.url, SkipError(answer.skipped))
        if answer and self._ledger.stored(answer.url):
            return Fetched(answer.url, Response(answer.url, 304, {}, b"", answer.zone))
        return None

    def links(self, url: str) -> tuple[dict[str, bool], Zone] | None:
        """The links of a page that an earlier scan read but did not store, and their reach."""
        answer = self._answers.get(url)
        return (unpack_links(answer.packed_links), answer.zone) if answer and answer.skipped else None

    def note(self, url: str, answer: Response, events: Iterable[Event], links: dict[str, bool]) -> None:
        skipped = next((each.reason for each in events if isinstance(each, Skipped) and each.uri == answer.url), "")
        self._answers[url] = _EarlierAnswer(answer.url, answer.zone, skipped, pack_links(links) if skipped else b"")

    def note_refusal(self, url: str, refusal: RateLimitError) -> None:
        self._refused[url] = str(refusal)

    def conclude(self, is_limited: Callable[[str], bool]) -> Iterator[Event]:
        """An address that is refused twice while its host answers for others does not keep the round open."""
        waiting = [url for url in self._refused if is_limited(url) or url not in self._refused_before]
        if waiting:
            yield Incomplete(f"{self._refused[waiting[0]]}; the next scan goes on from here")
            sites = set(map(address.site, waiting))
            answers = {url: answer for url, answer in self._answers.items() if address.site(url) in sites}
            yield bookmark_at(_CrawlPlace(answers, frozenset(url for url in self._refused if not is_limited(url))))
        else:
            yield Bookmark()
