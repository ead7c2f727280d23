"""Reads OpenCyc's OWL file, as Kalender (2010) shows it in figure 2.2."""

import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import IO, cast
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ontology.readers.article import ENGLISH_WIKI, Article, Batch, Type, page_id
from ontology.readers.streams import cut_off
from ontology.readers.triples import Fields, class_words, gathered, local_name, synset_words

_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_OWL = "http://www.w3.org/2002/07/owl#"
_FIELDS = {"prettyString", "comment", "subClassOf", "type", "seeAlsoURI", "sameAs", "wikipediaArticleURL"}
_ARTICLE = re.compile(r"https?://(?:en\.wikipedia\.org/wiki|dbpedia\.org/resource)/(.+)")
# The paper's list: classes with these words organise Cyc itself and say nothing about the world.
_BOOKKEEPING = re.compile(
    r"\b(?:function|topic|slot|type|relation|predicate|microtheory|collection|pit|context|concept|synset)\b"
)


class _Ending:
    """A stream that remembers the last bytes read."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream, self.tail = stream, b""

    def read(self, size: int) -> bytes:
        block = self._stream.read(size)
        self.tail = (self.tail + block)[-1024:]
        return block


def batches(stream: BufferedIOBase) -> Iterator[Batch]:
    return gathered(_statements(stream), _article, "OWL in RDF/XML")


def _statements(stream: BufferedIOBase) -> Iterator[tuple[str, str, str]]:
    ending = _Ending(stream)
    triples = parse(cast(IO[bytes], ending), RdfFormat.RDF_XML, base_iri="http://sw.opencyc.org/concept/", lenient=True)
    for subject, predicate, value, _ in triples:
        if not isinstance(subject, NamedNode) or not isinstance(value, Literal | NamedNode):
            continue
        if isinstance(value, Literal) and not (value.language or "en").startswith("en"):
            continue
        # Cyc has a `label` of its own, which holds a formula.
        if (field := local_name(predicate.value)) in _FIELDS or predicate.value == _LABEL:
            yield local_name(subject.value), field, " ".join(value.value.split())
    # The parser is content with a file that stops between two elements.
    if b"RDF>" not in ending.tail:
        raise cut_off()


def _article(constant: str, fields: Fields) -> Article | None:
    stated = fields.get("type", [])
    if "label" not in fields or any(iri.endswith(("Property", "#Ontology")) for iri in stated):
        return None
    is_class = f"{_OWL}Class" in stated
    parents = [iri for iri in fields.get("subClassOf" if is_class else "type", ()) if not iri.startswith(_OWL)]
    addresses = [iri for field in ("seeAlsoURI", "sameAs", "wikipediaArticleURL") for iri in fields.get(field, ())]
    synsets = [
        f"wn:{word.lower().replace(' ', '_')}.n.{n:02}" for word, n in filter(None, map(synset_words, addresses))
    ]
    articles = [page_id(ENGLISH_WIKI, unquote(found[1])) for found in map(_ARTICLE.fullmatch, addresses) if found]
    return Article(
        id=f"cyc:{constant}",
        title=fields["label"][0],
        lead=re.sub(r"<[^<>]*>|#\$", "", fields.get("comment", [""])[0]),
        types=tuple(Type(words, "opencyc") for words in map(class_words, parents) if not _BOOKKEEPING.search(words)),
        names=tuple(fields.get("prettyString", ())),
        same_as=tuple(dict.fromkeys(synsets + articles)),
        named=not is_class,
    )
