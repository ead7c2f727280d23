"""What the index holds about a document, derived from the catalog."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ontology.arrays.segments import highest_of
from ontology.arrays.tables import Ragged, offsets_of, run_starts
from ontology.arrays.types import Floats, Integers, Mask
from ontology.store.ontology import Ontology
from skmt.catalog.catalog import Catalog
from skmt.catalog.documents import Body, Document
from skmt.catalog.places.addresses import file_path, member_names, readable, readable_name
from skmt.search import conditions as c
from skmt.search.engines.batch import Batch, Column, numbered, offsets_from, renumbered
from skmt.search.index.entity_columns import entity_columns, entity_labels
from skmt.search.index.terms import GAP, Words, decode_words, forms_of, numbers_in_codes, stems_of, unglued
from skmt.search.index.values import day_number, folder_terms, local_day, shown_date, size_band, term_key
from skmt.tagger.annotation import Annotation
from skmt.tagger.coinages import is_coined

_BYTES_IN_A_BATCH = 8_000_000
_TITLE_REPEATS = 2
"""The title's words count more by standing in the text field several times."""
_SURENESS, _CENTRALITY = 3, 0.25
"""Powers. A sure mention in passing comes before a doubtful one at the centre, since a wrong hit is worse."""
_SURE_OF_TITLE = 0.8
_PER_STEP = np.full(256, 2)
_PER_STEP[[6, 14, 15, 17, 18, 27]], _PER_STEP[[5, 8, 13, 20]] = 1, 0
_MOST_STEPS = 3
"""The levels that a step up the hierarchy costs, by lexicographer file. A sparrow is plainly a bird, a guest less
plainly a traveller, and among acts, ideas and states WordNet's classes are the loosest."""


def words_of(document: Document, body: Body) -> Words:
    return decode_words(body.words) or Words.of("", body.text(), document.language)


def batches(catalog: Catalog, ontology: Ontology, ids: Sequence[int], *, with_words: bool = True) -> Iterator[Batch]:
    """Those of the documents that still exist, in batches of bounded size."""
    group: list[Document] = []
    size = 0
    documents = catalog.documents(ids)
    for document in documents:
        group.append(document)
        size += document.size
        if size > _BYTES_IN_A_BATCH or document is documents[-1]:
            bodies = catalog.bodies([each.id for each in group])
            if present := [each for each in group if each.id in bodies]:
                yield _batch(present, [bodies[each.id] for each in present], ontology, with_words)
            group, size = [], 0


class _Place(NamedTuple):
    folders: list[str]
    name: str


def _place(uri: str) -> _Place:
    head, _, last = uri.partition("#")[0].partition("?")[0].rpartition("/")
    name = readable_name(unquote(last, errors="surrogateescape"))
    members = [member.rpartition("/")[2] for member in member_names(uri)]
    return _Place(_folders(head), members[-1] if members and "." in members[-1] else name)


@lru_cache(1024)
def _folders(uri: str) -> list[str]:
    path = file_path(uri)
    return folder_terms(unquote(uri.partition("//")[2]) if path is None else readable_name(path))


def _batch(documents: list[Document], bodies: list[Body], ontology: Ontology, with_words: bool) -> Batch:
    places = [_place(document.uri) for document in documents]
    days = [shown_date(document) for document in documents]
    columns = (_word_columns(documents, bodies, places) if with_words else {}) | _concept_columns(bodies, ontology)
    columns |= entity_columns([body.roster for body in bodies], columns[c.MENTIONED], ontology)
    columns[c.FOLDER] = Column.of([place.folders for place in places])
    columns[c.TERM] = Column.of([list(dict.fromkeys(map(term_key, document.terms))) for document in documents])
    columns[c.DAY] = Column.of([[day] if day else [] for day in days])
    columns[c.LABEL] = Column.of(list(map(_labels, documents, bodies, places, days)))
    numbers = {
        c.ID: [document.id for document in documents],
        c.DATE: list(map(day_number, days)),
        c.MODIFIED: [day_number(local_day(document.modified)) for document in documents],
        c.SIZE: [document.size for document in documents],
    }
    return Batch(columns, {field: np.array(values, np.int64) for field, values in numbers.items()})


def _labels(document: Document, body: Body, place: _Place, day: str) -> list[str]:
    labels = [f"type:{document.type}", f"lang:{document.language}", f"size:{size_band(document.size)}"]
    labels += [f"source:{source}" for source in document.sources]
    labels += [f"{field}:{value}" for field, values in document.labels.items() for value in values]
    labels += entity_labels(body.roster)
    if day:
        labels.append(f"year:{day[:4]}")
    _, dot, extension = place.name.rpartition(".")
    if dot and len(extension) <= 5 and not extension.isdigit():
        labels.append(f"extension:{extension.lower()}")
    return list(dict.fromkeys(labels))


def _further_words(document: Document, place: _Place, words: Words) -> list[str]:
    """What else people remember a file by: the words glued together in its name, its folders, and codes' digits."""
    runs = [unglued(place.name), *([number] for number in numbers_in_codes(words.forms))]
    if document.uri.startswith("file:"):
        outer, _, inner = document.uri.partition("#")
        runs += _folder_words(outer.rpartition("/")[0], inner.rpartition("/")[0], document.sources)
    return [word for run in runs if run for word in (GAP, *run)]


@lru_cache(1024)
def _folder_words(folder: str, within_container: str, sources: tuple[str, ...]) -> list[list[str]]:
    """Only those below the source, whose own name and path would match all its files."""
    path = PurePath(readable(folder))
    names = min((path.relative_to(each).parts for each in sources if path.is_relative_to(each)), key=len, default=())
    return [run for name in (*names, unquote(within_container)) for run in (forms_of(name), unglued(name))]


