"""All the results of a search as one file, written as it is sent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Literal

import msgspec

from skmt.catalog.documents import Document
from skmt.catalog.places.addresses import readable
from skmt.collection.access import Access
from skmt.rdf.concepts import ConceptDescriber
from skmt.rdf.formats import FORMATS
from skmt.rdf.suggestions import export_suggestions, stored_suggestions
from skmt.search.answers.hits import shown_tags
from skmt.search.index.values import shown_date
from skmt.search.results import HitTag, Mode, Sort
from skmt.spreadsheet import csv_file
from webui.operations.registry import Download, Name, Query, operation

_BATCH = 500
_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"} | {
    name: each.media_type for name, each in FORMATS.items()
}


@dataclass(frozen=True, slots=True)
class Row:
    id: int
    title: str
    address: str
    uri: str
    author: str
    date: str
    type: str
    size: int
    language: str
    tags: tuple[HitTag, ...]
    terms: tuple[str, ...]
    labels: dict[str, tuple[str, ...]]


@operation("GET /api/download", downloads=tuple(_MEDIA_TYPES.values()))
def download(
    access: Access,
    q: Query = "",
    format: Literal["csv", "json", "n3", "turtle", "nt", "jsonld", "xml"] = "csv",
    mode: Mode = "auto",
    sort: Sort = "relevance",
) -> Download:
    """Every document that matches, with its tags, as CSV, JSON or RDF."""
    if format in FORMATS:
        chunks, extension = access.export(format, q, mode), FORMATS[format].file_extension
    else:
        batches = _batches(access, access.searcher.matching_ids(q, mode=mode, sort=sort))
        chunks, extension = _csv(batches) if format == "csv" else _json(batches), format
    return Download(chunks, _MEDIA_TYPES[format], f"results.{extension}")


@operation("GET /api/subjects", downloads=tuple(each for name, each in _MEDIA_TYPES.items() if name != "json"))
def subjects(
    access: Access,
    vocabulary: Name | None = None,
    q: Query = "",
    format: Literal["csv", "n3", "turtle", "nt", "jsonld", "xml"] = "csv",
) -> Download:
    """The subjects of every document that matches, in one vocabulary or in all, as CSV or RDF."""
    ids, ontology, blocked = access.searcher.matching_ids(q, mode="words"), access.ontology, access.blocked
    found = stored_suggestions(access.catalog, ids, blocked, ontology, vocabulary)
    name = f"subjects.{FORMATS[format].file_extension if format in FORMATS else format}"
    return Download(
        export_suggestions(found, format, ConceptDescriber(ontology, blocked.hides)), _MEDIA_TYPES[format], name
    )


def _batches(access: Access, ids: list[int]) -> Iterator[list[Row]]:
    for start in range(0, len(ids), _BATCH):
        if documents := access.catalog.documents(ids[start : start + _BATCH]):
            hidden = access.blocked
            yield [_row(each, shown_tags(hidden, each)) for each in documents]


def _row(document: Document, tags: tuple[HitTag, ...]) -> Row:
    return Row(
        *(document.id, document.title, readable(document.uri), document.uri, document.author, shown_date(document)),
        *(document.type, document.size, document.language, tags, document.terms, dict(document.labels)),
    )


def _json(batches: Iterable[list[Row]]) -> Iterator[bytes]:
    yield b"["
    for number, rows in enumerate(batches):
        yield (b",\n" if number else b"") + msgspec.json.encode(rows)[1:-1]
    yield b"]\n"


def _csv(batches: Iterable[list[Row]]) -> Iterator[bytes]:
    names = [field.name for field in fields(Row)]
    return csv_file(names, ([_cell(row, name) for name in names] for rows in batches for row in rows))


def _cell(row: Row, name: str) -> str:
    lists = {
        "tags": (f"{tag.label} ({tag.parent})" if tag.parent else tag.label for tag in row.tags),
        "terms": row.terms,
        "labels": (f"{field}: {value}" for field, values in row.labels.items() for value in values),
    }
    return "; ".join(lists[name]) if name in lists else str(getattr(row, name))
