"""A long text is tagged in sections, which bounds memory and lets a word mean one thing early and another later."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontology.arrays.types import Integers
from ontology.store.ontology import Ontology
from ontology.text.language import UNDETERMINED
from ontology.text.vectors import DIMENSIONS, unit_rows
from skmt.tagger.annotation import UNLINKED, Annotation, Span, Text

SECTION = 100_000
"""The most characters that are tagged as one."""

_LONGEST_TITLE = _LONGEST_NAME = 1000
_MOST_KEYWORDS = 100


@dataclass(frozen=True, slots=True)
class Section:
    start: int
    text: Text


def sections_of(text: Text) -> Iterator[Section]:
    """At least one section. Each has the title and the keywords."""
    if len(text.text) <= SECTION and len(text.title) <= _LONGEST_TITLE and not text.keywords and text.spans is None:
        yield Section(0, text)
        return
    title = text.title[:_LONGEST_TITLE]
    keywords = tuple(keyword[:_LONGEST_NAME] for keyword in text.keywords[:_MOST_KEYWORDS])
    spans = sorted((s for s in text.spans or () if s.end - s.start <= _LONGEST_NAME), key=lambda span: span.start)
    start = 0
    while True:
        cut = _cut(text.text, start)
        inside = spans[bisect_left(spans, start, key=_start) : bisect_left(spans, cut, key=_start)]
        body = text.text[start : max([cut, *(span.end for span in inside)])]
        moved = tuple(Span(span.start - start, span.end - start, span.lemma) for span in inside)
        yield Section(start, Text(body, title, keywords, None if text.spans is None else moved, text.language))
        if (start := cut) == len(text.text):
            return


def _start(span: Span) -> int:
    return span.start


def _cut(text: str, start: int) -> int:
    """Where the section that starts here ends: at the best break in the second half of its fair share."""
    left = len(text) - start
    if left <= SECTION:
        return len(text)
    share = left // -(-left // SECTION)
    for mark in ("\n\n", ".\n", ". ", "\n", " "):
        if (place := text.rfind(mark, start + share // 2, start + share)) >= 0:
            return place + len(mark)
    return start + share


def merged(parts: Iterable[tuple[Section, Annotation]], top: int, ontology: Ontology) -> Annotation:
    """One annotation from those of a text's sections. What stands out in many sections stands out in the whole."""
    numbers: dict[str, int] = {}
    rows, weights, tags, mentions, names = [], [], [], [], []
    languages: Counter[str] = Counter()
    terms: dict[str, tuple[float, str]] = {}
    vector = np.zeros(DIMENSIONS, np.float32)
    for section, annotation in parts:
        rows.append(np.array([numbers.setdefault(each, len(numbers)) for each in annotation.concepts], np.int32))
        weights.append(annotation.weights)
        tags.append(rows[-1][: annotation.tag_count])
        mentions.append(_moved(annotation.mentions, section.start, rows[-1]))
        names.append(_moved(annotation.names, section.start, rows[-1]))
        languages[annotation.language] += len(section.text.text)
        vector += annotation.vector
        for place, term in enumerate(annotation.terms):
            singular = term.casefold().removesuffix("s")
            score, written = terms.get(singular, (0, term))
            terms[singular] = score + 1 / (place + 3), written

    # The root of the mean square keeps some weight for the subject of a single chapter.
    whole = np.sqrt(np.bincount(np.concatenate(rows), np.concatenate(weights) ** 2, len(numbers)) / len(rows))
    ids, candidates = list(numbers), np.unique(np.concatenate(tags))
    # Sections may choose different senses of one word, which would look like the same tag twice.
    worst_first = candidates[np.argsort(whole[candidates], kind="stable")].tolist()
    concepts = ontology.find_all([ids[number] for number in worst_first])
    tagged = np.zeros(len(ids), bool)
    labels = (ontology.label(each) if each >= 0 else ids[row] for each, row in zip(concepts, worst_first, strict=True))
    tagged[list(dict(zip(labels, worst_first, strict=True)).values())] = True
    order = np.lexsort((-whole, ~tagged))
    return Annotation(
        max(languages, key=lambda language: (language != UNDETERMINED, languages[language])),
        tuple(ids[number] for number in order.tolist()),
        whole[order].astype(np.float32),
        min(top, int(tagged.sum())),
        _moved(np.concatenate(mentions), 0, np.argsort(order)),
        tuple(written for _, written in sorted(terms.values(), key=lambda term: -term[0])[:top]),
        unit_rows(vector).astype(np.float16),
        _moved(np.concatenate(names), 0, np.argsort(order)),
    )


def _moved(records: NDArray[np.void], offset: int, places: Integers) -> NDArray[np.void]:
    """Shift mentions or names along the text, and give their concepts these new places."""
    records["start"] += offset
    records["end"] += offset
    records["concept"] = np.append(places, UNLINKED)[records["concept"]]
    return records
