"""What the RDF readers share: statements gathered by subject, on disk, since a file may give them in any order."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby, islice

from ontology.readers.article import Article, Batch
from ontology.readers.streams import DumpError

Fields = dict[str, list[str]]
_BATCH_SUBJECTS = 1000


def gathered(
    statements: Iterable[tuple[str, str, str]], article: Callable[[str, Fields], Article | None], syntax: str
) -> Iterator[Batch]:
    """Make an article of all the (subject, field, value) statements about each subject."""
    # An empty name gives a temporary database, which spills to disk and vanishes when closed.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE statement (subject, field, value)")
        try:
            database.executemany("INSERT INTO statement VALUES (?, ?, ?)", statements)
        except SyntaxError as error:
            raise DumpError(f"the file is cut off or is not {syntax} ({' '.join(error.msg.split())[:200]})") from error
        rows = database.execute("SELECT * FROM statement ORDER BY subject, rowid")
        subjects = ((subject, _fields(group)) for subject, group in groupby(rows, lambda row: row[0]))
        while batch := list(islice(subjects, _BATCH_SUBJECTS)):
            yield partial(_articles, article, batch)


def _fields(rows: Iterable[tuple[str, str, str]]) -> Fields:
    fields: Fields = {}
    for _, field, value in rows:
        fields.setdefault(field, []).append(value)
    return fields


def _articles(article: Callable[[str, Fields], Article | None], batch: list[tuple[str, Fields]]) -> list[Article]:
    return [made for subject, fields in batch if (made := article(subject, fields))]


def local_name(iri: str) -> str:
    return iri.rpartition("#")[2].rpartition("/")[2]


def class_words(iri: str) -> str:
    """`.../SoccerPlayer` is `soccer player`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", local_name(iri).partition("-")[0]).lower()


def synset_words(iri: str) -> tuple[str, int] | None:
    """The word and the sense number in the address of a WordNet 2.0 noun, such as `.../synset-apple-noun-1`."""
    found = re.search(r"/synset-(.+)-noun-(\d+)$", iri)
    return (found[1].replace("_", " "), int(found[2])) if found else None
