"""How often a host is asked: crawl delays, Retry-After, retries, and giving up on a host that is down."""

import contextlib
import math
import threading
import time
from collections import defaultdict
from dataclasses import dataclass

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from indexer.web import address
from indexer.web.client import Client, Request, Response
from indexer.web.errors import FetchError, TransientError
from indexer.web.guard import Zone

BACKOFF = (0.5, 2.0)
"""The seconds before each retry."""
LONGEST_RETRY_AFTER = 120
_FAILURES_IN_A_ROW = 5
_HOST_TROUBLE = (429, 502, 503, 504)


@dataclass(slots=True)
class _Host:
    crawl_delay: float = 0.0
    last_request: float = -math.inf
    paused_until: float = -math.inf
    failures: int = 0
    given_up: str = ""
    """Why the host gets no more requests in this scan."""


class Pacer:
    def __init__(self, client: Client, delay: float) -> None:
        self._client = client
        self._delay = delay
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def set_crawl_delay(self, url: str, seconds: float) -> None:
        self._host(url).crawl_delay = seconds

    def get(self, request: Request) -> Response:
        """Ask when it is the host's turn, and again if the trouble may pass. No answer of 429 or 5xx is returned."""
        host = self._host(request.url)
        for backoff in (*BACKOFF, None):
            self._wait_turn(host, request.url)
            try:
                response = self._client.get(request)
            except TransientError as error:
                reason, blames_host = str(error), True
            else:
                if response.status < 500 and response.status != 429:
                    host.failures = 0
                    return response
                reason, blames_host = response.verdict, response.status in _HOST_TROUBLE
                self._heed_retry_after(host, response)
            if backoff is not None and not host.given_up:
                self._stopped.wait(backoff)
        host.failures += blames_host
        if host.failures >= _FAILURES_IN_A_ROW:
            host.given_up = f"not tried, as the site is down: {reason}"
        raise FetchError(reason)

    def stop(self) -> None:
        self._stopped.set()

    def _host(self, url: str) -> _Host:
        with self._lock:
            return self._hosts[address.site(url)]

    def _heed_retry_after(self, host: _Host, response: Response) -> None:
        with contextlib.suppress(InvalidHeader, ValueError, OverflowError):
            seconds = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
            host.paused_until = max(host.paused_until, time.monotonic() + seconds)
            if seconds > LONGEST_RETRY_AFTER:
                host.given_up = f"{response.verdict} and asks for a long pause; it is left for the next scan"

    def _wait_turn(self, host: _Host, url: str) -> None:
        delay = max(host.crawl_delay, 0 if self._client.zone(url) is Zone.LOOPBACK else self._delay)
        while not self._stopped.is_set():
            if host.given_up:
                raise FetchError(host.given_up)
            with self._lock:
                now = time.monotonic()
                wait = max(host.last_request + delay, host.paused_until) - now
                if wait <= 0:
                    host.last_request = now
                    return
            self._stopped.wait(wait)
        raise FetchError("the scan was stopped")
