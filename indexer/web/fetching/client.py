"""A single HTTP request, within the limits of time and size."""

import logging
import os
import socket
import ssl
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from http.client import responses
from urllib.request import getproxies

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from indexer.web.fetching import address, guard
from indexer.web.fetching.credentials import SiteCredentials
from indexer.web.fetching.errors import FetchError, TransientError
from indexer.web.fetching.guard import Zone
from indexer.web.fetching.transport import Exchange, GuardedAdapter
from skmt import __version__
from skmt.settings import WebSettings

# Their messages quote whole addresses, keys included.
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)
logging.getLogger("urllib3.connectionpool").setLevel(logging.ERROR)

_CHUNK = 16 * 1024
_ERROR_PAGE_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    reach: Zone
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cookies: RequestsCookieJar = field(default_factory=RequestsCookieJar, repr=False)
    """Receives the cookies that the answer sets."""
    first_bytes: int | None = None
    """Read only so much, instead of refusing an answer that is too large."""
    check_type: Callable[[str, str], None] | None = None
    """Given the address and the content type before the body is read, it may raise `SkipError`."""


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    zone: Zone

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def redirects(self) -> bool:
        return self.status in (301, 302, 303, 307, 308) and "Location" in self.headers

    @property
    def verdict(self) -> str:
        return f"the site answers {self.status} {responses.get(self.status, '')}".strip()


class Client:
    """Talks to adapters directly: a requests session would read .netrc, and redirects' bodies without limit."""

    def __init__(self, settings: WebSettings, credentials: SiteCredentials) -> None:
        self._settings = settings
        self._credentials = credentials
        self._adapters = {zone: GuardedAdapter(pool_connections=32) for zone in Zone}
        self._zones: dict[str, Zone] = {}
        self._running: set[Exchange] = set()
        self._has_proxy = any(scheme != "no" for scheme in getproxies())

    def zone(self, url: str) -> Zone | None:
        """Where the address's host was found, once it has answered."""
        return self._zones.get(address.host(url))

    def link(self, reference: str, base: str, encoding: str = "utf-8") -> str | None:
        """An address found in an answer, as it is stored."""
        url = address.normalise(reference, base, encoding)
        return url and self._credentials.hide(url)

    def redirect_target(self, response: Response) -> str | None:
        # http.client reads headers as Latin-1, while sites send UTF-8.
        location = response.headers["Location"].encode("latin-1").decode("utf-8", "surrogateescape")
        return self.link(location, response.url)

    def get(self, request: Request) -> Response:
        # A host that has answered from outside may not move inwards, even if the user typed its name.
        host = address.host(request.url)
        reach = min(request.reach, self._zones.get(host, request.reach))
        with Exchange(reach, self._settings.timeout_seconds) as exchange:
            self._running.add(exchange)
            try:
                with self._send(request, reach) as answer:
                    self._zones[host] = exchange.zone
                    request.cookies.update(answer.cookies)
                    body = self._read(request, answer, exchange)
                # An answer of no stated length seems to end normally when it is cut off.
                if exchange.cut_off:
                    raise TimeoutError
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                raise self._explain(TimeoutError() if exchange.cut_off else error) from None
            finally:
                self._running.discard(exchange)
        return Response(request.url, answer.status_code, answer.headers, body, exchange.zone)

    def close(self) -> None:
        for exchange in self._running.copy():
            exchange.cut()
        for adapter in self._adapters.values():
            adapter.close()

    def _send(self, request: Request, reach: Zone) -> requests.Response:
        agent = self._settings.user_agent or f"SKMT/{__version__}"
        headers = {"User-Agent": agent, "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
        prepared = requests.Request(
            "GET",
            self._credentials.sign(request.url),
            headers={**headers, **request.headers},
            cookies=request.cookies,
            auth=self._credentials.login_for(request.url),
        ).prepare()
        proxied = self._has_proxy and guard.may_use_proxy(address.host(request.url))
        return self._adapters[reach].send(
            prepared,
            stream=True,
            timeout=self._settings.timeout_seconds,
            verify=os.environ.get("REQUESTS_CA_BUNDLE") or True,
            proxies=requests.utils.get_environ_proxies(request.url) if proxied else {},
        )

    def _read(self, request: Request, answer: requests.Response, exchange: Exchange) -> bytes:
        succeeded = 200 <= answer.status_code < 300
        if succeeded and request.check_type:
            request.check_type(request.url, answer.headers.get("Content-Type", ""))
        enough = request.first_bytes if succeeded else _ERROR_PAGE_BYTES
        if not enough:
            check_size(answer.raw.length_remaining or 0, self._settings)
        body = bytearray()
        for chunk in answer.iter_content(_CHUNK):
            body += chunk
            exchange.received(len(chunk))
            if not enough:
                check_size(len(body), self._settings)
            elif len(body) >= enough:
                break
        return bytes(body)

    def _explain(self, error: BaseException) -> FetchError:
        """In words of our own: the libraries' messages are long, and quote the address with its key."""
        for cause in _causes(error):
            match cause:
                case TimeoutError():
                    return TransientError(
                        f"the site is too slow (web.timeout_seconds is {self._settings.timeout_seconds:g} s)"
                    )
                case socket.gaierror():
                    return TransientError("the host's name was not found")
                case ssl.SSLCertVerificationError():
                    return FetchError(f"the site's certificate is not trusted: {cause.verify_message}")
                case ssl.SSLError():
                    return TransientError("a secure connection could not be made")
                case requests.exceptions.ProxyError():
                    return TransientError("the proxy could not be used")
                case ConnectionRefusedError():
                    return TransientError("the connection was refused")
                case urllib3.exceptions.DecodeError():
                    return FetchError("the compressed answer is damaged")
                case requests.exceptions.InvalidURL() | UnicodeError():
                    return FetchError("the address is not valid")
        return TransientError("the connection failed or broke off")


def check_size(size: int, settings: WebSettings) -> None:
    if size > settings.page_megabytes * 1024**2:
        raise FetchError(f"larger than {settings.page_megabytes:g} MB (web.page_megabytes)")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
