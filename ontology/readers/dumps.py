"""Chooses the reader for a kind of knowledge base."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from ontology.readers.article import Article, Batch
from ontology.readers.streams import naming, unpacked

KINDS = ("wikipedia", "dbpedia", "wikidata", "opencyc")


def read_batches(kind: str, path: Path, on_read: Callable[[int], object] | None = None) -> Iterator[Batch]:
    """The file in pieces to parse. `on_read` is told how many bytes of the file have been read so far."""
    with path.open("rb") as file, unpacked(file) as stream:
        if kind == "wikipedia":
            kind = "jsonlines" if stream.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") else "mediawiki"
            stream.seek(0)
        for batch in import_module(f"ontology.readers.{kind}").batches(stream):
            if on_read:
                on_read(file.tell())
            yield batch


def read_articles(kind: str, path: Path) -> Iterator[Article]:
    """Every article, redirect, disambiguation page and category of a file."""
    with naming(path):
        for batch in read_batches(kind, path):
            yield from batch()
