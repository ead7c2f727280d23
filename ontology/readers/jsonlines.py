"""Reads articles as JSON Lines: `title` and `text`, and any of the optional fields in docs/wikipedia.md."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from io import BufferedIOBase
from typing import Any

import msgspec

from ontology.readers.article import Article, Batch, Kind, Link, page_id, wiki_prefix
from ontology.readers.streams import DumpError, numbered_lines
from ontology.readers.wikitext import LEAD_CHARACTERS

_GAPS = re.compile(r"[\s_\x00-\x1f]+")


def batches(stream: BufferedIOBase) -> Iterator[Batch]:
    return (partial(_articles, first, lines) for first, lines in numbered_lines(stream))


def _articles(first: int, lines: bytes) -> list[Article]:
    articles = []
    for number, line in enumerate(lines.split(b"\n"), first):
        try:
            if line.strip():
                articles.append(article_from(msgspec.json.decode(line)))
        except (ValueError, RecursionError) as error:
            raise DumpError(f"line {number} is cut off or is not JSON; give one article a line, in UTF-8") from error
        except TypeError as error:
            raise DumpError(f"line {number}: {error}") from error
    return articles


def article_from(record: Mapping[str, Any]) -> Article:
    if not isinstance(record, Mapping) or not (title := _GAPS.sub(" ", _text(record, "title")).strip()):
        raise TypeError('an article must be an object with a "title"')
    language = _text(record, "language") or "en"
    prefix = wiki_prefix(language)
    id, kind = page_id(prefix, title), Kind.ARTICLE
    if title.startswith("Category:"):
        title, kind = title.removeprefix("Category:"), Kind.CATEGORY
    elif record.get("disambiguation") is True or title.endswith("(disambiguation)"):
        kind = Kind.DISAMBIGUATION
    return Article(
        id=id,
        title=title,
        kind=kind,
        language="en" if language == "simple" else language,
        lead=_text(record, "text")[:LEAD_CHARACTERS],
        description=_text(record, "description"),
        categories=tuple(category.removeprefix("Category:") for category in _texts(record, "categories")),
        names=_texts(record, "aliases"),
        links=tuple(Link(page_id(prefix, target)) for target in _texts(record, "links")),
    )


def _text(record: Mapping[str, Any], field: str) -> str:
    value = record.get(field) or ""
    if not isinstance(value, str):
        raise TypeError(f'"{field}" must be a string')
    return value


def _texts(record: Mapping[str, Any], field: str) -> tuple[str, ...]:
    values = record.get(field) or []
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError(f'"{field}" must be a list of strings')
    return tuple(values)
