"""Where each word, concept and name stands in one long text. Words are counted from the start of the text.

Among the words, `=stem=form` has no rows, and leads from a stem, or from the digits of a code, to a form.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import filterfalse

import numpy as np

from ontology.arrays.types import Integers
from skmt.catalog.entities.roster import Roster
from skmt.catalog.long_texts import PART_LENGTH, LongText, Table, pack_pieces
from skmt.search.engines.batch import numbered
from skmt.search.index.terms import PART, Words, decode_words, numbers_in_codes, part_mark, stems_of, word_spans
from skmt.tagger.annotation import Annotation

NAMED = "@"
"""Marks a concept or a key in a roster, as against a concept in the mentions."""
_PARTS_KEPT = 32
_FIGURES = re.compile(r"\d{5}")


def pieces_of(text: str, words: bytes, annotation: Annotation, roster: Roster) -> tuple[bytes, ...]:
    """`words` are those of the text, as they are stored."""
    by_part = [_word_starts(text, number) for number in range(-(-len(text) // PART_LENGTH))]
    first_words = np.cumsum([0, *map(len, by_part[:-1])]).tolist()
    meanings = _meanings(annotation, roster, np.concatenate(by_part))
    del by_part
    return pack_pieces(
        text,
        annotation,
        roster,
        first_words,
        _words(decode_words(words) or Words.of("", text, annotation.language)),
        meanings,
    )


def _word_starts(text: str | LongText, part: int) -> Integers:
    """The character before the part shows whether it opens in the middle of a word."""
    start = part * PART_LENGTH
    before = max(start - 1, 0)
    starts = word_spans(text[before : start + PART_LENGTH])[0] + before
    return starts[starts >= start].astype(np.uint32)


def _words(words: Words) -> Table:
    leads = [f"={stem}={form}" for stem, form in zip(words.stems, words.forms, strict=True) if stem != form]
    coded = filter(_FIGURES.search, filterfalse(str.isdigit, words.forms))
    leads += [f"={digits}={form}" for form in coded for digits in numbers_in_codes([form])]
    terms, counts, order = _grouped(words.forms + leads, words.sequence[words.title_length :])
    return terms, counts, order[:, None]


def _meanings(annotation: Annotation, roster: Roster, word_starts: Integers) -> Table:
    """A row has the first and the last word of a mention, and its start and end in characters."""
    mentions, groups = annotation.mentions, roster.namings
    terms, codes = numbered([annotation.concepts, (NAMED + (each.concept or each.key) for each in groups)])
    of_names = codes[len(annotation.concepts) :].repeat([len(each.spans) for each in groups])
    names = np.array([span for each in groups for span in each.spans], np.uint32).reshape(-1, 2)
    spans = np.concatenate([np.column_stack([mentions["start"], mentions["end"]]), names])
    firsts, lasts = word_starts.searchsorted(spans[:, 0]), word_starts.searchsorted(spans[:, 1]) - 1
    rows = np.column_stack([firsts, np.maximum(firsts, lasts), spans]).astype(np.uint32)
    terms, counts, order = _grouped(terms, np.append(codes[mentions["concept"]], of_names))
    return terms, counts, rows[order]


def _grouped(terms: list[str], codes: Integers) -> tuple[list[str], Integers, Integers]:
    """The terms in order, how many of the codes stand for each, and where those are among the codes."""
    order = sorted(range(len(terms)), key=terms.__getitem__)
    keys = np.argsort(order).astype(np.uint64)[codes]
    keys <<= 32
    keys |= np.arange(len(codes), dtype=np.uint32)
    keys.sort()
    return list(map(terms.__getitem__, order)), np.bincount(codes, minlength=len(terms))[order], keys.astype(np.uint32)


class Concordance:
    def __init__(self, text: LongText) -> None:
        self._text, self._language = text, text.annotation.language
        self._word_starts = lru_cache(_PARTS_KEPT)(partial(_word_starts, text))

    def words(self, forms: Sequence[str], kind: str = "stems") -> Integers:
        """The first word of each match, in order. The arguments are those of `WantedWords`."""
        if kind == "any":
            return self._numbers(forms)
        firsts = None
        for shift, form in enumerate(forms):
            if kind == "prefix" and shift == len(forms) - 1:
                numbers = self._numbers((), [form])
            else:
                numbers = self._numbers([form] if kind == "exact" else self._like(form, is_alone=len(forms) == 1))
            firsts = numbers if firsts is None else firsts[np.isin(firsts + shift, numbers, kind="table")]
        return self._numbers(()) if firsts is None else firsts

    def offset(self, word: int) -> int:
        """The character at which a word starts."""
        part = bisect_right(self._text.first_words, word) - 1
        starts = self._word_starts(part)[word - self._text.first_words[part] :]
        return int(starts[0]) if len(starts) else len(self._text)

    def _like(self, form: str, *, is_alone: bool) -> set[str]:
        stems = {*stems_of([form], self._language), *stems_of([form], "en")}
        led = [term.rpartition("=")[2] for stem in stems for term in self._text.words.terms(f"={stem}=")]
        compounds = self._text.words.terms(part_mark(form, self._language)) if is_alone else []
        unchanged = [stem for stem in stems if stems_of([stem], self._language) == [stem]]
        return {*led, *unchanged, *(term.rpartition(PART)[2] for term in compounds)}

    def _numbers(self, forms: Iterable[str], prefixes: Iterable[str] = ()) -> Integers:
        return np.sort(self._text.words.rows(set(forms), prefixes)[:, 0].astype(np.int32))
