"""Finds the subjects of texts that the general tagger has read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ontology.arrays.segments import among, places_within, sums_of
from ontology.arrays.tables import run_starts, spans
from ontology.arrays.types import Floats, Mask
from ontology.store.overlay import Overlay
from skmt.tagger.annotation import MENTION, Annotation, Text
from skmt.tagger.subjects.aboutness import Aboutness, aboutness_of
from skmt.tagger.subjects.judging import MatchJudge, Places
from skmt.tagger.subjects.wording import LabelFinder
from skmt.tagger.text.sections import Section, sections_of
from skmt.tagger.text.traits import RARITY
from skmt.tagger.text.words import Words

Reader = Callable[[Iterable[Section]], Iterator[Words]]
"""Reads sections in batches."""

_LEAST_CERTAINTY = 0.3
_SURE_ENOUGH = 0.6
"""To be a subject, a concept needs one mention that is this sure."""
_LEAST_WEIGHT, _LEAST_SUBJECT = 0.001, 0.2
_SHORT_LIST = 200
"""Concepts. Whoever lists so few wants to see each, whereas a thesaurus has a label for something in every line."""


@dataclass(frozen=True, slots=True, eq=False)
class SubjectFindings:
    places: Places
    certainty: Floats
    about: Aboutness


class SubjectFinder:
    """What it finds of one vocabulary does not depend on the others, nor on the texts that come together."""

    def __init__(self, overlay: Overlay, read: Reader) -> None:
        self._overlay, self._read = overlay, read
        self._labels, self._judge = LabelFinder(overlay), MatchJudge(overlay)
        self._is_short = np.bincount(overlay.layers[overlay.layers >= 0]) <= _SHORT_LIST

    def find(self, texts: Sequence[Text], annotations: Sequence[Annotation]) -> SubjectFindings:
        places = self._places(texts, annotations)
        certainty, topic = self._judge.certainty(places, annotations)
        kept = np.flatnonzero(_confirmed(places, certainty >= _LEAST_CERTAINTY))
        kept = kept[self._longest(places[kept], certainty[kept] + places.preferred[kept] / 2 + topic[kept])]
        sizes = np.array([len(text.text) for text in texts])
        directions = np.array([each.vector for each in annotations], np.float32)
        about = aboutness_of(places[kept], certainty[kept], topic[kept], sizes, directions, self._overlay)
        return SubjectFindings(places[kept], certainty[kept], about)

    def annotations(self, found: SubjectFindings, general: Sequence[Annotation], top: int) -> list[Annotation]:
        """Each holds only the user's concepts. The tags are up to `top` of each vocabulary."""
        about, places = found.about, found.places
        shelves = about.documents << 16 | self._overlay.layers[about.concepts]
        ranked = np.lexsort((-about.weights, shelves))
        is_telling = (about.weights >= _LEAST_SUBJECT) | self._is_short[self._overlay.layers[about.concepts]]
        ranked = ranked[((about.features["certainty"] >= _SURE_ENOUGH) & is_telling)[ranked]]
        is_tag = np.zeros(len(shelves), bool)
        is_tag[ranked[places_within(shelves[ranked]) < top]] = True
        order = np.lexsort((-about.weights, ~is_tag, about.documents))
        edges = about.documents.searchsorted(np.arange(len(general) + 1))
        ids = self._overlay.ids(self._overlay.numbers[about.concepts[order]])
        weights = np.maximum(about.weights[order], _LEAST_WEIGHT).astype(np.float32)

        in_body = np.flatnonzero(places.starts >= 0)
        in_body = in_body[np.lexsort((places.starts[in_body], places.documents[in_body]))]
        records, documents = np.empty(len(in_body), MENTION), places.documents[in_body]
        records["start"], records["end"] = places.starts[in_body], places.ends[in_body]
        records["concept"] = np.argsort(order)[about.rows[in_body]] - edges[documents]
        records["score"] = found.certainty[in_body]
        mentions = np.split(records, documents.searchsorted(np.arange(1, len(general))))
        counts = np.bincount(about.documents[is_tag], minlength=len(general)).tolist()
        return [
            Annotation(each.language, tuple(ids[start:end]), weights[start:end], count, own, (), each.vector)
            for each, (start, end), count, own in zip(general, pairwise(edges.tolist()), counts, mentions, strict=True)
        ]

    def _places(self, texts: Sequence[Text], annotations: Sequence[Annotation]) -> Places:
        sections = [(place, section) for place, text in enumerate(texts) for section in sections_of(text)]
        owners, shifts = np.array([(place, section.start) for place, section in sections]).T
        parts, done = [], 0
        for words in self._read(section for _, section in sections):
            some = slice(done, done := done + len(words.bodies))
            found = self._in_batch(words, [annotations[place].language for place in owners[some].tolist()])
            shift = shifts[some][found.documents]
            moved = replace(
                found, documents=owners[some][found.documents], starts=found.starts + shift, ends=found.ends + shift
            )
            parts.append(moved[(found.starts >= 0) | (shift == 0)])  # Every section has the title.
        places = Places.of_all(parts)
        return places[_at_given_spans(places, texts)]

    def _in_batch(self, words: Words, languages: Sequence[str]) -> Places:
        worded = self._labels.find(words, languages)
        firsts, ends = worded.matches.firsts, worded.matches.ends
        documents = words.documents[firsts].astype(np.int64)
        starts, stops = words.starts[firsts] - words.bodies[documents], words.ends[ends - 1] - words.bodies[documents]
        tokens, owners = spans(firsts, ends - firsts), np.arange(len(firsts)).repeat(ends - firsts)
        rarity = sums_of(words.cache.statistics.values[words.numbers[tokens], RARITY], owners, len(firsts))
        phrases = self._overlay.general.lexicon.lookup(words.cache.singular_hashes.values[words.numbers[firsts]])
        return Places(
            documents, starts, stops, worded.matches.concepts, worded.matches.preferred, ends - firsts,
            rarity, worded.everyday, worded.doubtful, phrases,
        )  # fmt: skip

    def _longest(self, places: Places, merit: Floats) -> Mask:
        """Within one vocabulary, no match inside another, and one concept for each."""
        shelves = places.documents << 16 | self._overlay.layers[places.concepts]
        order = np.lexsort((-merit, -places.ends, places.starts, shelves))
        # Adding the shelf's rank keeps the ends of one shelf from reaching into the next.
        ends = (np.cumsum(run_starts(shelves[order])) << 33) + places.ends[order]
        marks = np.zeros(len(order), bool)
        marks[order[ends > np.append(0, np.maximum.accumulate(ends))[:-1]]] = True
        return marks


def _confirmed(places: Places, likely: Mask) -> Mask:
    """A headline tells nothing by its capitals, so a match there counts if the document has a clear one too."""
    keys, clear = places.documents << 32 | places.concepts, likely & ~places.doubtful
    marks: Mask = clear | (likely & (places.starts < 0) & among(keys, keys[clear]))
    return marks


def _at_given_spans(places: Places, texts: Sequence[Text]) -> Mask:
    marks = np.ones(len(places.starts), bool)
    for document, text in enumerate(texts):
        if text.spans is not None:
            given, rows = {(span.start, span.end) for span in text.spans}, np.flatnonzero(places.documents == document)
            marks[rows] = [pair in given for pair in zip(places.starts[rows], places.ends[rows], strict=True)]
    return marks
