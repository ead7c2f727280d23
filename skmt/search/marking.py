"""Where a query matches in a document, and the snippet that shows it best."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontology.store.tables import Array
from skmt.collection.records import Body, Document
from skmt.search import conditions as c
from skmt.search.entries import words_of
from skmt.search.planning import Wanted, WantedConcept, WantedWords
from skmt.search.results import Range, Reason
from skmt.search.terms import Words, stems_of, word_spans
from skmt.search.view import View

SNIPPET_LENGTH = 240
_LEAD = 70
"""How many characters before the first match a snippet may start."""
_MOST_REASONS = 6
_SPACES = re.compile(r"\s+")
_SENTENCE_START = re.compile(r"[.!?。][\"”')]*\s+(?=[^a-z])|\n\s*\n\s*")


@dataclass(frozen=True, slots=True)
class _Matches:
    """Of one wanted thing, in the order of the text."""

    starts: Array
    ends: Array


class Marked:
    def __init__(self, view: View, document: Document, body: Body, wanted: Sequence[Wanted]) -> None:
        self._view, self._document, self._body = view, document, body
        self.text = body.text()
        self._in_text: list[_Matches] = []
        self._in_title: list[_Matches] = []
        self._reasons: list[Reason] = []
        for each in wanted:
            if isinstance(each, WantedConcept):
                self._find_concept(each)
            elif each.field != c.AUTHOR:
                self._find_words(each)

    def reasons(self) -> tuple[Reason, ...]:
        """Concepts first: a word in the snippet needs less explaining."""
        distinct: dict[str, Reason] = {}
        for reason in sorted(self._reasons, key=lambda reason: -len(reason.path)):
            distinct.setdefault(reason.text.lower(), reason)
        return tuple(distinct.values())[:_MOST_REASONS]

    def ranges(self) -> list[Range]:
        return _merged(self._in_text, 0, len(self.text))

    def title_ranges(self) -> list[Range]:
        return _merged(self._in_title, 0, len(self._document.title))

    def snippet(self) -> tuple[str, list[Range], int]:
        """One line of the text, the marks in it, and where in the text its first match is."""
        text, anchor = self.text, self._best_place()
        start = max(anchor - _LEAD, 0)
        if sentences := list(_SENTENCE_START.finditer(text, start, anchor + 1)):
            start, opening = min(sentences[0].end() if start else 0, anchor), ""
        elif start and (space := _SPACES.search(text, start, anchor)):
            start, opening = space.end(), "… "
        else:
            opening = "… " if start else ""
        end = min(start + SNIPPET_LENGTH, len(text))
        if end < len(text):
            end = max(text.rfind(" ", end - 30, end + 1), 0) or end
        snippet, marks, position = opening, [], start
        for first, last in _merged(self._in_text, start, end):
            snippet += _SPACES.sub(" ", text[position:first])
            snippet = snippet.lstrip()
            marks.append((len(snippet), len(snippet := snippet + _SPACES.sub(" ", text[first:last]))))
            position = last
        snippet = (snippet + _SPACES.sub(" ", text[position:end])).strip()
        return snippet + " …" * bool(text[end : end + 100].strip()), marks, anchor

    def _best_place(self) -> int:
        """The match after which most of the wanted things follow closely; of equals, the densest and then the first."""
        if not self._in_text:
            return 0
        places = np.sort(np.concatenate([matches.starts for matches in self._in_text]))
        merit = np.zeros(len(places))
        for matches in self._in_text:
            near = matches.starts.searchsorted(places + (SNIPPET_LENGTH - _LEAD - 30)) - matches.starts.searchsorted(
                places
            )
            merit += (near > 0) * (1 + 0.1 / len(matches.starts)) + 0.01 * (near > 1)
        return int(places[merit.argmax()])

    @cached_property
    def _words(self) -> Words:
        return words_of(self._document, self._body)

    @cached_property
    def _spans(self) -> tuple[Array, Array]:
        return word_spans(self.text)

    @cached_property
    def _title_words(self) -> Words:
        """Not the stored ones: a renamed file has a new title, but is not analysed again."""
        return Words.of("", self._document.title, self._document.language)

    def _find_words(self, wanted: WantedWords) -> None:
        extent, language, found = len(wanted.forms) - 1, self._document.language, ""
        if len(first := _occurrences(self._title_words, wanted, language)):
            starts, ends = word_spans(self._document.title)
            self._in_title.append(_Matches(starts[first], ends[first + extent]))
            found = self._document.title[starts[first[0]] : ends[first[0] + extent]]
        if wanted.field == c.TEXT and len(first := _occurrences(self._words, wanted, language)):
            starts, ends = self._spans
            self._in_text.append(_Matches(starts[first], ends[first + extent]))
            found = self.text[starts[first[0]] : ends[first[0] + extent]]
        if found:
            self._reasons.append(Reason(_SPACES.sub(" ", found)))

    @cached_property
    def _concepts(self) -> Array:
        return self._view.ontology.find_all(self._body.annotation.concepts)

    def _find_concept(self, wanted: WantedConcept) -> None:
        ontology, annotation, concepts = self._view.ontology, self._body.annotation, self._concepts
        fits = concepts == wanted.number
        if wanted.with_narrower:
            which, ancestors = ontology.ancestors.gather(concepts.clip(0))
            fits[which[ancestors == wanted.number]] = True
        fits &= (concepts >= 0) & ~self._view.blocked.hidden[concepts]
        if not fits.any():
            return
        mentions = annotation.mentions[fits[annotation.mentions["concept"]]]
        if len(mentions):
            self._in_text.append(_Matches(mentions["start"].astype(np.int64), mentions["end"].astype(np.int64)))
        for place in np.argsort(-annotation.weights * fits, kind="stable")[: min(fits.sum(), 3)].tolist():
            own = mentions[mentions["concept"] == place]
            number = int(concepts[place])
            text = self.text[own["start"][0] : own["end"][0]] if len(own) else ontology.label(number)
            path = tuple(map(ontology.concept, ontology.path(number, wanted.number)))
            self._reasons.append(Reason(_SPACES.sub(" ", text), path))


def _occurrences(words: Words, wanted: WantedWords, language: str) -> Array:
    """The numbers of the words of the text at which the wanted ones start."""
    sequence, forms = words.sequence[words.title_length :], list(wanted.forms)
    room = max(len(sequence) - len(forms) + 1, 0)
    starts = np.ones(room, bool)
    for shift, form in enumerate(forms):
        if wanted.kind == "prefix" and shift == len(forms) - 1:
            fits = np.array([each.startswith(form) for each in words.forms], bool)
        elif wanted.kind == "exact":
            fits = words.where(form, stemmed=False)
        else:
            own, english = stems_of([form], language) + stems_of([form], "en")
            fits = words.where(own, stemmed=True) | (own != english and words.where(english, stemmed=True))
        starts &= fits.take(sequence[shift : shift + room])
    return np.flatnonzero(starts)


def _merged(found: list[_Matches], start: int, end: int) -> list[Range]:
    """The matches that start within a stretch, cut off at its end. Those that touch become one."""
    ranges: list[Range] = []
    for matches in found:
        inside = slice(*matches.starts.searchsorted([start, end]))
        ranges += zip(matches.starts[inside].tolist(), matches.ends[inside].clip(max=end).tolist(), strict=True)
    merged: list[Range] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged
