"""Passwords and keys typed into a source's address: sent to that site, and kept out of everything else."""

from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes, urlsplit

from requests.auth import HTTPBasicAuth

from indexer.web.fetching import address
from skmt.catalog.places.addresses import secret_parameters, without_parameters


@dataclass(frozen=True, slots=True)
class SiteCredentials:
    origin: str = ""
    login: tuple[bytes, bytes] | None = field(default=None, repr=False)
    pairs: tuple[str, ...] = field(default=(), repr=False)
    """Query parameters such as `api_key=...`."""

    @classmethod
    def split(cls, location: str) -> tuple[str, "SiteCredentials"] | None:
        """The normalised address without its secrets, and the secrets; None if the address is not valid."""
        url = address.normalise(location)
        if url is None:
            return None
        parts = urlsplit(location.strip())
        login = None
        if parts.username is not None:
            login = unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or "")
        credentials = cls(address.origin(url), login, secret_parameters(url))
        return credentials.hide(url), credentials

    def login_for(self, url: str) -> HTTPBasicAuth | None:
        return HTTPBasicAuth(*self.login) if self.login and self._apply_to(url) else None

    def _apply_to(self, url: str) -> bool:
        """True for the origin that they were typed for, and for its upgrade to https."""
        return address.origin(url) in (self.origin, self.origin.replace("http://", "https://"))

    def sign(self, url: str) -> str:
        if not self.pairs or not self._apply_to(url):
            return url
        return url + ("&" if "?" in url else "?") + "&".join(self.pairs)

    def hide(self, url: str) -> str:
        """Sites echo a key in their links and redirects."""
        return without_parameters(url, self.pairs) if self.pairs else url
