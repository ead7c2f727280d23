"""Fetching an address through its redirects, with every policy applied at each hop."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from indexer.web.fetching.client import Client, Request, Response
from indexer.web.fetching.credentials import SiteCredentials
from indexer.web.fetching.errors import FetchError, SkipError, WebError
from indexer.web.fetching.pacing import Pacer
from indexer.web.fetching.robots import Robots
from skmt.settings import WebSettings

MAX_REDIRECTS = 10


@dataclass(frozen=True, slots=True)
class Hop:
    """An address that redirected."""

    url: str
    permanent: bool


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    """The last address of the chain."""
    result: Response | WebError
    hops: tuple[Hop, ...] = ()

    def response(self) -> Response:
        """The successful answer, for callers that can use nothing else."""
        if isinstance(self.result, WebError):
            raise self.result
        if not self.result.ok:
            raise FetchError(self.result.verdict)
        return self.result


class Fetcher:
    """All the requests of one scan. Threads may share it."""

    def __init__(self, settings: WebSettings, credentials: SiteCredentials) -> None:
        self.settings = settings
        self.client = Client(settings, credentials)
        self.pacer = Pacer(self.client, settings.delay_seconds)
        self._robots = Robots(self.client, self.pacer)

    def fetch(
        self,
        request: Request,
        check_hop: Callable[[str], None],
        conditions: Callable[[str], Mapping[str, str]] = lambda url: {},
        *,
        exempt: bool = False,
    ) -> Fetched:
        """`check_hop` raises `SkipError` for a redirect's target that is not wanted.

        `conditions` gives the headers that make the request for an address conditional. Of robots.txt, only the
        crawl delay applies to a request that is `exempt`.
        """
        hops: list[Hop] = []
        try:
            for _ in range(MAX_REDIRECTS + 1):
                # Sites that set a cookie send the visitor back to an address that has passed already.
                if hops and all(hop.url != request.url for hop in hops):
                    check_hop(request.url)
                with suppress(WebError) if exempt else nullcontext():
                    self._robots.check(request.url, request.reach)
                response = self.pacer.get(replace(request, headers=conditions(request.url)), patient=True)
                # What a failed deployment leaves behind must not replace a stored page.
                if response.ok and not response.body:
                    raise FetchError("the answer is empty")
                if not response.redirects:
                    return Fetched(request.url, response, tuple(hops))
                target = self.client.redirect_target(response)
                if target is None:
                    raise SkipError("redirects to something that is not a web address")
                hops.append(Hop(request.url, response.status in (301, 308)))
                request = replace(request, url=target, reach=response.zone)
        except WebError as error:
            return Fetched(request.url, error.with_traceback(None), tuple(hops))
        return Fetched(hops[0].url, FetchError(f"redirects more than {MAX_REDIRECTS} times"))

    def close(self) -> None:
        """End every wait and transfer."""
        self.pacer.stop()
        self.client.close()
