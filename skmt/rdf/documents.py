"""A document, its tags and its mentions as RDF."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from hashlib import blake2b
from urllib.parse import unquote

from skmt.catalog.documents import Body, Document, StoredTag
from skmt.catalog.places.addresses import member_names, readable_name
from skmt.rdf.concepts import ConceptDescriber
from skmt.rdf.turtle import decimal, escaped, literal, name, objects, statements, valid_iri
from skmt.rdf.vocabulary import OWN
from skmt.tagger.coinages import is_coined

LONGEST_QUOTED_TEXT = 2_000_000
"""In characters. Oxigraph, for one, refuses to read a literal of more than 16 MB."""

_EPOCH = datetime(1970, 1, 1)
_NOT_IN_FIELD_NAME = re.compile("^[^A-Za-z]|[^A-Za-z0-9]")
_CLASSES = {
    "nfo:HtmlDocument": "html",
    "nfo:Spreadsheet": "spreadsheet|ms-excel|text/csv|tab-separated",
    "nfo:Presentation": "presentation|ms-powerpoint",
    "nfo:PaginatedTextDocument": r"/pdf|msword|wordprocessing|opendocument\.text|/rtf",
    "nfo:PlainTextDocument": "^text/",
    "nfo:Image": "^image/",
}


class Describer:
    """`address` gives the address under which to show a document or a folder."""

    def __init__(self, concepts: ConceptDescriber, address: Callable[[str], str] = str) -> None:
        self.concepts = concepts
        self._address = address
        self._classes: dict[str, str] = {}
        self.used: set[int] = set()
        """The concepts that the descriptions so far refer to."""

    def iri(self, uri: str) -> str:
        return valid_iri(self._address(uri))

    def document(self, document: Document) -> str:
        iri = self.iri(document.uri)
        tags = self._tags(document)
        # Not blank nodes: the same tag then has the same name in the store and in every export.
        stem = blake2b(iri.encode(), digest_size=10).hexdigest()
        taggings = [f"tagging:{stem}-{rank}" for rank in range(1, len(tags) + 1)]
        language = "" if document.language == "und" else literal(document.language)
        media_type = document.media_type and literal(document.media_type)
        properties = [
            ("a", self._types(document)),
            ("dcterms:title", document.title.strip() and literal(document.title)),
            ("dcterms:creator", document.author.strip() and literal(document.author)),
            ("dcterms:date", document.date and literal(document.date) + "^^xsd:date"),
            ("dcterms:language", language),
            ("dcterms:format", media_type),
            ("nie:language", language),
            ("nie:mimeType", media_type),
            *self._place(document),
            ("nfo:fileSize", str(document.size)),
            ("nfo:fileLastModified", _time(document.modified)),
            *[(_field(field), objects(map(literal, values))) for field, values in sorted(document.labels.items())],
            ("skmt:significantTerm", objects(map(literal, document.terms))),
            ("dcterms:subject", ", ".join(tags)),
            ("skmt:tagging", ", ".join(taggings)),
        ]
        details = [
            f"{tagging} skmt:concept {concept} ; skmt:weight {decimal(tag.weight)} ;"
            f" skmt:setBy skmt:{'user' if tag.by_user else 'tagger'} .\n"
            for tagging, (concept, tag) in zip(taggings, tags.items(), strict=True)
        ]
        return statements(f"<{iri}>", properties) + "".join(details)

    def mentions(self, document: Document, body: Body) -> Iterator[str]:
        text, iri = body.text(), self.iri(document.uri)
        stem = f"{iri}{'&' if '#' in iri else '#'}char="
        # Open-ended, so that a mention which is the whole text does not have the context's name.
        context = f"<{stem}0,>"
        yield statements(
            context,
            [
                ("a", "nif:Context, nif:RFC5147String"),
                ("nif:sourceUrl", f"<{iri}>"),
                *_offsets(0, len(text)),
                ("nif:isString", literal(text) if len(text) <= LONGEST_QUOTED_TEXT else ""),
            ],
        )
        numbers = [self.concepts.find(id) for id in body.annotation.concepts]
        for start, end, place, score in body.annotation.mentions.tolist():
            if (number := numbers[place]) is not None:
                self.used.add(number)
                yield statements(
                    f"<{stem}{start},{end}>",
                    [
                        ("a", "nif:Phrase, nif:RFC5147String"),
                        ("nif:referenceContext", context),
                        *_offsets(start, end),
                        ("nif:anchorOf", literal(text[start:end])),
                        ("itsrdf:taIdentRef", self.concepts.name(number)),
                        ("itsrdf:taConfidence", f'"{round(score, 3):g}"^^xsd:double'),
                    ],
                )

    def _tags(self, document: Document) -> dict[str, StoredTag]:
        """By the concept's name. Two ids are one concept once a new layer has merged them."""
        tags: dict[str, StoredTag] = {}
        for tag in document.tags:
            if (number := self.concepts.find(tag.id)) is not None:
                self.used.add(number)
                tags.setdefault(self.concepts.name(number), tag)
            elif is_coined(tag.id) and not self.concepts.hides(tag.id):
                tags[name(OWN + escaped(tag.id))] = tag
        return tags

    def _types(self, document: Document) -> str:
        media_type = document.media_type
        if media_type not in self._classes:
            fitting = (f", {name}" for name, pattern in _CLASSES.items() if re.search(pattern, media_type))
            self._classes[media_type] = "nfo:Document, nfo:FileDataObject" + next(fitting, "")
        embedded = ", nfo:EmbeddedFileDataObject" if document.parent else ""
        remote = "" if document.uri.startswith("file:") else ", nfo:RemoteDataObject"
        return self._classes[media_type] + embedded + remote

    def _place(self, document: Document) -> list[tuple[str, str]]:
        if document.parent:
            container = f"<{self.iri(document.parent)}>"
            name = "".join(member_names(document.uri)[-1:]).rpartition("/")[2]
        elif document.uri.startswith("file:"):
            folder, _, name = document.uri.rpartition("/")
            container = f"<{self.iri(folder + '/')}>"
            name = readable_name(unquote(name, errors="surrogateescape"))
        else:
            return []
        return [
            ("nfo:fileName", name and literal(name)),
            ("nfo:belongsToContainer", container),
            ("dcterms:isPartOf", container if document.parent else ""),
        ]


def _offsets(start: int, end: int) -> list[tuple[str, str]]:
    return [
        ("nif:beginIndex", f'"{start}"^^xsd:nonNegativeInteger'),
        ("nif:endIndex", f'"{end}"^^xsd:nonNegativeInteger'),
    ]


def _field(field: str) -> str:
    """RDF/XML can only write a property whose name ends as an XML name does."""
    return "field:" + _NOT_IN_FIELD_NAME.sub(lambda match: f"_{ord(match[0]):X}_", field)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return ""
    try:
        return f'"{(_EPOCH + timedelta(seconds=seconds // 1)).isoformat()}Z"^^xsd:dateTime'
    except OverflowError:  # File systems take any number for a time.
        return ""
