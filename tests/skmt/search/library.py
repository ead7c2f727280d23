"""Collections whose words, senses and fields the test chooses."""

import hashlib
import os
import re
from dataclasses import dataclass, field

import numpy as np

from ontology.text.vectors import word_vectors
from skmt.catalog.document_writer import Description, PackedDocument
from skmt.catalog.entities.roster import NOBODY
from skmt.catalog.long_texts import is_long
from skmt.catalog.packing import Hints, PackedAnnotation, TextStamps, pack_text
from skmt.collection.collection import Collection
from skmt.search.index.concordance import pieces_of
from skmt.search.index.projection import IndexProjection
from skmt.search.index.terms import encode_words
from skmt.tagger.annotation import MENTION, Annotation

PARIS, TOKYO, CITY = "wn:paris.n.01", "wn:tokyo.n.01", "wn:city.n.01"
SEAT, ASSETS, NATIONAL_CAPITAL = "wn:capital.n.03", "wn:capital.n.01", "wn:national_capital.n.01"
CAR, DOG, POODLE, CAT, ANIMAL = "wn:car.n.01", "wn:dog.n.01", "wn:poodle.n.01", "wn:cat.n.01", "wn:animal.n.01"


@dataclass
class Paper:
    text: str = ""
    senses: dict = field(default_factory=dict)
    """The concept that each of these words means, the most weighty first."""
    tag_count: int = 10
    weight: float = 0.9
    score: float = 1.0
    title: str = ""
    author: str = ""
    language: str = "en"
    date: str = ""
    modified: float | None = None
    type: str = "text"
    size: int = 100
    terms: tuple = ()
    labels: dict = field(default_factory=dict)
    pages: tuple = ()
    source: int = 1

    @property
    def concepts(self):
        return tuple(dict.fromkeys(self.senses.values()))

    def packed(self, uri):
        mentions = sorted(
            (*match.span(), self.concepts.index(concept), self.score)
            for word, concept in self.senses.items()
            for match in re.finditer(rf"\b{word}\b", self.text)
        )
        weights = self.weight / np.arange(1, len(self.concepts) + 1, dtype="f4")
        vector = word_vectors().texts([self.text[:1000]])[0].astype("f2")
        tag_count = min(self.tag_count, len(self.concepts))
        annotation = Annotation(
            self.language, self.concepts, weights, tag_count, np.array(mentions, MENTION), self.terms, vector
        )
        content_hash = self.text and hashlib.sha1(self.text.encode()).hexdigest()
        description = Description(
            *(uri, None, self.title, self.author, self.date, self.modified, self.type, "text/plain", self.size),
            *(content_hash, "", os.urandom(8)),
        )
        words = encode_words(self.title, self.text, self.language)
        pieces = pieces_of(self.text, words, annotation, NOBODY) if is_long(self.text) else ()
        analysis = PackedAnnotation.of(TextStamps(), annotation, self.labels, words, pieces=pieces)
        return PackedDocument(description, Hints(self.title, pages=self.pages).pack(), pack_text(self.text), analysis)


class Library:
    SOURCES = ("/papers", "https://example.org/news")
    settings = ""
    """The `node` fixture puts its address here."""

    def __init__(self, home, engine=""):
        home.mkdir(parents=True, exist_ok=True)
        (home / "skmt.toml").write_text(self.settings)
        self.collection = Collection(home)
        self.catalog, self.searcher = self.collection.catalog, self.collection.searcher
        self.catalog.facts.pinned_engine = engine
        for id, address in enumerate(("file:///papers", self.SOURCES[1]), 1):
            self.catalog._database.run(
                "INSERT INTO sources (id, address, options, schedule) VALUES (?, ?, '{}', '')", id, address
            )
            self.catalog._database.run("INSERT INTO items (id, uri) VALUES (?, ?)", id, address)
            self.catalog._database.run("INSERT INTO listings VALUES (?, ?)", id, id)
        self.index = IndexProjection(self.collection)

    def store(self, papers):
        """Write papers, given by path, to the catalog alone."""
        with self.catalog.transaction():
            packed = [(paper.source, paper.packed(f"file:///papers/{name}")) for name, paper in papers.items()]
            return self.catalog.items.documents.store(packed)

    def add(self, papers=(), **more):
        papers = {name: Paper(each) if isinstance(each, str) else each for name, each in dict(papers, **more).items()}
        ids = self.store(papers)
        self.index.publish()
        return ids

    def remove(self, *names):
        with self.catalog.transaction():
            self.catalog.items.documents.remove([self.catalog.find(f"file:///papers/{name}") for name in names])
        self.index.publish()

    def ranked(self, query, **options):
        documents = self.catalog.documents(self.searcher.matching_ids(query, **options))
        return [document.uri.removeprefix("file:///papers/") for document in documents]

    def found(self, query, **options):
        return set(self.ranked(query, **options))

    def files(self):
        return [path for path in (self.collection.home / "index").rglob("*") if path.is_file()]

    def close(self):
        self.index.close()
        self.collection.close()


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def flattened(values):
    for value in values:
        yield value
        yield from flattened(value.children)
