"""What robots.txt allows (RFC 9309)."""

import re
import threading
from dataclasses import dataclass, field

from protego import Protego

from indexer.web.fetching import address
from indexer.web.fetching.client import Client, Request
from indexer.web.fetching.errors import FetchError, GuardError, SkipError
from indexer.web.fetching.guard import Zone
from indexer.web.fetching.pacing import Pacer
from ontology.text.decoding import decode

AGENT = "skmt"
"""The name that sites use for us in robots.txt, meta tags and headers."""
LONGEST_CRAWL_DELAY = 300
_BYTES = 512 * 1024
_REDIRECTS = 5
_OTHER_AGENT = re.compile(rf"^[ \t]*user-agent[ \t]*:(?!.*{AGENT})[ \t]*[^\s*#].*", re.IGNORECASE | re.MULTILINE)
"""Protego copies a group's rules for each agent that it names, so all the others are given one name."""


@dataclass(slots=True)
class _SiteRules:
    rules: Protego | None = None
    failure: FetchError | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Robots:
    """Reads each site's file once in a scan."""

    def __init__(self, client: Client, pacer: Pacer) -> None:
        self._client = client
        self._pacer = pacer
        self._sites: dict[str, _SiteRules] = {}

    def check(self, url: str, reach: Zone) -> None:
        """Raise unless the address may be fetched now."""
        site = self._sites.setdefault(address.origin(url), _SiteRules())
        with site.lock:
            if site.failure:
                raise FetchError(str(site.failure))
            if site.rules is None:
                try:
                    site.rules = self._load(url, reach)
                except GuardError:
                    # Not remembered: a page with more reach may lead here too.
                    raise
                except FetchError as error:
                    site.failure = error
                    raise
        if not site.rules.can_fetch(url, AGENT):
            raise SkipError("robots.txt does not allow it")

    def _load(self, url: str, reach: Zone) -> Protego:
        try:
            body = self._download(address.origin(url) + "/robots.txt", reach)
        except GuardError:
            raise
        except FetchError as error:
            raise FetchError(f"{error} (on asking for robots.txt)") from None
        # Decoding drops a byte-order mark, after which Protego would lose the first group of rules.
        rules = Protego.parse(_OTHER_AGENT.sub("User-agent: other", decode(body)))
        delay = rules.crawl_delay(AGENT) or 0.0
        if delay > LONGEST_CRAWL_DELAY:
            raise FetchError(f"robots.txt asks for {delay:g} s between requests; the limit is {LONGEST_CRAWL_DELAY} s")
        self._pacer.set_crawl_delay(url, delay)
        return rules

    def _download(self, url: str, reach: Zone) -> bytes:
        for _ in range(_REDIRECTS + 1):
            response = self._pacer.get(Request(url, reach, first_bytes=_BYTES))
            target = self._client.redirect_target(response) if response.redirects else None
            if not target:
                return response.body if response.ok else b""
            url, reach = target, response.zone
        return b""
