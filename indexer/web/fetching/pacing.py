"""How often a host is asked: crawl delays, rate limits, retries, and giving up on a host that is down."""

import contextlib
import math
import threading
import time
from collections import defaultdict
from dataclasses import dataclass

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from indexer.web.fetching import address
from indexer.web.fetching.client import Client, Request, Response
from indexer.web.fetching.errors import FetchError, RateLimitError, TransientError
from indexer.web.fetching.guard import Zone

BACKOFF = (0.5, 2.0)
"""The seconds before each retry."""
PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
"""The same, for a host that limits its rate and does not say for how long."""
LONGEST_RETRY_AFTER = 120
_FAILURES_IN_A_ROW = 5
_REFUSALS_IN_A_ROW = 2
_DOWN = (502, 503, 504)
_FIRST_GAP, _WIDEST_GAP, _RECOVERY = 0.1, 10.0, 0.97
"""The seconds between requests after a rate limit was met, and what is left of them after each answer."""


@dataclass(slots=True)
class _HostState:
    crawl_delay: float = 0.0
    last_request: float = -math.inf
    paused_until: float = -math.inf
    last_answer: float = -math.inf
    last_slowed: float = -math.inf
    slowed_to: float = 0.0
    failures: int = 0
    refusals: int = 0
    given_up: FetchError | None = None
    """Why the host gets no more requests in this scan."""


class Pacer:
    def __init__(self, client: Client, delay: float) -> None:
        self._client = client
        self._delay = delay
        self._hosts: defaultdict[str, _HostState] = defaultdict(_HostState)
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def set_crawl_delay(self, url: str, seconds: float) -> None:
        self._host(url).crawl_delay = seconds

    def get(self, request: Request, *, patient: bool = False) -> Response:
        """Ask when it is the host's turn, and again if the trouble may pass. No answer of 429 or 5xx is returned.

        A patient request sits out a rate limit for minutes.
        """
        host = self._host(request.url)
        backoffs, pauses = iter(BACKOFF), iter(PAUSES if patient else BACKOFF)
        first_asked = math.inf
        while True:
            asked = self._wait_turn(host, request.url)
            first_asked = min(first_asked, asked)
            try:
                response = self._client.get(request)
            except TransientError as error:
                self._back_off(host, next(backoffs, None), str(error), blames_host=True)
                continue
            if response.status == 429 or (response.status >= 500 and "Retry-After" in response.headers):
                pause = next(pauses, None) if asked - first_asked <= LONGEST_RETRY_AFTER else None
                self._slow_down(host, pause, response, asked)
            elif response.status >= 500:
                self._back_off(host, next(backoffs, None), response.verdict, blames_host=response.status in _DOWN)
            else:
                with self._lock:
                    host.failures = host.refusals = 0
                    host.slowed_to *= _RECOVERY
                    host.last_answer = asked
                return response

    def is_limited(self, url: str) -> bool:
        """Whether the host's rate limit has ended its part in this scan."""
        return isinstance(self._host(url).given_up, RateLimitError)

    def stop(self) -> None:
        self._stopped.set()

    def _host(self, url: str) -> _HostState:
        with self._lock:
            return self._hosts[address.site(url)]

    def _back_off(self, host: _HostState, seconds: float | None, reason: str, *, blames_host: bool) -> None:
        if seconds is None:
            host.failures += blames_host
            if host.failures >= _FAILURES_IN_A_ROW:
                host.given_up = FetchError(f"not tried, as the site is down: {reason}")
            raise FetchError(reason)
        if not host.given_up:
            self._stopped.wait(seconds)

    def _slow_down(self, host: _HostState, pause: float | None, response: Response, asked: float) -> None:
        """All requests to the host wait, and are further apart afterwards."""
        stated = _retry_after(response)
        with self._lock:
            if stated > LONGEST_RETRY_AFTER:
                host.given_up = RateLimitError(f"{response.verdict} and asks for a long pause")
            elif pause is None:
                host.refusals += 1
                refusal = RateLimitError(f"{response.verdict} even after waiting")
                host.given_up = refusal if host.refusals >= _REFUSALS_IN_A_ROW else host.given_up
                raise refusal
            else:
                now = time.monotonic()
                host.paused_until = max(host.paused_until, now + (stated or pause))
                # Once for each time that the limit is reached, however many requests then meet it.
                if host.last_answer >= host.last_slowed and asked >= host.last_slowed:
                    gap = max(2 * host.slowed_to, 2 * self._delay_for(host, response.url), _FIRST_GAP)
                    host.slowed_to, host.last_slowed = min(gap, _WIDEST_GAP), now

    def _delay_for(self, host: _HostState, url: str) -> float:
        return max(host.crawl_delay, 0 if self._client.zone(url) is Zone.LOOPBACK else self._delay)

    def _wait_turn(self, host: _HostState, url: str) -> float:
        """Returns the time at which it came."""
        delay = self._delay_for(host, url)
        while not self._stopped.is_set():
            if host.given_up:
                raise type(host.given_up)(str(host.given_up))
            with self._lock:
                now = time.monotonic()
                wait = max(host.last_request + max(delay, host.slowed_to), host.paused_until) - now
                if wait <= 0:
                    host.last_request = now
                    return now
            self._stopped.wait(wait)
        raise FetchError("the scan was stopped")


def _retry_after(response: Response) -> float:
    with contextlib.suppress(InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0
