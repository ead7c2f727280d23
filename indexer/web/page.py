"""What a page tells a crawler: its links, and whether it may be indexed and followed."""

import re
import warnings
from dataclasses import dataclass
from email.message import Message

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.filter import SoupStrainer

from indexer.extraction.html.nesting import flattened
from indexer.web.fetching import address
from indexer.web.fetching.client import Client, Response
from indexer.web.fetching.robots import AGENT
from ontology.text.decoding import encoding_of

warnings.filterwarnings("ignore", category=UnusualUsageWarning)

MAX_LINKS = 50_000
_PARSED_BYTES = 10 * 1024**2
_LINK_ATTRIBUTES = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_HTML_START = re.compile(rb"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_RULES_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


@dataclass(frozen=True, slots=True)
class CrawlHints:
    noindex: bool
    links: dict[str, bool]
    """Each address, in the page's order, and whether it may be followed."""


def read_page(response: Response, client: Client) -> CrawlHints:
    rules = _header_rules(response.headers.get("X-Robots-Tag", ""))
    links: dict[str, bool] = {}
    if _is_html(response):
        text, encoding = _decode(response)
        wanted = SoupStrainer(["meta", "base", *_LINK_ATTRIBUTES])
        soup = BeautifulSoup(flattened(text), "lxml", parse_only=wanted, multi_valued_attributes=None)
        for meta in soup.find_all("meta"):
            if _attribute(meta, "name").lower() in ("robots", AGENT):
                rules |= _words(_attribute(meta, "content"))
        links = _links(soup, response.url, encoding, client, follow=not rules & {"nofollow", "none"})
    return CrawlHints(bool(rules & {"noindex", "none"}), links)


def _is_html(response: Response) -> bool:
    declared = response.content_type.lower()
    return "html" in declared if declared else bool(_HTML_START.search(response.body[:1024]))


def _decode(response: Response) -> tuple[str, str]:
    """The page's text, and the encoding in which its site expects queries."""
    body = response.body[:_PARSED_BYTES]
    header = Message()
    header["Content-Type"] = response.content_type
    declared = header.get_content_charset() or EncodingDetector.find_declared_encoding(body, is_html=True)
    encoding = encoding_of(body, declared)
    return body.decode(encoding, "replace"), "utf-8" if encoding.startswith("utf") else encoding


def _links(soup: BeautifulSoup, url: str, encoding: str, client: Client, *, follow: bool) -> dict[str, bool]:
    base_tag = soup.find("base", href=True)
    base = (base_tag and address.normalise(_attribute(base_tag, "href"), url)) or url
    links: dict[str, bool] = {}
    for tag in soup.find_all(["meta", *_LINK_ATTRIBUTES], limit=MAX_LINKS):
        reference = _reference(tag).partition("#")[0]
        if reference and (link := client.link(reference, base, encoding)):
            links[link] = links.get(link) or (follow and "nofollow" not in _words(_attribute(tag, "rel")))
    return links


def _reference(tag: Tag) -> str:
    if tag.name != "meta":
        return _attribute(tag, _LINK_ATTRIBUTES[tag.name])
    refresh = _attribute(tag, "http-equiv").lower() == "refresh" and _REFRESH.match(_attribute(tag, "content"))
    return refresh[1] if refresh else ""


def _attribute(tag: Tag, name: str) -> str:
    return str(tag.get(name, "")).strip()


def _words(rules: str) -> set[str]:
    # The `none` of `max-image-preview: none` is no rule of its own.
    return set(re.split(r"[\s,;]+", re.sub(r":\s*", ":", rules.lower())))


def _header_rules(header: str) -> set[str]:
    """In `otherbot: noindex, nofollow`, both rules are for another crawler."""
    rules: set[str] = set()
    ours = True
    for part in header.lower().split(","):
        name, colon, rest = (piece.strip() for piece in part.partition(":"))
        if colon and " " not in name and name not in _RULES_WITH_VALUES:
            ours, part = name in (AGENT, "*"), rest
        if ours:
            rules |= _words(part)
    return rules
