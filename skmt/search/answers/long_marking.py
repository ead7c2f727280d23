"""Where a query matches in a long text. Its concordance tells where to look, and only those stretches are read."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np
from msgspec.structs import replace

from ontology.arrays.types import Integers
from skmt.catalog.documents import Document
from skmt.catalog.long_texts import Contents, LongText
from skmt.entities.kinds import kinds_below
from skmt.search import conditions as c
from skmt.search.answers.marking import SNIPPET_LENGTH, Lineages, Marked, distinct_reasons
from skmt.search.index.concordance import NAMED, Concordance
from skmt.search.planning.entities import WantedEntity
from skmt.search.planning.planner import Wanted, WantedConcept
from skmt.search.results import Passage, Range, Reason
from skmt.search.view import View

_CANDIDATES = 5000
"""Of each wanted thing, the first so many matches may become the snippet."""
_NEAR_WORDS = (20, 500)
"""Within a snippet, and within a page."""
_MOST_EXPLAINED = 6


class _Starts(Sequence[int]):
    """The offsets of some words. Each is worked out when it is asked for."""

    def __init__(self, concordance: Concordance, words: Integers) -> None:
        self._concordance, self._words = concordance, words

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, place: Any) -> Any:
        return self._concordance.offset(int(self._words[place]))


class LongMarked:
    """Answers as `Marked` does."""

    def __init__(self, view: View, document: Document, text: LongText, wanted: Sequence[Wanted]) -> None:
        self._view, self.document, self._wanted = view, document, wanted
        self.text, self.pages, self.roster = text, text.pages, text.roster
        self._concordance = Concordance(text)
        self._found = {each: words for each in wanted if len((words := self._words_of(each))[0])}
        self._over = lru_cache(4)(self._read)

    def reasons(self) -> tuple[Reason, ...]:
        """What the best place lacks is explained by its first match."""
        reasons = list(self._over(*self._best)[0].reasons())
        for each, (firsts, _) in list(self._found.items())[:_MOST_EXPLAINED]:
            if not _is_near(firsts, np.array([self._best_word]), _NEAR_WORDS[0]).any():
                start = self._concordance.offset(int(firsts[0]))
                reasons += Marked(self._view, self.document, self.text.stretch(start, start), [each]).reasons()
        return distinct_reasons(reasons)

    def starts(self) -> Sequence[int]:
        """A match opens a run of overlapping ones if all that start before it have ended."""
        firsts, lasts = (
            np.sort(np.concatenate([[-1], *(each[side] for each in self._found.values())], dtype=np.int32))
            for side in (0, 1)
        )
        return _Starts(self._concordance, firsts[1:][firsts[1:] > lasts[:-1]])

    def ranges(self, start: int = 0, end: int | None = None) -> list[Range]:
        end = len(self.text) if end is None else end
        near, shift = self._read(start, end)
        return [(first + shift, last + shift) for first, last in near.ranges(start - shift, end - shift)]

    def title_ranges(self) -> list[Range]:
        return self._over(*self._best)[0].title_ranges()

    def passage(self, span: Range, answer: Range | None, score: float) -> Passage:
        near, shift = self._over(*span)
        return _shifted(near.passage((span[0] - shift, span[1] - shift), answer, score), shift)

    def passages_at(self, position: int, score: float) -> tuple[Passage, ...]:
        near, shift = self._over(position, position)
        return tuple(_shifted(each, shift) for each in near.passages_at(position - shift, score))

    def snippet(self, best: Passage | None = None) -> tuple[str, list[Range], int]:
        start, end = (best.start, best.end) if best else self._best
        near, shift = self._over(start, end)
        line, marks, position = near.snippet(best and _shifted(best, -shift), (start - shift, end - shift))
        return line, marks, position + shift

    def _read(self, start: int, end: int) -> tuple[Marked, int]:
        body = self.text.stretch(start, end)
        return Marked(self._view, self.document, body, self._wanted), body.start

    @cached_property
    def _best_word(self) -> int:
        """The match that has most of the wanted things near; of equals, the first."""
        found = [firsts for firsts, _ in self._found.values()]
        places = np.sort(np.concatenate([firsts[:_CANDIDATES] for firsts in found] or [np.zeros(1, np.int32)]))
        merits = sum(_is_near(firsts, places, reach) for firsts in found for reach in _NEAR_WORDS)
        return int(places[np.argmax(merits)])

    @cached_property
    def _best(self) -> Range:
        offset = self._concordance.offset(self._best_word) if self._found else 0
        return max(offset - SNIPPET_LENGTH, 0), offset + 10 * SNIPPET_LENGTH

    @cached_property
    def _lineages(self) -> Lineages:
        return Lineages(self._view, self.text.annotation)

    def _words_of(self, wanted: Wanted) -> tuple[Integers, Integers]:
        """The first words of the matches and the last ones, each in order."""
        if isinstance(wanted, WantedConcept):
            kinds = kinds_below(self._view.ontology, wanted.number) if wanted.with_narrower else ()
            concepts = compress(self.text.annotation.concepts, self._lineages.fitting(wanted))
            rows = self.text.meanings.rows(concepts, [NAMED + kind for kind in kinds])
        elif isinstance(wanted, WantedEntity):
            rows = self.text.meanings.rows(NAMED + each for each in self.text.without_removed(wanted.referents))
        else:
            firsts = self._concordance.words(wanted.forms if wanted.field == c.TEXT else (), wanted.kind)
            return firsts, firsts + (0 if wanted.kind == "any" else len(wanted.forms) - 1)
        return np.sort(rows[:, 0].astype(np.int32)), np.sort(rows[:, 1].astype(np.int32))


Marking = Marked | LongMarked


def marking(view: View, document: Document, contents: Contents, wanted: Sequence[Wanted]) -> Marking:
    if isinstance(contents, LongText):
        return LongMarked(view, document, contents, wanted)
    return Marked(view, document, contents, wanted)


def _is_near(words: Integers, places: Integers, reach: int) -> Integers:
    places = places.astype(words.dtype)
    return (words.searchsorted(places + reach) > words.searchsorted(places - reach)).astype(np.int32)


def _shifted(passage: Passage, shift: int) -> Passage:
    return replace(passage, start=passage.start + shift, end=passage.end + shift)
