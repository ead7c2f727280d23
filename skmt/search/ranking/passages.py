"""Which passages of a few documents answer a question best."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontology.arrays.types import Floats, Integers
from ontology.text.language import ENGLISH, UNDETERMINED
from ontology.text.vectors import unit_rows
from skmt.catalog.documents import Wording
from skmt.catalog.passages import EncodedPassages
from skmt.encoder.passages import Span, in_context, passages_of, sentences_of
from skmt.search import conditions as c
from skmt.search.index.abridging import Seams, abridged
from skmt.search.index.terms import Words, decode_words, forms_of
from skmt.search.planning.planner import WantedWords
from skmt.search.ranking.occurrences import Occurrences
from skmt.search.ranking.question import Question, as_if_translated
from skmt.search.ranking.word_overlap import vectors_of
from skmt.search.view import View

_LEAST_LOGIT = -12
_LOGIT_WEIGHT = 0.2
"""Against the words' score, which is 1 for the best passage, and the cosine."""
_LOGIT_OF_A_TRANSLATION = 4
"""What the reranker would make of a passage in another language, if its vector is as near as can be expected."""
_SHARED_WORDS_WEIGHT = 0.5
"""Across languages. They are names and figures for the most part."""
_LEAST_COSINE = 0.15
"""Of a passage that has none of the words, if it is not its document's best."""
_MOST_CHARACTERS_COMPARED = 4_000_000
"""In the documents after those that hold so much, only the vectors choose the passages."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A passage that may be shown."""

    document: int
    span: Span
    title: str
    text: str
    merit: float
    logit: float | None = None
    expected_logit: float | None = None
    """It stands in where the reranker cannot read the language."""

    @property
    def score(self) -> float:
        """One that the reranker has not read seemed worse than all that it has, and so counts as unrelated."""
        return self.merit + _LOGIT_WEIGHT * (0 if self.logit is None else max(self.logit - _LEAST_LOGIT, 0))


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """One document, laid out for comparing."""

    id: int
    wording: Wording
    words: Words
    passages: EncodedPassages | None
    seams: Seams

    def cosines(self, vector: Floats | None) -> Floats | None:
        return None if vector is None or self.passages is None else self.passages.vectors @ vector


def sheets_of(view: View, ids: Sequence[int], question: Question | None = None) -> list[Sheet]:
    """Of the documents that still exist, in the order given. One that waits to be tagged again has no words."""
    clues = (question.sentence.words, question.clues.vector) if question else ((), None)
    with view.catalog.snapshot():
        long = view.catalog.long_texts(ids)
        short = [id for id in ids if id not in long]
        wordings, passages = view.catalog.wordings(short), view.catalog.passages(short)
        found = {id: (wording, passages.get(id), Seams()) for id, wording in wordings.items()}
        found |= {id: abridged(text, view.catalog.passages([id]).get(id), *clues) for id, text in long.items()}
    return [
        Sheet(id, found[id][0], decode_words(found[id][0].words) or Words.of("", "", "und"), *found[id][1:])
        for id in ids
        if id in found
    ]


def choices(question: Question, sheets: Sequence[Sheet], most: int) -> dict[int, list[Choice]]:
    """The best passages of each document, the best first, by their words and their vectors."""
    texts = [sheet.wording.text() for sheet in sheets]
    spans = [_spans(sheet, text) for sheet, text in zip(sheets, texts, strict=True)]
    before = np.cumsum([0, *map(len, texts)])
    counts = [
        _counts(question, text, sheet.words if read < _MOST_CHARACTERS_COMPARED else None, own[:, 0])
        for sheet, text, own, read in zip(sheets, texts, spans, before, strict=False)
    ]
    found = {}
    for sheet, text, own, by_words in zip(sheets, texts, spans, _bm25(counts, spans), strict=True):
        cosines = sheet.cosines(question.clues.vector)
        merits, expected = by_words if cosines is None else by_words + cosines, [None] * len(own)
        if cosines is not None and question.crosses(sheet.words.language):
            translated = as_if_translated(cosines)
            merits = cosines + (translated + _SHARED_WORDS_WEIGHT * by_words) / (1 + _SHARED_WORDS_WEIGHT / 2)
            expected = (_LEAST_LOGIT + (_LOGIT_OF_A_TRANSLATION - _LEAST_LOGIT) * translated).tolist()
        title = sheet.wording.hints.title
        best = np.argsort(-merits, kind="stable")[:most].tolist()
        found[sheet.id] = [
            Choice(
                sheet.id,
                sheet.seams.placed(start, end),
                title,
                text[start:end],
                float(merits[place]),
                None,
                expected[place],
            )
            for place, (start, end) in zip(best, own[best].tolist(), strict=True)
            if place == best[0] or by_words[place] or merits[place] >= _LEAST_COSINE
        ]
    return found


