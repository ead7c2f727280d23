"""Crawling a site, and keeping it up to date."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.sources.listing import SourceOfflineError
from indexer.web import crawl
from tests.indexer.web.sites import Reply, follow, links


def test_depth_and_scope(site, network):
    other = network.serve()
    site.pages = {
        "/docs/": links("a", "a#part", "../shop", other.url, "mailto:a@b.c", "logo.png", "film"),
        "/docs/a": links("b", "./"),
        "/docs/b": links("c"),
        "/docs/film": Reply("...", type="video/mp4"),
    }
    follower = follow(site, "/docs/").scan(depth=2)
    assert follower.stored == {"/docs/", "/docs/a", "/docs/b"}
    assert follower.skipped == {
        "/shop": "outside the folder /docs/",
        other.url + "/": "on another site",
        "/docs/logo.png": "not a document, by its name",
        "/docs/film": "not a document: video/mp4",
        "/docs/c": "beyond the depth limit of 2",
    }
    assert sorted(site.paths) == ["/docs/", "/docs/a", "/docs/b", "/docs/film"]
    assert not other.requests
    assert follower.scan(depth=0).stored == {"/docs/"}


def test_the_page_is_handed_on_as_it_came(site):
    headers = {"Last-Modified": "Sun, 09 Sep 2001 01:46:40 GMT"}
    site.pages["/r%C3%A9sum%C3%A9.pdf"] = Reply(b"%PDF-1.4", type="application/pdf", headers=headers)
    (found,) = follow(site, "/résumé.pdf").scan().events
    assert (found.raw.name, found.raw.data, found.raw.content_type) == ("résumé.pdf", b"%PDF-1.4", "application/pdf")
    assert found.modified == 1_000_000_000


def test_the_frames_of_a_frameset_are_followed(site):
    site.pages = {"/": "<frameset><frame src=a><frame src=b></frameset>", "/a": "a", "/b": "b"}
    assert follow(site).scan().stored == set(site.pages)


def test_links_in_frames_maps_and_refreshes_follow_the_base(site):
    site.pages = {f"/in/{name}": name for name in "abcd"}
    site.pages["/"] = """<BASE HREF="/in/"><meta http-equiv="Refresh" content="0; URL='a'">
        <map><area href=b></map><iframe src=c></iframe><table><tr><td><ul><li><a href=" d ">d"""
    assert follow(site).scan().stored == set(site.pages)


@pytest.mark.parametrize(
    "page",
    [
        Reply(links("/Москва", "/%D0%9C%D0%BE%D1%81%D0%BA%D0%B2%D0%B0")),
        Reply(links("/Москва").encode("cp1251"), type="text/html; charset=windows-1251"),
        Reply(('<meta charset="koi8-r">' + links("/Москва")).encode("koi8-r"), type="text/html"),
        Reply(links("/Москва").encode("utf-16"), type="text/html"),
        Reply(links("/Москва"), type="text/html"),
        Reply(links("/Москва"), type="text/html; charset=nonsense"),
    ],
)
def test_non_latin_paths_are_encoded_once(site, page):
    moscow = "/%D0%9C%D0%BE%D1%81%D0%BA%D0%B2%D0%B0"
    site.pages = {"/": page, moscow: "Moscow"}
    assert follow(site).scan().stored == {"/", moscow}
    assert site.paths == ["/", moscow]


def test_an_endless_calendar_stops_at_the_limits_and_says_so(site):
    site.pages["/"] = lambda request: links(f"?month={int(request.query.get('month', 0)) + 1}")
    assert follow(site).scan(depth=3).skipped == {"/?month=4": "beyond the depth limit of 3"}
    follower = follow(site).scan(depth=1000, max_pages=5)
    assert len(follower.stored) == 5
    assert follower.skipped == {"/?month=5": "the limit of 5 pages was reached"}
    assert "limit of 5 pages" in follower.incomplete


def test_the_page_limit_takes_the_first_links_that_are_allowed(site):
    site.pages = {f"/{n}": f"page {n}" for n in range(20)}
    site.pages |= {"/": links("/no1", "/no2", *site.pages), "/robots.txt": "User-agent: *\nDisallow: /no"}
    assert follow(site).scan(max_pages=4).stored == {"/", "/0", "/1", "/2"}
    assert not follow(site).scan(max_pages=21).incomplete


def test_the_list_of_skipped_addresses_is_bounded(site, monkeypatch):
    monkeypatch.setattr(crawl, "MAX_LISTED_SKIPS", 3)
    site.pages["/"] = links(*(f"http://other.example/{n}" for n in range(9)))
    skipped = follow(site).scan().skipped
    assert len(skipped) == 4
    assert "more addresses were left out" in skipped["/"]


@pytest.mark.parametrize("validator", [{"ETag": '"1"'}, {"Last-Modified": "Sun, 09 Sep 2001 01:46:40 GMT"}])
def test_the_crawl_goes_on_through_a_page_that_answers_304(site, validator):
    site.pages = {"/": Reply(links("a"), headers=validator), "/a": Reply(links("b"), headers=validator), "/b": "old"}
    follower = follow(site).scan()
    site.pages |= {"/b": links("c"), "/c": "new"}
    assert set(follower.scan().found) == {"/b", "/c"}
    assert site.statuses.count(304) == 2
    assert not follower.scan().found
    assert follower.stored == set(site.pages)


def test_a_new_etag_on_the_same_bytes_is_remembered(site):
    site.pages["/"] = Reply("same", headers={"ETag": '"1"'})
    follower = follow(site).scan()
    site.pages["/"].headers["ETag"] = '"2"'
    assert not follower.scan().found
    follower.scan()
    assert site.statuses[-1] == 304


def test_an_empty_fingerprint_brings_the_content_again(site):
    site.pages = {"/": links("a"), "/a": Reply("a", headers={"ETag": '"1"'})}
    follower = follow(site).scan()
    follower.known[site.url + "/a"] = ""
    assert set(follower.scan().found) == {"/a"}


@pytest.mark.parametrize("status", [404, 410])
@pytest.mark.parametrize("still_linked", [True, False])
def test_a_missing_page_is_removed(site, status, still_linked):
    site.pages = {"/": links("a"), "/a": links("b"), "/b": "b"}
    follower = follow(site).scan()
    site.pages |= {"/": links("a" if still_linked else ""), "/a": Reply(status=status)}
    assert follower.scan().stored == {"/", "/b"}
    assert str(status) in follower.skipped["/a"]


def test_a_missing_start_page_is_removed_too(site):
    site.pages["/a"] = "a"
    follower = follow(site, "/a").scan()
    site.pages.clear()
    assert follower.scan().stored == set()
    with pytest.raises(SourceOfflineError, match="404 Not Found"):
        follower.scan()


@pytest.mark.parametrize("trouble", [Reply(status=500), Reply(status=403), "", lambda request: None])
def test_a_failing_page_is_kept_with_all_below_it(site, trouble):
    site.pages = {"/": links("a"), "/a": links("b"), "/b": "b"}
    follower = follow(site).scan()
    site.pages |= {"/a": trouble, "/b": "changed"}
    follower.scan()
    assert (follower.stored, set(follower.failed), set(follower.found)) == ({"/", "/a", "/b"}, {"/a"}, {"/b"})


def test_a_site_that_is_down_is_offline(site, network):
    site.pages["/"] = "home"
    follower = follow(site).scan()
    site.pages["/"] = Reply(status=503)
    with pytest.raises(SourceOfflineError, match="503"):
        follower.scan()
    network.unplug(site)
    with pytest.raises(SourceOfflineError, match="refused"):
        follower.scan()


def test_a_site_that_goes_down_midway_is_left_alone_and_kept(site):
    pages = {f"/{n}": str(n) for n in range(40)}
    site.pages = {"/": links(*pages), **pages}
    follower = follow(site).scan()
    site.pages |= dict.fromkeys(pages, Reply(status=502))
    site.requests.clear()
    assert len(follower.scan().stored) == 41
    assert set(follower.failed) == set(pages)
    assert len(set(site.paths)) < 12


def test_patterns(site):
    site.pages = {
        "/": links("list", "old/a.pdf", "list?sort=up"),
        "/list": links("b.pdf?download=1"),
        "/old/a.pdf": "a",
        "/b.pdf": "b",
    }
    follower = follow(site).scan()
    assert follower.stored == {"/", "/list", "/list?sort=up", "/old/a.pdf", "/b.pdf?download=1"}
    site.requests.clear()
    follower.scan(include=("*.pdf",), exclude=(site.url + "/old/", "*sort=*"))
    assert follower.stored == {"/b.pdf?download=1"}
    assert site.paths == ["/", "/list", "/b.pdf?download=1"]
    assert follower.skipped["/old/a.pdf"] == "matches an exclude pattern"
    assert follower.skipped["/list"] == "matches no include pattern"


def test_the_same_page_under_a_second_address_is_indexed_once(site):
    site.pages = dict.fromkeys(["/", "/index.html"], Reply(links("index.html"), headers={"ETag": '"1"'}))
    follower = follow(site).scan().scan()
    assert follower.stored == {"/"}
    assert follower.skipped == {"/index.html": f"the same content as {site.url}/"}


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.integers(0, 11), max_size=4), min_size=12, max_size=12), st.integers(0, 4), st.integers(1, 12)
)
def test_the_crawl_visits_what_a_plain_breadth_first_walk_does(site, graph, depth, max_pages):
    site.pages = {f"/{n}": Reply(links(*targets, text=n), headers={"ETag": '"1"'}) for n, targets in enumerate(graph)}
    walk = [(0, 0)]
    for page, distance in walk:
        for target in graph[page]:
            if distance < depth and target not in dict(walk):
                walk.append((target, distance + 1))
    follower = follow(site, "/0")
    for _ in range(2):
        assert follower.scan(depth=depth, max_pages=max_pages).stored == {f"/{n}" for n, _ in walk[:max_pages]}
        assert bool(follower.incomplete) == (len(walk) > max_pages)


PIECES = [
    *(
        b"<rss><channel><item>",
        b"<feed><entry>",
        b"<urlset><url>",
        b"<sitemapindex><sitemap>",
        b"<OAI-PMH><ListRecords>",
    ),
    *(
        b"<record><header><identifier>",
        b"<link>",
        b"<loc>",
        b"<lastmod>",
        b"<pubDate>",
        b"<guid>",
        b"<title>",
        b"</title>",
    ),
    *(
        b"<a href=",
        b"<base href=",
        b"<meta charset=",
        b"<?xml version='1.0' encoding='",
        b"idna",
        b"'?>",
        b"<![CDATA[",
        b">",
    ),
    *(
        b"http://",
        b"[",
        b"/a",
        b"..",
        b"%",
        b"&",
        b"&#xD800;",
        b"&#99999999999;",
        b"\0",
        b"\xff",
        b"\x1f\x8b",
        b"0000-01-01",
    ),
]


@pytest.mark.filterwarnings("ignore::bs4.UnusualUsageWarning")
@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map(b"".join))
def test_any_answer_gives_events_or_a_clear_error(site, body):
    site.pages["/"] = Reply(body)
    with contextlib.suppress(SourceOfflineError):
        assert all(uri.startswith("http://") for uri in follow(site).scan().known)
