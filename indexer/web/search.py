"""Asking the web search service that the user has set up for the addresses of its top results."""

from contextlib import closing
from urllib.parse import urlencode

import msgspec

from indexer.web.fetching.client import Request
from indexer.web.fetching.credentials import SiteCredentials
from indexer.web.fetching.errors import FetchError, RateLimitError, WebError
from indexer.web.fetching.fetcher import Fetcher
from indexer.web.fetching.guard import ANYWHERE
from ontology.errors import SkmtError
from skmt.settings import WebSettings

_BRAVE = "https://api.search.brave.com"
_PATHS = {"brave": "/res/v1/web/search", "searxng": "/search"}
_PAGES = 10
_BRAVE_PAGE = 20


class _Result(msgspec.Struct):
    url: str | None = None


class _BraveResults(msgspec.Struct):
    results: list[_Result] = []


class _Query(msgspec.Struct):
    more_results_available: bool = True


class _Brave(msgspec.Struct):
    query: _Query
    web: _BraveResults | None = None


class _Searxng(msgspec.Struct):
    results: list[_Result]
    unresponsive_engines: list[object] = []


class SearchService:
    def __init__(self, settings: WebSettings) -> None:
        """Raises unless a service is set up in full."""
        provider = settings.search_provider
        if not provider:
            raise SkmtError('Web search is not set up. Set web.search_provider to "searxng" or "brave" in skmt.toml.')
        if provider == "brave" and not settings.search_key.strip():
            raise SkmtError("Brave needs an API key. Set web.search_key in skmt.toml.")
        split = SiteCredentials.split(settings.search_url or (_BRAVE if provider == "brave" else ""))
        if split is None:
            raise SkmtError(
                "Set web.search_url in skmt.toml to the search service's address, with http:// or https://."
            )
        base, self._credentials = split
        self._endpoint = base.partition("?")[0].rstrip("/").removesuffix(_PATHS[provider]) + _PATHS[provider]
        self._settings = settings

    def top(self, phrase: str) -> tuple[list[str], str]:
        """The results' addresses, and the reason if the service failed before it had given them all."""
        ask = self._brave if self._settings.search_provider == "brave" else self._searxng
        found: dict[str, None] = {}
        # A fetcher of its own, so that no result's page is ever sent the service's password.
        with closing(Fetcher(self._settings, self._credentials)) as fetcher:
            for page in range(_PAGES):
                try:
                    results, more = ask(fetcher, phrase, page)
                except (WebError, msgspec.DecodeError, UnicodeError) as error:
                    reason = str(error) if isinstance(error, WebError) else "the answer is not a list of results"
                    return list(found), f"The web search at {self._endpoint} failed: {reason}."
                before = len(found)
                found |= dict.fromkeys(filter(None, (fetcher.client.link(each.url or "", "") for each in results)))
                if not more or len(found) == before or len(found) >= self._settings.search_results:
                    break
        return list(found)[: self._settings.search_results], ""

    def _brave(self, fetcher: Fetcher, phrase: str, page: int) -> tuple[list[_Result], bool]:
        query = urlencode({"q": phrase, "count": min(_BRAVE_PAGE, self._settings.search_results), "offset": page})
        headers = {"Accept": "application/json", "X-Subscription-Token": self._settings.search_key.strip()}
        advice = dict.fromkeys((401, 403, 422), "check web.search_key")
        answer = msgspec.json.decode(self._get(fetcher, query, headers, advice), type=_Brave)
        return answer.web.results if answer.web else [], answer.query.more_results_available

    def _searxng(self, fetcher: Fetcher, phrase: str, page: int) -> tuple[list[_Result], bool]:
        query = urlencode({"q": phrase, "format": "json", "pageno": page + 1})
        advice = {403: "add json to search.formats in SearXNG's settings.yml"}
        # Its limiter refuses a request that does not say these.
        headers = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": "en"}
        try:
            answer = msgspec.json.decode(self._get(fetcher, query, headers, advice), type=_Searxng)
        except RateLimitError as error:
            raise FetchError(f"{error}; add this machine to pass_ip in SearXNG's limiter.toml") from None
        if answer.unresponsive_engines and not answer.results and page == 0:
            raise FetchError("it found nothing, and some of its engines did not answer")
        return answer.results, True

    def _get(self, fetcher: Fetcher, query: str, headers: dict[str, str], advice: dict[int, str]) -> bytes:
        # Redirects are not followed: they would carry the phrase and the key elsewhere.
        response = fetcher.pacer.get(Request(f"{self._endpoint}?{query}", ANYWHERE, headers))
        if not response.ok:
            raise FetchError(f"{response.verdict}; {advice.get(response.status, 'check web.search_url')}")
        return response.body
