"""Checking a list of names or queries against the whole collection."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ontology.errors import SkmtError
from ontology.text.decoding import decode
from skmt.catalog.documents import Document
from skmt.catalog.long_texts import Contents
from skmt.encoder.passages import page_at
from skmt.search.answers.long_marking import marking
from skmt.search.entities.contexts import as_ranges, context_of, spans_of
from skmt.search.entities.records import BatchRow, LineCount
from skmt.search.planning.entities import WantedEntity
from skmt.search.planning.lines import as_query, checked_lines
from skmt.search.planning.planner import Wanted
from skmt.search.query import parse
from skmt.search.ranking.ordering import plan
from skmt.search.results import Range
from skmt.search.view import View
from skmt.spreadsheet import csv_file

LARGEST_LIST = 16 << 20
_AT_ONCE = 200
_OPENING = (0, 0)
_HEADINGS, _ABOVE_A_HEADER = ("name", "names", "full name", "query"), 10


def list_lines(content: bytes, filename: str = "") -> list[str]:
    """Of a file that a user gave."""
    if len(content) > LARGEST_LIST:
        raise SkmtError(f"The list is larger than {LARGEST_LIST >> 20} MB. Check it in parts.")
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-")):
        raise SkmtError("The list is not a text file. Save it as text or CSV, with one name or query on each line.")
    text = decode(content)
    try:
        return _name_column(text) if filename.lower().endswith((".csv", ".tsv")) else text.splitlines()
    except csv.Error as error:
        raise SkmtError(f"The list cannot be read as a table: {error}.") from error


def _name_column(text: str) -> list[str]:
    """A whole row would match nothing, and so clear a name that the documents have."""
    tables = [list(csv.reader(io.StringIO(text, newline=""), delimiter=each)) for each in "\t;,"]
    for rows in tables:  # A heading with nothing beside it is found by tabs, which leaves a name its comma.
        for number, row in enumerate(rows[:_ABOVE_A_HEADER]):
            for column in (place for place, cell in enumerate(row) if cell.strip().lower() in _HEADINGS):
                cells = (each[column] for each in rows[number + 1 :] if each[column:])
                return [" ".join(cell.split()) for cell in cells]
    for rows in tables:
        if several := next((row for row in rows if any(map(str.strip, row[1:]))), None):
            raise SkmtError(f"The row of “{several[0][:80]}” has several columns. Head the one to check with “name”.")
    return [" ".join(row[0].split()).strip(";") for row in tables[-1] if row]


def line_counts(view: View, lines: Iterable[str]) -> list[LineCount]:
    queries = ((line, as_query(view, line)) for line in checked_lines(lines))
    return [
        LineCount(line, view.reader.count(plan(view, parse(each), "auto").condition), each) for line, each in queries
    ]


def batch_rows(view: View, lines: Iterable[str]) -> Iterator[BatchRow]:
    """For each line in turn, a row for each page of each document that matches. A bad list is refused at once."""
    return (row for line in checked_lines(lines) for row in _rows(view, line))


def batch_file(rows: Iterable[BatchRow], *, marked: bool = True) -> Iterator[bytes]:
    cells = ([each.query, each.uri, each.title, str(each.page or ""), each.context] for each in rows)
    return csv_file(["query", "uri", "title", "page", "context"], cells, marked=marked)


def _rows(view: View, line: str) -> Iterator[BatchRow]:
    planned = plan(view, parse(as_query(view, line)), "auto")
    total = view.reader.count(planned.condition)
    ids = sorted(view.reader.search(planned.condition, total + 1, "newest").ids) if total else []
    is_found = False
    for start in range(0, len(ids), _AT_ONCE):
        with view.catalog.snapshot():
            documents = view.catalog.documents(ids[start : start + _AT_ONCE])
            bodies = view.catalog.contents([each.id for each in documents])
        for document in documents:
            is_found, body = True, bodies[document.id]
            firsts = {
                page_at(body.pages, span[0]): span for span in _matches(view, document, body, planned.wanted)[::-1]
            }
            text = body.text()
            for span in sorted(firsts.values()) or [_OPENING]:
                context = context_of(text, body.pages, [span])
                yield BatchRow(line, document.uri, document.title, context.page if firsts else None, context.text)
    if not is_found:
        yield BatchRow(line)


def _matches(view: View, document: Document, body: Contents, wanted: Sequence[Wanted]) -> list[Range]:
    """Where a text has no pages, one match is enough, and the roster gives it far sooner than the words do."""
    if not body.pages and (named := as_ranges(spans_of(body, _referents(wanted))[:1])):
        return named
    marked = marking(view, document, body, wanted)
    if body.pages:
        return marked.ranges()
    return marked.ranges(max(starts[0] - 1, 0), starts[0] + 1) if (starts := marked.starts()) else []


@lru_cache(1)
def _referents(wanted: Sequence[Wanted]) -> frozenset[str]:
    return frozenset(id for each in wanted if isinstance(each, WantedEntity) for id in each.referents)
