"""Parses an RDF file, in any common syntax, into the statements that a vocabulary is made of."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import pyoxigraph
from lxml import etree
from pyoxigraph import RdfFormat

from ontology.vocabularies.vocabulary import VocabularyError

_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
# Turtle may start with `<` too, but an IRI holds no space.
_XML_START = re.compile(r"\s*<([?!]|[\w:.-]+\s|html>)")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_OTHER_OWL = re.compile(r"<(owl:)?Ontology\s[^>]*ontologyIRI|^Prefix ?[(:]|^Ontology[(:]", re.MULTILINE)
_WEB_PAGE = re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RdfLiteral:
    value: str
    language: str


Statements = dict[str, dict[str, list[str | RdfLiteral]]]
"""Objects by subject and predicate. A plain string is an IRI, or a blank node if it starts with `_:`."""


def read_statements(text: str, base: str, predicates: Collection[str]) -> Statements:
    """The statements with these predicates. Nothing that the file refers to is fetched."""
    statements: Statements = {}
    for quad in _quads(text, base):
        if (predicate := quad.predicate.value) in predicates and isinstance(subject := _term(quad.subject), str):
            statements.setdefault(subject, {}).setdefault(predicate, []).append(_term(quad.object))
    return statements


def _term(term: object) -> str | RdfLiteral:
    if isinstance(term, pyoxigraph.Literal):
        return RdfLiteral(term.value, (term.language or "").lower())
    return term.value if isinstance(term, pyoxigraph.NamedNode) else f"_:{term}"


def _quads(text: str, base: str) -> Iterator[pyoxigraph.Quad]:
    start = text[:4096]
    if _WEB_PAGE.match(_XML_DECLARATION.sub("", start).lstrip()):
        raise VocabularyError("this is a web page, not a vocabulary. Give the address of the RDF file itself.")
    if _OTHER_OWL.search(start):
        raise VocabularyError("OWL/XML, functional and Manchester syntax are not read. Save it as RDF/XML or Turtle.")
    if _XML_START.match(start):
        syntax, text = RdfFormat.RDF_XML, _plain_xml(text)
    elif _JSON_START.match(start):
        syntax = RdfFormat.JSON_LD
        _check_nesting(text)
    else:
        syntax = RdfFormat.TRIG
    try:
        # Real vocabularies hold a few malformed IRIs and language tags, which are no reason to refuse the rest.
        yield from pyoxigraph.parse(text, syntax, base_iri=base, lenient=True)
    except SyntaxError as error:
        name = "Turtle" if syntax == RdfFormat.TRIG else syntax.name
        raise VocabularyError(f"the file is cut off or is not valid {name} ({error.msg[:200]}).") from error


def _check_nesting(json: str) -> None:
    """The RDF parser sets no limit, and would end the process. It words the other faults better."""
    try:
        with suppress(msgspec.DecodeError):
            msgspec.json.decode(json, type=msgspec.Raw)
    except RecursionError:
        raise VocabularyError("the JSON is nested too deeply. Save it as Turtle, or as flattened JSON-LD.") from None


def _plain_xml(text: str) -> str:
    """The document as the RDF parser needs it: known to be whole, with no declaration and its entities expanded.

    That parser accepts a file that is cut off, and sets no limit on how far entities expand. libxml2 does both right.
    """
    data = _XML_DECLARATION.sub("", text).encode()
    try:
        if b"<!DOCTYPE" in data:
            root = etree.fromstring(data, etree.XMLParser(resolve_entities="internal", no_network=True))  # type: ignore[arg-type]
            return str(etree.tostring(root, encoding="unicode"))
        etree.fromstring(data, etree.XMLParser(target=_Unread()))  # type: ignore[arg-type]
    except etree.XMLSyntaxError as error:
        raise VocabularyError(f"the file is cut off or is not valid XML ({error.msg[:200]}).") from error
    return data.decode()


class _Unread:
    """A parser target that builds no tree."""

    def close(self) -> None: ...