def _word_columns(documents: list[Document], bodies: list[Body], places: list[_Place]) -> dict[str, Column]:
    """The forms of the whole batch are numbered in one pass, and only the distinct ones are stemmed."""
    titles, authors, forms, heads, texts = [], [], [], [], []
    for document, body, place in zip(documents, bodies, places, strict=True):
        words = words_of(document, body)
        title, author = forms_of(document.title), forms_of(document.author) if document.author else []
        name = [*forms_of(place.name), *_further_words(document, place, words)]
        titles.append(title)
        authors.append(author)
        heads.append([*name, GAP] + [*title, GAP] * _TITLE_REPEATS)
        texts.append(words.sequence[words.title_length :])
        further = {*name, *title}.difference(words.forms, [GAP])
        further.update(map(c.FORM_MARKS[c.TITLE].__add__, title), map(c.FORM_MARKS[c.AUTHOR].__add__, author))
        forms.append([*words.forms, *further])
    terms, codes = numbered([*forms, *heads])
    starts = offsets_from(map(len, [*forms, *heads]))
    own = Ragged(starts[: len(forms) + 1], codes[: starts[len(forms)]])
    rows = [codes[start:end] for start, end in pairwise(starts.tolist())]
    head_rows = rows[len(forms) :]
    running = [part for place, text in enumerate(texts) for part in (head_rows[place], rows[place].take(text))]
    text = Column(terms, Ragged(offsets_from(map(len, running))[::2], np.concatenate(running)))
    languages = numbered([[document.language for document in documents]])
    unstemmed = {c.TEXT: text, c.TITLE: Column.of(titles), c.AUTHOR: Column.of(authors)}
    return {field: _stemmed(column, *languages) for field, column in unstemmed.items()} | {c.FORMS: Column(terms, own)}


def _stemmed(column: Column, languages: list[str], language_of_document: Integers) -> Column:
    forms = column.terms
    bases = np.repeat(language_of_document * np.int64(len(forms)), np.diff(column.codes.offsets))
    keys, codes = renumbered(bases + column.codes.values)
    language_of_key, places = np.divmod(keys, max(len(forms), 1))
    stems, stem_of_key = numbered(
        stems_of(list(map(forms.__getitem__, places[language_of_key == number].tolist())), language)
        for number, language in enumerate(languages)
    )
    return Column(stems, Ragged(column.codes.offsets, stem_of_key.take(codes)))


def _sureness(annotation: Annotation) -> Floats:
    """For each concept, the score of its surest mention. One without any is from the title, or from the user."""
    mentions = annotation.mentions
    scores = highest_of(mentions["score"], mentions["concept"], len(annotation.concepts))
    return np.where(scores > 0, scores, np.maximum(annotation.weights, _SURE_OF_TITLE))


def _concept_columns(bodies: list[Body], ontology: Ontology) -> dict[str, Column]:
    """Each array here has a value for each concept of each document."""
    annotations = [body.annotation for body in bodies]
    ids, codes = numbered(annotation.concepts for annotation in annotations)
    concepts = ontology.find_all(ids).take(codes)
    rows = Ragged(offsets_from(len(annotation.concepts) for annotation in annotations), concepts)
    owners = rows.owners()
    is_tag = np.arange(len(owners)) - rows.offsets[owners] < np.array([each.tag_count for each in annotations])[owners]
    weights = np.concatenate([annotation.weights for annotation in annotations])
    strengths = np.concatenate(list(map(_sureness, annotations))) ** _SURENESS * weights**_CENTRALITY
    levels = np.ceil(strengths * c.LEVELS).clip(1, c.LEVELS).astype(np.int64)

    def column(chosen: Mask, *, with_ancestors: bool, graded: bool, with_coined: bool = False) -> Column:
        # A coined concept has no number in the ontology, and gets one beyond them.
        is_own = np.array(list(map(is_coined, ids)), bool).take(codes) if with_coined else False
        places = np.flatnonzero(chosen & ((concepts >= 0) | is_own))
        numbers, grades = np.where(is_own, len(ontology) + codes, concepts)[places], levels[places]
        if with_ancestors:
            which, links = ontology.ancestors.locate(numbers)
            steps = np.minimum(ontology.ancestors.distances[links], _MOST_STEPS)
            doubts = _PER_STEP[ontology.category[numbers]][which] * steps
            grades = np.append(grades, np.maximum(grades[which] - doubts, 1))
            places, numbers = np.append(places, places[which]), np.append(numbers, ontology.ancestors.values[links])
        # Of the keys of one concept in one document, the one with the highest level sorts first.
        keys = np.sort(owners[places].astype(np.int64) << 40 | numbers.astype(np.int64) << 8 | 255 - grades)
        keys = keys[run_starts(keys >> 8)]
        distinct, terms = renumbered(keys >> 8 & 0xFFFFFFFF)
        known = distinct.searchsorted(len(ontology))
        return Column(
            ontology.ids(distinct[:known]) + [ids[code] for code in (distinct[known:] - len(ontology)).tolist()],
            Ragged(offsets_of(keys >> 40, len(bodies)), terms),
            (255 - (keys & 255)).astype(np.uint8) if graded else None,
        )

    every = np.ones(len(concepts), bool)
    return {
        c.BELOW: column(every, with_ancestors=True, graded=True),
        c.MENTIONED: column(every, with_ancestors=False, graded=True),
        c.ABOUT: column(is_tag, with_ancestors=True, graded=False),
        c.TAGGED: column(is_tag, with_ancestors=False, graded=False, with_coined=True),
    }
