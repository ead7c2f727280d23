"""Where a query matches in a document, and the snippet that shows it best."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ontology.arrays.types import Mask
from ontology.store.concept import Concept
from skmt.catalog.documents import Body, Document
from skmt.catalog.entities.roster import NameGroup
from skmt.encoder.passages import page_at, passage_at
from skmt.entities.kinds import CLASSES, kinds_below
from skmt.search import conditions as c
from skmt.search.index.entries import words_of
from skmt.search.index.terms import Words, forms_of
from skmt.search.planning.entities import WantedEntity
from skmt.search.planning.planner import Wanted, WantedConcept, WantedWords
from skmt.search.ranking.occurrences import Matches, Occurrences, merged
from skmt.search.results import Passage, Range, Reason
from skmt.search.view import View
from skmt.tagger.annotation import Annotation

SNIPPET_LENGTH = 240
_LEAD = 70
"""How many characters before the first match a snippet may start."""
_MOST_REASONS = 6
_SPACES = re.compile(r"\s+")
_SENTENCE_START = re.compile(r"[.!?。][\"”')]*\s+(?=[^a-z])|\n\s*\n\s*")
_FIRST_LINE = re.compile(r"[\s#]*+(.{1,1000}+)\n[\s=-]{0,300}(?<=\n)\s*+(?=\S)")
"""With the marks of a heading in Markdown, if more text follows."""


def distinct_reasons(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    """Concepts first: a word in the snippet needs less explaining."""
    distinct: dict[str, Reason] = {}
    for reason in sorted(reasons, key=lambda reason: -len(reason.path)):
        distinct.setdefault(reason.text.lower(), reason)
    return tuple(distinct.values())[:_MOST_REASONS]


class Lineages:
    """A document's concepts that are not blocked, with their ancestors."""

    def __init__(self, view: View, annotation: Annotation) -> None:
        self.concepts = view.ontology.find_all(annotation.concepts)
        places = np.flatnonzero((self.concepts >= 0) & ~view.blocked.hidden[self.concepts])
        which, ancestors = view.ontology.ancestors.gather(self.concepts[places])
        self._numbers = np.concatenate([self.concepts[places], ancestors])
        self._owners = np.concatenate([places, places[which]])

    def fitting(self, wanted: WantedConcept) -> Mask:
        """For each of the document's concepts."""
        fits, places = np.zeros(len(self.concepts), bool), self._owners[self._numbers == wanted.number]
        fits[places] = True if wanted.with_narrower else self.concepts[places] == wanted.number
        return fits


