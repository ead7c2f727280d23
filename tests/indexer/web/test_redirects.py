"""Scope, robots.txt and duplicates are checked at each hop."""

import shutil
import ssl
import subprocess

import pytest

from indexer.sources.listing import SourceOfflineError
from tests.conftest import require
from tests.indexer.web.sites import Follower, follow, links, redirect


@pytest.fixture
def certificate(tmp_path):
    require(shutil.which("openssl"), "openssl")
    path = tmp_path / "site.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    names = "subjectAltName=DNS:www.news.example"
    subprocess.run([*command.split(), names, "-keyout", path, "-out", path], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return path, context


def test_each_hop_is_checked(site, network):
    other = network.serve()
    targets = {"/1": "/private/a", "/2": other.url, "/3": "/", "/4": "/secret", "/5": "/new", "/6": "file:///etc/hosts"}
    site.pages = {path: redirect(path + "b") for path in targets} | {"/": links(*targets), "/new": "new"}
    site.pages |= {path + "b": redirect(target) for path, target in targets.items()}
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /secret"
    follower = follow(site).scan(exclude=("private/",))
    assert follower.stored == {"/", "/new"}
    assert follower.skipped["/1"] == f"redirects to {site.url}/private/a: matches an exclude pattern"
    assert follower.skipped["/2"] == f"redirects to {other.url}/: on another site"
    assert follower.skipped["/3"] == f"redirects to {site.url}/"
    assert follower.skipped["/4"] == f"redirects to {site.url}/secret: robots.txt does not allow it"
    assert "not a web address" in follower.skipped["/6"]
    assert sorted(site.paths) == sorted(set(site.pages) - {"/robots.txt"})
    assert not other.requests


def test_the_start_address_may_move_to_https_and_www(network, certificate, monkeypatch):
    path, context = certificate
    plain, secure = network.serve("news.example"), network.serve("www.news.example", tls=context)
    plain.pages["/"] = redirect(secure.url)
    secure.pages = {"/": links("a", "http://news.example/a", "http://news.example/b"), "/a": "a", "/b": "b"}
    follower = Follower(plain.url, secure.url)
    with pytest.raises(SourceOfflineError, match="certificate is not trusted"):
        follower.scan()
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(path))
    assert follower.scan().stored == {"/", "/a", "/b"}
    assert sorted(secure.paths) == ["/", "/a", "/b"]


def test_a_start_address_that_leads_to_another_host_replaces_nothing(network):
    site, portal = network.serve("news.example"), network.serve("portal.example")
    site.pages["/"] = redirect(portal.url, 302)
    with pytest.raises(SourceOfflineError, match=r"redirects to http://portal\.example/: on another site"):
        follow(site).scan()
    assert not portal.requests


@pytest.mark.parametrize(("start", "expected"), [("/en", {"/en/", "/en/a"}), ("/", {"/en/", "/en/a", "/de/"})])
def test_the_scope_follows_what_was_typed(site, start, expected):
    site.pages = {start: redirect("/en/"), "/en/": links("a", "/de/"), "/en/a": "a", "/de/": "de"}
    assert follow(site, start).scan().stored == expected


def test_a_moved_page_changes_its_address_but_a_login_page_removes_nothing(site):
    site.pages = {"/": links("a", "b"), "/a": "a", "/b": "b"}
    follower = follow(site).scan()
    site.pages |= {"/a": redirect("/moved"), "/moved": "a", "/b": redirect("/login", 302), "/login": "Sign in"}
    assert follower.scan().stored == {"/", "/moved", "/b", "/login"}
    assert follower.failed == {"/b": f"redirects for now to {site.url}/login"}


def test_loops_end_and_cookie_checks_pass(site):
    site.pages = {
        "/": links("loop", "article"),
        "/loop": redirect("/pool"),
        "/pool": redirect("/loop"),
        "/article": lambda request: "text" if request.headers["Cookie"] == "ok=1" else redirect("/check", 302),
        "/check": redirect("/article", 302, **{"Set-Cookie": "ok=1"}),
    }
    follower = follow(site).scan()
    assert follower.stored == {"/", "/article"}
    assert follower.failed == {"/loop": "redirects more than 10 times"}


def test_a_location_in_raw_utf8_is_encoded_once(site):
    site.pages = {"/": redirect("/café".encode().decode("latin-1")), "/caf%C3%A9": "coffee"}
    assert follow(site).scan().stored == {"/caf%C3%A9"}
