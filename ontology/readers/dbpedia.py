"""Reads DBpedia's N-Triples and Turtle files: labels, abstracts, types, categories, redirects and links."""

import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import IO, cast
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ontology.readers.article import Article, Batch, Kind, Link, Type, page_id, wiki_prefix
from ontology.readers.triples import Fields, class_words, gathered, local_name, synset_words
from ontology.readers.wikitext import LEAD_CHARACTERS

_RESOURCE = re.compile(r"https?://(?:([a-z-]+)\.)?dbpedia\.org/resource/(.+)")
_ONTOLOGY = "http://dbpedia.org/ontology/"
_TEXTS = {"label": "name", "name": "name", "abstract": "lead", "comment": "lead", "description": "description"}
_PAGES = {
    "subject": "category",
    "broader": "category",
    "wikiPageRedirects": "redirect",
    "redirect": "redirect",
    "wikiPageDisambiguates": "meaning",
    "disambiguates": "meaning",
}


def batches(stream: BufferedIOBase) -> Iterator[Batch]:
    return gathered(_statements(stream), _article, "N-Triples or Turtle")


def _statements(stream: BufferedIOBase) -> Iterator[tuple[str, str, str]]:
    # DBpedia's own files hold addresses that a strict parser refuses.
    for subject, predicate, value, _ in parse(cast(IO[bytes], stream), RdfFormat.TURTLE, lenient=True):
        resource = _resource(subject.value) if isinstance(subject, NamedNode) else None
        if resource and isinstance(value, Literal | NamedNode):
            language, title = resource
            if field := _field(local_name(predicate.value), value, language):
                yield f"{language} {title}", *field


def _resource(iri: str) -> tuple[str, str] | None:
    found = _RESOURCE.fullmatch(iri)
    # A double underscore marks a node that DBpedia made up for a part of an infobox.
    return (found[1] or "en", unquote(found[2]).replace("_", " ")) if found and "__" not in found[2] else None


def _field(predicate: str, value: Literal | NamedNode, language: str) -> tuple[str, str] | None:
    if isinstance(value, Literal):
        return (_TEXTS[predicate], value.value) if predicate in _TEXTS and value.language in (None, language) else None
    if predicate == "type" and value.value.startswith(_ONTOLOGY):
        return "type", class_words(value.value)
    if synset := synset_words(value.value):
        return "type", synset[0]
    if predicate == "sameAs" and "wikidata.org/entity/" in value.value:
        return "same", f"wd:{local_name(value.value)}"
    if not (resource := _resource(value.value)):
        return None
    if predicate == "sameAs":
        return ("same", page_id(wiki_prefix("en"), resource[1])) if resource[0] == "en" != language else None
    return _PAGES.get(predicate, "link"), resource[1]


def _article(subject: str, fields: Fields) -> Article:
    language, _, title = subject.partition(" ")
    prefix = wiki_prefix(language)
    id, kind = page_id(prefix, title), Kind.ARTICLE
    if title.startswith("Category:"):
        title, kind = title.removeprefix("Category:"), Kind.CATEGORY
    elif "redirect" in fields:
        kind = Kind.REDIRECT
    elif "meaning" in fields:
        kind = Kind.DISAMBIGUATION
    targets = fields.get("redirect") or fields.get("meaning") or fields.get("link", [])
    return Article(
        id=id,
        title=title,
        kind=kind,
        language=language,
        lead=max(fields.get("lead", [""]), key=len)[:LEAD_CHARACTERS],
        description=fields.get("description", [""])[0],
        categories=tuple(category.partition(":")[2] for category in fields.get("category", ())),
        types=tuple(Type(words, "dbpedia") for words in dict.fromkeys(fields.get("type", ()))),
        names=tuple(dict.fromkeys(fields.get("name", ()))),
        same_as=tuple(fields.get("same", ())),
        links=tuple(Link(page_id(prefix, target)) for target in dict.fromkeys(targets)),
    )
