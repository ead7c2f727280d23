"""A page's title, author, date, language and keywords, from its meta tags and JSON-LD."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from selectolax.lexbor import LexborHTMLParser

from indexer.extraction.cleaning import is_junk_title
from indexer.extraction.dates import iso_date
from indexer.extraction.fields import first_field
from indexer.extraction.reading import Findings

_TITLE = ("citation_title", "dc.title", "og:title", "twitter:title")
_AUTHOR = ("citation_author", "dc.creator", "author", "ld.author", "article:author", "parsely-author")
_DATE = (
    *("citation_publication_date", "citation_date", "dc.date.issued", "dc.issued", "article:published_time"),
    *("ld.datePublished", "datepublished", "dc.date", "date", "pubdate", "dc.created", "ld.dateCreated", "time"),
)
_LANGUAGE = ("lang", "content-language", "dc.language", "citation_language", "language", "og:locale")
_KEYWORDS = ("citation_keywords", "dc.subject", "keywords", "news_keywords", "article:tag")
_SUMMARY = ("description", "dc.description", "og:description")
_SEPARATOR = re.compile(r" [-|–—·»:]+ ")


def page_metadata(page: LexborHTMLParser, fields: dict[str, list[Any]]) -> Findings:
    """The metadata alone, with the page's description as its `rest`."""
    authors = (first_field(fields, [name]) for name in _AUTHOR)
    names = ([name for name in each if not name.startswith(("http:", "https:"))] for each in authors)
    dates = (iso_date(date) for name in _DATE for date in first_field(fields, [name]))
    return Findings(
        rest="".join(first_field(fields, _SUMMARY)[:1]),
        title=_title(page, fields),
        author="; ".join(dict.fromkeys(next(filter(None, names), []))),
        date=next(filter(None, dates), ""),
        language="".join(first_field(fields, _LANGUAGE)[:1]),
        keywords=first_field(fields, _KEYWORDS),
    )


def page_fields(page: LexborHTMLParser) -> dict[str, list[Any]]:
    """The values of the meta tags by name, and some of those in JSON-LD under `ld.`."""
    fields: dict[str, list[Any]] = defaultdict(list)
    for meta in page.tags("meta"):
        given = meta.attributes
        name = given.get("name") or given.get("property") or given.get("itemprop") or given.get("http-equiv") or ""
        fields[name.lower().replace("dcterms.", "dc.").replace("dc:", "dc.")].append(given.get("content"))
    if page.root:
        fields["lang"] = [page.root.attributes.get("lang") or page.root.attributes.get("xml:lang")]
    if time := page.css_first("article time[datetime]"):
        fields["time"] = [time.attributes["datetime"]]
    for thing in _linked_data(page):
        fields["ld.type"] += first_field(thing, ["@type"])
        for name in ("author", "datePublished", "dateCreated"):
            if (value := thing.get(name)) and not fields[f"ld.{name}"]:
                fields[f"ld.{name}"] = value if isinstance(value, list) else [value]
    return fields


def _linked_data(page: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    for script in page.tags("script"):
        if script.attrs.get("type") == "application/ld+json":
            try:
                data = msgspec.json.decode(script.text())
            except (ValueError, RecursionError):
                continue
            things = data.get("@graph", [data]) if isinstance(data, dict) else data
            if isinstance(things, list):
                yield from (thing for thing in things if isinstance(thing, dict))


def _title(page: LexborHTMLParser, fields: dict[str, list[Any]]) -> str:
    """The title without the site's name, where the page shows which part that is."""
    shown = [
        " ".join(node.text().split()) for node in (page.css_first("title:not(svg *)"), page.css_first("h1")) if node
    ]
    titles = [title[:1000].strip() for title in first_field(fields, _TITLE)[:1] + shown if not is_junk_title(title)]
    if not titles:
        return ""
    site = "".join(first_field(fields, ["og:site_name"])[:1]).strip()
    titles = [title for title in titles if title != site] or titles
    for separator in _SEPARATOR.finditer(titles[0]):
        start, end = titles[0][: separator.start()], titles[0][separator.end() :]
        if start != site and (end == site or (start in titles and len(start) > len(end))):
            return start
    return titles[0]
