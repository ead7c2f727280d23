"""Real loopback servers, a stand-in for DNS and routing, and a stand-in for the catalog."""

import contextlib
import ipaddress
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from indexer.sources.listing import Bookmark, FoundItem, Gone, Incomplete, Skipped, Unchanged, Unreachable
from indexer.web.source import web_source
from skmt.catalog.places.sources import SourceOptions
from skmt.settings import WebSettings

PUBLIC = "93.184.216.34"
"""Only a label: `Network.dial` leads it to a loopback server."""


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


def redirect(target, status=301, **headers):
    return Reply(status=status, headers={"Location": target, **headers})


def links(*targets, text=""):
    return f"<html><body><p>{text}</p>" + "".join(f'<a href="{target}">link</a>' for target in targets)


def in_turn(*replies):
    """Answers with each reply once, and with the last from then on."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.requests.append((self.path, self.headers))
        page, _, query = self.path.partition("?")
        self.query = dict(parse_qsl(query))
        reply = site.pages.get(self.path, site.pages.get(page, Reply(status=404)))
        with contextlib.suppress(OSError):
            if (reply := reply(self) if callable(reply) else reply) is None:
                self.close_connection = True
            else:
                self._send(reply if isinstance(reply, Reply) else Reply(reply))

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        validators = (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since"))
        unchanged = any(reply.headers.get(name, "") == self.headers[asked] for name, asked in validators)
        self.server.site.statuses.append(304 if unchanged else reply.status)
        self.send_response(304 if unchanged else reply.status)
        for name, value in {"Content-Type": reply.type, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if unchanged else body)

    def log_message(self, *_):
        pass


class Site:
    """`pages` maps a path to text, a `Reply`, or a function of the request that gives one or answers by itself."""

    def __init__(self, host, tls):
        self.pages, self.requests, self.statuses = {}, [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http{'s' if tls else ''}://{host or f'127.0.0.1:{self.port}'}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def paths(self):
        return [path for path, _ in self.requests if path != "/robots.txt"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Network:
    def __init__(self):
        self.names, self.dialled, self._routes, self._sites = {}, [], {}, []

    def serve(self, host=None, number=None, tls=None):
        """A server on loopback. Given a host, the crawler sees it at `number`, a public address by default."""
        site = Site(host, tls)
        self._sites.append(site)
        if host:
            number = number or str(ipaddress.ip_address(PUBLIC) + len(self._sites))
            self.names[host] = [number]
            self._routes[number, 443 if tls else 80] = site
        else:
            self._routes["127.0.0.1", site.port] = site
        return site

    def unplug(self, site):
        self._routes = {key: each for key, each in self._routes.items() if each is not site}

    def resolve(self, host):
        if answer := self.names.get(host):
            return answer() if callable(answer) else answer
        return [each[4][0] for each in socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)]

    def dial(self, number, port, timeout):
        self.dialled.append(number)
        if (number, port) not in self._routes:
            raise ConnectionRefusedError
        return socket.create_connection(("127.0.0.1", self._routes[number, port].port), timeout)

    def close(self):
        for site in self._sites:
            site.close()


class Follower:
    """Scans a source again and again, and keeps what the listing's contract says is kept."""

    def __init__(self, location, base="", **settings):
        self.location, self.base, self.known = location, base, {}
        self.bookmark = ""
        self.settings = WebSettings(**{"delay_seconds": 0, **settings})

    def scan(self, **options):
        self.events = []
        source = web_source(self.location, SourceOptions(**options), self.settings, self.bookmark)
        for event in source.scan(dict(self.known)):
            if isinstance(event, Bookmark):
                self.bookmark = event.place
            else:
                self.events.append(event)
        self.found = {self._short(event.uri): event for event in self._of(FoundItem)}
        self.skipped = {self._short(event.uri): event.reason for event in self._of(Skipped)}
        self.failed = {self._short(event.uri): event.reason for event in self._of(Unreachable)}
        self.incomplete = " ".join(event.reason for event in self._of(Incomplete))
        reported = [event.uri for event in self._of(FoundItem | Unchanged | Unreachable | Gone)]
        assert len(reported) == len(set(reported))
        assert all(self.skipped.values())
        self.known |= {event.uri: event.fingerprint for event in self._of(FoundItem | Unchanged) if event.fingerprint}
        gone = {event.uri for event in self._of(Gone)} | (set() if self.incomplete else set(self.known) - set(reported))
        self.known = {uri: fingerprint for uri, fingerprint in self.known.items() if uri not in gone}
        return self

    @property
    def stored(self):
        return set(map(self._short, self.known))

    def _of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def _short(self, uri):
        return uri.removeprefix(self.base)


def follow(site, path="/", **settings):
    """Addresses on the site are given as paths."""
    return Follower(site.url + path, site.url, **settings)