def reranked(
    question: Question, found: Mapping[int, list[Choice]], order: Iterable[Choice], characters: int
) -> dict[int, list[Choice]]:
    """`found` again, after the reranker has read so many characters of its passages, in that order."""
    read: dict[Choice, str] = {}
    for choice in order:
        if characters <= 0:
            break
        read[choice] = in_context(choice.title, choice.text)
        characters -= len(read[choice]) + len(question.sentence.text)
    legible = {choice: text for choice, text in read.items() if choice.expected_logit is None}
    if logits := dict(zip(legible, question.logits(list(legible.values())), strict=False)):
        logits |= {choice: choice.expected_logit for choice in read if choice.expected_logit is not None}
    return {
        id: sorted((replace(each, logit=logits.get(each)) for each in own), key=lambda each: -each.score)
        for id, own in found.items()
    }


def answering_sentence(question: Question, passage: str, title: str, language: str, *, rerank: bool) -> Span | None:
    """By the reranker, which is slow, or else by the question's rare words and its word vectors."""
    spans = sentences_of(passage, 0, len(passage))
    # A title has the question's words as a rule, but stands above the passage already, and says no more in it.
    is_title = np.array([passage[start:end].partition("\n")[0].strip("# ") == title for start, end in spans])
    if len(spans) < 2 or is_title.all():
        return spans[0] if spans else None
    sentences = [passage[start:end] for start, end in spans]
    if not rerank:
        judged = []
    elif language in (ENGLISH, UNDETERMINED) and not question.is_foreign:
        judged = question.logits([in_context(title, each) for each in sentences])
    else:
        judged = question.cosines(sentences) if question.crosses(language) else []
    merits = np.array(judged) if judged else _sentence_merits(question, passage, spans, language)
    return spans[int(np.where(is_title, -np.inf, merits).argmax())]


def _sentence_merits(question: Question, passage: str, spans: list[Span], language: str) -> Floats:
    counts = _counts(question, passage, Words.of("", passage, language), np.array(spans)[:, 0])
    words = question.sentence.words
    rarity = dict(zip(question.forms, question.rarities.tolist(), strict=True))
    # A word that all its sentences have is the passage's subject, and points at none of them.
    weights = np.array([rarity[word[0]] for word in words]) / np.count_nonzero(counts, axis=0).clip(1) ** 0.5
    sums = np.array([vectors_of(forms_of(passage[start:end])).sum(axis=0) for start, end in spans])
    cosines = unit_rows(sums) @ question.clues.word_vector
    merits: Floats = (counts > 0) @ weights / (weights.sum() or 1) + cosines
    return merits


def _spans(sheet: Sheet, text: str) -> Integers:
    if sheet.passages:
        return sheet.passages.spans
    return np.array(list(passages_of(text, sheet.wording.hints.pages)), np.int64).reshape(-1, 2)


def _counts(question: Question, text: str, words: Words | None, starts: Integers) -> Integers:
    """Shape (stretches of the text that start there, the question's words)."""
    counts = np.zeros((len(starts), len(question.sentence.words)), np.int32)
    if words and len(starts):
        occurrences = Occurrences(text, words)
        for column, forms in enumerate(question.sentence.words):
            if matches := occurrences.of(WantedWords(forms)):
                counts[:, column] = np.bincount(starts[1:].searchsorted(matches.starts, "right"), minlength=len(starts))
    return counts


def _bm25(counts: list[Integers], spans: list[Integers]) -> list[Floats]:
    """From 0 to 1. A word is rare if few of these passages have it: the documents' own subject then counts little."""
    if not sum(map(len, spans)):
        return [np.zeros(0) for _ in spans]
    together, lengths = np.concatenate(counts), np.diff(np.concatenate(spans))
    rarities = [c.rarity(having, len(together)) for having in np.count_nonzero(together, axis=0).tolist()]
    scores = c.saturated(together, lengths / lengths.mean()) @ rarities
    return np.split(scores / (scores.max() or 1), np.cumsum(list(map(len, spans)))[:-1])
