"""The checks that every request passes: its host, its origin, whom it comes from, and whether they may have it."""

import ipaddress
import re
import socket
from urllib.parse import quote, unquote, urlencode, urlsplit

from flask import Flask, abort, g, redirect, request
from werkzeug.wrappers import Response

from skmt.collection.access import Access
from skmt.collection.collection import Collection
from webui.operations.restrictable import PAGES
from webui.team.identity import Identifier

_SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}
# A feed's address holds its own key.
_OPEN_ENDPOINTS = {"static", "health", "feeds.feed"}


class Guard:
    def __init__(self, app: Flask, collection: Collection, host: str) -> None:
        self._collection = collection
        self.identifier = Identifier(collection)
        app.extensions["tokens"] = self.identifier.tokens
        public = urlsplit(collection.settings.server.public_url)
        self._public_origin = f"{public.scheme}://{public.netloc}".lower() if public.netloc else None
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine}.local", public.hostname} - {None}
        app.before_request(self._check)
        app.teardown_request(self._release)

    def _check(self) -> Response | None:
        if request.endpoint == "health":
            return None
        self._check_host()
        if request.endpoint in _OPEN_ENDPOINTS:
            return None
        self._check_origin()
        if request.blueprint == "entrance":
            self._require_origin()
            return None
        if request.method == "GET" and request.blueprint in ("pages", "team") and "token" in request.args:
            return self._sign_in(self.identifier.tokens.redeemed(_token_in(request.args["token"])))
        if (caller := self.identifier.caller()) is None:
            g.has_users = self._collection.catalog.users.exist()
            abort(401, "This needs the access token, which is in the link that `skmt serve` prints.")
        if self.identifier.bearer is None:
            self._require_origin()
        languages = [tag.partition("-")[0].lower() for tag, quality in request.accept_languages if quality]
        g.access = Access(self._collection, caller, languages)
        # An operation checks itself, and an unknown address has no endpoint.
        if request.blueprint != "api" and request.endpoint not in (None, *PAGES):
            g.access.require_all_sources()
        return None

    def _release(self, _: BaseException | None) -> None:
        self._collection.catalog.release()
        if "access" in g:
            g.access.release()

    def _check_host(self) -> None:
        """Another site could point its own name at this machine, and its pages would then count as ours."""
        try:
            name = urlsplit(f"//{request.host}").hostname or ""
            if name not in self._names:
                ipaddress.ip_address(name)
        except ValueError:
            abort(400, "This server does not answer to that host name. Set public_url in skmt.toml to use it.")

    def _check_origin(self) -> None:
        own = {None, f"{request.scheme}://{request.host}".lower(), self._public_origin}
        # Images and frames carry no Origin. Of what another site starts, only following a link is allowed.
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        embedded = foreign and request.headers.get("Sec-Fetch-Dest") != "document"
        if request.origin not in own or embedded:
            abort(403, "Requests from other sites are refused. Behind a proxy, set public_url in skmt.toml.")

    def _require_origin(self) -> None:
        """A browser adds the cookie to any site's request, but then also says which site that is."""
        if request.method not in _SAFE_METHODS and request.origin is None:
            abort(403, "A change must come from SKMT's own pages, or carry the token in an Authorization header.")

    def _sign_in(self, token: str) -> Response:
        """Move the token from the address, where history and bookmarks would keep it, to a cookie."""
        identifier = self.identifier
        if (holder := identifier.holder(token)) is None:
            g.has_users = self._collection.catalog.users.exist()
            abort(401, "That token is wrong, or has been revoked.")
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        response = redirect(request.script_root + quote(request.path) + (f"?{rest}" if rest else ""), 303)
        # A link that someone else has sent must not put the owner or a user into another's account.
        if holder == "owner" or identifier.signed_in() in (None, "guest"):
            identifier.remember(response, token)
        return response


def _token_in(pasted: str) -> str:
    """People paste the whole link as readily as the token in it."""
    found = re.search(r"://\S*?[?&]token=([^&#\s>]+)", pasted)
    return unquote(found[1]) if found else pasted.strip()