class Marked:
    def __init__(self, view: View, document: Document, body: Body, wanted: Sequence[Wanted]) -> None:
        self._view, self.document, self._body = view, document, body
        self.text, self.pages, self.roster = body.text(), body.pages, body.roster
        self._in_text: list[Matches] = []
        self._in_title: list[Matches] = []
        self._reasons: list[Reason] = []
        for each in wanted:
            if isinstance(each, WantedConcept):
                self._find_concept(each)
                self._find_class_members(each)
            elif isinstance(each, WantedEntity):
                self._find_entity(each)
            elif each.field != c.AUTHOR:
                self._find_words(each)

    def reasons(self) -> tuple[Reason, ...]:
        return distinct_reasons(self._reasons)

    def starts(self) -> Sequence[int]:
        return [start for start, _ in self.ranges()]

    def ranges(self, start: int = 0, end: int | None = None) -> list[Range]:
        """The matches that start between those offsets, in order and without overlap."""
        every = merged(self._in_text, 0, len(self.text))
        return [each for each in every if start <= each[0] and (end is None or each[0] < end)]

    def title_ranges(self) -> list[Range]:
        return merged(self._in_title, 0, len(self.document.title))

    def passage(self, span: Range, answer: Range | None, score: float) -> Passage:
        (start, end), document = span, self.document
        marks = tuple((first - start, last - start) for first, last in merged(self._in_text, start, end))
        place = (document.id, document.uri, document.title, page_at(self.pages, start), start, end)
        return Passage(*place, self.text[start:end], round(score, 4), marks, answer)

    def passages_at(self, position: int, score: float) -> tuple[Passage, ...]:
        span = passage_at(self.text, self.pages, position)
        return (self.passage(span, None, score),) if span else ()

    def snippet(self, best: Passage | None = None, within: Range | None = None) -> tuple[str, list[Range], int]:
        """One line of the text, the marks in it, and where in the text its first match, or the answer, is."""
        text, top = self.text, self._top()
        if best and best.answer:
            top = anchor = max(best.start + best.answer[0], top)
            if best.answer[1] - best.answer[0] > SNIPPET_LENGTH:
                anchor = self._best_place(top, best.start + best.answer[1])
        else:
            anchor = self._best_place(max(top, within[0]), within[1]) if within else self._best_place(top, len(text))
        start = max(anchor - _LEAD, top)
        if start == top:
            opening = ""
        elif sentence := _SENTENCE_START.search(text, start, anchor + 1):
            start, opening = min(sentence.end(), anchor), ""
        else:
            space = _SPACES.search(text, start, anchor)
            start, opening = space.end() if space else start, "… "
        end = min(start + SNIPPET_LENGTH, len(text))
        if end < len(text):
            end = max(text.rfind(" ", end - 30, end + 1), 0) or end
        snippet, marks, position = opening, [], start
        for first, last in merged(self._in_text, start, end):
            snippet += _SPACES.sub(" ", text[position:first])
            snippet = snippet.lstrip()
            marks.append((len(snippet), len(snippet := snippet + _SPACES.sub(" ", text[first:last]))))
            position = last
        snippet = (snippet + _SPACES.sub(" ", text[position:end])).strip()
        return snippet + " …" * bool(text[end : end + 100].strip()), marks, anchor

    def _top(self) -> int:
        """Where a snippet may start: after a first line that repeats the title, unless only that can show a match."""
        line = None if self._body.start else _FIRST_LINE.match(self.text)
        if not line or line[1].split() != self.document.title.split():
            return 0
        is_needed = self._in_text and not self._in_title and all(each.starts[-1] < line.end() for each in self._in_text)
        return 0 if is_needed else line.end()

    def _best_place(self, top: int, bottom: int) -> int:
        """The match after which most of the wanted things follow closely; of equals, the densest and then the first."""
        if not self._in_text:
            return top
        places = np.concatenate([matches.starts for matches in self._in_text])
        places = np.sort(places[(places >= top) & (places < bottom)])
        if len(places) < 2:
            return int(places[0]) if len(places) else top
        merit, ends = np.zeros(len(places)), places + (SNIPPET_LENGTH - _LEAD - 30)
        for starts in (matches.starts for matches in self._in_text):
            one = 1 + 0.1 / len(starts)
            merit += np.array([0, one, one + 0.01]).take(
                starts.searchsorted(ends) - starts.searchsorted(places), mode="clip"
            )
        return int(places[merit.argmax()])

    @cached_property
    def _text_words(self) -> Occurrences:
        return Occurrences(self.text, words_of(self.document, self._body))

    @cached_property
    def _title_words(self) -> Occurrences:
        """Not the stored ones: a renamed file has a new title, but is not analysed again."""
        return Occurrences(self.document.title, Words.of("", self.document.title, self.document.language))

    def _find_words(self, wanted: WantedWords) -> None:
        found = ""
        if matches := self._title_words.of(wanted):
            self._in_title.append(matches)
            found = self.document.title[matches.starts[0] : matches.ends[0]]
        if wanted.field == c.TEXT and (matches := self._text_words.of(wanted)):
            self._in_text.append(matches)
            found = self.text[matches.starts[0] : matches.ends[0]]
        if found:
            self._reasons.append(Reason(_SPACES.sub(" ", found)))

    @cached_property
    def _lineages(self) -> Lineages:
        return Lineages(self._view, self._body.annotation)

    def _find_entity(self, wanted: WantedEntity) -> None:
        self._mark([each for each in self.roster.namings if (each.concept or each.key) in wanted.referents], ())

    def _find_class_members(self, wanted: WantedConcept) -> None:
        ontology = self._view.ontology
        for kind in kinds_below(ontology, wanted.number) if wanted.with_narrower and self.roster.namings else ():
            path = tuple(map(ontology.concept, ontology.path(ontology.find(CLASSES[kind]) or 0, wanted.number)))
            self._mark([each for each in self.roster.namings if not each.concept and each.key.startswith(kind)], path)

    def _mark(self, groups: list[NameGroup], path: tuple[Concept, ...]) -> None:
        if spans := sorted(span for each in groups for span in each.spans):
            self._in_text.append(Matches(*np.array(spans, np.int64).T.copy()))
        self._reasons += [Reason(each.spellings[0], path) for each in groups[:3] if each.spellings]

    def _find_concept(self, wanted: WantedConcept) -> None:
        ontology, annotation, concepts = self._view.ontology, self._body.annotation, self._lineages.concepts
        if not (fits := self._lineages.fitting(wanted)).any():
            return
        mentions = annotation.mentions[fits[annotation.mentions["concept"]]]
        if len(mentions):
            self._in_text.append(Matches(mentions["start"].astype(np.int64), mentions["end"].astype(np.int64)))
        places = fits.nonzero()[0]
        for place in places[np.argsort(-annotation.weights[places], kind="stable")[:3]].tolist():
            own, number = mentions[mentions["concept"] == place][:1].tolist(), int(concepts[place])
            text = self.text[own[0][0] : own[0][1]] if own else ontology.label(number)
            if not len(mentions) and (forms := tuple(forms_of(text))):
                # It comes from the title, from the user or from within a longer name.
                self._find_words(WantedWords(forms))
            path = tuple(map(ontology.concept, ontology.path(number, wanted.number)))
            self._reasons.append(Reason(_SPACES.sub(" ", text), path))
